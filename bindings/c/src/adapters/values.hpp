// Plain structs that stand for the values which other languages cannot hold as C++ does.
#pragma once

#include <samestep/capability.hpp>
#include <samestep/error.hpp>
#include <samestep/queries.hpp>
#include <samestep/shape.hpp>

namespace samestep::c {

/// The types of shape.
enum class ShapeType : std::uint8_t {
    /// Has a `radius`.
    Sphere,
    /// Has a `size`.
    Box,
    /// Has a `radius`, and a `height` between the centres of its caps, along Y.
    Capsule,
    /// Has a `radius` and a `height`, along Y.
    Cylinder,
    /// The solid half-space below y = 0.
    Plane,
    /// The convex hull of `points`.
    Hull,
    /// Has `vertices` and `triangles`.
    Mesh,
    /// Is `cooked`, as a heightfield has to be.
    Cooked,
};

/// Members that its type has no use for are ignored. One that is read back is a primitive, a hull with its
/// `triangles` too, or a mesh.
template <Number R>
struct ShapeData {
    ShapeType type = ShapeType::Sphere;
    R radius = R(0.5), height = 1;
    /// The full extents.
    Vec3<R> size{1, 1, 1};
    std::vector<Vec3<R>> points, vertices;
    /// Counter-clockwise from the side that collides.
    std::vector<Triangle> triangles;
    /// Empty, or a place in the collider's `materials` for each triangle.
    std::vector<std::uint8_t> materials;
    /// Is prepared once, and shared by all who use it.
    const CookedShape<R>* cooked = nullptr;
};

template <Number R>
ShapeData<R> toProxy(const Shape<R>& shape);
template <Number R>
Shape<R> fromProxy(const ShapeData<R>& data);

/// What a value holds for. With none of the three, it is the world.
struct ScopeData {
    LevelId level;
    ZoneId zone;
    BodyId body;
};

ScopeData toProxy(const Scope& scope);
Scope fromProxy(const ScopeData& data);

/// A refusal that was kept, and not thrown.
struct Failure {
    ErrorCode code = ErrorCode::Io;
    std::string message;
};

Failure toProxy(const Error& error);

/// The primitives that can be fitted.
enum class Primitive : std::uint8_t {
    Box,
    Sphere,
    Capsule,
    Cylinder,
};

/// A simple shape that encloses the points. It is snug, but not always the smallest.
template <Number R>
PlacedShape<R> fit(Primitive type, std::span<const Vec3<R>> points);

}  // namespace samestep::c
