#include "tests/vehicles/garage.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Drivetrain);

template <Number R>
VehicleDef<R> withEngine(VehicleDef<R> def, double lock = 0) {
    def.engine = {.curve = {{1000, 200}, {6000, 200}}, .gears = {2, 1}, .reverseGear = 2, .finalDrive = 3};
    def.axles = {{.left = 2, .right = 3, .torqueShare = 1, .lockingTorque = R(lock)}};
    return def;
}

TYPED_TEST(Drivetrain, PullsThroughItsGearsUpToTheLimiterAndReverses) {
    Garage<TypeParam> world;
    world.addGround(world.box({9000, 2, 100}, {4000, -1, 0}));
    world.build(withEngine(world.design()));
    const double inFirst = 200 * 6 / wheelRadius / (carMass + 2 * wheelMass);
    world.drive(world.car, {.throttle = -1});
    world.runFor(1);
    EXPECT_NEAR(world.speed(world.body).x, -inFirst, 0.05);
    world.drive(world.car, {.throttle = 1});
    world.runFor(3);
    EXPECT_NEAR(world.speed(world.body).x, 2 * inFirst, 0.1);
    world.runFor(50);
    EXPECT_EQ(world.vehicleState(world.car).gear, 2);
    EXPECT_NEAR(world.speed(world.body).x, 6000.0 / 60 * 4 * quarterTurn / 3 * wheelRadius, 1);
}

TYPED_TEST(Drivetrain, HoldsTheGearThatItIsGiven) {
    Garage<TypeParam> world;
    world.addGround();
    world.build(withEngine(world.design()));
    world.drive(world.car, {.throttle = 1, .gear = 2});
    world.runFor(2.2);
    EXPECT_NEAR(world.speed(world.body).x, 2 * 200 * 3 / wheelRadius / (carMass + 2 * wheelMass), 0.06);
    EXPECT_TRUE(refuses([&] { world.drive(world.car, {.gear = 3}); }, ErrorCode::InvalidArgument, "gear"));
}

TYPED_TEST(Drivetrain, ALockingDifferentialPullsWithOneWheelOnIce) {
    using R = TypeParam;
    const auto speedWith = [](double lock) {
        Garage<R> world;
        const auto field = CookedShape<R>::heightfield(std::vector<R>(6), 2, 200, std::vector<std::uint8_t>{0, 1});
        world.addGround({.colliders = {{.shape = field, .materials = {{.friction = 1}, {.friction = 0}}}}});
        world.build(withEngine(world.design(), lock));
        world.drive(world.car, {.throttle = R(0.5)});
        world.runFor(2);
        return world.speed(world.body).length();
    };
    const double whole = 2 * 100 * 6 / wheelRadius / (carMass + 2 * wheelMass);
    EXPECT_LT(speedWith(0), 0.55 * whole);
    EXPECT_NEAR(speedWith(2000), whole, 0.1 * whole);
}

TYPED_TEST(Drivetrain, SteeredWheelsRollRoundOneCentre) {
    Garage<TypeParam> world;
    world.build(world.design());
    world.drive(world.car, {.steer = 1});
    const double radius = wheelbase / std::tan(0.5);
    EXPECT_NEAR(world.wheel(0).steerAngle.toDouble(), std::atan(wheelbase / (radius - 0.8)), 1e-4);
    EXPECT_NEAR(world.wheel(1).steerAngle.toDouble(), std::atan(wheelbase / (radius + 0.8)), 1e-4);
    EXPECT_TRUE(isNear(world.wheel(3).pose.position, {-wheelbase / 2, 0.74 - 0.2 - 0.3, 0.8}, 1e-4));
}

TYPED_TEST(Drivetrain, TracksTurnItOnTheSpot) {
    Garage<TypeParam> world;
    world.addGround();
    auto def = world.design();
    def.tracked = true;
    for (auto& wheel : def.wheels) wheel.maxSteer = 0, wheel.driveTorque = 900;
    world.build(def);
    world.drive(world.car, {.steer = 1});
    world.runFor(1.5);
    EXPECT_GT(world.spin(world.body).y, 0.5);
    EXPECT_LT(world.speed(world.body).length(), 0.05);
    EXPECT_EQ(world.wheel(1).spin, world.wheel(3).spin);
    EXPECT_LT(world.wheel(0).spin, 0);
}

TYPED_TEST(Drivetrain, AGamepadDrivesIt) {
    Garage<TypeParam> world;
    world.addGround();
    world.build(withEngine(world.design()));
    world.addPlayer({world.body});
    for (int tick = 0; tick < 60; ++tick) world.step(std::array{Gamepad{{30000, 65536}}.encode()});
    EXPECT_GT(world.speed(world.body).x, 2);
    EXPECT_LT(world.spin(world.body).y, -0.1);
}

TYPED_TEST(Drivetrain, AWrongDefinitionIsNamedAndAVehicleGoesWithItsBody) {
    Garage<TypeParam> world;
    const auto good = withEngine(world.design());
    auto bad = good;
    bad.wheels[2].radius = 0;
    EXPECT_TRUE(refuses([&] { world.build(bad); }, ErrorCode::InvalidArgument, "wheels[2].radius"));
    bad = good;
    bad.axles.clear();
    EXPECT_TRUE(refuses([&] { world.build(bad); }, ErrorCode::InvalidArgument, "drives nothing"));
    world.build(good);
    EXPECT_TRUE(refuses([&] { world.build(good); }, ErrorCode::InvalidArgument, "already"));
    world.remove(world.body);
    EXPECT_TRUE(refuses([&] { world.drive(world.car, {}); }, ErrorCode::StaleHandle));
}

}  // namespace
}  // namespace samestep::test
