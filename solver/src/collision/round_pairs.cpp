// Spheres and capsules, against each other and against the simplest of the rest.
#include "solver/src/collision/pairs.hpp"

namespace samestep::solver {
namespace {

/// Cores nearer than this, in metres, give no direction that can be trusted.
constexpr double touchingCores = 0x1p-16;
/// A second point must be this far from the first, in metres, to be worth solving.
constexpr double leastSpan = 0.001;

template <Number R>
void addIfNear(const Vec3<R>& normal, const PatchPoint<R>& point, R margin, Collision<R>& result) {
    if (point.separation <= margin) return addOnePoint(normal, point, result);
    result.gap = point.separation;
}

/// The contact of the first shape's core at `from` with a core `between` away. `fallback` gives the normal if they
/// meet.
template <Number R, class Fallback>
bool touchCores(const ShapePair<R>& pair, const Vec3<R>& from, const Vec3<R>& between, R radii, Fallback fallback,
                Collision<R>& result) {
    if (!isNear(between, radii, pair.margin, result)) return false;
    const Vec3<R> normal = squared(between) > squared(R(touchingCores)) ? unit(between) : fallback();
    addOnePoint(normal, {from + normal * pair.a.extent.x, dot(between, normal) - radii}, result);
    return true;
}

/// Widens the one point that a capsule has, `nearest` along its axis, to the stretch of it from `low` to `high`.
/// `between(along)` is the vector from a place on the axis to the other core, in the same frame as `normal`.
template <Number R, class Between>
void layCapsule(const ShapePair<R>& pair, R nearest, R low, R high, R radii, Between between, const Vec3<R>& normal,
                Patch<R>& patch) {
    if (high - low < R(leastSpan)) return;
    const PatchPoint<R> deepest = patch.points[0];
    bool covered = false;
    patch.count = 0;
    const auto keep = [&](const PatchPoint<R>& point) {
        patch.points[static_cast<std::size_t>(patch.count++)] = point;
    };
    for (const R along : {low, high}) {
        const Vec3<R> offset = between(along);
        const Wide<R> square = squared(offset);
        // An end that hangs over an edge is near the other shape, but not along this normal.
        if (square > squared(radii + pair.margin) || square > squared(dot(offset, normal) * R(1.005))) continue;
        const R separation = along == nearest ? deepest.separation : sqrt(square) - radii;
        keep({deepest.position + pair.axesA.y * (along - nearest), separation});
        covered = covered || separation <= deepest.separation + R(leastSpan / 8) || abs(along - nearest) < R(leastSpan);
    }
    if (covered && patch.count == 1) patch.count = 0;
    if (!covered || patch.count == 0) keep(deepest);
}

/// Where on the segment `middle + axis * t`, for t within `reach`, the distance to a box is least. Half the
/// derivative of the squared distance rises in straight pieces, which join where the segment crosses a face's plane.
template <Number R>
R nearestToBox(const Vec3<R>& middle, const Vec3<R>& axis, R reach, const Vec3<R>& extent) {
    struct Sample {
        R along;
        Vec3<R> point;
        R slope;
    };
    const auto sample = [&](R along) {
        const Vec3<R> point = middle + axis * along;
        return Sample{along, point, dot(axis, point - clampToBox(point, extent))};
    };
    Sample low = sample(-reach);
    if (low.slope >= 0) return low.along;
    Sample high = sample(reach);
    if (high.slope <= 0) return high.along;
    const auto narrowAt = [&](R Vec3<R>::*part, R plane) {
        if ((low.point.*part < plane) == (high.point.*part < plane)) return;
        const Sample crossing = sample(clamp((plane - middle.*part) / axis.*part, low.along, high.along));
        (crossing.slope < 0 ? low : high) = crossing;
    };
    for (const auto part : {&Vec3<R>::x, &Vec3<R>::y, &Vec3<R>::z}) {
        narrowAt(part, extent.*part);
        narrowAt(part, -(extent.*part));
    }
    return low.along + wideProduct(high.along - low.along, low.slope) / (low.slope - high.slope);
}

}  // namespace

template <Number R>
void collideSpheres(const ShapePair<R>& pair, Collision<R>& result) {
    touchCores(
        pair, {}, pair.offset, pair.a.extent.x + pair.b.extent.x,
        [] {
            return Vec3<R>{0, 1, 0};
        },
        result);
}

template <Number R>
void collideSphereCapsule(const ShapePair<R>& pair, Collision<R>& result) {
    const Vec3<R>& axis = pair.axesB.y;
    const R along = clamp(-dot(pair.offset, axis), -pair.b.extent.y, pair.b.extent.y);
    touchCores(
        pair, {}, pair.offset + axis * along, pair.a.extent.x + pair.b.extent.x, [&] { return pair.axesB.x; }, result);
}

template <Number R>
void collideSphereBox(const ShapePair<R>& pair, Collision<R>& result) {
    const R radius = pair.a.extent.x;
    const Vec3<R> center = transposeTimes(pair.axesB, -pair.offset), beyond = abs(center) - pair.b.extent;
    const int axis = largestAxis(beyond);
    if (beyond[axis] <= R(touchingCores) || (beyond[(axis + 1) % 3] <= 0 && beyond[(axis + 2) % 3] <= 0)) {
        const Vec3<R> normal = center[axis] < 0 ? pair.axesB[axis] : -pair.axesB[axis];
        return addIfNear(normal, {normal * radius, beyond[axis] - radius}, pair.margin, result);
    }
    const Vec3<R> between = clampToBox(center, pair.b.extent) - center;
    if (!isNear(between, radius, pair.margin, result)) return;
    const Vec3<R> local = unit(between), normal = pair.axesB * local;
    addOnePoint(normal, {normal * radius, dot(between, local) - radius}, result);
}

template <Number R>
void collideSphereCylinder(const ShapePair<R>& pair, Collision<R>& result) {
    // In the plane through the axis and the sphere's centre, the cylinder is a rectangle.
    const Vec3<R> center = transposeTimes(pair.axesB, -pair.offset),
                  outward = unit(Vec3<R>{center.x, 0, center.z}, {1, 0, 0});
    const R side = dot(center, outward) - pair.b.extent.x, cap = abs(center.y) - pair.b.extent.y,
            radius = pair.a.extent.x;
    const Vec3<R> face = side > cap ? Vec3<R>{1, 0, 0} : Vec3<R>{0, 1, 0};
    const Vec3<R> away = side > 0 && cap > 0 ? unit(Vec3<R>{side, cap, 0}, face) : face;
    const Vec3<R> normal = pair.axesB * -(outward * away.x + Vec3<R>{0, withSignOf(center.y, away.y), 0});
    addIfNear(normal, {normal * radius, dot(away, Vec3<R>{side, cap, 0}) - radius}, pair.margin, result);
}

template <Number R>
void collideCapsules(const ShapePair<R>& pair, Collision<R>& result) {
    const Vec3<R>&axisA = pair.axesA.y, &axisB = pair.axesB.y;
    const R reachA = pair.a.extent.y, reachB = pair.b.extent.y, radii = pair.a.extent.x + pair.b.extent.x;
    const std::array<R, 2> nearest = nearestOnSegments(axisA, reachA, axisB, reachB, pair.offset);
    const Vec3<R> from = axisA * nearest[0];
    const auto acrossBoth = [&] {
        const Vec3<R> across = cross(axisA, axisB);
        return squared(across) > squared(R(touchingCores)) ? unit(across) : pair.axesA.x;
    };
    if (!touchCores(pair, from, pair.offset + axisB * nearest[1] - from, radii, acrossBoth, result)) return;

    Patch<R>& patch = result.patches[0];
    const R cosine = abs(dot(axisA, axisB));
    if (cosine < R(0.99) || abs(dot(axisA, patch.normal)) > R(0.15)) return;
    const R middle = dot(pair.offset, axisA), shadow = reachB * cosine;
    const auto between = [&](R along) {
        const Vec3<R> offset = pair.offset - axisA * along;
        return offset - axisB * clamp(dot(offset, axisB), -reachB, reachB);
    };
    layCapsule(pair, nearest[0], max(-reachA, middle - shadow), min(reachA, middle + shadow), radii, between,
               patch.normal, patch);
}

template <Number R>
void collideCapsuleBox(const ShapePair<R>& pair, Collision<R>& result) {
    const Vec3<R> middle = transposeTimes(pair.axesB, -pair.offset), axis = transposeTimes(pair.axesB, pair.axesA.y);
    const Vec3<R>& extent = pair.b.extent;
    const R radius = pair.a.extent.x, reach = pair.a.extent.y;
    const R faceGap = maxComponent(abs(middle) - abs(axis) * reach - extent) - radius;
    if (faceGap > pair.margin) {
        result.gap = faceGap;
        return;
    }
    const auto between = [&](R along) {
        const Vec3<R> point = middle + axis * along;
        return clampToBox(point, extent) - point;
    };
    const R nearest = nearestToBox(middle, axis, reach, extent);
    const Vec3<R> shortest = between(nearest);
    if (!isNear(shortest, radius, pair.margin, result)) return;
    if (squared(shortest) <= squared(R(touchingCores))) return collideConvex(pair, result);
    const Vec3<R> local = unit(shortest), normal = pair.axesB * local;
    addOnePoint(normal, {pair.axesA.y * nearest + normal * radius, dot(shortest, local) - radius}, result);

    // The capsule may be lying on the face or along the edge: find the stretch of it that is over that.
    if (abs(dot(axis, local)) > R(0.25)) return;
    R low = -reach, high = reach;
    for (int i = 0; i < 3; ++i) {
        if (abs(local[i]) > R(0.3) || abs(axis[i]) < R(0x1p-12)) continue;
        const R side = withSignOf(axis[i], extent[i]), speed = abs(axis[i]), start = withSignOf(axis[i], middle[i]);
        if (start + speed * low < -extent[i]) low = (-side - middle[i]) / axis[i];
        if (start + speed * high > extent[i]) high = (side - middle[i]) / axis[i];
    }
    layCapsule(pair, nearest, low, high, radius, between, local, result.patches[0]);
}

#define SAMESTEP_INSTANTIATE(R)                                              \
    template void collideSpheres(const ShapePair<R>&, Collision<R>&);        \
    template void collideSphereCapsule(const ShapePair<R>&, Collision<R>&);  \
    template void collideSphereBox(const ShapePair<R>&, Collision<R>&);      \
    template void collideSphereCylinder(const ShapePair<R>&, Collision<R>&); \
    template void collideCapsules(const ShapePair<R>&, Collision<R>&);       \
    template void collideCapsuleBox(const ShapePair<R>&, Collision<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
