#include <gtest/gtest.h>
#include <samestep/math.hpp>

namespace samestep {
namespace {

static_assert(std::is_trivially_copyable_v<Random> && std::has_unique_object_representations_v<Random>);

/// Expects `draw` to give 0, 1 and 2 equally often, within five standard deviations.
template <class Draw>
void expectEvenThirds(Draw draw) {
    std::array<int, 3> counts{};
    for (int i = 0; i < 30'000; ++i) ++counts.at(static_cast<std::size_t>(draw()));
    for (const int count : counts) EXPECT_NEAR(count, 10'000, 410);
}

TEST(Random, GivesThePublishedSequenceOfSplitMix64) {
    Random random{1234567};
    EXPECT_EQ(random.next(), 6457827717110365317U);
    EXPECT_EQ(random.next(), 3203168211198807973U);
    EXPECT_EQ(random.next(), 9817491932198370423U);
}

TEST(Random, HasNoBiasWhereARemainderWouldHaveMost) {
    Random random;
    expectEvenThirds([&] { return random.below(std::uint64_t{3} << 62) >> 62; });
}

TEST(Random, ReachesBothEndsOfARange) {
    Random random;
    expectEvenThirds([&] { return random.between(-1, 1) + 1; });
    EXPECT_EQ(random.between(7, 7), 7);
    using Limits = std::numeric_limits<std::int64_t>;
    EXPECT_NE(random.between(Limits::min(), Limits::max()), random.between(Limits::min(), Limits::max()));
}

TEST(Random, SpreadsNumbersEvenlyAndAlikeOnBothPaths) {
    Random random;
    expectEvenThirds([&] { return floorToInt(random.uniform<Fixed>(-1, 2)) + 1; });
    expectEvenThirds([&] { return floorToInt(random.uniform<Float>(-1, 2)) + 1; });
    Random copy = random;
    EXPECT_NEAR(random.uniform<Fixed>().toDouble(), copy.uniform<Float>().toDouble(), 0x1p-32);
}

}  // namespace
}  // namespace samestep
