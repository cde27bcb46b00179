// Contact and trigger events. A step lists the meetings of the bodies that moved or were disturbed, and compares them
// with those bodies' encounters in the state. What is static or asleep is never looked at.
#pragma once

#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

/// The last part of a step. It uses up `sim.meetings` and `Simulation::disturbed`.
template <Number R>
void reportEncounters(Simulation<R>& sim);

/// Adds a meeting for each watched manifold that touches or has pushed.
template <Number R>
void findTouching(Simulation<R>& sim);
/// Adds a meeting for each trigger that the body is in, and for each collider in one of the body's own triggers.
template <Number R>
void findOverlapping(Simulation<R>& sim, std::uint32_t body);
/// The same for the whole path of the body in this step. The caches must still hold the poses from before it.
template <Number R>
void findPassing(Simulation<R>& sim, std::uint32_t body);

}  // namespace samestep::core
