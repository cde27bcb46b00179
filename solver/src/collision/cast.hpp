// A convex shape that moves in a straight line, against one shape of any kind. All vectors are in world space.
#pragma once

#include "solver/src/shapes/geometry.hpp"

#include <optional>

namespace samestep::solver {

template <Number R>
struct Sweep {
    /// A unit vector.
    Vec3<R> direction;
    R maxDistance;
    /// The shape stops when it is this far from the target. A negative value lets it sink in.
    R separation;
    /// Whether to ignore what is within that separation at the start, as long as the motion does not lead further
    /// into it. On a mesh this holds for each triangle, so the floor under a character does not hide a wall.
    bool slides = false;
};

template <Number R>
struct CastHit {
    R distance;
    /// On the target.
    Vec3<R> point;
    /// Out of the target, toward the moving shape.
    Vec3<R> normal;
    /// That of the target's face. At an edge or corner it is the face that most opposes the motion.
    Vec3<R> faceNormal;
    /// Where the shape stopped. It is less than the sweep's only at distance zero.
    R separation;
    bool startedInOverlap = false;
};

/// Gives nothing unless `moving` is convex and no plane. A triangle stops only what has its centre in front of it, and
/// the inner edges of a mesh stop nothing.
template <Number R>
std::optional<CastHit<R>> castShape(const Geometry<R>& moving, const Pose<R>& start, const Sweep<R>& sweep,
                                    const Geometry<R>& target, const Pose<R>& pose);

}  // namespace samestep::solver
