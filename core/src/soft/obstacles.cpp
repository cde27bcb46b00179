// Between a soft body's particles and the rigid bodies that they touch or are tied to.
#include "core/src/commands/lifetime.hpp"
#include "core/src/query/walk.hpp"
#include "core/src/soft/soft.hpp"
#include "core/src/step/pair_rules.hpp"
#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/soft/faces.hpp"

#include <samestep/random.hpp>

namespace samestep::core {
namespace {

using solver::limited;

/// m/s at which a particle that is inside something comes out.
constexpr int escapeSpeed = 2;

template <Number R>
bool meetsSoft(const State<R>& state, const SoftRecord<R>& soft, std::uint32_t collider) {
    const ColliderRecord<R> own{.layers = soft.layers, .mask = soft.mask, .group = soft.group};
    return state.colliders[collider].trigger == 0 && filtersAgree(state, own, state.colliders[collider]);
}

template <Number R>
IntBox boxAround(const Vec3<R>& lower, const Vec3<R>& upper, R reach) {
    return solver::toGrid(
        solver::Bounds<R>{lower - Vec3<R>{reach, reach, reach}, upper + Vec3<R>{reach, reach, reach}});
}

template <Number R>
class ObstacleFinder {
public:
    ObstacleFinder(Simulation<R>& sim, const SoftRecord<R>& soft)
        : sim_(sim),
          state_(sim.state),
          soft_(soft),
          scratch_(sim.softScratch),
          swarm_(scratch_.swarm),
          ties_(tiesOf(state_, soft.serial)),
          subStep_(1 / swarm_.rate),
          // Neighbours may drag a particle farther than its own velocity would take it.
          margin_(soft.kind == SoftKind::Liquid ? soft.radius * solver::Liquid<R>::wallReach : soft.radius + R(0.02)) {}

    void run() {
        scratch_.bodies.clear();
        scratch_.hitches.clear();
        swarm_.obstacles.clear();
        swarm_.contacts.clear();
        for (const TieRecord<R>& each : ties_) {
            const Vec3<R> point = each.body == none ? each.anchor : state_.transformOf(each.body) * each.anchor;
            scratch_.hitches.push_back({each.particle, gripOn(each.body, point)});
        }
        constexpr std::uint32_t runLength = 32;
        for (std::uint32_t first = 0; first < soft_.count; first += runLength)
            findContacts(first, std::min(first + runLength, soft_.count));
    }

private:
    std::uint32_t obstacleOf(std::uint32_t body) {
        const auto known = std::find(scratch_.bodies.rbegin(), scratch_.bodies.rend(), body);
        if (known != scratch_.bodies.rend()) return static_cast<std::uint32_t>(scratch_.bodies.rend() - known) - 1;
        scratch_.bodies.push_back(body);
        solver::Obstacle<R>& obstacle = swarm_.obstacles.emplace_back();
        obstacle.yields = sim_.caches.bodies[body].awakeIndex != none;
        const solver::Dynamics<R>& dynamics = state_.dynamics[body];
        // A body that is lighter still gives way just as readily, and products stay within Fixed.
        const R ratio = min(soft_.particleMass / dynamics.mass, 100);
        obstacle.mobility = withoutLockedTranslation(dynamics, {ratio, ratio, ratio});
        for (int axis = 0; axis < 3; ++axis)
            obstacle.turning[axis] = spinFrom(dynamics, state_.kinetics[body].rotation, solver::alongAxis(axis, ratio));
        return static_cast<std::uint32_t>(swarm_.obstacles.size()) - 1;
    }

    Vec3<R> velocityOf(std::uint32_t body, const Vec3<R>& point) const {
        if (body == none || sim_.caches.bodies[body].awakeIndex == none) return {};
        const solver::Kinetics<R>& now = state_.kinetics[body];
        return limited(now.velocity + cross(now.angularVelocity, point - now.position), limits::speed);
    }

    solver::Grip<R> gripOn(std::uint32_t body, const Vec3<R>& point) {
        solver::Grip<R> grip{none, point, velocityOf(body, point) * subStep_};
        if (body == none || sim_.caches.bodies[body].motion != Motion::Dynamic) return grip;
        grip.obstacle = obstacleOf(body);
        grip.arm = limited(point - state_.kinetics[body].position, state_.dynamics[body].reach * 4);
        return grip;
    }

