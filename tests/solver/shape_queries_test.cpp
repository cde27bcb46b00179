#include "solver/src/collision/cast.hpp"
#include "solver/src/collision/overlap.hpp"
#include "solver/src/collision/ray.hpp"
#include "tests/solver/reference.hpp"

#include <cmath>

namespace samestep::solver::reference {
namespace {

constexpr double never = 1e30;

double rough(double x, double z) { return 0.3 * std::sin(2 * x) * std::cos(1.5 * z); }
double flat(double /*x*/, double /*z*/) { return 0; }

/// Steps along a ray by the distance to the solid, until it is within `close`.
double march(const Solid& solid, const Vector& origin, const Vector& direction, double close, double limit) {
    for (double along = 0; along < limit;) {
        const double room = solid.distanceTo(origin + direction * Float(along));
        if (room < close) return along;
        along += room;
    }
    return never;
}

double separationOf(const Solid& a, const Solid& b) {
    if (b.kind != ShapeKind::Mesh) return gapBetween(a, b).separation;
    double least = never;
    for (const Solid& facet : b.facets()) least = std::min(least, gapBetween(a, facet).separation);
    return least;
}

template <Number R>
std::optional<RayHit<R>> shoot(const Placed<R>& target, const Vector& origin, const Vector& direction,
                               double limit = 1e7) {
    return castRay(target.geometry, target.pose, as<R>(origin), as<R>(direction), R(limit));
}

template <Number R>
std::optional<CastHit<R>> sweep(const Solid& moving, const Sweep<R>& along, const Placed<R>& target) {
    const Placed<R> placed(moving);
    return castShape(placed.geometry, placed.pose, along, target.geometry, target.pose);
}

template <Number R>
bool overlap(const Solid& a, const Solid& b) {
    const Placed<R> first(a), second(b);
    return overlaps(first.geometry, first.pose, second.geometry, second.pose);
}

Solid closedMesh(double size, const Vector& position = {}) {
    Solid solid = hull({{size, 0, 0}, {-size, 0, 0}, {0, size, 0}, {0, -size, 0}, {0, 0, size}, {0, 0, -size}});
    solid.kind = ShapeKind::Mesh;
    solid.pose.position = position;
    return solid;
}

/// Any kind of target: the convex ones, a plane or a small mesh.
Solid randomTarget(Random& random, double size) {
    const std::uint64_t kind = random.below(7);
    if (kind < 6) return randomSolid(random, static_cast<ShapeKind>(kind), size);
    Solid solid = closedMesh(size / 2);
    solid.pose.axes = randomAxes(random);
    return solid;
}

template <class R>
class ShapeQueries : public testing::Test {};
TYPED_TEST_SUITE(ShapeQueries, Paths);

TYPED_TEST(ShapeQueries, RaysAndPointsAgreeWithTheReferenceFromOneCentimetreToTenKilometres) {
    int hits = 0;
    for (std::uint64_t round = 0; round < 50 * effort && !this->HasFailure(); ++round) {
        SCOPED_TRACE(round);
        Random random{round};
        const double size = randomSize(random, 0.011, 10'000), noise = 1e-7 + size * 1e-6;
        const Solid solid = randomTarget(random, size);
        const Placed<TypeParam> placed(solid);
        const Vector aim = randomDirection(random) * Float(size * 0.3), direction = randomAxes(random).x;
        const Vector origin = aim - direction * Float(between(random, 0, 2 * size));
        Solid filled = solid;
        if (solid.kind == ShapeKind::Mesh) filled.kind = ShapeKind::Hull;
        const bool inside = filled.distanceTo(origin) < 0;
        EXPECT_EQ(contains(placed.geometry, placed.pose, as<TypeParam>(origin)), inside);

        const auto hit = shoot(placed, origin, direction, 3 * size);
        const double expected = inside ? never : march(solid, origin, direction, noise / 100, 3 * size);
        ASSERT_EQ(hit.has_value(), expected != never);
        if (!hit) continue;
        ++hits;
        const Vector point = origin + direction * Float(hit->distance.toDouble()), normal = plain(hit->normal);
        EXPECT_NEAR(hit->distance.toDouble(), expected, noise / -dot(normal, direction).toDouble());
        EXPECT_NEAR(filled.distanceTo(point + normal * Float(size)), size, noise);
    }
    EXPECT_GT(hits, 500);
}

TYPED_TEST(ShapeQueries, ARayFromAThousandKilometresIsAccurate) {
    for (const Solid& solid :
         {round(ShapeKind::Sphere, 0.01, 0), round(ShapeKind::Capsule, 0.01, 1), round(ShapeKind::Cylinder, 0.01, 1)}) {
        const auto hit = shoot(Placed<TypeParam>(solid), {-1e6, 0, 0.006}, {1, 0, 0});
        ASSERT_TRUE(hit);
        EXPECT_NEAR(hit->distance.toDouble(), 1e6 - 0.008, 1e-8);
        EXPECT_LT(distance(hit->normal, {-0.8, 0, 0.6}), 1e-6);
    }
}

TYPED_TEST(ShapeQueries, NoRaySlipsThroughTheCornersAndEdgesOfAMesh) {
    const Solid ground = terrain(16, 0.37, rough);
    const Placed<TypeParam> placed(ground);
    Random random{1};
    for (int round = 0; round < 5000; ++round) {
        const Triangle& t = ground.triangles[random.below(ground.triangles.size())];
        const Vector aim =
            ground.vertices[t[0]] + (ground.vertices[t[1]] - ground.vertices[t[0]]) * Float(round % 3 / 2.0);
        if (maxComponent(abs(aim)) > 2.9) continue;
        const Vector direction = normalized(randomDirection(random) * Float(round % 2 * 0.5) - Vector{0, 1, 0});
        const double away = randomSize(random, 1, 100'000);
        const auto hit = shoot(placed, aim - direction * Float(away), direction);
        ASSERT_TRUE(hit) << round;
        EXPECT_NEAR(hit->distance.toDouble(), away, 1e-4);
        EXPECT_FALSE(shoot(placed, aim + direction, -direction));
    }
}

TYPED_TEST(ShapeQueries, CastsStopWhereTheReferenceFindsTheSeparation) {
    using R = TypeParam;
    int hits = 0;
    for (std::uint64_t round = 0; round < 4 * effort && !this->HasFailure(); ++round) {
        SCOPED_TRACE(round);
        Random random{round};
        const double size = randomSize(random, 0.011, 100),
                     large = round % 2 == 0 ? size : randomSize(random, size, 10'000);
        const Solid target = randomTarget(random, large);
        Solid moving = randomSolid(random, convexKinds[random.below(5)], size);
        const Vector direction = randomAxes(random).x, aim = randomDirection(random) * Float(large * 0.4);
        const double away = 3 * large, wanted = round % 3 == 0 ? size / 50 : 0;
        const auto separationAt = [&](double along) {
            moving.pose.position = aim + direction * Float(along - away);
            return separationOf(moving, target);
        };
        if (separationAt(0) < wanted) continue;
        const auto hit = sweep<R>(moving, {as<R>(direction), R(2 * away), R(wanted)}, Placed<R>(target));
        const double noise = 2e-5 + large * 1e-7;
        if (!hit) {
            for (int step = 1; step < 12; ++step) EXPECT_GT(separationAt(away * step / 6), wanted - large / 100);
            continue;
        }
        ++hits;
        EXPECT_FALSE(hit->startedInOverlap);
        // No separation is more than the distance, and none along one normal is less than the true one.
        EXPECT_LE(separationAt(hit->distance.toDouble()), wanted + noise);
        EXPECT_NEAR(-moving.reach(-plain(hit->normal)) - dot(plain(hit->point), plain(hit->normal)).toDouble(), wanted,
                    noise);
        EXPECT_NEAR(target.distanceTo(plain(hit->point) + plain(hit->normal) * Float(size)), size, noise + size * 1e-4);
        EXPECT_NEAR(moving.distanceTo(plain(hit->point)), wanted, 10 * noise);
        EXPECT_LT(dot(plain(hit->normal), direction), 0);
    }
    EXPECT_GT(hits, 50);
}

TYPED_TEST(ShapeQueries, ACastSlidesOverTheFloorOfAMeshAndFindsItsWall) {
    using R = TypeParam;
    const Placed<R> room(terrain(12, 1, [](double x, double /*z*/) { return x > 4.5 ? 1000.0 : 0.0; }));
    for (const double height : {0.51, 0.5, 0.49}) {
        for (const Solid& moving :
             {round(ShapeKind::Sphere, 0.5, 0, {-4, height, 0.3}), box({1, 1, 1}, {-4, height, 0.3})}) {
            const auto hit = sweep<R>(moving, {{1, 0, 0}, 20, R(0.01), true}, room);
            ASSERT_TRUE(hit);
            EXPECT_NEAR(hit->distance.toDouble(), 7.49, 0.002);
            const auto stuck = sweep<R>(moving, {{1, 0, 0}, 20, R(0.01)}, room);
            ASSERT_TRUE(stuck);
            EXPECT_EQ(stuck->distance, 0);
            EXPECT_EQ(stuck->startedInOverlap, height < 0.5);
        }
    }
}

TYPED_TEST(ShapeQueries, ACastOntoAnEdgeReportsTheFaceThatOpposesIt) {
    using R = TypeParam;
    Solid step = hull({{0, 0, -2}, {0, 0, 2}, {4, 0, 0}, {0, -2, 0}}), mesh = step;
    mesh.kind = ShapeKind::Mesh;
    for (const Solid& target : {box({4, 2, 4}, {2, -1, 0}), step, mesh}) {
        const auto hit = sweep<R>(round(ShapeKind::Sphere, 0.5, 0, {-0.4, 2, 0}), {{0, -1, 0}, 5}, Placed<R>(target));
        ASSERT_TRUE(hit);
        EXPECT_NEAR(hit->distance.toDouble(), 1.7, 1e-4);
        EXPECT_LT(distance(hit->normal, {-0.8, 0.6, 0}), 1e-3);
        EXPECT_LT(distance(hit->faceNormal, {0, 1, 0}), 1e-6);
    }
}

TYPED_TEST(ShapeQueries, ACastPassesThroughTheBackOfATriangle) {
    EXPECT_FALSE(sweep<TypeParam>(box({1, 1, 1}, {0, -2, 0}), {{0, 1, 0}, 5}, Placed<TypeParam>(terrain(4, 1, flat))));
}

TYPED_TEST(ShapeQueries, OverlapsAndClosestPointsAgreeWithTheReference) {
    using R = TypeParam;
    for (std::uint64_t round = 0; round < 5 * effort && !this->HasFailure(); ++round) {
        SCOPED_TRACE(round);
        Random random{round};
        const double size = randomSize(random, 0.011, 100), noise = 1e-6 + size * 1e-4;
        const Solid b = randomTarget(random, size);
        Solid a = randomSolid(random, convexKinds[random.below(5)], size);
        a.pose.position = randomDirection(random) * Float(between(random, 0.4, 1.2) * size);
        const double expected = separationOf(a, b);
        const Placed<R> first(a), second(b);
        const auto found = closestPoints(second.geometry, second.pose, first.geometry, first.pose, R(10 * size));
        ASSERT_TRUE(found);
        EXPECT_EQ(overlap<R>(a, b), found->distance < 0);
        if (found->distance < 0) {
            EXPECT_LT(expected, noise);
            continue;
        }
        EXPECT_GE(found->distance.toDouble(), expected - noise);
        EXPECT_NEAR(b.distanceTo(plain(found->onA)), 0, noise);
        EXPECT_NEAR(a.distanceTo(plain(found->onB)), 0, noise);
        EXPECT_FALSE(
            closestPoints(first.geometry, first.pose, second.geometry, second.pose, found->distance - R(noise)));
    }
}

TYPED_TEST(ShapeQueries, AMeshOverlapsWhatCrossesItOrLiesInsideIt) {
    EXPECT_TRUE(overlap<TypeParam>(closedMesh(5), box({1, 1, 1})));
    EXPECT_TRUE(overlap<TypeParam>(closedMesh(1), closedMesh(5)));
    EXPECT_TRUE(overlap<TypeParam>(closedMesh(5), closedMesh(1)));
    EXPECT_TRUE(overlap<TypeParam>(closedMesh(1, {0.2, -0.8, 0.1}), terrain(4, 1, flat)));
    EXPECT_FALSE(overlap<TypeParam>(closedMesh(1, {0.2, -1.2, 0.1}), terrain(4, 1, flat)));
    EXPECT_FALSE(overlap<TypeParam>(closedMesh(1), closedMesh(1, {0.8, 0.8, 0.8})));
    EXPECT_TRUE(overlap<TypeParam>(closedMesh(1, {0, 0.9, 0}), Solid{ShapeKind::Plane}));
    EXPECT_FALSE(overlap<TypeParam>(closedMesh(1, {0, 1.1, 0}), Solid{ShapeKind::Plane}));
}

}  // namespace
}  // namespace samestep::solver::reference
