#include "core/src/state/validate.hpp"

#include "core/src/state/validation.hpp"
#include "solver/src/collision/collide.hpp"
#include "solver/src/dynamics/problem.hpp"

#include <set>

namespace samestep::core {

void require(bool holds, const TableBase& table, std::uint32_t row, const char* what) {
    if (holds) return;
    throw Error(ErrorCode::BadData, "the state is damaged: " + std::string(table.name()) + '[' + std::to_string(row) +
                                        "] has a bad " + what);
}

namespace {

/// Floats must be finite, and no larger than Fixed could be.
void checkFloats(const TableBase& table) {
    for (const Field& field : table.layout().fields) {
        if (field.type != FieldType::Double && field.type != FieldType::Single) continue;
        for (std::uint32_t row = 0; row < table.size(); ++row) {
            const std::uint64_t bits = field.read(table.record(row));
            const bool small =
                field.type == FieldType::Double ? (bits >> 52 & 0x7ff) <= 1023 + 40 : (bits >> 23 & 0xff) <= 127 + 40;
            require(small, table, row, field.name.c_str());
        }
    }
}

template <Number R>
class Validator {
public:
    explicit Validator(const State<R>& state)
        : state_(state),
          texts_(state.texts),
          bodies_(state.bodies),
          colliders_(state.colliders),
          pairs_(state.pairs),
          manifolds_(state.manifolds) {}

    void run() {
        for (const TableBase* table : state_.tables()) checkFloats(*table);
        checkWorld();
        checkBodies();
        checkPairs();
        checkCharacters();
        checkJoints();
        checkEncounters();
        validateCapabilities(state_, texts_);
        for (const Ownership* ownership : {&texts_, &colliders_, &manifolds_}) ownership->finish();
    }

private:
    void claimText(std::uint32_t text) { texts_.claimChain(state_.texts, text); }

    void checkWorld() {
        require(state_.world.size() == 1, state_.world, 0, "count");
        const Globals<R>& globals = state_.globals();
        require(globals.tick >= 0, state_.world, 0, "tick");
        require(between(globals.tickRate, limits::slowestTickRate, limits::fastestTickRate), state_.world, 0,
                "tickRate");
        require(isWithin(globals.gravity, limits::gravity), state_.world, 0, "gravity");
        require(globals.capacity <= limits::bodies && globals.bodyCount <= globals.capacity, state_.world, 0,
                "capacity");
        require(state_.layers.size() <= limits::layers, state_.layers, 0, "count");
        require(state_.players.size() <= limits::players, state_.players, 0, "count");
        for (const LayerRecord& layer : state_.layers.all()) claimText(layer.name);
        for (const PlayerRecord<R>& player : state_.players.all())
            require(between(player.force, 0, limits::force) && between(player.speed, 0, limits::speed) &&
                        between(player.jumpSpeed, 0, limits::speed),
                    state_.players, 0, "force or speed");
        for (const TextPiece& piece : state_.texts.all())
            require(piece.length <= piece.bytes.size(), state_.texts, 0, "length");
        for (const MaterialRule<R>& rule : state_.materialRules.all())
            require(between(rule.friction, -1, 100) && between(rule.staticFriction, -1, 100) &&
                        between(rule.restitution, -1, 1) && between(rule.rollingResistance, -1, 1),
                    state_.materialRules, 0, "material");
    }

    void checkBodies() {
        const auto& bodies = state_.bodies;
        require(state_.kinetics.size() == bodies.size() && state_.dynamics.size() == bodies.size(), bodies, 0, "count");
        std::set<std::uint32_t> removed;
        for (const Slot& slot : state_.removed.all())
            require(bodies_.inUse(slot.index) && removed.insert(slot.index).second, state_.removed, 0, "index");
        std::uint32_t alive = 0;
        for (std::uint32_t slot = 0; slot < bodies.size(); ++slot) {
            const BodyRecord<R>& body = bodies[slot];
            const BodyStatus status = bodies_.isFree(slot)     ? BodyStatus::Free
                                      : removed.contains(slot) ? BodyStatus::Removed
                                                               : BodyStatus::Alive;
            require(body.status == status, bodies, slot, "status");
            if (status == BodyStatus::Free) continue;
            alive += status == BodyStatus::Alive ? 1 : 0;
            require(body.motion <= Motion::Static && body.generation != 0, bodies, slot, "motion or generation");
            require(isWithin(state_.conveyorOf(slot).velocity, limits::speed) &&
                        isWithin(state_.conveyorOf(slot).angularVelocity, limits::spin),
                    bodies, slot, "surface velocity");
            claimSerial(body.serial, bodies, slot);
            claimText(body.name);
            claimText(body.tag);
            checkMotion(slot);
            for (std::uint32_t collider = body.firstCollider; collider != none;
                 collider = state_.colliders[collider].next)
                checkCollider(collider, slot);
        }
        require(alive == state_.globals().bodyCount, state_.world, 0, "bodyCount");
        std::sort(serials_.begin(), serials_.end());
        require(std::adjacent_find(serials_.begin(), serials_.end()) == serials_.end(), bodies, 0, "serial");
    }

