// The stock capabilities for rigid bodies, against mechanics.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

constexpr double halfTurn = 2 * quarterTurn;

SAMESTEP_PATH_SUITE(Forces);

template <Number R>
BodyDef<R> made(BodyDef<R> def, double density, std::optional<double> strength = {}) {
    for (Collider<R>& collider : def.colliders) {
        collider.material.density = R(density);
        if (strength) collider.material.strength = R(*strength);
    }
    return def;
}

TYPED_TEST(Forces, ASleeperThatIsStruckFeelsItsZoneInTheSameTick) {
    using R = TypeParam;
    Lab<R> world;
    world.setValue("gravity.scale", 0, world.addZone({.shape = Sphere<R>{50}}));
    BodyDef<R> sleeper = world.ball({2, 0, 0}), bullet = world.ball();
    sleeper.startAsleep = true;
    bullet.velocity = V{3, 0, 0};
    const BodyId struck = world.add(sleeper);
    world.add(bullet);
    world.run(60);
    EXPECT_TRUE(isNear(world.speed(struck), {1.5, 0, 0}, 0.01));
}

TYPED_TEST(Forces, SpringsTooStiffForATickStayCalm) {
    using R = TypeParam;
    Lab<R> world;
    world.setCapability("springs");
    const BodyId upper = world.add(world.ball({0, 2, 0}, 0.1)), lower = world.add(world.ball({0, 1.5, 0}, 0.1));
    world.addSpring({.body = upper, .connectedAnchor = V{0, 3, 0}, .restLength = R(0.9), .stiffness = 100'000'000});
    world.addSpring({.body = lower, .connectedBody = upper, .anchor = V{0.1, 0, 0}, .stiffness = 100'000'000});
    world.run(600);
    // No faster than a fall through the length of the two.
    EXPECT_LT(world.speed(lower).length(), std::sqrt(2 * g * 1.5));
    EXPECT_NEAR(world.at(upper).y, 2.1, 0.1);
}

TYPED_TEST(Forces, CharactersFallByTheScaledGravity) {
    using R = TypeParam;
    Lab<R> world;
    world.setValue("gravity.scale", R(0.25));
    const BodyId character = world.addCharacter({});
    world.run(60);
    EXPECT_NEAR(world.at(character).y, -0.25 * g / 2, 0.01);
}

TYPED_TEST(Forces, ASledGlidesThroughASlipperyZoneAndStopsBeyondIt) {
    using R = TypeParam;
    Lab<R> world;
    world.addFloor();
    world.setValue("friction.scale", 0, world.addZone({.shape = Box<R>{V{20, 2, 2}}}));
    BodyDef<R> def = world.box({1, 0.2, 1}, {0, 0.1, 0});
    def.velocity = V{5, 0, 0};
    const BodyId sled = world.add(def);
    world.run(300);
    EXPECT_NEAR(world.at(sled).x, 10 + 25 / (2 * 0.5 * g), 0.15);
}

TYPED_TEST(Forces, EachShapeFallsAtTheSpeedThatItsFrontalAreaGives) {
    using R = TypeParam;
    const std::vector<Vec3<R>> wedge{V{0, 0, 0}, V{1, 0, 0}, V{0, 0, 1}, V{0.2, 0.5, 0.2}};
    const std::pair<Shape<R>, double> cases[] = {{Box<R>{V{1, 0.1, 0.5}}, 0.5},
                                                 {Capsule<R>{R(0.2), 1}, halfTurn * 0.04},
                                                 {Cylinder<R>{R(0.3), 1}, halfTurn * 0.09},
                                                 {CookedShape<R>::hull(wedge), 0.5}};
    for (const auto& [shape, area] : cases) {
        Lab<R> world;
        world.setCapability("drag");
        const BodyId body = world.add({.colliders = {{.shape = shape}}, .mass = R(0.3)});
        world.runFor(10);
        EXPECT_NEAR(world.speed(body).y, -std::sqrt(2 * 0.3 * g / (1.2 * 0.47 * area)), 0.01);
    }
}

