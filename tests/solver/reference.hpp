// Slow, plain geometry in double precision, and the random shapes and poses that the tests compare with it.
#pragma once

#include "solver/src/shapes/geometry.hpp"

#include <samestep/random.hpp>

#include <gtest/gtest.h>

#include <vector>

namespace samestep::solver::reference {

using Vector = Vec3<Float>;
using Paths = testing::Types<Fixed, Float>;

/// Scales the number of random cases. The environment's SAMESTEP_TEST_EFFORT raises it for a longer search.
extern const unsigned effort;

inline constexpr std::array convexKinds{ShapeKind::Sphere, ShapeKind::Capsule, ShapeKind::Box, ShapeKind::Cylinder,
                                        ShapeKind::Hull};

/// A shape in its place. A triangle is a mesh of one.
struct Solid {
    ShapeKind kind = ShapeKind::Box;
    Vector extent;
    std::vector<Vector> vertices;
    std::vector<Triangle> triangles;
    Pose<Float> pose;

    double size() const;
    /// How far it reaches along a unit vector.
    double reach(const Vector& direction) const;
    /// Negative inside.
    double distanceTo(const Vector& point) const;
    std::vector<Solid> facets() const;
};

struct Gap {
    Vector normal;
    double separation = 0;
};

double gapAlong(const Solid& a, const Solid& b, const Vector& normal);
/// Tries every axis that two polytopes can have. With a cylinder it then searches, and may fall a little short.
Gap gapBetween(const Solid& a, const Solid& b);
/// Moves `b` the shortest way that gives about this separation.
void moveTo(double separation, const Solid& a, Solid& b);

double between(Random& random, double low, double high);
/// Spread evenly over the orders of magnitude.
double randomSize(Random& random, double low, double high);
Vector randomDirection(Random& random);
/// One in three is made of quarter turns, so that faces and edges are parallel.
Mat3<Float> randomAxes(Random& random);
/// No side is under 1 cm or over `size`.
Solid randomSolid(Random& random, ShapeKind kind, double size);
Solid box(const Vector& size, const Vector& position = {});
Solid round(ShapeKind kind, double radius, double height, const Vector& position = {});
Solid hull(const std::vector<Vector>& points);
/// A square of `cells` by `cells` about the origin.
Solid terrain(int cells, double spacing, double (*height)(double x, double z));

template <Number To, Number From>
Vec3<To> as(const Vec3<From>& v) {
    return {To(v.x.toDouble()), To(v.y.toDouble()), To(v.z.toDouble())};
}
template <Number R>
Vector plain(const Vec3<R>& v) {
    return as<Float>(v);
}
template <Number R>
std::vector<Vec3<R>> as(const std::vector<Vector>& points) {
    std::vector<Vec3<R>> result;
    for (const Vector& point : points) result.push_back(as<R>(point));
    return result;
}
template <Number R>
double distance(const Vec3<R>& a, const Vector& b) {
    return length(plain(a) - b).toDouble();
}

/// A solid as the library sees it.
template <Number R>
struct Placed {
    explicit Placed(const Solid& solid);

    Shape<R> shape;
    Geometry<R> geometry;
    Pose<R> pose;
};

}  // namespace samestep::solver::reference
