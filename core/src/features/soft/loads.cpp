// What a soft body does to the rigid bodies that it bears, and how each side keeps the other awake.
#include <samestep/random.hpp>
#include "core/src/contacts/constraints.hpp"

#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/queries.hpp"
#include "core/src/bodies/travel.hpp"
#include "core/src/features/soft/neighbours.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

namespace {

using solver::limited;

/// m/s, of any point of a body.
constexpr double cradledSpeed = 0.01;

/// Whether something that it cannot push is moving, and so may do work on it.
template <Number R>
bool isDriven(const SoftScratch<R>& scratch) {
    const solver::ParticleSet<R>& set = scratch.particleSet;
    const auto drives = [&](const auto& each) {
        return !set.yields(each.anchor) && each.anchor.displacement != Vec3<R>{};
    };
    return std::any_of(scratch.attachments.begin(), scratch.attachments.end(), drives) || scratch.touchesMover;
}

/// Whether `listTautRopes` takes it. Only the particles can tell when a rope tears.
template <Number R>
bool isRigidlySolved(const SoftRecord<R>& soft) {
    return soft.kind == SoftKind::Rope && soft.stiffness < 0 && soft.tearForce < 0;
}

/// Whether the rigid solver has a use for the stretch of rope between two neighbouring ties, and can take it.
template <Number R>
bool needsJoint(const SoftBodies<R>& softBodies, const TieRecord<R>& first, const TieRecord<R>& second) {
    const Simulation<R>& sim = softBodies.sim;
    if (first.serial != second.serial || first.body == second.body) return false;
    bool isLoaded = false;
    for (const TieRecord<R>* end : {&first, &second}) {
        if (end->body == none) continue;
        const BodyCache<R>& cache = sim.caches.bodies[end->body];
        if (!cache.present || !isWithin(end->anchor, limits::jointArm)) return false;
        if (cache.motion != Motion::Dynamic) continue;
        if (cache.awakeIndex == none) return false;
        isLoaded = isLoaded || isConstrained(sim, end->body);
    }
    if (!isLoaded) return false;
    const SoftRecord<R>& soft = softBodies.records[rowOf(softBodies.records, first.serial)];
    const auto links =
        softBodies.particles.all().subspan(soft.first + first.particle, second.particle - first.particle);
    return isRigidlySolved(soft) && isOn(sim.state, Stock::Ropes) &&
           std::all_of(links.begin(), links.end(),
                       [](const solver::Particle<R>& particle) { return particle.across != 0; });
}

/// Whether it holds a body that leans on others, and none that spins fast. It has to pull that body back by what the
/// others will push it, which looks like a gain from here.
template <Number R>
bool carriesSteadyLoad(const State<R>& state, const SoftScratch<R>& scratch) {
    const auto spinsFast = [&](std::uint32_t body) {
        return maxComponent(abs(state.bodyStates[body].angularVelocity)) * 10 > R(state.globals().tickRate);
    };
    const auto& obstacles = scratch.particleSet.obstacles;
    return std::any_of(obstacles.begin(), obstacles.end(),
                       [](const solver::Obstacle<R>& each) { return each.isConstrained; }) &&
           std::none_of(scratch.bodies.begin(), scratch.bodies.end(), spinsFast);
}

/// As much of `shift` as keeps the middle of a body clear of static ones. Contacts see to the rest of it.
template <Number R>
Vec3<R> shortOfWalls(const Simulation<R>& sim, std::uint32_t body, const Vec3<R>& shift) {
    const solver::MassProperties<R>& massProperties = sim.state.massProperties[body];
    const R distance = length(shift);
    if (distance <= safeTravel(massProperties)) return shift;
    const auto isWall = [&](std::uint32_t other) {
        bool meets = false;
        if (sim.caches.broadPhase[other].isStatic)
            sim.state.forEachCollider(body,
                                      [&](std::uint32_t own) { meets = meets || collidersMeet(sim, own, other); });
        return meets;
    };
    const Vec3<R> way = solver::unit(shift);
    const auto hit =
        castRayAt<R>(sim, {sim.state.bodyStates[body].position, way, distance + massProperties.innerRadius}, isWall);
    return hit ? way * max(hit->distance - massProperties.innerRadius, 0) : shift;
}

}  // namespace

