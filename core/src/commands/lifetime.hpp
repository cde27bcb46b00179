// What commands do to a body's place among the others. These take slots and check nothing.
#pragma once

#include "core/src/simulation.hpp"

namespace samestep::core {

/// Its neighbours follow in the next step.
template <Number R>
void wakeBody(Simulation<R>& sim, std::uint32_t body);
/// Wakes the sleepers whose bounds overlap the body's: whatever may rest on it. Also what is joined to it.
template <Number R>
void wakeNeighbours(Simulation<R>& sim, std::uint32_t body);
template <Number R>
void wakeAll(Simulation<R>& sim);

/// To be called after a body has come, gone, jumped or changed: the next step looks at its triggers and contacts even
/// if it is static or asleep.
template <Number R>
void disturb(Simulation<R>& sim, std::uint32_t body);

/// Ends all its pairs, or those with `other`. Those that should be will be made again in the next step.
template <Number R>
void endPairsOf(Simulation<R>& sim, std::uint32_t body, std::uint32_t other = none);
/// Has its pairs collided again in the next step. They keep their impulses.
template <Number R>
void refreshPairsOf(Simulation<R>& sim, std::uint32_t body);

/// Frees the slots of the bodies that no event can name any more.
template <Number R>
void forgetRemovedBodies(Simulation<R>& sim);

}  // namespace samestep::core
