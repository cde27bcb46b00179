#include "core/src/bodies/validation.hpp"

#include <set>

namespace samestep::core {
namespace {

/// Each axis is locked, or has a radius in the solver's range and that radius's inverse.
template <Number R>
bool hasSoundInertia(const solver::MassProperties<R>& massProperties) {
    const Vec3<R> radii = fromWords(massProperties.radii, 24), inverses = fromWords(massProperties.inverseRadii, 26);
    for (int axis = 0; axis < 3; ++axis) {
        if (radii[axis] == 0 && inverses[axis] == 0) continue;
        if (!between(radii[axis], R(0.06), 101) || !between(radii[axis] * inverses[axis], R(0.99), R(1.01)))
            return false;
    }
    return isWithin(fromWords(massProperties.gyroscopic, 30), 2);
}

}  // namespace

template <Number R>
Validation<R>::Validation(const State<R>& checked)
    : state(checked),
      texts_(state.texts),
      bodies_(state.bodies),
      colliders_(state.colliders),
      values_(state.values),
      palettes_(state.palettes) {
    checkFloats(state.store);
    checkWorld();
    checkScopes();
    checkBodies();
    colliders_.finish();
    values_.finish();
    palettes_.finish();
}

template <Number R>
void Validation<R>::checkWorld() {
    require(state.world.size() == 1, state.world, 0, "count");
    const Globals<R>& globals = state.globals();
    require(globals.tick >= 0, state.world, 0, "tick");
    require(between(globals.tickRate, limits::slowestTickRate, limits::fastestTickRate), state.world, 0, "tickRate");
    require(isWithin(globals.gravity, limits::gravity), state.world, 0, "gravity");
    require(globals.capacity <= limits::bodies && globals.bodyCount <= globals.capacity, state.world, 0, "capacity");
    require(state.layers.size() <= limits::layers, state.layers, 0, "count");
    require(state.players.size() <= limits::players, state.players, 0, "count");
    for (const LayerRecord& layer : state.layers.all()) claimText(layer.name);
    for (const PlayerRecord<R>& player : state.players.all())
        require(between(player.force, 0, limits::force) && between(player.speed, 0, limits::speed) &&
                    between(player.jumpSpeed, 0, limits::speed),
                state.players, 0, "force or speed");
    for (const TextPiece& piece : state.texts.all())
        require(piece.length <= piece.bytes.size(), state.texts, 0, "length");
    for (const MaterialRule<R>& rule : state.materialRules.all())
        require(between(rule.friction, -1, 100) && between(rule.staticFriction, -1, 100) &&
                    between(rule.restitution, -1, 1) && between(rule.rollingResistance, -1, 1),
                state.materialRules, 0, "material");
}

template <Number R>
void Validation<R>::checkScopes() {
    checkOrdered(state.levels, limits::levels, [&](const LevelRecord& level) {
        claimValues(level.firstValue);
        return between(level.addedAt, 0, state.globals().tick);
    });
    checkOrdered(state.zones, limits::zones, [&](const ZoneRecord<R>& zone) {
        claimValues(zone.firstValue);
        return isLevel(zone.level) && zone.kind <= solver::ShapeKind::Mesh &&
               solver::isCooked(zone.kind) == (zone.shapeKey != 0) && isWithin(zone.extent, limits::staticSize) &&
               isWithin(zone.position, limits::position) && isUnit(zone.rotation);
    });
    claimValues(state.globals().firstValue);
    claimValues(state.globals().firstCeiling);
}

template <Number R>
void Validation<R>::checkBodies() {
    const auto& bodies = state.bodies;
    require(state.bodyStates.size() == bodies.size() && state.massProperties.size() == bodies.size(), bodies, 0,
            "count");
    std::set<std::uint32_t> removed;
    for (const Slot& slot : state.removed.all())
        require(bodies_.inUse(slot.index) && removed.insert(slot.index).second, state.removed, 0, "index");
    for (const Slot& slot : state.newborn.all()) require(bodies_.inUse(slot.index), state.newborn, 0, "index");
    std::uint32_t alive = 0;
    for (std::uint32_t slot = 0; slot < bodies.size(); ++slot) {
        const BodyRecord<R>& body = bodies[slot];
        const BodyStatus status = bodies_.isFree(slot)     ? BodyStatus::Free
                                  : removed.contains(slot) ? BodyStatus::Removed
                                                           : BodyStatus::Alive;
        require(body.status == status, bodies, slot, "status");
        if (status == BodyStatus::Free) continue;
        if (status == BodyStatus::Alive) {
            ++alive;
            claimValues(body.firstValue);
            require(isLevel(body.level) && between(body.damage, 0, limits::force), bodies, slot, "level or damage");
        }
        require(body.motion <= Motion::Static && body.generation != 0, bodies, slot, "motion or generation");
        require(isWithin(state.conveyorOf(slot).velocity, limits::speed) &&
                    isWithin(state.conveyorOf(slot).angularVelocity, limits::spin),
                bodies, slot, "surface velocity");
        claimSerial(body.serial, bodies, slot);
        claimText(body.name);
        claimText(body.tag);
        checkMotion(slot);
        for (std::uint32_t collider = body.firstCollider; collider != none; collider = state.colliders[collider].next)
            checkCollider(collider, slot);
    }
    require(alive == state.globals().bodyCount, state.world, 0, "bodyCount");
    std::sort(serials_.begin(), serials_.end());
    require(std::adjacent_find(serials_.begin(), serials_.end()) == serials_.end(), bodies, 0, "serial");
}

template <Number R>
void Validation<R>::claimSerial(std::uint32_t serial, const TableBase& table, std::uint32_t row) {
    require(serial < state.globals().nextSerial, table, row, "serial");
    serials_.push_back(serial);
}

template <Number R>
void Validation<R>::checkMotion(std::uint32_t slot) const {
    constexpr int farthest = limits::position + limits::staticSize;
    const solver::BodyState<R>& now = state.bodyStates[slot];
    require(isWithin(now.position, farthest) && isUnit(now.rotation), state.bodyStates, slot, "pose");
    require(isWithin(now.velocity, limits::speed + 1) && isWithin(now.angularVelocity, limits::spin + 1),
            state.bodyStates, slot, "velocity");
    require((now.flags & Loaded) == 0 || slot < state.loads.size(), state.bodyStates, slot, "load");
    if ((now.flags & Targeted) != 0) {
        require(slot < state.targets.size() && isWithin(state.targets[slot].position, farthest) &&
                    isUnit(state.targets[slot].rotation),
                state.bodyStates, slot, "target");
    }
    const solver::MassProperties<R>& massProperties = state.massProperties[slot];
    require(between(massProperties.mass, R(limits::smallestMass), limits::mass), state.massProperties, slot, "mass");
    require(isWithin(massProperties.center, limits::staticSize), state.massProperties, slot, "centerOfMass");
    require(massProperties.linearDamping >= 0 && massProperties.angularDamping >= 0, state.massProperties, slot,
            "damping");
    require(between(massProperties.lengthExponent, -20, 6) && between(massProperties.radiusExponent, -20, 16),
            state.massProperties, slot, "exponent");
    const bool dynamic = state.bodies[slot].motion == Motion::Dynamic;
    require(!dynamic || (between(massProperties.innerRadius, R(1e-4), limits::staticSize) &&
                         isUnit(fromWords(massProperties.principal))),
            state.massProperties, slot, "size");
    require(!dynamic || hasSoundInertia(massProperties), state.massProperties, slot, "inertia");
}

template <Number R>
void Validation<R>::checkCollider(std::uint32_t slot, std::uint32_t body) {
    colliders_.claim(slot);
    const ColliderRecord<R>& collider = state.colliders[slot];
    const auto check = [&](bool holds, const char* what) { require(holds, state.colliders, slot, what); };
    check(collider.body == body, "body");
    check(
        collider.kind <= solver::ShapeKind::Heightfield && solver::isCooked(collider.kind) == (collider.shapeKey != 0),
        "kind");
    check(collider.shapeKey == 0 || state.bodies[body].status == BodyStatus::Alive, "shape for a removed body");
    check(collider.kind != solver::ShapeKind::Plane || state.bodies[body].motion != Motion::Dynamic, "kind");
    check(minComponent(collider.extent) >= 0 && isWithin(collider.extent, limits::staticSize), "extent");
    check(isWithin(collider.position, limits::staticSize) && isUnit(collider.rotation) && isWithin(collider.oneWay, 2),
          "pose");
    check(collider.flags <= 3 && collider.trigger <= 1, "role");
    const auto claimMaterial = [&](const auto& record) {
        check(record.frictionCombine <= Combine::Default && record.restitutionCombine <= Combine::Default,
              "combine rule");
        check(between(record.friction, 0, 100) && between(record.staticFriction, 0, 100) &&
                  between(record.restitution, 0, 1) && between(record.rollingResistance, 0, 1) && record.density > 0 &&
                  between(record.strength, -1, limits::force),
              "material");
        claimText(record.materialName);
    };
    claimMaterial(collider);
    for (std::uint32_t at = collider.firstMaterial; at != none; at = state.palettes[at].next) {
        palettes_.claim(at);
        claimMaterial(state.palettes[at]);
    }
    claimSerial(collider.serial, state.colliders, slot);
    claimText(collider.messages);
}

template class Validation<Fixed>;
template class Validation<Float>;

}  // namespace samestep::core
