#include "core/src/bodies/pair_rules.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/contacts/encounters.hpp"
#include "solver/src/collision/cast.hpp"
#include "solver/src/collision/overlap.hpp"

namespace samestep::core {
namespace {

/// Metres. A path must go this far into a trigger, so that one that starts on its surface does not count.
constexpr double passingDepth = 0.0001;

/// Calls `visit(encounter)` for the triggers in `box` that see the collider or, if that is one, for what it sees there.
template <Number R, class Visit>
void forEachCandidate(const Simulation<R>& sim, std::uint32_t own, const IntBox& box, const Visit& visit) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const auto offer = [&](std::uint32_t trigger, std::uint32_t visitor) {
        if (!proxies[visitor].isTrigger && proxies[trigger].body != proxies[visitor].body &&
            filtersAgree(sim.state, sim.state.colliders[trigger], sim.state.colliders[visitor]))
            visit(Encounter{proxies[trigger].body, trigger, proxies[visitor].body, visitor});
    };
    if (proxies[own].isTrigger)
        forEachColliderIn(proxies, box, [&](std::uint32_t other) { offer(own, other); });
    else
        forEachColliderIn(proxies, proxies.triggerTree(), box, [&](std::uint32_t trigger) { offer(trigger, own); });
}

/// Static things do not meet, but becoming static is not leaving.
template <Number R>
bool isPossible(const Simulation<R>& sim, const Encounter& encounter) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    if (!proxies[encounter.collider].isStatic || !proxies[encounter.otherCollider].isStatic) return true;
    bool known = false;
    sim.encounterLinks.forEach(encounter.otherBody,
                               [&](std::uint32_t slot) { known |= sim.encounters[slot] == encounter; });
    return known;
}

/// Whether a shape meets another on a straight way. It is tried in both directions, since a triangle has one side.
template <Number R>
bool crosses(const solver::Geometry<R>& shape, const solver::Pose<R>& start, const Vec3<R>& shift,
             const ColliderCache<R>& target) {
    if (shift == Vec3<R>{}) return false;
    const auto hits = [&](const Vec3<R>& from, const Vec3<R>& by) {
        const solver::Sweep<R> sweep{normalized(by), length(by), R(-passingDepth)};
        return solver::castShape(shape, {from, start.axes}, sweep, target.geometry, target.pose).has_value();
    };
    return hits(start.position, shift) ||
           (target.geometry.kind >= solver::ShapeKind::Mesh && hits(start.position + shift, -shift));
}

}  // namespace

template <Number R>
void findOverlapping(Simulation<R>& sim, std::uint32_t body) {
    const Caches<R>& caches = sim.caches;
    if (body >= caches.bodies.size() || !caches.bodies[body].present) return;
    for (std::uint32_t own = caches.bodies[body].firstCollider; own != none; own = caches.colliders[own].next) {
        forEachCandidate(sim, own, caches.broadPhase[own].tight, [&](const Encounter& encounter) {
            const ColliderCache<R>& a = caches.colliders[encounter.collider];
            const ColliderCache<R>& b = caches.colliders[encounter.otherCollider];
            if (isPossible(sim, encounter) && solver::overlaps(a.geometry, a.pose, b.geometry, b.pose))
                sim.meetings.push_back({encounter});
        });
    }
}

template <Number R>
void findPassing(Simulation<R>& sim, std::uint32_t body) {
    const Caches<R>& caches = sim.caches;
    const Transform<R> transform = sim.state.transformOf(body);
    const Vec3<R> shift = sim.state.bodyStates[body].position - caches.bodies[body].position;
    for (std::uint32_t own = caches.bodies[body].firstCollider; own != none; own = caches.colliders[own].next) {
        const ColliderCache<R>& shape = caches.colliders[own];
        const ColliderRecord<R>& record = sim.state.colliders[own];
        const solver::Pose<R> end{transform * record.position, toMatrix(transform.rotation * record.rotation)};
        const IntBox box = merged(caches.broadPhase[own].tight, solver::toGrid(boundsOf(shape.geometry, end)));
        forEachCandidate(sim, own, box, [&](const Encounter& encounter) {
            const std::uint32_t other = encounter.collider == own ? encounter.otherCollider : encounter.collider;
            const std::uint32_t otherBody = caches.broadPhase[other].body;
            const Vec3<R> way = shift - (sim.state.bodyStates[otherBody].position - caches.bodies[otherBody].position);
            // A cast does not turn, so it counts only if it hits both as the body started and as it ended.
            if (crosses(shape.geometry, shape.pose, way, caches.colliders[other]) &&
                crosses(shape.geometry, {end.position - shift, end.axes}, way, caches.colliders[other]))
                sim.meetings.push_back({encounter, Meeting<R>::Kind::Passing});
        });
    }
}

#define SAMESTEP_INSTANTIATE(R)                                   \
    template void findOverlapping(Simulation<R>&, std::uint32_t); \
    template void findPassing(Simulation<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
