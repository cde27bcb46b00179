// The narrow phase: where two shapes touch, or nearly do.
#pragma once

#include "solver/src/shapes/geometry.hpp"

#include <array>

namespace samestep::solver {

inline constexpr int maxPatchPoints = 4;
/// A convex pair gives one patch; a mesh gives one for each distinct normal.
inline constexpr int maxPatches = 8;

template <Number R>
struct PatchPoint {
    /// On the surface of the first shape: along the world's axes, but from the first pose's position.
    Vec3<R> position;
    /// Along the normal to the second shape's surface; negative in overlap.
    R separation;
};

template <Number R>
struct Patch {
    /// A unit vector along the world's axes, from the first shape to the second.
    Vec3<R> normal;
    int count = 0;
    std::array<PatchPoint<R>, maxPatchPoints> points;
};

template <Number R>
std::span<PatchPoint<R>> pointsOf(Patch<R>& patch) {
    return {patch.points.data(), static_cast<std::size_t>(patch.count)};
}

/// Large: keep one and pass it again.
template <Number R>
struct Collision {
    int count = 0;
    std::array<Patch<R>, maxPatches> patches;
    /// Where there is no patch: the shapes are known to be at least this far apart. Zero is always allowed.
    R gap;
    /// In and out: whatever speeds up this pair's next call, such as the last separating axis; zero at first.
    /// It is part of the state, so it may affect the result.
    std::uint32_t hint = 0;
};

/// Finds the points whose separation is at most `margin`. Any two kinds are allowed, in either order; two shapes of
/// which neither is bounded and convex give nothing. The result depends on the positions only through their difference.
template <Number R>
void collide(const Geometry<R>& a, const Pose<R>& poseA, const Geometry<R>& b, const Pose<R>& poseB, R margin,
             Collision<R>& result);

}  // namespace samestep::solver
