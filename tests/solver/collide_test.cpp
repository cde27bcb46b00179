#include "solver/src/collision/collide.hpp"

#include "tests/solver/reference.hpp"

#include <cmath>

namespace samestep::solver::reference {
namespace {

constexpr double margin = 0.02;

struct Contact {
    /// The point is in world space, on the first shape.
    Vector normal, point;
    double separation;
};

struct Contacts {
    std::vector<Contact> all;
    int patches;
    double gap;
    std::uint32_t hint;

    const Contact& deepest() const {
        return *std::min_element(all.begin(), all.end(),
                                 [](const Contact& a, const Contact& b) { return a.separation < b.separation; });
    }
};

template <Number R>
Contacts contactsOf(const Placed<R>& a, const Placed<R>& b, std::uint32_t hint = 0) {
    Collision<R> collision;
    collision.hint = hint;
    collide(a.geometry, a.pose, b.geometry, b.pose, R(margin), collision);
    Contacts contacts{{}, collision.count, collision.gap.toDouble(), collision.hint};
    for (Patch<R>& patch : std::span(collision.patches).first(static_cast<std::size_t>(collision.count))) {
        for (const PatchPoint<R>& point : pointsOf(patch)) {
            contacts.all.push_back(
                {plain(patch.normal), plain(a.pose.position + point.position), point.separation.toDouble()});
        }
    }
    return contacts;
}

template <Number R>
Contacts contactsOf(const Solid& a, const Solid& b) {
    return contactsOf(Placed<R>(a), Placed<R>(b));
}

/// A sharp edge that has sunk in has a way out on each side, and the search may find the longer.
void expectNoBetterNormalNearby(const Solid& a, const Solid& b, const Vector& normal, double noise) {
    Random random;
    for (int i = 0; i < 200; ++i) {
        ASSERT_LE(gapAlong(a, b, normalized(normal + randomDirection(random) * Float(0.001))),
                  gapAlong(a, b, normal) + noise);
    }
    EXPECT_GT(gapAlong(a, b, normal), -std::min(a.size(), b.size()) / 20);
}

/// `expected` is their true separation, and `size` that of the smaller.
void expectAgreement(const Contacts& found, const Solid& a, const Solid& b, double expected, double size) {
    const bool searched = a.kind == ShapeKind::Cylinder || b.kind == ShapeKind::Cylinder;
    const double noise = 3e-5 + 2e-8 * (a.size() + b.size()), slack = noise + std::min(0.001, size / 200);
    if (found.all.empty()) {
        // Boxes leave out corners that are still apart and over no face.
        EXPECT_GT(expected, a.kind == ShapeKind::Box && b.kind == ShapeKind::Box
                                ? -noise
                                : margin - slack - (searched ? size / 100 : 0));
        if (!searched) {
            EXPECT_LE(found.gap, std::max(expected, 0.0) + noise);
        }
        return;
    }
    const Contact& deepest = found.deepest();
    EXPECT_NEAR(length(deepest.normal).toDouble(), 1, 1e-8);
    // With a patch of several points, the deepest may be left out for one that is all but as deep and farther out.
    const double spread = found.all.size() > 1 ? size / 500 : 0;
    if (a.kind != ShapeKind::Plane && b.kind != ShapeKind::Plane) {
        const double along = gapAlong(a, b, deepest.normal);
        if (along < std::min(expected, 0.0) - slack) expectNoBetterNormalNearby(a, b, deepest.normal, noise);
        EXPECT_GE(deepest.separation, along - slack);
        if (searched) expected = std::max(expected, along);
    }
    if (expected < 0) {
        EXPECT_LE(deepest.separation, expected + slack + spread);
    }
    // Both ends of a lying capsule share one normal, which may be 6 degrees from an end's own.
    const auto radiusOf = [](const Solid& solid) {
        return solid.kind == ShapeKind::Capsule ? solid.extent.x.toDouble() : 0;
    };
    const double askew =
        found.all.size() > 1 && radiusOf(a) + radiusOf(b) > 0 ? (radiusOf(a) + radiusOf(b) + margin) / 10 : 0;
    for (const Contact& contact : found.all) {
        EXPECT_LE(contact.separation, margin + noise);
        const double astray =
            slack + askew + std::abs(contact.separation - expected) / 2 + std::max(-deepest.separation, 0.0);
        EXPECT_NEAR(a.distanceTo(contact.point), 0, astray);
        EXPECT_NEAR(b.distanceTo(contact.point + contact.normal * Float(contact.separation)), 0, astray);
    }
}

template <Number R>
void compareRandomPairs(ShapeKind first, ShapeKind second, unsigned rounds, double largest) {
    for (unsigned round = 0; round < rounds && !testing::Test::HasFailure(); ++round) {
        SCOPED_TRACE(testing::Message() << "kinds " << static_cast<int>(first) << " and " << static_cast<int>(second)
                                        << ", round " << round);
        Random random{round};
        const double size = randomSize(random, 0.01, 100);
        const Solid a = randomSolid(random, first, size);
        Solid b = randomSolid(random, second, round % 2 == 0 ? size : randomSize(random, size, largest));
        b.pose.position = randomDirection(random) * Float(between(random, 0, 0.6) * b.size());
        const std::array separations{0.0, -size / 1000, -size / 100, between(random, 0, margin), margin + size / 10};
        moveTo(separations[random.below(separations.size())], a, b);
        const double expected = gapBetween(a, b).separation;
        const Placed<R> placedA(a), placedB(b);
        const Contacts cold = contactsOf(placedA, placedB);
        expectAgreement(cold, a, b, expected, size);
        expectAgreement(contactsOf(placedA, placedB, cold.hint), a, b, expected, size);
        expectAgreement(contactsOf(placedB, placedA, static_cast<std::uint32_t>(random.next())), b, a, expected, size);
    }
}

template <class R>
class Collide : public testing::Test {};
TYPED_TEST_SUITE(Collide, Paths);

TYPED_TEST(Collide, EveryConvexPairAgreesWithTheReferenceFromOneCentimetreToTenKilometres) {
    for (const ShapeKind first : convexKinds) {
        for (const ShapeKind second : convexKinds) compareRandomPairs<TypeParam>(first, second, effort, 10'000);
        compareRandomPairs<TypeParam>(first, ShapeKind::Plane, effort, 100);
    }
}

TYPED_TEST(Collide, CoincidentShapesAreGivenAWayOut) {
    Random random{2};
    for (int round = 0; round < 200; ++round) {
        const Solid a = randomSolid(random, convexKinds[random.below(5)], randomSize(random, 0.01, 100));
        const Solid b = round % 2 == 0 ? a : randomSolid(random, convexKinds[random.below(5)], a.size());
        const Contacts found = contactsOf<TypeParam>(a, b);
        ASSERT_FALSE(found.all.empty()) << round;
        EXPECT_NEAR(length(found.deepest().normal).toDouble(), 1, 1e-8) << round;
        EXPECT_LT(found.deepest().separation, 0) << round;
        EXPECT_GE(gapAlong(a, b, found.deepest().normal), gapBetween(a, b).separation * 1.5) << round;
    }
}

TYPED_TEST(Collide, OnlyTheDifferenceOfThePositionsMatters) {
    Random random{3};
    for (int round = 0; round < 100; ++round) {
        Placed<TypeParam> a(randomSolid(random, convexKinds[random.below(5)], 1)),
            b(randomSolid(random, convexKinds[random.below(5)], 1));
        b.pose.position = {TypeParam(0.125), TypeParam(0.0625), 0};
        const Contacts here = contactsOf(a, b);
        for (auto* placed : {&a, &b}) placed->pose.position += {1'999'999, -1'999'999, 1'234'567};
        const Contacts there = contactsOf(a, b);
        ASSERT_EQ(here.all.size(), there.all.size());
        for (std::size_t i = 0; i < here.all.size(); ++i) {
            EXPECT_EQ(here.all[i].separation, there.all[i].separation);
            EXPECT_TRUE(here.all[i].normal == there.all[i].normal);
        }
    }
}

Solid cubeHull(double size) {
    std::vector<Vector> corners;
    for (int i = 0; i < 8; ++i) corners.push_back(Vector{i % 2 - 0.5, i / 2 % 2 - 0.5, (i >> 2) - 0.5} * Float(size));
    return hull(corners);
}

Solid lying(Solid solid) {
    solid.pose.axes = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}};
    return solid;
}

/// Each with the number of points it rests on. All are 1 m tall.
std::vector<std::pair<Solid, std::size_t>> restingShapes() {
    const Solid can = round(ShapeKind::Cylinder, 0.5, 1);
    return {{round(ShapeKind::Sphere, 0.5, 0), 1},
            {lying(round(ShapeKind::Capsule, 0.5, 1)), 2},
            {box({1, 1, 1}), 4},
            {cubeHull(1), 4},
            {can, 4},
            {lying(can), 2}};
}

double flat(double /*x*/, double /*z*/) { return 0; }

/// Coarse triangles on one side of x = 0 and fine ones on the other, sharing no vertex.
Solid floorWithTJunctions() {
    Solid coarse = terrain(1, 9, flat);
    const Solid fine = terrain(23, 0.4, flat);
    for (Vector& vertex : coarse.vertices) vertex.x -= 4.5;
    for (const Triangle& t : fine.triangles) coarse.triangles.push_back({t[0] + 4, t[1] + 4, t[2] + 4});
    for (const Vector& vertex : fine.vertices) coarse.vertices.push_back(vertex + Vector{4.6, 0, 0});
    return coarse;
}

TYPED_TEST(Collide, EveryShapeRestsSquarelyOnEveryGroundWhereverTheSeamsLie) {
    Solid slab = cubeHull(20);
    slab.pose.position.y = -10;
    Random random{4};
    for (const Solid& ground :
         {Solid{ShapeKind::Plane}, box({600, 2, 600}, {0, -1, 0}), round(ShapeKind::Cylinder, 15, 2, {0, -1, 0}), slab,
          terrain(12, 0.7, flat), terrain(80, 0.1, flat), floorWithTJunctions()}) {
        const Placed<TypeParam> placed(ground);
        for (auto [solid, points] : restingShapes()) {
            for (int round = 0; round < 30 && !this->HasFailure(); ++round) {
                const double sunk = round % 3 * 0.002, spread = round < 3 ? 0 : 1;
                solid.pose.position = {between(random, -spread, spread), 0.5 - sunk, between(random, -spread, spread)};
                if (round > 5) solid.pose.axes = toMatrix(Quat<Float>::fromAxisAngle({0, 1, 0}, 0.4)) * solid.pose.axes;
                SCOPED_TRACE(testing::Message()
                             << static_cast<int>(solid.kind) << " on " << static_cast<int>(ground.kind) << " of "
                             << ground.triangles.size() << ", round " << round);
                const Contacts found = contactsOf(Placed<TypeParam>(solid), placed);
                ASSERT_EQ(found.patches, 1);
                EXPECT_EQ(found.all.size(), points);
                Vector sum;
                for (const Contact& contact : found.all) {
                    EXPECT_LT(distance(contact.normal, {0, -1, 0}), 1e-6);
                    EXPECT_NEAR(contact.separation, -sunk, 1e-4);
                    sum += contact.point - solid.pose.position;
                }
                EXPECT_LT(distance(sum / Float(found.all.size()), {0, -0.5, 0}),
                          solid.kind == ShapeKind::Cylinder ? 0.12 : 0.006);
            }
        }
    }
}

TYPED_TEST(Collide, StackedBoxesAndCylindersTouchAtFourPoints) {
    for (const Solid& lower : {box({1, 1, 1}), cubeHull(1), round(ShapeKind::Cylinder, 0.5, 1)}) {
        for (const double shift : {0.0, 1e-5, 0.3}) {
            Solid upper = lower;
            upper.pose.position = {shift, 1, 0};
            const Contacts found = contactsOf<TypeParam>(lower, upper);
            ASSERT_EQ(found.all.size(), 4U);
            for (const Contact& contact : found.all) EXPECT_LT(distance(contact.normal, {0, 1, 0}), 1e-6);
        }
    }
}

TYPED_TEST(Collide, BoxesThatShareOnlyAnEdgeUseAFacesNormal) {
    const Contacts found = contactsOf<TypeParam>(box({1, 1, 1}), box({1, 1, 1}, {1, 1, 0}));
    ASSERT_EQ(found.all.size(), 2U);
    EXPECT_EQ(maxComponent(found.deepest().normal), 1);
}

TYPED_TEST(Collide, ACylinderLyingOnTheRimOfAWideOneHasBothEndsOnIt) {
    Solid roller = lying(round(ShapeKind::Cylinder, 0.1, 0.2, {14.8 * std::cos(0.39), 0.1, 14.8 * std::sin(0.39)}));
    EXPECT_EQ(contactsOf<TypeParam>(roller, round(ShapeKind::Cylinder, 15, 2, {0, -1, 0})).all.size(), 2U);
}

TYPED_TEST(Collide, EveryConvexShapeOnRoughGroundAgreesWithTheReference) {
    const Solid ground = terrain(4, 1, [](double x, double z) { return 0.3 * std::sin(2 * x) * std::cos(1.5 * z); });
    const std::vector<Solid> facets = ground.facets();
    const Placed<TypeParam> placed(ground);
    for (unsigned round = 0; round < 2 * effort && !this->HasFailure(); ++round) {
        SCOPED_TRACE(round);
        Random random{round};
        Solid solid = randomSolid(random, convexKinds[random.below(5)], randomSize(random, 0.05, 1.5));
        solid.pose.position = {between(random, -1, 1), 2, between(random, -1, 1)};
        const double wanted = between(random, -0.002, 0.002);
        double separation = 1;
        for (int step = 0; step < 6; ++step) {
            if (step > 0) solid.pose.position.y -= separation - wanted;
            separation = 10;
            const double bound = ground.distanceTo(solid.pose.position) + solid.size();
            for (const Solid& facet : facets) {
                if (facet.distanceTo(solid.pose.position) < bound)
                    separation = std::min(separation, gapBetween(solid, facet).separation);
            }
        }
        if (separation > margin / 2) continue;
        const Contacts found = contactsOf(Placed<TypeParam>(solid), placed);
        ASSERT_FALSE(found.all.empty());
        EXPECT_NEAR(found.deepest().separation, separation, 0.0015);
        for (const Contact& contact : found.all) {
            EXPECT_LT(contact.normal.y, -0.7);
            // A capsule's point is a radius from its axis along the normal, which is inside it if it slopes.
            const double inside = solid.kind == ShapeKind::Capsule ? solid.extent.x.toDouble() / 4 : 0;
            EXPECT_NEAR(solid.distanceTo(contact.point), -inside, 0.002 + inside);
            EXPECT_NEAR(ground.distanceTo(contact.point + contact.normal * Float(contact.separation)), 0, 0.002);
        }
    }
}

TYPED_TEST(Collide, AHeightfieldGivesTheSameDepthAsItsMesh) {
    using R = TypeParam;
    const Solid ground = terrain(9, 0.7, [](double x, double z) { return 0.2 * std::sin(2 * x + z); });
    std::vector<R> heights;
    for (const Vector& vertex : ground.vertices) heights.push_back(as<R>(vertex).y);
    const Placed<R> mesh(ground);
    Placed<R> field = mesh;
    field.shape = CookedShape<R>::heightfield(heights, 10, R(0.7));
    field.geometry = toGeometry(field.shape);
    Random random{5};
    for (int round = 0; round < 500; ++round) {
        const double radius = randomSize(random, 0.05, 3);
        const Placed<R> ball(reference::round(ShapeKind::Sphere, radius, 0,
                                              {between(random, -4, 4), radius + 0.1, between(random, -4, 4)}));
        const Contacts expected = contactsOf(ball, mesh), found = contactsOf(ball, field);
        ASSERT_EQ(found.all.empty(), expected.all.empty());
        if (found.all.empty()) continue;
        EXPECT_NEAR(found.deepest().separation, expected.deepest().separation, 0.001);
    }
}

TYPED_TEST(Collide, TheWallUnderALedgeDoesNotPushOffWhatRestsOnIt) {
    Solid ledge = cubeHull(4);
    ledge.kind = ShapeKind::Mesh;
    for (const double x : {1.7, 2.0, 2.3}) {
        const Contacts found = contactsOf<TypeParam>(box({1, 1, 1}, {x, 2.497, 0.2}), ledge);
        ASSERT_EQ(found.patches, 1);
        EXPECT_LT(distance(found.deepest().normal, {0, -1, 0}), 1e-6);
    }
}

TYPED_TEST(Collide, APoleSunkDeepInAMeshIsPushedUp) {
    const Contacts found = contactsOf<TypeParam>(box({0.05, 2, 0.05}, {0, 0.7, 0}), terrain(4, 1, flat));
    ASSERT_EQ(found.patches, 1);
    EXPECT_LT(distance(found.deepest().normal, {0, -1, 0}), 1e-6);
    EXPECT_NEAR(found.deepest().separation, -0.3, 1e-6);
}

TYPED_TEST(Collide, ATriangleCollidesOnlyFromItsFront) {
    EXPECT_EQ(contactsOf<TypeParam>(round(ShapeKind::Sphere, 0.5, 0, {0, -0.4, 0}), terrain(2, 1, flat)).patches, 0);
}

TYPED_TEST(Collide, ASpikeSunkInTheBottomOfAValleyIsHeld) {
    const Solid valley = terrain(2, 2, [](double x, double /*z*/) { return std::abs(x) / 2; });
    Solid spike = hull({{0, -0.5, 0}, {0.3, 0.5, 0}, {-0.2, 0.5, 0.3}, {-0.2, 0.5, -0.3}});
    spike.pose.position = {0, 0.495, 0.7};
    const Contacts found = contactsOf<TypeParam>(spike, valley);
    ASSERT_EQ(found.patches, 2);
    EXPECT_LT(found.deepest().separation, 0);
}

TYPED_TEST(Collide, ABallInAValleyTouchesBothSides) {
    const Solid valley = terrain(2, 2, [](double x, double /*z*/) { return std::abs(x); });
    EXPECT_EQ(contactsOf<TypeParam>(round(ShapeKind::Sphere, 0.5, 0, {0, 0.707, 0.3}), valley).patches, 2);
}

}  // namespace
}  // namespace samestep::solver::reference
