// What cooking leaves of a hull, mesh or heightfield.
#pragma once

#include "solver/src/shapes/geometry.hpp"
#include "solver/src/shapes/grid.hpp"
#include "solver/src/shapes/triangle_tree.hpp"

#include <vector>

namespace samestep::solver {

/// A hull's corners in steps of two to the power of `-bits` from `origin`, which is counted in the same steps.
struct HullGrid {
    /// No coordinate is larger, so that a triple product of differences fits 128 bits and a cross product 64.
    static constexpr std::int32_t reach = 1 << 29;

    int bits = 0;
    std::array<std::int64_t, 3> origin{};
    std::vector<GridPoint> points;
};

/// A face with more corners is thinned out for clipping.
inline constexpr int maxFaceCorners = 32;

template <Number R>
struct Hull {
    struct Face {
        Vec3<R> normal;
        R offset;
        /// A range of `corners`, counter-clockwise.
        std::uint16_t first = 0, count = 0;
    };
    /// An edge as seen from one of its ends.
    struct Spoke {
        Vec3<R> direction;
        std::array<std::uint16_t, 2> faces{};
    };

    /// Its points match the vertices one for one.
    HullGrid grid;
    std::vector<Face> faces;
    std::vector<std::uint8_t> corners;
    /// Those of vertex `v` run from `firstSpoke[v]` to `firstSpoke[v + 1]`.
    std::vector<Spoke> spokes;
    std::vector<std::uint16_t> firstSpoke;
    ShapeMass<R> mass;
    /// Of balls about the centre of mass.
    R innerRadius, outerRadius;
};

inline constexpr double bendStep = 0x1p-13;
/// The triangle has a corner on a border, or on a ridge of more than 1.8 degrees.
inline constexpr std::uint8_t sharp = 255;

/// A triangle by its corners, counter-clockwise about its unit normal.
template <Number R>
struct Facet {
    std::array<Vec3<R>, 3> corners;
    Vec3<R> normal;
};

template <Number R>
struct Cooked : std::enable_shared_from_this<Cooked<R>> {
    ShapeKind kind = ShapeKind::Hull;
    std::uint64_t key = 0;
    std::vector<Vec3<R>> vertices;
    std::vector<Triangle> triangles;
    Bounds<R> bounds;

    Hull<R> hull;

    // Meshes and heightfields.
    std::vector<Vec3<R>> normals;
    /// By triangle: the sine of the most by which the surface falls away around it, in steps of `bendStep`, or `sharp`.
    std::vector<std::uint8_t> bends;
    TriangleTree tree;
    /// Whether every edge has a triangle on both sides, so that there is an inside.
    bool closed = false;
    /// By triangle. Empty if none were given.
    std::vector<std::uint8_t> materials;

    // Heightfields, whose vertices are their samples in order.
    std::uint32_t columns = 0;
    R spacing, cellsPerMetre;
    /// Two for each cell, row by row. Those of a hole are `noTriangle`.
    std::vector<std::uint32_t> cellTriangles;
    /// As given.
    std::vector<std::uint8_t> cellMaterials;

    Facet<R> facet(std::uint32_t index) const {
        const Triangle& triangle = triangles[index];
        return {{vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]}, normals[index]};
    }

    /// The index of a hull's vertex that is farthest along a unit vector.
    std::size_t supportVertex(const Vec3<R>& direction) const {
        const std::int64_t x = roughSteps(direction.x), y = roughSteps(direction.y), z = roughSteps(direction.z);
        // The index rides in the low byte of the height, so that the loop is a plain maximum with no branch.
        std::int64_t best = std::numeric_limits<std::int64_t>::min(), index = 0;
        for (const GridPoint& point : hull.grid.points) {
            best = std::max(best, ((x * point[0] + y * point[1] + z * point[2]) & ~std::int64_t{0xff}) | index++);
        }
        return static_cast<std::size_t>(best & 0xff);
    }
};

}  // namespace samestep::solver
