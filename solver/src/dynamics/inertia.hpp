// From a body's distribution of mass to the form that the solver uses, and back.
#pragma once

#include "solver/src/dynamics/records.hpp"

namespace samestep::solver {

/// Inertia per mass is in square centimetres, which keeps its bits for small shapes.
inline constexpr int squareCentimetresPerSquareMetre = 10'000;

/// Fills in the rotational part of `massProperties`, whose `reach` must be set. `locked` is about the body's own axes.
/// `jointReach` is how far from the centre of mass its farthest joint is anchored.
template <Number R>
void setInertia(MassProperties<R>& massProperties, const Mat3<R>& inertiaPerMass, const std::array<bool, 3>& locked,
                Same<R> jointReach = 0);

/// Makes each radius of gyration at least `least` metres, as far as its word allows.
template <Number R>
void raiseRadii(MassProperties<R>& massProperties, R least);

/// The change of angular velocity from an angular impulse that has been divided by the mass. Saturates.
template <Number R>
Vec3<R> spinFrom(const MassProperties<R>& massProperties, const Quat<R>& rotation, const Vec3<R>& impulsePerMass);

/// The solver's measure of an angular velocity: each principal component times its radius of gyration.
template <Number R>
Vec3<R> rimVelocity(const MassProperties<R>& massProperties, const Quat<R>& rotation, const Vec3<R>& angularVelocity);

template <Number R>
Vec3<R> withoutLockedTranslation(const MassProperties<R>& massProperties, const Vec3<R>& v) {
    return {(massProperties.flags & MassProperties<R>::LockedX) != 0 ? 0 : v.x,
            (massProperties.flags & MassProperties<R>::LockedY) != 0 ? 0 : v.y,
            (massProperties.flags & MassProperties<R>::LockedZ) != 0 ? 0 : v.z};
}

/// `v`, shortened if it is longer than `limit`.
template <Number R>
SAMESTEP_INLINE Vec3<R> limited(const Vec3<R>& v, Same<R> limit) {
    if (maxComponent(abs(v)) <= half(limit)) [[likely]]
        return v;
    const Vec3<R> direction = normalized(v);
    return wideDot(v, direction) > widen(limit) ? direction * limit : v;
}

}  // namespace samestep::solver
