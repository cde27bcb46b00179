// Bodies that touch, against mechanics.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Contact);

/// Of the default material.
constexpr double friction = 0.5;

TYPED_TEST(Contact, DroppedShapesComeToRestAndSleepAtEveryTickRate) {
    using R = TypeParam;
    for (const int rate : {10, 30, 60, 240, 1000}) {
        Lab<R> lab({.tickRate = rate});
        lab.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        BodyDef<R> pill{.position = {4, 1, 0}, .rotation = lab.turn({0, 0, 1}, quarterTurn)};
        pill.colliders = {{.shape = Capsule<R>{}}};
        const std::array bodies{lab.add(lab.cube({0, 1, 0})), lab.add(lab.ball({2, 1, 0})), lab.add(pill)};
        lab.runFor(6);
        for (int i = 0; i < 3; ++i) {
            const V rest = lab.at(bodies[i]);
            EXPECT_NEAR(rest.y, 0.5, 0.01) << rate << " Hz, body " << i;
            // A box lands corner by corner, which shifts it a little, and more when ticks are long.
            EXPECT_TRUE(isNear(rest, {2.0 * i, rest.y, 0}, std::max(0.025, 1.0 / rate))) << rate << " Hz, body " << i;
            EXPECT_TRUE(lab.isAsleep(bodies[i])) << rate << " Hz, body " << i;
        }
    }
}

TYPED_TEST(Contact, ASlideEndsWhereFrictionSaysInAnyDirection) {
    for (const V way : {V{1, 0, 0}, V{-0.6, 0, 0.8}}) {
        Lab<TypeParam> lab;
        lab.addFloor();
        const BodyId tile = lab.add(lab.box({1, 0.2, 1}, {0, 0.1, 0}));
        lab.setVelocity(tile, way * 6);
        lab.runFor(2);
        EXPECT_TRUE(isNear(lab.at(tile), V{0, 0.1, 0} + way * (36 / (2 * friction * g)), 0.06));
    }
}

TYPED_TEST(Contact, ASlopeHoldsBelowTheAngleOfFrictionAndNotAbove) {
    for (const double angle : {0.42, 0.55}) {
        Lab<TypeParam> lab({.gravity = V{std::sin(angle), -std::cos(angle), 0} * g, .sleep = false});
        lab.addFloor();
        const BodyId tile = lab.add(lab.box({1, 0.2, 1}, {0, 0.1, 0}));
        lab.runFor(1);
        const V start = lab.at(tile), speed = lab.speed(tile);
        lab.runFor(3);
        const double acceleration = g * (std::sin(angle) - friction * std::cos(angle));
        if (acceleration < 0)
            EXPECT_TRUE(isNear(lab.at(tile), start, 0.001));
        else
            EXPECT_TRUE(isNear(lab.speed(tile) - speed, {3 * acceleration, 0, 0}, 0.02));
    }
}

TYPED_TEST(Contact, ASkiddingBallEndsUpRollingAtFiveSeventhsOfItsSpeed) {
    Lab<TypeParam> lab;
    lab.addFloor();
    const BodyId ball = lab.add(lab.ball({0, 0.25, 0}, 0.25));
    lab.setVelocity(ball, {0, 0, 14});
    lab.runFor(2);
    EXPECT_TRUE(isNear(lab.speed(ball), {0, 0, 10}, 0.05));
    EXPECT_TRUE(isNear(lab.spin(ball), {40, 0, 0}, 0.3));
}

TYPED_TEST(Contact, ABounceReachesTheSquareOfRestitutionTimesTheDrop) {
    for (const bool round : {true, false}) {
        Lab<TypeParam> lab;
        lab.addFloor();
        const BodyId body = lab.add(round ? lab.ball({0, 4.5, 0}) : lab.cube({0, 4.5, 0}));
        lab.setMaterial(body, 0, {.restitution = TypeParam(0.7)});
        lab.runFor(1);
        double top = 0;
        for (int tick = 0; tick < 60; ++tick) {
            lab.step();
            top = std::max(top, lab.at(body).y - 0.5);
        }
        EXPECT_NEAR(top, 0.49 * 4, 0.15) << round;
        EXPECT_TRUE(isNear(lab.spin(body), {}, 0.05)) << round;
    }
}

