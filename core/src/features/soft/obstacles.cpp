// Between a soft body's particles and the rigid bodies that they touch or are tied to.
#include "core/src/features/soft/neighbours.hpp"
#include "solver/src/collision/convex.hpp"
#include "solver/src/collision/ray.hpp"
#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/soft/faces.hpp"

namespace samestep::core {
namespace {

using solver::limited;

/// m/s at which a particle that is inside something comes out.
constexpr int escapeSpeed = 2;
/// The cosine of 14 degrees. Where all its corners face a shape within that, an element rests on them alone.
constexpr double flatUnderElement = 0.97;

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
        particleSet_.elementContacts.clear();
        scratch_.contactColliders.clear();
        scratch_.touchesMover = false;
        scratch_.reaches.resize(soft_.count);
        scratch_.firstContacts.resize(soft_.count + 1);
        for (const TieRecord<R>& each : ties_) {
            if (each.body != none && !sim_.caches.bodies[each.body].present) continue;
            const Vec3<R> point = each.body == none ? each.anchor : state_.transformOf(each.body) * each.anchor;
            scratch_.attachments.push_back({each.particle, anchorOn(each.body, point)});
        }
        constexpr std::uint32_t runLength = 32;
        for (std::uint32_t first = 0; first < soft_.count; first += runLength)
            findContacts(first, std::min(first + runLength, soft_.count));
        scratch_.firstContacts.back() = static_cast<std::uint32_t>(particleSet_.contacts.size());
        for (std::uint32_t first = 0; first < soft_.count && soft_.kind != SoftKind::Liquid; first += runLength)
            findElementContacts(first, std::min(first + runLength, soft_.count));
    }

private:
    std::uint32_t obstacleOf(std::uint32_t body) {
        const auto known = std::find(scratch_.bodies.rbegin(), scratch_.bodies.rend(), body);
        if (known != scratch_.bodies.rend()) return static_cast<std::uint32_t>(scratch_.bodies.rend() - known) - 1;
        scratch_.bodies.push_back(body);
        solver::Obstacle<R>& obstacle = particleSet_.obstacles.emplace_back();
        obstacle.yields = sim_.caches.bodies[body].awakeIndex != none;
        obstacle.isConstrained = obstacle.yields && isConstrained(sim_, body);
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

    /// Lists those that the particles from `first` up to `end` may meet. Static ones come last, so that nothing presses
    /// a particle through the ground.
    std::span<const std::uint32_t> collidersNear(std::uint32_t first, std::uint32_t end) {
        const BroadPhase& proxies = sim_.caches.broadPhase;
        Vec3<R> lower = particleSet_.positions[first], upper = lower;
        R reach = 0;
        for (std::uint32_t i = first; i < end; ++i) {
            lower = min(lower, particleSet_.positions[i]);
            upper = max(upper, particleSet_.positions[i]);
            reach = max(reach, scratch_.reaches[i]);
        }
        std::vector<std::uint32_t>& colliders = scratch_.colliders;
        colliders.clear();
        forEachColliderIn(proxies, boxAround(lower, upper, reach), [&](std::uint32_t collider) {
            if (meetsSoft(state_, soft_, collider) && !isTiedClearOf(ties_, proxies[collider].body))
                colliders.push_back(collider);
        });
        const auto rank = [&](std::uint32_t at) { return std::pair(proxies[at].isStatic, proxies[at].serial); };
        std::sort(colliders.begin(), colliders.end(),
                  [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
        return colliders;
    }

    void findContacts(std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t i = first; i < end; ++i) scratch_.reaches[i] = margin_ + travelOf(i);
        const std::span<const std::uint32_t> colliders = collidersNear(first, end);
        for (std::uint32_t i = first; i < end; ++i) {
            scratch_.firstContacts[i] = static_cast<std::uint32_t>(particleSet_.contacts.size());
            if (colliders.empty()) continue;
            const IntBox box = boxAround(particleSet_.positions[i], particleSet_.positions[i], scratch_.reaches[i]);
            for (const std::uint32_t collider : colliders)
                if (overlap(sim_.caches.broadPhase[collider].tight, box)) touch(i, collider);
        }
    }

    /// The body is at the end of the tick already, so a point near it is seen as if it had been carried along by this.
    Vec3<R> carriedBy(std::uint32_t collider, const Vec3<R>& point) const {
        return velocityOf(sim_.caches.broadPhase[collider].body, point) * (subStep_ * R(particleSet_.steps));
    }

    void touch(std::uint32_t particle, std::uint32_t collider) {
        const ColliderCache<R>& shape = sim_.caches.colliders[collider];
        const Vec3<R> carried = carriedBy(collider, particleSet_.positions[particle]);
        const Vec3<R> point = particleSet_.positions[particle] + carried;
        solver::Faces<R> faces;
        findFaces(shape.geometry, shape.pose, point, scratch_.reaches[particle] + length(carried), margin_, faces);
        for (const solver::Face<R>& face : faces) {
            if (isOpen(collider, face)) continue;
            particleSet_.contacts.push_back(contactWith(collider, point, face, 1));
            particleSet_.contacts.back().particle = particle;
            scratch_.contactColliders.push_back(collider);
        }
    }

    /// The segments that start at the particles from `first` up to `end`, or the two triangles of each whole cell.
    void findElementContacts(std::uint32_t first, std::uint32_t end) {
        const std::uint32_t below = soft_.kind == SoftKind::Cloth ? soft_.columns : 0;
        const std::span<const std::uint32_t> colliders = collidersNear(first, std::min(end + below + 1, soft_.count));
        const std::vector<solver::Particle<R>>& links = scratch_.particles;
        for (const std::uint32_t collider : colliders) {
            if (sim_.caches.colliders[collider].geometry.kind == solver::ShapeKind::Plane) continue;
            for (std::uint32_t i = first; i < end; ++i) {
                if (links[i].across == 0) continue;
                if (below == 0) {
                    touchElement({i, i + 1, i + 1}, collider);
                } else if (links[i].down != 0 && links[i + 1].down != 0 && links[i + below].across != 0) {
                    touchElement({i, i + 1, i + below}, collider);
                    touchElement({i + 1, i + below + 1, i + below}, collider);
                }
            }
        }
    }

    /// Of the particle's first contact with that collider, or zero.
    Vec3<R> normalAt(std::uint32_t particle, std::uint32_t collider) const {
        for (std::uint32_t i = scratch_.firstContacts[particle]; i < scratch_.firstContacts[particle + 1]; ++i)
            if (scratch_.contactColliders[i] == collider) return particleSet_.contacts[i].normal;
        return {};
    }

    void touchElement(const std::array<std::uint32_t, 3>& particles, std::uint32_t collider) {
        const auto [i, j, k] = particles;
        const std::vector<Vec3<R>>& at = particleSet_.positions;
        const R reach = max(scratch_.reaches[i], max(scratch_.reaches[j], scratch_.reaches[k]));
        if (!overlap(sim_.caches.broadPhase[collider].tight,
                     boxAround(min(at[i], min(at[j], at[k])), max(at[i], max(at[j], at[k])), reach)))
            return;
        const Vec3<R> normal = normalAt(i, collider);
        if (min(dot(normal, normalAt(j, collider)), dot(normal, normalAt(k, collider))) > R(flatUnderElement)) return;
        const ColliderCache<R>& shape = sim_.caches.colliders[collider];
        const Vec3<R> carried = carriedBy(collider, at[i]);
        const auto found = findElementFace<R>(
            shape.geometry, shape.pose, {at[i] + carried, at[j] + carried, at[k] + carried}, reach + length(carried));
        if (!found || isOpen(collider, found->face)) return;
        const auto [u, v, w] = found->weights;
        // At a corner, the particle has the contact.
        if (max(u, max(v, w)) > R(0.99)) return;
        const Vec3<R> point = at[i] + carried + (at[j] - at[i]) * v + (at[k] - at[i]) * w;
        particleSet_.elementContacts.push_back(
            {contactWith(collider, point, found->face, u * u + v * v + w * w), particles, found->weights});
    }

    bool isOpen(std::uint32_t collider, const solver::Face<R>& face) const {
        const ColliderCache<R>& shape = sim_.caches.colliders[collider];
        return shape.oneWay &&
               (face.distance < 0 || dot(shape.pose.axes * state_.colliders[collider].oneWay, face.normal) <= 0);
    }

    /// `inverseMass` is that of the soft body at `point`.
    solver::ParticleContact<R> contactWith(std::uint32_t collider, const Vec3<R>& point, const solver::Face<R>& face,
                                           R inverseMass) {
        const ColliderRecord<R>& record = state_.colliders[collider];
        const Proxy& proxy = sim_.caches.broadPhase[collider];
        scratch_.touchesMover |= proxy.isKinematic && proxy.awake;
        if (record.friction != colliderFriction_) {
            colliderFriction_ = record.friction;
            friction_ = sqrt(wideProduct(soft_.friction, record.friction));
        }
        solver::ParticleContact<R> contact{0, anchorOn(record.body, point - face.normal * face.distance), face.normal,
                                           friction_, soft_.radius};
        if (const R overlap = soft_.radius - face.distance; overlap > 0) {
            // The plane starts at the particle and comes up in the course of the tick.
            const R displacement = min(overlap / R(particleSet_.steps), subStep_ * escapeSpeed);
            contact.anchor.point -= face.normal * (overlap - displacement * R(particleSet_.steps));
            contact.anchor.displacement += face.normal * displacement;
        }
        if (particleSet_.yields(contact.anchor) || inverseMass != 1) {
            const Vec3<R> tangent = perpendicular(face.normal);
            contact.share = 1 / (inverseMass + particleSet_.inverseMassAt(contact.anchor, face.normal));
            contact.slipShare = 1 / (inverseMass + particleSet_.inverseMassAt(contact.anchor, tangent) +
                                     particleSet_.inverseMassAt(contact.anchor, cross(tangent, face.normal)));
        }
        return contact;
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

}  // namespace

template <Number R>
void findObstacles(SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    ObstacleFinder<R>(softBodies, soft).run();
}

template <Number R>
void keepOutOfStatics(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft, const Vec3<R>& start,
                      Vec3<R>& position, Vec3<R>& previous) {
    const Simulation<R>& sim = softBodies.sim;
    const BroadPhase& proxies = sim.caches.broadPhase;
    const Vec3<R> direction = normalized(position - start);
    const R distance = length(position - start);
    std::optional<std::pair<R, std::uint32_t>> nearest;
    Vec3<R> normal;
    forEachColliderIn(proxies, proxies.staticTree(), boxAround(min(start, position), max(start, position), R{}),
                      [&](std::uint32_t collider) {
                          const ColliderCache<R>& shape = sim.caches.colliders[collider];
                          if (shape.oneWay || !meetsSoft(sim.state, soft, collider) ||
                              isTiedClearOf(tiesOf(softBodies, soft.serial), proxies[collider].body))
                              return;
                          const auto hit = castRay(shape.geometry, shape.pose, start, direction, distance);
                          if (!hit || (nearest && *nearest < std::pair(hit->distance, proxies[collider].serial)))
                              return;
                          nearest = {hit->distance, proxies[collider].serial};
                          normal = hit->normal;
                      });
    if (!nearest) return;
    const Vec3<R> pace = position - previous;
    position = start + direction * max(nearest->first - soft.radius, 0);
    previous = position - pace + normal * min(dot(pace, normal), 0);
}

#define SAMESTEP_INSTANTIATE(R)                                        \
    template void findObstacles(SoftBodies<R>&, const SoftRecord<R>&); \
    template void keepOutOfStatics(const SoftBodies<R>&, const SoftRecord<R>&, const Vec3<R>&, Vec3<R>&, Vec3<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
