// Ropes, cloth and liquids, against mechanics.
#include "tests/core/support.hpp"

#include <algorithm>

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Soft);

template <Number R>
struct SoftLab : Lab<R> {
    SoftLab() {
        for (const char* name : {"ropes", "cloth", "liquids"}) this->setCapability(name);
    }
    std::vector<V> points(SoftId soft) const {
        std::vector<Vec3<R>> positions;
        this->softPositions(soft, positions);
        return {positions.begin(), positions.end()};
    }
    BodyId weight(double mass, V position) {
        BodyDef<R> def = this->box({0.3, 0.3, 0.3}, position);
        def.mass = R(mass);
        return this->add(def);
    }
    /// Its inside is `width` by `depth`, from y = 0.
    void addTank(double width, double depth) {
        this->addFloor();
        for (const double side : {-1, 1}) {
            this->addAs(Motion::Static, this->box({1, 8, depth + 2}, {side * (width + 1) / 2, 4, 0}));
            this->addAs(Motion::Static, this->box({width + 2, 8, 1}, {0, 4, side * (depth + 1) / 2}));
        }
    }
};

TYPED_TEST(Soft, AWreckingBallGainsNoEnergyFromItsRope) {
    using R = TypeParam;
    SoftLab<R> world;
    world.addAs(Motion::Static, world.box({1, 9, 9}, {1.5, 0, 0}));
    const BodyId ball = world.weight(150, {-3, 0, 0});
    world.addRope({.points = {V{0, 0, 0}, V{-2.85, 0, 0}}, .mass = 4, .ties = {{0}, {20, ball}}});
    for (int tick = 0; tick < 300; ++tick) {
        world.step();
        const double speed = world.speed(ball).length();
        ASSERT_LT(speed * speed / 2 + g * world.at(ball).y, 0.5) << tick;
    }
    // The wall took most of it.
    EXPECT_LT(world.at(ball).y, -2);
}

TYPED_TEST(Soft, APlankOnTwoRopesCatchesAHeavierCrate) {
    using R = TypeParam;
    SoftLab<R> world;
    BodyDef<R> def = world.box({2, 0.1, 0.5}, {0, 0, 0});
    def.mass = 10;
    const BodyId plank = world.add(def), crate = world.weight(30, {0.3, 0.6, 0});
    for (const double side : {-1, 1})
        world.addRope({.points = {V{side, 2, 0}, V{side, 0.05, 0}}, .ties = {{0}, {20, plank}}});
    for (int tick = 0; tick < 60; ++tick) {
        world.step();
        // The crate's speed as it lands.
        ASSERT_LT(world.speed(plank).length(), std::sqrt(2 * g * 0.4)) << tick;
    }
    EXPECT_NEAR(world.at(plank).y, 0, 0.05);
    EXPECT_NEAR(world.at(crate).y, 0.2, 0.1);
}

TYPED_TEST(Soft, ARopeHangsInACatenaryAndFallsAsleep) {
    using R = TypeParam;
    SoftLab<R> world;
    // y = a cosh(x / a) is 2 a sinh(x / a) long between -x and x.
    const double a = 1.5, length = 2 * a * std::sinh(2 / a);
    const SoftId rope = world.addRope({.points = {V{-2, 0, 0}, V{2, 0, 0}},
                                       .length = R(length),
                                       .segments = 40,
                                       .ties = {{0}, {40}},
                                       .settings = {.damping = 3}});
    world.runFor(10);
    for (const V& point : world.points(rope))
        EXPECT_NEAR(point.y, a * (std::cosh(point.x / a) - std::cosh(2 / a)), 0.02);
    EXPECT_TRUE(world.softState(rope).asleep);
    world.add(world.ball({0, 1, 0}, 0.2));
    world.runFor(0.7);
    EXPECT_FALSE(world.softState(rope).asleep);
}

TYPED_TEST(Soft, ALightRopeHoldsAHeavyWeightAndSwingsItLikeAPendulum) {
    using R = TypeParam;
    SoftLab<R> world;
    const V start{2 * std::sin(0.2), -2 * std::cos(0.2), 0};
    const BodyId weight = world.weight(500, start);
    world.addRope({.points = {V{}, start}, .mass = R(0.5), .ties = {{0}, {20, weight}}});
    const double period = 4 * quarterTurn * std::sqrt(2 / g);
    world.runFor(period / 2);
    EXPECT_TRUE(isNear(world.at(weight), {-start.x, start.y, 0}, 0.03));
    world.runFor(period / 2);
    EXPECT_TRUE(isNear(world.at(weight), start, 0.05));
}

