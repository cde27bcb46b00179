#include "core/src/step/continuous.hpp"

#include "core/src/capabilities/values.hpp"
#include "core/src/commands/lifetime.hpp"
#include "core/src/events/encounters.hpp"
#include "core/src/query/walk.hpp"
#include "core/src/step/step.hpp"
#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/shapes/arithmetic.hpp"

#include <tuple>

namespace samestep::core {
namespace {

using solver::squared;

constexpr std::uint32_t tripsPerPiece = 8, pacesPerPiece = 256;

/// The travel in a tick, in metres, up to which contacts alone keep a body out of others.
template <Number R>
R safeTravel(const solver::Dynamics<R>& dynamics) {
    return half(max(dynamics.innerRadius, solver::contactMargin<R>));
}

template <Number R>
Vec3<R> shiftOf(const Simulation<R>& sim, std::uint32_t body) {
    return sim.state.kinetics[body].position - sim.caches.bodies[body].position;
}

/// At least how far turning has moved any point of the body from where it was.
template <Number R>
R swayOf(const Simulation<R>& sim, std::uint32_t body) {
    const BodyCache<R>& cache = sim.caches.bodies[body];
    if (cache.turnReach == 0 || cache.awakeIndex == none) return 0;
    const Quat<R> then = fromWords(cache.rotation);
    const Quat<R>& now = sim.state.kinetics[body].rotation;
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
          safe(safeTravel(sim.state.dynamics[body])) {}

    bool isFast() const { return sway > safe || squaredShift > squared(safe - sway); }
    /// Past the contact margin, and without much turning.
    bool isSliding() const { return squaredShift > squared(max(solver::contactMargin<R>, sway + sway)); }

    solver::Wide<R> squaredShift;
    R sway, safe;
};

template <Number R>
Flight<R> flightOf(const Simulation<R>& sim, std::uint32_t body) {
    const BodyCache<R>& cache = sim.caches.bodies[body];
    const solver::Kinetics<R>& now = sim.state.kinetics[body];
    Flight<R> flight{cache.position, shiftOf(sim, body)};
    if (cache.turnReach == 0 || toWords(now.rotation) == cache.rotation) return flight;
    // Two rotations tell only the short way from one to the other.
    flight.turn = toRotationVector(now.rotation * inverse(fromWords(cache.rotation)));
    const Vec3<R> spin = now.angularVelocity / sim.state.globals().tickRate;
    if (squared(spin) > squared(R(3)) && squared(spin - flight.turn) > squared(R(3))) flight.turn = spin;
    return flight;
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
Traveller<R> travellerOf(const Simulation<R>& sim, std::uint32_t collider, const Flight<R>& flight) {
    return {sim.caches.colliders[collider], flight, sim.state.colliders[collider].oneWay};
}

/// Whether the solver has had contact points between a dynamic collider and a static one that is all of one piece.
template <Number R>
bool isHeld(const Simulation<R>& sim, std::uint32_t own, std::uint32_t other) {
    if (sim.caches.colliders[other].geometry.kind >= solver::ShapeKind::Mesh) return false;
    bool held = false;
    sim.caches.pairs.forEach(own, [&](std::uint32_t pair) {
        held |= sim.caches.pairs.endsOf(pair)[1] == other && sim.state.contacts[pair].firstManifold != none;
    });
    return held;
}

}  // namespace

template <Number R>
std::uint32_t Continuous<R>::tripOf(const Simulation<R>& sim, std::uint32_t body) {
    if (places_[body] == none) {
        places_[body] = static_cast<std::uint32_t>(trips_.size());
        trips_.push_back({body, flightOf(sim, body)});
    }
    return places_[body];
}

template <Number R>
void Continuous<R>::listTrips(const Simulation<R>& sim) {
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
        places_[sim.solvedBodies[i]] = static_cast<std::uint32_t>(trips_.size());
        trips_.push_back({sim.solvedBodies[i], {}, paces_[i] == Fast ? Blows::All : Blows::HeadOn, paces_[i] == Fast});
    }
}

template <Number R>
void Continuous<R>::meetStatics(const Simulation<R>& sim, Trip& trip) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const Flight<R> rest;
    std::pair<std::uint32_t, std::uint32_t> chosen;
    forEachPath(sim, trip.body, trip.flight.shift, [&](std::uint32_t own, const IntBox& box) {
        forEachColliderIn(proxies, proxies.staticTree(), box, [&](std::uint32_t other) {
            if ((trip.blows == Blows::HeadOn && isHeld(sim, own, other)) || !collidersMeet(sim, own, other)) return;
            const auto impact = findImpact(travellerOf(sim, own, trip.flight), travellerOf(sim, other, rest),
                                           trip.impact ? trip.impact->time : R(1), trip.blows);
            const std::pair serials(proxies[own].serial, proxies[other].serial);
            if (!impact || (trip.impact && std::tie(trip.impact->time, chosen) < std::tie(impact->time, serials)))
                return;
            trip.impact = impact;
            chosen = serials;
        });
    });
    if (!trip.impact) return;
    trip.flight.until = trip.impact->time;
    // What is joined to it goes on, so it does too, as far in as contacts can still get it out.
    if (trip.impact->deep || !sim.caches.joints.anyOn(trip.body)) return;
    const Travel<R> travel(sim, trip.body);
    trip.flight.until =
        min(trip.flight.until + travel.safe / max(sqrt(travel.squaredShift) + travel.sway, travel.safe), 1);
}

