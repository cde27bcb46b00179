// However a world came by its state, it goes on in the same way.

#include "core/src/world/host.hpp"
#include "tests/core/random_game.hpp"
#include "tests/core/support.hpp"

#include <samestep/describe.hpp>
#include <set>

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(History);

constexpr int ticks = 60;

/// Mostly everyday ones, where bodies stay together.
template <Number R>
std::vector<RandomGame<R>> games(std::uint64_t firstSeed, std::uint64_t count) {
    std::vector<RandomGame<R>> made;
    for (std::uint64_t i = 0; i < seedCount(count); ++i)
        made.push_back({firstSeed + i, i % 3 == 2 ? Variety::Limits : Variety::Everyday});
    return made;
}

TYPED_TEST(History, ThePortableStateOfEveryTickGoesOnInANewWorld) {
    for (const auto& game : games<TypeParam>(100, 6)) {
        World<TypeParam> original = game.start(), copy = game.start();
        for (int tick = 0; tick < ticks; ++tick) {
            const Bytes state = copy.exportState();
            copy = World<TypeParam>();
            copy.importState(state);
            game.advance(original);
            game.advance(copy);
            ASSERT_TRUE(sameStep(original, copy)) << "seed " << game.seed;
        }
    }
}

TYPED_TEST(History, AStateTakenBetweenCommandsReplacesThatOfABusyWorld) {
    for (const auto& game : games<TypeParam>(200, 6)) {
        const RandomGame<TypeParam> otherGame{game.seed + 50};
        World<TypeParam> original = game.start(), busy = otherGame.start();
        ShapeLibrary shapes;
        for (int round = 0; round < 6; ++round) {
            otherGame.advance(busy, 4);
            const std::vector<Input> inputs = game.play(original);
            busy.importState(original.exportState(&shapes), &shapes);
            for (World<TypeParam>* world : {&original, &busy}) {
                world->step(inputs);
                game.advance(*world, 6);
            }
            ASSERT_TRUE(sameStep(original, busy)) << "seed " << game.seed;
        }
    }
}

TYPED_TEST(History, DroppingEveryCacheAtEveryTickChangesNothing) {
    for (const auto& game : games<TypeParam>(300, 9)) {
        World<TypeParam> original = game.start(), forgetful = game.start();
        for (int tick = 0; tick < ticks; ++tick) {
            game.advance(original);
            core::Inside::of(forgetful).rebuildCaches();
            const std::vector<Input> inputs = game.play(forgetful);
            if (tick % 2 == 0) core::Inside::of(forgetful).rebuildCaches();
            forgetful.step(inputs);
            ASSERT_TRUE(sameStep(original, forgetful)) << "seed " << game.seed;
        }
    }
}

std::vector<BodyId> without(std::vector<BodyId> bodies, const std::vector<BodyId>& others) {
    std::erase_if(bodies, [&](BodyId body) { return std::count(others.begin(), others.end(), body) > 0; });
    return bodies;
}

// Each branch is played with commands of its own, so slots, serials and names mean different things in each.
TYPED_TEST(History, SnapshotsOfManyBranchesCanBeRestoredInAnyOrder) {
    for (const auto& game : games<TypeParam>(400, 6)) {
        World<TypeParam> world = game.start();
        std::vector<Snapshot> snapshots(6, world.save());
        std::vector<Bytes> states(6, world.exportState());
        Random random{game.seed};
        for (int round = 0; round < 25; ++round) {
            const std::size_t from = random.below(states.size()), to = random.below(states.size());
            world.restore(snapshots[from]);
            ASSERT_TRUE(sameState(world.exportState(), states[from])) << "seed " << game.seed;
            for (const BodyId body : world.bodies()) {
                const std::string name = world.name(body);
                ASSERT_TRUE(name.empty() || world.find(name) == body) << name;
            }

            World<TypeParam> fresh;
            fresh.importState(states[from]);
            const RandomGame<TypeParam> branch{game.variety == Variety::Limits ? game.seed : random.next(),
                                               game.variety};
            const int length = random.between(0, 6);
            const bool stopsBeforeAStep = random.below(2) == 0;
            for (World<TypeParam>* each : {&world, &fresh}) {
                branch.advance(*each, length);
                if (stopsBeforeAStep) branch.play(*each);
            }
            ASSERT_TRUE(sameState(world, fresh)) << "seed " << game.seed << ", round " << round;
            if (random.below(4) == 0) continue;
            world.save(snapshots[to]);
            states[to] = world.exportState();
        }
    }
}

