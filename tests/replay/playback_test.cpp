#include "tests/replay/yard.hpp"

namespace samestep::test {
namespace {

template <class R>
class Playing : public testing::Test {};
TYPED_TEST_SUITE(Playing, Paths);

constexpr std::array<Tick, 9> seekTargets{61, 60, 59, 100, 20, 20, 21, 1, 80};

TYPED_TEST(Playing, SeekingGivesTheRecordedStateOfAnyTick) {
    for (const bool endsTicks : {true, false}) {
        const Replay replay = Replay::fromBytes(record<TypeParam>({.endsTicks = endsTicks}));
        World<TypeParam> world;
        Playback playback(replay, world);
        for (const Tick tick : seekTargets) {
            playback.seek(tick);
            EXPECT_EQ(world.hash(), hashesOf(replay).at(tick)) << tick;
        }
        EXPECT_TRUE(playback.verify());
    }
}

TYPED_TEST(Playing, SeekingWithTheGamesLogicGivesItsStateBetweenTicks) {
    for (const bool endsTicks : {true, false}) {
        Yard<TypeParam> yard;
        Playback playback(Replay::fromBytes(record<TypeParam>({.endsTicks = endsTicks})), yard.world, yard.logic());
        for (const Tick tick : seekTargets) {
            playback.seek(tick);
            Yard<TypeParam> reference;
            reference.playTo(tick);
            EXPECT_EQ(yard.hashes(), reference.hashes()) << tick;
        }
        EXPECT_TRUE(playback.verify());
    }
}

TEST(Playback, SeekingSimulatesOnlyFromTheKeyframeBefore) {
    Yard<Fixed> yard;
    int ticks = 0;
    Playback playback(Replay::fromBytes(record<Fixed>()), yard.world, [&](World<Fixed>& /*world*/, auto inputs) {
        ++ticks;
        yard.tick(inputs);
    });
    playback.seek(83);
    EXPECT_EQ(ticks, 3);
}

TYPED_TEST(Playing, FindsTheTickOfAFlippedBit) {
    World<TypeParam> world;
    Playback playback(Replay::fromBytes(record<TypeParam>({.fault = 37})), world);
    ASSERT_FALSE(playback.verify());
    EXPECT_EQ(playback.mismatch()->tick, 37);
    EXPECT_FALSE(playback.mismatch()->inGameState);
}

TEST(Playback, FindsTheTickAtWhichTheGamesLogicHasChanged) {
    Yard<Fixed> yard;
    Playback playback(Replay::fromBytes(record<Fixed>()), yard.world, [&](World<Fixed>& world, auto inputs) {
        if (world.tick() == 44) ++yard.score;
        yard.tick(inputs);
    });
    ASSERT_FALSE(playback.verify());
    EXPECT_EQ(playback.mismatch()->tick, 45);
    EXPECT_TRUE(playback.mismatch()->inGameState);
}

TEST(Playback, RefusesTheOtherNumberPath) {
    EXPECT_EQ(errorOf([] { physicsVerify<Float>(Replay::fromBytes(record<Fixed>())); }).code(),
              ErrorCode::Incompatible);
}

TYPED_TEST(Playing, AnotherVersionIsNoDesyncAndMigrates) {
    const Replay original = Replay::fromBytes(record<TypeParam>());
    const Replay later = Replay::fromBytes(asLaterVersion(original));
    const Error refusal = errorOf([&] { physicsVerify<TypeParam>(later); });
    EXPECT_EQ(refusal.code(), ErrorCode::Incompatible);
    EXPECT_TRUE(mentions(refusal.what(), "version " + std::to_string(simulationVersion + 41)));
    EXPECT_EQ(errorOf([&] { compareReplays(original, later); }).code(), ErrorCode::Incompatible);
    EXPECT_EQ(inspectState(ReplayReader(later, 2).next()->data).tick, 40);

    Bytes physics, game;
    World<TypeParam> world;
    EXPECT_EQ(migrateReplay(later, world, into(physics)).ticks, 100);
    EXPECT_TRUE(compareReplays(original, Replay::fromBytes(physics)).equal);
    Yard<TypeParam> yard;
    migrateReplay(later, yard.world, into(game), {}, yard.logic());
    EXPECT_TRUE(compareReplays(original, Replay::fromBytes(game)).equal);
    EXPECT_TRUE(gameVerifies<TypeParam>(Replay::fromBytes(game)));
}

Replay clipOf(const Bytes& bytes, TickRange wanted, Tick first, Tick last) {
    Bytes clip;
    const TickRange got = trimReplay(Replay::fromBytes(bytes), wanted, into(clip));
    Replay replay = Replay::fromBytes(clip);
    EXPECT_EQ(std::pair(got.first, got.last), std::pair(first, last));
    EXPECT_EQ(std::pair(replay.info().firstTick, replay.info().lastTick), std::pair(first, last));
    EXPECT_EQ(replay.info().keyframes.back().tick, last);
    EXPECT_FALSE(replay.info().truncated);
    EXPECT_FALSE(compareReplays(Replay::fromBytes(bytes), replay).tick);
    return replay;
}

TYPED_TEST(Playing, AClipOfPhysicsAloneHasExactlyTheTicksAskedFor) {
    const Bytes bytes = record<TypeParam>({.registered = false});
    for (const TickRange range : {TickRange{33, 67}, {30, 70}, {40, 60}, {0, 100}, {50, 50}, {100, 100}})
        EXPECT_TRUE(physicsVerify<TypeParam>(clipOf(bytes, range, range.first, range.last))) << range.first;
}

TYPED_TEST(Playing, AClipWithGameStateStartsAtAKeyframe) {
    const Replay clip = clipOf(record<TypeParam>(), {33, 67}, 20, 67);
    EXPECT_TRUE(physicsVerify<TypeParam>(clip));
    EXPECT_TRUE(gameVerifies<TypeParam>(clip));
    EXPECT_TRUE(gameVerifies<TypeParam>(clipOf(record<TypeParam>({.endsTicks = false}), {33, 67}, 0, 67)));
}

TEST(Trim, AClipKeepsTheFaultOfTheMachineThatRecordedIt) {
    const Replay clip = clipOf(record<Fixed>({.registered = false, .fault = 45}), {33, 47}, 33, 60);
    World<Fixed> world;
    Playback playback(clip, world);
    ASSERT_FALSE(playback.verify());
    EXPECT_EQ(playback.mismatch()->tick, 45);
}

TEST(Trim, AnotherVersionIsCutAtKeyframes) {
    clipOf(asLaterVersion(Replay::fromBytes(record<Fixed>({.registered = false}))), {33, 47}, 20, 60);
}

TEST(Trim, AnEmptyRangeIsRefused) {
    const Replay replay = Replay::fromBytes(record<Fixed>());
    Bytes clip;
    EXPECT_THROW(trimReplay(replay, {101, 200}, into(clip)), Error);
    EXPECT_THROW(trimReplay(replay, {50, 40}, into(clip)), Error);
    EXPECT_TRUE(clip.empty());
}

}  // namespace
}  // namespace samestep::test
