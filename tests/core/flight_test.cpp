// Bodies that touch nothing, against the laws of motion.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Flight);

TYPED_TEST(Flight, AThrowFollowsItsParabolaAtEveryTickRate) {
    for (const int rate : {10, 25, 60, 144, 1000}) {
        Lab<TypeParam> lab({.tickRate = rate});
        BodyDef<TypeParam> def = lab.ball();
        def.velocity = {3, 8, -1};
        const BodyId ball = lab.add(def);
        lab.runFor(2);
        EXPECT_TRUE(isNear(lab.speed(ball), {3, 8 - 2 * g, -1}, 0.005)) << rate;
        // Each sub-step moves at the speed of its end. There are four, doubled until a second has 200.
        int subSteps = 4;
        while (subSteps * rate < 200) subSteps *= 2;
        const double lag = g * 2 / (subSteps * rate) / 2;
        EXPECT_TRUE(isNear(lab.at(ball), {6, 16 - 2 * g - lag, -2}, 0.005)) << rate;
    }
}

TYPED_TEST(Flight, GravityItsFactorAndTheTickRateCanChangeOnTheWay) {
    Lab<TypeParam> lab;
    const BodyId ball = lab.add(lab.ball());
    lab.runFor(1);
    lab.setGravity({2, 0, 0});
    lab.setTickRate(200);
    lab.run(200);
    lab.setGravityFactor(ball, -3);
    lab.run(100);
    EXPECT_TRUE(isNear(lab.speed(ball), {2 - 3, -g, 0}, 0.002));
    EXPECT_EQ(lab.settings().tickRate, 200);
}

TYPED_TEST(Flight, DampingIsPerSecondWhateverTheTickRate) {
    for (const int rate : {30, 500}) {
        Lab<TypeParam> lab({.tickRate = rate, .gravity = {}});
        BodyDef<TypeParam> def = lab.cube();
        def.velocity = {0, 0, 6};
        def.angularVelocity = {3, 0, 0};
        const BodyId cube = lab.add(def);
        lab.setDamping(cube, 1, TypeParam(0.25));
        lab.runFor(2);
        EXPECT_TRUE(isNear(lab.speed(cube), {0, 0, 6 * std::exp(-2)}, 0.01));
        EXPECT_TRUE(isNear(lab.spin(cube), {3 * std::exp(-0.5), 0, 0}, 0.01));
    }
}

TYPED_TEST(Flight, MassCentreAndInertiaComeFromTheColliders) {
    Lab<TypeParam> lab;
    const BodyId slab = lab.add(lab.box({1, 2, 4}));
    EXPECT_NEAR(lab.mass(slab).toDouble(), 8000, 0.01);
    EXPECT_TRUE(isNear(lab.inertia(slab), V{20, 17, 5} * (8000. / 12), 0.1));
    lab.setMass(slab, {.mass = 12});
    EXPECT_TRUE(isNear(lab.inertia(slab), {20, 17, 5}, 0.001));

    BodyDef<TypeParam> hammer = lab.cube({10, 0, 0});
    hammer.colliders.push_back({.shape = Box<TypeParam>{}, .position = {4, 0, 0}, .material = {.density = 3000}});
    const BodyId both = lab.add(hammer);
    EXPECT_TRUE(isNear(lab.at(both), {10, 0, 0}, 1e-6));
    EXPECT_TRUE(isNear(lab.centerOfMass(both), {13, 0, 0}, 1e-6));
    const double own = 4000. / 6, parallelAxis = 1000 * 9 + 3000 * 1;
    EXPECT_TRUE(isNear(lab.inertia(both), {own, own + parallelAxis, own + parallelAxis}, 0.1));
}

/// Four kilograms, with moments of 1, 2 and 2.5 kg·m².
template <Number R>
BodyId addTop(Lab<R>& lab, V position = {}) {
    BodyDef<R> def = lab.cube(position);
    def.mass = 4;
    def.inertia = V{1, 2, 2.5};
    return lab.add(def);
}

TYPED_TEST(Flight, AnImpulseChangesMomentumAtOnce) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId top = addTop(lab, {5, 0, 0});
    lab.applyImpulse(top, {0, 8, 0}, V{5.5, 0, 0});
    EXPECT_TRUE(isNear(lab.speed(top), {0, 2, 0}, 1e-6));
    EXPECT_TRUE(isNear(lab.spin(top), {0, 0, 4 / 2.5}, 1e-5));
    EXPECT_TRUE(isNear(lab.velocityAt(top, {5, 1, 0}), {-4 / 2.5, 2, 0}, 1e-5));
    lab.applyAngularImpulse(top, {3, 3, -4});
    EXPECT_TRUE(isNear(lab.spin(top), {3, 1.5, 0}, 1e-5));
}