TYPED_TEST(Contact, AnElasticCollisionKeepsEnergyAndMomentum) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId light = lab.add(lab.ball({-2, 0, 0})), heavy = lab.add(lab.ball());
    lab.setMaterial(light, 0, {.restitution = 1});
    lab.setMaterial(heavy, 0, {.density = 3000});
    lab.setVelocity(light, {4, 0, 0});
    lab.runFor(1);
    EXPECT_TRUE(isNear(lab.speed(light), {-2, 0, 0}, 0.02));
    EXPECT_TRUE(isNear(lab.speed(heavy), {2, 0, 0}, 0.02));
}

TYPED_TEST(Contact, AGlancingBlowKeepsMomentum) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId shot = lab.add(lab.cube({0.4, 0.2, -3})), target = lab.add(lab.box({1, 2, 2.5}));
    lab.teleport(target, {}, lab.turn({3, 1, 2}, 0.8));
    lab.setVelocity(shot, {0, 0, 5});
    lab.runFor(1.5);
    EXPECT_GT(lab.spin(target).length(), 0.1);
    EXPECT_TRUE(isNear(lab.speed(shot) + lab.speed(target) * 5, {0, 0, 5}, 0.001));
}

TYPED_TEST(Contact, ATowerStandsStillAlsoWhenTheTickRateChanges) {
    Lab<TypeParam> lab(sleepless<TypeParam>);
    lab.addFloor();
    BodyId top;
    for (int i = 0; i < 10; ++i) top = lab.add(lab.cube({0, i + 0.5, 0}));
    lab.runFor(12);
    EXPECT_TRUE(isNear(lab.speed(top), {}, 0.01));
    for (const int rate : {240, 60}) {
        lab.setTickRate(rate);
        for (int tick = 0; tick < rate; ++tick) {
            lab.step();
            ASSERT_TRUE(isNear(lab.at(top), {0, 9.5, 0}, 0.06)) << rate << " Hz, tick " << tick;
        }
    }
}

TYPED_TEST(Contact, APyramidStandsAndFallsAsleep) {
    constexpr int rows = 12;
    Lab<TypeParam> lab;
    lab.addFloor();
    BodyId top;
    for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < rows - row; ++i) top = lab.add(lab.cube({i + row / 2.0, row + 0.5, 0}));
    }
    lab.runFor(4);
    EXPECT_TRUE(isNear(lab.at(top), {(rows - 1) / 2.0, rows - 0.5, 0}, 0.05));
    EXPECT_TRUE(lab.isAsleep(top));
}

TYPED_TEST(Contact, ALightBoxBearsAHundredTimesItsMass) {
    Lab<TypeParam> lab(sleepless<TypeParam>);
    lab.addFloor();
    lab.setMass(lab.add(lab.cube({0, 0.5, 0})), {.mass = 10});
    const BodyId heavy = lab.add(lab.cube({0, 1.5, 0}));
    lab.runFor(8);
    EXPECT_TRUE(isNear(lab.at(heavy), {0, 1.5, 0}, 0.06));
}

TYPED_TEST(Contact, TheSmallestAndTheLargestCubesToppleOntoAFaceAndSleep) {
    for (const double size : {limits::smallestSize, 0.05, 15.0, double{limits::movingSize}}) {
        Lab<TypeParam> lab;
        lab.addFloor();
        BodyDef<TypeParam> def = lab.box({size, size, size}, {0, size * 0.7, 0});
        def.rotation = lab.turn({1, 0, 0}, 0.4);
        const BodyId cube = lab.add(def);
        lab.runFor(size < 1 ? 3 : 25);
        EXPECT_NEAR(lab.at(cube).y, size / 2, std::min(size / 10, 0.03)) << size;
        EXPECT_TRUE(isNear(lab.axis(cube, {0, 1, 0}), {0, 1, 0}, 0.02)) << size;
        EXPECT_TRUE(lab.isAsleep(cube)) << size;
    }
}

