// When, within a tick, two colliders that move and turn first meet.
#pragma once

#include "core/src/bodies/caches.hpp"

#include <optional>

namespace samestep::core {

/// A body's motion over a tick, taken to be steady. Time runs from 0 to 1.
template <Number R>
struct BodySweep {
    /// Of the centre of mass.
    Vec3<R> start, shift;
    /// A rotation vector. It is zero for a ball, whose turning moves no surface.
    Vec3<R> turn;
    /// From this time on it stands still.
    R until = 1;

    /// Where something that is fixed to the body goes.
    solver::Pose<R> carry(const solver::Pose<R>& pose, R time) const {
        const R elapsed = min(time, until);
        if (turn == Vec3<R>{} || elapsed == 0) return {pose.position + shift * elapsed, pose.axes};
        const Mat3<R> turned = toMatrix(Quat<R>::fromRotationVector(turn * elapsed));
        return {start + shift * elapsed + turned * (pose.position - start), turned * pose.axes};
    }
};

/// A collider as it is at the start of a sweep.
template <Number R>
struct SweptCollider {
    const ColliderCache<R>& collider;
    const BodySweep<R>& sweep;
    /// As in `ColliderRecord`.
    Vec3<R> oneWay;
};

template <Number R>
struct TimeOfImpact {
    R time;
    /// From the first collider to the second.
    Vec3<R> normal;
    /// Whether they were deep in each other already, so that contacts cannot be relied on to hold.
    bool deep = false;
};

/// Metres. A one-way collider stops nothing that is already deeper in it.
inline constexpr double oneWayDepth = 0.01;

/// Whether a collider may push along `outward`, a unit vector in the world.
template <Number R>
bool isSolidFrom(const Vec3<R>& oneWay, const solver::Pose<R>& pose, const Vec3<R>& outward) {
    return oneWay == Vec3<R>{} || dot(pose.axes * oneWay, outward) > R(0.1);
}

enum class ImpactFilter : std::uint8_t { All, HeadOn };

/// Where to stop `a`, which is bounded and convex, if it would otherwise sink farther into `b` than contacts can set
/// right. Looks no later than `latest`, which does not otherwise change the result.
template <Number R>
std::optional<TimeOfImpact<R>> findImpact(const SweptCollider<R>& a, const SweptCollider<R>& b, R latest,
                                          ImpactFilter filter);

/// Whether `a` never touches `b`, or of a mesh the triangles at `point`.
template <Number R>
bool passesClear(const SweptCollider<R>& a, const SweptCollider<R>& b, const Vec3<R>& point);

}  // namespace samestep::core
