#include "tests/core/support.hpp"

#include <cstdlib>
#include <sstream>

namespace samestep::test {

std::uint64_t seedCount(std::uint64_t usual) {
    const char* factor = std::getenv("SAMESTEP_SOAK");
    return factor != nullptr ? usual * std::stoull(factor) : usual;
}

testing::AssertionResult isNear(V actual, V expected, double tolerance) {
    if ((actual - expected).length() <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << Vec3<Float>(actual) << " is not within " << tolerance << " of "
                                       << Vec3<Float>(expected);
}

testing::AssertionResult sameState(const Bytes& first, const Bytes& second) {
    if (first == second) return testing::AssertionSuccess();
    testing::AssertionResult failure = testing::AssertionFailure();
    failure << "the states of tick " << inspectState(first).tick << " differ";
    for (const Difference& found : diffStates(first, second, 3))
        failure << "\n  " << found.record << '.' << found.field << " of '" << found.body << "': " << found.first
                << " and " << found.second;
    return failure;
}

namespace {

template <Number R>
std::string describeStep(const World<R>& world) {
    std::ostringstream text;
    const auto name = [&](const Party& party) { text << " #" << party.body.index << '.' << party.collider << ' '; };
    for (const Event<R>& event : world.events()) {
        text << "\nevent " << static_cast<int>(event.type);
        name(event.a);
        name(event.b);
        text << event.point << event.normal << event.impulse << ' ' << event.distance << event.text;
    }
    const std::vector<BodyId> bodies = world.bodies();
    const Vec3<R> middle = world.position(bodies[static_cast<std::size_t>(world.tick()) % bodies.size()]);
    if (maxComponent(abs(middle)) > limits::position) return text.str();
    std::array<Hit<R>, 4> hits;
    for (const Hit<R>& hit : world.castRayAll({middle, {1, -1, 2}}, hits)) {
        text << "\nray";
        name(hit);
        text << hit.distance;
    }
    std::array<Party, 4> parties;
    for (const Party& party : world.overlapShape({Sphere<R>{1}, middle}, parties)) name(party);
    return text.str();
}

}  // namespace

template <Number R>
testing::AssertionResult sameStep(const World<R>& first, const World<R>& second) {
    if (first.hash() != second.hash()) return sameState(first, second);
    const std::string one = describeStep(first), other = describeStep(second);
    if (one == other) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "at tick " << first.tick() << ':' << one << "\nand:" << other;
}

testing::AssertionResult refuses(const std::function<void()>& call, ErrorCode code, std::string_view words) {
    try {
        call();
    } catch (const Error& error) {
        if (error.code() == code && std::string_view(error.what()).find(words) != std::string_view::npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "code " << static_cast<int>(error.code()) << ", " << error.what();
    }
    return testing::AssertionFailure() << "the call was accepted, where '" << words << "' should be refused";
}

template <Number R>
BodyDef<R> Lab<R>::box(V size, V position) {
    return {.position = position, .colliders = {{.shape = Box<R>{size}}}};
}
template <Number R>
BodyDef<R> Lab<R>::ball(V position, double radius) {
    return {.position = position, .colliders = {{.shape = Sphere<R>{R(radius)}}}};
}
template <Number R>
Quat<R> Lab<R>::turn(V axis, double angle) {
    return Quat<R>::fromRotationVector(axis * (angle / axis.length()));
}

template <Number R>
BodyId Lab<R>::addAs(Motion motion, BodyDef<R> def) {
    def.motion = motion;
    return this->add(def);
}
template <Number R>
void Lab<R>::run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) this->step();
}
template <Number R>
void Lab<R>::runFor(double seconds) {
    run(static_cast<int>(std::lround(seconds * this->settings().tickRate)));
}
template <Number R>
V Lab<R>::axis(BodyId body, V own) const {
    return rotate(this->rotation(body), own);
}

template testing::AssertionResult sameStep(const World<Fixed>&, const World<Fixed>&);
template testing::AssertionResult sameStep(const World<Float>&, const World<Float>&);
template struct Lab<Fixed>;
template struct Lab<Float>;

}  // namespace samestep::test
