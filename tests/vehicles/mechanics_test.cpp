#include "tests/vehicles/garage.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Vehicles);

TYPED_TEST(Vehicles, BounceAtTheirRideFrequency) {
    for (const double width : {0.0, 0.2}) {
        Garage<TypeParam> world(sleepless<TypeParam>);
        world.addGround();
        auto def = world.design({0, 0.76, 0});
        for (auto& wheel : def.wheels) wheel.damping = 0, wheel.width = TypeParam(width);
        world.build(def);
        std::vector<int> bottoms;
        for (int tick = 0; bottoms.size() < 4 && tick < 300; ++tick) {
            const double before = world.speed(world.body).y;
            world.step();
            if (before < 0 && world.speed(world.body).y >= 0) bottoms.push_back(tick);
        }
        EXPECT_NEAR((bottoms.at(3) - bottoms[0]) / 60.0, 3 / 1.5, 0.04);
    }
}

TYPED_TEST(Vehicles, ShiftTheirWeightForwardUnderBraking) {
    Garage<TypeParam> world;
    world.addGround();
    world.build(world.design({0, 0.74, 0}, {30, 0, 0}));
    world.drive(world.car, {.brake = TypeParam(0.1)});
    world.runFor(3);
    const double before = world.speed(world.body).x;
    world.step();
    const double braking = (before - world.speed(world.body).x) * 60;
    EXPECT_NEAR(braking, 4 * 400 / wheelRadius / (carMass + 2 * wheelMass), 0.02);
    const double height = V(world.centerOfMass(world.body)).y;
    EXPECT_NEAR(2 * world.load(0), carMass * (g / 2 + braking * height / wheelbase), 60);
}

TYPED_TEST(Vehicles, SlideOutOfACircleWhereTheirFrictionEnds) {
    using R = TypeParam;
    for (const double friction : {0.3, 0.8}) {
        Garage<R> world;
        world.addGround();
        auto def = world.design();
        for (auto& wheel : def.wheels) wheel.friction = R(friction * friction), wheel.driveTorque = 400;
        world.build(def);
        // It keeps to a circle about a point on its left, ever faster, until it is two metres out.
        constexpr double radius = 40;
        double speed = 0, off = 0;
        for (int tick = 0; tick < 6000 && std::abs(off) < 2; ++tick) {
            const V out = world.at(world.body) - V{0, world.at(world.body).y, -radius},
                    velocity = world.speed(world.body);
            off = out.length() - radius;
            speed = std::max(speed, velocity.length());
            const double drift = (out.x * velocity.x + out.z * velocity.z) / radius;
            const double wanted = std::sqrt(friction * g * radius) * std::min(tick / 600.0, 0.75 + tick / 12000.0);
            world.drive(world.car,
                        {.throttle = R(std::clamp(wanted - velocity.length(), 0.0, friction / 2)),
                         .steer = R(std::clamp(2 * wheelbase / radius + 0.1 * off + 0.05 * drift, -1.0, 1.0))});
            world.step();
        }
        const double limit = std::sqrt(friction * g * radius);
        EXPECT_GE(std::abs(off), 2);
        EXPECT_NEAR(speed, limit, 0.07 * limit);
    }
}

TYPED_TEST(Vehicles, PushAFreeRaftBackWithTheMomentumThatTheyGain) {
    using R = TypeParam;
    Garage<R> world;
    BodyDef<R> def = world.box({60, 1, 6}, {0, -0.5, 0});
    def.mass = 3000;
    def.lockTranslation = {.y = true};
    def.lockRotation = {true, true, true};
    const BodyId raft = world.addGround(def, Motion::Dynamic);
    auto car = world.design({-10, 0.74, 0});
    for (auto& wheel : car.wheels) wheel.driveTorque = 300;
    world.build(car);
    world.drive(world.car, {.throttle = 1});
    world.runFor(2);
    EXPECT_GT(world.speed(world.body).x, 5);
    EXPECT_NEAR(carMass * world.speed(world.body).x, -3000 * world.speed(raft).x, 2);
}

