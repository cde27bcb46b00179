// The shapes that a collider can have. Each is centred on its own origin, and lengths are in metres.
#pragma once

#include <samestep/vector.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace samestep {

/// A ball.
template <Number R>
struct Sphere {
    /// From the centre to the surface.
    R radius = R(0.5);
};

/// A box along its own axes.
template <Number R>
struct Box {
    /// Full extents.
    Vec3<R> size{1, 1, 1};
};

/// A cylinder along Y with a half sphere on each end.
template <Number R>
struct Capsule {
    /// Of the cylinder and its caps.
    R radius = R(0.5);
    /// Between the centres of the caps, along Y.
    R height = 1;
};

/// A cylinder along Y with flat ends.
template <Number R>
struct Cylinder {
    /// From the axis to the side.
    R radius = R(0.5);
    /// Full, along Y.
    R height = 1;
};

/// The solid half-space below y = 0. It cannot be dynamic.
struct Plane {};

/// Corners counter-clockwise, seen from the side that collides.
using Triangle = std::array<std::uint32_t, 3>;

/// What a `CookedShape` is.
enum class CookedKind : std::uint8_t {
    /// A convex solid.
    Hull,
    /// A surface of triangles.
    Mesh,
    /// A grid of heights.
    Heightfield,
};

/// A hull of more corners keeps those that stick out most.
inline constexpr int maxHullVertices = 256;
/// For a heightfield too, which has two to a cell.
inline constexpr int maxMeshTriangles = 4'000'000;

/// Stands for no triangle.
inline constexpr std::uint32_t noTriangle = 0xffffffff;
/// As the material of a heightfield's cell, it leaves the cell out.
inline constexpr std::uint8_t hole = 255;

/// A change to a rectangle of a heightfield.
template <Number R>
struct HeightfieldEdit {
    /// The first sample, and the cell that starts at it.
    std::uint32_t column = 0, row = 0;
    /// How many there are in each row of the two lists.
    std::uint32_t columns = 1;
    /// New heights for samples. It may be empty.
    std::vector<R> heights;
    /// New materials for cells. It may be empty.
    std::vector<std::uint8_t> materials;
};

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
    /// Degenerate and repeated triangles are skipped. `materials` is empty, or has a number below 255 for each.
    static CookedShape mesh(std::span<const Vec3<R>> vertices, std::span<const Triangle> triangles,
                            std::span<const std::uint8_t> materials = {});
    /// `heights` holds rows along +Z, each of `columns` samples along +X. `materials` is empty, or has a number or
    /// `hole` for each cell, in the same order.
    static CookedShape heightfield(std::span<const R> heights, std::uint32_t columns, R spacing,
                                   std::span<const std::uint8_t> materials = {});
    /// A changed copy of a heightfield. It is cooked anew as a whole.
    CookedShape edited(const HeightfieldEdit<R>& edit) const;

    /// Which factory made it.
    CookedKind kind() const;
    /// The surface as it was cooked, for drawing. Only a heightfield's vertices keep the order they were given in.
    std::span<const Vec3<R>> vertices() const;
    /// Three places in `vertices` each.
    std::span<const Triangle> triangles() const;
    /// By place in `triangles`. Empty if it was given none.
    std::span<const std::uint8_t> triangleMaterials() const;

    /// Whether it has an inside: true of a hull, and of a mesh whose every edge has a triangle on both sides.
    bool isClosed() const;
    /// A hash of its content, equal on all machines.
    std::uint64_t key() const;

    /// For the library's own use. Games call the factories.
    explicit CookedShape(std::shared_ptr<const solver::Cooked<R>> data) : data_(std::move(data)) {}
    /// For the library's own use.
    const std::shared_ptr<const solver::Cooked<R>>& data() const { return data_; }

private:
    std::shared_ptr<const solver::Cooked<R>> data_;
};

/// Any shape that a collider can have.
template <Number R>
using Shape = std::variant<Sphere<R>, Box<R>, Capsule<R>, Cylinder<R>, Plane, CookedShape<R>>;

/// `shape` stretched along its own axes, or sheared, by any invertible matrix, which may mirror. A primitive stays one
/// where it can, and becomes a hull where it cannot.
template <Number R>
Shape<R> deformed(const Shape<R>& shape, const Mat3<R>& matrix);

/// A sphere, box, capsule, cylinder or plane on the number path `R`. Throws `Error` for a cooked shape, and for one
/// that is beyond the limits.
template <Number R>
Shape<R> convertPrimitive(const Shape<Float>& shape);

}  // namespace samestep
