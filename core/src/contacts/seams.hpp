// Where two colliders lie flush, each has an edge and a side that the other hides. A contact with those is a ghost.
#pragma once

#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

/// What became of a patch.
struct Smoothing {
    bool changed = false;
    /// Whether the change rests on a neighbour that can move away by itself.
    bool fleeting = false;
};

/// If a patch between a pair's colliders lies on a seam, turns it to face out of the whole surface, or leaves it
/// without points.
template <Number R>
Smoothing smoothSeams(const Simulation<R>& sim, const PairRecord& pair, solver::Patch<R>& patch,
                      ScenerySearch& scenery);

/// The same for the seams of B alone, with A `placed` somewhere along its path.
template <Number R>
void smoothSeamsAhead(const Simulation<R>& sim, const PairRecord& pair, const ColliderCache<R>& placed,
                      solver::Patch<R>& patch, ScenerySearch& scenery);

}  // namespace samestep::core
