#include "tests/replay/yard.hpp"

namespace samestep::test {
namespace {

template <class R>
class Recording : public testing::Test {};
TYPED_TEST_SUITE(Recording, Paths);

TYPED_TEST(Recording, VerifiesWithoutTheGameAndWithIt) {
    const Replay replay = Replay::fromBytes(record<TypeParam>());
    EXPECT_EQ(replay.info().lastTick, 100);
    EXPECT_EQ(replay.info().buildId, "yard 1.0");
    EXPECT_EQ(replay.info().path, pathOf<TypeParam>);
    EXPECT_EQ(replay.info().keyframes.size(), 6U);
    EXPECT_FALSE(replay.info().truncated);
    EXPECT_TRUE(physicsVerify<TypeParam>(replay));
    EXPECT_TRUE(gameVerifies<TypeParam>(replay));
}

/// Plays up to `deepest` ticks with wrong input before each right one.
template <Number R>
Replay recordWithRollbacks(std::uint64_t seed, Tick deepest, bool confirms) {
    Bytes bytes;
    Yard<R> yard;
    Random random{seed};
    Recorder recorder(yard.world, into(bytes), {.keyframeInterval = 20});
    while (yard.world.tick() < 100) {
        if (confirms) yard.world.confirm(yard.world.tick());
        const Snapshot snapshot = yard.world.save();
        for (Tick left = random.below(8) == 0 ? random.between(0, deepest) : 0; left > 0; --left) {
            yard.playTick(99);
            recorder.endTick();
        }
        yard.world.restore(snapshot);
        yard.playTo(yard.world.tick() + 1, &recorder);
    }
    recorder.finish();
    return Replay::fromBytes(bytes);
}

TYPED_TEST(Recording, LeavesOutWhatARollbackUndid) {
    const Replay straight = Replay::fromBytes(record<TypeParam>());
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        const bool confirms = seed % 2 == 0;
        const Replay replay = recordWithRollbacks<TypeParam>(seed, confirms ? 90 : 29, confirms);
        const ReplayComparison comparison = compareReplays(straight, replay);
        EXPECT_TRUE(comparison.equal && !comparison.cause) << seed;
        EXPECT_EQ(replay.info().keyframes.size(), straight.info().keyframes.size());
        EXPECT_TRUE(gameVerifies<TypeParam>(replay));
    }
}

TYPED_TEST(Recording, StaysRightThroughRollbacksPastWhatIsWritten) {
    const Replay replay = recordWithRollbacks<TypeParam>(1, 90, false);
    EXPECT_GT(replay.info().lastTick, 100);
    EXPECT_EQ(replay.info().lastHash, Replay::fromBytes(record<TypeParam>()).info().lastHash);
    EXPECT_TRUE(physicsVerify<TypeParam>(replay));
    EXPECT_TRUE(gameVerifies<TypeParam>(replay));
}

TYPED_TEST(Recording, StartsMidGameAndFollowsAResetAndAnImport) {
    Bytes bytes;
    Yard<TypeParam> yard, other;
    yard.playTo(15);
    other.playTo(70);
    Recorder recorder(yard.world, into(bytes));
    yard.playTo(40, &recorder);
    yard.world.reset();
    yard.playTo(10, &recorder);
    yard.world.gameState().importState(other.world.gameState().exportState());
    yard.world.importState(other.world.exportState());
    yard.playTo(75, &recorder);
    recorder.finish();

    const Replay replay = Replay::fromBytes(bytes);
    EXPECT_EQ(replay.info().firstTick, 15);
    EXPECT_EQ(replay.info().lastTick, 40 + 10 + 5);
    EXPECT_TRUE(physicsVerify<TypeParam>(replay));
    EXPECT_TRUE(gameVerifies<TypeParam>(replay));
}

TEST(Recorder, ACrashCostsAtMostASecond) {
    for (const bool confirms : {false, true}) {
        Bytes bytes;
        Yard<Fixed> yard;
        const Recorder recorder(yard.world, into(bytes));
        while (yard.world.tick() < 200) {
            yard.playTick();
            if (confirms) yard.world.confirm(std::max(0, yard.world.tick() - 8));
            const ReplayInfo info = Replay::fromBytes(bytes).info();
            ASSERT_TRUE(info.truncated);
            ASSERT_GE(info.lastTick, yard.world.tick() - 60);
        }
    }
}

TEST(Recorder, AFailedWriteSparesTheStepAndIsReportedAfterIt) {
    Yard<Fixed> yard;
    Recorder recorder(yard.world, [writes = 0](ByteSpan /*bytes*/) mutable {
        if (++writes > 1) throw Error(ErrorCode::Io, "the disk is full");
    });
    yard.playTo(90);
    EXPECT_EQ(errorOf([&] { recorder.endTick(); }).code(), ErrorCode::Io);
    EXPECT_EQ(errorOf([&] { recorder.finish(); }).code(), ErrorCode::Io);
}

TEST(Recorder, ALookAtThePastOffTheRecordLeavesNoTrace) {
    Bytes bytes;
    Yard<Fixed> yard;
    Recorder recorder(yard.world, into(bytes), {.buildId = "yard 1.0", .keyframeInterval = 20});
    const Snapshot past = yard.world.save();
    yard.playTo(70, &recorder);
    recorder.offTheRecord([&] {
        const Snapshot present = yard.world.save();
        yard.world.restore(past);
        yard.world.restore(present);
    });
    yard.playTo(100, &recorder);
    recorder.finish();
    EXPECT_EQ(bytes, record<Fixed>());
}

TEST(Recorder, FinishesWhenItDiesAndLeavesTheWorldUsable) {
    Bytes bytes;
    Yard<Fixed> yard;
    {
        const Recorder recorder(yard.world, into(bytes));
        yard.playTo(5);
    }
    yard.playTo(10);
    const ReplayInfo info = Replay::fromBytes(bytes).info();
    EXPECT_FALSE(info.truncated);
    EXPECT_EQ(info.keyframes.back().tick, 5);
}

TEST(Recorder, KeepsEveryShapeOfAGameThatNeverStopsMakingThem) {
    Bytes bytes;
    World<Fixed> world;
    Recorder recorder(world, into(bytes), {.keyframeInterval = 50});
    for (int tick = 0; tick < 700; ++tick) {
        const BodyId body = world.add({.colliders = {{.shape = Sphere<Fixed>{1 + Fixed(tick) / 1000}}}});
        world.step();
        world.remove(body);
        recorder.endTick();
    }
    recorder.finish();
    EXPECT_TRUE(physicsVerify<Fixed>(Replay::fromBytes(bytes)));
}

TYPED_TEST(Recording, ABlackBoxHoldsTheLastSecondsWheneverItIsAsked) {
    Yard<TypeParam> yard;
    BlackBox box(yard.world, 1);
    for (const Tick last : {0, 20, 100, 239, 240}) {
        while (yard.world.tick() < last) {
            const Snapshot snapshot = yard.world.save();
            yard.playTick(99);
            box.endTick();
            yard.world.restore(snapshot);
            yard.playTick();
            box.endTick();
        }
        Bytes bytes;
        box.write(into(bytes));
        const Replay replay = Replay::fromBytes(bytes);
        EXPECT_EQ(replay.info().lastTick, last);
        EXPECT_LE(replay.info().firstTick, std::max(0, last - 60));
        EXPECT_GE(replay.info().firstTick, last - 90);
        EXPECT_EQ(replay.info().lastHash, yard.world.hash());
        EXPECT_TRUE(physicsVerify<TypeParam>(replay));
        EXPECT_TRUE(gameVerifies<TypeParam>(replay));
    }
}

}  // namespace
}  // namespace samestep::test
