// After a rollback, what the correction does not reach takes its earlier result. That must never show.

#include "core/src/world/host.hpp"
#include "tests/core/random_game.hpp"
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Reuse);

/// Of the last step.
template <Number R>
auto reuseIn(const World<R>& world) {
    return core::Inside::of(world).sim.reuse.counts;
}

/// Every frame goes back a few ticks and plays them again, and then guesses one more. Some guesses have the commands of
/// another game in place of the true ones, or as well.
template <Number R>
void playWithMispredictions(const RandomGame<R>& game, std::uint32_t& pairs, std::uint32_t& islands) {
    World<R> truth = game.start(), guest = game.start();

    Random random{game.seed};
    Snapshot confirmed = guest.save();
    for (int frame = 0; frame < 40; ++frame) {
        for (int ahead = random.between(1, 5); ahead > 0; --ahead) {
            const auto mistake = random.below(6);
            std::vector<Input> inputs;
            if (mistake != 0) inputs = game.play(guest);
            if (mistake <= 1) inputs = RandomGame<R>{random.next(), game.variety}.play(guest);
            guest.step(inputs);
        }
        guest.restore(confirmed);
        for (int known = random.between(0, 3); known > 0; --known) {
            game.advance(truth);
            game.advance(guest);
            ASSERT_TRUE(sameStep(truth, guest)) << "seed " << game.seed << ", tick " << truth.tick();
            pairs += reuseIn(guest).reusedPairs;
            islands += reuseIn(guest).reusedIslands;
        }
        guest.save(confirmed);
    }
}

TYPED_TEST(Reuse, MispredictedCommandsOfEveryKindLeaveNoTrace) {
    std::uint32_t pairs = 0, islands = 0;
    for (std::uint64_t seed = 0; seed < seedCount(12); ++seed) {
        const RandomGame<TypeParam> game{900 + seed, seed % 4 == 3 ? Variety::Limits : Variety::Everyday};
        playWithMispredictions(game, pairs, islands);
    }
    EXPECT_GT(pairs, 500U);
    EXPECT_GT(islands, 500U);
}

/// Boxes that slide over a floor, far apart.
template <Number R>
struct Sliders : Lab<R> {
    explicit Sliders(int count = 16) {
        floor = this->addFloor();
        for (int i = 0; i < count; ++i) {
            const int row = i / 30;
            boxes.push_back(this->add(this->cube({row * 5.0, 0.5, i % 30 * 5.0})));
            this->setVelocity(boxes.back(), V{8, 0, 0});
        }
        this->run(2);
    }

    /// Plays four ticks, and goes back to before them.
    void guess(Resimulation resimulation = Resimulation::Reuse) {
        const Snapshot before = this->save();
        this->run(4);
        this->restore(before, resimulation);
    }

    BodyId floor;
    std::vector<BodyId> boxes;
};

TYPED_TEST(Reuse, OnlyTheIslandThatACorrectionTouchesIsComputedAgain) {
    Sliders<TypeParam> guest, truth;
    guest.guess();
    guest.guess();
    for (auto* world : {&guest, &truth}) world->applyImpulse(world->boxes[3], V{0, 0, 100});
    for (int tick = 0; tick < 4; ++tick) {
        guest.step();
        truth.step();
        ASSERT_TRUE(sameStep(guest, truth));
        EXPECT_EQ(reuseIn(guest).islands, 16U);
        EXPECT_EQ(reuseIn(guest).reusedIslands, 15U);
        EXPECT_EQ(reuseIn(guest).reusedPairs, 15U);
    }
}

TYPED_TEST(Reuse, ThreadsFindAndKeepResultsToo) {
    const auto pool = makeThreadPool(3);
    Sliders<TypeParam> guest(900), truth(900);
    guest.setRunOptions({.jobs = pool.get()});
    guest.guess();
    guest.guess();
    for (auto* world : {&guest, &truth}) {
        world->applyImpulse(world->boxes[3], V{0, 0, 100});
        world->run(4);
    }
    EXPECT_TRUE(sameStep(guest, truth));
    EXPECT_EQ(reuseIn(guest).reusedPairs, 899U);
}

// The box's own pair is as it was. Only the neighbour that hid the tile's edge has gone.
TYPED_TEST(Reuse, AContactIsFoundAgainWhenTheSceneryAroundItChanges) {
    Lab<TypeParam> guest, truth;
    BodyId tile;
    for (auto* world : {&guest, &truth}) {
        world->addAs(Motion::Static, world->box({4, 1, 4}, {2, -0.5, 0}));
        // These keep the two tiles on different pages of the state.
        for (int i = 0; i < 16; ++i) world->addAs(Motion::Static, world->cube({0, 0, 10.0 + 2 * i}));
        tile = world->addAs(Motion::Static, world->box({4, 1, 4}, {-2, -0.5, 0}));
        for (int i = 0; i < 16; ++i) world->addAs(Motion::Static, world->cube({5, 0, 10.0 + 2 * i}));
        world->setVelocity(world->add(world->cube({-0.505, 0.495, 0})), V{1, 0, 0});
    }
    const Snapshot before = guest.save();
    for (int play = 0; play < 2; ++play) {
        guest.step();
        guest.restore(before);
    }
    for (auto* world : {&guest, &truth}) {
        world->teleport(tile, V{-2, -9, 0}, {});
        world->step();
    }
    EXPECT_TRUE(sameStep(guest, truth));
}

TYPED_TEST(Reuse, NothingIsKeptByAWorldThatNeverGoesBackOrHasLongStopped) {
    Sliders<TypeParam> world;
    const auto& reuse = core::Inside::of(world).sim.reuse;
    world.save();
    world.step();
    EXPECT_FALSE(reuse.isOn());
    world.guess();
    world.step();
    EXPECT_TRUE(reuse.isOn());
    world.run(600);
    EXPECT_FALSE(reuse.isOn());
}

TYPED_TEST(Reuse, AFullResimulationAndAResetTakeNoEarlierResult) {
    Sliders<TypeParam> world;
    world.guess();
    world.guess(Resimulation::Full);
    world.step();
    EXPECT_EQ(reuseIn(world).reusedIslands + reuseIn(world).reusedPairs, 0U);
    world.guess();
    world.run(4);
    world.reset();
    world.step();
    EXPECT_FALSE(core::Inside::of(world).sim.reuse.isOn());
}

}  // namespace
}  // namespace samestep::test