TYPED_TEST(Forces, ATiltedRaftRightsItselfAndDriftsWithTheCurrent) {
    using R = TypeParam;
    Lab<R> world;
    world.setCapability("buoyancy");
    world.setVector("buoyancy.current", V{1, 0, 0});
    BodyDef<R> def = made(world.box({3, 0.5, 2}), 400);
    def.rotation = world.turn({1, 0, 1}, 1);
    const BodyId raft = world.add(def);
    world.runFor(40);
    EXPECT_TRUE(isNear(world.axis(raft, {0, 1, 0}), {0, 1, 0}, 0.005));
    EXPECT_NEAR(world.at(raft).y, 0.25 - 0.4 * 0.5, 0.002);
    EXPECT_TRUE(isNear(world.speed(raft), {1, 0, 0}, 0.01));
}

TYPED_TEST(Forces, EveryConvexShapeAndACompoundOfHalfTheDensityFloatHalfOut) {
    using R = TypeParam;
    const std::vector<Vec3<R>> gem{V{1, 0, 0}, V{-1, 0, 0}, V{0, 0.4, 0}, V{0, -0.4, 0}, V{0, 0, 1}, V{0, 0, -1}};
    const std::vector<Collider<R>> cases[] = {{{Sphere<R>{R(0.05)}}},
                                              {{Capsule<R>{R(0.3), 2}}},
                                              {{Cylinder<R>{R(0.3), 2}}},
                                              {{CookedShape<R>::hull(gem)}},
                                              {{Box<R>{}, V{-2, 0, 0}}, {Box<R>{}, V{2, 0, 0}}}};
    for (const std::vector<Collider<R>>& colliders : cases) {
        Lab<R> world;
        world.setCapability("buoyancy");
        const BodyId body = world.add(
            made<R>({.position = V{0, 5, 0}, .rotation = world.turn({0, 0, 1}, 0.4), .colliders = colliders}, 500));
        world.setValue("buoyancy.surface", 4, body);
        world.runFor(40);
        EXPECT_NEAR(world.at(body).y, 4, 0.005);
    }
}

TYPED_TEST(Forces, ARaftLiesAlongTheWaveThatTheGameSets) {
    using R = TypeParam;
    Lab<R> world;
    world.setCapability("buoyancy");
    const BodyId raft = world.add(made(world.box({6, 0.2, 6}), 500));
    world.setVector("buoyancy.normal", V{0.1, 1, 0}, raft);
    world.runFor(20);
    EXPECT_NEAR(world.axis(raft, {0, 1, 0}).x, 0.1, 0.005);
}

