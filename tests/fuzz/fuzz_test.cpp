// The fuzzers' targets without a fuzzer: their seeds and a few mutations. A finding is tested where it was fixed.
#include "tests/fuzz/targets.hpp"

#include <gtest/gtest.h>

#include <filesystem>

namespace samestep::fuzz {
namespace {

class Readers : public testing::TestWithParam<const Target*> {};

TEST_P(Readers, AcceptTheirSeedsAndSurviveMutationsOfThem) {
    const std::vector<Bytes> seeds = GetParam()->seeds();
    ASSERT_FALSE(seeds.empty());
    for (const Bytes& seed : seeds) EXPECT_TRUE(GetParam()->run(seed)) << "seed " << &seed - seeds.data();
    Random random{1};
    for (int round = 0; round < 100; ++round) {
        Bytes input = seeds[random.below(seeds.size())];
        const std::size_t place = random.below(input.size());
        if (round % 2 == 0) {
            input[place] ^= static_cast<std::uint8_t>(1 << random.below(8));
        } else {
            GetParam()->mutate(input, random);
        }
        EXPECT_NO_THROW(GetParam()->run(input)) << "round " << round;
    }
}

INSTANTIATE_TEST_SUITE_P(, Readers, testing::ValuesIn(targets), [](const auto& each) { return each.param->name; });

}  // namespace
}  // namespace samestep::fuzz
