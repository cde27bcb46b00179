#include "solver/src/collision/overlap.hpp"

#include "solver/src/collision/ray.hpp"
#include "solver/src/collision/surface.hpp"

namespace samestep::solver {
namespace {

/// The convex shape and the result are in the frame of the plane, as they are in that of the surface below.
template <Number R>
Proximity<R> nearestOnPlane(const Convex<R>& convex) {
    const Vec3<R> down{0, -1, 0}, lowest = convex.support(down);
    return {down, lowest.y - convex.radius(), lowest, {lowest.x, 0, lowest.z}};
}

/// Looks ever farther, so that a generous limit does not mean trying every triangle.
template <Number R>
Proximity<R> nearestOnSurface(const Convex<R>& convex, const Bounds<R>& bounds, const Cooked<R>& surface, R limit) {
    Proximity<R> best{{}, R::max()};
    const R outside = maxComponent(max(bounds.lower - surface.bounds.upper, surface.bounds.lower - bounds.upper));
    for (R beyond = R(0.125); outside <= max(limit, 0); beyond *= 4) {
        const R range = min(max(outside, 0) + beyond, limit);
        anyFacetIn(surface, widened(bounds, max(range, 0)), [&](const Facet<R>& facet) {
            const Proximity<R> found = proximityOf(convex, Convex<R>(facet), min(range, best.separation));
            if (found.separation <= range && found.separation < best.separation) best = found;
            return false;
        });
        if (best.separation <= range || range == limit) break;
    }
    return best;
}

template <Number R>
bool surfacesCross(const Geometry<R>& a, const Pose<R>& poseA, const Geometry<R>& b, const Pose<R>& poseB) {
    const Pose<R> second = relativeTo(poseA, poseB);
    return anyFacetIn(*a.cooked, boundsOf(b, second), [&](const Facet<R>& original) {
        const Facet<R> facet = relativeTo(second, original);
        return anyFacetIn(*b.cooked, boundsOf(facet), [&](const Facet<R>& other) {
            return proximityOf(Convex<R>(facet), Convex<R>(other), R{}).separation <= 0;
        });
    });
}

template <Number R>
bool sinksIntoPlane(const Geometry<R>& shape, const Pose<R>& pose) {
    if (shape.kind == ShapeKind::Plane) return pose.axes.y.y > R(0x1p-24 - 1) || pose.position.y < 0;
    const Vec3<R> up = transposed(pose.axes).y;
    const auto isUnder = [&](const Vec3<R>& vertex) { return pose.position.y + dot(vertex, up) < 0; };
    const std::vector<Vec3<R>>& vertices = shape.cooked->vertices;
    return boundsOf(shape, pose).lower.y < 0 && std::any_of(vertices.begin(), vertices.end(), isUnder);
}

}  // namespace

template <Number R>
std::optional<ClosestPoints<R>> closestPoints(const Geometry<R>& a, const Pose<R>& poseA, const Geometry<R>& b,
                                              const Pose<R>& poseB, R maxDistance) {
    if (a.kind > b.kind) {
        const auto swapped = closestPoints(b, poseB, a, poseA, maxDistance);
        if (!swapped) return std::nullopt;
        return ClosestPoints<R>{swapped->distance, swapped->onB, swapped->onA, -swapped->normal};
    }
    if (!isBoundedConvex(a.kind)) return std::nullopt;
    const R limit = min(maxDistance, 10'000'000);
    const Pose<R> pose = relativeTo(poseB, poseA);
    const Convex<R> convex(a, &pose);
    const Proximity<R> found = isBoundedConvex(b.kind) ? proximityOf(convex, Convex<R>(b), limit)
                               : isSurface(b.kind)     ? nearestOnSurface(convex, boundsOf(a, pose), *b.cooked, limit)
                                                       : nearestOnPlane(convex);
    if (found.separation > limit) return std::nullopt;
    const Vec3<R> normal = poseB.axes * found.normal;
    const Vec3<R> onA = poseB.position + poseB.axes * found.onA + normal * convex.radius();
    return ClosestPoints<R>{found.separation, onA, onA + normal * found.separation, normal};
}

template <Number R>
bool overlaps(const Geometry<R>& a, const Pose<R>& poseA, const Geometry<R>& b, const Pose<R>& poseB) {
    if (a.kind > b.kind) return overlaps(b, poseB, a, poseA);
    if (a.kind == ShapeKind::Plane) return sinksIntoPlane(b, relativeTo(poseA, poseB));
    if (isSurface(a.kind)) {
        return surfacesCross(a, poseA, b, poseB) ||
               contains(b, poseB, poseA.position + poseA.axes * a.cooked->vertices[0]) ||
               contains(a, poseA, poseB.position + poseB.axes * b.cooked->vertices[0]);
    }
    const Pose<R> pose = relativeTo(poseB, poseA);
    const Convex<R> convex(a, &pose);
    if (b.kind == ShapeKind::Plane) return nearestOnPlane(convex).separation < 0;
    const auto meets = [&](const auto& other) { return proximityOf(convex, Convex<R>(other), R{}).separation < 0; };
    if (isBoundedConvex(b.kind)) return meets(b);
    return anyFacetIn(*b.cooked, boundsOf(a, pose), meets) || contains(b, Pose<R>{}, convex.center());
}

#define SAMESTEP_INSTANTIATE(R)                                                                                    \
    template bool overlaps(const Geometry<R>&, const Pose<R>&, const Geometry<R>&, const Pose<R>&);                \
    template std::optional<ClosestPoints<R>> closestPoints(const Geometry<R>&, const Pose<R>&, const Geometry<R>&, \
                                                           const Pose<R>&, R);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
