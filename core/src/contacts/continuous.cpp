#include "core/src/contacts/continuous.hpp"

#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/travel.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/contacts/encounters.hpp"
#include "core/src/contacts/stages.hpp"
#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/shapes/arithmetic.hpp"

#include <numeric>
#include <tuple>

namespace samestep::core {
namespace {

using solver::squared;

constexpr std::uint32_t sweepsPerPiece = 8, pacesPerPiece = 256;

template <Number R>
Vec3<R> shiftOf(const Simulation<R>& sim, std::uint32_t body) {
    return sim.state.bodyStates[body].position - sim.caches.bodies[body].position;
}

/// At least how far turning has moved any point of the body from where it was.
template <Number R>
R swayOf(const Simulation<R>& sim, std::uint32_t body) {
    const BodyCache<R>& cache = sim.caches.bodies[body];
    if (cache.turnReach == 0 || cache.awakeIndex == none) return 0;
    const Quat<R> then = fromWords(cache.rotation);
    const Quat<R>& now = sim.state.bodyStates[body].rotation;
    const Vec3<R> change = abs(now.vector() - then.vector());
    // The largest part plus half of the others is never short of the length.
    const R last = abs(now.w - then.w);
    return min(change.x + change.y + change.z + last + max(maxComponent(change), last), 2) * cache.turnReach;
}

/// How far a body has gone in this tick.
template <Number R>
struct Travel {
    Travel(const Simulation<R>& sim, std::uint32_t body)
        : squaredShift(squared(shiftOf(sim, body))),
          sway(swayOf(sim, body)),
          safe(safeTravel(sim.state.massProperties[body])) {}

    bool isFast() const { return sway > safe || squaredShift > squared(safe - sway); }
    /// Past the contact margin, and without much turning.
    bool isSliding() const { return squaredShift > squared(max(solver::contactMargin<R>, sway + sway)); }