TYPED_TEST(Soft, AnElasticRopeStretchesByHookesLaw) {
    using R = TypeParam;
    SoftLab<R> world;
    const BodyId weight = world.weight(2, {0, -2, 0});
    world.setDamping(weight, 3, 3);
    world.addRope({.points = {V{}, V{0, -2, 0}},
                   .segments = 10,
                   .mass = R(0.4),
                   .ties = {{0}, {10, weight}},
                   .settings = {.stiffness = R(50)}});
    world.runFor(10);
    EXPECT_NEAR(world.at(weight).y, -2 - (2 + 0.2) * g / 50, 0.03);
}

TYPED_TEST(Soft, ARopeTearsAboveItsForceAndNotBelow) {
    using R = TypeParam;
    for (const double mass : {8.0, 12.0}) {
        SoftLab<R> world;
        const BodyId weight = world.weight(mass, {0, -2, 0});
        const SoftId rope = world.addRope({.points = {V{}, V{0, -2, 0}},
                                           .mass = R(0.1),
                                           .ties = {{0}, {20, weight}},
                                           .settings = {.tearForce = R(10 * g)}});
        world.runFor(2);
        EXPECT_EQ(world.softState(rope).tears, mass > 10 ? 1U : 0U);
        EXPECT_EQ(world.at(weight).y<-5, mass> 10);
    }
}

TYPED_TEST(Soft, ClothRestsOnASphereWithoutEnteringIt) {
    using R = TypeParam;
    SoftLab<R> world;
    world.addAs(Motion::Static, world.ball({}, 0.5));
    const SoftId cloth = world.addCloth({.position = V{0, 0.8, 0},
                                         .width = R(1.6),
                                         .depth = R(1.6),
                                         .columns = 25,
                                         .rows = 25,
                                         .settings = {.damping = 1}});
    const std::vector<SoftTriangle> triangles = world.softTriangles(cloth);
    ASSERT_EQ(triangles.size(), 2U * 24 * 24);
    double nearest = 1;
    for (int tick = 0; tick < 240; ++tick) {
        world.step();
        const std::vector<V> at = world.points(cloth);
        for (const SoftTriangle& corners : triangles)
            nearest = std::min(
                {nearest, at[corners[0]].length(), (at[corners[0]] + at[corners[1]] + at[corners[2]]).length() / 3});
    }
    EXPECT_GT(nearest, 0.5);
    const std::vector<V> at = world.points(cloth);
    EXPECT_TRUE(isNear(at[12 * 25 + 12], {0, 0.51, 0}, 0.02));
    EXPECT_LT(at[0].y, -0.2);
    for (const SoftLink& link : world.softLinks(cloth))
        EXPECT_NEAR((at[link[0]] - at[link[1]]).length(), 1.6 / 24, 0.1 * 1.6 / 24);
}

TYPED_TEST(Soft, ClothThatIsThrownAtAnyShapeLiesOnTop) {
    using R = TypeParam;
    const std::vector<Vec3<R>> square{V{-2, 0, -2}, V{-2, 0, 2}, V{2, 0, 2}, V{2, 0, -2}, V{0, -1, 0}};
    const std::vector<Triangle> halves{{0, 1, 2}, {0, 2, 3}};
    const std::pair<Shape<R>, double> cases[] = {{Box<R>{V{4, 0.02, 4}}, 0.01},
                                                 {Capsule<R>{40, 1}, 40.5},
                                                 {Cylinder<R>{2, 1}, 0.5},
                                                 {Plane{}, 0},
                                                 {CookedShape<R>::hull(square), 0},
                                                 {CookedShape<R>::mesh(square, halves), 0},
                                                 {CookedShape<R>::heightfield(std::vector<R>(81, R(1)), 9, R(0.3)), 1}};
    for (const auto& [shape, top] : cases) {
        SoftLab<R> world;
        world.add({.motion = Motion::Static, .colliders = {{shape}}});
        const SoftId cloth = world.addCloth({.position = V{0, top + 20, 0}, .columns = 6, .rows = 6});
        world.runFor(3);
        for (const V& point : world.points(cloth)) EXPECT_NEAR(point.y, top + 0.01, 0.008) << shape.index();
    }
}

