#include <gtest/gtest.h>

#include "tests/math/fast_math_unit.hpp"
#include "tests/math/host_modes.hpp"
#include "tests/math/samples.hpp"

namespace samestep {
namespace {

bool roundsToNearest() {
    const volatile double one = 1, tiny = 0x1p-80;
    const volatile double sum = one + tiny;
    return sum == 1;
}

bool keepsDenormals() {
    const volatile double denormal = 0x1p-1060, two = 2;
    const volatile double product = denormal * two;
    return Float(product).raw() != 0;
}

TEST(Float, RoundsEachOperationOnceInAUnitCompiledWithFastMath) {
    Random random{1};
    int spoiltDoubles = 0;
    for (int i = 0; i < 5000; ++i) {
        const Float a = random.uniform<Float>(-9, 9), b = random.uniform<Float>(-99, 99);
        const Float c = random.uniform<Float>(0.1, 9);
        const auto strict = temptingExpressions(a.toDouble(), b.toDouble(), c.toDouble());
        std::array<Float, strict.size()> guarded;
        std::array<double, strict.size()> plain{};
        evaluateWithFastMath(a, b, c, guarded.data());
        evaluateWithFastMath(a.toDouble(), b.toDouble(), c.toDouble(), plain.data());
        for (std::size_t k = 0; k < strict.size(); ++k) ASSERT_EQ(guarded[k], strict[k]) << "expression " << k;
        if (plain != strict) ++spoiltDoubles;
    }
    EXPECT_GT(spoiltDoubles, 0) << "the flags changed nothing, so this shows nothing";
}

TEST(Float, FloorsAndFindsExponents) {
    EXPECT_EQ(floorToInt(Float(-0.25)), -1);
    EXPECT_EQ(floorToInt(Float(-3)), -3);
    EXPECT_EQ(floorLog2(Float(0.75)), -1);
    EXPECT_EQ(sqrt(Float(-1)).raw(), 0);
    EXPECT_FALSE(isFinite(Float::max() * 2));
}

TEST(StrictFloatScope, SetsTheStrictModeAndGivesTheHostsBack) {
    const HostileFloatMode host;
    const bool hostKeepsDenormals = keepsDenormals();
    ASSERT_FALSE(roundsToNearest());
    {
        const StrictFloatScope outer;
        { const StrictFloatScope inner; }
        EXPECT_TRUE(roundsToNearest());
        EXPECT_TRUE(keepsDenormals());
    }
    EXPECT_FALSE(roundsToNearest());
    EXPECT_EQ(keepsDenormals(), hostKeepsDenormals);
}

TEST(HostMode, ChangesNeitherFixedNorText) {
    const auto results = [] {
        Random random{2};
        std::string text;
        for (int i = 0; i < 2000; ++i) {
            const Fixed x = anyFixed(random);
            for (const Fixed result : {sqrt(x), sin(x), exp(x), acos(x), atan2(x, 3)}) text += toString(result);
            text += toString(parseNumber<Float>(toString(anyFloat(random))).value());
        }
        return text + toString(parseNumber<Float>("5e-324").value());
    };
    const std::string expected = results();
    const HostileFloatMode host;
    EXPECT_TRUE(results() == expected);
}

}  // namespace
}  // namespace samestep
