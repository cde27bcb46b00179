// From a body's distribution of mass to the form that the solver uses, and back.
#pragma once

#include "solver/src/dynamics/records.hpp"

#include <functional>
#include <optional>

namespace samestep::solver {

/// Inertia per mass is in square centimetres, which keeps its bits for small shapes.
inline constexpr int squareCentimetresPerSquareMetre = 10'000;

/// What loads a body, and so bounds how easily it may turn.
template <Number R>
struct Levers {
    /// Gives how far its surface reaches from the centre of mass along each of three axes.
    std::function<Vec3<R>(const Mat3<R>& axes)> extentsAlong;
    /// How far from there its farthest joint is anchored, if it has any.
    std::optional<R> jointReach;
};

/// Fills in the rotational part of `massProperties`, whose `reach` must be set. `locked` is about the body's own axes.

template <Number R>
void setInertia(MassProperties<R>& massProperties, const Mat3<R>& inertiaPerMass, const std::array<bool, 3>& locked,
                const Levers<R>& levers);

/// Whether it turns about some axis more easily than its L would say: a pole about its own, for one.
template <Number R>
SAMESTEP_INLINE bool isSlender(const MassProperties<R>& massProperties) {
    const Triple<R>& inverse = massProperties.inverseRadii;
    return std::max({inverse[0], inverse[1], inverse[2]}) > toWord(R(1), 26);
}

/// No radius of gyration is below two to this power.
template <Number R>
SAMESTEP_INLINE int leastRadiusExponentOf(const MassProperties<R>& massProperties) {
    if (!isSlender(massProperties)) return massProperties.lengthExponent;
    return massProperties.lengthExponent - 1 - floorLog2(maxComponent(fromWords(massProperties.inverseRadii, 26)));
}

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
