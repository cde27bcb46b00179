#include "core/src/features/breakage/breakage.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"
#include "core/src/bodies/values.hpp"
#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/shapes/fracture.hpp"

namespace samestep::core {
namespace {

/// What a body comes apart into, in its own frame. It is less than two if the body holds.
template <Number R>
std::vector<Collider<R>> partsOf(const Simulation<R>& sim, std::uint32_t body) {
    const State<R>& state = sim.state;
    std::vector<Collider<R>> parts;
    std::uint32_t last = none;
    state.forEachCollider(body, [&](std::uint32_t slot) {
        if (state.colliders[slot].isSolid()) parts.push_back(readCollider(sim, last = slot));
    });
    if (parts.size() != 1) return parts;

    const ValueContext<R> where = valueContextOf(state, body);
    const std::uint64_t seed =
        std::uint64_t{countAt(sim, stock::fractureSeed, where)} << 32 | state.bodies[body].serial;
    const std::uint32_t count = std::min(countAt(sim, stock::shards, where), countAt(sim, stock::maxPieces));
    const Collider<R> whole = std::move(parts[0]);
    parts.clear();
    for (const solver::Shard<R>& shard : solver::fracture(sim.caches.colliders[last].geometry, count, seed)) {
        Collider<R>& part = parts.emplace_back(whole);
        part.shape = shard.shape;
        part.position += rotate(whole.rotation, shard.position);
    }
    return parts;
}

template <Number R>
BodyDef<R> pieceOf(const Simulation<R>& sim, std::uint32_t body, Collider<R> part, std::size_t number) {
    const State<R>& state = sim.state;
    const BodyRecord<R>& record = state.bodies[body];
    const solver::MassProperties<R>& massProperties = state.massProperties[body];
    const Transform<R> pose = state.transformOf(body) * Transform<R>{part.position, part.rotation};
    std::string name = record.name == none ? "" : state.texts.read(record.name) + '/' + std::to_string(number);
    if (name.size() > limits::nameBytes || sim.caches.findBody(name) != none) name.clear();
    part.position = {};
    part.rotation = {};
    // The rest of the same blow would break it again.
    part.material.strength.reset();
    return {.name = std::move(name),
            .tag = state.texts.read(record.tag),
            .position = pose.position,
            .rotation = pose.rotation,
            .colliders = {std::move(part)},
            .gravityFactor = massProperties.gravityFactor,
            .linearDamping = massProperties.linearDamping,
            .angularDamping = massProperties.angularDamping,
            .ccd = record.has(BodyRecord<R>::Ccd),
            .contactEvents = record.has(BodyRecord<R>::ContactEvents),
            .userValue = record.userValue,
            .level = levelOf(record),
            .decidesContacts = record.has(BodyRecord<R>::DecidesContacts)};
}

/// The pieces share the body's mass and go on as the parts of it that they were.
template <Number R>
void shareMotion(Simulation<R>& sim, std::uint32_t body, std::span<const BodyId> pieces) {
    State<R>& state = sim.state;
    R heaviest = 0, shares = 0;
    for (const BodyId piece : pieces) heaviest = max(heaviest, state.massProperties[piece.index].mass);
    Vec3<R> center;
    for (const BodyId piece : pieces) {
        const R share = state.massProperties[piece.index].mass / heaviest;
        shares += share;
        center += (state.bodyStates[piece.index].position - state.bodyStates[body].position) * share;
    }
    // About their own centre, since the body's may have been given.
    center = state.bodyStates[body].position + center / shares;
    const solver::BodyState<R> whole = state.bodyStates[body];
    for (const BodyId piece : pieces) {
        if (state.bodies[body].has(BodyRecord<R>::MassGiven)) {
            const R mass = state.bodies[body].mass * (state.massProperties[piece.index].mass / heaviest / shares);
            EditCommands<R>::setMass(sim, piece, {clamp(mass, R(limits::smallestMass), limits::mass)});
        }
        solver::BodyState<R>& now = state.bodyStates.write(piece.index);
        now.velocity =
            solver::limited(whole.velocity + cross(whole.angularVelocity, now.position - center), limits::speed);
        now.angularVelocity = whole.angularVelocity;
    }
}

template <Number R>
void breakBody(Simulation<R>& sim, Event<R> blow) {
    State<R>& state = sim.state;
    const std::uint32_t body = blow.a.body.index;
    std::vector<BodyId> pieces;
    try {
        std::vector<BodyDef<R>> defs;
        for (Collider<R>& part : partsOf(sim, body)) defs.push_back(pieceOf(sim, body, std::move(part), defs.size()));
        if (defs.size() < 2) return;
        pieces = SpawnCommands<R>::addBodies(sim, defs);
    } catch (const Error&) {
        // It holds if the world is full, or if a part could not be a dynamic body.
        return;
    }
    for (const BodyId piece : pieces) {
        const std::uint32_t values = copyValues(state, state.bodies[body].firstValue);
        state.bodies.write(piece.index).firstValue = values;
        state.bodies.write(piece.index).set(BodyRecord<R>::Piece, true);
        ++state.writeGlobals().pieceCount;
    }
    shareMotion<R>(sim, body, pieces);
    LifetimeCommands<R>::removeBody(sim, blow.a.body);
    blow.type = EventType::Break;
    sim.events.push_back(std::move(blow));
}

template <Number R>
void removeOldestPieces(Simulation<R>& sim, std::uint32_t count) {
    const auto& bodies = sim.state.bodies;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pieces;
    for (std::uint32_t slot = 0; slot < bodies.size(); ++slot) {
        if (bodies[slot].status == BodyStatus::Alive && bodies[slot].has(BodyRecord<R>::Piece))
            pieces.emplace_back(bodies[slot].serial, slot);
    }
    std::sort(pieces.begin(), pieces.end());
    for (const auto& piece : std::span(pieces).first(count))
        LifetimeCommands<R>::removeBody(sim, sim.state.idOf(piece.second));
}

}  // namespace

template <Number R>
void breakBodies(Simulation<R>& sim) {
    const State<R>& state = sim.state;
    for (std::size_t i = 0; i < sim.events.size(); ++i) {
        const BodyId body = sim.events[i].a.body;
        if (sim.events[i].type != EventType::Damage || !state.isAlive(body)) continue;
        if (state.bodies[body.index].damage > numberAt(sim, stock::breakThreshold, valueContextOf(state, body.index)))
            breakBody(sim, sim.events[i]);
    }
    const std::uint32_t most = countAt(sim, stock::maxPieces);
    if (state.globals().pieceCount > most) removeOldestPieces(sim, state.globals().pieceCount - most);
    sim.caches.shapes.prune();
}

template void breakBodies(Simulation<Fixed>&);
template void breakBodies(Simulation<Float>&);

}  // namespace samestep::core
