// A body's mass, centre and inertia, from its colliders and from what was given.
#pragma once

#include "core/src/bodies/state.hpp"
#include "core/src/store/shape_registry.hpp"
#include "support/checks.hpp"

namespace samestep::core {

template <Number R>
struct MassResult {
    /// Its gravity factor and damping are the defaults.
    solver::MassProperties<R> massProperties;
    /// The diagonal of the inertia divided by the mass, in square centimetres.
    Vec3<R> inertiaPerMass;
};

/// Throws `Error` if the colliders are not fit for the body's motion.
template <Number R>
MassResult<R> computeMass(const BodyRecord<R>& body, std::span<const ColliderRecord<R>> colliders,
                          ShapeRegistry<R>& shapes, std::span<const Vec3<R>> jointAnchors = {});

template <Number R>
MassDef<R> givenMassOf(const BodyRecord<R>& body) {
    MassDef<R> given;
    if (body.has(BodyRecord<R>::MassGiven)) given.mass = body.mass;
    if (body.has(BodyRecord<R>::CenterGiven)) given.centerOfMass = body.centerOfMass;
    if (body.has(BodyRecord<R>::InertiaGiven)) given.inertia = body.inertia;
    return given;
}

/// Checks `given` and notes it in `body`.
template <Number R>
void setGivenMass(BodyRecord<R>& body, const MassDef<R>& given);

/// Takes from the velocities what the body's motion and locks do not allow.
template <Number R>
void constrainVelocity(const BodyRecord<R>& body, solver::BodyState<R>& bodyState);

template <Number R>
std::vector<ColliderRecord<R>> collidersOf(const State<R>& state, std::uint32_t body) {
    std::vector<ColliderRecord<R>> colliders;
    state.forEachCollider(body, [&](std::uint32_t slot) { colliders.push_back(state.colliders[slot]); });
    return colliders;
}

constexpr std::uint8_t toBits(Axes axes) {
    return static_cast<std::uint8_t>((axes.x ? 1 : 0) | (axes.y ? 2 : 0) | (axes.z ? 4 : 0));
}
constexpr Axes toAxes(std::uint8_t bits) { return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0}; }

/// For a 2D world: adds the locks that leave a body the XY plane, and the one of its own axes that is along Z.
template <Number R>
void lockToPlane(BodyRecord<R>& body, const Quat<R>& rotation) {
    const Vec3<R> along = abs(rotate(inverse(rotation), Vec3<R>{0, 0, 1}));
    const int axis = along.z >= max(along.x, along.y) ? 2 : along.y >= along.x ? 1 : 0;
    if (body.motion == Motion::Dynamic && along[axis] < R(0.9999))
        support::refuse("rotation", "in a planar world, one of a dynamic body's axes has to lie along Z");
    body.lockRotation |= 7 - (1 << axis);
    body.lockTranslation |= 4;
}

}  // namespace samestep::core