    solver::Wide<R> squaredShift;
    R sway, safe;
};

template <Number R>
BodySweep<R> sweepOf(const Simulation<R>& sim, std::uint32_t body) {
    const BodyCache<R>& cache = sim.caches.bodies[body];
    const solver::BodyState<R>& now = sim.state.bodyStates[body];
    BodySweep<R> sweep{cache.position, shiftOf(sim, body)};
    if (cache.turnReach == 0 || toWords(now.rotation) == cache.rotation) return sweep;
    // Two rotations tell only the short way from one to the other.
    sweep.turn = toRotationVector(now.rotation * inverse(fromWords(cache.rotation)));
    const Vec3<R> spin = now.angularVelocity / sim.state.globals().tickRate;
    if (squared(spin) > squared(R(3)) && squared(spin - sweep.turn) > squared(R(3))) sweep.turn = spin;
    return sweep;
}

/// Holds the collider at all times of the tick.
template <Number R>
IntBox sweptBox(const IntBox& start, const Vec3<R>& shift, R sway) {
    const auto metres = [](std::int32_t steps) { return timesPowerOfTwo(R(steps), -solver::gridBits); };
    solver::Bounds<R> bounds;
    for (int axis = 0; axis < 3; ++axis) {
        bounds.lower[axis] = metres(start.lower[axis]) + min(shift[axis], 0) - sway;
        bounds.upper[axis] = metres(start.upper[axis]) + max(shift[axis], 0) + sway;
    }
    return solver::toGrid(bounds);
}

/// Calls `visit(collider, box)` for each solid collider of a body, with the box that it sweeps.
template <Number R, class Visit>
void forEachPath(const Simulation<R>& sim, std::uint32_t body, const Vec3<R>& shift, const Visit& visit) {
    const Caches<R>& caches = sim.caches;
    const R sway = swayOf(sim, body);
    for (std::uint32_t at = caches.bodies[body].firstCollider; at != none; at = caches.colliders[at].next) {
        if (!caches.broadPhase[at].isTrigger) visit(at, sweptBox(caches.broadPhase[at].tight, shift, sway));
    }
}

template <Number R>
SweptCollider<R> sweptColliderOf(const Simulation<R>& sim, std::uint32_t collider, const BodySweep<R>& sweep) {
    return {sim.caches.colliders[collider], sweep, sim.state.colliders[collider].oneWay};
}

template <Number R>
bool mayStrike(const Simulation<R>& sim, std::uint32_t a, std::uint32_t b) {
    return collidersMeet(sim, a, b) && !std::binary_search(sim.droppedPairs.begin(), sim.droppedPairs.end(),
                                                           std::pair(std::min(a, b), std::max(a, b)));
}

/// Whether the solver has had contact points between a dynamic collider and a static one that is all of one piece.
template <Number R>
bool isHeld(const Simulation<R>& sim, std::uint32_t own, std::uint32_t other) {
    if (sim.caches.colliders[other].geometry.kind >= solver::ShapeKind::Mesh) return false;
    bool held = false;
    sim.pairLinks.forEach(own, [&](std::uint32_t pair) {
        held |= sim.pairLinks.endsOf(pair)[1] == other && sim.contacts[pair].firstManifold != none;
    });
    return held;
}

}  // namespace

template <Number R>
std::uint32_t Continuous<R>::fastBodyOf(const Simulation<R>& sim, std::uint32_t body) {
    if (places_[body] == none) {
        places_[body] = static_cast<std::uint32_t>(fastBodies_.size());
        fastBodies_.push_back({body, sweepOf(sim, body)});
    }
    return places_[body];
}

template <Number R>
void Continuous<R>::listFastBodies(const Simulation<R>& sim) {
    places_.resize(sim.caches.bodies.size(), none);
    paces_.assign(sim.solvedBodies.size(), Slow);
    for (const solver::ActiveContact<R>& contact : sim.problem.contacts) {
        if (contact.b == none) paces_[contact.a] = Sliding;
    }
    const auto count = static_cast<std::uint32_t>(paces_.size());
    sim.workers.split(count, pacesPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
        for (std::uint32_t i = begin; i < end; ++i) {
            const std::uint32_t body = sim.solvedBodies[i];
            const Travel<R> travel(sim, body);
            const bool slides = paces_[i] == Sliding && sim.caches.bodies[body].turnReach != 0 && travel.isSliding();
            paces_[i] = travel.isFast() ? Fast : slides ? Sliding : Slow;
        }
    });
    for (std::uint32_t i = 0; i < count; ++i) {
        if (paces_[i] == Slow) continue;
        places_[sim.solvedBodies[i]] = static_cast<std::uint32_t>(fastBodies_.size());
        fastBodies_.push_back(
            {sim.solvedBodies[i], {}, paces_[i] == Fast ? ImpactFilter::All : ImpactFilter::HeadOn, paces_[i] == Fast});
    }
}

template <Number R>
void Continuous<R>::sweepAgainstStatics(const Simulation<R>& sim, FastBody& fastBody) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const BodySweep<R> rest;
    std::pair<std::uint32_t, std::uint32_t> chosen;
    forEachPath(sim, fastBody.body, fastBody.sweep.shift, [&](std::uint32_t own, const IntBox& box) {
        forEachColliderIn(proxies, proxies.staticTree(), box, [&](std::uint32_t other) {
            if ((fastBody.filter == ImpactFilter::HeadOn && isHeld(sim, own, other)) || !mayStrike(sim, own, other))
                return;
            const auto impact = findImpact(sweptColliderOf(sim, own, fastBody.sweep), sweptColliderOf(sim, other, rest),
                                           fastBody.impact ? fastBody.impact->time : R(1), fastBody.filter);
            const std::pair serials(proxies[own].serial, proxies[other].serial);
            if (!impact ||
                (fastBody.impact && std::tie(fastBody.impact->time, chosen) < std::tie(impact->time, serials)))
                return;
            fastBody.impact = impact;
            chosen = serials;
        });
    });
    if (!fastBody.impact) return;
    fastBody.sweep.until = fastBody.impact->time;
    // All that is joined to it will stop too, so let it go as deep as contacts can still push it out from.
    if (fastBody.impact->deep || !sim.caches.connections.anyOn(fastBody.body)) return;
    const Travel<R> travel(sim, fastBody.body);
    fastBody.sweep.until =
        min(fastBody.sweep.until + travel.safe / max(sqrt(travel.squaredShift) + travel.sway, travel.safe), 1);
}

