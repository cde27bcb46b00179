#include "core/src/features/characters/surroundings.hpp"

#include "core/src/bodies/pair_rules.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/contacts/impact.hpp"

namespace samestep::core {
namespace {

/// In steps of the grid, so that one look into the trees serves all the casts of a usual tick: half a metre along a
/// character's up, and an eighth across.
constexpr std::int32_t marginUp = 512, marginAcross = 128;

template <Number R>
solver::Bounds<R> boundsAround(const Probe<R>& probe, const Vec3<R>& travel) {
    const Vec3<R>& extent = probe.geometry.extent;
    const Vec3<R> reach = Vec3<R>{extent.x, extent.x, extent.x} + abs(probe.pose.axes.y) * extent.y,
                  from = probe.pose.position;
    return {min(from, from + travel) - reach, max(from, from + travel) + reach};
}

}  // namespace

template <Number R>
Surroundings<R>::Surroundings(const Simulation<R>& sim, const CharacterRecord<R>& character,
                              CharacterScratch<R>& scratch)
    : sim_(sim),
      own_(sim.state.colliders[sim.state.bodies[character.body].firstCollider]),
      scratch_(scratch),
      capsule_{solver::ShapeKind::Capsule, own_.extent},
      locks_(sim.state.bodies[character.body].lockTranslation),
      frame_(character.frame, sim.state.transformOf(character.body).position) {}

template <Number R>
template <class Visit>
void Surroundings<R>::forEachIn(const solver::Bounds<R>& bounds, const Visit& visit) {
    const BroadPhase& proxies = sim_.caches.broadPhase;
    std::vector<std::uint32_t>& colliders = scratch_.colliders;
    // The proxies' boxes are larger than their colliders by more than any gap that matters here.
    const IntBox box = solver::toGrid(bounds);
    if (!contains(gathered_, box)) {
        gathered_ = grown(box, marginAcross);
        const auto up = static_cast<std::size_t>(solver::largestAxis(abs(frame_.axes().y)));
        gathered_.lower[up] -= marginUp - marginAcross;
        gathered_.upper[up] += marginUp - marginAcross;
        colliders.clear();
        forEachColliderIn(proxies, grown(gathered_, moves_ != nullptr ? moves_->farthest : 0),
                          [&](std::uint32_t collider) {
                              const Proxy& proxy = proxies[collider];
                              if (proxy.body != own_.body && !proxy.isTrigger &&
                                  filtersAgree(sim_.state, own_, sim_.state.colliders[collider]) &&
                                  !sim_.caches.connections.keepApart(own_.body, proxy.body))
                                  colliders.push_back(collider);
                          });
        std::sort(colliders.begin(), colliders.end(),
                  [&](std::uint32_t a, std::uint32_t b) { return proxies[a].serial < proxies[b].serial; });
    }
    for (const std::uint32_t collider : colliders) {
        const Vec3<R> shift = moves_ != nullptr ? moves_->shiftOf(proxies[collider].body, group_) : Vec3<R>{};
        const bool hasMoved = shift != Vec3<R>{};
        const IntBox own = hasMoved ? solver::toGrid<R>({bounds.lower - shift, bounds.upper - shift}) : box;
        if (!overlap(proxies[collider].tight, own) || (isSoft_ && (*isSoft_)(collider))) continue;
        ColliderCache<R> placed = sim_.caches.colliders[collider];
        placed.pose.position += shift;
        visit(collider, placed);
    }
}

/// A one-way collider stops only what comes from its solid side, and is no deeper in it than its own motion explains.
template <Number R>
bool Surroundings<R>::isSolid(std::uint32_t collider, const Vec3<R>& normal, R separation) const {
    const ColliderRecord<R>& record = sim_.state.colliders[collider];
    if (record.oneWay == Vec3<R>{}) return true;
    const R approach = dot(sim_.state.bodyStates[record.body].velocity, normal) / sim_.state.globals().tickRate;
    return isSolidFrom(record.oneWay, sim_.caches.colliders[collider].pose, normal) &&
           separation > R(-oneWayDepth) - max(approach, 0);
}

template <Number R>
std::optional<SweepHit<R>> Surroundings<R>::sweep(const Probe<R>& probe, const Vec3<R>& ownDirection, R distance,
                                                  ColliderTest accepts) {
    const Vec3<R> direction = frame_.toWorld(ownDirection);
    std::optional<SweepHit<R>> best;
    forEachIn(boundsAround(probe, direction * distance), [&](std::uint32_t collider, const ColliderCache<R>& other) {
        if ((best && best->distance == 0) || !accepts(collider)) return;
        const solver::Sweep<R> path{direction, best ? best->distance : distance, skin<R>, true};
        const auto hit = solver::castShape(probe.geometry, probe.pose, path, other.geometry, other.pose);
        if (hit && (!best || hit->distance < best->distance) && isSolid(collider, hit->normal, hit->separation))
            best = SweepHit<R>{*hit, collider};
    });
    if (!best) return best;
    best->point = frame_.pointToOwn(best->point);
    best->normal = effective(frame_.toOwn(best->normal));
    best->faceNormal = frame_.toOwn(best->faceNormal);
    return best;
}

template <Number R>
std::optional<SweepHit<R>> Surroundings<R>::cast(const Vec3<R>& from, const Vec3<R>& direction, R distance,
                                                 ColliderTest accepts) {
    return sweep(probeAt(capsule_, from + own_.position), direction, distance, accepts);
}

template <Number R>
std::optional<SweepHit<R>> Surroundings<R>::cast(const Vec3<R>& from, const Vec3<R>& direction, R distance) {
    return cast(from, direction, distance, [](std::uint32_t) { return true; });
}

template <Number R>
bool Surroundings<R>::hasFloorUnder(const Vec3<R>& feet, R depth) {
    const R size = timesPowerOfTwo(radius(), -3);
    const Probe<R> toe = probeAt({solver::ShapeKind::Capsule, {size, 0, size}}, feet + Vec3<R>{0, size + skin<R>, 0});
    return sweep(toe, {0, -1, 0}, depth, [](std::uint32_t) { return true; }).has_value();
}

template <Number R>
std::span<const Nearby<R>> Surroundings<R>::touching(const Vec3<R>& feet) {
    const Probe<R> probe = probeAt(capsule_, feet + own_.position);
    solver::Collision<R>& found = scratch_.collision;
    scratch_.nearby.clear();
    forEachIn(boundsAround(probe, {}), [&](std::uint32_t collider, const ColliderCache<R>& other) {
        found.hint = 0;
        solver::collide(capsule_, probe.pose, other.geometry, other.pose, 3 * skin<R>, found);
        for (solver::Patch<R>& patch : std::span(found.patches).first(static_cast<std::size_t>(found.count))) {
            const auto points = pointsOf(patch);
            const auto deepest = *std::min_element(
                points.begin(), points.end(), [](const auto& a, const auto& b) { return a.separation < b.separation; });
            if (!isSolid(collider, -patch.normal, deepest.separation)) continue;
            const Vec3<R> point = probe.pose.position + deepest.position + patch.normal * deepest.separation;
            scratch_.nearby.push_back(
                {collider, frame_.pointToOwn(point), effective(frame_.toOwn(-patch.normal)), deepest.separation});
        }
    });
    return scratch_.nearby;
}

template <Number R>
void Surroundings<R>::setSoft(ColliderTest isSoft, const Vec3<R>& feet) {
    for (const Nearby<R>& other : touching(feet))
        if (isSoft(other.collider)) scratch_.crowd.push_back(other);
    isSoft_.emplace(isSoft);
}

template class Surroundings<Fixed>;
template class Surroundings<Float>;

}  // namespace samestep::core