TYPED_TEST(Vehicles, TakeAQuarterPipeAtThirtyMetresASecond) {
    using R = TypeParam;
    constexpr double radius = 12;
    std::vector<Vec3<R>> vertices;
    std::vector<Triangle> triangles;
    for (std::uint32_t i = 0; i <= 26; ++i) {
        const double angle = quarterTurn * std::clamp((i - 1.0) / 24, 0.0, 1.0);
        const V middle{i == 0 ? -50 : radius * std::sin(angle), radius * (1 - std::cos(angle)) + (i == 26 ? 60 : 0), 0};
        vertices.insert(vertices.end(), {middle + V{0, 0, -5}, middle + V{0, 0, 5}});
        if (i > 0) triangles.insert(triangles.end(), {{2 * i - 2, 2 * i - 1, 2 * i}, {2 * i - 1, 2 * i + 1, 2 * i}});
    }
    for (const double width : {0.0, 0.2}) {
        Garage<R> world;
        world.addGround({.colliders = {{.shape = CookedShape<R>::mesh(vertices, triangles)}}});
        auto def = world.design({-20, 0.74, 0}, {30, 0, 0});
        for (auto& wheel : def.wheels) wheel.width = R(width);
        world.build(def);
        for (int tick = 0; tick < 120 && world.at(world.body).y < radius + 3; ++tick) {
            const V from = world.centerOfMass(world.body);
            world.step();
            ASSERT_GT((V(world.centerOfMass(world.body)) - from).length() * 60, 0.97 * world.speed(world.body).length())
                << tick;
        }
        const double ideal = std::sqrt(30 * 30 - 2 * g * world.at(world.body).y);
        EXPECT_NEAR(world.speed(world.body).y, ideal, 0.15 * ideal);
        EXPECT_NEAR(world.axis(world.body, {1, 0, 0}).y, 1, 0.03);
    }
}

TYPED_TEST(Vehicles, ParkOnASlopeSleepAndWakeWhenItGoes) {
    Garage<TypeParam> world({.gravity = V{-3, -9, 2}});
    const BodyId ground = world.addGround();
    auto def = world.design();
    for (auto& wheel : def.wheels) wheel.handbrakeTorque = 2000;
    world.build(def);
    world.drive(world.car, {.handbrake = 1});
    world.runFor(4);
    EXPECT_TRUE(world.isAsleep(world.body));
    EXPECT_NEAR(world.load(0) + world.load(1) + world.load(2) + world.load(3), carMass * 9, 60);
    EXPECT_EQ(world.wheel(0).ground.body, ground);
    world.remove(ground);
    world.runFor(0.5);
    EXPECT_NEAR(world.speed(world.body).y, -4.5, 0.01);
    EXPECT_FALSE(world.wheel(0).grounded);
}

TYPED_TEST(Vehicles, AreCarriedByABeltAndByALift) {
    Garage<TypeParam> world;
    const BodyId ground = world.addGround(world.box({100, 2, 100}, {0, -1, 0}), Motion::Kinematic);
    world.build(world.design());
    world.drive(world.car, {.brake = 1});
    world.runFor(3);
    world.setVelocity(ground, {0, 1, 0});
    world.setSurfaceVelocity(ground, {2, 0, 1}, {});
    world.runFor(3);
    EXPECT_TRUE(isNear(world.speed(world.body), {2, 1, 1}, 0.01));
}

TYPED_TEST(Vehicles, RollLessWithAntiRollBars) {
    const auto rollWith = [](double bar) {
        Garage<TypeParam> world({.gravity = V{0, -g, 3}});
        world.addGround();
        auto def = world.design();
        def.axles = {{0, 1, TypeParam(bar)}, {2, 3, TypeParam(bar)}};
        world.build(def);
        world.runFor(4);
        return world.axis(world.body, {0, 1, 0}).z;
    };
    // A bar of half a spring's rate doubles the stiffness in roll.
    const double spring = carMass / 4 * std::pow(4 * quarterTurn * 1.5, 2);
    EXPECT_NEAR(rollWith(0) / rollWith(spring / 2), 2, 0.12);
}

TYPED_TEST(Vehicles, FeelTheMaterialUnderEachWheel) {
    using R = TypeParam;
    Garage<R> world;
    const auto field = CookedShape<R>::heightfield(std::vector<R>(6), 2, 200, std::vector<std::uint8_t>{0, 1});
    world.addGround({.colliders = {{.shape = field, .materials = {{.friction = 1}, {.friction = 0}}}}});
    world.build(world.design({-50, 0.74, 0}, {10, 0, 0}));
    world.drive(world.car, {.brake = 1});
    world.run(10);
    EXPECT_EQ(std::pair(world.wheel(0).ground.material, world.wheel(1).ground.material), std::pair(0U, 1U));
    // Only the left side brakes, which turns it to the left.
    EXPECT_GT(world.spin(world.body).y, 0.1);
}

}  // namespace
}  // namespace samestep::test
