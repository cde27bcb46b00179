// Forces and impulses for the use of a step. These take slots and check nothing.
#pragma once

#include "core/src/bodies/body_simulation.hpp"

namespace samestep::core {

/// `arm` runs from the centre of mass.
template <Number R>
void addForce(BodySimulation<R>& sim, std::uint32_t body, const Vec3<R>& force, const Vec3<R>& arm = {});
template <Number R>
void addImpulse(BodySimulation<R>& sim, std::uint32_t body, const Vec3<R>& impulse, const Vec3<R>& arm = {});

/// What a force and a torque do to a body in a second, or an impulse and an angular one at once.
template <Number R>
solver::Load<R> effectOf(const State<R>& state, std::uint32_t body, const Vec3<R>& linear, const Vec3<R>& arm,
                         const Vec3<R>& angular = {});
/// For a dynamic body, in the coming solve. It does not wake the body or keep it awake.
template <Number R>
void addAcceleration(BodySimulation<R>& sim, std::uint32_t body, const solver::Load<R>& more);

}  // namespace samestep::core
