#include "core/src/contacts/narrow_phase.hpp"

#include "core/src/contacts/filter_patches.hpp"
#include "core/src/contacts/planar.hpp"
#include "core/src/contacts/surfaces.hpp"
#include "support/prefetch.hpp"

#include <utility>

namespace samestep::core {
namespace {

/// Short enough that what one pass over a run has read is still in the cache for the next.
constexpr std::uint32_t runLength = 256;

template <Number R>
SAMESTEP_INLINE R sumOf(const Vec3<R>& v) {
    return v.x + v.y + v.z;
}

/// At least how far a body's surface has moved by turning since it had the rotation `then`.
template <Number R>
SAMESTEP_INLINE R turnedBy(const BodyCache<R>& body, const Quad<R>& then) {
    R sum = 0;
    for (int i = 0; i < 4; ++i) sum += abs(fromWord(body.rotation[i], 30) - fromWord(then[i], 30));
    return (sum + sum) * body.turnReach;
}

/// The pair that two colliders would make, or an empty one if they do not meet.
template <Number R>
PairRecord pairOf(const Simulation<R>& sim, const Candidate& candidate) {
    if (!collidersMeet(sim, candidate.earlier, candidate.later)) return {};
    const bool dynamicA = sim.caches.bodies[sim.caches.broadPhase[candidate.earlier].body].motion == Motion::Dynamic;
    return dynamicA ? PairRecord{candidate.earlier, candidate.later} : PairRecord{candidate.later, candidate.earlier};
}

template <Number R>
SAMESTEP_INLINE bool mayDrive(const BodyCache<R>& a, const BodyCache<R>& b) {
    return a.hasSurfaceVelocity || b.hasSurfaceVelocity || b.motion == Motion::Kinematic;
}

template <Number R>
SAMESTEP_INLINE ActiveManifold<R> activeOf(const solver::Manifold<R>& manifold, const solver::Impulses<R>& impulses,
                                           ActiveManifold<R> active) {
    active.count = static_cast<std::uint8_t>(manifold.count);
    active.separation = manifold.deepest + active.separationChange;
    active.impulseExponent = static_cast<std::int8_t>(impulseExponentOf(impulses));
    return active;
}

/// The impulses that a new manifold starts from: those of the old one that faces most nearly the same way.
template <Number R>
solver::Impulses<R> inherit(const Simulation<R>& sim, std::uint32_t firstOld, const solver::Manifold<R>& manifold,
                            std::uint32_t& taken) {
    R best = R(0.9);
    std::uint32_t chosen = none, chosenBit = 0;
    for (std::uint32_t old = firstOld, bit = 1; old != none; old = sim.manifolds[old].next, bit *= 2) {
        const R alike = dot(fromWords(sim.manifolds[old].normal, 30), fromWords(manifold.normal, 30));
        if (alike <= best || (taken & bit) != 0) continue;
        best = alike;
        chosen = old;
        chosenBit = bit;
    }
    taken |= chosenBit;
    return chosen == none ? solver::Impulses<R>{} : carryOver(sim.manifolds[chosen], sim.impulses[chosen], manifold);
}

template <Number R>
SAMESTEP_INLINE Vec3<R> shiftOf(const ContactRecord<R>& contact, const BodyCache<R>& a, const BodyCache<R>& b) {
    return b.position - a.position - contact.offset;
}

// Keeping the manifolds of a pair that has barely moved is Box3D's contact recycling. Besides the time it saves, it
// lets a stack come to rest, as its contact points stop moving.
template <Number R>
SAMESTEP_INLINE bool mayRecycle(const Simulation<R>& sim, const ContactRecord<R>& contact, std::uint32_t bodyA,
                                std::uint32_t bodyB) {
    const BodyCache<R>& a = sim.caches.bodies[bodyA];
    const BodyCache<R>& b = sim.caches.bodies[bodyB];
    R moved = sumOf(abs(shiftOf(contact, a, b))) + turnedBy(a, contact.rotations.a);
    // The solver does not follow the turning of what is not dynamic.
    if (b.motion == Motion::Dynamic)
        moved += turnedBy(b, contact.rotations.b);
    else if (b.rotation != contact.rotations.b)
        return false;
    if (moved > contact.allowance) return false;
    return (!a.swept && !b.swept) || !needsPrediction(sim, bodyA, bodyB, contact.allowance - moved);
}

template <Number R>
void releaseManifolds(Simulation<R>& sim, std::uint32_t first) {
    while (first != none) {
        const std::uint32_t next = sim.manifolds[first].next;
        sim.manifolds.release(first);
        sim.impulses.write(first) = {};
        first = next;
    }
}

}  // namespace

template <Number R>
bool collidersMeet(const Simulation<R>& sim, std::uint32_t first, std::uint32_t second) {
    const ColliderRecord<R>& a = sim.state.colliders[first];
    const ColliderRecord<R>& b = sim.state.colliders[second];
    if (sim.caches.bodies[a.body].motion != Motion::Dynamic && sim.caches.bodies[b.body].motion != Motion::Dynamic)
        return false;
    if (a.trigger != 0 || b.trigger != 0 || !filtersAgree(sim.state, a, b)) return false;
    // Asks from the dynamic side, since what is not dynamic may hold thousands of joints.
    const Connections& connections = sim.caches.connections;
    return sim.caches.bodies[a.body].motion == Motion::Dynamic ? !connections.keepApart(a.body, b.body)
                                                               : !connections.keepApart(b.body, a.body);
}

template <Number R>
void endPair(Simulation<R>& sim, std::uint32_t pair) {
    releaseManifolds(sim, sim.contacts[pair].firstManifold);
    sim.contacts.write(pair) = {};
    sim.pairs.release(pair);
    sim.pairLinks.set(pair, Links::unlinked);
}

template <Number R>
SAMESTEP_INLINE void NarrowPhase<R>::recycle(const Simulation<R>& sim, const CandidatePair& candidatePair, Run& run) {
    const ContactRecord<R>& contact = sim.contacts[candidatePair.slot];
    const BodyCache<R>& a = sim.caches.bodies[candidatePair.bodyA];
    const BodyCache<R>& b = sim.caches.bodies[candidatePair.bodyB];
    const Vec3<R> shift = shiftOf(contact, a, b);
    for (std::uint32_t slot = contact.firstManifold; slot != none;) {
        const solver::Manifold<R>& manifold = sim.manifolds[slot];
        const Word<R> separationChange = toWord(dot(shift, fromWords(manifold.normal, 30)), 24);
        run.activeManifolds.emplace_back() = activeOf(
            manifold, sim.impulses[slot],
            {candidatePair.slot, slot, candidatePair.bodyA, candidatePair.bodyB, separationChange, 0, mayDrive(a, b)});
        slot = manifold.next;
    }
}

template <Number R>
SAMESTEP_INLINE bool NarrowPhase<R>::rewrite(Simulation<R>& sim, std::uint32_t pair, const Outcome& outcome, Run& run) {
    const auto writable = [&](auto& table, std::uint32_t index) {
        return run.shared ? table.writeAhead(index) : &table.write(index);
    };
    const std::uint32_t slot = outcome.contact.firstManifold;
    ContactRecord<R>* contact = pair != none ? writable(sim.contacts, pair) : nullptr;
    if (contact == nullptr || outcome.manifoldCount != (slot != none ? 1 : 0)) return false;
    if (slot != none) {
        solver::Manifold<R>* manifold = writable(sim.manifolds, slot);
        solver::Impulses<R>* impulses = writable(sim.impulses, slot);
        if (manifold == nullptr || impulses == nullptr || manifold->next != none) return false;
        *manifold = outcome.manifolds[0].manifold;
        *impulses = outcome.manifolds[0].impulses;
        manifold->next = none;
    }
    *contact = outcome.contact;
    if (run.shared) run.rewritten.emplace_back() = {pair, slot};
    return true;
}

// Whatever this reads has to be in `Reuse::keyOf`, or be found through the scratch's `scenery`.
template <Number R>
void NarrowPhase<R>::collide(const Simulation<R>& sim, const CandidatePair& candidatePair,
                             ThreadScratch& threadScratch) {
    const State<R>& state = sim.state;
    const auto& [candidate, slot, pair, bodyA, bodyB, recycled] = candidatePair;
    const ColliderCache<R>& shapeA = sim.caches.colliders[pair.a];
    const ColliderCache<R>& shapeB = sim.caches.colliders[pair.b];
    const BodyCache<R>& a = sim.caches.bodies[bodyA];
    const BodyCache<R>& b = sim.caches.bodies[bodyB];
    const std::uint32_t firstOld = slot != none ? sim.contacts[slot].firstManifold : none;

    solver::Collision<R>& found = threadScratch.collision;
    found.hint = slot != none ? sim.contacts[slot].hint : 0;
    solver::collide(shapeA.geometry, shapeA.pose, shapeB.geometry, shapeB.pose, solver::contactMargin<R>, found);
    if (found.count == 1 && (state.massProperties[bodyA].flags & solver::MassProperties<R>::AnyLocked) != 0)
        separateWithinPlane(sim, pair, found);

    const solver::ManifoldBody<R> sideA{&state.massProperties[bodyA], shapeA.pose.position - a.position};
    const solver::ManifoldBody<R> sideB{b.motion == Motion::Dynamic ? &state.massProperties[bodyB] : nullptr,
                                        shapeA.pose.position - b.position};
    const R tolerance = recycleDistance(*sideA.massProperties, sideB.massProperties);
    bool lasting = found.count == 0 || filterPatches(sim, pair, firstOld, tolerance, found, threadScratch.scenery);
    const bool predicts = (a.swept || b.swept) && needsPrediction(sim, bodyA, bodyB, found.count == 0 ? found.gap : 0);
    const solver::Surface<R> surface = found.count > 0 || predicts
                                           ? surfaceOf(sim, state.colliders[pair.a], state.colliders[pair.b])
                                           : solver::Surface<R>{};
    PredictedManifolds<R>& predicted = threadScratch.predicted;
    predicted.clear();
    if (predicts) predictContacts(sim, pair, surface, found, predicted, threadScratch.scenery);
    lasting &= predicted.empty();
    const R allowance =
        found.count > 0 ? tolerance : max(found.gap - solver::contactMargin<R>, 0) + timesPowerOfTwo(tolerance, -2);

    Outcome& outcome = threadScratch.outcome;
    outcome.contact = {
        b.position - a.position, lasting ? allowance : R(-1), {a.rotation, b.rotation}, none, found.hint};
    const auto present = static_cast<std::uint32_t>(found.count);
    outcome.manifoldCount = present + static_cast<std::uint32_t>(predicted.size());
    for (std::uint32_t i = 0, taken = 0; i < outcome.manifoldCount; ++i) {
        NewManifold& made = outcome.manifolds[i];
        if (i < present)
            makeManifold(found.patches[i], sideA, sideB, surface, made.manifold);
        else
            made.manifold = predicted[i - present];
        if (shapeB.geometry.kind >= solver::ShapeKind::Mesh && state.colliders[pair.b].firstMaterial != none)
            blendMaterials(sim, pair, made.manifold);
        made.impulses = inherit(sim, firstOld, made.manifold, taken);
    }
}

template <Number R>
void NarrowPhase<R>::recallOrCollide(Simulation<R>& sim, const CandidatePair& candidatePair, Run& run,
                                     ThreadScratch& threadScratch) {
    ScenerySearch& scenery = threadScratch.scenery;
    const std::uint64_t key = sim.reuse.keyOf(sim, candidatePair.pair, candidatePair.slot);
    if (ResultReader read = sim.reuse.pairs().find(key, threadScratch.nextResult); read.at != nullptr) {
        std::uint64_t found = 0;
        read(scenery.searched);
        read(found);
        if (found == sim.reuse.sceneryOf(sim, candidatePair.pair, scenery)) {
            ++run.reused;
            return threadScratch.outcome.copy(read);
        }
    }
    scenery.searched = {};
    collide(sim, candidatePair, threadScratch);
    const std::uint64_t found = sim.reuse.sceneryOf(sim, candidatePair.pair, scenery);
    ResultWriter write = run.fresh.add(key, sizeof scenery.searched + sizeof found + threadScratch.outcome.size());
    write(scenery.searched);
    write(found);
    threadScratch.outcome.copy(write);
}

template <Number R>
void NarrowPhase<R>::renew(Simulation<R>& sim, const CandidatePair& candidatePair, Run& run,
                           ThreadScratch& threadScratch) {
    sim.reuse.isOn() ? recallOrCollide(sim, candidatePair, run, threadScratch)
                     : collide(sim, candidatePair, threadScratch);
    const auto& [candidate, slot, pair, bodyA, bodyB, recycled] = candidatePair;
    Outcome& outcome = threadScratch.outcome;
    const std::uint32_t firstOld = slot != none ? sim.contacts[slot].firstManifold : none,
                        firstActive = static_cast<std::uint32_t>(run.activeManifolds.size());
    outcome.contact.firstManifold = firstOld;
    const std::span<const NewManifold> made(outcome.manifolds.data(), outcome.manifoldCount);
    const bool driven = mayDrive(sim.caches.bodies[bodyA], sim.caches.bodies[bodyB]);
    for (const NewManifold& each : made)
        run.activeManifolds.emplace_back() =
            activeOf(each.manifold, each.impulses, {slot, firstOld, bodyA, bodyB, 0, 0, driven});
    if (rewrite(sim, slot, outcome, run)) return;
    run.changes.push_back({candidate, slot, pair, outcome.contact, outcome.manifoldCount, firstActive});
    run.manifolds.insert(run.manifolds.end(), made.begin(), made.end());
}

template <Number R>
std::uint32_t NarrowPhase<R>::listCandidatePairs(const Simulation<R>& sim, std::span<Candidate> candidates,
                                                 std::vector<CandidatePair>& candidatePairs) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    for (const Candidate& candidate : candidates) {
        prefetch(&proxies[candidate.later]);
        if (candidate.pair < sim.pairs.size()) prefetch(&sim.pairs[candidate.pair]);
    }
    candidatePairs.clear();
    std::uint32_t dropped = 0;
    const auto drop = [&](Candidate& candidate) {
        candidate.earlier = none;
        ++dropped;
    };
    for (std::uint32_t i = 0; i < candidates.size(); ++i) {
        Candidate& candidate = candidates[i];
        if (!proxies.isCurrent(candidate)) {
            drop(candidate);
            continue;
        }
        PairRecord pair = candidate.pair < sim.pairs.size() ? sim.pairs[candidate.pair] : PairRecord{};
        if (pair != PairRecord{candidate.earlier, candidate.later} &&
            pair != PairRecord{candidate.later, candidate.earlier})
            candidate.pair = none;

        const Proxy& earlier = proxies[candidate.earlier];
        const Proxy& later = proxies[candidate.later];
        const bool admitted = proxies.admits(candidate);
        if (!admitted || !overlap(earlier.tight, later.tight)) {
            if (candidate.pair != none)
                candidatePairs.emplace_back() = {i, candidate.pair};
            else if (!admitted || !overlap(earlier.fat, later.fat))
                drop(candidate);
            continue;
        }
        if (candidate.pair != none)
            prefetch(&sim.contacts[candidate.pair]);
        else if ((pair = pairOf(sim, candidate)).a == none)
            continue;
        prefetch(&sim.caches.bodies[later.body]);
        // Member by member: GCC would build the whole on the stack, and then stall on reading it back.
        CandidatePair& candidatePair = candidatePairs.emplace_back();
        candidatePair.candidate = i;
        candidatePair.slot = candidate.pair;
        candidatePair.pair = pair;
        candidatePair.bodyA = proxies[pair.a].body;
        candidatePair.bodyB = proxies[pair.b].body;
    }
    return dropped;
}

