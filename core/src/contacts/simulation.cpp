#include "core/src/contacts/simulation.hpp"

#include <algorithm>

namespace samestep::core {

template <Number R>
void Simulation<R>::endPairsOf(std::uint32_t body, std::uint32_t other) {
    const State<R>& state = this->state;
    std::vector<std::uint32_t>& ended = this->scratch;
    ended.clear();
    state.forEachCollider(body, [&](std::uint32_t collider) {
        pairLinks.forEach(collider, [&](std::uint32_t pair) {
            const PairRecord& ends = pairs[pair];
            if (other == none || state.colliders[ends.a == collider ? ends.b : ends.a].body == other)
                ended.push_back(pair);
        });
    });
    // The order of freeing is state, and that of the links is not.
    std::sort(ended.begin(), ended.end());
    for (const std::uint32_t pair : ended) endPair(*this, pair);
}

template <Number R>
void Simulation<R>::endPairsOfCollider(std::uint32_t collider) {
    std::vector<std::uint32_t>& ended = this->scratch;
    ended.clear();
    pairLinks.forEach(collider, [&](std::uint32_t pair) { ended.push_back(pair); });
    std::sort(ended.begin(), ended.end());
    for (const std::uint32_t pair : ended) endPair(*this, pair);
}

template <Number R>
void Simulation<R>::forgetCollider(std::uint32_t collider) {
    const State<R>& state = this->state;
    endPairsOfCollider(collider);

    std::vector<std::uint32_t> all;
    encounterLinks.forEach(state.colliders[collider].body, [&](std::uint32_t slot) { all.push_back(slot); });
    std::sort(all.begin(), all.end());
    const auto partingOf = [&](const Encounter& own) {
        const ColliderRecord<R>& first = state.colliders[own.collider];
        return Parting{own.body, first.ordinal, own.otherBody, state.colliders[own.otherCollider].ordinal,
                       first.trigger};
    };
    for (const std::uint32_t slot : all) {
        const Encounter own = encounters[slot];
        if (own.collider != collider && own.otherCollider != collider) continue;
        encounters.release(slot);
        encounterLinks.set(slot, Links::unlinked);
        // Events are for pairs of bodies, so there is one only when the last of their encounters goes.
        const Parting parting = partingOf(own);
        const bool goesOn = std::any_of(all.begin(), all.end(), [&](std::uint32_t other) {
            const Encounter& each = encounters[other];
            return each.body == own.body && each.otherBody == own.otherBody &&
                   partingOf(each).ofTrigger == parting.ofTrigger;
        });
        if (!goesOn) partings.push(parting);
    }
}

template <Number R>
void Simulation<R>::refreshPairsOfCollider(std::uint32_t collider) {
    pairLinks.forEach(collider, [&](std::uint32_t pair) { contacts.write(pair).allowance = -1; });
}

template <Number R>
void Simulation<R>::refreshPairsOf(std::uint32_t body) {
    this->state.forEachCollider(body, [this](std::uint32_t collider) { refreshPairsOfCollider(collider); });
}

template <Number R>
void Simulation<R>::reviewEventsOf(std::uint32_t body) {
    if (this->caches.broadPhase.counts().triggers == 0 && encounters.isEmpty()) return;
    if (disturbed.size() == 0 || disturbed[disturbed.size() - 1].index != body) disturbed.push({body});
}

template <Number R>
void Simulation<R>::relinkPair(std::uint32_t pair) {
    const Links::Ends ends = pair < pairs.size() ? Links::Ends{pairs[pair].a, pairs[pair].b} : Links::unlinked;
    if (ends == pairLinks.endsOf(pair)) return;
    pairLinks.set(pair, ends);
    this->caches.broadPhase.notePair(pair);
}

template <Number R>
void Simulation<R>::relinkEncounter(std::uint32_t slot) {
    const Encounter encounter = slot < encounters.size() ? encounters[slot] : Encounter{};
    encounterLinks.set(slot, {encounter.body, encounter.otherBody});
}

template <Number R>
void Simulation<R>::contactsReplaced() {
    pairs.forEachReplaced([this](std::uint32_t pair) { relinkPair(pair); });
    encounters.forEachReplaced([this](std::uint32_t slot) { relinkEncounter(slot); });
}

template <Number R>
void Simulation<R>::rebuildLinks() {
    pairLinks = encounterLinks = {};
    for (std::uint32_t pair = 0; pair < pairs.size(); ++pair) relinkPair(pair);
    for (std::uint32_t slot = 0; slot < encounters.size(); ++slot) relinkEncounter(slot);
}

template struct Simulation<Fixed>;
template struct Simulation<Float>;

}  // namespace samestep::core