// An impact takes only the travel that goes into the surface, and the rest of the turn.
template <Number R>
void Continuous<R>::slideOn(const Simulation<R>& sim, FastBody& fastBody) {
    constexpr int mostSurfaces = 4;
    if (!fastBody.impact || sim.caches.connections.anyOn(fastBody.body)) return;
    const Vec3<R> way = solver::unit(fastBody.sweep.shift);
    for (int surface = 0; surface < mostSurfaces && fastBody.impact; ++surface) {
        const BodySweep<R>& own = fastBody.sweep;
        const Vec3<R>& normal = fastBody.impact->normal;
        const Vec3<R> shift = own.shift - normal * (max(dot(own.shift, normal), 0) * (1 - own.until));
        const R reached = dot(own.shift, way) * own.until + R(0.001);
        if (dot(shift, way) <= reached) return;
        FastBody slid{fastBody.body, {own.start, shift, own.turn * own.until}, fastBody.filter, fastBody.fast};
        slid.passed = fastBody.passed ? fastBody.passed : fastBody.impact;
        sweepAgainstStatics(sim, slid);
        if (dot(shift, way) * slid.sweep.until <= reached) return;
        fastBody = slid;
    }
}

// Bodies that joints or springs hold together stop together. Otherwise those would be stretched by the travel lost.
template <Number R>
void Continuous<R>::holdBackJoined(const Simulation<R>& sim) {
    const auto isStopped = [](const FastBody& fastBody) { return fastBody.impact && !fastBody.impact->deep; };
    if (sim.problem.joints.empty() || std::none_of(fastBodies_.begin(), fastBodies_.end(), isStopped)) return;
    assemblies_.resize(sim.solvedBodies.size());
    std::iota(assemblies_.begin(), assemblies_.end(), 0);
    const auto assemblyOf = [&](std::uint32_t place) {
        while (assemblies_[place] != place) place = assemblies_[place] = assemblies_[assemblies_[place]];
        return place;
    };
    for (const solver::ActiveJoint<R>& joint : sim.problem.joints) {
        if (joint.a == none || joint.b == none) continue;
        const std::uint32_t a = assemblyOf(joint.a), b = assemblyOf(joint.b);
        assemblies_[std::max(a, b)] = std::min(a, b);
    }
    stops_.assign(assemblies_.size(), 1);
    for (const FastBody& fastBody : fastBodies_) {
        R& stop = stops_[assemblyOf(sim.caches.solverIndices[fastBody.body])];
        if (isStopped(fastBody)) stop = min(stop, fastBody.sweep.until);
    }
    for (std::uint32_t place = 0; place < assemblies_.size(); ++place) {
        const R stop = stops_[assemblyOf(place)];
        if (stop == 1) continue;
        FastBody& fastBody = fastBodies_[fastBodyOf(sim, sim.solvedBodies[place])];
        if (stop >= fastBody.sweep.until) continue;
        fastBody.sweep.until = stop;
        fastBody.impact.reset();
    }
}

template <Number R>
std::optional<TimeOfImpact<R>> Continuous<R>::impactOf(const Simulation<R>& sim, const MovingImpact& moving) const {
    const auto swept = [&](std::uint32_t collider) {
        return sweptColliderOf(sim, collider, fastBodies_[places_[sim.caches.broadPhase[collider].body]].sweep);
    };
    return findImpact(swept(moving.rider), swept(moving.other), R(1), ImpactFilter::All);
}

