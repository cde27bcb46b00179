#include "tests/level/stage.hpp"

namespace samestep::level {
namespace {

template <class R>
class FastBodies : public testing::Test {};
TYPED_TEST_SUITE(FastBodies, Paths);

template <Number R>
std::vector<Shape<R>> missiles() {
    return {Stage<R>::ball(0.05), Stage<R>::cube(0.2), Capsule<R>{R(0.03), R(0.8)}, Cylinder<R>{R(0.2), R(0.04)},
            Stage<R>::hullBox(0.05, 0.05, 1)};
}

TYPED_TEST(FastBodies, NothingTunnelsThroughAThinFloorHoweverItFliesAndSpins) {
    using R = TypeParam;
    Random random{7};
    const auto any = [&](int most) { return random.uniform(R(-most), R(most)); };
    for (const Shape<R>& ground : {Stage<R>::box(4000, 0.01, 4000), Stage<R>::sheet(4000), Shape<R>(Plane{})}) {
        Stage<R> s;
        s.add(s.fixed(ground));
        std::vector<BodyId> shots;
        for (int round = 0; round < 8; ++round) {
            for (const Shape<R>& shape : missiles<R>()) {
                auto def = s.dynamic(shape, {3. * static_cast<double>(shots.size()), 3, 0});
                def.colliders[0].filter.group = 1;
                def.rotation = Quat<R>::fromRotationVector({any(3), any(3), any(3)});
                def.velocity = {any(100), any(200) - 230, any(100)};
                def.angularVelocity = Vec3<R>{any(35), any(35), any(35)} * (round % 4);
                shots.push_back(s.add(def));
            }
        }
        for (int tick = 0; tick < 30; ++tick) {
            s.run(1);
            for (const BodyId shot : shots) ASSERT_GT(s.position(shot).y, 0) << shot.index << " at " << tick;
        }
    }
}

TYPED_TEST(FastBodies, ABounceKeepsItsShareOfTheSpeed) {
    using R = TypeParam;
    for (const double restitution : {0., 0.5, 1.}) {
        for (const Shape<R>& shape : {Stage<R>::ball(0.05), Stage<R>::cube(0.2)}) {
            Stage<R> s(0);
            s.add(s.fixed(s.box(0.02, 50, 50), {}, 0));
            auto def = s.dynamic(shape, {-7.3, 0, 0}, {200, 20, 0});
            def.colliders[0].material.restitution = R(restitution);
            def.lockRotation = {true, true, true};
            const BodyId shot = s.add(def);
            s.run(8);
            EXPECT_TRUE(isNear(s.velocity(shot), {-200 * restitution, 20, 0}, 0.5));
            EXPECT_LT(s.position(shot).x, 0);
        }
    }
}

TYPED_TEST(FastBodies, APerfectBallBouncesNoHigherThanItFellFrom) {
    using R = TypeParam;
    Stage<R> s;
    s.add(s.floor());
    auto def = s.dynamic(s.ball(0.05), {0, 2, 0});
    def.colliders[0].material.restitution = 1;
    const BodyId ball = s.add(def);
    s.run(340);
    double highest = 0;
    for (int tick = 0; tick < 90; ++tick) {
        s.run(1);
        highest = std::max(highest, s.position(ball).y);
    }
    EXPECT_NEAR(highest, 2, 0.1);
}

TYPED_TEST(FastBodies, SlidingAlongASurfaceOrLeavingItLosesNothing) {
    using R = TypeParam;
    for (const Shape<R>& ground : {Stage<R>::sheet(400), Shape<R>(Plane{})}) {
        Stage<R> s;
        s.add(s.fixed(ground, {}, 0));
        const BodyId slider = s.add(s.dynamic(s.cube(0.2), {-100, 0.1, 0}, {300, 0, 0}));
        const BodyId rocket = s.add(s.dynamic(s.ball(0.1), {0, 0.1, 5}, {0, 300, 0}));
        s.run(30);
        EXPECT_TRUE(isNear(s.position(slider), {50, 0.1, 0}, 0.01));
        EXPECT_NEAR(s.position(rocket).y, 0.1 + 150 - gravity / 8, 0.05);
    }
}

TYPED_TEST(FastBodies, AThinWheelRollsAtSpeed) {
    using R = TypeParam;
    Stage<R> s;
    s.add(s.floor());
    auto def = s.dynamic(Cylinder<R>{R(0.5), R(0.04)}, {0, 0.5, 0}, {30, 0, 0});
    def.rotation = s.turn({1, 0, 0}, pi<Float>.toDouble() / 2);
    def.angularVelocity = V{0, 0, -60};
    const BodyId wheel = s.add(def);
    s.run(60);
    EXPECT_TRUE(isNear(s.position(wheel), {30, 0.5, 0}, 0.2));
}

TYPED_TEST(FastBodies, ASpinningRodDoesNotSweepThroughAPost) {
    using R = TypeParam;
    Stage<R> s(0);
    s.add(s.fixed(s.box(0.02, 2, 0.02), {0, 0, -0.8}));
    auto def = s.dynamic(s.box(2, 0.04, 0.04));
    def.angularVelocity = V{0, 150, 0};
    def.lockRotation = {true, false, true};
    def.lockTranslation = {true, true, true};
    const BodyId rod = s.add(def);
    s.run(5);
    EXPECT_LT(plain(s.world.angularVelocity(rod)).length(), 1);
    EXPECT_TRUE(isNear(plain(rotate(s.world.rotation(rod), V{1, 0, 0})), {0, 0, -1}, 0.06));
}

TYPED_TEST(FastBodies, ATumblingPlankThatLandsOnAMeshKeepsItsTravelAlongIt) {
    using R = TypeParam;
    for (const double spin : {6., 11., 17., 40.}) {
        Stage<R> s;
        auto ground = s.fixed(Stage<R>::sheet(400));
        ground.colliders[0].material.friction = 0;
        s.add(ground);
        auto def = s.dynamic(s.box(2.4, 0.6, 1.4), {0, 4, 0}, {15, -12, 0});
        def.angularVelocity = V{spin, 1, spin / 3};
        const BodyId plank = s.add(def);
        s.run(60);
        EXPECT_NEAR(s.world.centerOfMass(plank).x.toDouble(), 15, 0.02) << spin;
    }
}

TYPED_TEST(FastBodies, ABodyThatIsKnockedInThisTickStaysOnItsSideOfAWall) {
    using R = TypeParam;
    for (const double gap : {0., 0.015, 0.5}) {
        Stage<R> s(0);
        s.add(s.fixed(s.box(0.02, 9, 9), {0.01, 0, 0}));
        const BodyId light = s.add(s.dynamic(s.cube(0.2), {-0.1 - gap, 0, 0}));
        s.add(s.dynamic(s.ball(0.5), {-0.705 - gap, 0, 0}, {200, 0, 0}));
        for (int tick = 0; tick < 30; ++tick) {
            s.run(1);
            ASSERT_LT(s.position(light).x, 0) << gap << " at " << tick;
        }
    }
}

TYPED_TEST(FastBodies, ABulletSharesItsMomentumWhicheverOfTheTwoHasCcd) {
    using R = TypeParam;
    for (const bool onBullet : {true, false}) {
        for (const double speed : {0., -1., -90.}) {
            Stage<R> s(0);
            auto plate = s.dynamic(s.box(0.05, 2, 2), {}, {speed, 0, 0});
            auto bullet = s.dynamic(s.ball(0.05), {-11.3, 0, 0}, {300, 0, 0});
            plate.mass = 9;
            plate.startAsleep = speed == 0;
            bullet.mass = 1;
            (onBullet ? bullet : plate).ccd = true;
            const BodyId target = s.add(plate), shot = s.add(bullet);
            s.run(10);
            EXPECT_TRUE(isNear(s.velocity(target), {30 + 0.9 * speed, 0, 0}, 0.1));
            EXPECT_TRUE(isNear(s.velocity(shot), s.velocity(target), 0.1));
        }
    }
}

TYPED_TEST(FastBodies, BulletsMeetOnlyIfTheyAreAtTheCrossingTogether) {
    using R = TypeParam;
    for (const double lag : {0., 1.}) {
        Stage<R> s(0);
        auto def = s.dynamic(s.ball(0.05), {-7, 0, 0}, {300, 0, 0}, 0);
        def.ccd = true;
        def.colliders[0].material.restitution = 1;
        const BodyId first = s.add(def);
        def.position = V{0, 0, -7 - lag};
        def.velocity = V{0, 0, 300};
        s.add(def);
        s.run(5);
        EXPECT_TRUE(isNear(s.velocity(first), lag == 0 ? V{0, 0, 300} : V{300, 0, 0}, 1));
    }
}

TYPED_TEST(FastBodies, AFastKinematicBatHitsASleepingCcdBall) {
    using R = TypeParam;
    Stage<R> s(0);
    auto ball = s.dynamic(s.ball(0.05));
    ball.ccd = ball.startAsleep = true;
    auto bat = s.dynamic(s.box(0.05, 1, 1), {-4.1, 0, 0}, {100, 0, 0});
    bat.motion = Motion::Kinematic;
    const BodyId struck = s.add(ball), swung = s.add(bat);
    s.run(6);
    EXPECT_TRUE(isNear(s.velocity(struck), {100, 0, 0}, 0.1));
    EXPECT_GT(s.position(struck).x, s.position(swung).x);
}

TYPED_TEST(FastBodies, ABulletTripsTheTriggersBeforeTheWallAndNoneBehindIt) {
    using R = TypeParam;
    for (const Shape<R>& shape : {Stage<R>::box(4, 0.02, 4), Stage<R>::sheet(4)}) {
        Stage<R> s(0);
        const BodyId before = s.add(s.trigger(shape, {0, 1, 0}));
        s.add(s.fixed(s.box(4, 0.02, 4), {0, 2, 0}));
        s.add(s.trigger(shape, {0, 3, 0}));
        auto def = s.dynamic(s.ball(0.05), {}, {0, 300, 0});
        def.ccd = true;
        s.add(def);
        s.run(5);
        ASSERT_EQ(s.ticksOf(EventType::TriggerEnter), Ticks{1});
        EXPECT_EQ(s.ticksOf(EventType::TriggerExit), Ticks{1});
        EXPECT_EQ(s.eventsOf(EventType::TriggerEnter)[0].a.body, before);
    }
}

TYPED_TEST(FastBodies, AOneWayPlatformStopsThemOnlyFromAbove) {
    using R = TypeParam;
    Stage<R> s(0);
    auto platform = s.fixed(s.box(9, 0.05, 9));
    platform.colliders[0].oneWay = V{0, 1, 0};
    s.add(platform);
    const BodyId up = s.add(s.dynamic(s.ball(0.05), {-1, -7, 0}, {0, 300, 0}));
    const BodyId down = s.add(s.dynamic(s.ball(0.05), {1, 7, 0}, {0, -300, 0}));
    s.run(6);
    EXPECT_NEAR(s.position(up).y, 23, 1e-3);
    EXPECT_NEAR(s.position(down).y, 0.075, 0.005);
}

}  // namespace
}  // namespace samestep::level
