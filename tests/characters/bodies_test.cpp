// A character among things that move.
#include "tests/characters/stage.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(AmongBodies);

TYPED_TEST(AmongBodies, RidesAPlatformBesideAnotherCharacter) {
    for (const V velocity : {V{9, 0, 0}, V{0, 6, 1}, V{-1, -12, 0}}) {
        Stage<TypeParam> stage;
        stage.platform(velocity);
        stage.enter();
        const BodyId ahead = stage.addCharacter({.position = V{0.61, 0, 0}});
        EXPECT_TRUE(isNear(stage.characterState(stage.hero).ground->velocity, velocity, 1e-6));
        EXPECT_EQ(stage.go({}, 120).ticksInTheAir, 0);
        EXPECT_TRUE(isNear(stage.feet(), velocity * 2, 1e-3));
        EXPECT_TRUE(isNear(stage.at(ahead), velocity * 2 + V{0.61, 0, 0}, 1e-3));
        EXPECT_TRUE(isNear(stage.speed(ahead), velocity, 1e-3));
    }
}

TYPED_TEST(AmongBodies, GoesRoundWithADiscAndATurntableAndAlongAConveyor) {
    Stage<TypeParam> disc, belt;
    disc.platform({}, {0, quarterTurn, 0});
    const BodyId floor = belt.addFloor();
    belt.setSurfaceVelocity(floor, {}, V{0, quarterTurn, 0});
    for (auto* stage : {&disc, &belt}) {
        stage->enter({3, 0, 0});
        stage->run(300);
        EXPECT_TRUE(isNear(stage->feet(), {0, 0, -3}, 1e-3));
    }
    belt.setSurfaceVelocity(floor, V{2, 0, 0});
    belt.go({-0.5, 0, 0}, 60);
    EXPECT_TRUE(isNear(belt.feet(), {1.5, 0, -3}, 1e-3));
}

TYPED_TEST(AmongBodies, AJumpFromALiftIsAJumpFromTheFloor) {
    for (const V velocity : {V{0, -8, 0}, V{0, 4, 0}, V{3, -2, 0}}) {
        Stage<TypeParam> stage;
        const BodyId lift = stage.platform(velocity);
        stage.enter();
        stage.run(10);
        ASSERT_TRUE(stage.jump(stage.hero, 5));
        stage.run(30);
        EXPECT_TRUE(isNear(stage.feet() - stage.at(lift), {0, 0.1 + 2.5 - g / 8, 0}, 1e-3));
        EXPECT_NEAR(stage.go({}, 60).ticksInTheAir, 31, 2);
        EXPECT_TRUE(isNear(stage.feet() - stage.at(lift), {0, 0.1, 0}, 0.06));
    }
}

TYPED_TEST(AmongBodies, PushesWithNoMoreThanItsStrength) {
    Stage<TypeParam> stage;
    stage.addFloor();
    const BodyId sledge = stage.crate({1, 1, 1}, {0.802, 0.5, 0}, 1000, {}, 0);
    stage.enter({}, {.maxPushForce = 300});
    stage.go({3, 0, 0}, 120);
    EXPECT_NEAR(stage.speed(sledge).x, 300.0 / 1000 * 2, 0.02);
}

TYPED_TEST(AmongBodies, PushesALightCrateAtItsOwnPaceEvenALowOrSleepingOne) {
    for (const double height : {0.3, 1.0}) {
        Stage<TypeParam> stage;
        stage.addFloor();
        const BodyId crate = stage.crate({1, height, 1}, {1.5, height / 2, 0}, 10);
        stage.enter();
        stage.run(60);
        ASSERT_TRUE(stage.isAsleep(crate));
        EXPECT_LT(stage.go({1.5, 0, 0}, 120).highest, 1e-3);
        EXPECT_NEAR(stage.speed(crate).x, 1.5, 0.15);
        EXPECT_NEAR(stage.at(crate).x, stage.feet().x + 0.8, 0.03);
    }
}

TYPED_TEST(AmongBodies, StepsOntoALightCrateThatIsJammed) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.block({1, 3, 9}, {3, 1.5, 0});
    stage.crate({1, 0.3, 1}, {1.5, 0.15, 0}, 10);
    stage.enter();
    stage.go({1.5, 0, 0}, 150);
    EXPECT_TRUE(isNear(stage.feet(), {2.2, 0.3, 0}, 0.02));
}

TYPED_TEST(AmongBodies, SharesMomentumWithWhatHitsIt) {
    for (const double mass : {1.0, 80.0, 2000.0}) {
        Stage<TypeParam> stage(weightless<TypeParam>);
        const BodyId crate = stage.crate({1, 1, 1}, {-2, 0.9, 0}, mass, {4, 0, 0});
        stage.enter();
        stage.run(60);
        const double common = 4 * mass / (mass + 80);
        EXPECT_NEAR(stage.speed(stage.hero).x, common, 0.1) << mass;
        EXPECT_NEAR(stage.speed(crate).x, common, 0.1) << mass;
    }
}

