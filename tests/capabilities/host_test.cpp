// Scopes, the order of capabilities, a game's own, and the governor.
#include "examples/magnet/magnet.hpp"
#include "tests/core/support.hpp"

#include <samestep/replay.hpp>
#include <samestep/sync_test.hpp>

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Capabilities);

template <Number R>
struct Scripted : Capability<R> {
    Scripted(CapabilityDef<R> own, std::function<void(World<R>&)> act) : def(std::move(own)), onStep(std::move(act)) {}
    CapabilityDef<R> definition() const override { return def; }
    void enable(World<R>& /*world*/) override { ++enabled; }
    void disable(World<R>& /*world*/) override { --enabled; }
    void step(World<R>& world) override { onStep(world); }

    CapabilityDef<R> def;
    std::function<void(World<R>&)> onStep;
    int enabled = 0;
};

template <Number R>
std::shared_ptr<Scripted<R>> install(World<R>& world, const Same<CapabilityDef<R>>& def,
                                     Same<std::function<void(World<R>&)>> act) {
    const auto capability = std::make_shared<Scripted<R>>(def, std::move(act));
    world.addCapability(capability);
    world.setCapability(def.name);
    return capability;
}

TYPED_TEST(Capabilities, TheNarrowestScopeWinsAndALevelTakesItsOwnAway) {
    using R = TypeParam;
    Lab<R> world;
    const LevelId level = world.addLevel("moon");
    const BodyId visitor = world.add(world.ball());
    const BodyId native = world.add({.position = V{0, 5, 0}, .level = level});
    world.addJoint({.body = native, .connectedBody = visitor});
    const auto density = [&] { return world.value("drag.density", native).toDouble(); };
    EXPECT_NEAR(density(), 1.2, 1e-9);
    double expected = 2;
    const ZoneId early = world.addZone({.shape = Sphere<R>{9}, .level = level});
    const ZoneId late = world.addZone({.shape = Sphere<R>{1}, .position = V{0, 5, 0}, .level = level});
    for (const Scope scope : {Scope{}, Scope(level), Scope(early), Scope(late), Scope(native)}) {
        world.setValue("drag.density", R(++expected), scope);
        EXPECT_EQ(density(), expected);
    }
    EXPECT_EQ(world.value("drag.density", visitor), R(5));
    world.clearValue("drag.density", native);
    EXPECT_EQ(density(), 6);
    world.setCeilings(std::vector<Ceiling>{{"drag.density", 4}});
    EXPECT_EQ(density(), 4);

    world.removeLevel(level);
    EXPECT_EQ(world.bodies(), std::vector{visitor});
    EXPECT_TRUE(world.joints().empty() && world.zones().empty());
    EXPECT_EQ(world.value("drag.density", visitor), R(3));
    EXPECT_TRUE(refuses([&] { world.add({.level = level}); }, ErrorCode::StaleHandle, "level"));
}

TYPED_TEST(Capabilities, MistakesAreNamedAndChangeNothing) {
    using R = TypeParam;
    Lab<R> world;
    const Hash before = world.hash();
    const auto refused = [](const std::function<void()>& call, const char* words) {
        return refuses(call, ErrorCode::InvalidArgument, words);
    };
    EXPECT_TRUE(refused([&] { world.setCapability("bouyancy"); }, "'bouyancy'"));
    EXPECT_TRUE(refused([&] { world.setCapability("breakage"); }, "requires the capability 'damage'"));
    EXPECT_TRUE(refused([&] { world.setValue("drag.thickness", 1); }, "'drag.thickness'"));
    EXPECT_TRUE(refused([&] { world.setValue("drag.density", -1); }, "drag.density: must be from 0"));
    EXPECT_TRUE(refused([&] { world.setValue("drag.wind", 1); }, "is a vector"));
    EXPECT_TRUE(refused([&] { world.addCloth({}); }, "'cloth'"));
    EXPECT_TRUE(refused([&] { install(world, {.name = "drag"}, {}); }, "already"));
    EXPECT_EQ(world.hash(), before);
    world.setCapability("damage");
    world.setCapability("breakage");
    EXPECT_TRUE(refused([&] { world.setCapability("damage", false); }, "'breakage' requires"));
}