TYPED_TEST(Forces, AWallShieldsFromAnExplosionOnlyIfAsked) {
    using R = TypeParam;
    for (const bool shielded : {false, true}) {
        Lab<R> world(weightless<R>);
        world.setCapability("explosions");
        world.addFloor();
        world.addAs(Motion::Static, world.box({0.2, 4, 4}, {2, 2, 0}));
        const BodyId behind = world.add(world.cube({4, 3, 0})), open = world.add(world.cube({-4, 3, 0}));
        world.explode({{}, 10, 10'000, shielded});
        EXPECT_TRUE(isNear(world.speed(open), {-4, 3, 0}, 1e-6));
        EXPECT_TRUE(isNear(world.speed(behind), shielded ? V{} : V{4, 3, 0}, 1e-6));
    }
}

TYPED_TEST(Forces, ASpringKeepsItsPeriodAndTheMomentum) {
    using R = TypeParam;
    Lab<R> world(weightless<R>);
    world.setCapability("springs");
    const BodyId a = world.add(made(world.cube(), 2)), b = world.add(made(world.cube({4, 0, 0}), 2));
    // The reduced mass is 1 kg, so this makes the period one second.
    world.addSpring({.body = a, .connectedBody = b, .restLength = R(3), .stiffness = R(4 * halfTurn * halfTurn)});
    world.runFor(20.5);
    // As in a spring joint, each implicit sub-step h leaves 1 / sqrt(1 + (w h)²) of the swing.
    const double swing = std::pow(1 + std::pow(2 * halfTurn / 240, 2), -20.5 * 240 / 2);
    EXPECT_NEAR(world.at(b).x - world.at(a).x, 3 - swing, 0.002);
    EXPECT_NEAR(world.at(a).x + world.at(b).x, 4, 1e-3);
    world.remove(a);
    EXPECT_TRUE(world.springs().empty());
}

TYPED_TEST(Forces, DamageIsTheImpulseBeyondTheStrengthAndAddsUpToTheThreshold) {
    using R = TypeParam;
    Lab<R> world(weightless<R>);
    world.setCapability("damage");
    world.setCapability("breakage");
    world.setValue("breakage.threshold", 100);
    world.addFloor();
    const BodyId crate = world.add(made(world.cube({0, 0.5, 0}), 100, 30));
    world.setVelocity(crate, V{0, -1, 0});
    world.run(10);
    EXPECT_NEAR(world.damage(crate).toDouble(), 100 - 30, 1);
    world.setVelocity(crate, V{0, -1, 0});
    world.run(10);
    EXPECT_FALSE(world.contains(crate));
}

// The twin that cannot break shows what the body had just before it came apart.
TYPED_TEST(Forces, FragmentsKeepTheMassAndBothMomenta) {
    using R = TypeParam;
    const std::vector<Vec3<R>> rock{V{1, 0, 0},    V{-0.7, 0.1, 0}, V{0, 0.9, 0.2},
                                    V{0, -0.6, 0}, V{0.1, 0, 0.8},  V{0, 0, -0.5}};
    const std::vector<Collider<R>> cases[] = {{{Box<R>{V{2, 1, 0.5}}}},
                                              {{CookedShape<R>::hull(rock)}},
                                              {{Box<R>{}, V{0.5, 0, 0}}, {Sphere<R>{}, V{-0.5, 0.3, 0}}}};
    for (const std::vector<Collider<R>>& colliders : cases) {
        std::array<Lab<R>, 2> worlds;
        BodyId whole;
        for (Lab<R>& world : worlds) {
            world.addFloor();
            world.setCapability("damage");
            whole = world.add(made<R>({.name = "vase",
                                       .position = V{0, 3, 0},
                                       .rotation = world.turn({1, 2, 3}, 1),
                                       .velocity = V{3, 0, 0},
                                       .colliders = colliders,
                                       .mass = R(40)},
                                      1000, 10));
        }
        auto& [broken, intact] = worlds;
        broken.setCapability("breakage");
        while (broken.contains(whole) && broken.tick() < 100) broken.step(), intact.step();
        ASSERT_EQ(broken.bodyCount(), colliders.size() == 1 ? 9U : 3U);
        EXPECT_EQ(broken.events().back().type, EventType::Break);
        EXPECT_TRUE(broken.find("vase/1"));

        double mass = 0;
        V momentum, moment;
        for (const BodyId piece : broken.bodies()) {
            if (broken.motion(piece) != Motion::Dynamic) continue;
            mass += broken.mass(piece).toDouble();
            momentum = momentum + broken.speed(piece) * broken.mass(piece).toDouble();
            moment = moment + V(broken.centerOfMass(piece)) * broken.mass(piece).toDouble();
            // Moving as one rigid body, with the same mass in the same places, they have its angular momentum too.
            EXPECT_TRUE(isNear(broken.speed(piece), intact.velocityAt(whole, broken.centerOfMass(piece)), 1e-4));
            EXPECT_TRUE(isNear(broken.spin(piece), intact.spin(whole), 1e-6));
        }
        EXPECT_NEAR(mass, 40, 1e-5);
        EXPECT_TRUE(isNear(momentum, intact.speed(whole) * 40, 1e-3));
        EXPECT_TRUE(isNear(moment * (1 / mass), intact.centerOfMass(whole), 1e-5));
    }
}

TYPED_TEST(Forces, ShardsFillTheWholeDifferBySeedAndTheOldestGoAtTheCap) {
    using R = TypeParam;
    std::vector<Hash> patterns;
    for (const int seed : {1, 2}) {
        Lab<R> world;
        world.addFloor();
        world.setCapability("damage");
        world.setCapability("breakage");
        world.setValue("breakage.seed", seed);
        for (const double height : {2.0, 8.0}) {
            BodyDef<R> def = made(world.cube({height * 3, height, 0}), 100, 50);
            def.name = height < 5 ? "first" : "second";
            world.add(def);
        }
        world.setCeilings(std::vector<Ceiling>{{"breakage.maxPieces", 10}});
        world.run(50);
        double mass = 0;
        for (const BodyId body : world.bodies()) mass += world.mass(body).toDouble();
        EXPECT_NEAR(mass, 200, 0.01);
        patterns.push_back(static_cast<Hash>(world.mass(world.find("first/0")).raw()));
        world.run(60);
        EXPECT_EQ(world.bodyCount(), 11U);
        EXPECT_TRUE(!world.find("first/5") && world.find("first/6") && world.find("second/7"));
    }
    EXPECT_NE(patterns[0], patterns[1]);
}

}  // namespace
}  // namespace samestep::test
