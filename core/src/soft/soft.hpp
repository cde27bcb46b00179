// Ropes, cloth and liquids: their commands and their part of a step.
#pragma once

#include "core/src/simulation.hpp"

namespace samestep::core {

// add_soft.cpp
template <Number R>
SoftId addRope(Simulation<R>& sim, const RopeDef<R>& def);
template <Number R>
SoftId addCloth(Simulation<R>& sim, const ClothDef<R>& def);
template <Number R>
SoftId addLiquid(Simulation<R>& sim, const LiquidDef<R>& def);
template <Number R>
void pour(Simulation<R>& sim, SoftId id, const LiquidBlock<R>& block);

// edit_soft.cpp
template <Number R>
void removeSoft(Simulation<R>& sim, SoftId id);
template <Number R>
void setSoftSettings(Simulation<R>& sim, SoftId id, const SoftSettings<R>& settings);
template <Number R>
void tie(Simulation<R>& sim, SoftId id, const Tie& def);
template <Number R>
void untie(Simulation<R>& sim, SoftId id, std::uint32_t particle);
template <Number R>
void cut(Simulation<R>& sim, SoftId id, const SoftLink& link);
template <Number R>
void drain(Simulation<R>& sim, SoftId id, const Vec3<R>& position, const Vec3<R>& size);

/// Checks them, and puts them into the record.
template <Number R>
void putSettings(SoftRecord<R>& soft, const SoftSettings<R>& settings);
template <Number R>
SoftSettings<R> settingsOf(const SoftRecord<R>& soft);
/// Checks a tie to a particle that is at `position`.
template <Number R>
TieRecord<R> makeTie(const State<R>& state, const Tie& def, const Vec3<R>& position);
/// Puts `added` in the place of `count` of a soft body's particles, from its particle `at`, and wakes it.
template <Number R>
void spliceParticles(State<R>& state, std::uint32_t row, std::uint32_t at, std::uint32_t count,
                     std::span<const solver::Particle<R>> added = {});
template <Number R>
void removeTiesOf(Simulation<R>& sim, std::uint32_t body);

template <Number R>
std::span<const TieRecord<R>> tiesOf(const State<R>& state, std::uint32_t serial) {
    const auto ties = state.ties.all();
    const auto from = [&](std::uint32_t least) {
        return std::partition_point(ties.begin(), ties.end(),
                                    [&](const TieRecord<R>& each) { return each.serial < least; });
    };
    return ties.subspan(static_cast<std::size_t>(from(serial) - ties.begin()),
                        static_cast<std::size_t>(from(serial + 1) - from(serial)));
}

// step_soft.cpp
template <Number R>
void stepSoftBodies(Simulation<R>& sim, SoftKind kind);

// obstacles.cpp. These work on `sim.softScratch`.

/// Lists the hitches and contacts of the swarm, which must have its particles, and the bodies that those are on.
template <Number R>
void findObstacles(Simulation<R>& sim, const SoftRecord<R>& soft);
/// Hands the swarm's pushes on to those bodies.
template <Number R>
void pushObstacles(Simulation<R>& sim, const SoftRecord<R>& soft);
/// Changes when anything near the soft body, or tied to it, does. Nothing if one of those is awake.
template <Number R>
std::optional<std::uint64_t> stillSurroundings(const Simulation<R>& sim, const SoftRecord<R>& soft);

}  // namespace samestep::core
