// Contacts between bodies that are locked to a plane.
#pragma once

#include "core/src/bodies/body_simulation.hpp"
#include "core/src/contacts/records.hpp"
#include "solver/src/collision/collide.hpp"

namespace samestep::core {

/// Two thin bodies in one plane overlap least across it, where neither can move. If `found` says so, this replaces it
/// by the shortest way apart within the plane.
template <Number R>
void separateWithinPlane(const BodySimulation<R>& sim, const PairRecord& pair, solver::Collision<R>& found);

}  // namespace samestep::core
