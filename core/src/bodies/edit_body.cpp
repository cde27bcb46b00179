#include "core/src/bodies/body_edit.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"

#include <utility>

namespace samestep::core {

template <Number R>
void refreshInertia(BodySimulation<R>& sim, std::uint32_t body) {
    if (sim.state.bodies[body].motion != Motion::Dynamic) return;
    BodyEdit<R> edit(sim, sim.state.idOf(body));
    edit.check();
    edit.writeInertia();
}

template <Number R>
void EditCommands<R>::setMotion(BodySimulation<R>& sim, BodyId id, Motion motion) {
    if (motion > Motion::Static) refuse("motion", "is not a kind of motion");
    refuseCharacter(sim.state, id, "stays kinematic");
    BodyEdit<R> edit(sim, id);
    if (std::exchange(edit.body().motion, motion) == motion) return;
    edit.commit(false);
    warnOfHulls(sim, id.index);
}

template <Number R>
void EditCommands<R>::setMass(BodySimulation<R>& sim, BodyId id, const MassDef<R>& mass) {
    if (!mass.mass || mass.centerOfMass || mass.inertia) refuseCharacter(sim.state, id, "takes a mass and no more");
    BodyEdit<R> edit(sim, id);
    const bool pinsCenter = isCharacter(sim.state, id.index);
    setGivenMass(edit.body(), pinsCenter ? MassDef<R>{mass.mass, Vec3<R>{}} : mass);
    edit.commit(true);
}

template <Number R>
void EditCommands<R>::setLocks(BodySimulation<R>& sim, BodyId id, Axes rotation, Axes translation) {
    BodyEdit<R> edit(sim, id);
    edit.body().lockRotation = toBits(rotation);
    edit.body().lockTranslation = toBits(translation);
    if (sim.state.globals().planar != 0) lockToPlane(edit.body(), sim.state.bodyStates[id.index].rotation);
    edit.commit(true);
}

template <Number R>
void EditCommands<R>::setGravityFactor(BodySimulation<R>& sim, BodyId id, R factor) {
    checkGravityFactor(factor);
    sim.state.massProperties.write(checkBody(sim.state, id)).gravityFactor = factor;
    wakeBody(sim, id.index);
}

template <Number R>
void EditCommands<R>::setDamping(BodySimulation<R>& sim, BodyId id, R linear, R angular) {
    checkDamping(linear, angular);
    solver::MassProperties<R>& massProperties = sim.state.massProperties.write(checkBody(sim.state, id));
    massProperties.linearDamping = linear;
    massProperties.angularDamping = angular;
}

template <Number R>
void EditCommands<R>::setSurfaceVelocity(BodySimulation<R>& sim, BodyId id, const Vec3<R>& linear,
                                         const Vec3<R>& angular) {
    checkVelocity("surfaceVelocity", linear);
    checkSpin("surfaceAngularVelocity", angular);
    sim.state.setConveyor(checkBody(sim.state, id), {linear, angular});
    sim.caches.bodyChanged(id.index);
    wakeBody(sim, id.index);
    wakeNeighbours(sim, id.index);
}

template <Number R>
void EditCommands<R>::setCcd(BodySimulation<R>& sim, BodyId id, bool ccd) {
    sim.state.bodies.write(checkBody(sim.state, id)).set(BodyRecord<R>::Ccd, ccd);
    sim.caches.bodyChanged(id.index);
}

template <Number R>
void EditCommands<R>::setContactEvents(BodySimulation<R>& sim, BodyId id, bool report) {
    sim.state.bodies.write(checkBody(sim.state, id)).set(BodyRecord<R>::ContactEvents, report);
    sim.caches.bodyChanged(id.index);
}

template <Number R>
void EditCommands<R>::setDecidesContacts(BodySimulation<R>& sim, BodyId id, bool decides) {
    sim.state.bodies.write(checkBody(sim.state, id)).set(BodyRecord<R>::DecidesContacts, decides);
    wakeBody(sim, id.index);
    wakeNeighbours(sim, id.index);
}

template <Number R>
void EditCommands<R>::setUserValue(BodySimulation<R>& sim, BodyId id, std::uint64_t value) {
    sim.state.bodies.write(checkBody(sim.state, id)).userValue = value;
}

template struct EditCommands<Fixed>;
template struct EditCommands<Float>;

#define SAMESTEP_INSTANTIATE(R) template void refreshInertia(BodySimulation<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