// Within a tick the points of a body are taken to move in straight lines. For one that spins fast that is far from
// true, and the error can feed on itself.
template <Number R>
void forbidGain(SoftBodies<R>& softBodies, const SoftRecord<R>& soft, const Vec3<R>& fall) {
    const State<R>& state = softBodies.sim.state;
    SoftScratch<R>& scratch = softBodies.scratch;
    solver::ParticleSet<R>& set = scratch.particleSet;
    R heaviest = 0;
    for (std::size_t i = 0; i < set.obstacles.size(); ++i)
        if (set.obstacles[i].yields) heaviest = max(heaviest, state.massProperties[scratch.bodies[i]].mass);
    if (heaviest == 0 || soft.wind != Vec3<R>{} || isDriven(scratch) ||
        (!isRigidlySolved(soft) && carriesSteadyLoad(state, scratch)))
        return;

    // With a share s of the changes, twice the energy is free + 2 s mixed + s² changed, in units of this mass.
    const R unit = max(heaviest, min(wideProduct(soft.particleMass, R(soft.count)) / R(1), limits::mass));
    R free = 0, mixed = 0, changed = 0;
    const auto add = [&](R share, const Vec3<R>& velocity, const Vec3<R>& change) {
        constexpr int most = 100'000'000;
        const Vec3<R> v = limited(velocity, 1000), dv = limited(change, 1000);
        free = min(free + dot(v, v) * share, most);
        mixed = clamp(mixed + dot(v, dv) * share, -most, most);
        changed = min(changed + dot(dv, dv) * share, most);
    };
    const auto freeVelocityOf = [&](std::uint32_t i) { return scratch.particles[i].velocity + fall; };
    const auto changeOf = [&](std::uint32_t i) {
        return limited(set.positions[i] - set.previous[i], 1000) * set.rate - freeVelocityOf(i);
    };
    const R particleShare = soft.particleMass / unit;
    for (std::uint32_t i = 0; i < soft.count; ++i) add(particleShare, freeVelocityOf(i), changeOf(i));
    for (std::size_t i = 0; i < set.obstacles.size(); ++i) {
        const solver::Obstacle<R>& obstacle = set.obstacles[i];
        const solver::BodyState<R>& now = state.bodyStates[scratch.bodies[i]];
        const solver::MassProperties<R>& own = state.massProperties[scratch.bodies[i]];
        if (!obstacle.yields) continue;
        add(own.mass / unit, now.velocity, limited(obstacle.shiftPerStep, 1000) * set.rate);
        add(own.mass / unit, rimVelocity(own, now.rotation, now.angularVelocity),
            rimVelocity(own, now.rotation, limited(obstacle.turnPerStep, 100) * set.rate));
    }
    // Even such a fabric is a little elastic, and gives back what it has stored.
    const R allowance = free * R(0.02) + R(0.01);
    if (2 * mixed + changed <= allowance) return;
    const R share = clamp((sqrt(wideProduct(mixed, mixed) + wideProduct(changed, allowance)) - mixed) / changed, 0, 1);
    for (std::uint32_t i = 0; i < soft.count; ++i)
        set.previous[i] = set.positions[i] - (freeVelocityOf(i) + changeOf(i) * share) / set.rate;
    for (solver::Obstacle<R>& obstacle : set.obstacles) {
        obstacle.shiftPerStep = obstacle.shiftPerStep * share;
        obstacle.turnPerStep = obstacle.turnPerStep * share;
    }
}

template <Number R>
void listTautRopes(SoftBodies<R>& softBodies) {
    const State<R>& state = softBodies.sim.state;
    Table<TieRecord<R>>& ties = softBodies.ties;
    // The problem points into it, so it must not grow after this.
    softBodies.spans.clear();
    softBodies.spans.reserve(ties.size());
    for (std::uint32_t row = 0; row < ties.size(); ++row) {
        if (row == 0 || !needsJoint(softBodies, ties[row - 1], ties[row])) {
            if (!isBlank(ties[row].span)) ties.write(row).span = {};
            continue;
        }
        const TieRecord<R>&first = ties[row - 1], &second = ties[row];
        const auto placeOf = [&](const TieRecord<R>& end) {
            return end.body == none ? end.anchor : state.transformOf(end.body) * end.anchor;
        };
        const R whole =
            softBodies.records[rowOf(softBodies.records, first.serial)].across * R(second.particle - first.particle);
        // What a teleport has left out of reach is taken in a little at a time.
        const R reach = max(whole, length(placeOf(second) - placeOf(first)) - solver::contactMargin<R>);
        const Quad<R> frame = toWords(Quat<R>{});
        const auto& [spec, limit] =
            softBodies.spans.emplace_back(solver::JointSpec<R>{.anchorA = first.anchor,
                                                               .anchorB = second.anchor,
                                                               .frameA = frame,
                                                               .frameB = frame,
                                                               .firstRow = 0,
                                                               .rowCount = 1},
                                          solver::JointRow<R>{.measure = solver::Measure::Distance,
                                                              .behaviour = solver::Behaviour::Limit,
                                                              .lower = -reach,
                                                              .upper = reach});
        addToProblem(softBodies.sim, spec, &limit, ties.write(row).span, first.body, second.body);
    }
}

