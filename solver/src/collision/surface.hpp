// Finding the triangles of a mesh or heightfield that matter.
#pragma once

#include "solver/src/collision/proximity.hpp"

namespace samestep::solver {

template <Number R>
Bounds<R> widened(const Bounds<R>& bounds, R by) {
    return {bounds.lower - Vec3<R>{by, by, by}, bounds.upper + Vec3<R>{by, by, by}};
}

template <Number R>
Bounds<R> boundsOf(const Facet<R>& facet) {
    const auto& corners = facet.corners;
    return {min(min(corners[0], corners[1]), corners[2]), max(max(corners[0], corners[1]), corners[2])};
}

/// Calls `visit(index)` for at least the triangles whose bounds meet `bounds`, until it returns true. Says if it did.
template <Number R, class Visit>
bool anyTriangleIn(const Cooked<R>& surface, const Bounds<R>& bounds, Visit visit) {
    if (surface.kind == ShapeKind::Heightfield) {
        // A few cells are quicker to find by their coordinates than through the tree.
        constexpr std::int64_t fewCells = 16;
        const auto columns = static_cast<std::int64_t>(surface.columns - 1);
        const auto rows = static_cast<std::int64_t>(surface.cellTriangles.size() / 2) / columns;
        const auto cell = [&](R offset) { return floorToInt(clamp(offset, -1, 20'000) * surface.cellsPerMetre); };
        // The rounding of `cellsPerMetre` adds up across the field.
        const Bounds<R> local = widened<R>({bounds.lower - surface.bounds.lower, bounds.upper - surface.bounds.lower},
                                           timesPowerOfTwo(surface.spacing, -16));
        const std::int64_t left = std::max<std::int64_t>(cell(local.lower.x), 0),
                           right = std::min(cell(local.upper.x), columns - 1);
        const std::int64_t back = std::max<std::int64_t>(cell(local.lower.z), 0),
                           front = std::min(cell(local.upper.z), rows - 1);
        if (left > right || back > front) return false;
        if ((right - left + 1) * (front - back + 1) <= fewCells) {
            for (std::int64_t row = back; row <= front; ++row) {
                for (std::int64_t i = 2 * (row * columns + left); i < 2 * (row * columns + right + 1); ++i) {
                    const std::uint32_t triangle = surface.cellTriangles[static_cast<std::size_t>(i)];
                    if (triangle != noTriangle && visit(triangle)) return true;
                }
            }
            return false;
        }
    }
    return surface.tree.any(GridBox::around(bounds), visit);
}

/// The same for `visit(facet)`, and for no more than those.
template <Number R, class Visit>
bool anyFacetIn(const Cooked<R>& surface, const Bounds<R>& bounds, Visit visit) {
    return anyTriangleIn(surface, bounds, [&](std::uint32_t index) {
        const Facet<R> facet = surface.facet(index);
        const Bounds<R> own = boundsOf(facet);
        return maxComponent(max(own.lower - bounds.upper, bounds.lower - own.upper)) <= 0 && visit(facet);
    });
}

/// The triangle that is nearest to a point of the world, within `reach`. `noTriangle` for any other kind of shape.
template <Number R>
std::uint32_t triangleNear(const Geometry<R>& geometry, const Pose<R>& pose, const Vec3<R>& point, R reach) {
    if (geometry.kind < ShapeKind::Mesh) return noTriangle;
    const Vec3<R> local = transposeTimes(pose.axes, point - pose.position);
    std::pair nearest{squared(reach), noTriangle};
    anyTriangleIn(*geometry.cooked, widened<R>({local, local}, reach), [&](std::uint32_t index) {
        nearest = std::min(nearest, {squared(nearestOnFacet(geometry.cooked->facet(index), local) - local), index});
        return false;
    });
    return nearest.second;
}

/// Whether the surface, at a point on an edge or corner of `facet`, goes on rising along the unit vector `outward`.
/// If so, that is no normal of the surface, and a contact along it would be a ghost. It looks at whatever passes
/// through the point, not at shared vertices, so T-junctions and seams that were never welded count too.
template <Number R>
bool risesPast(const Cooked<R>& surface, const Facet<R>& facet, const Vec3<R>& point, const Vec3<R>& outward) {
    const auto rise = [&](const Facet<R>& of) {
        const auto at = [&](std::size_t i) { return dot(of.corners[i] - point, outward); };
        return max(max(at(0), at(1)), at(2));
    };
    // In metres: about what a modelling tool's single precision leaves between the two sides of a seam.
    constexpr R seam = R(0.0001);
    const R level = max(rise(facet), 0) * 2 + half(half(seam));
    return anyFacetIn(surface, widened<R>({point, point}, seam), [&](const Facet<R>& other) {
        return rise(other) > level && squared(nearestOnFacet(other, point) - point) <= squared(seam);
    });
}

}  // namespace samestep::solver
