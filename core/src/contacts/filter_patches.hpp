#pragma once

#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

/// Mends or takes out the patches that should not act as they are: those on seams, those on the open side of a one-way
/// collider, and those at a corner that a body is going to miss. `firstOld` is the first manifold that the pair had.
///
/// Returns whether the outcome holds for as long as the pair moves by less than `tolerance`.
template <Number R>
bool filterPatches(const Simulation<R>& sim, const PairRecord& pair, std::uint32_t firstOld, R tolerance,
                   solver::Collision<R>& found, ScenerySearch& scenery);

}  // namespace samestep::core