    /// At least how far it goes in the tick by itself.
    R travelOf(std::uint32_t particle) const {
        const Vec3<R> pace = abs(swarm_.positions[particle] - swarm_.previous[particle]);
        return (pace.x + pace.y + pace.z) * R(swarm_.steps);
    }

    bool isTiedClearOf(std::uint32_t body) const {
        return std::any_of(ties_.begin(), ties_.end(),
                           [&](const TieRecord<R>& each) { return each.body == body && each.collide == 0; });
    }

    void findContacts(std::uint32_t first, std::uint32_t end) {
        const BroadPhase& proxies = sim_.caches.broadPhase;
        Vec3<R> lower = swarm_.positions[first], upper = lower;
        R travel = 0;
        for (std::uint32_t i = first; i < end; ++i) {
            lower = min(lower, swarm_.positions[i]);
            upper = max(upper, swarm_.positions[i]);
            travel = max(travel, travelOf(i));
        }
        std::vector<std::uint32_t>& colliders = scratch_.colliders;
        colliders.clear();
        forEachColliderIn(proxies, boxAround(lower, upper, margin_ + travel), [&](std::uint32_t collider) {
            if (meetsSoft(state_, soft_, collider) && !isTiedClearOf(proxies[collider].body))
                colliders.push_back(collider);
        });
        if (colliders.empty()) return;
        std::sort(colliders.begin(), colliders.end(),
                  [&](std::uint32_t a, std::uint32_t b) { return proxies[a].serial < proxies[b].serial; });
        for (std::uint32_t i = first; i < end; ++i) {
            const R reach = margin_ + travelOf(i);
            const IntBox box = boxAround(swarm_.positions[i], swarm_.positions[i], reach);
            for (const std::uint32_t collider : colliders)
                if (overlap(proxies[collider].tight, box)) touch(i, collider, reach);
        }
    }

    void touch(std::uint32_t particle, std::uint32_t collider, R reach) {
        const ColliderRecord<R>& record = state_.colliders[collider];
        const ColliderCache<R>& shape = sim_.caches.colliders[collider];
        // The body is at the end of the tick already, so the particle is seen as if it had been carried along.
        const Vec3<R> carried = velocityOf(record.body, swarm_.positions[particle]) * (subStep_ * R(swarm_.steps));
        const Vec3<R> point = swarm_.positions[particle] + carried;
        solver::Faces<R> faces;
        findFaces(shape.geometry, shape.pose, point, reach + length(carried), margin_, faces);
        for (const solver::Face<R>& face : faces) {
            if (record.oneWay != Vec3<R>{} &&
                (face.distance < 0 || dot(shape.pose.axes * record.oneWay, face.normal) <= 0))
                continue;
            if (record.friction != colliderFriction_) {
                colliderFriction_ = record.friction;
                friction_ = sqrt(wideProduct(soft_.friction, record.friction));
            }
            solver::ParticleContact<R> contact{particle, gripOn(record.body, point - face.normal * face.distance),
                                               face.normal, friction_, soft_.radius};
            if (const R overlap = soft_.radius - face.distance; overlap > 0) {
                // The plane starts at the particle and comes up in the course of the tick.
                const R pace = min(overlap / R(swarm_.steps), subStep_ * escapeSpeed);
                contact.grip.point -= face.normal * (overlap - pace * R(swarm_.steps));
                contact.grip.pace += face.normal * pace;
            }
            if (swarm_.yields(contact.grip)) {
                const Vec3<R> tangent = perpendicular(face.normal);
                contact.share = 1 / (1 + swarm_.mobilityOf(contact.grip, face.normal));
                contact.slipShare = 1 / (1 + swarm_.mobilityOf(contact.grip, tangent) +
                                         swarm_.mobilityOf(contact.grip, cross(tangent, face.normal)));
            }
            swarm_.contacts.push_back(contact);
        }
    }

