// What commands do to a body's place among the others. These take slots and check nothing.
#pragma once

#include "core/src/bodies/body_simulation.hpp"

namespace samestep::core {

/// Its neighbours follow in the next step.
template <Number R>
void wakeBody(BodySimulation<R>& sim, std::uint32_t body);
/// The same if its pose and velocities are as they were, which saves placing its colliders again.
template <Number R>
void keepAwake(BodySimulation<R>& sim, std::uint32_t body);
/// Wakes the sleepers whose bounds overlap the body's: whatever may rest on it. Also what is joined to it.
template <Number R>
void wakeNeighbours(BodySimulation<R>& sim, std::uint32_t body);
template <Number R>
void wakeNeighboursOfCollider(BodySimulation<R>& sim, std::uint32_t collider);
template <Number R>
void wakeAll(BodySimulation<R>& sim);

/// Frees the slots of the bodies that no event can name any more.
template <Number R>
void forgetRemovedBodies(BodySimulation<R>& sim);

/// Works out a body's inertia again after its joints have changed. See `solver::setInertia`.
template <Number R>
void refreshInertia(BodySimulation<R>& sim, std::uint32_t body);

}  // namespace samestep::core
