// What the tests of a world share: both number paths, bodies in a line, and comparisons that print well.
#pragma once

#include <gtest/gtest.h>
#include <samestep/samestep.hpp>

#include <cmath>
#include <tuple>

namespace samestep::test {

using Paths = testing::Types<Fixed, Float>;

/// A vector as a test writes it and does sums with it. It turns into a vector of either path.
struct V {
    double x = 0, y = 0, z = 0;

    V() = default;
    V(double vx, double vy, double vz) : x(vx), y(vy), z(vz) {}
    template <Number R>
    V(const Vec3<R>& v) : V(v.x.toDouble(), v.y.toDouble(), v.z.toDouble()) {}
    template <Number R>
    operator Vec3<R>() const {
        return {R(x), R(y), R(z)};
    }

    double length() const { return std::sqrt(x * x + y * y + z * z); }
    friend V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend V operator-(V a, V b) { return a + b * -1; }
    friend V operator*(V v, double s) { return {v.x * s, v.y * s, v.z * s}; }
};

inline constexpr double g = 9.81, quarterTurn = 1.5707963267948966;

/// How many seeds a property test tries: `usual`, times the environment's SAMESTEP_SOAK for a longer search.
std::uint64_t seedCount(std::uint64_t usual);

testing::AssertionResult isNear(V actual, V expected, double tolerance);
/// Names the first field that differs.
testing::AssertionResult sameState(const Bytes& first, const Bytes& second);

template <Number R>
testing::AssertionResult sameState(const World<R>& first, const World<R>& second) {
    if (first.hash() == second.hash()) return testing::AssertionSuccess();
    return sameState(first.exportState(), second.exportState());
}

/// Of two worlds that have just made a step: also compares its events, and what a few queries find.
template <Number R>
testing::AssertionResult sameStep(const World<R>& first, const World<R>& second);

/// Whether `call` throws an `Error` with this code, and with `words` in its message.
testing::AssertionResult refuses(const std::function<void()>& call, ErrorCode code, std::string_view words = {});

/// A world to set up by hand.
template <Number R>
struct Lab : World<R> {
    explicit Lab(const WorldDef<R>& def = {}) : World<R>(def) {}

    static BodyDef<R> box(V size, V position = {});
    static BodyDef<R> cube(V position = {}) { return box({1, 1, 1}, position); }
    static BodyDef<R> ball(V position = {}, double radius = 0.5);
    static Quat<R> turn(V axis, double angle);

    BodyId addAs(Motion motion, BodyDef<R> def);
    /// Its top is at y = 0.
    BodyId addFloor() { return addAs(Motion::Static, box({400, 2, 400}, {0, -1, 0})); }
    void run(int ticks);
    void runFor(double seconds);
    V at(BodyId body) const { return this->position(body); }
    V speed(BodyId body) const { return this->velocity(body); }
    V spin(BodyId body) const { return this->angularVelocity(body); }
    /// A direction of the body's own, along the world's axes.
    V axis(BodyId body, V own) const;
};

template <Number R>
inline const WorldDef<R> weightless{.gravity = {}};
template <Number R>
inline const WorldDef<R> sleepless{.sleep = false};

extern template struct Lab<Fixed>;
extern template struct Lab<Float>;

}  // namespace samestep::test

/// Declares a suite whose tests run on both number paths.
#define SAMESTEP_PATH_SUITE(Name)   \
    template <class R>              \
    struct Name : testing::Test {}; \
    TYPED_TEST_SUITE(Name, ::samestep::test::Paths)
