#include "tests/replay/yard.hpp"

namespace samestep::test {
namespace {

Bytes recordInputs(Yard<Fixed>& yard) {
    Bytes bytes;
    Recorder recorder(yard.world, into(bytes), {.keyframeInterval = 50, .inputsOnly = true});
    yard.playTo(90, &recorder);
    const Snapshot snapshot = yard.world.save();
    yard.playTo(100, &recorder);
    yard.world.restore(snapshot);
    yard.playTo(200, &recorder);
    recorder.finish();
    return bytes;
}

TEST(InputsOnly, HasNoCommandsAndSeeksWithTheGamesLogic) {
    Yard<Fixed> yard, player, straight;
    const Replay replay = Replay::fromBytes(recordInputs(yard));
    EXPECT_TRUE(replay.info().inputsOnly);
    EXPECT_EQ(replay.info().commands, 0U);
    int played = 0;
    Playback playback(replay, player.world,
                      [&](World<Fixed>& /*world*/, auto inputs) { ++played, player.tick(inputs); });
    playback.seek(160);
    straight.playTo(160);
    EXPECT_EQ(player.hashes(), straight.hashes());
    EXPECT_EQ(played, 10);
    playback.seek(0);
    EXPECT_TRUE(playback.verify());
    EXPECT_EQ(player.hashes(), yard.hashes());
}

TEST(InputsOnly, SaysWhyItCannotBePlayedWithoutThatLogic) {
    Yard<Fixed> yard;
    const Replay replay = Replay::fromBytes(recordInputs(yard));
    World<Fixed> world;
    EXPECT_TRUE(mentions(errorOf([&] { Playback(replay, world); }).what(), "inputs alone"));
    Bytes clip;
    const TickRange range = trimReplay(replay, {60, 120}, into(clip));
    EXPECT_EQ(std::pair(range.first, range.last), std::pair(50, 150));
    EXPECT_TRUE(Replay::fromBytes(clip).info().inputsOnly);
}

TEST(InputsOnly, ExpandsIntoAClipThatNeedsNoLogic) {
    Yard<Fixed> yard, player, straight;
    Bytes bytes;
    EXPECT_FALSE(
        expandReplay(Replay::fromBytes(recordInputs(yard)), {70, 130}, player.world, player.logic(), into(bytes)));
    const Replay clip = Replay::fromBytes(bytes);
    EXPECT_EQ(std::pair(clip.info().firstTick, clip.info().lastTick), std::pair(70, 130));
    World<Fixed> world;
    EXPECT_TRUE(Playback(clip, world).verify());
    straight.playTo(130);
    EXPECT_EQ(world.hash(), straight.world.hash());
}

TEST(ExportInParts, GivesTheStateOfItsSnapshotWhileTheWorldPlaysOn) {
    Yard<Fixed> yard;
    for (int i = 0; i < 100; ++i)
        yard.world.add({.position = {5 + 2 * i, 1, 0}, .colliders = {{.shape = Box<Fixed>{}}}});
    yard.playTo(20);
    const Bytes whole = yard.world.exportState(), game = yard.world.gameState().exportState();
    const Snapshot snapshot = yard.world.save();
    Bytes parts;
    for (const StateWriter writer = yard.world.exportInParts(snapshot); writer(parts);) yard.playTick();
    EXPECT_EQ(parts, whole);
    const auto hashes = yard.hashes();
    EXPECT_EQ(yard.world.exportGameState(snapshot), game);
    EXPECT_EQ(yard.hashes(), hashes);
}

}  // namespace
}  // namespace samestep::test
