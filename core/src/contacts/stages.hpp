// The stages of a step that work on contacts and islands. world/step.cpp has their order.
#pragma once

#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

/// Fills `sim.activeManifolds`, and wakes what is touched.
template <Number R>
void findContacts(Simulation<R>& sim);
template <Number R>
void solveIslands(Simulation<R>& sim);
/// Also lists `sim.movers` and tells the caches of them. Until then the caches hold the poses from before the step.
template <Number R>
void updateSleep(Simulation<R>& sim);

}  // namespace samestep::core