TYPED_TEST(History, GoingBackAtEveryTickGivesTheSameHashesAndSaysWhichBodiesCameAndWent) {
    constexpr int depth = 4;
    std::size_t appeared = 0, vanished = 0;
    for (const auto& game : games<TypeParam>(500, 3)) {
        World<TypeParam> world = game.start();
        std::array<Snapshot, depth> ring;
        std::vector<Hash> hashes;
        for (int tick = 0; tick < ticks; ++tick) {
            hashes.push_back(world.hash());
            if (tick >= depth) {
                const std::vector<BodyId> before = world.bodies();
                const BodyChanges changes = world.restore(ring[tick % depth]);
                ASSERT_EQ(std::vector(changes.appeared.begin(), changes.appeared.end()),
                          without(world.bodies(), before));
                ASSERT_EQ(std::vector(changes.vanished.begin(), changes.vanished.end()),
                          without(before, world.bodies()));
                appeared += changes.appeared.size();
                vanished += changes.vanished.size();
            }
            while (world.tick() <= tick) {
                ASSERT_EQ(world.hash(), hashes[world.tick()]) << "seed " << game.seed << ", tick " << world.tick();
                world.save(ring[world.tick() % depth]);
                game.advance(world);
            }
        }
    }
    EXPECT_GT(appeared, 0U);
    EXPECT_GT(vanished, 0U);
}

/// Does to a second world what it is told of the first.
template <Number R>
struct Mirror : Observer {
    ShapeLibrary& shapes() override { return library; }
    void commandApplied(ByteSpan command) override {
        kinds.insert(nameOfCommand(command));
        kinds.insert(describeCommand(world, command, &library).name);
        world.applyEncoded(command, &library);
    }
    void stepped(std::span<const Input> inputs) override { world.step(inputs); }
    void restored() override { notices += "restored "; }
    void replaced() override { notices += "replaced "; }
    void confirmed(Tick tick) override { notices += "confirmed " + std::to_string(tick) + ' '; }

    World<R> world;
    ShapeLibrary library;
    std::set<std::string> kinds;
    std::string notices;
};

TYPED_TEST(History, WhatAnObserverIsToldMakesTheSameWorldForEveryKindOfCommand) {
    Mirror<TypeParam> mirror;
    for (const auto& game : games<TypeParam>(600, 12)) {
        World<TypeParam> world = game.start();
        mirror.world.importState(world.exportState());
        world.attach(mirror);
        for (int tick = 0; tick < ticks; ++tick) {
            game.advance(world);
            ASSERT_TRUE(sameState(world, mirror.world)) << "seed " << game.seed;
        }
    }
    core::allCommands<TypeParam>.any([&](const auto& command) {
        EXPECT_TRUE(mirror.kinds.contains(std::string(command.name))) << "RandomGame never gives " << command.name;
        return false;
    });
}

TYPED_TEST(History, AnObserverHearsOfEachJumpInTimeUntilItIsDetached) {
    Lab<TypeParam> lab;
    Mirror<TypeParam> mirror;
    lab.attach(mirror);
    const Snapshot start = lab.save();
    const std::uint64_t revision = lab.revision();
    lab.step();
    EXPECT_NE(lab.revision(), revision);
    lab.restore(start);
    EXPECT_EQ(lab.revision(), revision);
    lab.confirm(0);
    lab.reset();
    lab.importState(lab.exportState());
    lab.detach(mirror);
    lab.restore(start);
    EXPECT_EQ(mirror.notices, "restored confirmed 0 replaced replaced ");
}

TYPED_TEST(History, ResetGoesBackToJustBeforeTheFirstStep) {
    const RandomGame<TypeParam> game{700};
    World<TypeParam> world = game.start();
    const Hash authored = world.hash();
    world.step();
    game.advance(world, 30);
    const Hash later = world.hash();
    for (int round = 0; round < 2; ++round) {
        world.reset();
        EXPECT_EQ(world.hash(), authored);
        world.step();
        game.advance(world, 30);
        EXPECT_EQ(world.hash(), later);
    }

    world.importState(world.exportState());
    game.advance(world, 5);
    world.reset();
    EXPECT_EQ(world.hash(), later);
}

TYPED_TEST(History, ASnapshotKeepsTheShapesOfRemovedBodiesAndMayOutliveItsWorld) {
    using R = TypeParam;
    Snapshot snapshot;
    {
        Lab<R> lab;
        lab.addFloor();
        const std::vector<Vec3<R>> corners{{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}, {0, 1, 0}};
        const BodyId wedge = lab.add({.position = {0, 1, 0}, .colliders = {{.shape = CookedShape<R>::hull(corners)}}});
        lab.save(snapshot);
        lab.importState(World<R>().exportState());
        lab.run(3);
        lab.restore(snapshot);
        lab.runFor(2);
        EXPECT_TRUE(isNear(lab.at(wedge), {}, 0.02));
    }
    EXPECT_EQ(snapshot.tick(), 0);
}

}  // namespace
}  // namespace samestep::test
