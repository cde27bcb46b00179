#include "tests/replay/yard.hpp"

namespace samestep::test {
namespace {

template <class R>
class Comparing : public testing::Test {};
TYPED_TEST_SUITE(Comparing, Paths);

/// The usual recording, with `change` just before the tick that starts at `at`.
template <Number R>
ReplayComparison compareWith(Tick at, const std::function<void(Yard<R>&)>& change) {
    Bytes bytes;
    Yard<R> yard;
    Recorder recorder(yard.world, into(bytes), {.keyframeInterval = 20});
    yard.playTo(at, &recorder);
    change(yard);
    yard.playTo(100, &recorder);
    recorder.finish();
    return compareReplays(Replay::fromBytes(record<R>()), Replay::fromBytes(bytes));
}

TYPED_TEST(Comparing, NamesTheCommandThatOneSideLacks) {
    const auto result = compareWith<TypeParam>(7, [](auto& yard) {
        yard.world.applyImpulse(yard.world.find("crate"), {0, 0, 1});
    });
    EXPECT_FALSE(result.equal);
    EXPECT_EQ(result.tick, 8);
    EXPECT_EQ(result.stateTick, 8);
    ASSERT_TRUE(result.cause);
    EXPECT_EQ(result.cause->tick, 7);
    EXPECT_EQ(result.cause->first + " " + result.cause->second, "none impulse");
    EXPECT_EQ(result.differences.at(0).body, "crate");
}

TYPED_TEST(Comparing, NamesTheInputThatDiffers) {
    const auto result = compareWith<TypeParam>(25, [](auto& yard) {
        yard.tick(std::vector<Input>{Input{0, 0, 0, 0, 0xab, 0x12}});
    });
    EXPECT_EQ(result.tick, 26);
    ASSERT_TRUE(result.cause);
    EXPECT_EQ(result.cause->tick, 25);
    EXPECT_EQ(result.cause->player, 0U);
    EXPECT_EQ(result.cause->second, "00000000ab12");
    EXPECT_EQ(result.differences.at(0).body, "ball");
}

TYPED_TEST(Comparing, TakesAFaultsTickFromTheHashesAndItsFieldFromTheNextKeyframe) {
    const auto result = compareWith<TypeParam>(0, [](auto& yard) { yard.world.injectDesync(19); });
    EXPECT_EQ(result.tick, 19);
    EXPECT_EQ(result.stateTick, 20);
    EXPECT_FALSE(result.cause);
    EXPECT_EQ(result.differences.at(0).body, "ball");
    EXPECT_EQ(result.differences.at(0).field, "position.x");
    EXPECT_NE(result.differences.at(0).firstBits, result.differences.at(0).secondBits);
}

TEST(Compare, NamesAFieldOfTheGamesStateWithoutTheGame) {
    const auto result = compareWith<Fixed>(31, [](auto& yard) { yard.score += 7; });
    EXPECT_EQ(result.tick, 32);
    EXPECT_TRUE(result.inGameState);
    EXPECT_EQ(result.stateTick, 40);
    EXPECT_EQ(result.differences.at(0).field, "score");
}

TEST(Compare, NoticesWhatHappensAfterTheLastStep) {
    const auto result = compareWith<Fixed>(100, [](auto& yard) { ++yard.score; });
    EXPECT_EQ(result.tick, 100);
    EXPECT_EQ(result.differences.at(0).field, "score");
}

TEST(Compare, AShorterReplayIsNotEqualButHasNoBadTick) {
    const auto result =
        compareReplays(Replay::fromBytes(record<Fixed>()), Replay::fromBytes(record<Fixed>({.ticks = 50})));
    EXPECT_FALSE(result.equal);
    EXPECT_FALSE(result.tick);
}

}  // namespace
}  // namespace samestep::test
