#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"
#include "core/src/bodies/values.hpp"

namespace samestep::core {
namespace {

template <Number R>
bool reactsToNeighbours(const BodyRecord<R>& body) {
    return body.motion == Motion::Dynamic || body.has(BodyRecord<R>::Character);
}

template <Number R>
void resetRest(solver::BodyState<R>& now) {
    now.flags = (now.flags | Awake) & ~std::uint32_t{Cradled};
    now.restTicks = 0;
}

/// Wakes what is joined to the body, and makes ready for `wakeOverlapping`. False if the body takes no part.
template <Number R>
bool disturb(BodySimulation<R>& sim, std::uint32_t body) {
    if (!sim.caches.bodies[body].present) return false;
    for (BodyHooks<R>* hooks : sim.hooks) hooks->bodyDisturbed(body);
    sim.caches.placeBodies();
    return true;
}

template <Number R>
void wakeOverlapping(BodySimulation<R>& sim, std::uint32_t collider) {
    if (!sim.state.colliders[collider].isSolid()) return;
    const BroadPhase& proxies = sim.caches.broadPhase;
    const Proxy& own = proxies[collider];
    sim.scratch.clear();
    proxies.collectMovable(own.tight, sim.scratch);
    for (const std::uint32_t other : sim.scratch) {
        const Proxy& proxy = proxies[other];
        if (proxy.body == own.body || proxy.isTrigger || !reactsToNeighbours(sim.state.bodies[proxy.body]) ||
            !overlap(proxy.tight, own.tight))
            continue;
        wakeBody(sim, proxy.body);
        // Its other contacts may have been smoothed over a seam with this body.
        if (sim.caches.bodies[own.body].motion != Motion::Dynamic) sim.refreshPairsOf(proxy.body);
    }
}

}  // namespace

template <Number R>
void wakeBody(BodySimulation<R>& sim, std::uint32_t body) {
    if (sim.state.bodies[body].motion == Motion::Static) return;
    resetRest(sim.state.bodyStates.write(body));
    sim.caches.bodyMoved(body);
}

template <Number R>
void keepAwake(BodySimulation<R>& sim, std::uint32_t body) {
    if (sim.caches.bodies[body].awakeIndex == none) return wakeBody(sim, body);
    resetRest(sim.state.bodyStates.write(body));
}

template <Number R>
void wakeNeighbours(BodySimulation<R>& sim, std::uint32_t body) {
    if (disturb(sim, body)) sim.state.forEachCollider(body, [&](std::uint32_t at) { wakeOverlapping(sim, at); });
}

template <Number R>
void wakeNeighboursOfCollider(BodySimulation<R>& sim, std::uint32_t collider) {
    if (disturb(sim, sim.state.colliders[collider].body)) wakeOverlapping(sim, collider);
}

template <Number R>
void wakeAll(BodySimulation<R>& sim) {
    // A scene sets up its world before its bodies, but a game need not, and `startAsleep` should hold either way.
    if (sim.state.globals().tick == 0) return;
    for (std::uint32_t body = 0; body < sim.state.bodies.size(); ++body) {
        const BodyRecord<R>& record = sim.state.bodies[body];
        if (record.status == BodyStatus::Alive && reactsToNeighbours(record)) wakeBody(sim, body);
    }
}

template <Number R>
void LifetimeCommands<R>::removeBody(BodySimulation<R>& sim, BodyId id) {
    State<R>& state = sim.state;
    const std::uint32_t body = checkBody(state, id);
    for (BodyHooks<R>* hooks : sim.hooks) hooks->bodyRemoved(body);
    wakeNeighbours(sim, body);
    sim.endPairsOf(body);

    BodyRecord<R>& record = state.bodies.write(body);
    releaseValues(state, std::exchange(record.firstValue, none));

    record.status = BodyStatus::Removed;
    record.removedAt = state.globals().tick;
    state.forEachCollider(body, [&](std::uint32_t slot) {
        ColliderRecord<R>& collider = state.colliders.write(slot);
        collider.kind = solver::ShapeKind::Sphere;
        collider.shapeKey = 0;
    });
    state.removed.push({body});
    --state.writeGlobals().bodyCount;
    sim.caches.bodyChanged(body);
    sim.reviewEventsOf(body);
}

template <Number R>
void forgetRemovedBodies(BodySimulation<R>& sim) {
    State<R>& state = sim.state;
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < state.removed.size(); ++i) {
        const std::uint32_t body = state.removed[i].index;
        const BodyRecord<R> record = state.bodies[body];
        if (record.removedAt >= state.globals().tick) {
            state.removed.write(kept++) = {body};
            continue;
        }
        for (std::uint32_t slot = record.firstCollider; slot != none;)
            releaseCollider(state, std::exchange(slot, state.colliders[slot].next));
        state.texts.remove(record.name);
        state.texts.remove(record.tag);
        state.bodies.release(body, {.generation = record.generation});
        state.bodyStates.write(body) = {};
        state.massProperties.write(body) = {};
        if (body < state.loads.size()) state.loads.write(body) = {};
    }
    while (state.removed.size() > kept) state.removed.pop();
}

template <Number R>
void LifetimeCommands<R>::setEnabled(BodySimulation<R>& sim, BodyId id, bool enabled) {
    const std::uint32_t body = checkBody(sim.state, id);
    if (sim.state.bodies[body].has(BodyRecord<R>::Enabled) == enabled) return;
    wakeNeighbours(sim, body);
    sim.endPairsOf(body);
    sim.state.bodies.write(body).set(BodyRecord<R>::Enabled, enabled);
    sim.caches.bodyChanged(body);
    sim.reviewEventsOf(body);
    if (!enabled) return;
    wakeBody(sim, body);
    wakeNeighbours(sim, body);
}

template <Number R>
void LifetimeCommands<R>::wake(BodySimulation<R>& sim, BodyId id) {
    wakeBody(sim, checkBody(sim.state, id));
}

template <Number R>
void LifetimeCommands<R>::sleep(BodySimulation<R>& sim, BodyId id) {
    const std::uint32_t body = checkBody(sim.state, id);
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    if ((now.flags & Loaded) != 0) sim.state.loads.write(body) = {};
    now = {now.position, now.rotation, {}, {}, 0, now.flags & AtEdge};
    sim.caches.bodyMoved(body);
}

template struct LifetimeCommands<Fixed>;
template struct LifetimeCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                                \
    template void wakeBody(BodySimulation<R>&, std::uint32_t);                 \
    template void wakeNeighbours(BodySimulation<R>&, std::uint32_t);           \
    template void keepAwake(BodySimulation<R>&, std::uint32_t);                \
    template void wakeNeighboursOfCollider(BodySimulation<R>&, std::uint32_t); \
    template void wakeAll(BodySimulation<R>&);                                 \
    template void forgetRemovedBodies(BodySimulation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
