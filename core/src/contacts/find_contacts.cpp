#include "core/src/bodies/lifetime.hpp"
#include "core/src/contacts/feature.hpp"
#include "core/src/contacts/stages.hpp"

namespace samestep::core {

// A sleeper that is touched wakes, and its own pairs are found in a further round. So a whole heap wakes in the tick
// in which it is struck, and sleeping needs no record of islands.
template <Number R>
void findContacts(Simulation<R>& sim) {
    BroadPhase& broadPhase = sim.caches.broadPhase;
    std::vector<std::uint32_t>& sleepers = sim.scratch;
    sim.activeManifolds.clear();
    for (bool first = true; first || !sleepers.empty(); first = false) {
        std::vector<Candidate>* candidates = nullptr;
        {
            const PhaseScope phase(sim.profiler, Phase::BroadPhase);
            if (first) sleepers.clear();
            for (const std::uint32_t body : sleepers) wakeBody(sim, body);
            sleepers.clear();
            for (Feature<R>* feature : sim.features) feature->wakeConnected();
            sim.caches.placeBodies(sim.workers);
            candidates = first ? &broadPhase.update(sim.pairLinks, sim.workers)
                               : &broadPhase.findMore(sim.pairLinks, sim.workers);
        }
        const PhaseScope phase(sim.profiler, Phase::NarrowPhase);
        if (first) sim.reuse.beginTick(sim);
        sim.narrowPhase.update(sim, *candidates, sleepers);
        if (!first) broadPhase.merge(sim.workers);
    }
}

template void findContacts(Simulation<Fixed>&);
template void findContacts(Simulation<Float>&);

}  // namespace samestep::core