template <Number R>
SAMESTEP_INLINE void NarrowPhase<R>::prefetchRecords(const Simulation<R>& sim, const CandidatePair& candidatePair) {
    const State<R>& state = sim.state;
    if (candidatePair.pair.a == none) return;
    const std::uint32_t manifold = candidatePair.slot != none ? sim.contacts[candidatePair.slot].firstManifold : none;
    if (manifold != none) {
        if (!candidatePair.recycled || std::same_as<R, Fixed>) prefetch(&sim.impulses[manifold]);
        prefetch(
            &sim.manifolds[manifold], 0,
            candidatePair.recycled ? offsetof(solver::Manifold<R>, points) + 32 : sizeof(solver::Manifold<R>) + 32);
    }
    if (candidatePair.recycled) return;
    // A is nearly always the earlier, and those come in order.
    prefetch(&sim.caches.colliders[candidatePair.pair.b]);
    prefetch(&state.colliders[candidatePair.pair.b], 0, 128);
    prefetch(&state.massProperties[candidatePair.bodyB]);
    prefetch(&state.bodyStates[candidatePair.bodyB].velocity);
}

// In a large world the records are far apart and out of the cache. So each pass asks for what the next will read.
template <Number R>
void NarrowPhase<R>::examine(Simulation<R>& sim, std::span<Candidate> candidates, Run& run,
                             ThreadScratch& threadScratch) {
    constexpr std::size_t ahead = 4;
    const Caches<R>& caches = sim.caches;
    std::vector<CandidatePair>& candidatePairs = threadScratch.candidatePairs;
    run.dropped = listCandidatePairs(sim, candidates, candidatePairs);
    for (CandidatePair& each : candidatePairs) {
        each.recycled = each.slot != none && each.pair.a != none &&
                        mayRecycle(sim, sim.contacts[each.slot], each.bodyA, each.bodyB);
    }
    for (std::size_t i = 0; i < candidatePairs.size() + ahead; ++i) {
        if (i < candidatePairs.size()) prefetchRecords(sim, candidatePairs[i]);
        if (i < ahead) continue;
        const CandidatePair& each = candidatePairs[i - ahead];
        if (each.pair.a == none) {
            run.changes.push_back({each.candidate, each.slot});
            continue;
        }
        const std::size_t activeManifolds = run.activeManifolds.size();
        each.recycled ? recycle(sim, each, run) : renew(sim, each, run, threadScratch);
        if (run.activeManifolds.size() == activeManifolds) continue;
        for (const std::uint32_t body : {each.bodyA, each.bodyB}) {
            if (caches.bodies[body].awakeIndex == none && caches.bodies[body].motion == Motion::Dynamic)
                run.sleepers.push_back(body);
        }
    }
}

