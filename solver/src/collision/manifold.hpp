// From a normal to the points of a patch.
#pragma once

#include "solver/src/collision/collide.hpp"
#include "solver/src/collision/proximity.hpp"

namespace samestep::solver {

inline constexpr int maxCandidates = 2 * maxFaceCorners + 1;

template <Number R>
using Candidates = small_vector<PatchPoint<R>, maxCandidates>;

/// The sine of 5 degrees. A corner whose edges all rise more steeply than this from a plane touches it alone.
inline constexpr double steepEdge = 0.09;

/// Adds the corners of the region in which the two shapes face each other along `normal`, where within `margin`.
template <Number R>
void addFacingPoints(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& normal, R margin, Candidates<R>& points);

/// The same for the normal of `proximity`, whose own point is added where the region misses it, and stands for all of
/// it where a corner touches or edges cross.
template <Number R>
void addContactPoints(const Convex<R>& a, const Convex<R>& b, const Proximity<R>& proximity, R margin,
                      Candidates<R>& points);

/// Picks from at least one point the deepest and those that span the most area with it, leaving out near repeats.
template <Number R>
void choosePoints(std::span<const PatchPoint<R>> points, const Vec3<R>& normal, Patch<R>& patch);

/// Adds a patch, if there are points, which are given along `axes`.
template <Number R>
void addPatch(std::span<const PatchPoint<R>> points, const Vec3<R>& normal, const Mat3<R>& axes, Collision<R>& result) {
    if (points.empty()) return;
    Patch<R>& patch = result.patches[static_cast<std::size_t>(result.count++)];
    choosePoints(points, normal, patch);
    patch.normal = axes * normal;
    for (PatchPoint<R>& point : pointsOf(patch)) point.position = axes * point.position;
}

}  // namespace samestep::solver
