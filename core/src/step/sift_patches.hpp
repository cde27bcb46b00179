#pragma once

#include "core/src/simulation.hpp"

namespace samestep::core {

/// Mends or takes out the patches that should not act as they are: those on seams, those on the open side of a one-way
/// collider, and those at a corner that a body is going to miss. `held` says whether the pair had a manifold.
///
/// Returns whether the outcome holds for as long as the pair moves by less than `tolerance`.
template <Number R>
bool siftPatches(const Simulation<R>& sim, const PairRecord& pair, bool held, R tolerance, solver::Collision<R>& found);

}  // namespace samestep::core
