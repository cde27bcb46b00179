// Running the capabilities that are on, in their order.
#include "core/src/capabilities/capabilities.hpp"
#include "core/src/capabilities/values.hpp"
#include "core/src/soft/soft.hpp"
#include "core/src/step/step.hpp"

namespace samestep::core {
namespace {

template <Number R>
void runStock(Simulation<R>& sim, Stock capability) {
    switch (capability) {
        case Stock::Gravity: return scaleGravity(sim);
        case Stock::Friction: return scaleFriction(sim);
        case Stock::Drag: return applyDrag(sim);
        case Stock::Buoyancy: return applyBuoyancy(sim);
        case Stock::Explosions: return;
        case Stock::Springs: return applySprings(sim);
        case Stock::Damage: return dealDamage(sim);
        case Stock::Breakage: return breakBodies(sim);
        case Stock::Ropes: return stepSoftBodies(sim, SoftKind::Rope);
        case Stock::Cloth: return stepSoftBodies(sim, SoftKind::Cloth);
        case Stock::Liquids: return stepSoftBodies(sim, SoftKind::Liquid);
    }
}

/// The usual case: what is on has nothing to do.
template <Number R>
bool isIdle(const State<R>& state) {
    return (state.globals().capabilities & ~onByDefault) == 0 && state.values.isEmpty() &&
           state.capabilities.size() == 0;
}

/// Makes a batch of the awake bodies that have not been in one.
template <Number R>
void nextBatch(Simulation<R>& sim) {
    using Scratch = CapabilityScratch<R>;
    Scratch& scratch = sim.capabilityScratch;
    scratch.stages.resize(sim.state.bodies.size());
    for (const std::uint32_t body : sim.caches.awake) {
        if (scratch.stages[body] != Scratch::Waiting || sim.caches.bodies[body].motion != Motion::Dynamic) continue;
        scratch.stages[body] = Scratch::InField;
        scratch.batch.push_back(body);
    }
}

/// A game's own capability may have removed or stopped some of them.
template <Number R>
void pruneBatch(Simulation<R>& sim) {
    CapabilityScratch<R>& scratch = sim.capabilityScratch;
    scratch.stages.resize(sim.state.bodies.size());
    std::erase_if(scratch.batch, [&](std::uint32_t body) {
        if (sim.caches.bodies[body].awakeIndex != none && sim.caches.bodies[body].motion == Motion::Dynamic)
            return false;
        scratch.stages[body] = CapabilityScratch<R>::Waiting;
        return true;
    });
}

}  // namespace

template <Number R>
void runPhase(Simulation<R>& sim, CapabilityPhase phase) {
    if (isIdle(sim.state)) return;
    const PhaseScope scope(sim.profiler, Phase::Capabilities);
    if (phase == CapabilityPhase::Field) nextBatch(sim);
    for (const CapabilityEntry<R>& entry : sim.caches.capabilities.entries) {
        if (entry.def.phase != phase || !entry.isOn(sim.state)) continue;
        if (entry.row == none) {
            runStock(sim, entry.stock);
        } else {
            sim.runGameCapability(entry.def.name);
            pruneBatch(sim);
        }
    }
}

template <Number R>
void catchUpFields(Simulation<R>& sim) {
    using Scratch = CapabilityScratch<R>;
    Scratch& scratch = sim.capabilityScratch;
    if (scratch.batch.empty() && isIdle(sim.state)) return;
    const PhaseScope scope(sim.profiler, Phase::Capabilities);
    for (const std::uint32_t body : scratch.batch) scratch.stages[body] = Scratch::Done;
    scratch.batch.clear();
    nextBatch(sim);
    scratch.late = true;
    for (const CapabilityEntry<R>& entry : sim.caches.capabilities.entries) {
        if (!scratch.batch.empty() && entry.row == none && entry.def.phase == CapabilityPhase::Field &&
            entry.isOn(sim.state))
            runStock(sim, entry.stock);
    }
    scratch.late = false;
    scratch.batch.clear();
    for (const std::uint32_t body : sim.caches.awake) scratch.stages[body] = Scratch::Waiting;
}

#define SAMESTEP_INSTANTIATE(R)                              \
    template void runPhase(Simulation<R>&, CapabilityPhase); \
    template void catchUpFields(Simulation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
