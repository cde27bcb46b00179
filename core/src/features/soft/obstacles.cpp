// Between a soft body's particles and the rigid bodies that they touch or are tied to.
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/pair_rules.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/features/soft/soft.hpp"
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
    ObstacleFinder(SoftBodies<R>& softBodies, const SoftRecord<R>& soft)
        : sim_(softBodies.sim),
          state_(sim_.state),
          soft_(soft),
          scratch_(softBodies.scratch),
          particleSet_(scratch_.particleSet),
          ties_(tiesOf(softBodies, soft.serial)),
          subStep_(1 / particleSet_.rate),
          // Neighbours may drag a particle farther than its own velocity would take it.
          margin_(soft.kind == SoftKind::Liquid ? soft.radius * solver::Liquid<R>::wallReach : soft.radius + R(0.02)) {}

    void run() {
        scratch_.bodies.clear();
        scratch_.attachments.clear();
        particleSet_.obstacles.clear();
        particleSet_.contacts.clear();
        for (const TieRecord<R>& each : ties_) {
            const Vec3<R> point = each.body == none ? each.anchor : state_.transformOf(each.body) * each.anchor;
            scratch_.attachments.push_back({each.particle, anchorOn(each.body, point)});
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
        solver::Obstacle<R>& obstacle = particleSet_.obstacles.emplace_back();
        obstacle.yields = sim_.caches.bodies[body].awakeIndex != none;
        const solver::MassProperties<R>& massProperties = state_.massProperties[body];
        // A body that is lighter still gives way just as readily, and products stay within Fixed.
        const R ratio = min(soft_.particleMass / massProperties.mass, 100);
        obstacle.inverseMass = withoutLockedTranslation(massProperties, {ratio, ratio, ratio});
        for (int axis = 0; axis < 3; ++axis)
            obstacle.inverseInertia[axis] =
                spinFrom(massProperties, state_.bodyStates[body].rotation, solver::alongAxis(axis, ratio));
        return static_cast<std::uint32_t>(particleSet_.obstacles.size()) - 1;
    }

    Vec3<R> velocityOf(std::uint32_t body, const Vec3<R>& point) const {
        if (body == none || sim_.caches.bodies[body].awakeIndex == none) return {};
        const solver::BodyState<R>& now = state_.bodyStates[body];
        return limited(now.velocity + cross(now.angularVelocity, point - now.position), limits::speed);
    }

    solver::Anchor<R> anchorOn(std::uint32_t body, const Vec3<R>& point) {
        solver::Anchor<R> anchor{none, point, velocityOf(body, point) * subStep_};
        if (body == none || sim_.caches.bodies[body].motion != Motion::Dynamic) return anchor;
        anchor.obstacle = obstacleOf(body);
        anchor.arm = limited(point - state_.bodyStates[body].position, state_.massProperties[body].reach * 4);
        return anchor;
    }

    /// At least how far it goes in the tick by itself.
    R travelOf(std::uint32_t particle) const {
        const Vec3<R> displacement = abs(particleSet_.positions[particle] - particleSet_.previous[particle]);
        return (displacement.x + displacement.y + displacement.z) * R(particleSet_.steps);
    }

    bool isTiedClearOf(std::uint32_t body) const {
        return std::any_of(ties_.begin(), ties_.end(),
                           [&](const TieRecord<R>& each) { return each.body == body && each.collide == 0; });
    }

    void findContacts(std::uint32_t first, std::uint32_t end) {
        const BroadPhase& proxies = sim_.caches.broadPhase;
        Vec3<R> lower = particleSet_.positions[first], upper = lower;
        R travel = 0;
        for (std::uint32_t i = first; i < end; ++i) {
            lower = min(lower, particleSet_.positions[i]);
            upper = max(upper, particleSet_.positions[i]);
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
            const IntBox box = boxAround(particleSet_.positions[i], particleSet_.positions[i], reach);
            for (const std::uint32_t collider : colliders)
                if (overlap(proxies[collider].tight, box)) touch(i, collider, reach);
        }
    }

    void touch(std::uint32_t particle, std::uint32_t collider, R reach) {
        const ColliderRecord<R>& record = state_.colliders[collider];
        const ColliderCache<R>& shape = sim_.caches.colliders[collider];
        // The body is at the end of the tick already, so the particle is seen as if it had been carried along.
        const Vec3<R> carried =
            velocityOf(record.body, particleSet_.positions[particle]) * (subStep_ * R(particleSet_.steps));
        const Vec3<R> point = particleSet_.positions[particle] + carried;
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
            solver::ParticleContact<R> contact{particle, anchorOn(record.body, point - face.normal * face.distance),
                                               face.normal, friction_, soft_.radius};
            if (const R overlap = soft_.radius - face.distance; overlap > 0) {
                // The plane starts at the particle and comes up in the course of the tick.
                const R displacement = min(overlap / R(particleSet_.steps), subStep_ * escapeSpeed);
                contact.anchor.point -= face.normal * (overlap - displacement * R(particleSet_.steps));
                contact.anchor.displacement += face.normal * displacement;
            }
            if (particleSet_.yields(contact.anchor)) {
                const Vec3<R> tangent = perpendicular(face.normal);
                contact.share = 1 / (1 + particleSet_.inverseMassAt(contact.anchor, face.normal));
                contact.slipShare = 1 / (1 + particleSet_.inverseMassAt(contact.anchor, tangent) +
                                         particleSet_.inverseMassAt(contact.anchor, cross(tangent, face.normal)));
            }
            particleSet_.contacts.push_back(contact);
        }
    }

    Simulation<R>& sim_;
    const State<R>& state_;
    const SoftRecord<R>& soft_;
    SoftScratch<R>& scratch_;
    solver::ParticleSet<R>& particleSet_;
    std::span<const TieRecord<R>> ties_;
    R subStep_, margin_;
    /// The last collider's friction, and what that came to.
    R colliderFriction_, friction_;
};