TYPED_TEST(Capabilities, TheyRunByPhaseOrderAndNameWheneverTheyWereAdded) {
    Lab<TypeParam> world;
    std::string ran;
    const auto note = [&](const char* name, CapabilityPhase phase, int order) {
        return install(world, {name, phase, order},
                       [&ran, name](auto& own) { ran += name + std::to_string(own.tick()); });
    };
    note("a", CapabilityPhase::Stretch, -5);
    note("b", CapabilityPhase::Field, 1);
    const auto last = note("d", CapabilityPhase::Field, 0);
    note("c", CapabilityPhase::Field, 0);
    note("e", CapabilityPhase::Strength, 9);
    world.step();
    EXPECT_EQ(last->enabled, 1);
    world.setCapability("d", false);
    world.step();
    EXPECT_EQ(ran,
              "c0d0b0e1a1"
              "c1b1e2a2");
    EXPECT_EQ(last->enabled, 0);
}

TYPED_TEST(Capabilities, WhatAHookThrowsComesAfterAWholeStep) {
    Lab<TypeParam> world;
    install(world, {"nested"}, [](auto& own) { own.step(); });
    EXPECT_TRUE(refuses([&] { world.step(); }, ErrorCode::WrongMoment, "inside a step"));
    EXPECT_EQ(world.tick(), 1);
}

TYPED_TEST(Capabilities, AGamesOwnRollsBackOnAnyThreadAndItsReplayVerifiesWithoutIt) {
    using R = TypeParam;
    Lab<R> world;
    world.addFloor();
    const auto magnet = std::make_shared<Magnet<R>>();
    world.addCapability(magnet);
    world.setCapability("magnet");
    world.setVector("magnet.position", V{0, 2, 0});
    const BodyId nail = world.add(world.ball({1, 0.1, 0}, 0.1)), cork = world.add(world.ball({-1, 0.1, 0}, 0.1));
    world.setValue("magnet.susceptibility", 1, nail);
    install(world, {"litter", CapabilityPhase::Strength}, [](World<R>& own) {
        const std::vector<Vec3<R>> points{V{0, 0, 0}, V{1, 0, 0}, V{0, 1, 0}, V{0, 0, own.tick() / 100.0}};
        if (own.tick() % 20 == 0)
            own.add({.position = {9, 1, own.tick()}, .colliders = {{CookedShape<R>::hull(points)}}});
    });
    Bytes file;
    Recorder recorder(world, [&](ByteSpan bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); });
    const auto logic = [](World<R>& own, std::span<const Input> inputs) { own.stepAsync(inputs), own.wait(); };
    EXPECT_TRUE(syncTest(world, logic, {.ticks = 60, .rollback = 3}).ok());
    recorder.finish();
    EXPECT_GT(world.at(nail).y, 0.5);
    EXPECT_NEAR(world.at(cork).x, -1, 1e-6);
    EXPECT_EQ(magnet->ticksOn, 60);

    const Replay replay = Replay::fromBytes(file);
    World<R> stock;
    EXPECT_TRUE(Playback<R>(replay, stock).verify());
    EXPECT_EQ(stock.hash(), world.hash());
    EXPECT_EQ(stock.bodyCount(), 6U);
}

TEST(Governor, GivesUpDetailInOrderAndTakesItBackWhenThereIsRoom) {
    Governor governor({"test", 0.6, 100, 1000}, {{"cloth.subSteps", 4}, {"breakage.maxPieces", 10}});
    const auto feed = [&](int steps, double seconds) {
        int decisions = 0;
        for (; steps > 0; --steps) decisions += governor.observe(seconds, 60) ? 1 : 0;
        return decisions;
    };
    EXPECT_EQ(feed(3, 0.5) + feed(297, 0.008), 0) << "a hitch is no reason";
    EXPECT_EQ(feed(30, 0.02), 1);
    using Ceilings = std::vector<Ceiling>;
    EXPECT_EQ(governor.ceilings(),
              (Ceilings{{"breakage.maxPieces", 100}, {"liquids.maxParticles", 1000}, {"cloth.subSteps", 4}}));
    EXPECT_EQ(feed(300, 0.02), 1);
    EXPECT_EQ(governor.ceilings()[0].upper, 10U);
    EXPECT_EQ(feed(600, 0.008), 0) << "within the budget, but without room";
    EXPECT_EQ(feed(600, 0.001), 2);
    EXPECT_EQ(governor.rulesInForce(), 0U);
    EXPECT_TRUE(refuses([&] { governor.observe(-1, 60); }, ErrorCode::InvalidArgument));
}

}  // namespace
}  // namespace samestep::test
