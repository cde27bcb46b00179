// Two shapes at rest: whether they overlap, and where they are nearest. Triangles count from both sides here.
#pragma once

#include "solver/src/shapes/geometry.hpp"

#include <optional>

namespace samestep::solver {

/// For any two kinds. A closed mesh also overlaps what lies wholly inside it.
template <Number R>
bool overlaps(const Geometry<R>& a, const Pose<R>& poseA, const Geometry<R>& b, const Pose<R>& poseB);

/// In world space.
template <Number R>
struct ClosestPoints {
    /// Negative in overlap, where the points are the deepest.
    R distance;
    Vec3<R> onA, onB;
    /// From the first shape to the second.
    Vec3<R> normal;
};

/// Gives nothing beyond `maxDistance`, or unless one of the two is convex and no plane. For a point, pass a sphere
/// whose extent is zero.
template <Number R>
std::optional<ClosestPoints<R>> closestPoints(const Geometry<R>& a, const Pose<R>& poseA, const Geometry<R>& b,
                                              const Pose<R>& poseB, R maxDistance);

}  // namespace samestep::solver