// What is joined to a body that was stopped loses half as much of the tick, so that no one joint opens by all of it.
template <Number R>
void Continuous<R>::holdBackJoined(const Simulation<R>& sim) {
    for (std::size_t i = 0, count = trips_.size(); i < count; ++i) {
        if (!trips_[i].impact || trips_[i].impact->deep) continue;
        const std::uint32_t body = trips_[i].body;
        const R until = half(1 + trips_[i].flight.until);
        sim.caches.joints.forEachOn(body, [&](std::uint32_t slot) {
            const JointRecord<R>& joint = sim.state.joints[slot];
            const std::uint32_t other = joint.a == body ? joint.b : joint.a;
            if (joint.broken != 0 || other == none || sim.caches.bodies[other].motion != Motion::Dynamic ||
                sim.caches.bodies[other].awakeIndex == none)
                return;
            Trip& trip = trips_[tripOf(sim, other)];
            if (!trip.impact) trip.flight.until = min(trip.flight.until, until);
        });
    }
}

template <Number R>
std::optional<Impact<R>> Continuous<R>::impactOf(const Simulation<R>& sim, const Crash& crash) const {
    const auto traveller = [&](std::uint32_t collider) {
        return travellerOf(sim, collider, trips_[places_[sim.caches.broadPhase[collider].body]].flight);
    };
    return findImpact(traveller(crash.rider), traveller(crash.other), R(1), Blows::All);
}

template <Number R>
void Continuous<R>::considerCrash(const Simulation<R>& sim, std::uint32_t a, std::uint32_t b) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const auto isDynamic = [&](std::uint32_t at) {
        return sim.caches.bodies[proxies[at].body].motion == Motion::Dynamic;
    };
    const auto rank = [&](std::uint32_t at) {
        return std::tuple(isDynamic(at), length(shiftOf(sim, proxies[at].body)) + swayOf(sim, proxies[at].body),
                          proxies[at].serial);
    };
    if (proxies[a].body == proxies[b].body || !collidersMeet(sim, a, b)) return;
    if (rank(a) < rank(b)) std::swap(a, b);
    const std::uint32_t rider = proxies[a].body, other = proxies[b].body;
    const R travel = length(shiftOf(sim, rider) - shiftOf(sim, other)) + swayOf(sim, rider) + swayOf(sim, other);
    const R safe = safeTravel(sim.state.dynamics[rider]);
    if (travel <= (isDynamic(b) ? min(safe, safeTravel(sim.state.dynamics[other])) : safe)) return;
    tripOf(sim, rider);
    tripOf(sim, other);
    Crash crash{0, std::uint64_t{proxies[a].serial} << 32 | proxies[b].serial, a, b};
    const std::optional<Impact<R>> impact = impactOf(sim, crash);
    if (!impact) return;
    crash.time = impact->time;
    crashes_.push_back(crash);
}

template <Number R>
void Continuous<R>::findCrashes(const Simulation<R>& sim) {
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
                if (!ccd || proxies[own].serial < proxies[other].serial) considerCrash(sim, own, other);
            });
            if (!hitsSleepers) return;
            forEachColliderIn(proxies, proxies.movableTree(), box, [&](std::uint32_t other) {
                if (!proxies[other].awake && (ccd || proxies[other].ccd)) considerCrash(sim, own, other);
            });
        });
    }
    for (const std::uint32_t collider : pathColliders_) paths_.remove(collider);
    pathColliders_.clear();
}

