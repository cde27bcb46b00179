#include "tests/core/support.hpp"

#include <cstdlib>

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

template struct Lab<Fixed>;
template struct Lab<Float>;

}  // namespace samestep::test
