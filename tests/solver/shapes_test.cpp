#include <samestep/error.hpp>
#include <samestep/fit.hpp>

#include "solver/src/collision/ray.hpp"
#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooked.hpp"
#include "tests/solver/reference.hpp"

#include <cmath>
#include <functional>

namespace samestep::solver::reference {
namespace {

constexpr double turn = 6.283185307179586;

/// Points all over and inside a box, many of them in line and in plane.
std::vector<Vector> lattice(const Vector& size, const Pose<Float>& pose = {}) {
    std::vector<Vector> points;
    for (int i = 0; i < 125; ++i) {
        const Vector cell{i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
        points.push_back(pose.position + pose.axes * scaled(cell, size / Float(4)));
    }
    return points;
}

template <Number R>
CookedShape<R> hullOfPoints(const std::vector<Vector>& points) {
    return CookedShape<R>::hull(as<R>(points));
}

template <Number R>
std::vector<CookedShape<R>> oneOfEachKind() {
    const Solid ground = terrain(3, 0.7, [](double x, double z) { return x * z; });
    const std::vector<R> heights{0, 1, 2, 3, 5, 4};
    return {hullOfPoints<R>(ground.vertices), CookedShape<R>::mesh(as<R>(ground.vertices), ground.triangles),
            CookedShape<R>::heightfield(heights, 3, 2)};
}

void expectRefusal(const std::function<void()>& call, const std::string& place, const std::string& cause) {
    try {
        call();
        ADD_FAILURE() << "accepted: " << place << ", " << cause;
    } catch (const Error& error) {
        EXPECT_EQ(error.place(), place);
        EXPECT_NE(error.cause().find(cause), std::string::npos) << error.what();
    }
}

template <class R>
class Shapes : public testing::Test {};
TYPED_TEST_SUITE(Shapes, Paths);

TYPED_TEST(Shapes, AHullHoldsItsCloudAndIsClosed) {
    Random random{1};
    for (int round = 0; round < 60; ++round) {
        const double size = randomSize(random, 0.02, 5000);
        std::vector<Vector> cloud(random.between<std::size_t>(12, 120));
        for (Vector& point : cloud) point = randomDirection(random) * Float(size * between(random, 0.5, 1));
        const auto shape = hullOfPoints<TypeParam>(cloud);
        EXPECT_EQ(shape.triangles().size(), 2 * shape.vertices().size() - 4);
        Solid solid{ShapeKind::Hull, {}, {}, {shape.triangles().begin(), shape.triangles().end()}};
        for (const auto& vertex : shape.vertices()) solid.vertices.push_back(plain(vertex));
        for (const Vector& point : cloud) ASSERT_LT(solid.distanceTo(point), size * 1e-5);
    }
}

TYPED_TEST(Shapes, ATurnedLatticeCooksToEightCornersAndSixFaces) {
    Random random{2};
    for (int round = 0; round < 30; ++round) {
        const auto shape = hullOfPoints<TypeParam>(lattice({1, 2, 3}, {randomDirection(random), randomAxes(random)}));
        EXPECT_EQ(shape.vertices().size(), 8U);
        EXPECT_EQ(shape.data()->hull.faces.size(), 6U);
    }
}

TYPED_TEST(Shapes, AHullOfTooManyCornersIsSimplified) {
    Random random{3};
    std::vector<Vector> cloud(5000);
    for (Vector& point : cloud) point = randomDirection(random);
    const auto shape = hullOfPoints<TypeParam>(cloud);
    EXPECT_EQ(shape.vertices().size(), std::size_t{maxHullVertices});
    EXPECT_GT(innerRadiusOf(toGeometry<TypeParam>(shape)).toDouble(), 0.98);
}

TYPED_TEST(Shapes, TheOrderOfTheInputChangesNothing) {
    using R = TypeParam;
    Solid ground = terrain(9, 0.7, [](double x, double z) { return std::sin(x * z); });
    const auto keys = [&] {
        return std::pair{keyOf(*hullOfPoints<R>(ground.vertices).data()),
                         keyOf(*CookedShape<R>::mesh(as<R>(ground.vertices), ground.triangles).data())};
    };
    const auto before = keys();
    std::reverse(ground.vertices.begin(), ground.vertices.end());
    for (Triangle& t : ground.triangles) t = {99 - t[1], 99 - t[2], 99 - t[0]};
    EXPECT_EQ(keys(), before);
}

TYPED_TEST(Shapes, AMeshIsWeldedAndLosesDegenerateAndRepeatedTriangles) {
    const std::vector<Vec3<TypeParam>> vertices{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {2, 0, 0}, {0, 0, 0}};
    const std::vector<Triangle> triangles{{0, 1, 2}, {1, 2, 4}, {0, 0, 1}, {0, 2, 3}};
    const auto shape = CookedShape<TypeParam>::mesh(vertices, triangles);
    EXPECT_EQ(shape.kind(), CookedKind::Mesh);
    EXPECT_EQ(shape.vertices().size(), 3U);
    EXPECT_EQ(shape.triangles().size(), 1U);
}

TYPED_TEST(Shapes, AHeightfieldIsCentredAndSplitFromPlusXToPlusZ) {
    using R = TypeParam;
    const std::vector<R> heights{0, 2, 4, 0};
    const Shape<R> field = CookedShape<R>::heightfield(heights, 2, 2);
    const auto heightAt = [&](R x, R z) {
        return 9 - castRay<R>(toGeometry(field), {}, {x, 9, z}, {0, -1, 0}, 20).value().distance.toDouble();
    };
    EXPECT_NEAR(heightAt(1, -1), 2, 1e-8);
    EXPECT_NEAR(heightAt(-1, 1), 4, 1e-8);
    EXPECT_NEAR(heightAt(0, 0), 3, 1e-8);
}

TYPED_TEST(Shapes, MassPropertiesFollowTheFormulasFromOneCentimetreToAHundredMetres) {
    using R = TypeParam;
    for (const double s : {0.01, 1.0, 33.0}) {
        const auto expectMass = [&](const Shape<R>& shape, double volume, const Vector& inertiaPerMass,
                                    const Vector& center = {}) {
            const ShapeMass<R> mass = shapeMassOf(toGeometry(shape));
            EXPECT_NEAR(mass.volume.toDouble() / (1000 * s * s * s), volume, volume * 1e-5);
            EXPECT_LT(distance(mass.center, center), s * 1e-6);
            const Mat3<Float> expected{{inertiaPerMass.x, 0, 0}, {0, inertiaPerMass.y, 0}, {0, 0, inertiaPerMass.z}};
            for (int i = 0; i < 3; ++i)
                EXPECT_LT(distance(plain(mass.inertiaPerMass[i]) / Float(1e4 * s * s), expected[i]), 1e-5);
        };
        const Vector size{s, 2 * s, 3 * s}, slab{13 / 12.0, 10 / 12.0, 5 / 12.0};
        expectMass(Sphere<R>{R(s)}, turn * 2 / 3, {0.4, 0.4, 0.4});
        expectMass(Box<R>{as<R>(size)}, 6, slab);
        expectMass(hullOfPoints<R>(lattice(size, {size})), 6, slab, size);
        expectMass(Cylinder<R>{R(s), R(2 * s)}, turn, {7 / 12.0, 0.5, 7 / 12.0});
        // A shaft with three fifths of the mass, and two caps whose centres are 11/8 from the middle.
        const double across = 0.6 * 7 / 12 + 0.4 * (83 / 320.0 + 121 / 64.0);
        expectMass(Capsule<R>{R(s), R(2 * s)}, turn * 5 / 3, {across, 0.6 * 0.5 + 0.4 * 0.4, across});
    }
}

TYPED_TEST(Shapes, BoundsAreTightAndTheRadiiEncloseAndFit) {
    using R = TypeParam;
    Random random{4};
    for (int round = 0; round < 200; ++round) {
        const Solid solid = randomSolid(random, convexKinds[random.below(5)], randomSize(random, 0.011, 10'000));
        const Placed<R> placed(solid);
        const Bounds<R> bounds = boundsOf(placed.geometry, placed.pose);
        const double noise = 1e-8 + solid.size() * 1e-7;
        for (int i = 0; i < 3; ++i) {
            EXPECT_NEAR(bounds.upper[i].toDouble(), solid.reach(Mat3<Float>{}[i]), noise);
            EXPECT_NEAR(-bounds.lower[i].toDouble(), solid.reach(-Mat3<Float>{}[i]), noise);
        }
        EXPECT_GE(reachFrom<R>(placed.geometry, {}).toDouble(), solid.reach(randomDirection(random)) - noise);
        const Vector center = solid.pose.axes * plain(shapeMassOf(placed.geometry).center);
        EXPECT_NEAR(innerRadiusOf(placed.geometry).toDouble(), -solid.distanceTo(center), noise);
    }
}

TYPED_TEST(Shapes, AStretchedPrimitiveStaysOneWhereItCan) {
    using R = TypeParam;
    const auto by = [](R x, R y, R z) { return Mat3<R>{{x, 0, 0}, {0, y, 0}, {0, 0, z}}; };
    EXPECT_EQ(std::get<Sphere<R>>(stretched<R>(Sphere<R>{1}, by(2, -2, 2))).radius, 2);
    EXPECT_EQ(std::get<Cylinder<R>>(stretched<R>(Cylinder<R>{1, 1}, by(2, 5, 2))).height, 5);
    EXPECT_TRUE((std::get<Box<R>>(stretched<R>(Box<R>{{1, 2, 3}}, {{0, 5, 0}, {-1, 0, 0}, {0, 0, 1}})).size ==
                 Vec3<R>{2, 5, 3}));
    for (const Shape<R>& shape : {Shape<R>(Sphere<R>{1}), {Capsule<R>{R(0.5), 1}}, {Cylinder<R>{1, 2}}}) {
        const Shape<R> oval = stretched(shape, by(1, 2, 3));
        EXPECT_EQ(toGeometry(oval).kind, ShapeKind::Hull);
        EXPECT_LT(distance(boundsOf<R>(toGeometry(oval), {}).upper,
                           scaled(plain(boundsOf<R>(toGeometry(shape), {}).upper), {1, 2, 3})),
                  1e-6);
    }
    const Shape<R> sheared = stretched<R>(Box<R>{}, {{1, 0, 0}, {1, 1, 0}, {0, 0, 1}});
    EXPECT_NEAR(shapeMassOf(toGeometry(sheared)).volume.toDouble(), 1000, 1e-4);
}

TYPED_TEST(Shapes, AMirroredSurfaceStillFacesUp) {
    using R = TypeParam;
    const std::vector<R> heights{0, 2, 0, 2};
    const Shape<R> mirrored =
        stretched<R>(CookedShape<R>::heightfield(heights, 2, 2), {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    const auto hit = castRay<R>(toGeometry(mirrored), {}, {R(0.5), 9, 0}, {0, -1, 0}, 20);
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->distance.toDouble(), 8.5, 1e-8);
}

TYPED_TEST(Shapes, ADecodedShapeIsTheSameShape) {
    for (const auto& shape : oneOfEachKind<TypeParam>()) {
        const auto copy = decodeShape<TypeParam>(encode(*shape.data()));
        EXPECT_EQ(keyOf(*copy.data()), keyOf(*shape.data()));
        EXPECT_TRUE(copy.data()->vertices == shape.data()->vertices);
        EXPECT_TRUE(copy.data()->triangles == shape.data()->triangles);
    }
}

TYPED_TEST(Shapes, DamagedBytesAreRefusedOrGiveAShapeThatCanBeUsed) {
    using R = TypeParam;
    Random random{5};
    for (const auto& shape : oneOfEachKind<R>()) {
        const std::vector<std::uint8_t> bytes = encode(*shape.data());
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            EXPECT_THROW(decodeShape<R>(std::span(bytes).first(i)), Error);
            std::vector<std::uint8_t> damaged = bytes;
            damaged[i] = static_cast<std::uint8_t>(random.next());
            try {
                const Shape<R> decoded = decodeShape<R>(damaged);
                EXPECT_LT(reachFrom<R>(toGeometry(decoded), {}), 20'000);
            } catch (const Error& error) {
                EXPECT_EQ(error.code(), ErrorCode::BadData);
            }
        }
    }
}

TYPED_TEST(Shapes, BadInputIsRefusedWithItsPlaceAndCause) {
    using R = TypeParam;
    using Cooker = CookedShape<R>;
    const std::vector<Vec3<R>> square{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}};
    const std::vector<Triangle> triangles{{0, 1, 2}, {1, 4, 2}};
    expectRefusal([] { toGeometry<R>(Sphere<R>{-1}); }, "radius", "5 mm to 5 km");
    expectRefusal([] { toGeometry<R>(Box<R>{{1, 20'000, 1}}); }, "size", "1 mm to 10 km");
    expectRefusal([] { toGeometry<R>(Cylinder<R>{1, 0}); }, "height", "1 mm");
    expectRefusal([] { Cooker::hull({}); }, "points", "empty");
    expectRefusal([&] { Cooker::hull(square); }, "points", "flat");
    expectRefusal([] { Cooker::hull(std::vector<Vec3<R>>(9)); }, "points", "flat");
    expectRefusal([] { hullOfPoints<R>({{}, {}, {0, 1e9, 0}, {}}); }, "points[2]", "within 10 km");
    expectRefusal([&] { Cooker::mesh(square, triangles); }, "triangles[1]", "index 4 is out of range");
    expectRefusal([&] { Cooker::mesh(square, {}); }, "triangles", "empty");
    expectRefusal([] { Cooker::heightfield(std::vector<R>(7), 3, 1); }, "heights", "ragged");
    expectRefusal([] { Cooker::heightfield(std::vector<R>(4), 0, 1); }, "heights", "at least 2 rows");
    expectRefusal([] { Cooker::heightfield(std::vector<R>(4), 2, 0); }, "spacing", "1 mm");
    expectRefusal([] { stretched<R>(Box<R>{}, {{1, 0, 0}, {}, {0, 0, 1}}); }, "scale", "zero");
    expectRefusal([] { fitBox<R>({}); }, "points", "no point");
}

TEST(Arithmetic, AUnitVectorIsRightToTheLastBitAtAnyLength) {
    Random random{7};
    for (int round = 0; round < 20'000; ++round) {
        const Vec3<Fixed> v = as<Fixed>(randomAxes(random).x * Float(randomSize(random, 1e-9, 2e9)));
        ASSERT_LT(distance(unit(v), normalized(plain(v))), 0x1p-31);
    }
    EXPECT_TRUE((unit(Vec3<Fixed>{0, Fixed(-0.7), 0}) == Vec3<Fixed>{0, -1, 0}));
}

template <Number R, class Primitive>
void expectFit(const Fitted<R, Primitive>& fitted, const std::vector<Vector>& points, double volume) {
    const Geometry<R> geometry = toGeometry<R>(fitted.shape);
    const Mat3<R> axes = toMatrix(fitted.rotation);
    const Solid solid{geometry.kind,
                      plain(geometry.extent),
                      {},
                      {},
                      {plain(fitted.position), {plain(axes.x), plain(axes.y), plain(axes.z)}}};
    for (const Vector& point : points) ASSERT_LT(solid.distanceTo(point), 1e-6);
    EXPECT_LT(shapeMassOf(geometry).volume.toDouble() / 1000, volume * 1.03);
}

TYPED_TEST(Shapes, AFittedShapeEnclosesItsPointsSnugly) {
    using R = TypeParam;
    Random random{6};
    for (int round = 0; round < 6; ++round) {
        const Pose<Float> pose{randomDirection(random), randomAxes(random)};
        std::vector<Vector> can, ball;
        for (int i = 0; i < 32; ++i) {
            can.push_back(pose.position + pose.axes * Vector{std::cos(turn * (i >> 1) / 16), i % 2 * 4 - 2,
                                                             std::sin(turn * (i >> 1) / 16)});
            ball.push_back(pose.position + randomDirection(random));
        }
        std::vector<Vector> pill = can;
        pill.insert(pill.end(), {pose.position + pose.axes.y * Float(3), pose.position - pose.axes.y * Float(3)});
        const std::vector<Vector> brick = lattice({1, 2, 3}, pose), stored = lattice({2, 0, 3}, pose);
        expectFit(fitBox<R>(as<R>(brick)), brick, 6);
        expectFit(fitBox<R>(as<R>(stored)), stored, 0.06);
        expectFit(fitSphere<R>(as<R>(ball)), ball, turn * 2 / 3);
        expectFit(fitCylinder<R>(as<R>(can)), can, turn * 2);
        expectFit(fitCapsule<R>(as<R>(pill)), pill, turn * 8 / 3);
    }
}

}  // namespace
}  // namespace samestep::solver::reference
