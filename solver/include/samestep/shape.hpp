// The shapes that a collider can have. Each is centred on its own origin, and lengths are in metres.
#pragma once

#include <samestep/vector.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>

namespace samestep {

template <Number R>
struct Sphere {
    R radius = R(0.5);
};

template <Number R>
struct Box {
    /// Full extents.
    Vec3<R> size{1, 1, 1};
};

template <Number R>
struct Capsule {
    R radius = R(0.5);
    /// Between the centres of the caps, along Y.
    R height = 1;
};

template <Number R>
struct Cylinder {
    R radius = R(0.5);
    /// Full, along Y.
    R height = 1;
};

/// The solid half-space below y = 0. It cannot be dynamic.
struct Plane {};

/// Corners counter-clockwise, seen from the side that collides.
using Triangle = std::array<std::uint32_t, 3>;

enum class CookedKind : std::uint8_t { Hull, Mesh, Heightfield };

/// A hull of more corners keeps those that stick out most.
inline constexpr int maxHullVertices = 256;
/// For a heightfield too, which has two to a cell.
inline constexpr int maxMeshTriangles = 4'000'000;

namespace solver {
template <Number R>
struct Cooked;
}

/// A hull, mesh or heightfield, prepared once and immutable. Copies share it, across bodies, worlds and threads.
/// The factories throw `Error` for bad input.
template <Number R>
class CookedShape {
public:
    /// The convex hull of a cloud; inner and repeated points are fine.
    static CookedShape hull(std::span<const Vec3<R>> points);
    /// Degenerate and repeated triangles are skipped.
    static CookedShape mesh(std::span<const Vec3<R>> vertices, std::span<const Triangle> triangles);
    /// `heights` holds rows along +Z, each of `columns` samples along +X.
    static CookedShape heightfield(std::span<const R> heights, std::uint32_t columns, R spacing);

    CookedKind kind() const;
    /// The surface as it was cooked, for drawing. Only a heightfield's vertices keep the order they were given in.
    std::span<const Vec3<R>> vertices() const;
    std::span<const Triangle> triangles() const;

    explicit CookedShape(std::shared_ptr<const solver::Cooked<R>> data) : data_(std::move(data)) {}
    const std::shared_ptr<const solver::Cooked<R>>& data() const { return data_; }

private:
    std::shared_ptr<const solver::Cooked<R>> data_;
};

template <Number R>
using Shape = std::variant<Sphere<R>, Box<R>, Capsule<R>, Cylinder<R>, Plane, CookedShape<R>>;

}  // namespace samestep
