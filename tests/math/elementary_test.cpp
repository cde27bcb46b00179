// The bounds here are those that docs/numbers.md states. --gtest_output=json reports the worst errors seen.
#include <samestep/game_math.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "tests/math/samples.hpp"

namespace samestep {
namespace {

using Exact = long double;

Exact exact(Fixed value) { return std::ldexp(static_cast<Exact>(value.raw()), -32); }
Exact exact(Float value) { return value.toDouble(); }

/// The distance between neighbouring numbers near `value`. Past 2^12, where only `exp` and `pow` go, Fixed is held to
/// 44 bits.
template <Number R>
Exact stepNear(Exact value) {
    const int exponent = value == 0 ? -1074 : std::ilogb(value);
    return std::ldexp(1.0L,
                      pathOf<R> == NumberPath::Fixed ? std::max(exponent - 44, -32) : std::max(exponent - 52, -1074));
}

template <Number R>
class Elementary : public testing::Test {
protected:
    /// `sample` returns a result and the true value.
    template <class Sample>
    void expectWithin(double fixedSteps, double floatSteps, Sample sample) {
        if (std::numeric_limits<Exact>::digits < 64) GTEST_SKIP() << "long double is no finer than double here";
        const char* const wanted = std::getenv("SAMESTEP_SAMPLES");
        Exact worst = 0;
        for (int i = wanted != nullptr ? std::stoi(wanted) : 20'000; i > 0; --i) {
            const auto [result, truth] = sample();
            ASSERT_TRUE(isFinite(result));
            worst = std::max(worst, std::abs(exact(result) - truth) / stepNear<R>(truth));
        }
        RecordProperty("worst", std::to_string(worst));
        EXPECT_LE(worst, pathOf<R> == NumberPath::Fixed ? fixedSteps : floatSteps);
    }

    /// Small, huge, or next to a multiple of pi / 2.
    R angle() {
        switch (random.below(3)) {
            case 0: return random.uniform<R>(-7, 7);
            case 1: return half(pi<R>) * random.between(-1000, 1000);
            default: return anyNumber<R>(random);
        }
    }
    R coordinate() { return random.below(2) == 0 ? random.uniform<R>(-2, 2) : anyNumber<R>(random); }