template <Number R>
void NarrowPhase<R>::prefetchLists(const Run& run) {
    const auto prefetchAll = [](const auto& list) { prefetch(list.data(), 0, list.size() * sizeof list[0]); };
    prefetchAll(run.rewritten);
    prefetchAll(run.changes);
    prefetchAll(run.manifolds);
    prefetchAll(run.activeManifolds);
}

template <Number R>
void NarrowPhase<R>::prefetchChanged(const Simulation<R>& sim, const Run& run) {
    for (const Change& change : run.changes) {
        if (change.slot != none) prefetch(&sim.contacts[change.slot]);
        if (change.contact.firstManifold != none) prefetch(&sim.manifolds[change.contact.firstManifold]);
    }
}

template <Number R>
void NarrowPhase<R>::commit(Simulation<R>& sim, std::span<Candidate> candidates, Run& run,
                            std::vector<std::uint32_t>& touchedSleepers) {
    for (const Rewritten& each : run.rewritten) {
        sim.contacts.write(each.pair);
        if (each.manifold == none) continue;
        sim.manifolds.write(each.manifold);
        sim.impulses.write(each.manifold);
    }
    auto made = run.manifolds.begin();
    for (const Change& change : run.changes) {
        std::uint32_t pair = change.slot;
        if (change.pair.a == none) {
            endPair(sim, pair);
            candidates[change.candidate].pair = none;
            continue;
        }
        if (pair == none) {
            candidates[change.candidate].pair = pair = sim.pairs.allocate();
            sim.pairs.write(pair) = change.pair;
            sim.pairLinks.set(pair, {change.pair.a, change.pair.b});
        }
        ContactRecord<R>& contact = sim.contacts.writeOrGrow(pair) = change.contact;
        // The new manifolds take the slots of the old.
        std::uint32_t old = std::exchange(contact.firstManifold, none);
        for (std::uint32_t i = 0, previous = none; i < change.manifoldCount; ++i, ++made) {
            const std::uint32_t slot =
                old != none ? std::exchange(old, sim.manifolds[old].next) : sim.manifolds.allocate();
            made->manifold.next = none;
            sim.manifolds.write(slot) = made->manifold;
            sim.impulses.writeOrGrow(slot) = made->impulses;
            (previous == none ? contact.firstManifold : sim.manifolds.write(previous).next) = slot;
            run.activeManifolds[change.firstActive + i].pair = pair;
            run.activeManifolds[change.firstActive + i].manifold = previous = slot;
        }
        releaseManifolds(sim, old);
    }
    sim.activeManifolds.insert(sim.activeManifolds.end(), run.activeManifolds.begin(), run.activeManifolds.end());
    touchedSleepers.insert(touchedSleepers.end(), run.sleepers.begin(), run.sleepers.end());
    if (sim.reuse.isOn()) {
        sim.reuse.counts.pairs += run.reused + static_cast<std::uint32_t>(run.fresh.count());
        sim.reuse.counts.reusedPairs += std::exchange(run.reused, 0);
        sim.reuse.pairs().take(run.fresh);
    }
    run.activeManifolds.clear();
    run.changes.clear();
    run.manifolds.clear();
    run.rewritten.clear();
    run.sleepers.clear();
}

