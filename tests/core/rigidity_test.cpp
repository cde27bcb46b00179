// Loads, blows and fast bodies under default settings, against mechanics.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Loads);
SAMESTEP_PATH_SUITE(Blows);
SAMESTEP_PATH_SUITE(FastBodies);
SAMESTEP_PATH_SUITE(Holders);

template <Number R>
BodyDef<R> weighing(double mass, BodyDef<R> def) {
    def.mass = R(mass);
    return def;
}

template <Number R>
BodyDef<R> slick(double restitution, BodyDef<R> def, V velocity = {}) {
    def.colliders[0].material = {.friction = 0, .restitution = R(restitution)};
    def.velocity = velocity;
    return def;
}

TYPED_TEST(Loads, ATowerOfSmallBlocksStandsAtAnyTickRate) {
    for (const int rate : {20, 30, 60}) {
        Lab<TypeParam> lab({.tickRate = rate});
        lab.addFloor();
        BodyId top;
        for (int i = 0; i < 10; ++i)
            top =
                lab.add(lab.box({0.04, 0.04, 0.04}, {0.0008 * std::sin(i), 0.02 + 0.04 * i, 0.0008 * std::cos(3 * i)}));
        const V start = lab.at(top);
        lab.runFor(4);
        EXPECT_TRUE(isNear(lab.at(top), start, 0.006)) << rate << " Hz";
        EXPECT_TRUE(lab.isAsleep(top)) << rate << " Hz";
    }
}

/// How far a box sinks into one of a kilogram.
template <Number R>
double sinkingOf(Lab<R>& lab, double mass, const std::function<void(BodyId)>& prepare = {}) {
    lab.addFloor();
    const BodyId light = lab.add(weighing(1, lab.box({0.6, 0.6, 0.6}, {0, 0.3, 0})));
    const BodyId heavy = lab.add(weighing(mass, lab.cube({0, 1.1, 0})));
    if (prepare) prepare(light);
    lab.runFor(2);
    return 1.1 - lab.at(heavy).y;
}

