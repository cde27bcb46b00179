// Characters with an up of their own, with inertia, in crowds and in 2D.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Gameplay);

TYPED_TEST(Gameplay, ATiltedCharacterDoesWhatAnUprightOneDoes) {
    using R = TypeParam;
    const auto play = [](const Quat<R>& turn) {
        const auto turned = [&](V v) { return rotate(turn, Vec3<R>(v)); };
        Lab<R> world({.gravity = turned({0, -g, 0})});
        const auto addBox = [&](Motion motion, V size, V position) {
            BodyDef<R> def = world.box(size, turned(position));
            def.rotation = turn;
            def.mass = 20;
            return world.addAs(motion, def);
        };
        addBox(Motion::Static, {40, 2, 40}, {0, -1, 0});
        addBox(Motion::Static, {20, 0.25, 4}, {12, 0.125, 0});
        const BodyId crate = addBox(Motion::Dynamic, {1, 1, 1}, {7, 0.75, 0});
        const BodyId walker = world.addCharacter({.up = turned({0, 1, 0})});
        world.walk(walker, turned({2, 0, 0}));
        world.runFor(1.5);
        EXPECT_TRUE(world.jump(walker, 4));
        world.runFor(3.5);
        EXPECT_TRUE(isNear(world.characterState(walker).ground.value().normal, turned({0, 1, 0}), 1e-3));
        return std::pair<V, V>(rotate(inverse(turn), world.position(walker)),
                               rotate(inverse(turn), world.position(crate)));
    };
    const auto [walker, crate] = play({});
    const auto [tiltedWalker, tiltedCrate] = play(Lab<R>::turn({1, 2, 3}, 2));
    EXPECT_NEAR(walker.y, 0.25, 0.01);
    EXPECT_GT(crate.x, 9);
    EXPECT_TRUE(isNear(tiltedWalker, walker, 0.05));
    EXPECT_TRUE(isNear(tiltedCrate, crate, 0.05));
}

TYPED_TEST(Gameplay, ACharacterWalksRoundAPlanetThatBodiesFallToward) {
    Lab<TypeParam> world;
    const V center{100, 50, 0};
    world.addAs(Motion::Static, world.ball(center, 10));
    world.setVector("gravity.center", center);
    world.setValue("gravity.pull", 10);
    const BodyId walker = world.addCharacter({.position = center + V{0, 10, 0}, .followsGravity = true});
    const BodyId crate = world.add(world.cube(center + V{0, 0, -13}));
    world.walk(walker, {4, 0, 0});
    const double lap = 4 * quarterTurn * 10 / 4;
    for (int tick = 1; tick <= lap * 60; ++tick) {
        world.step();
        ASSERT_TRUE(world.characterState(walker).ground) << tick;
        const double angle = 4 * quarterTurn * tick / 60 / lap;
        ASSERT_TRUE(isNear(world.at(walker) - center, V{std::sin(angle), std::cos(angle), 0} * 10, 0.3)) << tick;
    }
    EXPECT_TRUE(isNear(world.at(crate) - center, {0, 0, -10.5}, 0.02));
    EXPECT_TRUE(world.isAsleep(crate));
}

TYPED_TEST(Gameplay, GravityFollowsAZoneAndFallsOffWithDistance) {
    using R = TypeParam;
    Lab<R> world;
    const ZoneId zone = world.addZone({.shape = Box<R>{{50, 50, 50}}});
    world.setVector("gravity.acceleration", {3, 0, 0}, zone);
    const BodyId inside = world.add(world.ball()), outside = world.add(world.ball({100, 0, 0}));
    const BodyId moon = world.add(world.ball({0, 0, 200}));
    world.setValue("gravity.pull", 8, moon);
    world.setValue("gravity.radius", 100, moon);
    world.setVelocity(moon, {20, 0, 0});
    world.runFor(2);
    EXPECT_TRUE(isNear(world.speed(inside), {6, 0, 0}, 1e-3));
    EXPECT_TRUE(isNear(world.speed(outside), {0, -2 * g, 0}, 1e-3));
    // At twice the radius it pulls with 2 m/s², which is v² / r.
    EXPECT_NEAR(world.at(moon).length(), 200, 0.02);
}

