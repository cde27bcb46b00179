#include "tests/level/stage.hpp"

#include "core/src/world/host.hpp"

#include <sstream>

namespace samestep::level {
namespace {

template <Number R>
std::vector<Vec3<R>> cornersOf(double x, double y, double z) {
    std::vector<Vec3<R>> corners;
    for (const double k : {-0.5, 0.5}) {
        for (const double j : {-0.5, 0.5}) {
            for (const double i : {-0.5, 0.5}) corners.push_back(V{i * x, j * y, k * z});
        }
    }
    return corners;
}

}  // namespace

testing::AssertionResult isNear(V actual, V expected, double tolerance) {
    if (V{actual.x - expected.x, actual.y - expected.y, actual.z - expected.z}.length() <= tolerance)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << Vec3<Float>(actual) << " is not within " << tolerance << " of "
                                       << Vec3<Float>(expected);
}

template <Number R>
std::string describeEvents(const World<R>& world) {
    std::ostringstream out;
    for (const Event<R>& event : world.events()) {
        out << static_cast<int>(event.type);
        for (const Party& party : {event.a, event.b}) out << ' ' << party.body.index << '.' << party.collider;
        out << event.point << event.normal << event.impulse << ' ' << event.distance << event.text << '\n';
    }
    return out.str();
}

template <Number R>
void dropCaches(World<R>& world) {
    core::Inside::of(world).rebuildCaches();
}

template <Number R>
Stage<R>::Stage(double downward) : world({.gravity = V{0, -downward, 0}}) {}

template <Number R>
Shape<R> Stage<R>::hullBox(double x, double y, double z) {
    return CookedShape<R>::hull(cornersOf<R>(x, y, z));
}

template <Number R>
Shape<R> Stage<R>::meshBox(double x, double y, double z) {
    const std::vector<Triangle> triangles{{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                                          {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
    return CookedShape<R>::mesh(cornersOf<R>(x, y, z), triangles);
}

template <Number R>
Shape<R> Stage<R>::sheet(double size) {
    return CookedShape<R>::mesh(cornersOf<R>(size, 0, size), std::vector<Triangle>{{2, 6, 3}, {3, 6, 7}});
}

template <Number R>
BodyDef<R> Stage<R>::dynamic(const Shape<R>& shape, V position, V velocity, double friction) {
    return {.position = position,
            .velocity = velocity,
            .colliders = {{.shape = shape, .material = {.friction = R(friction)}}}};
}

template <Number R>
BodyDef<R> Stage<R>::fixed(const Shape<R>& shape, V position, double friction) {
    Def def = dynamic(shape, position, {}, friction);
    def.motion = Motion::Static;
    return def;
}

template <Number R>
BodyDef<R> Stage<R>::trigger(const Shape<R>& shape, V position) {
    Def def = fixed(shape, position);
    def.colliders[0].trigger = true;
    return def;
}

template <Number R>
void Stage<R>::run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
        const Snapshot before = world.save();
        world.step();
        const Hash hash = world.hash();
        const std::string events = describeEvents(world);
        for (const bool dropped : {true, false}) {
            world.restore(before);
            if (dropped) dropCaches(world);
            world.step();
            ASSERT_EQ(world.hash(), hash) << "tick " << world.tick();
            ASSERT_EQ(describeEvents(world), events) << "tick " << world.tick();
        }
        for (const Event<R>& event : world.events()) log_.emplace_back(world.tick(), event);
    }
}

template <Number R>
std::vector<Tick> Stage<R>::ticksOf(EventType type) const {
    std::vector<Tick> ticks;
    for (const auto& [tick, event] : log_) {
        if (event.type == type) ticks.push_back(tick);
    }
    return ticks;
}

template <Number R>
std::vector<Event<R>> Stage<R>::eventsOf(EventType type) const {
    std::vector<Event<R>> events;
    for (const auto& [tick, event] : log_) {
        if (event.type == type) events.push_back(event);
    }
    return events;
}

#define SAMESTEP_INSTANTIATE(R)                           \
    template class Stage<R>;                              \
    template std::string describeEvents(const World<R>&); \
    template void dropCaches(World<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::level
