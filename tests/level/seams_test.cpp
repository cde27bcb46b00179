#include "tests/level/stage.hpp"

namespace samestep::level {
namespace {

template <class R>
class Seams : public testing::Test {};
TYPED_TEST_SUITE(Seams, Paths);
template <class R>
class OneWay : public testing::Test {};
TYPED_TEST_SUITE(OneWay, Paths);

enum class Ground : std::uint8_t { Boxes, Bricks, Compound, Mixed };

/// Tiles of a metre, with their tops at y = 0, from x = -2 to 40.
template <Number R>
void pave(Stage<R>& s, Ground ground, double friction) {
    const std::array<Shape<R>, 3> shapes{s.cube(1), s.hullBox(1, 1, 1), s.meshBox(1, 1, 1)};
    auto compound = s.fixed(shapes[0]);
    compound.colliders.clear();
    for (int i = 0; i < 42; ++i) {
        for (int k = 0; k < 8; ++k) {
            const V place{i - 1.5 + (ground == Ground::Bricks ? 0.37 * (k % 3) : 0), -0.5, k - 1.5};
            auto tile =
                s.fixed(shapes[ground == Ground::Mixed ? static_cast<std::size_t>(i + k) % 3 : 0], place, friction);
            if (ground != Ground::Compound) s.add(tile);
            compound.colliders.push_back(tile.colliders[0]);
            compound.colliders.back().position = place;
        }
    }
    if (ground == Ground::Compound) s.add(compound);
}

/// Each is half a metre high. The last three lie so that they can roll along X.
template <Number R>
std::vector<BodyDef<R>> movers(double friction) {
    using S = Stage<R>;
    std::vector<BodyDef<R>> defs;
    for (const Shape<R>& shape :
         {S::box(0.9, 0.5, 0.9), S::hullBox(0.9, 0.5, 0.9), Shape<R>(Cylinder<R>{R(0.45), R(0.5)}), S::ball(0.25),
          Shape<R>(Capsule<R>{R(0.25), R(0.6)}), Shape<R>(Cylinder<R>{R(0.25), R(0.6)})}) {
        defs.push_back(S::dynamic(shape, {}, {}, friction));
        if (defs.size() == 2) defs.back().rotation = S::turn({0, 1, 0}, 0.4);
        if (defs.size() > 3) defs.back().rotation = S::turn({1, 0, 0}, pi<Float>.toDouble() / 2);
    }
    return defs;
}

/// Friction alone may slow a body that slides, and nothing one that rolls.
template <Number R>
void expectSmoothRun(Stage<R>& s, BodyDef<R> def, double speed, double slowing, double sunk) {
    // One way runs along a seam, and the other crosses them.
    const double angle = sunk == 0 ? 0 : 0.06, z = sunk == 0 ? 1 : 0.7;
    const auto along = [&](double length) { return V{length * std::cos(angle), 0, length * std::sin(angle)}; };
    const Quat<R> heading = s.turn({0, -1, 0}, angle);
    def.position = V{0.4, 0.25 - sunk, z};
    def.rotation = heading * def.rotation;
    def.velocity = along(speed);
    def.angularVelocity = rotate(heading, def.angularVelocity * R(speed));
    const BodyId body = s.add(def);
    double seconds = 0;
    for (int tick = 1; tick <= 40; ++tick) {
        s.world.step();
        seconds = slowing * tick > speed * 60 ? speed / slowing : tick / 60.;
        // Gravity alone would add 0.16 m/s in one tick.
        const testing::AssertionResult smooth = isNear(s.velocity(body), along(speed - slowing * seconds), 0.1);
        EXPECT_TRUE(smooth) << "at tick " << tick;
        if (!smooth) break;
    }
    const V travel = along((speed - slowing * seconds / 2) * seconds);
    EXPECT_TRUE(isNear(s.position(body), {0.4 + travel.x, 0.25, z + travel.z}, 0.02));
    s.world.remove(body);
}

template <Number R>
void expectNoBumps(Ground ground, double friction) {
    Stage<R> s;
    pave(s, ground, friction);
    int kind = 0;
    for (BodyDef<R> def : movers<R>(friction)) {
        const bool rolls = kind++ > 2 && friction > 0;
        def.angularVelocity.z = rolls ? -4 : 0;
        for (const double speed : {1.5, 8., rolls ? 25. : 50.}) {
            for (const double sunk : {0., 0.004}) {
                SCOPED_TRACE(testing::Message() << "mover " << kind << " at " << speed << " m/s, sunk by " << sunk);
                expectSmoothRun(s, def, speed, rolls ? 0 : friction * gravity, sunk);
            }
        }
    }
}

TYPED_TEST(Seams, SeparateBoxesAreAsSmoothAsAPlane) {
    using R = TypeParam;
    for (const double friction : {0., 0.3}) expectNoBumps<R>(Ground::Boxes, friction);
}

TYPED_TEST(Seams, SoAreBoxesWhoseCornersDoNotLineUp) {
    using R = TypeParam;
    for (const double friction : {0., 0.3}) expectNoBumps<R>(Ground::Bricks, friction);
}

TYPED_TEST(Seams, SoAreTheCollidersOfOneBody) {
    using R = TypeParam;
    for (const double friction : {0., 0.3}) expectNoBumps<R>(Ground::Compound, friction);
}

TYPED_TEST(Seams, SoAreBoxesHullsAndMeshesSideBySide) {
    using R = TypeParam;
    for (const double friction : {0., 0.3}) expectNoBumps<R>(Ground::Mixed, friction);
}

TYPED_TEST(Seams, ASledOfTwoPartsSlidesOverARail) {
    using R = TypeParam;
    Stage<R> s;
    for (const double x : {-1., 0., 1.}) s.add(s.fixed(s.box(0.2, 1, 3), {x, -0.5, 0}, 0));
    auto def = s.dynamic(s.box(4, 0.2, 1), {-0.5, 0.097, 0}, {2, 0, 0});
    def.colliders.push_back(def.colliders[0]);
    def.colliders[0].position.x = -2;
    def.colliders[1].position.x = 2;
    const BodyId sled = s.add(def);
    s.run(40);
    EXPECT_TRUE(isNear(s.velocity(sled), {2, 0, 0}, 0.02));
}

TYPED_TEST(Seams, AStepOfTwoCentimetresStopsABoxAtAnySpeed) {
    using R = TypeParam;
    for (const Shape<R>& step : {Stage<R>::box(8, 1, 8), Stage<R>::meshBox(8, 1, 8)}) {
        for (const double speed : {0.7, 3., 8., 50.}) {
            Stage<R> s;
            s.add(s.fixed(s.box(8, 1, 8), {-4, -0.5, 0}, 0));
            s.add(s.fixed(step, {4, -0.48, 0}, 0));
            auto def = s.dynamic(s.cube(1), {-0.93, 0.5, 0}, {speed, 0, 0});
            def.lockRotation = {true, true, true};
            const BodyId box = s.add(def);
            s.run(60);
            EXPECT_TRUE(isNear(s.position(box), {-0.5, 0.5, 0}, 0.012)) << speed;
        }
    }
}

TYPED_TEST(Seams, TheWallsOfAPitInTheTilesAreReal) {
    using R = TypeParam;
    Stage<R> s;
    for (int i = -1; i <= 1; ++i) {
        for (int k = -1; k <= 1; ++k) s.add(s.fixed(s.cube(1), {1. * i, i == 0 && k == 0 ? -0.6 : -0.5, 1. * k}, 0));
    }
    const BodyId box = s.add(s.dynamic(s.cube(0.6), {0, 0.2, 0}, {0.5, 0, 0.4}));
    s.run(120);
    EXPECT_LT(std::max(std::abs(s.position(box).x), std::abs(s.position(box).z)), 0.21);
    EXPECT_NEAR(s.position(box).y, 0.2, 0.005);
}

TYPED_TEST(Seams, ABallOnASeamFallsWhenTheTileUnderItGoes) {
    using R = TypeParam;
    Stage<R> s;
    const BodyId under = s.add(s.fixed(s.cube(1), {-0.5, -0.5, 0}));
    s.add(s.fixed(s.cube(1), {0.5, -0.5, 0}));
    const BodyId ball = s.add(s.dynamic(s.ball(0.1), {-0.02, 0.1, 0}));
    s.run(60);
    EXPECT_TRUE(isNear(s.position(ball), {-0.02, 0.1, 0}, 0.001));
    s.world.remove(under);
    s.run(90);
    EXPECT_LT(s.position(ball).y, -1);
}

TYPED_TEST(Seams, ABodyThatOnlyPassesACornerIsNotDeflected) {
    using R = TypeParam;
    using S = Stage<R>;
    for (const Shape<R>& corner : {S::cube(1), S::meshBox(1, 1, 1), S::ball(0.5)}) {
        for (const Shape<R>& shape : {S::ball(0.25), S::cube(0.5), Shape<R>(Cylinder<R>{R(0.25), R(0.5)})}) {
            for (const double speed : {0.5, 3., 12., 60.}) {
                for (const double clearance : {0.001, 0.01}) {
                    S s(0);
                    s.add(s.fixed(corner));
                    const BodyId body =
                        s.add(s.dynamic(shape, {-0.757 - speed / 20, 0.75 + clearance, 0}, {speed, 0, 0}));
                    s.run(speed < 1 ? 100 : 20);
                    EXPECT_TRUE(isNear(s.velocity(body), {speed, 0, 0}, 1e-3)) << clearance;
                }
            }
        }
    }
}

template <Number R>
BodyDef<R> ledge() {
    auto def = Stage<R>::fixed(Stage<R>::box(4, 0.2, 4), {0, -0.1, 0});
    def.colliders[0].oneWay = V{0, 1, 0};
    return def;
}

TYPED_TEST(OneWay, ABodyJumpsThroughFromBelowAndLandsOnTop) {
    using R = TypeParam;
    for (const Shape<R>& shape : {Stage<R>::cube(1), Stage<R>::ball(0.5)}) {
        Stage<R> s;
        s.add(ledge<R>());
        const BodyId body = s.add(s.dynamic(shape, {0, -1, 0}, {0, 8, 0}));
        s.run(40);
        EXPECT_NEAR(s.velocity(body).y, 8 - gravity * 40 / 60, 1e-3);
        s.run(120);
        EXPECT_TRUE(isNear(s.position(body), {0, 0.5, 0}, 0.01));
    }
}

TYPED_TEST(OneWay, ABodyThatGetsOnlyPartOfTheWayThroughFallsBackFreely) {
    using R = TypeParam;
    for (const double apex : {-0.3, 0.1, 0.45}) {
        Stage<R> s;
        s.add(ledge<R>());
        const double speed = std::sqrt(2 * gravity * (apex + 1));
        const BodyId body = s.add(s.dynamic(s.cube(1), {0, -1, 0}, {0, speed, 0}));
        s.run(90);
        EXPECT_NEAR(s.position(body).y, -1 + speed * 1.5 - gravity * 1.125, 0.05);
    }
}

TYPED_TEST(OneWay, ItsSidesAreOpen) {
    using R = TypeParam;
    Stage<R> s(0);
    s.add(ledge<R>());
    const BodyId body = s.add(s.dynamic(s.cube(1), {-3, 0.3, 0}, {4, 0, 0}));
    s.run(90);
    EXPECT_TRUE(isNear(s.position(body), {3, 0.3, 0}, 1e-3));
}

}  // namespace
}  // namespace samestep::level