template <Number R>
void Continuous<R>::considerPair(const Simulation<R>& sim, std::uint32_t a, std::uint32_t b) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const auto isDynamic = [&](std::uint32_t at) {
        return sim.caches.bodies[proxies[at].body].motion == Motion::Dynamic;
    };
    const auto rank = [&](std::uint32_t at) {
        return std::tuple(isDynamic(at), length(shiftOf(sim, proxies[at].body)) + swayOf(sim, proxies[at].body),
                          proxies[at].serial);
    };
    if (proxies[a].body == proxies[b].body || !mayStrike(sim, a, b)) return;
    if (rank(a) < rank(b)) std::swap(a, b);
    const std::uint32_t rider = proxies[a].body, other = proxies[b].body;
    const R travel = length(shiftOf(sim, rider) - shiftOf(sim, other)) + swayOf(sim, rider) + swayOf(sim, other);
    const R safe = safeTravel(sim.state.massProperties[rider]);
    if (travel <= (isDynamic(b) ? min(safe, safeTravel(sim.state.massProperties[other])) : safe)) return;
    fastBodyOf(sim, rider);
    fastBodyOf(sim, other);
    MovingImpact moving{0, std::uint64_t{proxies[a].serial} << 32 | proxies[b].serial, a, b};
    const std::optional<TimeOfImpact<R>> impact = impactOf(sim, moving);
    if (!impact) return;
    moving.time = impact->time;
    movingImpacts_.push_back(moving);
}

template <Number R>
void Continuous<R>::findMovingImpacts(const Simulation<R>& sim) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const auto hasCcd = [&](std::uint32_t body) {
        const std::uint32_t first = sim.caches.bodies[body].firstCollider;
        return first != none && proxies[first].ccd;
    };
    for (const std::uint32_t body : sim.caches.awake) {
        if (!hasCcd(body)) continue;
        forEachPath(sim, body, shiftOf(sim, body), [&](std::uint32_t own, const IntBox& box) {
            paths_.insert(own, box, sim.kernels->tree);
            pathColliders_.push_back(own);
        });
    }
    for (const std::uint32_t body : sim.caches.awake) {
        const bool ccd = hasCcd(body), hitsSleepers = ccd || Travel<R>(sim, body).isFast();
        forEachPath(sim, body, shiftOf(sim, body), [&](std::uint32_t own, const IntBox& box) {
            forEachItemIn(paths_, box, [&](std::uint32_t other) {
                if (!ccd || proxies[own].serial < proxies[other].serial) considerPair(sim, own, other);
            });
            if (!hitsSleepers) return;
            forEachColliderIn(proxies, proxies.movableTree(), box, [&](std::uint32_t other) {
                if (!proxies[other].awake && (ccd || proxies[other].ccd)) considerPair(sim, own, other);
            });
        });
    }
    for (const std::uint32_t collider : pathColliders_) paths_.remove(collider);
    pathColliders_.clear();
}

// Predictions miss what a blow within the tick has sent off. With `ccd` on either side, `findMovingImpacts` has the
// pair.
template <Number R>
void Continuous<R>::findKinematicImpacts(const Simulation<R>& sim) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    for (std::size_t i = 0, count = fastBodies_.size(); i < count; ++i) {
        const std::uint32_t body = fastBodies_[i].body;
        if (!fastBodies_[i].fast || sim.state.bodies[body].has(BodyRecord<R>::Ccd)) continue;
        forEachPath(sim, body, shiftOf(sim, body), [&](std::uint32_t own, const IntBox& box) {
            forEachColliderIn(proxies, proxies.movableTree(), box, [&](std::uint32_t other) {
                if (proxies[other].isKinematic && !proxies[other].ccd && !isCharacter(sim.state, proxies[other].body))
                    considerPair(sim, own, other);
            });
        });
    }
}

// Two fast bodies both stop. Anything else goes on its way and takes the one that hit it along, so that a bullet does
// not hold up a crate.
template <Number R>
void Continuous<R>::resolveMovingImpacts(const Simulation<R>& sim) {
    std::sort(movingImpacts_.begin(), movingImpacts_.end(), [](const MovingImpact& a, const MovingImpact& b) {
        return std::tie(a.time, a.serials) < std::tie(b.time, b.serials);
    });
    for (const MovingImpact& moving : movingImpacts_) {
        FastBody& rider = fastBodies_[places_[sim.caches.broadPhase[moving.rider].body]];
        FastBody& other = fastBodies_[places_[sim.caches.broadPhase[moving.other].body]];
        // An earlier impact may have prevented this one.
        const std::optional<TimeOfImpact<R>> impact = rider.carrier == none ? impactOf(sim, moving) : std::nullopt;
        if (!impact) continue;
        for (FastBody* fastBody : {&rider, &other}) {
            if (impact->time >= fastBody->sweep.until || (fastBody == &other && !other.fast)) continue;
            fastBody->sweep.until = impact->time;
            fastBody->impact.reset();
        }
        if (!other.fast && !rider.impact) rider.carrier = places_[other.body];
    }
    movingImpacts_.clear();
}