/// Whether it is jointed or leans on something, so that it may be moved only as far as the rigid solver can put right.
template <Number R>
bool isConstrained(const Simulation<R>& sim, std::uint32_t body) {
    bool found = sim.caches.connections.anyOn(body);
    sim.state.forEachCollider(body, [&](std::uint32_t collider) {
        sim.pairLinks.forEach(collider, [&](std::uint32_t pair) { found |= sim.contacts[pair].firstManifold != none; });
    });
    return found;
}

}  // namespace

template <Number R>
void findObstacles(SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    ObstacleFinder<R>(softBodies, soft).run();
}

template <Number R>
void pushObstacles(SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    Simulation<R>& sim = softBodies.sim;
    // m/s in a tick. Less than this, as the weight of a sheet, leaves a sleeper alone.
    constexpr R wakingKick = R(0.02);
    const solver::ParticleSet<R>& particleSet = softBodies.scratch.particleSet;
    for (std::size_t i = 0; i < particleSet.obstacles.size(); ++i) {
        const solver::Obstacle<R>& obstacle = particleSet.obstacles[i];
        const std::uint32_t body = softBodies.scratch.bodies[i];
        if (!obstacle.yields) {
            const R taken = min(maxComponent(abs(obstacle.taken)), 1000) * particleSet.rate;
            if (wideProduct(taken, soft.particleMass) > wideProduct(wakingKick, sim.state.massProperties[body].mass))
                wakeBody(sim, body);
            continue;
        }
        if (obstacle.taken == Vec3<R>{}) continue;
        solver::BodyState<R>& now = sim.state.bodyStates.write(body);
        // It may take back what the body did in this tick, but not take it through a wall.
        const solver::MassProperties<R>& massProperties = sim.state.massProperties[body];
        const bool constrained = isConstrained(sim, body);
        const R most = constrained
                           ? R(0.003)
                           : length(now.velocity) / sim.state.globals().tickRate + half(massProperties.innerRadius);
        constexpr Vec3<R> edge{limits::position, limits::position, limits::position};
        now.position = min(max(now.position + limited(obstacle.shift, most), -edge), edge);
        const Vec3<R> turn =
            half(limited(obstacle.turn, constrained ? most / max(massProperties.reach, R(0.01)) : R(0.5)));
        now.rotation = normalized(Quat<R>{turn.x, turn.y, turn.z, 1} * now.rotation);
        now.velocity = limited(now.velocity + limited(obstacle.shiftPerStep, 1000) * particleSet.rate, limits::speed);
        now.angularVelocity =
            limited(now.angularVelocity + limited(obstacle.turnPerStep, 1000) * particleSet.rate, limits::spin);
        sim.caches.bodyMoved(body);
        sim.reviewEventsOf(body);
    }
}

template <Number R>
std::optional<std::uint64_t> stillSurroundings(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    const Simulation<R>& sim = softBodies.sim;
    const BroadPhase& proxies = sim.caches.broadPhase;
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
    forEachColliderIn(
        proxies, boxAround(soft.lower, soft.upper, soft.radius * 3 + R(0.02)), [&](std::uint32_t collider) {
            const ColliderRecord<R>& record = sim.state.colliders[collider];
            const auto size = static_cast<std::uint64_t>((record.extent.x + record.extent.y + record.extent.z).raw());
            if (meetsSoft(sim.state, soft, collider)) note(record.body, record.serial + record.shapeKey + size);
        });
    for (const TieRecord<R>& each : tiesOf(softBodies, soft.serial))
        if (each.body != none) note(each.body, each.particle);
    return still ? std::optional(sum) : std::nullopt;
}

#define SAMESTEP_INSTANTIATE(R)                                        \
    template void findObstacles(SoftBodies<R>&, const SoftRecord<R>&); \
    template void pushObstacles(SoftBodies<R>&, const SoftRecord<R>&); \
    template std::optional<std::uint64_t> stillSurroundings(const SoftBodies<R>&, const SoftRecord<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
