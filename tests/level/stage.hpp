// A world to try things in, set up and read in doubles so that one test serves both number paths.
#pragma once

#include <gtest/gtest.h>
#include <samestep/samestep.hpp>

#include <cmath>

namespace samestep::level {

inline constexpr double gravity = 9.81;

struct V {
    double x = 0, y = 0, z = 0;

    template <Number R>
    operator Vec3<R>() const {  // NOLINT(google-explicit-constructor): it stands in for either kind of vector
        return {R(x), R(y), R(z)};
    }
    double length() const { return std::sqrt(x * x + y * y + z * z); }
};

template <Number R>
V plain(const Vec3<R>& v) {
    return {v.x.toDouble(), v.y.toDouble(), v.z.toDouble()};
}
testing::AssertionResult isNear(V actual, V expected, double tolerance);

template <Number R>
class Stage {
public:
    using Def = BodyDef<R>;

    explicit Stage(double downward = gravity);

    static Shape<R> ball(double radius) { return Sphere<R>{R(radius)}; }
    static Shape<R> box(double x, double y, double z) { return Box<R>{V{x, y, z}}; }
    static Shape<R> cube(double size) { return box(size, size, size); }
    static Shape<R> hullBox(double x, double y, double z);
    static Shape<R> meshBox(double x, double y, double z);
    /// A square of two triangles that faces up.
    static Shape<R> sheet(double size);
    static Quat<R> turn(V axis, double angle) { return Quat<R>::fromAxisAngle(axis, R(angle)); }

    static Def dynamic(const Shape<R>& shape, V position = {}, V velocity = {}, double friction = 0.5);
    static Def fixed(const Shape<R>& shape, V position = {}, double friction = 0.5);
    static Def trigger(const Shape<R>& shape, V position = {});
    /// Its top is at y = 0.
    static Def floor(double friction = 0.5) { return fixed(box(400, 2, 400), {0, -1, 0}, friction); }

    BodyId add(const Def& def) { return world.add(def); }
    /// Takes each step three times, of which one follows a rollback and one has its caches dropped, and expects the
    /// same hash and events of all.
    void run(int ticks);

    V position(BodyId body) const { return plain(world.position(body)); }
    V velocity(BodyId body) const { return plain(world.velocity(body)); }
    /// The ticks at which `run` has seen such events.
    std::vector<Tick> ticksOf(EventType type) const;
    std::vector<Event<R>> eventsOf(EventType type) const;

    World<R> world;

private:
    std::vector<std::pair<Tick, Event<R>>> log_;
};

/// Everything that a step has reported, to the bit.
template <Number R>
std::string describeEvents(const World<R>& world);
template <Number R>
void dropCaches(World<R>& world);

using Paths = testing::Types<Fixed, Float>;
using Ticks = std::vector<Tick>;

/// The place and cause of the `Error` that `call` throws.
template <class Call>
std::string refusalOf(const Call& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.place() + ": " + error.cause();
    }
    return "accepted";
}

}  // namespace samestep::level