TYPED_TEST(Gameplay, ACharacterGathersSpeedBrakesAndSteersLessInTheAir) {
    Lab<TypeParam> world;
    world.addFloor();
    const BodyId walker = world.addCharacter({.acceleration = 4, .braking = 12, .airAcceleration = 1});
    world.walk(walker, {6, 0, 0});
    world.runFor(1);
    EXPECT_NEAR(world.speed(walker).x, 4, 0.01);
    world.runFor(1);
    const double from = world.at(walker).x;
    world.walk(walker, {});
    world.runFor(1);
    EXPECT_NEAR(world.at(walker).x - from, 6.0 * 6 / (2 * 12), 0.06);
    world.jump(walker, 6);
    world.step();
    world.walk(walker, {0, 0, 6});
    world.runFor(1);
    EXPECT_NEAR(world.speed(walker).z, 1, 0.02);
}

TYPED_TEST(Gameplay, ACrowdThatPushesFlowsThroughAGate) {
    Lab<TypeParam> world;
    world.addFloor();
    for (const double side : {-1, 1}) world.addAs(Motion::Static, world.box({0.5, 3, 20}, {0, 1.5, side * 10.75}));
    std::vector<BodyId> crowd;
    for (int row = 0; row < 5; ++row)
        for (int place = 0; place < 6; ++place)
            crowd.push_back(
                world.addCharacter({.position = V{-2 - row * 0.8, 0, place * 0.8 - 2}, .pushesCharacters = true}));
    const BodyId idler = world.addCharacter({.position = V{-0.5, 0, 0.05}});
    for (int tick = 0; tick < 900; ++tick) {
        for (const BodyId each : crowd) {
            const V at = world.at(each), way = V{0.6, 0, 0} - at;
            world.walk(each, at.x > 0.3 ? V{2, 0, 0} : way * (2 / way.length()));
        }
        world.step();
    }
    for (const BodyId each : crowd) EXPECT_GT(world.at(each).x, 0.5);
    EXPECT_GT(world.at(idler).x, 0);
}

TYPED_TEST(Gameplay, InAPlanarWorldAllKeepsToThePlaneAndThinBodiesComeApart) {
    using R = TypeParam;
    Lab<R> world({.planar = true});
    world.addFloor();
    BodyDef<R> wall = world.box({1, 3, 6}, {-4, 1.5, 0});
    wall.rotation = world.turn({0, 1, 0}, 0.6);
    world.addAs(Motion::Static, wall);
    const BodyId walker = world.addCharacter({.position = {-2, 0, 0}});
    world.walk(walker, {-2, 0, 1});
    const BodyId first = world.add(world.box({1, 1, 0.02}, {3, 0.5, 0})),
                 second = world.add(world.box({1, 1, 0.02}, {3.6, 0.5, 0}));
    BodyDef<R> coin{.position = V{6.3, 0.5, 0},
                    .rotation = world.turn({1, 0, 0}, quarterTurn),
                    .colliders = {{.shape = Cylinder<R>{R(0.5), R(0.02)}}}};
    const BodyId disc = world.add(coin), third = world.add(world.box({1, 1, 0.02}, {6, 0.5, 0}));
    world.runFor(2);
    EXPECT_GT(world.at(second).x - world.at(first).x, 0.98);
    EXPECT_GT((world.at(disc) - world.at(third)).length(), 0.98);
    for (const BodyId body : {walker, first, second, disc}) EXPECT_EQ(world.at(body).z, 0);
    world.setVelocity(disc, {2, 0, 5});
    world.runFor(1);
    EXPECT_LT(world.spin(disc).z, -2);
    coin.rotation = world.turn({1, 0, 0}, 0.5);
    EXPECT_TRUE(refuses([&] { world.add(coin); }, ErrorCode::InvalidArgument, "planar"));
}

}  // namespace
}  // namespace samestep::test