TYPED_TEST(AmongBodies, BrakesAHeavyBodyWithItsFeetAndStopsItAtAWall) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.block({1, 4, 9}, {4.5, 2, 0});
    const BodyId truck = stage.crate({2, 2, 2}, {-1.5, 1, 0}, 2000, {3, 0, 0}, 0);
    stage.enter();
    stage.run(64);
    EXPECT_NEAR(stage.speed(truck).x, (2000 * 3 - 0.8 * 80 * g) / 2080, 0.1);
    stage.run(120);
    EXPECT_TRUE(isNear(stage.feet(), {3.7, 0, 0}, 0.01));
    EXPECT_LT(stage.at(truck).x, 2.42);
}

TYPED_TEST(AmongBodies, HoldsAgainstASmallForceAndYieldsToALargeOne) {
    for (const double force : {300.0, 3000.0}) {
        Stage<TypeParam> stage;
        stage.addFloor();
        const BodyId crate = stage.crate({1, 1, 1}, {-0.802, 0.5, 0}, 200, {}, 0);
        stage.enter();
        for (int tick = 0; tick < 60; ++tick) {
            stage.applyForce(crate, V{force, 0, 0});
            stage.step();
        }
        const double freely = (force - 0.8 * 80 * g) / 280 / 2;
        EXPECT_LT(stage.feet().x, std::max(freely, 0.01));
        EXPECT_GT(stage.feet().x, freely / 4);
    }
}

TYPED_TEST(AmongBodies, IsSweptAsideByAKinematicWallButNeverThroughAStaticOne) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.block({0.1, 9, 40}, {3, 4.5, 0});
    BodyDef<TypeParam> piston = stage.box({2, 2, 2}, {-2, 1, 0});
    piston.velocity = V{2, 0, 0};
    stage.addAs(Motion::Kinematic, piston);
    stage.enter();
    stage.run(60);
    EXPECT_NEAR(stage.feet().x, 1.3, 0.005);
    for (int tick = 0; tick < 180; ++tick) {
        stage.step();
        ASSERT_LT(stage.feet().x, 2.651);
    }
}

TYPED_TEST(AmongBodies, WeighsOnARaft) {
    for (const double mass : {20.0, 400.0}) {
        Stage<TypeParam> stage;
        const BodyId raft = stage.crate({3, 0.2, 3}, {0, -0.1, 0}, mass);
        stage.enter();
        const auto lift = [&](int ticks) {
            for (int tick = 0; tick < ticks; ++tick) {
                stage.applyForce(raft, V{0, (mass + 40) * g, 0});
                stage.step();
            }
            return stage.speed(raft).y;
        };
        const double before = lift(30);
        EXPECT_NEAR(lift(60) - before, -40 * g / (mass + 80), 0.02);
        EXPECT_TRUE(stage.grounded());
    }
}

TYPED_TEST(AmongBodies, StandsCalmlyOnALightCrateWhichThenSleeps) {
    for (const double mass : {0.5, 10.0, 500.0}) {
        Stage<TypeParam> stage;
        stage.addFloor();
        const BodyId crate = stage.crate({0.6, 0.6, 0.6}, {0, 0.3, 0}, mass);
        stage.enter({0.1, 1, 0.05});
        stage.run(300);
        EXPECT_TRUE(isNear(stage.feet(), {0.1, 0.6, 0.05}, 0.02)) << mass;
        EXPECT_TRUE(stage.isAsleep(crate)) << mass;
    }
}

TYPED_TEST(AmongBodies, NoticesWhatChangesAroundItWhileItRests) {
    Stage<TypeParam> stage;
    stage.addFloor();
    const BodyId upper = stage.block({2, 1, 2}, {0, 1.5, 0}), lower = stage.block({2, 1, 2}, {0, 0.5, 0});
    stage.enter({0, 2, 0});
    stage.run(20);
    EXPECT_TRUE(stage.isAsleep(stage.hero));
    stage.remove(upper);
    EXPECT_FALSE(stage.grounded());
    stage.run(60);
    EXPECT_NEAR(stage.feet().y, 1, 1e-4);
    stage.teleport(lower, V{0, 0.45, 0}, {});
    stage.run(20);
    EXPECT_NEAR(stage.feet().y, 0.95, 1e-4);
    stage.block({1, 9, 1}, {0.7, 0, 0});
    stage.run(20);
    EXPECT_NEAR(stage.feet().x, -0.1, 0.002);
    stage.setGravity(V{0, 1, 0});
    EXPECT_EQ(stage.go({}, 5).ticksInTheAir, 5);
}

TYPED_TEST(AmongBodies, DropsWhatHasFallenAsleepOnItsHead) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.enter();
    const BodyId hat = stage.crate({0.5, 0.1, 0.5}, {0, 1.86, 0}, 1);
    stage.run(90);
    EXPECT_NEAR(stage.at(hat).y, 1.85, 0.005);
    stage.displace(stage.hero, V{3, 0, 0});
    stage.run(60);
    EXPECT_LT(stage.at(hat).y, 0.3);
}

