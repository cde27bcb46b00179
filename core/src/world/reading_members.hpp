// The members of `World` that only read.
#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/mass.hpp"
#include "core/src/world/members.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

template <Number R>
const BodyRecord<R>& recordOf(const Host<R>& host, BodyId body) {
    return host.sim.state.bodies[checkBody(host.reading().state, body)];
}

template <Number R>
const solver::BodyState<R>& bodyStateOf(const Host<R>& host, BodyId body) {
    return host.sim.state.bodyStates[checkBody(host.reading().state, body)];
}

template <Number R>
const BodyRecord<R>& recordEvenIfRemoved(const Host<R>& host, BodyId body) {
    const auto& bodies = host.reading().state.bodies;
    const bool removed = body.index < bodies.size() && bodies[body.index].generation == body.generation &&
                         bodies[body.index].status == BodyStatus::Removed;
    return removed ? bodies[body.index] : recordOf(host, body);
}

/// In order of creation.
template <Number R, class Wanted>
std::vector<BodyId> bodiesWhere(const State<R>& state, const Wanted& wanted) {
    std::vector<BodyId> found;
    for (std::uint32_t slot = 0; slot < state.bodies.size(); ++slot) {
        if (state.bodies[slot].status == BodyStatus::Alive && wanted(state.bodies[slot]))
            found.push_back(state.idOf(slot));
    }
    const auto earlier = [&](BodyId a, BodyId b) {
        return state.bodies[a.index].serial < state.bodies[b.index].serial;
    };
    if (!std::is_sorted(found.begin(), found.end(), earlier)) std::sort(found.begin(), found.end(), earlier);
    return found;
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
Tick World<R>::tick() const {
    return host_->reading().state.globals().tick;
}

template <Number R>
Hash World<R>::identity(BodyId body) const {
    return recordEvenIfRemoved(*host_, body).identity();
}

template <Number R>
WorldDef<R> World<R>::settings() const {
    const Globals<R>& globals = host_->reading().state.globals();
    return {globals.tickRate, globals.gravity, globals.sleep != 0, globals.capacity, globals.planar != 0};
}

template <Number R>
Layers World<R>::layers() const {
    const State<R>& state = host_->reading().state;
    Layers result;
    for (const LayerRecord& layer : state.layers.all()) {
        result.names.push_back(state.texts.read(layer.name));
        std::vector<bool>& row = result.matrix.emplace_back();
        for (std::uint32_t other = 0; other < state.layers.size(); ++other)
            row.push_back((layer.meets >> other & 1) != 0);
    }
    return result;
}

template <Number R>
std::uint32_t World<R>::playerCount() const {
    return host_->reading().state.players.size();
}
template <Number R>
bool World<R>::contains(BodyId body) const {
    return host_->reading().state.isAlive(body);
}
template <Number R>
std::uint32_t World<R>::bodyCount() const {
    return host_->reading().state.globals().bodyCount;
}
template <Number R>
std::vector<BodyId> World<R>::bodies() const {
    return bodiesWhere(host_->reading().state, [](const BodyRecord<R>&) { return true; });
}

template <Number R>
std::vector<BodyId> World<R>::instancesOf(BodyId body) const {
    const BodyRecord<R>& one = recordOf(*host_, body);
    if (one.instance == noInstance) return {body};
    return bodiesWhere(host_->sim.state, [&](const BodyRecord<R>& other) { return other.batch == one.batch; });
}

template <Number R>
BodyId World<R>::find(std::string_view name) const {
    const std::uint32_t slot = host_->reading().caches.findBody(name);
    return slot == none ? BodyId{} : host_->sim.state.idOf(slot);
}

template <Number R>
std::string World<R>::name(BodyId body) const {
    return host_->sim.state.texts.read(recordEvenIfRemoved(*host_, body).name);
}
template <Number R>
std::string World<R>::tag(BodyId body) const {
    return host_->sim.state.texts.read(recordEvenIfRemoved(*host_, body).tag);
}

template <Number R>
BodyDef<R> World<R>::definition(BodyId body) const {
    using Record = BodyRecord<R>;
    const Record& record = recordOf(*host_, body);
    const solver::MassProperties<R>& massProperties = host_->sim.state.massProperties[body.index];
    BodyDef<R> def{.name = name(body),
                   .tag = tag(body),
                   .motion = record.motion,
                   .position = position(body),
                   .rotation = rotation(body),
                   .velocity = velocity(body),
                   .angularVelocity = angularVelocity(body),
                   .gravityFactor = massProperties.gravityFactor,
                   .linearDamping = massProperties.linearDamping,
                   .angularDamping = massProperties.angularDamping,
                   .lockRotation = toAxes(record.lockRotation),
                   .lockTranslation = toAxes(record.lockTranslation),
                   .surfaceVelocity = host_->sim.state.conveyorOf(body.index).velocity,
                   .surfaceAngularVelocity = host_->sim.state.conveyorOf(body.index).angularVelocity,
                   .startAsleep = isAsleep(body),
                   .enabled = record.has(Record::Enabled),
                   .ccd = record.has(Record::Ccd),
                   .contactEvents = record.has(Record::ContactEvents),
                   .userValue = record.userValue,
                   .level = levelOf(record),
                   .decidesContacts = record.has(Record::DecidesContacts)};
    const MassDef<R> given = givenMassOf(record);
    def.mass = given.mass;
    def.centerOfMass = given.centerOfMass;
    def.inertia = given.inertia;
    host_->sim.state.forEachCollider(
        body.index, [&](std::uint32_t slot) { def.colliders.push_back(readCollider(host_->sim, slot)); });
    return def;
}

template <Number R>
Motion World<R>::motion(BodyId body) const {
    return recordOf(*host_, body).motion;
}

template <Number R>
Vec3<R> World<R>::position(BodyId body) const {
    const StrictFloatScope strict;
    return host_->sim.state.transformOf(checkBody(host_->reading().state, body)).position;
}

template <Number R>
Quat<R> World<R>::rotation(BodyId body) const {
    return bodyStateOf(*host_, body).rotation;
}
template <Number R>
Vec3<R> World<R>::centerOfMass(BodyId body) const {
    return bodyStateOf(*host_, body).position;
}
template <Number R>
Vec3<R> World<R>::velocity(BodyId body) const {
    return bodyStateOf(*host_, body).velocity;
}
template <Number R>
Vec3<R> World<R>::angularVelocity(BodyId body) const {
    return bodyStateOf(*host_, body).angularVelocity;
}

template <Number R>
Vec3<R> World<R>::velocityAt(BodyId body, const Vec3<R>& point) const {
    const StrictFloatScope strict;
    const solver::BodyState<R>& now = bodyStateOf(*host_, body);
    checkPosition("point", point);
    return now.velocity + cross(now.angularVelocity, point - now.position);
}

template <Number R>
R World<R>::mass(BodyId body) const {
    return recordOf(*host_, body).motion == Motion::Static ? 0 : host_->sim.state.massProperties[body.index].mass;
}

template <Number R>
Vec3<R> World<R>::inertia(BodyId body) const {
    const StrictFloatScope strict;
    const BodyRecord<R>& record = recordOf(*host_, body);
    // The body is bound, so the registry has all its shapes and hulls already and is only read.
    const MassResult<R> found =
        computeMass<R>(record, collidersOf(host_->sim.state, body.index), host_->sim.caches.shapes);
    const auto moment = [&](R inertiaPerMass) {
        return wideProduct(inertiaPerMass, found.massProperties.mass) / R(solver::squareCentimetresPerSquareMetre);
    };
    return {moment(found.inertiaPerMass.x), moment(found.inertiaPerMass.y), moment(found.inertiaPerMass.z)};
}

template <Number R>
bool World<R>::isAsleep(BodyId body) const {
    return motion(body) != Motion::Static && (bodyStateOf(*host_, body).flags & Awake) == 0;
}
template <Number R>
bool World<R>::isEnabled(BodyId body) const {
    return recordOf(*host_, body).has(BodyRecord<R>::Enabled);
}

template <Number R>
std::uint64_t World<R>::userValue(BodyId body) const {
    return recordOf(*host_, body).userValue;
}
template <Number R>
std::span<const Event<R>> World<R>::events() const {
    return host_->reading().events;
}

}  // namespace samestep