// Two fast bodies both stop. Anything else goes on its way and takes the one that hit it along, so that a bullet does
// not hold up a crate.
template <Number R>
void Continuous<R>::settleCrashes(const Simulation<R>& sim) {
    std::sort(crashes_.begin(), crashes_.end(),
              [](const Crash& a, const Crash& b) { return std::tie(a.time, a.serials) < std::tie(b.time, b.serials); });
    for (const Crash& crash : crashes_) {
        Trip& rider = trips_[places_[sim.caches.broadPhase[crash.rider].body]];
        Trip& other = trips_[places_[sim.caches.broadPhase[crash.other].body]];
        // An earlier crash may have prevented this one.
        const std::optional<Impact<R>> impact = rider.carrier == none ? impactOf(sim, crash) : std::nullopt;
        if (!impact) continue;
        for (Trip* trip : {&rider, &other}) {
            if (impact->time >= trip->flight.until || (trip == &other && !other.fast)) continue;
            trip->flight.until = impact->time;
            trip->impact.reset();
        }
        if (!other.fast && !rider.impact) rider.carrier = places_[other.body];
    }
    crashes_.clear();
}

/// The straight trip to where its carrier takes it, as far as static things allow.
template <Number R>
typename Continuous<R>::Trip Continuous<R>::carried(const Simulation<R>& sim, const Trip& trip) const {
    const Flight<R>& own = trip.flight;
    const Flight<R>& carrier = trips_[trip.carrier].flight;
    const R rest = max(carrier.until - own.until, 0);
    const Flight<R> ride{carrier.start + carrier.shift * own.until, carrier.shift * rest, carrier.turn * rest};
    Trip result{trip.body, {own.start}};
    result.flight.shift = ride.carry({own.start + own.shift * own.until, {}}, 1).position - own.start;
    result.flight.turn = own.turn * own.until;
    meetStatics(sim, result);
    return result;
}

template <Number R>
void Continuous<R>::land(Simulation<R>& sim, const Trip& trip) {
    const Flight<R>& flight = trip.flight;
    const BodyCache<R>& cache = sim.caches.bodies[trip.body];
    const solver::Dynamics<R>& dynamics = sim.state.dynamics[trip.body];
    solver::Kinetics<R>& now = sim.state.kinetics.write(trip.body);
    now.position = flight.start + withoutLockedTranslation(dynamics, flight.shift * flight.until);
    if (cache.turnReach != 0 && toWords(now.rotation) != cache.rotation)
        now.rotation = normalized(Quat<R>::fromRotationVector(flight.turn * flight.until) * fromWords(cache.rotation));
    if (trip.impact) {
        // It did not fall for the rest of the tick, and must not bounce the higher for it.
        const Globals<R>& globals = sim.state.globals();
        const Vec3<R>& normal = trip.impact->normal;
        const R gained = dot(gravityOn(sim, trip.body), normal) * (1 - flight.until) / globals.tickRate;
        const R approach = max(dot(now.velocity, normal), 0);
        now.velocity -=
            withoutLockedTranslation(dynamics, normal * (trip.impact->deep ? approach : clamp(gained, 0, approach)));
    }
    refreshPairsOf(sim, trip.body);
    if (cache.awakeIndex == none) wakeBody(sim, trip.body);
}

template <Number R>
void Continuous<R>::stopFastBodies(Simulation<R>& sim) {
    const PhaseScope phase(sim.profiler, Phase::Continuous);
    const Census& census = sim.caches.broadPhase.census();
    listTrips(sim);
    const auto count = static_cast<std::uint32_t>(trips_.size());
    sim.workers.split(count, tripsPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
        for (Trip& trip : std::span(trips_).subspan(begin, end - begin)) {
            trip.flight = flightOf(sim, trip.body);
            meetStatics(sim, trip);
        }
    });
    holdBackJoined(sim);
    if (census.ccd > 0) {
        findCrashes(sim);
        settleCrashes(sim);
    }
    for (const Trip& trip : trips_) {
        if (trip.carrier != none)
            land(sim, carried(sim, trip));
        else if (trip.flight.until < 1)
            land(sim, trip);
        places_[trip.body] = none;
    }
    trips_.clear();

    if (census.ccd == 0 || census.triggers == 0) return;
    for (const std::uint32_t body : sim.caches.awake) {
        if (sim.state.bodies[body].has(BodyRecord<R>::Ccd) && Travel<R>(sim, body).isFast()) findPassing(sim, body);
    }
}

template class Continuous<Fixed>;
template class Continuous<Float>;

}  // namespace samestep::core
