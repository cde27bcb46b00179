// Running the capabilities that are on, in their order.
#include "core/src/bodies/values.hpp"
#include "core/src/features/capabilities/capabilities.hpp"

namespace samestep::core {
namespace {

template <Number R>
void runStock(Capabilities<R>& capabilities, Stock capability) {
    for (Feature<R>* feature : capabilities.sim.features) feature->runCapability(capability, capabilities.batch);
}

/// The usual case: what is on has nothing to do.
template <Number R>
bool isIdle(const Capabilities<R>& capabilities) {
    return (capabilities.sim.state.globals().capabilities & ~onByDefault) == 0 &&
           capabilities.sim.state.values.isEmpty() && capabilities.records.size() == 0;
}

/// Makes a batch of the awake bodies that have not been in one.
template <Number R>
void nextBatch(Capabilities<R>& capabilities) {
    Simulation<R>& sim = capabilities.sim;
    FieldBatch& batch = capabilities.batch;
    batch.stages.resize(sim.state.bodies.size());
    for (const std::uint32_t body : sim.caches.awake) {
        if (batch.stages[body] != FieldBatch::Waiting || sim.caches.bodies[body].motion != Motion::Dynamic) continue;
        batch.stages[body] = FieldBatch::InBatch;
        batch.bodies.push_back(body);
    }
}

/// A game's own capability may have removed or stopped some of them.
template <Number R>
void pruneBatch(Capabilities<R>& capabilities) {
    Simulation<R>& sim = capabilities.sim;
    FieldBatch& batch = capabilities.batch;
    batch.stages.resize(sim.state.bodies.size());
    std::erase_if(batch.bodies, [&](std::uint32_t body) {
        if (sim.caches.bodies[body].awakeIndex != none && sim.caches.bodies[body].motion == Motion::Dynamic)
            return false;
        batch.stages[body] = FieldBatch::Waiting;
        return true;
    });
}

}  // namespace

template <Number R>
void runPhase(Capabilities<R>& capabilities, CapabilityPhase phase) {
    if (isIdle(capabilities)) return;
    const PhaseScope scope(capabilities.sim.profiler, Phase::Capabilities);
    if (phase == CapabilityPhase::Field) nextBatch(capabilities);
    for (const CapabilityEntry<R>& entry : capabilities.entries) {
        if (entry.def.phase != phase || !capabilities.isOn(entry)) continue;
        if (entry.row == none) {
            runStock(capabilities, entry.stock);
        } else {
            capabilities.runGameCapability(entry.def.name);
            pruneBatch(capabilities);
        }
    }
}

template <Number R>
void catchUpFields(Capabilities<R>& capabilities) {
    FieldBatch& batch = capabilities.batch;
    if (batch.bodies.empty() && isIdle(capabilities)) return;
    const PhaseScope scope(capabilities.sim.profiler, Phase::Capabilities);
    for (const std::uint32_t body : batch.bodies) batch.stages[body] = FieldBatch::Done;
    batch.bodies.clear();
    nextBatch(capabilities);
    batch.late = true;
    for (const CapabilityEntry<R>& entry : capabilities.entries) {
        if (!batch.bodies.empty() && entry.row == none && entry.def.phase == CapabilityPhase::Field &&
            capabilities.isOn(entry))
            runStock(capabilities, entry.stock);
    }
    batch.late = false;
    batch.bodies.clear();
    for (const std::uint32_t body : capabilities.sim.caches.awake) batch.stages[body] = FieldBatch::Waiting;
}

#define SAMESTEP_INSTANTIATE(R)                                \
    template void runPhase(Capabilities<R>&, CapabilityPhase); \
    template void catchUpFields(Capabilities<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