    void claimSerial(std::uint32_t serial, const TableBase& table, std::uint32_t row) {
        require(serial < state_.globals().nextSerial, table, row, "serial");
        serials_.push_back(serial);
    }

    void checkMotion(std::uint32_t slot) const {
        constexpr int farthest = limits::position + limits::staticSize;
        const solver::Kinetics<R>& now = state_.kinetics[slot];
        require(isWithin(now.position, farthest) && isUnit(now.rotation), state_.kinetics, slot, "pose");
        require(isWithin(now.velocity, limits::speed + 1) && isWithin(now.angularVelocity, limits::spin + 1),
                state_.kinetics, slot, "velocity");
        require((now.flags & Loaded) == 0 || slot < state_.loads.size(), state_.kinetics, slot, "load");
        if ((now.flags & Targeted) != 0) {
            require(slot < state_.targets.size() && isWithin(state_.targets[slot].position, farthest) &&
                        isUnit(state_.targets[slot].rotation),
                    state_.kinetics, slot, "target");
        }
        const solver::Dynamics<R>& dynamics = state_.dynamics[slot];
        require(between(dynamics.mass, R(limits::smallestMass), limits::mass), state_.dynamics, slot, "mass");
        require(isWithin(dynamics.center, limits::staticSize), state_.dynamics, slot, "centerOfMass");
        require(dynamics.linearDamping >= 0 && dynamics.angularDamping >= 0, state_.dynamics, slot, "damping");
        require(between(dynamics.lengthExponent, -20, 6) && between(dynamics.radiusExponent, -20, 16), state_.dynamics,
                slot, "exponent");
        const bool dynamic = state_.bodies[slot].motion == Motion::Dynamic;
        require(!dynamic || (between(dynamics.innerRadius, R(1e-4), limits::staticSize) &&
                             isUnit(fromWords(dynamics.principal))),
                state_.dynamics, slot, "size");
    }

    void checkCollider(std::uint32_t slot, std::uint32_t body) {
        colliders_.claim(slot);
        const ColliderRecord<R>& collider = state_.colliders[slot];
        const auto check = [&](bool holds, const char* what) { require(holds, state_.colliders, slot, what); };
        check(collider.body == body, "body");
        check(collider.kind <= solver::ShapeKind::Heightfield &&
                  solver::isCooked(collider.kind) == (collider.shapeKey != 0),
              "kind");
        check(collider.shapeKey == 0 || state_.bodies[body].status == BodyStatus::Alive, "shape for a removed body");
        check(collider.kind != solver::ShapeKind::Plane || state_.bodies[body].motion != Motion::Dynamic, "kind");
        check(minComponent(collider.extent) >= 0 && isWithin(collider.extent, limits::staticSize), "extent");
        check(isWithin(collider.position, limits::staticSize) && isUnit(collider.rotation) &&
                  isWithin(collider.oneWay, 2),
              "pose");
        check(collider.frictionCombine <= Combine::Default && collider.restitutionCombine <= Combine::Default,
              "combine rule");
        check(between(collider.friction, 0, 100) && between(collider.staticFriction, 0, 100) &&
                  between(collider.restitution, 0, 1) && between(collider.rollingResistance, 0, 1) &&
                  collider.density > 0 && between(collider.strength, -1, limits::force),
              "material");
        claimSerial(collider.serial, state_.colliders, slot);
        claimText(collider.materialName);
        claimText(collider.messages);
    }

