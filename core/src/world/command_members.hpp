// The members of `World` that are commands.
#pragma once

#include "core/src/world/members.hpp"

namespace samestep {

template <Number R>
void World<R>::setGravity(const Vec3<R>& gravity) {
    run<&SettingCommands<R>::setGravity>(*host_, gravity);
}
template <Number R>
void World<R>::setTickRate(int ticksPerSecond) {
    run<&SettingCommands<R>::setTickRate>(*host_, ticksPerSecond);
}
template <Number R>
void World<R>::setLayers(const Layers& layers) {
    run<&SettingCommands<R>::setLayers>(*host_, layers);
}
template <Number R>
void World<R>::setMaterialPair(const MaterialPair<R>& pair) {
    run<&SettingCommands<R>::setMaterialPair>(*host_, pair);
}
template <Number R>
std::uint32_t World<R>::addPlayer(const PlayerDef<R>& player) {
    return run<&SettingCommands<R>::addPlayer>(*host_, player);
}
template <Number R>
BodyId World<R>::add(const BodyDef<R>& def) {
    return run<&SpawnCommands<R>::addBody>(*host_, def);
}
template <Number R>
std::vector<BodyId> World<R>::addAll(std::span<const BodyDef<R>> defs) {
    return run<&SpawnCommands<R>::addBodies>(*host_, defs);
}
template <Number R>
std::vector<BodyId> World<R>::addInstances(const BodyDef<R>& def, std::span<const Instance<R>> instances) {
    return run<&SpawnCommands<R>::addInstances>(*host_, def, instances);
}
template <Number R>
void World<R>::remove(BodyId body) {
    run<&LifetimeCommands<R>::removeBody>(*host_, body);
}
template <Number R>
void World<R>::applyForce(BodyId body, const Vec3<R>& force, const std::optional<Vec3<R>>& point) {
    run<&MotionCommands<R>::applyForce>(*host_, body, force, point);
}
template <Number R>
void World<R>::applyTorque(BodyId body, const Vec3<R>& torque) {
    run<&MotionCommands<R>::applyTorque>(*host_, body, torque);
}
template <Number R>
void World<R>::applyImpulse(BodyId body, const Vec3<R>& impulse, const std::optional<Vec3<R>>& point) {
    run<&MotionCommands<R>::applyImpulse>(*host_, body, impulse, point);
}
template <Number R>
void World<R>::applyAngularImpulse(BodyId body, const Vec3<R>& impulse) {
    run<&MotionCommands<R>::applyAngularImpulse>(*host_, body, impulse);
}
template <Number R>
void World<R>::setVelocity(BodyId body, const Vec3<R>& velocity) {
    run<&MotionCommands<R>::setVelocity>(*host_, body, velocity);
}
template <Number R>
void World<R>::setAngularVelocity(BodyId body, const Vec3<R>& angularVelocity) {
    run<&MotionCommands<R>::setAngularVelocity>(*host_, body, angularVelocity);
}
template <Number R>
void World<R>::teleport(BodyId body, const Vec3<R>& position, const Quat<R>& rotation) {
    run<&MotionCommands<R>::teleport>(*host_, body, position, rotation);
}
template <Number R>
void World<R>::moveTo(BodyId body, const Vec3<R>& position, const Quat<R>& rotation) {
    run<&MotionCommands<R>::moveTo>(*host_, body, position, rotation);
}
template <Number R>
void World<R>::wake(BodyId body) {
    run<&LifetimeCommands<R>::wake>(*host_, body);
}
template <Number R>
void World<R>::sleep(BodyId body) {
    run<&LifetimeCommands<R>::sleep>(*host_, body);
}
template <Number R>
void World<R>::setMotion(BodyId body, Motion motion) {
    run<&EditCommands<R>::setMotion>(*host_, body, motion);
}
template <Number R>
void World<R>::setEnabled(BodyId body, bool enabled) {
    run<&LifetimeCommands<R>::setEnabled>(*host_, body, enabled);
}
template <Number R>
void World<R>::setMass(BodyId body, const MassDef<R>& mass) {
    run<&EditCommands<R>::setMass>(*host_, body, mass);
}
template <Number R>
void World<R>::setLocks(BodyId body, Axes rotation, Axes translation) {
    run<&EditCommands<R>::setLocks>(*host_, body, rotation, translation);
}
template <Number R>
void World<R>::setGravityFactor(BodyId body, R factor) {
    run<&EditCommands<R>::setGravityFactor>(*host_, body, factor);
}
template <Number R>
void World<R>::setDamping(BodyId body, R linear, R angular) {
    run<&EditCommands<R>::setDamping>(*host_, body, linear, angular);
}
template <Number R>
void World<R>::setSurfaceVelocity(BodyId body, const Vec3<R>& linear, const Vec3<R>& angular) {
    run<&EditCommands<R>::setSurfaceVelocity>(*host_, body, linear, angular);
}
template <Number R>
void World<R>::setCcd(BodyId body, bool ccd) {
    run<&EditCommands<R>::setCcd>(*host_, body, ccd);
}
template <Number R>
void World<R>::setContactEvents(BodyId body, bool report) {
    run<&EditCommands<R>::setContactEvents>(*host_, body, report);
}
template <Number R>
void World<R>::setUserValue(BodyId body, std::uint64_t value) {
    run<&EditCommands<R>::setUserValue>(*host_, body, value);
}
template <Number R>
void World<R>::setShape(BodyId body, std::uint32_t collider, const Shape<R>& shape) {
    run<&ColliderCommands<R>::setShape>(*host_, body, collider, shape);
}
template <Number R>
void World<R>::setMaterial(BodyId body, std::uint32_t collider, const Material<R>& material) {
    run<&ColliderCommands<R>::setMaterial>(*host_, body, collider, material);
}
template <Number R>
void World<R>::setFilter(BodyId body, std::uint32_t collider, const Filter& filter) {
    run<&ColliderCommands<R>::setFilter>(*host_, body, collider, filter);
}

template <Number R>
std::uint32_t World<R>::addCollider(BodyId body, const Collider<R>& collider) {
    return run<&ColliderCommands<R>::addCollider>(*host_, body, collider);
}
template <Number R>
void World<R>::removeCollider(BodyId body, std::uint32_t collider) {
    run<&ColliderCommands<R>::removeCollider>(*host_, body, collider);
}
template <Number R>
void World<R>::setColliderPose(BodyId body, std::uint32_t collider, const Vec3<R>& position, const Quat<R>& rotation) {
    run<&ColliderCommands<R>::setColliderPose>(*host_, body, collider, position, rotation);
}
template <Number R>
void World<R>::editHeightfield(BodyId body, std::uint32_t collider, const HeightfieldEdit<R>& edit) {
    run<&ColliderCommands<R>::editHeightfield>(*host_, body, collider, edit);
}
template <Number R>
void World<R>::setDecidesContacts(BodyId body, bool decides) {
    run<&EditCommands<R>::setDecidesContacts>(*host_, body, decides);
}

}  // namespace samestep
