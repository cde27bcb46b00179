#include "core/src/step/narrow_phase.hpp"

#include "core/src/capabilities/values.hpp"
#include "core/src/joints/joints.hpp"
#include "core/src/step/pair_rules.hpp"
#include "core/src/step/sift_patches.hpp"
#include "math/src/prefetch.hpp"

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
SAMESTEP_INLINE Touch<R> touchOf(const solver::Manifold<R>& manifold, const solver::Impulses<R>& impulses, int tickRate,
                                 Touch<R> touch) {
    touch.count = static_cast<std::uint8_t>(manifold.count);
    touch.drop = static_cast<std::uint8_t>(dropFor(manifold, impulses, tickRate));
    return touch;
}

template <Number R>
SAMESTEP_INLINE solver::Surface<R> surfaceOf(const Simulation<R>& sim, const PairRecord& pair, std::uint32_t bodyA,
                                             std::uint32_t bodyB) {
    const State<R>& state = sim.state;
    solver::Surface<R> surface = surfaceBetween(state, state.colliders[pair.a], state.colliders[pair.b]);
    if (!mayScale(state, Stock::Friction)) return surface;
    const Whereabouts<R> whereA = whereaboutsOf(state, bodyA);
    Whereabouts<R> whereB = whereaboutsOf(state, bodyB);
    // A floor reaches far beyond the zone that its middle is in.
    if (sim.caches.bodies[bodyB].motion != Motion::Dynamic) whereB.position = whereA.position;
    const R scale = min(numberAt(sim, stock::frictionScale, whereA), numberAt(sim, stock::frictionScale, whereB));
    surface.friction = min(surface.friction * scale, 100);
    surface.staticFriction = min(surface.staticFriction * scale, 100);
    return surface;
}

/// The impulses that a new manifold starts from: those of the old one that faces most nearly the same way.
template <Number R>
solver::Impulses<R> inherit(const State<R>& state, std::uint32_t firstOld, const solver::Manifold<R>& manifold,
                            std::uint32_t& taken) {
    R best = R(0.9);
    std::uint32_t chosen = none, chosenBit = 0;
    for (std::uint32_t old = firstOld, bit = 1; old != none; old = state.manifolds[old].next, bit *= 2) {
        const R alike = dot(fromWords(state.manifolds[old].normal, 30), fromWords(manifold.normal, 30));
        if (alike <= best || (taken & bit) != 0) continue;
        best = alike;
        chosen = old;
        chosenBit = bit;
    }
    taken |= chosenBit;
    return chosen == none ? solver::Impulses<R>{}
                          : carryOver(state.manifolds[chosen], state.impulses[chosen], manifold);
}

template <Number R>
SAMESTEP_INLINE Vec3<R> shiftOf(const ContactRecord<R>& contact, const BodyCache<R>& a, const BodyCache<R>& b) {
    return b.position - a.position - contact.offset;
}

// Keeping the manifolds of a pair that has barely moved is Box3D's contact recycling. Besides the time it saves, it
// lets a stack come to rest, as its contact points stop moving.
template <Number R>
SAMESTEP_INLINE bool mayRecycle(const ContactRecord<R>& contact, const BodyCache<R>& a, const BodyCache<R>& b) {
    R moved = sumOf(abs(shiftOf(contact, a, b))) + turnedBy(a, contact.rotations.a);
    // The solver does not follow the turning of what is not dynamic.
    if (b.motion == Motion::Dynamic)
        moved += turnedBy(b, contact.rotations.b);
    else if (b.rotation != contact.rotations.b)
        return false;
    return moved <= contact.allowance;
}

