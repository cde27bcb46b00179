// How far a body goes in a tick, beside how far it may go before that has to be looked into.
#pragma once

#include "core/src/bodies/records.hpp"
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

}  // namespace samestep::core
