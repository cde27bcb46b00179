#include "core/src/commands/lifetime.hpp"
#include "core/src/joints/joints.hpp"
#include "core/src/step/step.hpp"

namespace samestep::core {

// A sleeper that is touched wakes, and its own pairs are found in a further round. So a whole heap wakes in the tick
// in which it is struck, and sleeping needs no record of islands.
template <Number R>
void findContacts(Simulation<R>& sim) {
    BroadPhase& broadPhase = sim.caches.broadPhase;
    std::vector<std::uint32_t>& sleepers = sim.scratch;
    sim.touches.clear();
    for (bool first = true; first || !sleepers.empty(); first = false) {
        std::vector<Candidate>* candidates = nullptr;
        {
            const PhaseScope phase(sim.profiler, Phase::BroadPhase);
            if (first) sleepers.clear();
            for (const std::uint32_t body : sleepers) wakeBody(sim, body);
            sleepers.clear();
            findActiveJoints(sim);
            sim.caches.placeBodies(sim.workers);
            candidates = first ? &broadPhase.update(sim.caches.pairs, sim.workers)
                               : &broadPhase.findMore(sim.caches.pairs, sim.workers);
        }
        const PhaseScope phase(sim.profiler, Phase::NarrowPhase);
        sim.narrowPhase.update(sim, *candidates, sleepers);
        if (!first) broadPhase.merge(sim.workers);
    }
}

template void findContacts(Simulation<Fixed>&);
template void findContacts(Simulation<Float>&);

}  // namespace samestep::core
