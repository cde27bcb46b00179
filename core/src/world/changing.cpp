// The members of `World` that are commands.
#include "core/src/world/run_command.hpp"

namespace samestep {

using core::run;

template <Number R>
void World<R>::setGravity(const Vec3<R>& gravity) {
    run<&core::setGravity<R>>(*host_, gravity);
}
template <Number R>
void World<R>::setTickRate(int ticksPerSecond) {
    run<&core::setTickRate<R>>(*host_, ticksPerSecond);
}
template <Number R>
void World<R>::setLayers(const Layers& layers) {
    run<&core::setLayers<R>>(*host_, layers);
}
template <Number R>
void World<R>::setMaterialPair(const MaterialPair<R>& pair) {
    run<&core::setMaterialPair<R>>(*host_, pair);
}
template <Number R>
std::uint32_t World<R>::addPlayer(const PlayerDef<R>& player) {
    return run<&core::addPlayer<R>>(*host_, player);
}
template <Number R>
BodyId World<R>::add(const BodyDef<R>& def) {
    return run<&core::addBody<R>>(*host_, def);
}
template <Number R>
std::vector<BodyId> World<R>::addAll(std::span<const BodyDef<R>> defs) {
    return run<&core::addBodies<R>>(*host_, defs);
}
template <Number R>
std::vector<BodyId> World<R>::addInstances(const BodyDef<R>& def, std::span<const Instance<R>> instances) {
    return run<&core::addInstances<R>>(*host_, def, instances);
}
template <Number R>
void World<R>::remove(BodyId body) {
    run<&core::removeBody<R>>(*host_, body);
}
template <Number R>
void World<R>::applyForce(BodyId body, const Vec3<R>& force, const std::optional<Vec3<R>>& point) {
    run<&core::applyForce<R>>(*host_, body, force, point);
}
template <Number R>
void World<R>::applyTorque(BodyId body, const Vec3<R>& torque) {
    run<&core::applyTorque<R>>(*host_, body, torque);
}
template <Number R>
void World<R>::applyImpulse(BodyId body, const Vec3<R>& impulse, const std::optional<Vec3<R>>& point) {
    run<&core::applyImpulse<R>>(*host_, body, impulse, point);
}
template <Number R>
void World<R>::applyAngularImpulse(BodyId body, const Vec3<R>& impulse) {
    run<&core::applyAngularImpulse<R>>(*host_, body, impulse);
}
template <Number R>
void World<R>::setVelocity(BodyId body, const Vec3<R>& velocity) {
    run<&core::setVelocity<R>>(*host_, body, velocity);
}
template <Number R>
void World<R>::setAngularVelocity(BodyId body, const Vec3<R>& angularVelocity) {
    run<&core::setAngularVelocity<R>>(*host_, body, angularVelocity);
}
template <Number R>
void World<R>::teleport(BodyId body, const Vec3<R>& position, const Quat<R>& rotation) {
    run<&core::teleport<R>>(*host_, body, position, rotation);
}
template <Number R>
void World<R>::moveTo(BodyId body, const Vec3<R>& position, const Quat<R>& rotation) {
    run<&core::moveTo<R>>(*host_, body, position, rotation);
}
template <Number R>
void World<R>::wake(BodyId body) {
    run<&core::wake<R>>(*host_, body);
}
template <Number R>
void World<R>::sleep(BodyId body) {
    run<&core::sleep<R>>(*host_, body);
}
template <Number R>
void World<R>::setMotion(BodyId body, Motion motion) {
    run<&core::setMotion<R>>(*host_, body, motion);
}
template <Number R>
void World<R>::setEnabled(BodyId body, bool enabled) {
    run<&core::setEnabled<R>>(*host_, body, enabled);
}
template <Number R>
void World<R>::setMass(BodyId body, const MassDef<R>& mass) {
    run<&core::setMass<R>>(*host_, body, mass);
}
template <Number R>
void World<R>::setLocks(BodyId body, Axes rotation, Axes translation) {
    run<&core::setLocks<R>>(*host_, body, rotation, translation);
}
template <Number R>
void World<R>::setGravityFactor(BodyId body, R factor) {
    run<&core::setGravityFactor<R>>(*host_, body, factor);
}
template <Number R>
void World<R>::setDamping(BodyId body, R linear, R angular) {
    run<&core::setDamping<R>>(*host_, body, linear, angular);
}
template <Number R>
void World<R>::setSurfaceVelocity(BodyId body, const Vec3<R>& linear, const Vec3<R>& angular) {
    run<&core::setSurfaceVelocity<R>>(*host_, body, linear, angular);
}
template <Number R>
void World<R>::setCcd(BodyId body, bool ccd) {
    run<&core::setCcd<R>>(*host_, body, ccd);
}
template <Number R>
void World<R>::setContactEvents(BodyId body, bool report) {
    run<&core::setContactEvents<R>>(*host_, body, report);
}
template <Number R>
void World<R>::setUserValue(BodyId body, std::uint64_t value) {
    run<&core::setUserValue<R>>(*host_, body, value);
}
template <Number R>
void World<R>::setShape(BodyId body, std::uint32_t collider, const Shape<R>& shape) {
    run<&core::setShape<R>>(*host_, body, collider, shape);
}
template <Number R>
void World<R>::setMaterial(BodyId body, std::uint32_t collider, const Material<R>& material) {
    run<&core::setMaterial<R>>(*host_, body, collider, material);
}
template <Number R>
void World<R>::setFilter(BodyId body, std::uint32_t collider, const Filter& filter) {
    run<&core::setFilter<R>>(*host_, body, collider, filter);
}

#define SAMESTEP_INSTANTIATE(R)                                                                           \
    template void World<R>::setGravity(const Vec3<R>&);                                                   \
    template void World<R>::setTickRate(int);                                                             \
    template void World<R>::setLayers(const Layers&);                                                     \
    template void World<R>::setMaterialPair(const MaterialPair<R>&);                                      \
    template std::uint32_t World<R>::addPlayer(const PlayerDef<R>&);                                      \
    template BodyId World<R>::add(const BodyDef<R>&);                                                     \
    template std::vector<BodyId> World<R>::addAll(std::span<const BodyDef<R>>);                           \
    template std::vector<BodyId> World<R>::addInstances(const BodyDef<R>&, std::span<const Instance<R>>); \
    template void World<R>::remove(BodyId);                                                               \
    template void World<R>::applyForce(BodyId, const Vec3<R>&, const std::optional<Vec3<R>>&);            \
    template void World<R>::applyTorque(BodyId, const Vec3<R>&);                                          \
    template void World<R>::applyImpulse(BodyId, const Vec3<R>&, const std::optional<Vec3<R>>&);          \
    template void World<R>::applyAngularImpulse(BodyId, const Vec3<R>&);                                  \
    template void World<R>::setVelocity(BodyId, const Vec3<R>&);                                          \
    template void World<R>::setAngularVelocity(BodyId, const Vec3<R>&);                                   \
    template void World<R>::teleport(BodyId, const Vec3<R>&, const Quat<R>&);                             \
    template void World<R>::moveTo(BodyId, const Vec3<R>&, const Quat<R>&);                               \
    template void World<R>::wake(BodyId);                                                                 \
    template void World<R>::sleep(BodyId);                                                                \
    template void World<R>::setMotion(BodyId, Motion);                                                    \
    template void World<R>::setEnabled(BodyId, bool);                                                     \
    template void World<R>::setMass(BodyId, const MassDef<R>&);                                           \
    template void World<R>::setLocks(BodyId, Axes, Axes);                                                 \
    template void World<R>::setGravityFactor(BodyId, R);                                                  \
    template void World<R>::setDamping(BodyId, R, R);                                                     \
    template void World<R>::setSurfaceVelocity(BodyId, const Vec3<R>&, const Vec3<R>&);                   \
    template void World<R>::setCcd(BodyId, bool);                                                         \
    template void World<R>::setContactEvents(BodyId, bool);                                               \
    template void World<R>::setUserValue(BodyId, std::uint64_t);                                          \
    template void World<R>::setShape(BodyId, std::uint32_t, const Shape<R>&);                             \
    template void World<R>::setMaterial(BodyId, std::uint32_t, const Material<R>&);                       \
    template void World<R>::setFilter(BodyId, std::uint32_t, const Filter&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