template <Number R>
void releaseManifolds(State<R>& state, std::uint32_t first) {
    while (first != none) {
        const std::uint32_t next = state.manifolds[first].next;
        state.manifolds.release(first);
        state.impulses.write(first) = {};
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
    return a.trigger == 0 && b.trigger == 0 && filtersAgree(sim.state, a, b) && !jointKeepsApart(sim, a.body, b.body);
}

template <Number R>
void endPair(Simulation<R>& sim, std::uint32_t pair) {
    releaseManifolds(sim.state, sim.state.contacts[pair].firstManifold);
    sim.state.contacts.write(pair) = {};
    sim.state.pairs.release(pair);
    sim.caches.pairs.set(pair, Links::unlinked);
}

template <Number R>
SAMESTEP_INLINE void NarrowPhase<R>::recycle(const Simulation<R>& sim, const Prospect& prospect, Run& run) {
    const ContactRecord<R>& contact = sim.state.contacts[prospect.slot];
    const BodyCache<R>& a = sim.caches.bodies[prospect.bodyA];
    const BodyCache<R>& b = sim.caches.bodies[prospect.bodyB];
    const Vec3<R> shift = shiftOf(contact, a, b);
    for (std::uint32_t slot = contact.firstManifold; slot != none;) {
        const solver::Manifold<R>& manifold = sim.state.manifolds[slot];
        const Word<R> parting = toWord(dot(shift, fromWords(manifold.normal, 30)), 24);
        run.touches.emplace_back() =
            touchOf(manifold, sim.state.impulses[slot], sim.state.globals().tickRate,
                    {prospect.slot, slot, prospect.bodyA, prospect.bodyB, parting, mayDrive(a, b)});
        slot = manifold.next;
    }
}

template <Number R>
SAMESTEP_INLINE bool NarrowPhase<R>::rewrite(State<R>& state, std::uint32_t pair, const ContactRecord<R>& contact,
                                             std::span<const NewManifold> manifolds) {
    const std::uint32_t slot = contact.firstManifold;
    ContactRecord<R>* ownContact = pair != none ? state.contacts.writeAhead(pair) : nullptr;
    if (ownContact == nullptr || manifolds.size() != (slot != none ? 1 : 0)) return false;
    if (slot != none) {
        solver::Manifold<R>* manifold = state.manifolds.writeAhead(slot);
        solver::Impulses<R>* impulses = state.impulses.writeAhead(slot);
        if (manifold == nullptr || impulses == nullptr || manifold->next != none) return false;
        *manifold = manifolds[0].manifold;
        *impulses = manifolds[0].impulses;
        manifold->next = none;
    }
    *ownContact = contact;
    return true;
}

template <Number R>
void NarrowPhase<R>::collide(Simulation<R>& sim, const Prospect& prospect, Run& run, Bench& bench) {
    const State<R>& state = sim.state;
    const auto& [candidate, slot, pair, bodyA, bodyB, recycled] = prospect;
    const ColliderCache<R>& shapeA = sim.caches.colliders[pair.a];
    const ColliderCache<R>& shapeB = sim.caches.colliders[pair.b];
    const BodyCache<R>& a = sim.caches.bodies[bodyA];
    const BodyCache<R>& b = sim.caches.bodies[bodyB];
    const std::uint32_t firstOld = slot != none ? state.contacts[slot].firstManifold : none;

    solver::Collision<R>& found = bench.collision;
    found.hint = slot != none ? state.contacts[slot].hint : 0;
    solver::collide(shapeA.geometry, shapeA.pose, shapeB.geometry, shapeB.pose, solver::contactMargin<R>, found);

    const solver::ManifoldBody<R> sideA{&state.dynamics[bodyA], shapeA.pose.position - a.position};
    const solver::ManifoldBody<R> sideB{b.motion == Motion::Dynamic ? &state.dynamics[bodyB] : nullptr,
                                        shapeA.pose.position - b.position};
    const R tolerance = recycleDistance(*sideA.dynamics, sideB.dynamics);
    const bool lasting = found.count == 0 || siftPatches(sim, pair, firstOld, tolerance, found, bench.scratch);
    const R allowance =
        found.count > 0 ? tolerance : max(found.gap - solver::contactMargin<R>, 0) + timesPowerOfTwo(tolerance, -2);
    const ContactRecord<R> contact{
        b.position - a.position, lasting ? allowance : R(-1), {a.rotation, b.rotation}, firstOld, found.hint};

    const auto count = static_cast<std::uint32_t>(found.count),
               firstTouch = static_cast<std::uint32_t>(run.touches.size());
    const std::span<NewManifold> made(bench.manifolds.data(), count);
    const solver::Surface<R> surface = count > 0 ? surfaceOf(sim, pair, bodyA, bodyB) : solver::Surface<R>{};
    for (std::uint32_t i = 0, taken = 0; i < count; ++i) {
        makeManifold(found.patches[i], sideA, sideB, surface, made[i].manifold);
        made[i].impulses = inherit(state, firstOld, made[i].manifold, taken);
        run.touches.emplace_back() = touchOf(made[i].manifold, made[i].impulses, state.globals().tickRate,
                                             {slot, firstOld, bodyA, bodyB, 0, mayDrive(a, b)});
    }
    if (rewrite(sim.state, slot, contact, made)) {
        run.rewritten.emplace_back() = {slot, firstOld};
    } else {
        run.changes.push_back({candidate, slot, pair, contact, count, firstTouch});
        run.manifolds.insert(run.manifolds.end(), made.begin(), made.end());
    }
}

template <Number R>
std::uint32_t NarrowPhase<R>::listProspects(const Simulation<R>& sim, std::span<Candidate> candidates,
                                            std::vector<Prospect>& prospects) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const State<R>& state = sim.state;
    for (const Candidate& candidate : candidates) {
        prefetch(&proxies[candidate.later]);
        if (candidate.pair < state.pairs.size()) prefetch(&state.pairs[candidate.pair]);
    }
    prospects.clear();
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
        PairRecord pair = candidate.pair < state.pairs.size() ? state.pairs[candidate.pair] : PairRecord{};
        if (pair != PairRecord{candidate.earlier, candidate.later} &&
            pair != PairRecord{candidate.later, candidate.earlier})
            candidate.pair = none;

        const Proxy& earlier = proxies[candidate.earlier];
        const Proxy& later = proxies[candidate.later];
        if (!overlap(earlier.tight, later.tight)) {
            if (candidate.pair != none)
                prospects.emplace_back() = {i, candidate.pair};
            else if (!overlap(earlier.fat, later.fat))
                drop(candidate);
            continue;
        }
        if (candidate.pair != none)
            prefetch(&state.contacts[candidate.pair]);
        else if ((pair = pairOf(sim, candidate)).a == none)
            continue;
        prefetch(&sim.caches.bodies[later.body]);
        // Member by member: GCC would build the whole on the stack, and then stall on reading it back.
        Prospect& prospect = prospects.emplace_back();
        prospect.candidate = i;
        prospect.slot = candidate.pair;
        prospect.pair = pair;
        prospect.bodyA = proxies[pair.a].body;
        prospect.bodyB = proxies[pair.b].body;
    }
    return dropped;
}