TYPED_TEST(Flight, ForcesAndTorquesAddUpAndLastOneTick) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId top = addTop(lab);
    lab.applyForce(top, {240, 0, 0});
    lab.applyForce(top, {0, 0, 480}, V{-0.25, 0, 0});
    lab.applyTorque(top, {0, 120, 0});
    EXPECT_TRUE(isNear(lab.speed(top), {}, 0));
    lab.run(5);
    EXPECT_TRUE(isNear(lab.speed(top), {1, 0, 2}, 1e-4));
    EXPECT_TRUE(isNear(lab.spin(top), {0, 2, 0}, 1e-4));
}

TYPED_TEST(Flight, APlayersGamepadPushesItsBody) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId top = addTop(lab);
    EXPECT_EQ(lab.addPlayer({top, 8}), 0U);
    const std::array inputs{Gamepad{.axes = {65536, -32768}}.encode()};
    for (int tick = 0; tick < 60; ++tick) lab.step(inputs);
    lab.run(10);
    EXPECT_TRUE(isNear(lab.speed(top), {2, 0, -1}, 1e-4));
}

TYPED_TEST(Flight, AnAxisBeyondFullTiltCountsAsFullTilt) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId top = addTop(lab);
    lab.addPlayer({top, 8});
    const std::array inputs{Gamepad{.axes = {INT32_MIN, INT32_MAX}}.encode()};
    for (int tick = 0; tick < 60; ++tick) lab.step(inputs);
    EXPECT_TRUE(isNear(lab.speed(top), {-2, 0, 2}, 1e-4));
}

TYPED_TEST(Flight, ASpinTurnsABodyByItsAngle) {
    for (const double rate : {0.5, 30.0, 199.0}) {
        Lab<TypeParam> lab(weightless<TypeParam>);
        const BodyId top = addTop(lab);
        lab.setAngularVelocity(top, V{0, 0, rate});
        lab.runFor(0.5);
        EXPECT_TRUE(isNear(lab.axis(top, {1, 0, 0}), {std::cos(rate / 2), std::sin(rate / 2), 0}, rate * 0.002))
            << rate;
    }
}

TYPED_TEST(Flight, ABodySpunAboutItsMiddleAxisFlipsAndKeepsItsAngularMomentum) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId top = addTop(lab);
    lab.setAngularVelocity(top, V{0.05, 4, 0});
    double lowest = 1;
    for (int tick = 0; tick < 300; ++tick) {
        lab.step();
        lowest = std::min(lowest, lab.axis(top, {0, 1, 0}).y);
    }
    EXPECT_LT(lowest, -0.9);
    const V own = rotate(inverse(lab.rotation(top)), lab.angularVelocity(top));
    EXPECT_TRUE(isNear(lab.axis(top, {own.x, 2 * own.y, 2.5 * own.z}), {0.05, 8, 0}, 0.08));
}

TYPED_TEST(Flight, RotationLocksAreTheBodysOwnSurviveANewMassAndCanBeLifted) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    BodyDef<TypeParam> def = lab.cube();
    def.rotation = lab.turn({1, 0, 0}, quarterTurn);
    def.lockRotation = {.x = true, .z = true};
    const BodyId cube = lab.add(def);
    lab.setMass(cube, {.mass = 12});
    lab.applyAngularImpulse(cube, {2, 4, 6});
    lab.run(30);
    EXPECT_TRUE(isNear(lab.spin(cube), {0, 0, 3}, 1e-3));
    lab.setLocks(cube, {});
    lab.applyAngularImpulse(cube, {2, 4, 0});
    lab.run(30);
    EXPECT_TRUE(isNear(lab.spin(cube), {1, 2, 3}, 1e-3));
}

TYPED_TEST(Flight, TranslationLocksHoldAgainstGravityAndPushes) {
    Lab<TypeParam> lab;
    const BodyId top = addTop(lab);
    lab.setVelocity(top, {1, 1, 1});
    lab.setLocks(top, {}, {.y = true, .z = true});
    lab.applyImpulse(top, {4, 4, 4});
    lab.applyForce(top, {0, 100, 100});
    lab.runFor(1);
    EXPECT_TRUE(isNear(lab.at(top), {2, 0, 0}, 1e-5));
}

