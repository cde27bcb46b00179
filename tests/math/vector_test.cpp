#include <gtest/gtest.h>
#include <samestep/math.hpp>

namespace samestep {
namespace {

template <Number R>
class Vectors : public testing::Test {
protected:
    Vec3<R> anyVector() { return {random_.uniform<R>(-1, 1), random_.uniform<R>(-1, 1), random_.uniform<R>(-1, 1)}; }
    Quat<R> anyRotation() { return Quat<R>::fromRotationVector(anyVector() * 4); }

    static void expectNear(const Vec3<R>& actual, const Vec3<R>& expected) {
        EXPECT_LE(length(actual - expected), R(pathOf<R> == NumberPath::Fixed ? 1e-8 : 1e-14)) << actual << expected;
    }

private:
    Random random_{1};
};

using Paths = testing::Types<Fixed, Float>;
TYPED_TEST_SUITE(Vectors, Paths);

TYPED_TEST(Vectors, AreRightHanded) {
    using R = TypeParam;
    EXPECT_EQ(cross(Vec3<R>{1, 0, 0}, {0, 1, 0}), (Vec3<R>{0, 0, 1}));
    this->expectNear(rotate(Quat<R>::fromAxisAngle({0, 0, 5}, half(pi<R>)), {1, 0, 0}), {0, 1, 0});
}

TYPED_TEST(Vectors, HaveALengthAcrossTheWholeWorld) {
    EXPECT_EQ(length(Vec3<TypeParam>{3'000'000, 0, -4'000'000}), 5'000'000);
}

TYPED_TEST(Vectors, KeepTheirDirectionHoweverShortOrLong) {
    using R = TypeParam;
    for (const R size : {R::fromRaw(1), R(1), R::max() / 8})
        this->expectNear(normalized(Vec3<R>{3, 0, -4} * size), {R(0.6), 0, R(-0.8)});
    EXPECT_EQ(normalized(Vec3<R>{}), Vec3<R>{});
    EXPECT_EQ(normalized(Quat<R>{0, 0, 0, 0}), Quat<R>{});
}

TYPED_TEST(Vectors, HaveAUnitPerpendicular) {
    for (int i = 0; i < 500; ++i) {
        const auto unit = normalized(this->anyVector()), across = perpendicular(unit);
        this->expectNear({dot(unit, across), length(across), 0}, {0, 1, 0});
    }
}

TYPED_TEST(Vectors, TurnAlikeByEveryFormOfARotation) {
    for (int i = 0; i < 500; ++i) {
        const auto q = this->anyRotation();
        const auto v = this->anyVector(), turned = rotate(q, v);
        this->expectNear(toMatrix(q) * v, turned);
        this->expectNear(transposeTimes(toMatrix(q), turned), v);
        this->expectNear(rotate(toQuat(toMatrix(q)), v), turned);
        this->expectNear(rotate(Quat<TypeParam>::fromRotationVector(toRotationVector(q)), v), turned);
        EXPECT_LE(length(toRotationVector(q)), pi<TypeParam>);
    }
}

TYPED_TEST(Vectors, GoThroughTransformsThatComposeAndInvert) {
    for (int i = 0; i < 500; ++i) {
        const Transform<TypeParam> a{this->anyVector(), this->anyRotation()}, b{this->anyVector(), this->anyRotation()};
        const auto point = this->anyVector();
        this->expectNear((a * b) * point, a * (b * point));
        this->expectNear(inverse(a) * (a * point), point);
    }
}

}  // namespace
}  // namespace samestep
