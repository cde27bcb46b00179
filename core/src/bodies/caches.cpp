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
inline void Caches<R>::updatePose(std::uint32_t collider, std::uint32_t body, const Mat3<R>& axes) {
    const Vec3<R>& center = state_.bodyStates[body].position;
    if (colliders[collider].centered) {
        colliders[collider].pose = {center, axes};
    } else {
        const ColliderRecord<R>& record = state_.colliders[collider];
        colliders[collider].pose = {center + axes * (record.position - state_.massProperties[body].center),
                                    axes * toMatrix(record.rotation)};
    }
}

template <Number R>
void Caches<R>::updatePose(std::uint32_t body) {
    const solver::BodyState<R>& now = state_.bodyStates[body];
    BodyCache<R>& cache = bodies[body];
    cache.position = now.position;
    cache.rotation = toWords(now.rotation);
    const Mat3<R> axes = toMatrix(now.rotation);
    for (std::uint32_t at = cache.firstCollider; at != none; at = colliders[at].next) updatePose(at, body, axes);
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
void Caches<R>::unbindCollider(std::uint32_t collider) {
    if (collider < shapeKeys_.size() && shapeKeys_[collider] != 0)
        shapes.release(std::exchange(shapeKeys_[collider], 0));
    if (broadPhase.has(collider)) broadPhase.remove(collider);
}

template <Number R>
void Caches<R>::unbind(std::uint32_t body) {
    if (body >= bodies.size()) return;
    setAwake(body, false);
    for (std::uint32_t at = bodies[body].firstCollider; at != none; at = colliders[at].next) unbindCollider(at);
    if (const auto compound = compounds_.find(body); compound != compounds_.end()) compound->second.slots.clear();
    bodies[body] = {};
    identities_[body] = {};
    connections.bodyChanged(body);
    names_.set(body, std::nullopt);
}

template <Number R>
void Caches<R>::bindShape(std::uint32_t collider) {
    const ColliderRecord<R>& record = state_.colliders[collider];
    colliders.resize(std::max<std::size_t>(colliders.size(), state_.colliders.size()));
    ColliderCache<R>& cache = colliders[collider];
    cache = {{record.kind, record.extent}, {}, record.next, isCentered(record), record.oneWay != Vec3<R>{}};
    cache.bounces = record.restitution > 0;
    for (std::uint32_t entry = record.firstMaterial; entry != none; entry = state_.palettes[entry].next)
        cache.bounces |= state_.palettes[entry].restitution > 0;
    if (record.shapeKey == 0) return;
    if (collider >= shapeKeys_.size()) shapeKeys_.resize(collider + 1);
    shapes.retain(shapeKeys_[collider] = record.shapeKey);
    cache.geometry =
        shapes.geometry(record.shapeKey, bodies[record.body].motion == Motion::Dynamic && record.isSolid());
}

template <Number R>
void Caches<R>::addProxy(std::uint32_t collider, const Path& path) {
    const ColliderRecord<R>& record = state_.colliders[collider];
    const BodyRecord<R>& body = state_.bodies[record.body];
    const bool watched = body.has(BodyRecord<R>::ContactEvents) || record.messages != none;
    broadPhase.add(collider,
                   {.tight = tightBox(collider, path),
                    .body = record.body,
                    .serial = record.serial,
                    .isStatic = body.motion == Motion::Static,
                    .isKinematic = body.motion == Motion::Kinematic,
                    .isTrigger = record.trigger != 0,
                    .watched = watched && record.trigger == 0,
                    .ccd = body.has(BodyRecord<R>::Ccd) && body.motion != Motion::Static},
                   record.filter());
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

    state_.forEachCollider(body, [&](std::uint32_t at) {
        bindShape(at);
        cache.bounces |= colliders[at].bounces;
    });
    updatePose(body);
    if (!cache.present) return;
    const Path path = updatePath(body);
    state_.forEachCollider(body, [&](std::uint32_t at) { addProxy(at, path); });
    setAwake(body, (state_.bodyStates[body].flags & Awake) != 0 && record.motion != Motion::Static);
}

template <Number R>
void Caches<R>::bodyChanged(std::uint32_t body) {
    unbind(body);
    bind(body);
}

template <Number R>
typename Caches<R>::Compound& Caches<R>::compoundOf(std::uint32_t body) {
    Compound& compound = compounds_[body];
    if (!compound.slots.empty()) return compound;
    compound.bouncing = 0;
    for (std::uint32_t at = bodies[body].firstCollider; at != none; at = colliders[at].next) {
        compound.slots.push_back(at);
        compound.bouncing += colliders[at].bounces;
    }
    return compound;
}

template <Number R>
void Caches<R>::countBouncing(std::uint32_t body, int change) {
    const bool bounces = (compounds_.at(body).bouncing += change) > 0;
    // It decides how far ahead the bounds of all its colliders reach.
    if (std::exchange(bodies[body].bounces, bounces) != bounces) bodyMoved(body);
}

template <Number R>
void Caches<R>::bindCollider(std::uint32_t collider) {
    const std::uint32_t body = state_.colliders[collider].body;
    bindShape(collider);
    updatePose(collider, body, toMatrix(state_.bodyStates[body].rotation));
    if (!bodies[body].present) return;
    addProxy(collider, updatePath(body));
    broadPhase.setAwake(collider, bodies[body].awakeIndex != none);
}

template <Number R>
void Caches<R>::colliderChanged(std::uint32_t collider) {
    const std::uint32_t body = state_.colliders[collider].body;
    compoundOf(body);
    const bool bounced = colliders[collider].bounces;
    unbindCollider(collider);
    bindCollider(collider);
    countBouncing(body, colliders[collider].bounces - bounced);
}

template <Number R>
void Caches<R>::colliderAppended(std::uint32_t collider) {
    const std::uint32_t body = state_.colliders[collider].body;
    std::vector<std::uint32_t>& slots = compoundOf(body).slots;
    SAMESTEP_ASSERT(state_.colliders[collider].ordinal == slots.size());
    (slots.empty() ? bodies[body].firstCollider : colliders[slots.back()].next) = collider;
    slots.push_back(collider);
    bindCollider(collider);
    countBouncing(body, colliders[collider].bounces);
}

template <Number R>
void Caches<R>::colliderRemoved(std::uint32_t body, std::uint32_t ordinal) {
    std::vector<std::uint32_t>& slots = compoundOf(body).slots;
    const std::uint32_t collider = slots[ordinal];
    (ordinal == 0 ? bodies[body].firstCollider : colliders[slots[ordinal - 1]].next) = colliders[collider].next;
    slots.erase(slots.begin() + ordinal);
    unbindCollider(collider);
    countBouncing(body, -colliders[collider].bounces);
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