/// The straight sweep to where its carrier takes it, as far as static things allow.
template <Number R>
typename Continuous<R>::FastBody Continuous<R>::carried(const Simulation<R>& sim, const FastBody& fastBody) const {
    const BodySweep<R>& own = fastBody.sweep;
    const BodySweep<R>& carrier = fastBodies_[fastBody.carrier].sweep;
    const R rest = max(carrier.until - own.until, 0);
    const BodySweep<R> ride{carrier.start + carrier.shift * own.until, carrier.shift * rest, carrier.turn * rest};
    FastBody result{fastBody.body, {own.start}};
    result.sweep.shift = ride.carry({own.start + own.shift * own.until, {}}, 1).position - own.start;
    result.sweep.turn = own.turn * own.until;
    sweepAgainstStatics(sim, result);
    return result;
}

template <Number R>
void Continuous<R>::moveBack(Simulation<R>& sim, const FastBody& fastBody) {
    const BodySweep<R>& sweep = fastBody.sweep;
    const BodyCache<R>& cache = sim.caches.bodies[fastBody.body];
    const solver::MassProperties<R>& massProperties = sim.state.massProperties[fastBody.body];
    solver::BodyState<R>& now = sim.state.bodyStates.write(fastBody.body);
    now.position = sweep.start + withoutLockedTranslation(massProperties, sweep.shift * sweep.until);
    if (cache.turnReach != 0 && toWords(now.rotation) != cache.rotation) {
        const Quat<R> turn = Quat<R>::fromRotationVector(sweep.turn * sweep.until);
        turnTo(now, massProperties, normalized(turn * fromWords(cache.rotation)));
    }
    if (const std::optional<TimeOfImpact<R>>& impact = fastBody.passed ? fastBody.passed : fastBody.impact) {
        // It did not fall for the rest of the tick, and must not bounce the higher for it.
        const Globals<R>& globals = sim.state.globals();
        const Vec3<R>& normal = impact->normal;
        const R stop = fastBody.passed ? impact->time : sweep.until;
        const R gained = dot(gravityOn(sim, fastBody.body), normal) * (1 - stop) / globals.tickRate;
        const R approach = max(dot(now.velocity, normal), 0);
        now.velocity -=
            withoutLockedTranslation(massProperties, normal * (impact->deep ? approach : clamp(gained, 0, approach)));
    }
    sim.refreshPairsOf(fastBody.body);
    if (cache.awakeIndex == none) wakeBody(sim, fastBody.body);
}

template <Number R>
void Continuous<R>::stopFastBodies(Simulation<R>& sim) {
    const PhaseScope phase(sim.profiler, Phase::Continuous);
    const ProxyCounts& counts = sim.caches.broadPhase.counts();
    listFastBodies(sim);
    const auto count = static_cast<std::uint32_t>(fastBodies_.size());
    sim.workers.split(count, sweepsPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
        for (FastBody& fastBody : std::span(fastBodies_).subspan(begin, end - begin)) {
            fastBody.sweep = sweepOf(sim, fastBody.body);
            sweepAgainstStatics(sim, fastBody);
            slideOn(sim, fastBody);
        }
    });
    holdBackJoined(sim);
    if (counts.ccd > 0) findMovingImpacts(sim);
    if (counts.kinematic > 0) findKinematicImpacts(sim);
    resolveMovingImpacts(sim);
    for (const FastBody& fastBody : fastBodies_) {
        if (fastBody.carrier != none)
            moveBack(sim, carried(sim, fastBody));
        else if (fastBody.sweep.until < 1 || fastBody.passed)
            moveBack(sim, fastBody);
        places_[fastBody.body] = none;
    }
    fastBodies_.clear();

    if (counts.triggers == 0) return;
    for (const std::uint32_t body : sim.caches.awake) {
        if (Travel<R>(sim, body).isFast()) findPassing(sim, body);
    }
}

template class Continuous<Fixed>;
template class Continuous<Float>;

}  // namespace samestep::core