    void checkCharacters() const {
        std::uint32_t row = 0;
        const auto check = [&](bool holds, const char* what) { require(holds, state_.characters, row, what); };
        const auto hasOne = [](const BodyRecord<R>& body) {
            return body.status == BodyStatus::Alive && body.has(BodyRecord<R>::Character);
        };
        const auto bodies = state_.bodies.all();
        const auto count = static_cast<std::uint32_t>(std::count_if(bodies.begin(), bodies.end(), hasOne));
        check(count == state_.characters.size(), "count");
        for (; row < count; ++row) {
            const CharacterRecord<R>& character = state_.characters[row];
            check(character.body < bodies.size() && hasOne(bodies[character.body]), "body");
            const BodyRecord<R>& body = bodies[character.body];
            check(row == 0 || bodies[state_.characters[row - 1].body].serial < body.serial, "order");
            check(body.motion == Motion::Kinematic && body.firstCollider != none, "body");
            const ColliderRecord<R>& capsule = state_.colliders[body.firstCollider];
            check(capsule.kind == solver::ShapeKind::Capsule && capsule.next == none && capsule.trigger == 0 &&
                      capsule.extent.x >= R(limits::smallestSize),
                  "capsule");
            check(between(character.height, 0, characterLimits::height) &&
                      between(character.crouchHeight, 0, character.height) &&
                      between(character.stepHeight, 0, characterLimits::height),
                  "height");
            check(between(character.leastNormalY, R(characterLimits::leastNormalY), 1), "slope");
            check(
                between(character.maxPushForce, 0, limits::force) && between(character.load, 0, characterLimits::load),
                "force");
            for (const Vec3<R>& v :
                 {character.walk, character.displacement, character.coasting, character.groundVelocity})
                check(isWithin(v, limits::speed + 1), "velocity");
            check(!character.has(CharacterRecord<R>::Grounded) ||
                      (character.ground != character.body && isWithin(character.groundNormal, 2) &&
                       character.groundNormal.y >= character.leastNormalY &&
                       isWithin(character.groundPoint, limits::position + limits::staticSize)),
                  "ground");
        }
    }

    const BodyRecord<R>* enabledBodyOf(std::uint32_t collider) const {
        const BodyRecord<R>* body = colliders_.inUse(collider) && state_.colliders[collider].body < state_.bodies.size()
                                        ? &state_.bodies[state_.colliders[collider].body]
                                        : nullptr;
        return body != nullptr && body->status == BodyStatus::Alive && body->has(BodyRecord<R>::Enabled) ? body
                                                                                                         : nullptr;
    }

    void checkPairs() {
        require(state_.contacts.size() == state_.pairs.size() && state_.impulses.size() == state_.manifolds.size(),
                state_.pairs, 0, "count");
        std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
        for (std::uint32_t slot = 0; slot < state_.pairs.size(); ++slot) {
            const PairRecord& pair = state_.pairs[slot];
            if (pairs_.isFree(slot)) {
                require(state_.contacts[slot].firstManifold == none, state_.pairs, slot, "link");
                continue;
            }
            const BodyRecord<R>* a = enabledBodyOf(pair.a);
            const BodyRecord<R>* b = enabledBodyOf(pair.b);
            require(a != nullptr && b != nullptr && a != b && a->motion == Motion::Dynamic &&
                        (b->motion != Motion::Dynamic || a->serial < b->serial) && seen.emplace(pair.a, pair.b).second,
                    state_.pairs, slot, "collider");
            int count = 0;
            for (std::uint32_t manifold = state_.contacts[slot].firstManifold; manifold != none;
                 manifold = state_.manifolds[manifold].next) {
                manifolds_.claim(manifold);
                require(++count <= solver::maxPatches &&
                            between(state_.manifolds[manifold].count, 1, solver::maxPatchPoints),
                        state_.manifolds, manifold, "count");
                require(between(state_.manifolds[manifold].twistExponent, -32, 16), state_.manifolds, manifold,
                        "twistExponent");
                const solver::Impulses<R>& impulses = state_.impulses[manifold];
                require(between(impulses.drop, 0, std::same_as<R, Fixed> ? solver::maxDrop : 0), state_.impulses,
                        manifold, "drop");
                constexpr Word<R> largest = 1 << 30;
                for (const Word<R> word : impulses.normal)
                    require(between(word, 0, largest), state_.impulses, manifold, "normal");
                for (int i = 0; i < 3; ++i) {
                    require(between(impulses.friction[i], -largest, largest) &&
                                between(impulses.angular[i], -largest, largest),
                            state_.impulses, manifold, "friction");
                }
            }
        }
    }

