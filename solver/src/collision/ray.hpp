// A ray or a point against one shape of any kind. All vectors are in world space.
#pragma once

#include "solver/src/shapes/geometry.hpp"

#include <optional>

namespace samestep::solver {

template <Number R>
struct RayHit {
    R distance;
    /// Out of the shape.
    Vec3<R> normal;
    std::uint32_t triangle = noTriangle;
};

/// `direction` is a unit vector. A ray does not hit a shape that it starts inside, or the back of a triangle, and it
/// cannot slip between triangles that share an edge.
template <Number R>
std::optional<RayHit<R>> castRay(const Geometry<R>& target, const Pose<R>& pose, const Vec3<R>& origin,
                                 const Vec3<R>& direction, R maxDistance);

/// The surface counts as inside. A mesh has an inside only if it is closed, and a heightfield has none.
template <Number R>
bool contains(const Geometry<R>& target, const Pose<R>& pose, const Vec3<R>& point);

}  // namespace samestep::solver