TYPED_TEST(AmongBodies, AnImpulseMakesItSkidAsFarAsItsSolesAllow) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.enter();
    stage.applyImpulse(stage.hero, V{80 * 4, 0, 0});
    stage.run(60);
    EXPECT_NEAR(stage.feet().x, 16 / (2 * 0.8 * g), 0.05);
    stage.setVelocity(stage.hero, V{0, 3, 0});
    EXPECT_NEAR(stage.go({}, 60).highest, 9 / (2 * g), 0.002);
}

TYPED_TEST(AmongBodies, CharactersBlockEachOtherAndPartFromOneSpot) {
    Stage<TypeParam> stage;
    stage.addFloor();
    const BodyId first = stage.enter({2, 0, 0}), second = stage.enter({2, 0, 0});
    stage.run(60);
    EXPECT_GT((stage.at(first) - stage.at(second)).length(), 0.599);
    stage.teleport(second, V{-2, 0, 0}, {});
    stage.teleport(first, V{}, {});
    stage.go({3, 0, 0}, 60);
    EXPECT_TRUE(isNear(stage.feet(), {-0.6, 0, 0}, 0.002));
    EXPECT_TRUE(isNear(stage.at(first), {}, 1e-4));
}

TYPED_TEST(AmongBodies, ReportsEachTriggerAndContactOnceInAndOnceOut) {
    Stage<TypeParam> stage;
    stage.addFloor();
    BodyDef<TypeParam> zone = stage.cube({1.5, 1, 0}), wall = stage.cube({4, 0.5, 0});
    zone.colliders[0].trigger = wall.contactEvents = true;
    stage.addAs(Motion::Static, zone);
    stage.addAs(Motion::Static, wall);
    stage.enter();
    std::vector<EventType> seen;
    for (int tick = 0; tick < 150; ++tick) {
        stage.go({tick < 90 ? 3.0 : tick < 140 ? 0.0 : -1.0, 0, 0}, 1);
        for (const auto& event : stage.events()) {
            EXPECT_EQ(event.b.body, stage.hero);
            if (event.type != EventType::ContactStay) seen.push_back(event.type);
        }
    }
    EXPECT_EQ(seen, (std::vector{EventType::TriggerEnter, EventType::TriggerExit, EventType::ContactEnter,
                                 EventType::ContactExit}));
}

TYPED_TEST(AmongBodies, AGamepadWalksAndJumps) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.addPlayer({.body = stage.enter(), .speed = 3, .jumpSpeed = 4});
    const std::array inputs{Gamepad{{65536, -32768}, 1}.encode()};
    for (int tick = 0; tick < 30; ++tick) stage.step(inputs);
    EXPECT_TRUE(isNear(stage.feet(), {1.5, 2 - g / 8, -0.75}, 1e-4));
    stage.run(60);
    EXPECT_TRUE(isNear(stage.feet(), {1.5, 0, -0.75}, 1e-4));
}

TYPED_TEST(AmongBodies, BadInputIsNamedAndChangesNothing) {
    using R = TypeParam;
    Stage<R> stage;
    const BodyId floor = stage.addFloor(), hero = stage.enter({}, {.name = "hero"});
    const Hash before = stage.hash();
    const auto refused = [](const std::function<void()>& call, const char* words) {
        return refuses(call, ErrorCode::InvalidArgument, words);
    };
    EXPECT_TRUE(refused([&] { stage.addCharacter({.name = "hero"}); }, "hero"));
    EXPECT_TRUE(refused([&] { stage.addCharacter({.radius = 0}); }, "radius"));
    EXPECT_TRUE(refused([&] { stage.addCharacter({.radius = 1}); }, "twice the radius"));
    EXPECT_TRUE(refused([&] { stage.addCharacter({.crouchHeight = 2}); }, "crouchHeight"));
    EXPECT_TRUE(refused([&] { stage.addCharacter({.maxSlope = 45}); }, "radians"));
    EXPECT_TRUE(refused([&] { stage.walk(floor, {}); }, "not a character"));
    EXPECT_TRUE(refused([&] { stage.jump(hero, -1); }, "speed"));
    EXPECT_TRUE(refused([&] { stage.setMotion(hero, Motion::Dynamic); }, "is a character"));
    EXPECT_TRUE(refused([&] { stage.setShape(hero, 0, Box<R>{}); }, "is a character"));
    EXPECT_TRUE(refused([&] { stage.moveTo(hero, {}, {}); }, "is a character"));
    EXPECT_TRUE(refused([&] { stage.teleport(hero, {}, stage.turn({1, 0, 0}, 1)); }, "is a character"));
    EXPECT_EQ(stage.hash(), before);

    const BodyId other = stage.enter({3, 0, 0});
    stage.remove(hero);
    EXPECT_EQ(stage.characters(), std::vector{other});
    EXPECT_TRUE(refuses([&] { stage.walk(hero, {}); }, ErrorCode::StaleHandle));
}

}  // namespace
}  // namespace samestep::test