template <Number R>
void NarrowPhase<R>::update(Simulation<R>& sim, std::vector<Candidate>& candidates,
                            std::vector<std::uint32_t>& touchedSleepers) {
    const auto count = static_cast<std::uint32_t>((candidates.size() + runLength - 1) / runLength);
    const auto candidatesOf = [&](std::size_t run) {
        return std::span(candidates)
            .subspan(run * runLength, std::min<std::size_t>(runLength, candidates.size() - run * runLength));
    };
    const bool threaded = sim.workers.count > 1 && count > 2;
    runs_.resize(std::max<std::size_t>(runs_.size(), threaded ? count : 1));
    threadScratch_.resize(std::max<std::size_t>(threadScratch_.size(), sim.workers.count));
    for (Run& run : runs_) run.shared = threaded;
    if (sim.reuse.isOn()) sim.reuse.noteAwakeBodies(sim);
    if (threaded)
        sim.workers.share(count, [&](std::uint32_t run, std::uint32_t worker) {
            examine(sim, candidatesOf(run), runs_[run], threadScratch_[worker]);
        });
    std::size_t dropped = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        Run& run = runs_[threaded ? i : 0];
        if (!threaded) examine(sim, candidatesOf(i), run, threadScratch_[0]);
        // What another thread has found is still in that one's cache.
        if (threaded && i + 2 < count) {
            prefetchLists(runs_[i + 2]);
            prefetchChanged(sim, runs_[i + 1]);
        }
        commit(sim, candidatesOf(i), run, touchedSleepers);
        dropped += run.dropped;
    }
    if (dropped * 8 > candidates.size())
        std::erase_if(candidates, [](const Candidate& candidate) { return candidate.earlier == none; });
}

template class NarrowPhase<Fixed>;
template class NarrowPhase<Float>;
template bool collidersMeet(const Simulation<Fixed>&, std::uint32_t, std::uint32_t);
template bool collidersMeet(const Simulation<Float>&, std::uint32_t, std::uint32_t);
template void endPair(Simulation<Fixed>&, std::uint32_t);
template void endPair(Simulation<Float>&, std::uint32_t);

}  // namespace samestep::core
