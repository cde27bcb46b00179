#include <samestep/game_math.hpp>
#include <samestep/random.hpp>

#include <gtest/gtest.h>

namespace samestep {
namespace {

template <Number R>
class GameMath : public testing::Test {
protected:
    static constexpr double bound = pathOf<R> == NumberPath::Fixed ? 1e-8 : 1e-14;

    static double angle(const Quat<R>& a, const Quat<R>& b) {
        return length(toRotationVector(inverse(a) * b)).toDouble();
    }
    static double distance(const Vec3<R>& a, const Vec3<R>& b) { return length(a - b).toDouble(); }
    Vec3<R> vector() { return {random.uniform<R>(-3, 3), random.uniform<R>(-3, 3), random.uniform<R>(-3, 3)}; }
    Quat<R> rotation() { return Quat<R>::fromRotationVector(vector()); }

    Random random{5};
};

using Paths = testing::Types<Fixed, Float>;
TYPED_TEST_SUITE(GameMath, Paths);

TYPED_TEST(GameMath, LerpIsExactAtBothEndsAndGoesOnPastThem) {
    using R = TypeParam;
    for (int i = 0; i < 1000; ++i) {
        const Vec3<R> a = this->vector(), b = this->vector() * 1000;
        ASSERT_EQ(lerp(a, b, 0), a);
        ASSERT_EQ(lerp(a, b, 1), b);
        ASSERT_EQ(lerp(a, a, b.x), a);
    }
    EXPECT_EQ(lerp(R(2), 6, R(0.25)), 3);
    EXPECT_EQ(lerp(R(2), 6, -2), -6);
    EXPECT_EQ(lerp(R(-2'000'000'000), 2'000'000'000, R(0.75)), 1'000'000'000);
}

TYPED_TEST(GameMath, SlerpTurnsSteadilyTheShortWayRound) {
    using R = TypeParam;
    for (int i = 0; i < 1000; ++i) {
        const Quat<R> from = this->rotation();
        const Vec3<R> axis = this->vector();
        const R turn = this->random.template uniform<R>(0, 3), t = this->random.template uniform<R>();
        const Quat<R> to = from * Quat<R>::fromAxisAngle(axis, turn), negated{-to.x, -to.y, -to.z, -to.w};
        const Quat<R> expected = from * Quat<R>::fromAxisAngle(axis, turn * t);
        ASSERT_LT(this->angle(slerp(from, i % 2 == 0 ? to : negated, t), expected), this->bound);
        ASSERT_LT(this->angle(moveToward(from, to, turn * t), expected), this->bound);
        ASSERT_EQ(moveToward(from, to, 4), to);
    }
}

TYPED_TEST(GameMath, MovingTowardArrivesExactlyAndNeverOvershoots) {
    using R = TypeParam;
    EXPECT_EQ(moveToward(R(1), 5, 3), 4);
    EXPECT_EQ(moveToward(R(1), -1, 3), -1);
    EXPECT_EQ(moveToward(R(1), 5, -3), 1);
    EXPECT_EQ(moveToward(R(-2'000'000'000), 2'000'000'000, 1), -1'999'999'999);
    EXPECT_LT(this->distance(moveToward(Vec3<R>{}, {6, 8, 0}, 5), {3, 4, 0}), this->bound);
    EXPECT_EQ(moveToward(Vec3<R>{}, {6, 8, 0}, 10), (Vec3<R>{6, 8, 0}));
    // From 3 to -3 is 0.283 by way of pi.
    EXPECT_NEAR(moveTowardAngle(R(3), -3, R(0.25)).toDouble(), 3.25 - 2 * pi<Float>.toDouble(), this->bound);
    EXPECT_EQ(moveTowardAngle(R(3), -3, R(0.3)), -3);
}

TYPED_TEST(GameMath, LookAtPointsForwardAndKeepsTheHorizonLevel) {
    using R = TypeParam;
    for (int i = 0; i < 1000; ++i) {
        const Vec3<R> direction = i == 0 ? Vec3<R>{0, 2, 0} : this->vector();
        const Vec3<R> forward = i % 2 == 0 ? Vec3<R>{1, 0, 0} : Vec3<R>{0, 0, -1};
        const Quat<R> q = lookAt(direction, {0, 1, 0}, forward);
        ASSERT_LT(this->distance(rotate(q, forward), normalized(direction)), this->bound);
        ASSERT_NEAR(rotate(q, cross(forward, {0, 1, 0})).y.toDouble(), 0, this->bound);
        ASSERT_GT(rotate(q, {0, 1, 0}).y.toDouble(), -this->bound);
    }
    EXPECT_EQ(lookAt(Vec3<R>{}), Quat<R>{});
}

TYPED_TEST(GameMath, RotationBetweenIsTheShortestEvenForOppositeDirections) {
    for (int i = 0; i < 1000; ++i) {
        const auto a = this->vector(), b = i % 10 == 0 ? -a : i % 10 == 1 ? a : this->vector();
        const auto q = rotationBetween(a, b);
        ASSERT_LT(this->distance(rotate(q, normalized(a)), normalized(b)), this->bound);
        ASSERT_NEAR(dot(q.vector(), normalized(a)).toDouble(), 0, this->bound);
    }
}

TYPED_TEST(GameMath, EulerAnglesTurnInTheirOrder) {
    using R = TypeParam;
    const Vec3<R> angles{R(0.3), R(-1.1), R(0.7)};
    const auto x = Quat<R>::fromAxisAngle({1, 0, 0}, angles.x), y = Quat<R>::fromAxisAngle({0, 1, 0}, angles.y),
               z = Quat<R>::fromAxisAngle({0, 0, 1}, angles.z);
    std::uint8_t order = 0;
    for (const Quat<R>& q : {x * y * z, x * z * y, y * x * z, y * z * x, z * x * y, z * y * x}) {
        EXPECT_LT(this->angle(fromEuler(angles, EulerOrder{order}), q), this->bound);
        EXPECT_LT(this->distance(toEuler(q, EulerOrder{order++}), angles), this->bound);
    }
}

TYPED_TEST(GameMath, EulerAnglesGiveTheRotationBackInGimbalLockToo) {
    for (int i = 0; i < 3000; ++i) {
        const auto order = static_cast<EulerOrder>(i % 6);
        auto angles = this->vector();
        angles[this->random.between(0, 2)] = half(pi<TypeParam>) * this->random.between(-1, 1);
        const auto q = fromEuler(angles, order);
        ASSERT_LT(this->angle(fromEuler(toEuler(q, order), order), q), this->bound);
    }
}

}  // namespace
}  // namespace samestep