TYPED_TEST(Flight, SpeedAndSpinAreClampedToTheLimits) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    BodyDef<TypeParam> def = lab.ball({}, 0.005);
    def.mass = TypeParam(limits::smallestMass);
    const BodyId pellet = lab.add(def);
    for (int tick = 0; tick < 5; ++tick) {
        lab.applyImpulse(pellet, {0, 0, limits::force});
        lab.applyForce(pellet, {0, 0, limits::force});
        lab.applyTorque(pellet, {-limits::force, 0, 0});
        lab.step();
    }
    EXPECT_TRUE(isNear(lab.speed(pellet), {0, 0, limits::speed}, 0.01));
    EXPECT_TRUE(isNear(lab.spin(pellet), {-limits::spin, 0, 0}, 0.01));
}

TYPED_TEST(Flight, ABodyStopsAtTheEdgeOfTheWorldIsReportedOnceAndCanComeBack) {
    Lab<TypeParam> lab;
    const BodyId ball = lab.add(lab.ball({limits::position - 10, 0, 0}));
    lab.setVelocity(ball, {400, 0, 0});
    std::vector<V> reports;
    for (int tick = 0; tick < 120; ++tick) {
        lab.step();
        for (const auto& event : lab.events()) {
            if (event.type == EventType::LeftWorld && event.a.body == ball) reports.emplace_back(event.point);
        }
    }
    ASSERT_EQ(reports.size(), 1U);
    EXPECT_EQ(reports[0].x, limits::position);
    EXPECT_TRUE(isNear(lab.at(ball), reports[0], 0.001));
    lab.setVelocity(ball, {-5, 0, 0});
    lab.runFor(1);
    EXPECT_NEAR(lab.at(ball).x, limits::position - 5, 0.001);
}

TYPED_TEST(Flight, RoundingFavoursNoDirection) {
    Lab<TypeParam> lab({.gravity = {}, .sleep = false});
    const BodyId right = lab.add(lab.ball({0, 3, 0})), left = lab.add(lab.ball({0, -3, 0}));
    lab.setVelocity(right, V{0.9, 0, 0.2});
    lab.setVelocity(left, V{-0.9, 0, -0.2});
    for (const BodyId ball : {right, left}) lab.setDamping(ball, 3, 0);
    lab.runFor(20);
    EXPECT_TRUE(isNear(lab.at(right), {0.3, 3, 0.2 / 3}, 0.005));
    EXPECT_TRUE(isNear(lab.at(left), lab.at(right) * -1, 0));
}

TYPED_TEST(Flight, AKinematicBodyIgnoresForcesAndStopsOnItsTarget) {
    Lab<TypeParam> lab;
    const BodyId door = lab.addAs(Motion::Kinematic, lab.cube());
    lab.setVelocity(door, {0, 0, 2});
    lab.applyImpulse(door, {1000, 0, 0});
    lab.runFor(0.5);
    EXPECT_TRUE(isNear(lab.at(door), {0, 0, 1}, 1e-6));
    lab.moveTo(door, V{0.1, 0, 1}, lab.turn({0, 1, 0}, 0.05));
    lab.step();
    EXPECT_TRUE(isNear(lab.speed(door), {6, 0, 0}, 1e-4));
    EXPECT_TRUE(isNear(lab.spin(door), {0, 3, 0}, 1e-4));
    lab.run(5);
    EXPECT_TRUE(isNear(lab.at(door), {0.1, 0, 1}, 1e-8));
    EXPECT_TRUE(isNear(lab.speed(door), {}, 0));
}

TYPED_TEST(Flight, MotionCanBeSwitchedAndATeleportStops) {
    Lab<TypeParam> lab;
    const BodyId ball = lab.add(lab.ball());
    lab.runFor(1);
    lab.setMotion(ball, Motion::Kinematic);
    lab.runFor(1);
    EXPECT_TRUE(isNear(lab.speed(ball), {0, -g, 0}, 0.001));
    lab.teleport(ball, {1, 2, 3}, {});
    lab.run(5);
    EXPECT_TRUE(isNear(lab.at(ball), {1, 2, 3}, 0));
    lab.setVelocity(ball, {1, 0, 0});
    lab.setMotion(ball, Motion::Static);
    lab.run(5);
    EXPECT_TRUE(isNear(lab.at(ball), {1, 2, 3}, 0));
    lab.setMotion(ball, Motion::Dynamic);
    lab.runFor(1);
    EXPECT_TRUE(isNear(lab.speed(ball), {0, -g, 0}, 0.001));
}

}  // namespace
}  // namespace samestep::test
