// A shape as the collision routines see it, and what a body needs to know of one.
#pragma once

#include <samestep/shape.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace samestep::solver {

enum class ShapeKind : std::uint8_t { Sphere, Capsule, Box, Cylinder, Hull, Plane, Mesh, Heightfield };

constexpr bool isCooked(ShapeKind kind) { return kind == ShapeKind::Hull || kind >= ShapeKind::Mesh; }

template <Number R>
struct Geometry {
    ShapeKind kind = ShapeKind::Sphere;
    /// Sphere: (radius, radius, radius). Capsule and cylinder: (radius, height / 2, radius). Box: half its size.
    Vec3<R> extent;
    const Cooked<R>* cooked = nullptr;
};

template <Number R>
struct Pose {
    Vec3<R> position;
    Mat3<R> axes;
};

template <Number R>
struct Bounds {
    Vec3<R> lower, upper;
};

/// At density 1. Inertia is divided by mass, so that neither a 1 cm nor a 100 m shape leaves the range of Fixed.
template <Number R>
struct ShapeMass {
    /// In litres.
    R volume;
    Vec3<R> center;
    /// The inertia tensor about `center` divided by the mass, in square centimetres.
    Mat3<R> inertiaPerMass;
};

/// Checks a shape against the limits for a static body, throwing `Error` with the key as its place ("radius").
/// The result points into `shape` if that is cooked.
template <Number R>
Geometry<R> toGeometry(const Shape<R>& shape);
template <Number R>
Shape<R> toShape(const Geometry<R>& geometry);

/// `shape` stretched along its own axes, or sheared: `stretch` is any invertible matrix and may mirror.
/// A primitive stays one where it can and becomes a hull where it cannot.
template <Number R>
Shape<R> stretched(const Shape<R>& shape, const Mat3<R>& stretch);
/// What a mesh or heightfield is replaced by on a dynamic body.
template <Number R>
CookedShape<R> hullOf(const Cooked<R>& surface);

/// Tight. A plane's reaches past the edge of the world wherever it is not bounded.
template <Number R>
Bounds<R> boundsOf(const Geometry<R>& geometry, const Pose<R>& pose);
/// For convex shapes but the plane.
template <Number R>
ShapeMass<R> shapeMassOf(const Geometry<R>& geometry);
/// The distance from `point`, in the shape's frame, to the farthest part of it. Not for the plane.
template <Number R>
R reachFrom(const Geometry<R>& geometry, const Vec3<R>& point);
/// The radius of a ball about the centre of mass that fits inside a convex shape; zero for the others.
template <Number R>
R innerRadiusOf(const Geometry<R>& geometry);

/// The hash of a cooked shape's encoding: never zero, and equal on all machines.
template <Number R>
std::uint64_t keyOf(const Cooked<R>& cooked);
template <Number R>
std::vector<std::uint8_t> encode(const Cooked<R>& cooked);
/// Gives a shape that behaves bit for bit as the encoded one did. Throws `Error` for bad bytes.
template <Number R>
CookedShape<R> decodeShape(std::span<const std::uint8_t> bytes);

}  // namespace samestep::solver
