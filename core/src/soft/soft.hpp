// Ropes, cloth and liquids: their commands, their parts of a step, and the check of their tables.
#pragma once

#include <samestep/soft.hpp>

#include "core/src/simulation.hpp"

namespace samestep::core {

// add.cpp
template <Number R>
SoftId addRope(Simulation<R>& sim, const RopeDef<R>& def);
template <Number R>
SoftId addCloth(Simulation<R>& sim, const ClothDef<R>& def);
template <Number R>
SoftId addLiquid(Simulation<R>& sim, const LiquidDef<R>& def);
template <Number R>
void pour(Simulation<R>& sim, SoftId id, const LiquidBlock<R>& block);

// edit.cpp
template <Number R>
void removeSoft(Simulation<R>& sim, SoftId id);
template <Number R>
void setSoftSettings(Simulation<R>& sim, SoftId id, const SoftSettings<R>& settings);
template <Number R>
void addTie(Simulation<R>& sim, SoftId id, const Tie& tie);
template <Number R>
void removeTie(Simulation<R>& sim, SoftId id, std::uint32_t particle);
template <Number R>
void cut(Simulation<R>& sim, SoftId id, const SoftLink& link);
template <Number R>
void drain(Simulation<R>& sim, SoftId id, const Vec3<R>& position, const Vec3<R>& size);
/// For a level that is being unloaded.
template <Number R>
void removeSoftOf(Simulation<R>& sim, std::uint32_t level);

// step.cpp. These come last in a step.
template <Number R>
void stepRopes(Simulation<R>& sim);
template <Number R>
void stepCloth(Simulation<R>& sim);
template <Number R>
void stepLiquids(Simulation<R>& sim);

// pulls.cpp

/// Between the narrow phase and the solver: loads the awake bodies with the steady pull of what is soft.
template <Number R>
void pullBodies(Simulation<R>& sim);
/// Once the solver has found its islands: marks those that something soft holds with `flag`.
template <Number R>
void markHeldIslands(const Simulation<R>& sim, std::vector<std::uint8_t>& islandFlags, std::uint8_t flag);

/// Throws `BadData`. The caller checks the records' names, and that floats are finite.
template <Number R>
void validateSoft(const State<R>& state);

}  // namespace samestep::core