TYPED_TEST(Contact, AThrowLandsAlikeFarFromTheOrigin) {
    const auto landing = [](V origin) {
        Lab<TypeParam> lab;
        lab.addAs(Motion::Static, lab.box({30, 2, 30}, origin));
        const BodyId cube = lab.add(lab.cube(origin + V{0, 3, 0}));
        lab.setVelocity(cube, {2, 0, -1});
        lab.setAngularVelocity(cube, V{0.3, 1, 0});
        lab.runFor(3);
        return V(lab.position(cube) - Vec3<TypeParam>(origin));
    };
    const double tolerance = std::same_as<TypeParam, Fixed> ? 0 : 1e-3;
    EXPECT_TRUE(isNear(landing({1'900'000, -500'000, -1'900'000}), landing({}), tolerance));
}

TYPED_TEST(Contact, APlankTipsOnlyIfItsCentreOfMassIsPastTheEdge) {
    for (const double center : {-0.1, 0.1}) {
        Lab<TypeParam> lab;
        lab.addAs(Motion::Static, lab.box({6, 2, 6}, {-3, -1, 0}));
        const BodyId plank = lab.add(lab.box({2, 0.1, 0.4}, {0, 0.05, 0}));
        lab.setMass(plank, {.centerOfMass = V{center, 0, 0}});
        lab.runFor(3);
        if (center < 0)
            EXPECT_TRUE(isNear(lab.at(plank), {0, 0.05, 0}, 0.01));
        else
            EXPECT_LT(lab.at(plank).y, -2);
    }
}

TYPED_TEST(Contact, BodiesInOnePlacePartWithoutFlyingOff) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId first = lab.add(lab.cube()), second = lab.add(lab.cube());
    lab.runFor(3);
    EXPECT_GT((lab.at(first) - lab.at(second)).length(), 0.98);
    // They are pushed apart at 3 m/s, and should keep little of that.
    EXPECT_TRUE(isNear(lab.speed(first), {}, 0.3));
}

TYPED_TEST(Contact, APlatformAndATurntableCarryWhatStandsOnThem) {
    Lab<TypeParam> lab;
    const BodyId platform = lab.addAs(Motion::Kinematic, lab.box({8, 1, 8}, {0, -0.5, 0}));
    const BodyId crate = lab.add(lab.cube({2, 0.5, 0}));
    for (int tick = 1; tick <= 120; ++tick) {
        lab.moveTo(platform, V{0, tick / 240.0 - 0.5, tick / 240.0}, lab.turn({0, 1, 0}, tick / 480.0));
        lab.step();
    }
    EXPECT_TRUE(isNear(lab.at(crate), {2 * std::cos(0.25), 1, 0.5 - 2 * std::sin(0.25)}, 0.03));
    EXPECT_TRUE(isNear(lab.spin(crate), {0, 0.125, 0}, 0.005));
}

TYPED_TEST(Contact, LocksHoldInACollision) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId slider = lab.add(lab.cube()), shot = lab.add(lab.ball({-2, 0.3, 0.2}));
    lab.setLocks(slider, {true, true, true}, {.y = true, .z = true});
    lab.setMass(shot, {.mass = 1000});
    lab.setVelocity(shot, V{4, 0.1, 0.1});
    lab.runFor(1);
    EXPECT_TRUE(isNear(lab.speed(slider), {2, 0, 0}, 0.01));
    EXPECT_TRUE(isNear(lab.at(slider), {lab.at(slider).x, 0, 0}, 0));
    EXPECT_TRUE(isNear(lab.axis(slider, {1, 2, 3}), {1, 2, 3}, 1e-6));
}

}  // namespace
}  // namespace samestep::test
