// The routines among which `collide` chooses.
#pragma once

#include "solver/src/collision/collide.hpp"
#include "solver/src/shapes/arithmetic.hpp"

namespace samestep::solver {

/// Two shapes in the order of their kinds. Each routine adds to a result that has no patches and no gap.
template <Number R>
struct ShapePair {
    const Geometry<R>&a, &b;
    const Mat3<R>&axesA, &axesB;
    /// From the first position to the second.
    Vec3<R> offset;
    R margin;

    Pose<R> secondInFirst() const { return {transposeTimes(axesA, offset), transposeTimes(axesA, axesB)}; }
    Pose<R> firstInSecond() const { return {transposeTimes(axesB, -offset), transposeTimes(axesB, axesA)}; }
};

template <Number R>
void addOnePoint(const Vec3<R>& normal, const PatchPoint<R>& point, Collision<R>& result) {
    result.count = 1;
    Patch<R>& patch = result.patches[0];
    patch.normal = normal;
    patch.count = 1;
    patch.points[0] = point;
}

/// Says whether cores `between` apart are within the margin, and records the gap if not.
template <Number R>
bool isNear(const Vec3<R>& between, R radii, R margin, Collision<R>& result) {
    const Wide<R> square = squared(between);
    if (square <= squared(radii + margin)) return true;
    result.gap = sqrt(square) - radii;
    return false;
}

/// How far along two segments their nearest points are. Each is given by a unit axis and half its length; `offset`
/// runs from the middle of the first to the middle of the second.
template <Number R>
std::array<R, 2> nearestOnSegments(const Vec3<R>& axisA, R reachA, const Vec3<R>& axisB, R reachB,
                                   const Vec3<R>& offset) {
    const Vec3<R> across = cross(axisA, axisB);
    const R cosine = dot(axisA, axisB), onA = dot(offset, axisA), onB = dot(offset, axisB);
    const bool parallel = squared(across) < squared(R(0x1p-24));
    const R onLine = parallel ? onA : ratio(wideDot(cross(offset, axisB), across), squared(across));
    const R alongB = clamp(clamp(onLine, -reachA, reachA) * cosine - onB, -reachB, reachB);
    return {clamp(onA + alongB * cosine, -reachA, reachA), alongB};
}

template <Number R>
void collideSpheres(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideSphereCapsule(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideSphereBox(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideSphereCylinder(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideCapsules(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideCapsuleBox(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideBoxes(const ShapePair<R>& pair, Collision<R>& result);
/// Any two bounded convex shapes.
template <Number R>
void collideConvex(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideConvexPlane(const ShapePair<R>& pair, Collision<R>& result);
template <Number R>
void collideConvexSurface(const ShapePair<R>& pair, Collision<R>& result);

}  // namespace samestep::solver
