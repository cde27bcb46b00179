#include "tests/core/random_game.hpp"
#include "tests/core/support.hpp"

#include <algorithm>
#include <utility>

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Threads);

/// One island that is large enough to be split among workers, and enough small ones to be shared out.
template <Number R>
World<R> crowd(const RandomGame<R>& game) {
    World<R> world = game.start();
    world.add({.motion = Motion::Static, .position = {200, -1, 0}, .colliders = {{.shape = Box<R>{{200, 2, 200}}}}});
    for (int i = 0; i < 14 * 14 * 4; ++i) {
        const int layer = i / (14 * 14), row = i / 14 % 14;
        const double shift = layer % 2 * 0.5;
        world.add(Lab<R>::cube({150 + i % 14 * 1.1 + shift, layer + 0.5, row * 1.1 + shift}));
    }
    for (int i = 0; i < 36 * 36; ++i) {
        const int row = i / 36;
        BodyDef<R> def = Lab<R>::ball({200.0 + i % 36 * 2, 0.5, row * 2.0});
        def.velocity = {0, 0, 9};
        world.add(def);
    }
    return world;
}

template <Number R>
std::vector<Hash> hashesWith(const RunOptions& options) {
    const RandomGame<R> game{1};
    World<R> world = crowd(game);
    world.setRunOptions(options);
    std::vector<Hash> hashes;
    for (int tick = 0; tick < 5; ++tick) {
        game.advance(world);
        hashes.push_back(world.hash());
    }
    return hashes;
}

/// A host's own system, as awkward as the interface allows.
struct Backwards : JobSystem {
    std::uint32_t concurrency() const override { return 7; }
    void run(Job job, std::uint32_t parts) override {
        ++runs;
        mostParts = std::max(mostParts, parts);
        while (parts-- > 0) job.run(job.context, parts);
    }
    void launch(Job job) override { launched = job; }
    void join() override { launched.run(launched.context, 0); }

    Job launched{};
    std::uint32_t runs = 0, mostParts = 0;
};

TYPED_TEST(Threads, AnyNumberOfThreadsGivesTheSameHashes) {
    const std::vector<Hash> expected = hashesWith<TypeParam>({});
    for (const std::uint32_t threads : {1, 2, 3, 8}) {
        const std::unique_ptr<JobSystem> pool = makeThreadPool(threads);
        EXPECT_EQ(hashesWith<TypeParam>({.jobs = pool.get()}), expected) << threads << " threads";
    }
}

TYPED_TEST(Threads, AHostsOwnSystemMayRunPartsInAnyOrderAndKeepsToACap) {
    const std::vector<Hash> expected = hashesWith<TypeParam>({});
    for (const std::uint32_t cap : {0, 3}) {
        Backwards jobs;
        EXPECT_EQ(hashesWith<TypeParam>({.jobs = &jobs, .maxThreads = cap}), expected);
        EXPECT_EQ(jobs.mostParts, cap == 0 ? jobs.concurrency() : cap);
        // Only an island that is solved colour by colour takes so many.
        EXPECT_GT(jobs.runs, 5U * 30);
    }
}

TYPED_TEST(Threads, WhatThreadsWriteReachesNoSnapshot) {
    const std::unique_ptr<JobSystem> pool = makeThreadPool(2);
    World<TypeParam> world = crowd(RandomGame<TypeParam>{1});
    world.setRunOptions({.jobs = pool.get()});
    world.step();
    const Bytes state = world.exportState();
    const Snapshot snapshot = world.save();
    world.step();
    world.step();
    const Hash later = world.hash();
    world.restore(snapshot);
    EXPECT_TRUE(world.exportState() == state);
    world.step();
    world.step();
    EXPECT_EQ(world.hash(), later);
}