    Random random{11};
};

using Paths = testing::Types<Fixed, Float>;
TYPED_TEST_SUITE(Elementary, Paths);

TYPED_TEST(Elementary, SineIsWithinItsBoundAtAnyAngle) {
    this->expectWithin(0.501, 1, [this] {
        const auto angle = this->angle();
        return std::pair{sin(angle), std::sin(exact(angle))};
    });
}

TYPED_TEST(Elementary, CosineIsWithinItsBoundAtAnyAngle) {
    this->expectWithin(0.501, 1, [this] {
        const auto angle = this->angle();
        return std::pair{cos(angle), std::cos(exact(angle))};
    });
}

TYPED_TEST(Elementary, ArcTangentIsWithinItsBound) {
    this->expectWithin(0.501, 2, [this] {
        const auto y = this->coordinate() + 0, x = this->coordinate() + 0;
        return std::pair{atan2(y, x), std::atan2(exact(y), exact(x))};
    });
}

TYPED_TEST(Elementary, ArcCosineIsWithinItsBoundUpToBothEnds) {
    this->expectWithin(1.01, 3, [this] {
        const auto gap = this->random.template uniform<TypeParam>();
        const auto size = 1 - timesPowerOfTwo(gap, -std::max(0, this->random.between(-50, 50)));
        const auto cosine = this->random.below(2) == 0 ? size : -size;
        return std::pair{acos(cosine), std::acos(exact(cosine))};
    });
}

TYPED_TEST(Elementary, ExponentialIsWithinItsBoundFromZeroToSaturation) {
    this->expectWithin(0.501, 1, [this] {
        const TypeParam range = pathOf<TypeParam> == NumberPath::Fixed ? 25 : 750;
        const auto exponent = this->random.below(4) == 0 ? this->coordinate() : this->random.uniform(-range, range);
        return std::pair{exp(exponent), std::min(std::exp(exact(exponent)), exact(TypeParam::max()))};
    });
}

TYPED_TEST(Elementary, TangentIsWithinItsBound) {
    this->expectWithin(0.52, 3, [this] {
        auto angle = this->angle();
        while (pathOf<TypeParam> == NumberPath::Fixed && std::abs(std::tan(exact(angle))) > 1000) angle = this->angle();
        return std::pair{tan(angle), std::tan(exact(angle))};
    });
}

TYPED_TEST(Elementary, ArcSineIsWithinItsBoundUpToBothEnds) {
    this->expectWithin(1.01, 3, [this] {
        const auto near = timesPowerOfTwo(this->random.template uniform<TypeParam>(), -this->random.between(0, 30));
        const auto size = this->random.below(2) == 0 ? near : 1 - near;
        const auto sine = this->random.below(2) == 0 ? size : -size;
        return std::pair{asin(sine), std::asin(exact(sine))};
    });
}

TYPED_TEST(Elementary, LogarithmIsWithinItsBound) {
    this->expectWithin(0.501, 0.51, [this] {
        const auto value = max(abs(this->coordinate()), TypeParam::fromRaw(1));
        return std::pair{log(value), std::log(exact(value))};
    });
}

TYPED_TEST(Elementary, PowerIsWithinItsBoundFromZeroToSaturation) {
    this->expectWithin(0.6, 1, [this] {
        using R = TypeParam;
        constexpr bool fixed = pathOf<R> == NumberPath::Fixed;
        const R base = max(abs(this->coordinate()), R::fromRaw(1));
        // Aimed at results of every size.
        const R aim = this->random.template uniform<R>(-1, 1) * (fixed ? 25 : 750), most = fixed ? 1000 : 1'000'000'000;
        const R exponent = clamp(aim / max(abs(log(base)), R(1e-6)), -most, most);
        return std::pair{pow(base, exponent), std::min(std::pow(exact(base), exact(exponent)), exact(R::max()))};
    });
}

TYPED_TEST(Elementary, WrappedAngleIsWithinItsBound) {
    this->expectWithin(0.501, 2, [this] {
        const auto angle = this->angle(), wrapped = wrapAngle(angle);
        EXPECT_LE(abs(wrapped), pi<TypeParam>);
        // The nearest Fixed to pi lies just past it, and is left alone.
        const bool inRange = abs(angle) <= pi<TypeParam>;
        return std::pair{wrapped, inRange ? exact(angle) : std::atan2(std::sin(exact(angle)), std::cos(exact(angle)))};
    });
}

TYPED_TEST(Elementary, PowersThatFitAreExactAndEdgesAreDefined) {
    using R = TypeParam;
    for (int base = -12; base <= 12; ++base) {
        R product = 1;
        for (int exponent = 0; exponent <= 6; ++exponent, product *= R(base))
            ASSERT_EQ(pow(R(base), exponent), product);
    }
    EXPECT_EQ(pow(R(9), R(0.5)), 3);
    EXPECT_EQ(pow(R(2), -3), R(0.125));
    EXPECT_EQ(pow(R(-2), R(0.5)), 0);
    EXPECT_EQ(pow(R(0), -1), R::max());
    EXPECT_EQ(pow(R(1), R::max()), 1);
    EXPECT_EQ(pow(R::max(), R::max()), R::max());
    EXPECT_EQ(pow(R::max(), -R::max()), 0);
    EXPECT_EQ(log(R(1)), 0);
    EXPECT_EQ(log(R(0)), -R::max());
    EXPECT_EQ(asin(R(2)), atan2(R(1), 0));
    EXPECT_GT(abs(tan(half(pi<R>))), 1'000'000'000);
}

TYPED_TEST(Elementary, MirroredArgumentsGiveMirroredBits) {
    for (int i = 0; i < 10'000; ++i) {
        const TypeParam angle = this->angle(), x = this->coordinate();
        ASSERT_EQ(sin(-angle), -sin(angle));
        ASSERT_EQ(cos(-angle), cos(angle));
        if (angle == 0) continue;
        ASSERT_EQ(atan2(-angle, x), -atan2(angle, x));
    }
}

TYPED_TEST(Elementary, PlainCasesAreExact) {
    using R = TypeParam;
    EXPECT_EQ(sin(R(0)), 0);
    EXPECT_EQ(cos(R(0)), 1);
    EXPECT_EQ(cos(pi<R>), -1);
    EXPECT_EQ(exp(R(0)), 1);
    EXPECT_EQ(atan2(R(0), 0), 0);
    EXPECT_EQ(atan2(-R(0), -1), pi<R>);
    EXPECT_EQ(acos(R(2)), 0);
    EXPECT_EQ(acos(R(-2)), pi<R>);
    EXPECT_EQ(exp(R::max()), R::max());
    EXPECT_EQ(exp(-R::max()), 0);
}

TEST(ElementaryOnFloat, ReducesTheDoubleNearestToAMultipleOfHalfPi) {
    const double angle = std::ldexp(6381956970095103.0, 797);
    EXPECT_DOUBLE_EQ(cos(Float(angle)).toDouble(), -4.6871659242546276111e-19);
}

TEST(ElementaryOnFloat, NeverReturnsNaN) {
    const Float nan = std::numeric_limits<double>::quiet_NaN(), infinity = std::numeric_limits<double>::infinity();
    EXPECT_EQ(sin(nan), 0);
    EXPECT_EQ(exp(nan), 1);
    EXPECT_EQ(acos(nan), half(pi<Float>));
    EXPECT_EQ(cos(infinity), cos(Float::max()));
    EXPECT_EQ(atan2(infinity, infinity), pi<Float> / 4);
}

}  // namespace
}  // namespace samestep