TYPED_TEST(Loads, HeavyRestsOnLight) {
    for (const int rate : {20, 60}) {
        for (const double mass : {100., 10'000.}) {
            Lab<TypeParam> lab({.tickRate = rate});
            EXPECT_NEAR(sinkingOf(lab, mass), 0, 0.02) << rate << " Hz, " << mass << " kg";
        }
    }
}

// Each doubling of the sub-steps leaves a quarter of the give.
TYPED_TEST(Loads, AGameCanSetAFloorAndACapOnSubSteps) {
    Lab<TypeParam> capped(sleepless<TypeParam>), floored(sleepless<TypeParam>);
    capped.setValue("subSteps.max", 7);
    const double atFour = sinkingOf(capped, 10);
    const double atSixteen = sinkingOf(floored, 10, [&](BodyId light) { floored.setValue("subSteps.min", 9, light); });
    EXPECT_NEAR(atFour / atSixteen, 16, 2);

    Lab<TypeParam> crushed;
    crushed.setValue("subSteps.max", 4);
    EXPECT_GT(sinkingOf(crushed, 300), 0.05);
}

TYPED_TEST(Loads, AChainKeepsItsLengthUnderASwingingWeight) {
    for (const int rate : {20, 60}) {
        Lab<TypeParam> lab({.tickRate = rate});
        const V along{0.6, -0.8, 0};
        BodyId last;
        for (int i = 0; i <= 12; ++i) {
            const BodyId link = lab.add(weighing(i < 12 ? 1 : 400, lab.ball(along * (0.25 * i + 0.125), 0.1)));
            lab.addJoint({.body = link, .connectedBody = last, .anchor = along * (0.25 * i)});
            last = link;
        }
        double longest = 0;
        for (int tick = 0; tick < 3 * rate; ++tick) {
            lab.run(1);
            longest = std::max(longest, lab.at(last).length());
        }
        EXPECT_NEAR(longest, 3.125, 0.1) << rate << " Hz";
    }
}

TYPED_TEST(Loads, AHeavyBodyDoesNotReboundOffALightOne) {
    for (const double mass : {8., 60., 1000.}) {
        Lab<TypeParam> lab;
        lab.addFloor();
        lab.add(weighing(1, lab.box({0.8, 0.8, 0.8}, {0, 0.4, 0})));
        const BodyId heavy = lab.add(weighing(mass, lab.box({0.6, 0.6, 0.6}, {0, 2.1, 0})));
        lab.runFor(0.5);
        for (int tick = 0; tick < 40; ++tick) {
            lab.run(1);
            ASSERT_NEAR(lab.at(heavy).y, 1.1, 0.03) << mass << " kg, tick " << tick;
        }
    }
}

TYPED_TEST(Loads, AThinPoleRollsLikeAnyCylinder) {
    using R = TypeParam;
    constexpr double slope = 0.1;
    Lab<R> lab({.gravity = V{0, -std::cos(slope), std::sin(slope)} * g});
    lab.addFloor();
    const BodyId pole = lab.add({.position = V{0, 0.01, 0},
                                 .rotation = lab.turn({0, 0, 1}, quarterTurn),
                                 .colliders = {{.shape = Cylinder<R>{R(0.01), 4}}}});
    lab.runFor(2);
    EXPECT_NEAR(lab.speed(pole).z, 2 * g * std::sin(slope) * 2 / 3, 0.05);
}

TYPED_TEST(Loads, ASheetOfAMillimetreLiesOnTheFloor) {
    Lab<TypeParam> lab;
    lab.addFloor();
    const BodyId card = lab.add(lab.box({0.09, 0.001, 0.06}, {0, 0.2, 0}));
    lab.runFor(2);
    EXPECT_NEAR(lab.at(card).y, 0.0005, 0.0001);
    EXPECT_TRUE(lab.isAsleep(card));
}

TYPED_TEST(Blows, ACradlePassesTheBlowOnAtAnySpeed) {
    for (const double speed : {0.2, 2., 20.}) {
        Lab<TypeParam> lab(weightless<TypeParam>);
        std::vector<BodyId> balls{lab.add(slick(1, lab.ball({-0.15, 0, 0}, 0.05), {speed, 0, 0}))};
        for (int i = 0; i < 4; ++i) balls.push_back(lab.add(slick(1, lab.ball({0.1005 * i, 0, 0}, 0.05))));
        lab.runFor(1);
        for (const BodyId ball : balls)
            EXPECT_NEAR(lab.speed(ball).x, ball == balls.back() ? speed : 0, 0.02 * speed) << speed << " m/s";
    }
}

TYPED_TEST(Blows, AStruckBallLeavesAlongTheLineOfCentres) {
    for (const double speed : {0.4, 3., 12.}) {
        for (const double start : {0.2, 0.213, 0.241}) {
            Lab<TypeParam> lab(weightless<TypeParam>);
            lab.add(slick(1, lab.ball({-start, 0, 0}, 0.03), {speed, 0, 0}));
            const BodyId ball = lab.add(slick(1, lab.ball({0, 0, 0.036}, 0.03)));
            lab.runFor(1);
            EXPECT_TRUE(isNear(lab.speed(ball), V{0.8, 0, 0.6} * (0.8 * speed), 0.03 * speed)) << speed << " m/s";
        }
    }
}

TYPED_TEST(Blows, ABouncingBallComesToRest) {
    Lab<TypeParam> lab;
    lab.addFloor();
    const BodyId ball = lab.add(slick(0.8, lab.ball({0, 1.1, 0}, 0.1)));
    // The bounces add up to (1 + e) / (1 - e) times the fall.
    lab.runFor(9 * std::sqrt(2 / g) + 1);
    EXPECT_TRUE(lab.isAsleep(ball));
}

TYPED_TEST(Blows, ASwungBatSendsTheBallOffSquare) {
    for (const double angle : {0.6, 0.77}) {
        Lab<TypeParam> lab(weightless<TypeParam>);
        BodyDef<TypeParam> bat = lab.box({2, 0.06, 0.06});
        bat.angularVelocity = V{0, 0, 25};
        lab.addAs(Motion::Kinematic, bat);
        const V along{std::cos(angle), std::sin(angle), 0}, square{-along.y, along.x, 0};
        const BodyId ball = lab.add(slick(0.5, lab.ball(along * 0.8 + square * 0.07, 0.04)));
        lab.run(4);
        EXPECT_TRUE(isNear(lab.speed(ball), square * (1.5 * 25 * 0.8), 1.5));
    }
}

TYPED_TEST(FastBodies, ABallLosesNoTravelInABend) {
    using R = TypeParam;
    std::vector<Vec3<R>> vertices{V{-20, 0, -2}, V{-20, 0, 2}};
    std::vector<Triangle> triangles;
    for (std::uint32_t i = 0; i <= 24; ++i) {
        const double angle = 2 * quarterTurn * i / 24;
        for (const double z : {-2, 2}) vertices.push_back(V{4 * std::sin(angle), 4 - 4 * std::cos(angle), z});
        triangles.push_back({2 * i, 2 * i + 1, 2 * i + 3});
        triangles.push_back({2 * i, 2 * i + 3, 2 * i + 2});
    }
    Lab<R> lab(weightless<R>);
    lab.add(
        slick<R>(0, {.motion = Motion::Static, .colliders = {{.shape = CookedShape<R>::mesh(vertices, triangles)}}}));
    const BodyId ball = lab.add(slick(0, lab.ball({-2, 0.2, 0.3}, 0.2), {35, 0, 0}));
    for (int tick = 0; tick < 30; ++tick) {
        const V from = lab.at(ball);
        lab.run(1);
        ASSERT_GT((lab.at(ball) - from).length() * 60, 0.95 * lab.speed(ball).length()) << "tick " << tick;
    }
    EXPECT_LT(lab.speed(ball).x, -25);
}

TYPED_TEST(FastBodies, NothingPassesAKinematicBodyOrMissesATrigger) {
    for (const double start : {3., 3.3, 3.6}) {
        Lab<TypeParam> lab(weightless<TypeParam>);
        BodyDef<TypeParam> wall = lab.box({0.02, 4, 4}), line = lab.box({0.01, 4, 4}, {-1.5, 0, 0});
        wall.velocity = V{-2, 0, 0};
        line.colliders[0].trigger = true;
        const BodyId stop = lab.addAs(Motion::Kinematic, wall);
        lab.addAs(Motion::Static, line);
        const BodyId pellet = lab.add(slick(0, lab.ball({-start, 0, 0}, 0.02), {60, 0, 0}));
        std::ptrdiff_t entries = 0;
        for (int tick = 0; tick < 10; ++tick) {
            lab.run(1);
            entries += std::ranges::count(lab.events(), EventType::TriggerEnter, &Event<TypeParam>::type);
        }
        EXPECT_EQ(entries, 1);
        EXPECT_NEAR(lab.at(pellet).x, lab.at(stop).x - 0.03, 0.005);
    }
}

TYPED_TEST(FastBodies, AMarbleRollsAtHundredsOfRadiansASecond) {
    Lab<TypeParam> lab;
    lab.addFloor();
    const BodyId marble = lab.add(lab.ball({0, 0.005, 0}, 0.005));
    lab.setVelocity(marble, V{6.3, 0, 0});
    lab.runFor(1);
    EXPECT_NEAR(lab.spin(marble).z, -6.3 * 5 / 7 / 0.005, 20);
}

TYPED_TEST(Holders, ASleeperOnASpringFollowsItsHookAndFallsWithoutIt) {
    Lab<TypeParam> lab;
    lab.setCapability("springs");
    const BodyId hook = lab.addAs(Motion::Kinematic, lab.ball({0, 2, 0}, 0.1));
    const BodyId bob = lab.add(weighing(1, lab.ball({}, 0.1)));
    lab.addSpring({.body = bob, .connectedBody = hook, .stiffness = 100, .damping = 20});
    lab.runFor(3);
    ASSERT_TRUE(lab.isAsleep(bob));
    lab.teleport(hook, V{0, 3, 0}, {});
    lab.runFor(3);
    EXPECT_NEAR(lab.at(bob).y, 1 - g / 100, 0.005);
    lab.setEnabled(hook, false);
    lab.runFor(1);
    EXPECT_NEAR(lab.speed(bob).y, -g, 0.01);
}

template <Number R>
struct HangingLamp {
    HangingLamp() {
        lab.setCapability("ropes");
        lab.setDamping(lamp, 2, 2);
        rope = lab.addRope({.points = {V{0, 2, 0}, V{0, 0.1, 0}}, .segments = 8, .ties = {{0, hook}, {8, lamp}}});
        lab.runFor(6);
    }

    Lab<R> lab;
    BodyId hook = lab.addAs(Motion::Kinematic, lab.ball({0, 2, 0}, 0.1));
    BodyId lamp = lab.add(weighing(4, lab.ball({}, 0.1)));
    SoftId rope;
};

TYPED_TEST(Holders, ALampOnARopeSleepsUntilWhatHoldsItGoes) {
    for (int way = 0; way < 4; ++way) {
        HangingLamp<TypeParam> scene;
        ASSERT_TRUE(scene.lab.isAsleep(scene.lamp));
        if (way == 0) scene.lab.cut(scene.rope, {2, 3});
        if (way == 1) scene.lab.remove(scene.hook);
        if (way == 2) scene.lab.setEnabled(scene.hook, false);
        if (way == 3) scene.lab.setCapability("ropes", false);
        scene.lab.runFor(1);
        EXPECT_LT(scene.lab.at(scene.lamp).y, -2) << "way " << way;
    }
}

TYPED_TEST(Holders, ATeleportFlingsNothingOnARope) {
    HangingLamp<TypeParam> scene;
    scene.lab.setDamping(scene.lamp, 0, 0);
    scene.lab.teleport(scene.hook, V{0, 7, 0}, {});
    for (int tick = 0; tick < 180; ++tick) {
        scene.lab.run(1);
        ASSERT_LT(scene.lab.speed(scene.lamp).y, 1) << "tick " << tick;
    }
    EXPECT_TRUE(isNear(scene.lab.at(scene.lamp), {0, 5, 0}, 0.05));
}

TYPED_TEST(Holders, ATautSheetBearsASmallBallOfTwentyTimesItsMass) {
    Lab<TypeParam> lab;
    lab.setCapability("cloth");
    ClothDef<TypeParam> sheet{.columns = 8, .rows = 8, .mass = 1};
    for (std::uint32_t i = 0; i < 64; ++i)
        if (i % 8 % 7 == 0 || i / 8 % 7 == 0) sheet.ties.push_back({i});
    lab.addCloth(sheet);
    // It would fit between the particles.
    const BodyId ball = lab.add(weighing(20, lab.ball({0.01, 0.1, 0}, 0.05)));
    lab.runFor(2);
    EXPECT_NEAR(lab.at(ball).y, 0, 0.12);
}

TYPED_TEST(Holders, ARopeHangsOverABarThinnerThanItsSegments) {
    Lab<TypeParam> lab;
    lab.setCapability("ropes");
    lab.addAs(Motion::Static, lab.box({0.03, 0.03, 1}));
    const SoftId rope = lab.addRope({.points = {V{-1.5, 0.2, 0}, V{1.5, 0.2, 0}}, .segments = 9});
    lab.runFor(2);
    std::vector<Vec3<TypeParam>> points;
    lab.softPositions(rope, points);
    EXPECT_NEAR(V(points[4]).y + V(points[5]).y, 0.07, 0.1);
}

TYPED_TEST(Holders, WaterDoesNotThrowALightBodyBackOut) {
    Lab<TypeParam> lab;
    lab.setCapability("buoyancy");
    const BodyId crate = lab.add(weighing(10, lab.cube({0, 2.5, 0})));
    lab.runFor(0.7);
    for (int tick = 0; tick < 120; ++tick) {
        lab.run(1);
        ASSERT_LT(lab.at(crate).y, 0.6) << "tick " << tick;
    }
    EXPECT_NEAR(lab.at(crate).y, 0.5 - 0.01, 0.002);
}

TYPED_TEST(Holders, ACharacterKeepsToItsLocksAndCarriesWhatIsFixedToIt) {
    Lab<TypeParam> lab;
    lab.addFloor();
    const BodyId walker = lab.addCharacter({});
    lab.addJoint({.type = JointType::Fixed,
                  .body = lab.add(weighing(10, lab.box({0.5, 0.5, 0.5}, {0.4, 1, 0}))),
                  .connectedBody = walker});
    lab.setLocks(walker, {}, {.z = true});
    lab.walk(walker, V{3, 0, 2});
    lab.runFor(1);
    EXPECT_TRUE(isNear(lab.at(walker), {3, 0, 0}, 0.01));
}

}  // namespace
}  // namespace samestep::test