template <Number R>
SAMESTEP_INLINE void NarrowPhase<R>::prefetchRecords(const Simulation<R>& sim, const Prospect& prospect) {
    const State<R>& state = sim.state;
    if (prospect.pair.a == none) return;
    const std::uint32_t manifold = prospect.slot != none ? state.contacts[prospect.slot].firstManifold : none;
    if (manifold != none) {
        if (!prospect.recycled || std::same_as<R, Fixed>) prefetch(&state.impulses[manifold]);
        prefetch(&state.manifolds[manifold], 0,
                 prospect.recycled ? offsetof(solver::Manifold<R>, points) + 32 : sizeof(solver::Manifold<R>) + 32);
    }
    if (prospect.recycled) return;
    // A is nearly always the earlier, and those come in order.
    prefetch(&sim.caches.colliders[prospect.pair.b]);
    prefetch(&state.colliders[prospect.pair.b], 0, 128);
    prefetch(&state.dynamics[prospect.bodyB]);
    prefetch(&state.kinetics[prospect.bodyB].velocity);
}

// In a large world the records are far apart and out of the cache. So each pass asks for what the next will read.
template <Number R>
void NarrowPhase<R>::examine(Simulation<R>& sim, std::span<Candidate> candidates, Run& run, Bench& bench) {
    constexpr std::size_t ahead = 4;
    const Caches<R>& caches = sim.caches;
    std::vector<Prospect>& prospects = bench.prospects;
    run.dropped = listProspects(sim, candidates, prospects);
    for (Prospect& each : prospects) {
        each.recycled = each.slot != none && each.pair.a != none &&
                        mayRecycle(sim.state.contacts[each.slot], caches.bodies[each.bodyA], caches.bodies[each.bodyB]);
    }
    for (std::size_t i = 0; i < prospects.size() + ahead; ++i) {
        if (i < prospects.size()) prefetchRecords(sim, prospects[i]);
        if (i < ahead) continue;
        const Prospect& each = prospects[i - ahead];
        if (each.pair.a == none) {
            run.changes.push_back({each.candidate, each.slot});
            continue;
        }
        const std::size_t touches = run.touches.size();
        each.recycled ? recycle(sim, each, run) : collide(sim, each, run, bench);
        if (run.touches.size() == touches) continue;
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
    prefetchAll(run.touches);
}

template <Number R>
void NarrowPhase<R>::prefetchChanged(const State<R>& state, const Run& run) {
    for (const Change& change : run.changes) {
        if (change.slot != none) prefetch(&state.contacts[change.slot]);
        if (change.contact.firstManifold != none) prefetch(&state.manifolds[change.contact.firstManifold]);
    }
}

template <Number R>
void NarrowPhase<R>::commit(Simulation<R>& sim, std::span<Candidate> candidates, Run& run,
                            std::vector<std::uint32_t>& touchedSleepers) {
    State<R>& state = sim.state;
    for (const Rewritten& each : run.rewritten) {
        state.contacts.write(each.pair);
        if (each.manifold == none) continue;
        state.manifolds.write(each.manifold);
        state.impulses.write(each.manifold);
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
            candidates[change.candidate].pair = pair = state.pairs.allocate();
            state.pairs.write(pair) = change.pair;
            sim.caches.pairs.set(pair, {change.pair.a, change.pair.b});
        }
        ContactRecord<R>& contact = state.contacts.writeOrGrow(pair) = change.contact;
        // The new manifolds take the slots of the old.
        std::uint32_t old = std::exchange(contact.firstManifold, none);
        for (std::uint32_t i = 0, previous = none; i < change.manifoldCount; ++i, ++made) {
            const std::uint32_t slot =
                old != none ? std::exchange(old, state.manifolds[old].next) : state.manifolds.allocate();
            made->manifold.next = none;
            state.manifolds.write(slot) = made->manifold;
            state.impulses.writeOrGrow(slot) = made->impulses;
            (previous == none ? contact.firstManifold : state.manifolds.write(previous).next) = slot;
            run.touches[change.firstTouch + i].pair = pair;
            run.touches[change.firstTouch + i].manifold = previous = slot;
        }
        releaseManifolds(state, old);
    }
    sim.touches.insert(sim.touches.end(), run.touches.begin(), run.touches.end());
    touchedSleepers.insert(touchedSleepers.end(), run.sleepers.begin(), run.sleepers.end());
    run.touches.clear();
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
    benches_.resize(std::max<std::size_t>(benches_.size(), sim.workers.count));
    if (threaded)
        sim.workers.share(count, [&](std::uint32_t run, std::uint32_t worker) {
            examine(sim, candidatesOf(run), runs_[run], benches_[worker]);
        });
    std::size_t dropped = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        Run& run = runs_[threaded ? i : 0];
        if (!threaded) examine(sim, candidatesOf(i), run, benches_[0]);
        // What another thread has found is still in that one's cache.
        if (threaded && i + 2 < count) {
            prefetchLists(runs_[i + 2]);
            prefetchChanged(sim.state, runs_[i + 1]);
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
