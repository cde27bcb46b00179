// Contacts for what a fast pair is going to touch in this tick. Each is found where the two will meet, and given the
// gap that they have to close until then. So the solver takes the blow at the right moment, with the whole island, and
// no body loses any of its travel.
#pragma once

#include "core/src/contacts/records.hpp"
#include "core/src/contacts/scenery.hpp"
#include "solver/src/dynamics/manifold.hpp"
#include "support/containers.hpp"

namespace samestep::core {

template <Number R>
struct Simulation;

template <Number R>
using PredictedManifolds = static_vector<solver::Manifold<R>, solver::maxPatches>;

/// At least how much closer two bodies can come in the tick, as far as predictions follow them.
template <Number R>
R relativeTravel(const Simulation<R>& sim, std::uint32_t bodyA, std::uint32_t bodyB);

/// For two bodies of which one is swept, and whose colliders are at least `gap` apart.
template <Number R>
bool needsPrediction(const Simulation<R>& sim, std::uint32_t bodyA, std::uint32_t bodyB, R gap);

/// `present` has the pair's patches where it is now, and loses those that a prediction replaces. Together they are
/// never more than `solver::maxPatches`.
template <Number R>
void predictContacts(const Simulation<R>& sim, const PairRecord& pair, const solver::Surface<R>& surface,
                     solver::Collision<R>& present, PredictedManifolds<R>& predicted, ScenerySearch& scenery);

}  // namespace samestep::core