    void checkEncounters() const {
        std::set<std::uint32_t> disturbed;
        for (const Slot& slot : state_.disturbed.all()) {
            require(bodies_.inUse(slot.index), state_.disturbed, 0, "index");
            disturbed.insert(slot.index);
        }
        // An encounter must end in the next step if one of its bodies is going.
        const auto lasts = [&](std::uint32_t body, std::uint32_t collider) {
            if (!colliders_.inUse(collider) || !bodies_.inUse(body) || state_.colliders[collider].body != body)
                return false;
            return enabledBodyOf(collider) != nullptr ||
                   (disturbed.contains(body) && (state_.bodies[body].status == BodyStatus::Alive ||
                                                 state_.bodies[body].removedAt >= state_.globals().tick));
        };
        const Ownership encounters(state_.encounters);
        std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
        for (std::uint32_t slot = 0; slot < state_.encounters.size(); ++slot) {
            const Encounter& own = state_.encounters[slot];
            if (encounters.isFree(slot)) continue;
            require(lasts(own.body, own.collider) && lasts(own.otherBody, own.otherCollider) &&
                        own.body != own.otherBody && seen.emplace(own.collider, own.otherCollider).second,
                    state_.encounters, slot, "collider");
        }
    }

    void checkJoints() {
        require(state_.jointImpulses.size() == state_.joints.size(), state_.joints, 0, "count");
        const Ownership joints(state_.joints);
        Ownership rows(state_.jointRows);
        for (std::uint32_t slot = 0; slot < state_.joints.size(); ++slot) {
            const JointRecord<R>& joint = state_.joints[slot];
            const solver::JointSpec<R>& spec = joint.spec;
            const auto check = [&](bool holds, const char* what) { require(holds, state_.joints, slot, what); };
            check((joint.alive == 0) == joints.isFree(slot), "status");
            if (joint.alive == 0) continue;
            const auto isEnd = [&](std::uint32_t body) {
                return body == none || (bodies_.inUse(body) && state_.bodies[body].status == BodyStatus::Alive);
            };
            check(isEnd(joint.a) && isEnd(joint.b) && joint.a != joint.b, "body");
            check(joint.type <= JointType::SixDof && spec.lockedLinear < 8 && spec.lockedAngular < 8, "type");
            check(isWithin(spec.anchorA, limits::position) && isWithin(spec.anchorB, limits::position) &&
                      isUnit(fromWords(spec.frameA)) && isUnit(fromWords(spec.frameB)),
                  "frame");
            claimText(joint.name);
            const std::uint32_t count = claimJointRows(spec.firstRow, rows) + std::popcount(spec.lockedLinear) +
                                        std::popcount(spec.lockedAngular);
            check(count == spec.rowCount && count <= solver::maxJointRows, "rowCount");
            const solver::JointImpulses<R>& impulses = state_.jointImpulses[slot];
            check(between(impulses.drop, 0, std::same_as<R, Fixed> ? solver::maxDrop : 0) &&
                      between(impulses.radiusExponent, -24, 16) &&
                      between(impulses.angle, -1'000'000'000, 1'000'000'000),
                  "impulse");
            for (const Word<R> word : impulses.rows) check(between(word, -(1 << 30), 1 << 30), "impulse");
        }
        rows.finish();
    }

    /// Returns how many there are.
    std::uint32_t claimJointRows(std::uint32_t first, Ownership& rows) const {
        std::uint32_t count = 0;
        solver::Behaviour last = solver::Behaviour::Lock;
        for (std::uint32_t slot = first; slot != none; slot = state_.jointRows[slot].next, ++count) {
            rows.claim(slot);
            const solver::JointRow<R>& row = state_.jointRows[slot];
            require(row.measure <= solver::Measure::PoseError && row.axis < 3 &&
                        between(row.behaviour, last, solver::Behaviour::Limit),
                    state_.jointRows, slot, "kind");
            require(isWithin(Vec3<R>{row.lower, row.upper, row.velocity}, limits::position) &&
                        between(row.stiffness, 0, limits::force) && between(row.damping, 0, limits::force),
                    state_.jointRows, slot, "value");
            last = row.behaviour;
        }
        return count;
    }

    const State<R>& state_;
    Ownership texts_, bodies_, colliders_, pairs_, manifolds_;
    std::vector<std::uint32_t> serials_;
};

}  // namespace

template <Number R>
void validateState(const State<R>& state) {
    Validator<R>(state).run();
}

template void validateState(const State<Fixed>&);
template void validateState(const State<Float>&);

}  // namespace samestep::core
