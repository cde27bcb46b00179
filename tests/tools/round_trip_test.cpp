// Whatever is written without an error has to open, and to give the hashes of the run that it came from.
// SAMESTEP_SEEDS sets the number of scenes.
#include "tests/tools/random_scene.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/shared_flags.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace samestep::tools {
namespace {

template <Number R>
class RoundTrip {
public:
    explicit RoundTrip(std::uint64_t seed)
        : scene_(SceneFile::parse(RandomScene(seed).text)), seed_(seed), random_{seed} {}

    void run() {
        record();
        const Replay whole = expectPlays(recording_, "the recording");
        EXPECT_EQ(whole.info().lastTick, RandomScene::ticks);
        expectPlays(blackBox_, "the black box");
        expectPlays(migrated(whole), "the migration");
        for (int i = 0; i < 4; ++i) {
            const Replay clip = expectPlays(trimmed(whole), "a clip");
            expectPlays(i % 2 == 0 ? trimmed(clip) : migrated(clip), "a clip, trimmed or migrated");
        }
        expectPlays(trimmed(Replay::fromBytes(blackBox_)), "a clip of the black box");

        World<R> resumed;
        resumed.importState(state_);
        EXPECT_EQ(scene_.findMismatch(scene_.makeWorld(), resumed), std::nullopt);
        while (resumed.tick() < RandomScene::ticks) step(resumed);
        EXPECT_EQ(resumed.hash(), hashes_.back()) << "the saved state";
    }

private:
    void step(World<R>& world) const { tickFunctionOf(scene_)(world, botInputs(world, seed_)); }

    void record() {
        World<R> world = scene_.makeWorld();
        Recorder recorder(world, sinkInto(recording_), {.keyframeInterval = seed_ % 3 == 0 ? 25 : 0});
        BlackBox box(world, 1);
        const Tick savedAt = random_.between(0, RandomScene::ticks - 1),
                   reportedAt = random_.between(1, RandomScene::ticks);
        for (hashes_ = {world.hash()}; world.tick() < RandomScene::ticks; hashes_.push_back(world.hash())) {
            if (world.tick() == savedAt) state_ = world.exportState();
            step(world);
            recorder.endTick();
            box.endTick();
            if (world.tick() == reportedAt) box.write(sinkInto(blackBox_));
        }
        recorder.finish();
    }

    Bytes trimmed(const Replay& replay) {
        const Tick first = random_.between(replay.info().firstTick, replay.info().lastTick);
        const Tick last = random_.between(first, replay.info().lastTick);
        Bytes clip;
        const TickRange got = trimReplay(replay, {first, last}, sinkInto(clip));
        EXPECT_EQ(std::pair(got.first, got.last), std::pair(first, last));
        return clip;
    }

    static Bytes migrated(const Replay& replay) {
        World<R> world;
        Bytes bytes;
        EXPECT_EQ(migrateReplay(replay, world, sinkInto(bytes)).skippedCommands, 0U);
        return bytes;
    }

    /// From its start, and from each of its stored states in a world that has seen no shape before.
    Replay expectPlays(const Bytes& bytes, const char* what) const {
        SCOPED_TRACE(what);
        Replay replay = Replay::fromBytes(bytes);
        EXPECT_FALSE(replay.info().truncated);
        World<R> world;
        Playback<R> playback(replay, world);
        EXPECT_TRUE(playback.verify());
        EXPECT_EQ(world.hash(), hashes_.at(static_cast<std::size_t>(replay.info().lastTick)));
        for (std::size_t i = 0; i < replay.info().keyframes.size(); ++i) {
            ReplayReader reader(replay, i);
            const ReplayEntry& keyframe = *reader.next();
            World<R> fresh;
            fresh.importState(keyframe.data, &replay.shapes());
            EXPECT_EQ(fresh.hash(), keyframe.hash);
        }
        return replay;
    }

    const Scene<R> scene_;
    std::uint64_t seed_;
    Random random_;
    std::vector<Hash> hashes_;
    Bytes recording_, blackBox_, state_;
};

TEST(RoundTrips, WhateverIsWrittenOfARandomSceneOpensAndPlays) {
    const char* given = std::getenv("SAMESTEP_SEEDS");
    const std::uint64_t seeds = given != nullptr ? std::stoull(given) : 12;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        EXPECT_NO_THROW(seed % 2 == 0 ? RoundTrip<Fixed>(seed).run() : RoundTrip<Float>(seed).run());
    }
}

}  // namespace
}  // namespace samestep::tools
