#include "core/src/events/encounters.hpp"
#include "core/src/query/walk.hpp"
#include "core/src/step/pair_rules.hpp"
#include "solver/src/collision/overlap.hpp"

namespace samestep::core {
namespace {

template <Number R>
void test(Simulation<R>& sim, std::uint32_t trigger, std::uint32_t visitor) {
    const Proxy& own = sim.caches.broadPhase[trigger];
    const Proxy& other = sim.caches.broadPhase[visitor];
    if (other.isTrigger || own.body == other.body ||
        !filtersAgree(sim.state, sim.state.colliders[trigger], sim.state.colliders[visitor]))
        return;
    const Encounter encounter{own.body, trigger, other.body, visitor};
    // Static things do not meet, but becoming static is not leaving.
    bool possible = !own.isStatic || !other.isStatic;
    if (!possible) {
        sim.caches.encounters.forEach(other.body,
                                      [&](std::uint32_t slot) { possible |= sim.state.encounters[slot] == encounter; });
    }
    const ColliderCache<R>& a = sim.caches.colliders[trigger];
    const ColliderCache<R>& b = sim.caches.colliders[visitor];
    if (possible && solver::overlaps(a.geometry, a.pose, b.geometry, b.pose)) sim.meetings.push_back({encounter});
}

}  // namespace

template <Number R>
void findOverlapping(Simulation<R>& sim, std::uint32_t body) {
    const Caches<R>& caches = sim.caches;
    const BroadPhase& proxies = caches.broadPhase;
    if (body >= caches.bodies.size() || !caches.bodies[body].present) return;
    for (std::uint32_t own = caches.bodies[body].firstCollider; own != none; own = caches.colliders[own].next) {
        if (proxies[own].isTrigger) {
            forEachColliderIn(proxies, proxies[own].tight, [&](std::uint32_t other) { test(sim, own, other); });
        } else {
            forEachColliderIn(proxies, proxies.triggerTree(), proxies[own].tight,
                              [&](std::uint32_t trigger) { test(sim, trigger, own); });
        }
    }
}

template void findOverlapping(Simulation<Fixed>&, std::uint32_t);
template void findOverlapping(Simulation<Float>&, std::uint32_t);

}  // namespace samestep::core
