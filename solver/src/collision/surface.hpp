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

/// Calls `visit(facet)` for the triangles whose bounds meet `bounds`, until it returns true. Says if it did.
template <Number R, class Visit>
bool anyFacetIn(const Cooked<R>& surface, const Bounds<R>& bounds, Visit visit) {
    return surface.tree.any(GridBox::around(bounds), [&](std::uint32_t index) {
        const Facet<R> facet = surface.facet(index);
        const Bounds<R> own = boundsOf(facet);
        return maxComponent(max(own.lower - bounds.upper, bounds.lower - own.upper)) <= 0 && visit(facet);
    });
}

/// Whether `point` is straight above or below the triangle.
template <Number R>
bool isOver(const Facet<R>& facet, const Vec3<R>& point) {
    for (std::size_t i = 0, last = 2; i < 3; last = i++) {
        const Vec3<R> edge = facet.corners[i] - facet.corners[last];
        if (wideDot(cross(facet.normal, edge), point - facet.corners[i]) < Wide<R>{}) return false;
    }
    return true;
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
