// How far a body goes in a tick, beside how far it may go before that has to be looked into.
#pragma once

#include "core/src/bodies/records.hpp"
#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {

/// The travel in a tick, in metres, up to which contacts alone keep a body out of others.
template <Number R>
R safeTravel(const solver::MassProperties<R>& massProperties) {
    return half(max(massProperties.innerRadius, solver::contactMargin<R>));
}

/// The travel past which a body's contacts are predicted. One that bounces needs its normals from where it touches.
template <Number R>
R unforeseenTravel(const solver::MassProperties<R>& massProperties, bool bounces) {
    return bounces ? solver::recycleDistance<R>(massProperties, nullptr) : min(safeTravel(massProperties), R(0.05));
}

/// At least how far turning by the rotation vector `turn` moves a point at `reach`.
template <Number R>
R swayBy(const Vec3<R>& turn, R reach) {
    return min(length(turn), 2) * reach;
}

/// Sets the rotation outside the solver. A long body that spins about its own axis would be left spinning end over end,
/// with far more energy, so then the spin turns with it.
template <Number R>
void turnTo(solver::BodyState<R>& now, const solver::MassProperties<R>& massProperties, const Quat<R>& rotation) {
    const auto rimSpeedAt = [&](const Quat<R>& at) {
        return length(rimVelocity(massProperties, at, now.angularVelocity));
    };
    if (rimSpeedAt(rotation) > rimSpeedAt(now.rotation) * R(1.01))
        now.angularVelocity =
            solver::limited(rotate(rotation * inverse(now.rotation), now.angularVelocity), limits::spin);
    now.rotation = rotation;
}

}  // namespace samestep::core
