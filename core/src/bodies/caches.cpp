#include "core/src/bodies/caches.hpp"

#include "core/src/bodies/travel.hpp"
#include "solver/src/shapes/arithmetic.hpp"

#include <algorithm>
#include <utility>

namespace samestep::core {
namespace {

/// Half the contact margin, in steps of the grid, rounded up.
constexpr std::int32_t halfMargin = 11;
/// A fat box reaches as far ahead as its body goes in a sixteenth of a second, up to two metres.
constexpr int leadExponent = -4, longestLead = 2;
constexpr std::uint32_t bodiesPerPiece = 128;

}  // namespace

template <Number R>
Caches<R>::Caches(const State<R>& state, const solver::TreeKernels& kernels) : state_(state) {
    broadPhase.kernels = &kernels;
}

template <Number R>
typename Caches<R>::Identity Caches<R>::identityOf(std::uint32_t body) const {
    if (body >= state_.bodies.size() || state_.bodies[body].status != BodyStatus::Alive) return {};
    return {state_.bodies[body].generation, state_.bodies[body].serial, state_.bodies[body].origin};
}

template <Number R>
void Caches<R>::setAwake(std::uint32_t body, bool isAwake) {
    BodyCache<R>& cache = bodies[body];
    if (isAwake == (cache.awakeIndex != none)) return;
    if (isAwake) {
        cache.awakeIndex = static_cast<std::uint32_t>(awake.size());
        awake.push_back(body);
    } else {
        SAMESTEP_ASSERT(awake[cache.awakeIndex] == body);
        bodies[awake.back()].awakeIndex = cache.awakeIndex;
        awake[cache.awakeIndex] = awake.back();
        awake.pop_back();
        cache.awakeIndex = none;
    }
    if (cache.motion == Motion::Kinematic) isAwake ? ++awakeKinematics : --awakeKinematics;
    awakeSorted_ = false;
    connections.bodyChanged(body);
    for (std::uint32_t at = cache.firstCollider; at != none; at = colliders[at].next) broadPhase.setAwake(at, isAwake);
}

template <Number R>
void Caches<R>::sortAwake() {
    if (std::exchange(awakeSorted_, true)) return;
    std::sort(awake.begin(), awake.end());
    for (std::uint32_t i = 0; i < awake.size(); ++i) bodies[awake[i]].awakeIndex = i;
}

template <Number R>
void Caches<R>::updatePose(std::uint32_t body) {
    const solver::BodyState<R>& now = state_.bodyStates[body];
    BodyCache<R>& cache = bodies[body];
    cache.position = now.position;
    cache.rotation = toWords(now.rotation);
    const Mat3<R> axes = toMatrix(now.rotation);
    for (std::uint32_t at = cache.firstCollider; at != none; at = colliders[at].next) {
        if (colliders[at].centered) {
            colliders[at].pose = {now.position, axes};
        } else {
            const ColliderRecord<R>& record = state_.colliders[at];
            colliders[at].pose = {now.position + axes * (record.position - state_.massProperties[body].center),
                                  axes * toMatrix(record.rotation)};
        }
    }
}

template <Number R>
typename Caches<R>::Path Caches<R>::updatePath(std::uint32_t body) {
    BodyCache<R>& cache = bodies[body];
    const solver::BodyState<R>& now = state_.bodyStates[body];
    const solver::MassProperties<R>& massProperties = state_.massProperties[body];
    cache.swept = false;
    if ((now.flags & Awake) == 0 || cache.motion == Motion::Static) return {};
    const R tickRate = state_.globals().tickRate;
    const R sway = cache.strikesByTurning() ? swayBy(now.angularVelocity / tickRate, cache.turnReach) : 0;
    const R limit = cache.motion == Motion::Dynamic ? unforeseenTravel(massProperties, cache.bounces)
                                                    : half(solver::contactMargin<R>);
    cache.swept = sway > limit || solver::squared(now.velocity) > solver::squared((limit - sway) * tickRate);
    return cache.swept ? Path{now.velocity * (1 / tickRate), sway} : Path{};
}

template <Number R>
IntBox Caches<R>::tightBox(std::uint32_t collider, const Path& path) const {
    solver::Bounds<R> bounds = boundsOf(colliders[collider].geometry, colliders[collider].pose);
    if (path.sway != 0 || path.shift != Vec3<R>{}) {
        const Vec3<R> sway{path.sway, path.sway, path.sway};
        bounds = {bounds.lower + min(path.shift, {}) - sway, bounds.upper + max(path.shift, {}) + sway};
    }
    return grown(solver::toGrid(bounds), halfMargin);
}

template <Number R>
void Caches<R>::unbind(std::uint32_t body) {
    if (body >= bodies.size()) return;
    setAwake(body, false);
    for (std::uint32_t at = bodies[body].firstCollider; at != none; at = colliders[at].next) {
        if (at < shapeKeys_.size() && shapeKeys_[at] != 0) shapes.release(std::exchange(shapeKeys_[at], 0));
        if (broadPhase.has(at)) broadPhase.remove(at);
    }
    bodies[body] = {};
    identities_[body] = {};
    connections.bodyChanged(body);
    names_.set(body, std::nullopt);
}

template <Number R>
void Caches<R>::bind(std::uint32_t body) {
    if (identityOf(body) == Identity{}) return;
    if (body >= bodies.size()) {
        bodies.resize(body + 1);
        identities_.resize(body + 1);
        isStale_.resize(body + 1);
        solverIndices.resize(body + 1);
    }
    SAMESTEP_ASSERT(identities_[body].generation == 0);
    solverIndices[body] = none;
    const BodyRecord<R>& record = state_.bodies[body];
    identities_[body] = identityOf(body);
    if (record.name != none) names_.set(body, state_.texts.bucketKey(record.name));
    BodyCache<R>& cache = bodies[body];
    cache.turnReach = state_.massProperties[body].turnReach;
    cache.motion = record.motion;
    cache.present = record.has(BodyRecord<R>::Enabled);
    cache.hasSurfaceVelocity = state_.conveyorOf(body) != Conveyor<R>{};
    cache.firstCollider = record.firstCollider;

    colliders.resize(std::max<std::size_t>(colliders.size(), state_.colliders.size()));
    state_.forEachCollider(body, [&](std::uint32_t at) {
        const ColliderRecord<R>& collider = state_.colliders[at];
        const bool oneWay = collider.oneWay != Vec3<R>{};
        colliders[at] = {{collider.kind, collider.extent}, {}, collider.next, isCentered(collider), oneWay};
        cache.bounces |= collider.restitution > 0;
        for (std::uint32_t entry = collider.firstMaterial; entry != none; entry = state_.palettes[entry].next)
            cache.bounces |= state_.palettes[entry].restitution > 0;
        if (collider.shapeKey == 0) return;
        if (at >= shapeKeys_.size()) shapeKeys_.resize(at + 1);
        shapes.retain(shapeKeys_[at] = collider.shapeKey);
        colliders[at].geometry =
            shapes.geometry(collider.shapeKey, record.motion == Motion::Dynamic && collider.isSolid());
    });
    updatePose(body);
    if (!cache.present) return;
    const Path path = updatePath(body);
    state_.forEachCollider(body, [&](std::uint32_t at) {
        const ColliderRecord<R>& collider = state_.colliders[at];
        const bool watched = record.has(BodyRecord<R>::ContactEvents) || collider.messages != none;
        broadPhase.add(at,
                       {.tight = tightBox(at, path),
                        .body = body,
                        .serial = collider.serial,
                        .isStatic = record.motion == Motion::Static,
                        .isKinematic = record.motion == Motion::Kinematic,
                        .isTrigger = collider.trigger != 0,
                        .watched = watched && collider.trigger == 0,
                        .ccd = record.has(BodyRecord<R>::Ccd) && record.motion != Motion::Static},
                       collider.filter());
    });
    setAwake(body, (state_.bodyStates[body].flags & Awake) != 0 && record.motion != Motion::Static);
}

template <Number R>
void Caches<R>::bodyChanged(std::uint32_t body) {
    unbind(body);
    bind(body);
}

template <Number R>
void Caches<R>::markStale(std::uint32_t body) {
    if (std::exchange(isStale_[body], 1) == 0) stale_.push_back(body);
    needsPlacing_.store(true, std::memory_order_relaxed);
}

template <Number R>
void Caches<R>::bodyMoved(std::uint32_t body) {
    BodyCache<R>& cache = bodies[body];
    if (!cache.present) return;
    const bool isAwake = (state_.bodyStates[body].flags & Awake) != 0 && cache.motion != Motion::Static;
    if (isAwake != (cache.awakeIndex != none)) setAwake(body, isAwake);
    markStale(body);
}

template <Number R>
bool Caches<R>::isCentered(const ColliderRecord<R>& collider) const {
    return collider.position == state_.massProperties[collider.body].center && collider.rotation == Quat<R>{};
}

template <Number R>
void Caches<R>::colliderMoved(std::uint32_t collider) {
    const ColliderRecord<R>& record = state_.colliders[collider];
    colliders[collider].centered = isCentered(record);
    bodies[record.body].present ? bodyMoved(record.body) : updatePose(record.body);
}

template <Number R>
void Caches<R>::awakeBodiesMoved() {
    tickRate_ = state_.globals().tickRate;
    for (const std::uint32_t body : awake) markStale(body);
}

template <Number R>
void Caches<R>::place(std::uint32_t body, std::uint32_t worker) {
    updatePose(body);
    const Path path = updatePath(body);
    const Vec3<R> ahead = timesPowerOfTwo(state_.bodyStates[body].velocity, leadExponent);
    std::array<std::int32_t, 3> lead{};
    for (int axis = 0; axis < 3; ++axis) lead[axis] = solver::toGrid(clamp(ahead[axis], -longestLead, longestLead));
    for (std::uint32_t at = bodies[body].firstCollider; at != none; at = colliders[at].next)
        broadPhase.place(at, tightBox(at, path), lead, worker);
}

template <Number R>
void Caches<R>::placeBodies(const solver::Workers& workers) {
    if (!needsPlacing()) return;
    broadPhase.expectWorkers(workers.count);
    workers.split(static_cast<std::uint32_t>(stale_.size()), bodiesPerPiece,
                  [this](std::uint32_t begin, std::uint32_t end, std::uint32_t worker) {
                      for (const std::uint32_t body : std::span(stale_).subspan(begin, end - begin)) {
                          if (bodies[body].present) place(body, worker);
                      }
                  });
    broadPhase.refit();
    for (const std::uint32_t body : stale_) isStale_[body] = 0;
    stale_.clear();
    needsPlacing_.store(false, std::memory_order_release);
}

template <Number R>
void Caches<R>::zonesChanged() {
    for (const ZoneCache<R>& zone : zones)
        if (zone.shapeKey != 0) shapes.release(zone.shapeKey);
    for (std::uint32_t row = 0; row < zones.size(); ++row) zoneTree.remove(row);
    zones.clear();
    zonesAdded();
}

template <Number R>
void Caches<R>::zonesAdded() {
    for (const ZoneRecord<R>& record : state_.zones.all().subspan(zones.size())) {
        ZoneCache<R> zone{{record.kind, record.extent}, {record.position, toMatrix(record.rotation)}};
        zone.shapeKey = record.shapeKey;
        if (record.shapeKey != 0) {
            shapes.retain(record.shapeKey);
            zone.geometry = shapes.geometry(record.shapeKey, false);
        }
        zoneTree.insert(static_cast<std::uint32_t>(zones.size()), solver::toGrid(boundsOf(zone.geometry, zone.pose)),
                        *broadPhase.kernels);
        zones.push_back(zone);
    }
}

template <Number R>
void Caches<R>::stateReplaced(std::vector<BodyId>& appeared, std::vector<BodyId>& vanished) {
    // A collider's slot may have passed from one body to another, so unbind all bodies before binding any.
    rebound_.clear();
    state_.bodies.forEachReplaced([this](std::uint32_t body) { rebound_.push_back(body); });
    state_.massProperties.forEachReplaced([this](std::uint32_t body) { rebound_.push_back(body); });
    state_.conveyors.forEachReplaced([this](std::uint32_t body) { rebound_.push_back(body); });
    state_.colliders.forEachReplaced([this](std::uint32_t collider) {
        if (collider < state_.colliders.size() && state_.colliders[collider].body != none)
            rebound_.push_back(state_.colliders[collider].body);
    });
    std::sort(rebound_.begin(), rebound_.end());
    rebound_.erase(std::unique(rebound_.begin(), rebound_.end()), rebound_.end());

    births.forget();
    appeared_.clear();
    vanished_.clear();
    for (const std::uint32_t body : rebound_) {
        const Identity before = body < identities_.size() ? identities_[body] : Identity{}, after = identityOf(body);
        if (before != after && before.generation != 0) vanished_.push_back({before.serial, {body, before.generation}});
        if (before != after && after.generation != 0) appeared_.push_back({after.serial, {body, after.generation}});
        unbind(body);
    }
    for (const std::uint32_t body : rebound_) bind(body);
    state_.bodyStates.forEachReplaced([this](std::uint32_t body) {
        if (body < bodies.size()) bodyMoved(body);
    });
    if (tickRate_ != state_.globals().tickRate) awakeBodiesMoved();
    if (state_.zones.anyReplaced()) zonesChanged();
    shapes.prune();

    const auto report = [](std::vector<Change>& changes, std::vector<BodyId>& ids) {
        std::sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) { return a.serial < b.serial; });
        ids.clear();
        for (const Change& change : changes) ids.push_back(change.id);
    };
    report(appeared_, appeared);
    report(vanished_, vanished);
}

template <Number R>
void Caches<R>::rebuild() {
    for (std::uint32_t body = 0; body < bodies.size(); ++body) unbind(body);
    const solver::TreeKernels* kernels = broadPhase.kernels;
    broadPhase = {};
    broadPhase.kernels = kernels;
    connections = {};
    births.forget();
    zonesChanged();
    for (std::uint32_t body = 0; body < state_.bodies.size(); ++body) bind(body);
}

template <Number R>
std::uint32_t Caches<R>::findBody(std::string_view name) const {
    return names_.find(TextPool::bucketKey(name),
                       [&](std::uint32_t body) { return state_.texts.equals(state_.bodies[body].name, name); });
}

template class Caches<Fixed>;
template class Caches<Float>;

}  // namespace samestep::core
