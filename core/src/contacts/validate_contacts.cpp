#include "core/src/contacts/validate_contacts.hpp"

#include <set>

namespace samestep::core {

namespace {

template <Number R>
const BodyRecord<R>* enabledBodyOf(const Validation<R>& validation, std::uint32_t collider) {
    const State<R>& state = validation.state;
    const BodyRecord<R>* body = validation.hasCollider(collider) && state.colliders[collider].body < state.bodies.size()
                                    ? &state.bodies[state.colliders[collider].body]
                                    : nullptr;
    return body != nullptr && body->status == BodyStatus::Alive && body->has(BodyRecord<R>::Enabled) ? body : nullptr;
}

template <Number R>
void checkPairs(const Simulation<R>& sim, const Validation<R>& validation) {
    require(sim.contacts.size() == sim.pairs.size() && sim.impulses.size() == sim.manifolds.size(), sim.pairs, 0,
            "count");
    const Ownership pairs(sim.pairs);
    Ownership manifolds(sim.manifolds);
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (std::uint32_t slot = 0; slot < sim.pairs.size(); ++slot) {
        const PairRecord& pair = sim.pairs[slot];
        if (pairs.isFree(slot)) {
            require(sim.contacts[slot].firstManifold == none, sim.pairs, slot, "link");
            continue;
        }
        const BodyRecord<R>* a = enabledBodyOf(validation, pair.a);
        const BodyRecord<R>* b = enabledBodyOf(validation, pair.b);
        require(a != nullptr && b != nullptr && a != b && a->motion == Motion::Dynamic &&
                    (b->motion != Motion::Dynamic ||
                     sim.state.colliders[pair.a].serial < sim.state.colliders[pair.b].serial) &&
                    seen.emplace(pair.a, pair.b).second,
                sim.pairs, slot, "collider");
        int count = 0;
        for (std::uint32_t manifold = sim.contacts[slot].firstManifold; manifold != none;
             manifold = sim.manifolds[manifold].next) {
            manifolds.claim(manifold);
            require(++count <= solver::maxPatches && between(sim.manifolds[manifold].count, 1, solver::maxPatchPoints),
                    sim.manifolds, manifold, "count");
            require(between(sim.manifolds[manifold].twistExponent, -32, 16), sim.manifolds, manifold, "twistExponent");
            const solver::Impulses<R>& impulses = sim.impulses[manifold];
            require(between(impulses.blockExponent, 0,
                            std::same_as<R, Fixed> ? solver::maxStoredExponent : solver::maxLevel),
                    sim.impulses, manifold, "drop");
            constexpr Word<R> largest = 1 << 30;
            for (const Word<R> word : impulses.normal)
                require(between(word, 0, largest), sim.impulses, manifold, "normal");
            for (int i = 0; i < 3; ++i) {
                require(
                    between(impulses.friction[i], -largest, largest) && between(impulses.angular[i], -largest, largest),
                    sim.impulses, manifold, "friction");
            }
        }
    }
    manifolds.finish();
}

template <Number R>
void checkEncounters(const Simulation<R>& sim, const Validation<R>& validation) {
    const State<R>& state = validation.state;
    std::set<std::uint32_t> disturbed;
    for (const Slot& slot : sim.disturbed.all()) {
        require(validation.hasBody(slot.index), sim.disturbed, 0, "index");
        disturbed.insert(slot.index);
    }
    for (const Parting& parting : sim.partings.all()) {
        for (const std::uint32_t body : {parting.body, parting.otherBody})
            require(validation.hasBody(body) &&
                        (validation.isAlive(body) || state.bodies[body].removedAt >= state.globals().tick),
                    sim.partings, 0, "body");
    }
    // An encounter must end in the next step if one of its bodies is going.
    const auto lasts = [&](std::uint32_t body, std::uint32_t collider) {
        if (!validation.hasCollider(collider) || !validation.hasBody(body) || state.colliders[collider].body != body)
            return false;
        return enabledBodyOf(validation, collider) != nullptr ||
               (disturbed.contains(body) && (state.bodies[body].status == BodyStatus::Alive ||
                                             state.bodies[body].removedAt >= state.globals().tick));
    };
    const Ownership encounters(sim.encounters);
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (std::uint32_t slot = 0; slot < sim.encounters.size(); ++slot) {
        const Encounter& own = sim.encounters[slot];
        if (encounters.isFree(slot)) continue;
        require(lasts(own.body, own.collider) && lasts(own.otherBody, own.otherCollider) && own.body != own.otherBody &&
                    seen.emplace(own.collider, own.otherCollider).second,
                sim.encounters, slot, "collider");
    }
}

}  // namespace

template <Number R>
void validateContacts(const Simulation<R>& sim, const Validation<R>& validation) {
    checkPairs(sim, validation);
    checkEncounters(sim, validation);
}

template void validateContacts(const Simulation<Fixed>&, const Validation<Fixed>&);
template void validateContacts(const Simulation<Float>&, const Validation<Float>&);

}  // namespace samestep::core