template <Number R>
void pushObstacles(SoftBodies<R>& softBodies, const SoftRecord<R>& soft, bool isSlow) {
    Simulation<R>& sim = softBodies.sim;
    // m/s in a tick. Less than this, as the weight of a sheet, leaves a sleeper alone.
    constexpr R wakingKick = R(0.02);
    const solver::ParticleSet<R>& particleSet = softBodies.scratch.particleSet;
    for (std::size_t i = 0; i < particleSet.obstacles.size(); ++i) {
        const solver::Obstacle<R>& obstacle = particleSet.obstacles[i];
        const std::uint32_t body = softBodies.scratch.bodies[i];
        if (!obstacle.yields) {
            const R taken = min(maxComponent(abs(obstacle.taken)), 1000) * particleSet.rate;
            const bool isKicked =
                wideProduct(taken, soft.particleMass) > wideProduct(wakingKick, sim.state.massProperties[body].mass);
            if ((sim.state.bodyStates[body].flags & Cradled) != 0 ? !isSlow : isKicked) wakeBody(sim, body);
            continue;
        }
        if (obstacle.taken == Vec3<R>{}) continue;
        solver::BodyState<R>& now = sim.state.bodyStates.write(body);
        // It may take back what the body did in this tick, but not take it through a wall.
        const solver::MassProperties<R>& massProperties = sim.state.massProperties[body];
        const bool constrained = obstacle.isConstrained;
        const R most = constrained
                           ? R(0.003)
                           : length(now.velocity) / sim.state.globals().tickRate + half(massProperties.innerRadius);
        constexpr Vec3<R> edge{limits::position, limits::position, limits::position};
        now.position = min(max(now.position + shortOfWalls(sim, body, limited(obstacle.shift, most)), -edge), edge);
        const Vec3<R> turn =
            half(limited(obstacle.turn, constrained ? most / max(massProperties.reach, R(0.01)) : R(0.5)));
        now.velocity = limited(now.velocity + limited(obstacle.shiftPerStep, 1000) * particleSet.rate, limits::speed);
        now.angularVelocity =
            limited(now.angularVelocity + limited(obstacle.turnPerStep, 1000) * particleSet.rate, limits::spin);
        turnTo(now, massProperties, normalized(Quat<R>{turn.x, turn.y, turn.z, 1} * now.rotation));
        const R speed = maxComponent(abs(now.velocity)) + maxComponent(abs(now.angularVelocity)) * massProperties.reach;
        if (isSlow && speed < R(cradledSpeed) && sim.state.globals().sleep != 0) now.flags |= Cradled;
        sim.caches.bodyMoved(body);
        sim.reviewEventsOf(body);
    }
}

template <Number R>
R heaviestLoadOf(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    const Simulation<R>& sim = softBodies.sim;
    R heaviest = 0;
    forEachNeighbour(sim, soft, [&](std::uint32_t collider) {
        const std::uint32_t body = sim.caches.broadPhase[collider].body;
        if (sim.caches.bodies[body].motion == Motion::Dynamic &&
            (sim.state.bodyStates[body].flags & (Awake | Cradled)) != 0 &&
            !isTiedClearOf(tiesOf(softBodies, soft.serial), body))
            heaviest = max(heaviest, sim.state.massProperties[body].mass);
    });
    return heaviest;
}

template <Number R>
void wakeCradled(SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    Simulation<R>& sim = softBodies.sim;
    const auto wake = [&](std::uint32_t body) {
        if (body != none && (sim.state.bodyStates[body].flags & Cradled) != 0) wakeBody(sim, body);
    };
    sim.caches.placeBodies();
    forEachNeighbour(sim, soft, [&](std::uint32_t collider) { wake(sim.caches.broadPhase[collider].body); });
    for (const TieRecord<R>& each : tiesOf(softBodies, soft.serial)) wake(each.body);
}

template <Number R>
std::optional<std::uint64_t> stillSurroundings(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    const Simulation<R>& sim = softBodies.sim;
    std::uint64_t sum = 0;
    bool still = true;
    const auto note = [&](std::uint32_t body, std::uint64_t hash) {
        const solver::BodyState<R>& now = sim.state.bodyStates[body];
        for (const R value :
             {now.position.x, now.position.y, now.position.z, now.rotation.x, now.rotation.y, now.rotation.z})
            hash = Random{hash + static_cast<std::uint64_t>(value.raw())}.next();
        sum += hash;
        still &= sim.caches.bodies[body].awakeIndex == none;
    };
    forEachNeighbour(sim, soft, [&](std::uint32_t collider) {
        const ColliderRecord<R>& record = sim.state.colliders[collider];
        const auto size = static_cast<std::uint64_t>((record.extent.x + record.extent.y + record.extent.z).raw());
        note(record.body, record.serial + record.shapeKey + size);
    });
    for (const TieRecord<R>& each : tiesOf(softBodies, soft.serial))
        if (each.body != none) note(each.body, each.particle);
    return still ? std::optional(sum) : std::nullopt;
}

#define SAMESTEP_INSTANTIATE(R)                                                     \
    template void listTautRopes(SoftBodies<R>&);                                    \
    template void forbidGain(SoftBodies<R>&, const SoftRecord<R>&, const Vec3<R>&); \
    template void pushObstacles(SoftBodies<R>&, const SoftRecord<R>&, bool);        \
    template R heaviestLoadOf(const SoftBodies<R>&, const SoftRecord<R>&);          \
    template void wakeCradled(SoftBodies<R>&, const SoftRecord<R>&);                \
    template std::optional<std::uint64_t> stillSurroundings(const SoftBodies<R>&, const SoftRecord<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
