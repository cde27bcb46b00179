#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Sleep);

/// Two crates asleep on a shelf, whose top is three metres above the floor.
template <Number R>
struct Shelf : Lab<R> {
    explicit Shelf(Motion motion = Motion::Static) {
        this->addFloor();
        shelf = this->addAs(motion, this->box({3, 0.2, 3}, {0, 2.9, 0}));
        lower = this->add(this->cube({0, 3.5, 0}));
        upper = this->add(this->cube({0, 4.5, 0}));
        this->runFor(2);
        EXPECT_TRUE(this->isAsleep(lower) && this->isAsleep(upper));
    }

    BodyId shelf, lower, upper;
};

TYPED_TEST(Sleep, WhatRestsOnABodyFallsWhenThatBodyGoesInAnyWay) {
    using Room = Shelf<TypeParam>;
    const std::vector<void (*)(Room&)> ways{
        [](Room& room) { room.remove(room.shelf); },
        [](Room& room) {
            room.teleport(room.shelf, {20, 3, 0}, {});
        },
        [](Room& room) { room.setEnabled(room.shelf, false); },
        [](Room& room) { room.setFilter(room.shelf, 0, {.layers = 1, .mask = 0}), room.setFilter(room.lower, 0, {1}); },
        [](Room& room) {
            room.setMotion(room.shelf, Motion::Kinematic), room.setVelocity(room.shelf, {0, -2, 0});
        },
        [](Room& room) {
            room.setMotion(room.shelf, Motion::Kinematic), room.moveTo(room.shelf, {0, -5, 0}, {});
        },
    };
    for (std::size_t i = 0; i < ways.size(); ++i) {
        Room room;
        ways[i](room);
        room.runFor(3);
        EXPECT_NEAR(room.at(room.lower).y, 0.5, 0.03) << "way " << i;
    }
}

TYPED_TEST(Sleep, ANewShapeOrANewGravityWakesWhatItAffects) {
    Shelf<TypeParam> room;
    room.setShape(room.shelf, 0, Box<TypeParam>{V{3, 0.02, 3}});
    room.runFor(2);
    EXPECT_NEAR(room.at(room.upper).y, 4.41, 0.01);
    ASSERT_TRUE(room.isAsleep(room.upper));
    room.setGravity({0, 2, 0});
    room.runFor(1);
    EXPECT_TRUE(isNear(room.speed(room.lower), {0, 2, 0}, 0.05));
}

TYPED_TEST(Sleep, WakingOneBodyWakesItsHeapAndNoOther) {
    Shelf<TypeParam> room;
    const BodyId apart = room.add(room.cube({10, 0.5, 0}));
    room.runFor(1);
    room.wake(room.upper);
    room.step();
    EXPECT_FALSE(room.isAsleep(room.lower));
    EXPECT_TRUE(room.isAsleep(apart));
    EXPECT_FALSE(room.isAsleep(room.shelf));
}

TYPED_TEST(Sleep, ASleeperHangsInTheAirUntilItIsStruck) {
    Lab<TypeParam> lab;
    BodyDef<TypeParam> def = lab.cube();
    def.startAsleep = true;
    const BodyId authored = lab.add(def), told = lab.add(lab.cube({5, 0, 0}));
    lab.setVelocity(told, {1, 1, 1});
    lab.sleep(told);
    lab.runFor(1);
    EXPECT_TRUE(isNear(lab.at(authored), {}, 0));
    lab.add(lab.ball({0, 2, 0}));
    lab.runFor(1.5);
    EXPECT_LT(lab.at(authored).y, -3);
    EXPECT_TRUE(isNear(lab.at(told), {5, 0, 0}, 0));
}

TYPED_TEST(Sleep, NothingFallsAsleepInAWorldWithoutSleep) {
    Lab<TypeParam> lab(sleepless<TypeParam>);
    lab.addFloor();
    const BodyId cube = lab.add(lab.cube({0, 0.5, 0}));
    lab.runFor(3);
    EXPECT_FALSE(lab.isAsleep(cube));
}

TYPED_TEST(Sleep, WhatDriftsSlidesOrTurnsSlowlyOnPurposeKeepsGoing) {
    Lab<TypeParam> lab;
    lab.addFloor();
    const BodyId drifter = lab.add(lab.ball({0, 5, 0})), turner = lab.add(lab.cube({0, 9, 0}));
    const BodyId puck = lab.add(lab.cube({0, 0.5, 0}));
    for (const BodyId body : {drifter, turner}) lab.setGravityFactor(body, 0);
    lab.setMaterial(puck, 0, {.friction = 0});
    lab.setVelocity(drifter, V{0.001, 0, 0});
    lab.setVelocity(puck, V{0.005, 0, 0});
    lab.setAngularVelocity(turner, V{0, 0.002, 0});
    lab.runFor(10);
    EXPECT_NEAR(lab.at(drifter).x, 0.01, 1e-4);
    EXPECT_NEAR(lab.at(puck).x, 0.05, 1e-3);
    EXPECT_NEAR(lab.axis(turner, {0, 0, 1}).x, 0.02, 1e-3);
}

TYPED_TEST(Sleep, ASlowLiftCarriesItsSleepersWhoSleepAgainWhenItStops) {
    Shelf<TypeParam> room(Motion::Kinematic);
    const V start = room.at(room.upper);
    room.setVelocity(room.shelf, V{0.002, -0.003, 0});
    room.runFor(10);
    EXPECT_TRUE(isNear(room.at(room.upper) - start, {0.02, -0.03, 0}, 0.002));
    room.setVelocity(room.shelf, {});
    room.runFor(1);
    EXPECT_TRUE(room.isAsleep(room.upper));
}

TYPED_TEST(Sleep, AFaintSteadyForceStillMovesABody) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    const BodyId cube = lab.add(lab.cube());
    for (int tick = 0; tick < 600; ++tick) {
        lab.applyForce(cube, {1, 0, 0});
        lab.step();
    }
    EXPECT_TRUE(isNear(lab.speed(cube), {0.01, 0, 0}, 2e-4));
}

// Being placed at rest, or nudged too faintly to shift, is not moving on purpose.
TYPED_TEST(Sleep, ALeaningHeapThatNeverMovedFastFallsAsleep) {
    for (const double offset : {0.0, 0.1, 0.3}) {
        Lab<TypeParam> lab;
        lab.addFloor();
        BodyId top;
        for (int i = 0; i < 5; ++i) top = lab.add(lab.cube({i % 2 * offset, i + 0.5, 0}));
        lab.runFor(3);
        EXPECT_TRUE(lab.isAsleep(top)) << offset;
        lab.applyImpulse(top, {5, 0, 2});
        lab.runFor(3);
        EXPECT_TRUE(lab.isAsleep(top)) << offset;
    }
}

}  // namespace
}  // namespace samestep::test
