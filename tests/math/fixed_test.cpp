#include <gtest/gtest.h>
#include <libfixmath/fix16.h>

#include "tests/math/samples.hpp"

namespace samestep {
namespace {

constexpr int sampleCount = 50'000;
constexpr Fixed step = Fixed::fromRaw(1);

#if defined(__SIZEOF_INT128__)

__extension__ using Exact = __int128;

Exact size(Exact value) { return value < 0 ? -value : value; }
Exact nearestQuotient(Exact a, Exact b) {
    const Exact quotient = size(a) / size(b) + (2 * (size(a) % size(b)) >= size(b) ? 1 : 0);
    return (a < 0) != (b < 0) ? -quotient : quotient;
}
std::int64_t saturated(Exact value) {
    const Exact limit = Fixed::max().raw();
    return static_cast<std::int64_t>(std::clamp(value, -limit, limit));
}
template <class Integer>
std::pair<std::int64_t, std::uint64_t> halves(Integer value) {
    return {static_cast<std::int64_t>(value >> 64), static_cast<std::uint64_t>(value)};
}

TEST(Fixed, MultipliesToTheNearestAndWraps) {
    Random random{1};
    for (int i = 0; i < sampleCount; ++i) {
        const Fixed a = anyFixed(random), b = anyFixed(random);
        const Exact product = nearestQuotient(Exact{a.raw()} * b.raw(), Exact{1} << 32);
        ASSERT_EQ((a * b).raw(), static_cast<std::int64_t>(product)) << a << " * " << b;
    }
}

TEST(Fixed, DividesToTheNearestAndSaturates) {
    Random random{2};
    for (int i = 0; i < sampleCount; ++i) {
        const Fixed a = anyFixed(random), b = anyFixed(random), c = anyFixed(random);
        if (c == 0) continue;
        ASSERT_EQ((a / c).raw(), saturated(nearestQuotient(Exact{a.raw()} << 32, c.raw()))) << a << " / " << c;
        ASSERT_EQ((wideProduct(a, b) / c).raw(), saturated(nearestQuotient(Exact{a.raw()} * b.raw(), c.raw())))
            << a << " * " << b << " / " << c;
    }
}

TEST(Fixed, TakesTheNearestRoot) {
    Random random{3};
    for (int i = 0; i < sampleCount; ++i) {
        const Fixed a = abs(anyFixed(random)), b = abs(anyFixed(random));
        const Exact square = Exact{a.raw()} * b.raw(), root = sqrt(wideProduct(a, b)).raw();
        ASSERT_TRUE(square == 0 ? root == 0 : root * root - root < square && square <= root * root + root) << a << b;
        ASSERT_EQ(sqrt(wideProduct(a, a)), a);
    }
}

TEST(Fixed, ScalesByPowersOfTwoToTheNearest) {
    Random random{4};
    for (int i = 0; i < sampleCount; ++i) {
        const Fixed a = anyFixed(random);
        const int bits = random.between(0, 62);
        ASSERT_EQ(timesPowerOfTwo(a, -bits).raw(), saturated(nearestQuotient(a.raw(), Exact{1} << bits))) << a;
    }
    // Overflow does not compile in a constant expression.
    static_assert(timesPowerOfTwo(Fixed(INT32_MIN), -16) == -32768);
    static_assert(timesPowerOfTwo(Fixed::max(), -1) == 1 << 30);
}

TEST(PortableInt128, AgreesWithTheCompilers) {
    using detail::PortableInt128;
    Random random{5};
    for (int i = 0; i < sampleCount; ++i) {
        const std::int64_t a = anyFixed(random).raw(), b = anyFixed(random).raw(), c = anyFixed(random).raw();
        const PortableInt128 p = PortableInt128::product(a, b), q = PortableInt128::product(b, c);
        const Exact x = Exact{a} * b, y = Exact{b} * c;
        const int left = random.between(1, 63), right = random.between(1, 127);
        ASSERT_EQ(halves(p), halves(x));
        ASSERT_EQ(halves(p + q), halves(x + y));
        ASSERT_EQ(halves(p - q), halves(x - y));
        ASSERT_EQ(halves(-p), halves(-x));
        ASSERT_EQ(halves(p << left), halves(x << left));
        ASSERT_EQ(halves(p >> right), halves(x >> right));
        ASSERT_EQ(p < q, x < y);
    }
}

#endif

TEST(Fixed, RoundsTiesAwayFromZero) {
    EXPECT_EQ(step * Fixed(0.5), step);
    EXPECT_EQ(-step * Fixed(0.5), -step);
    EXPECT_EQ(-step / 2, -step);
    EXPECT_EQ(half(-step), -step);
    EXPECT_EQ(Fixed(-0x1p-33), -step);
    EXPECT_EQ(Fixed(0x1.fffffffffffffp-34), 0);
}

TEST(Fixed, HasAnAnswerAtEveryEdge) {
    EXPECT_EQ(Fixed(1) / 0, Fixed::max());
    EXPECT_EQ(Fixed(-1) / 0, -Fixed::max());
    EXPECT_EQ(Fixed(0) / 0, 0);
    EXPECT_EQ(sqrt(Fixed(-4)), 0);
    EXPECT_EQ(sqrt(wideProduct(Fixed::max(), Fixed::max())), Fixed::max());
    EXPECT_EQ(Fixed(0x1p31), Fixed::max());
    EXPECT_EQ(Fixed(-std::numeric_limits<double>::infinity()), -Fixed::max());
    EXPECT_EQ(Fixed(std::numeric_limits<double>::quiet_NaN()), 0);
    EXPECT_EQ(floorToInt(-step), -1);
    EXPECT_EQ(floorLog2(step), -32);
}

TEST(Fixed, IsTheNearestToADouble) {
    Random random{6};
    for (int i = 0; i < sampleCount; ++i) {
        const double value = std::ldexp(random.uniform<Float>().toDouble() - 0.5, i % 70 - 38);
        ASSERT_EQ(Fixed(value).raw(), std::llround(std::ldexp(value, 32))) << value;
    }
}

TEST(Fixed, AgreesWithLibfixmathOnItsNumbers) {
    Random random{7};
    for (int i = 0; i < sampleCount; ++i) {
        const fix16_t a = random.between(-150 * fix16_one, 150 * fix16_one), b = random.between(1000, 150 * fix16_one);
        const Fixed x = fromFix16(a), y = fromFix16(b);
        ASSERT_EQ(x.toDouble(), fix16_to_dbl(a));
        ASSERT_EQ(fromFix16<Float>(a), fix16_to_dbl(a));
        ASSERT_EQ(toFix16(x * y), fix16_mul(a, b));
        ASSERT_EQ(toFix16(fromFix16<Float>(a) * fromFix16<Float>(b)), fix16_mul(a, b));
        // libfixmath does not always round these two to the nearest.
        ASSERT_NEAR(toFix16(x / y), fix16_div(a, b), 1);
        ASSERT_NEAR(toFix16(sqrt(y)), fix16_sqrt(b), 1);
    }
}

TEST(Fixed, SaturatesOnItsWayToLibfixmath) {
    EXPECT_EQ(toFix16(Fixed(32768)), fix16_maximum);
    EXPECT_EQ(toFix16(-Fixed::max()), fix16_minimum);
    EXPECT_EQ(toFix16(Float(1e300)), fix16_maximum);
    EXPECT_EQ(toFix16(Float(0x1.fffffffffp-18)), 0);
    EXPECT_EQ(toFix16(Float(-0x1p-17)), -1);
}

}  // namespace
}  // namespace samestep