    Simulation<R>& sim_;
    const State<R>& state_;
    const SoftRecord<R>& soft_;
    SoftScratch<R>& scratch_;
    solver::Swarm<R>& swarm_;
    std::span<const TieRecord<R>> ties_;
    R subStep_, margin_;
    /// The last collider's friction, and what that came to.
    R colliderFriction_, friction_;
};

/// Whether it is jointed or leans on something, so that it may be moved only as far as the rigid solver can put right.
template <Number R>
bool isConstrained(const Simulation<R>& sim, std::uint32_t body) {
    bool found = sim.caches.joints.anyOn(body);
    sim.state.forEachCollider(body, [&](std::uint32_t collider) {
        sim.caches.pairs.forEach(collider,
                                 [&](std::uint32_t pair) { found |= sim.state.contacts[pair].firstManifold != none; });
    });
    return found;
}

}  // namespace

template <Number R>
void findObstacles(Simulation<R>& sim, const SoftRecord<R>& soft) {
    ObstacleFinder<R>(sim, soft).run();
}

template <Number R>
void pushObstacles(Simulation<R>& sim, const SoftRecord<R>& soft) {
    // m/s in a tick. Less than this, as the weight of a sheet, leaves a sleeper alone.
    constexpr R wakingKick = R(0.02);
    const solver::Swarm<R>& swarm = sim.softScratch.swarm;
    for (std::size_t i = 0; i < swarm.obstacles.size(); ++i) {
        const solver::Obstacle<R>& obstacle = swarm.obstacles[i];
        const std::uint32_t body = sim.softScratch.bodies[i];
        if (!obstacle.yields) {
            const R taken = min(maxComponent(abs(obstacle.taken)), 1000) * swarm.rate;
            if (wideProduct(taken, soft.particleMass) > wideProduct(wakingKick, sim.state.dynamics[body].mass))
                wakeBody(sim, body);
            continue;
        }
        if (obstacle.taken == Vec3<R>{}) continue;
        solver::Kinetics<R>& now = sim.state.kinetics.write(body);
        // It may take back what the body did in this tick, but not take it through a wall.
        const solver::Dynamics<R>& dynamics = sim.state.dynamics[body];
        const bool constrained = isConstrained(sim, body);
        const R most =
            constrained ? R(0.003) : length(now.velocity) / sim.state.globals().tickRate + half(dynamics.innerRadius);
        constexpr Vec3<R> edge{limits::position, limits::position, limits::position};
        now.position = min(max(now.position + limited(obstacle.shift, most), -edge), edge);
        const Vec3<R> turn = half(limited(obstacle.turn, constrained ? most / max(dynamics.reach, R(0.01)) : R(0.5)));
        now.rotation = normalized(Quat<R>{turn.x, turn.y, turn.z, 1} * now.rotation);
        now.velocity = limited(now.velocity + limited(obstacle.shiftPace, 1000) * swarm.rate, limits::speed);
        now.angularVelocity =
            limited(now.angularVelocity + limited(obstacle.turnPace, 1000) * swarm.rate, limits::spin);
        sim.caches.bodyMoved(body);
        disturb(sim, body);
    }
}

template <Number R>
std::optional<std::uint64_t> stillSurroundings(const Simulation<R>& sim, const SoftRecord<R>& soft) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    std::uint64_t sum = 0;
    bool still = true;
    const auto note = [&](std::uint32_t body, std::uint64_t hash) {
        const solver::Kinetics<R>& now = sim.state.kinetics[body];
        for (const R value :
             {now.position.x, now.position.y, now.position.z, now.rotation.x, now.rotation.y, now.rotation.z})
            hash = Random{hash + static_cast<std::uint64_t>(value.raw())}.next();
        sum += hash;
        still &= sim.caches.bodies[body].awakeIndex == none;
    };
    forEachColliderIn(
        proxies, boxAround(soft.lower, soft.upper, soft.radius * 3 + R(0.02)), [&](std::uint32_t collider) {
            const ColliderRecord<R>& record = sim.state.colliders[collider];
            const auto size = static_cast<std::uint64_t>((record.extent.x + record.extent.y + record.extent.z).raw());
            if (meetsSoft(sim.state, soft, collider)) note(record.body, record.serial + record.shapeKey + size);
        });
    for (const TieRecord<R>& each : tiesOf(sim.state, soft.serial))
        if (each.body != none) note(each.body, each.particle);
    return still ? std::optional(sum) : std::nullopt;
}

#define SAMESTEP_INSTANTIATE(R)                                        \
    template void findObstacles(Simulation<R>&, const SoftRecord<R>&); \
    template void pushObstacles(Simulation<R>&, const SoftRecord<R>&); \
    template std::optional<std::uint64_t> stillSurroundings(const Simulation<R>&, const SoftRecord<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