TYPED_TEST(Soft, AHammockCarriesABallUnlessItTears) {
    using R = TypeParam;
    for (const bool frail : {false, true}) {
        SoftLab<R> world;
        ClothDef<R> def{.width = 2, .depth = 2, .columns = 21, .rows = 21, .mass = 2};
        for (std::uint32_t i = 0; i < 21; ++i) def.ties.insert(def.ties.end(), {{i}, {420 + i}});
        if (frail) def.settings.tearForce = R(12);
        const SoftId cloth = world.addCloth(def);
        BodyDef<R> ball = world.ball({0, 0.5, 0}, 0.3);
        ball.mass = R(10);
        const BodyId body = world.add(ball);
        world.runFor(2);
        EXPECT_EQ(world.softState(cloth).tears > 0, frail);
        EXPECT_EQ(world.at(body).y < -1, frail) << world.at(body).y;
    }
}

TYPED_TEST(Soft, AColumnOfLiquidSettlesLevelAndKeepsItsVolume) {
    using R = TypeParam;
    SoftLab<R> world;
    world.addTank(1.6, 0.8);
    const SoftId water = world.addLiquid({.blocks = {{V{-0.4, 0.6, 0}, V{0.8, 1.2, 0.8}}}});
    world.runFor(12);
    // Liquid that fills a tank to a depth has its centre of mass half as high.
    std::array<double, 2> heights{}, counts{};
    for (const V& point : world.points(water)) {
        heights[point.x > 0 ? 1 : 0] += point.y;
        ++counts[point.x > 0 ? 1 : 0];
        EXPECT_TRUE(std::abs(point.x) < 0.8 && std::abs(point.z) < 0.4 && point.y > 0 && point.y < 0.7);
    }
    EXPECT_EQ(counts[0] + counts[1], 768);
    for (const int side : {0, 1}) EXPECT_NEAR(2 * heights[side] / counts[side], 0.6, 0.05 * 0.6);
    std::vector<Vec3<R>> velocities;
    world.softVelocities(water, velocities);
    for (const V velocity : velocities) EXPECT_LT(velocity.length(), 0.1);
}

TYPED_TEST(Soft, WoodFloatsOnALiquidAndIronSinks) {
    using R = TypeParam;
    SoftLab<R> world;
    world.addTank(1.6, 0.8);
    world.addLiquid({.blocks = {{V{0, 0.3, 0}, V{1.6, 0.6, 0.8}}}});
    const BodyId wood = world.weight(0.027 * 400, {-0.4, 0.8, 0}), iron = world.weight(0.027 * 7800, {0.4, 0.8, 0});
    world.runFor(5);
    EXPECT_NEAR(world.at(wood).y, 0.66, 0.1);
    EXPECT_LT(world.at(iron).y, 0.3);
}

TYPED_TEST(Soft, AJetGivesItsMomentumToWhatItHits) {
    using R = TypeParam;
    SoftLab<R> world;
    world.setGravity({});
    const SoftId jet =
        world.addLiquid({.blocks = {{V{-1, 0, 0}, V{0.5, 0.2, 0.2}, V{5, 0, 0}}}, .settings = {.damping = 0}});
    const BodyId target = world.weight(30, {});
    world.runFor(1);
    std::vector<Vec3<R>> velocities;
    world.softVelocities(jet, velocities);
    V momentum = world.speed(target) * 30;
    for (const V velocity : velocities) momentum = momentum + velocity;
    EXPECT_GT(world.speed(target).x, 1);
    EXPECT_TRUE(isNear(momentum, {20 * 5, 0, 0}, 0.5));
}

TYPED_TEST(Soft, TheCapTakesTheOldestParticlesAndADrainThoseInIt) {
    using R = TypeParam;
    SoftLab<R> world;
    const SoftId water = world.addLiquid({});
    for (const double x : {0, 10, 20}) world.pour(water, {V{x, 0, 0}, V{0.2, 0.2, 0.2}});
    world.setValue("liquids.maxParticles", 16);
    world.step();
    world.drain(water, V{20, 0, 0}, V{1, 1, 1});
    ASSERT_EQ(world.softState(water).particles, 8U);
    for (const V& point : world.points(water)) EXPECT_NEAR(point.x, 10, 0.1);
}

}  // namespace
}  // namespace samestep::test
