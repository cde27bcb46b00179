#include "core/src/commands/lifetime.hpp"
#include "core/src/capabilities/capabilities.hpp"
#include "core/src/character/characters.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/joints/joints.hpp"
#include "core/src/soft/soft.hpp"

namespace samestep::core {
namespace {

template <Number R>
bool answersToOthers(const BodyRecord<R>& body) {
    return body.motion == Motion::Dynamic || body.has(BodyRecord<R>::Character);
}

}  // namespace

template <Number R>
void wakeBody(Simulation<R>& sim, std::uint32_t body) {
    if (sim.state.bodies[body].motion == Motion::Static) return;
    solver::Kinetics<R>& now = sim.state.kinetics.write(body);
    now.flags |= Awake;
    now.restTicks = 0;
    sim.caches.bodyMoved(body);
}

template <Number R>
void wakeNeighbours(Simulation<R>& sim, std::uint32_t body) {
    if (!sim.caches.bodies[body].present) return;
    wakePartners(sim, body);
    sim.caches.placeBodies();
    const BroadPhase& proxies = sim.caches.broadPhase;
    sim.state.forEachCollider(body, [&](std::uint32_t collider) {
        if (sim.state.colliders[collider].trigger != 0) return;
        sim.scratch.clear();
        proxies.collectMovable(proxies[collider].tight, sim.scratch);
        for (const std::uint32_t other : sim.scratch) {
            const Proxy& proxy = proxies[other];
            if (proxy.body == body || proxy.isTrigger || !answersToOthers(sim.state.bodies[proxy.body]) ||
                !overlap(proxy.tight, proxies[collider].tight))
                continue;
            wakeBody(sim, proxy.body);
            // Its other contacts may have been smoothed over a seam with this body.
            if (sim.caches.bodies[body].motion != Motion::Dynamic) refreshPairsOf(sim, proxy.body);
        }
    });
}

template <Number R>
void wakeAll(Simulation<R>& sim) {
    // A scene sets up its world before its bodies, but a game need not, and `startAsleep` should hold either way.
    if (sim.state.globals().tick == 0) return;
    for (std::uint32_t body = 0; body < sim.state.bodies.size(); ++body) {
        const BodyRecord<R>& record = sim.state.bodies[body];
        if (record.status == BodyStatus::Alive && answersToOthers(record)) wakeBody(sim, body);
    }
}

template <Number R>
void disturb(Simulation<R>& sim, std::uint32_t body) {
    Table<Slot>& disturbed = sim.state.disturbed;
    if (sim.caches.broadPhase.census().triggers == 0 && sim.state.encounters.isEmpty()) return;
    if (disturbed.size() == 0 || disturbed[disturbed.size() - 1].index != body) disturbed.push({body});
}

template <Number R>
void endPairsOf(Simulation<R>& sim, std::uint32_t body, std::uint32_t other) {
    std::vector<std::uint32_t>& pairs = sim.scratch;
    pairs.clear();
    sim.state.forEachCollider(body, [&](std::uint32_t collider) {
        sim.caches.pairs.forEach(collider, [&](std::uint32_t pair) {
            const PairRecord& ends = sim.state.pairs[pair];
            if (other == none || sim.state.colliders[ends.a == collider ? ends.b : ends.a].body == other)
                pairs.push_back(pair);
        });
    });
    // The order of freeing is state, and that of the links is not.
    std::sort(pairs.begin(), pairs.end());
    for (const std::uint32_t pair : pairs) endPair(sim, pair);
}

template <Number R>
void refreshPairsOf(Simulation<R>& sim, std::uint32_t body) {
    sim.state.forEachCollider(body, [&](std::uint32_t collider) {
        sim.caches.pairs.forEach(collider, [&](std::uint32_t pair) { sim.state.contacts.write(pair).allowance = -1; });
    });
}

template <Number R>
void removeBody(Simulation<R>& sim, BodyId id) {
    State<R>& state = sim.state;
    const std::uint32_t body = checkBody(state, id);
    removeJointsOf(sim, body);
    removeSpringsOf(sim, body);
    removeTiesOf(sim, body);
    wakeNeighbours(sim, body);
    endPairsOf(sim, body);
    if (isCharacter(state, body)) forgetCharacter(sim, body);
    BodyRecord<R>& record = state.bodies.write(body);
    releaseValues(state, std::exchange(record.firstValue, none));
    if (record.has(BodyRecord<R>::Piece)) --state.writeGlobals().pieceCount;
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
    disturb(sim, body);
}

template <Number R>
void forgetRemovedBodies(Simulation<R>& sim) {
    State<R>& state = sim.state;
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < state.removed.size(); ++i) {
        const std::uint32_t body = state.removed[i].index;
        const BodyRecord<R> record = state.bodies[body];
        if (record.removedAt >= state.globals().tick) {
            state.removed.write(kept++) = {body};
            continue;
        }
        for (std::uint32_t slot = record.firstCollider; slot != none;) {
            const ColliderRecord<R> collider = state.colliders[slot];
            state.texts.remove(collider.materialName);
            state.texts.remove(collider.messages);
            state.colliders.release(slot);
            slot = collider.next;
        }
        state.texts.remove(record.name);
        state.texts.remove(record.tag);
        state.bodies.release(body, {.generation = record.generation});
        state.kinetics.write(body) = {};
        state.dynamics.write(body) = {};
        if (body < state.loads.size()) state.loads.write(body) = {};
    }
    while (state.removed.size() > kept) state.removed.pop();
}

template <Number R>
void setEnabled(Simulation<R>& sim, BodyId id, bool enabled) {
    const std::uint32_t body = checkBody(sim.state, id);
    if (sim.state.bodies[body].has(BodyRecord<R>::Enabled) == enabled) return;
    wakeNeighbours(sim, body);
    endPairsOf(sim, body);
    sim.state.bodies.write(body).set(BodyRecord<R>::Enabled, enabled);
    sim.caches.bodyChanged(body);
    disturb(sim, body);
    if (!enabled) return;
    wakeBody(sim, body);
    wakeNeighbours(sim, body);
}

template <Number R>
void wake(Simulation<R>& sim, BodyId id) {
    wakeBody(sim, checkBody(sim.state, id));
}

template <Number R>
void sleep(Simulation<R>& sim, BodyId id) {
    const std::uint32_t body = checkBody(sim.state, id);
    solver::Kinetics<R>& now = sim.state.kinetics.write(body);
    if ((now.flags & Loaded) != 0) sim.state.loads.write(body) = {};
    now = {now.position, now.rotation, {}, {}, 0, now.flags & AtEdge};
    sim.caches.bodyMoved(body);
}

#define SAMESTEP_INSTANTIATE(R)                                             \
    template void wakeBody(Simulation<R>&, std::uint32_t);                  \
    template void wakeNeighbours(Simulation<R>&, std::uint32_t);            \
    template void wakeAll(Simulation<R>&);                                  \
    template void disturb(Simulation<R>&, std::uint32_t);                   \
    template void endPairsOf(Simulation<R>&, std::uint32_t, std::uint32_t); \
    template void refreshPairsOf(Simulation<R>&, std::uint32_t);            \
    template void forgetRemovedBodies(Simulation<R>&);                      \
    template void removeBody(Simulation<R>&, BodyId);                       \
    template void setEnabled(Simulation<R>&, BodyId, bool);                 \
    template void wake(Simulation<R>&, BodyId);                             \
    template void sleep(Simulation<R>&, BodyId);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