TYPED_TEST(Threads, StepAsyncGivesWhatStepGives) {
    const RandomGame<TypeParam> game{2};
    const std::unique_ptr<JobSystem> pool = makeThreadPool(2);
    Backwards backwards;
    for (JobSystem* jobs : std::array<JobSystem*, 3>{nullptr, pool.get(), &backwards}) {
        World<TypeParam> plain = game.start(), kicked = game.start();
        kicked.setRunOptions({.jobs = jobs});
        for (int tick = 0; tick < 20; ++tick) {
            kicked.stepAsync(game.play(kicked));
            game.advance(plain);
            kicked.wait();
            ASSERT_TRUE(sameStep(plain, kicked));
        }
    }
}

TYPED_TEST(Threads, TouchingTheWorldBetweenStepAsyncAndWaitIsAnError) {
    Lab<TypeParam> lab;
    const BodyId ball = lab.add(lab.ball());
    const Snapshot snapshot = lab.save();
    const Bytes state = lab.exportState();
    const std::vector<std::function<void()>> calls{
        [&] { lab.step(); },
        [&] { lab.stepAsync(); },
        [&] { lab.tick(); },
        [&] { lab.hash(); },
        [&] { lab.position(ball); },
        [&] { lab.isAsleep(ball); },
        [&] { lab.find("ball"); },
        [&] { lab.events(); },
        [&] {
            lab.castRay({.direction = {0, 1, 0}});
        },
        [&] { lab.add(lab.ball()); },
        [&] { lab.remove(ball); },
        [&] { lab.save(); },
        [&] { lab.restore(snapshot); },
        [&] { lab.reset(); },
        [&] { lab.exportState(); },
        [&] { lab.importState(state); },
        [&] { lab.setRunOptions({}); },
    };
    lab.stepAsync();
    for (std::size_t i = 0; i < calls.size(); ++i) EXPECT_TRUE(refuses(calls[i], ErrorCode::WrongMoment, "wait")) << i;
    lab.wait();
    lab.wait();
    EXPECT_EQ(lab.tick(), 1);
    EXPECT_TRUE(isNear(lab.speed(ball), {0, -g / 60, 0}, 1e-5));
}

TYPED_TEST(Threads, AWorldThatDiesInAStepWaitsForIt) {
    struct Finish : Profiler {
        void begin(Phase /*phase*/) override {}
        void end(Phase phase) override { reached = phase == Phase::Hashing; }
        bool reached = false;
    } finish;
    {
        World<TypeParam> world = RandomGame<TypeParam>{3}.start();
        world.setRunOptions({.profiler = &finish});
        world.stepAsync();
    }
    EXPECT_TRUE(finish.reached);
}

TYPED_TEST(Threads, AProfilerHearsOfThePhasesOneAtATimeAndInOrder) {
    struct Log : Profiler {
        void begin(Phase phase) override {
            EXPECT_FALSE(open.has_value()) << nameOf(phase);
            open = phase;
            if (std::count(seen.begin(), seen.end(), phase) == 0) seen.push_back(phase);
        }
        void end(Phase phase) override { EXPECT_TRUE(std::exchange(open, std::nullopt) == phase) << nameOf(phase); }
        std::optional<Phase> open;
        std::vector<Phase> seen;
    } log;
    const RandomGame<TypeParam> game{4};
    World<TypeParam> plain = game.start(), watched = game.start();
    watched.setRunOptions({.profiler = &log});
    game.advance(plain, 10);
    game.advance(watched, 10);
    EXPECT_TRUE(sameState(plain, watched));
    EXPECT_FALSE(log.open.has_value());
    auto next = log.seen.begin();
    for (const Phase phase : {Phase::Inputs, Phase::BroadPhase, Phase::NarrowPhase, Phase::Islands, Phase::Solver,
                              Phase::Sleep, Phase::Hashing}) {
        next = std::find(next, log.seen.end(), phase);
        EXPECT_TRUE(next != log.seen.end()) << nameOf(phase);
    }
}

}  // namespace
}  // namespace samestep::test
