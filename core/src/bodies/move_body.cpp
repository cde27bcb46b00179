#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/commands.hpp"
#include "core/src/bodies/forces.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/mass.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

namespace {

using solver::limited;

/// Enough to reach the speed limit in the shortest tick, and little enough that products stay within Fixed.
constexpr int largestPerMass = 1'000'000;

/// `v / mass`, shortened to what can have any effect.
template <Number R>
Vec3<R> perMass(const Vec3<R>& v, R mass) {
    if (wideProduct(mass, R(largestPerMass)) < widen(maxComponent(abs(v)))) return normalized(v) * largestPerMass;
    return v / mass;
}

template <Number R>
bool takesForces(const State<R>& state, std::uint32_t body) {
    return state.bodies[body].motion == Motion::Dynamic && state.bodies[body].has(BodyRecord<R>::Enabled);
}

template <Number R>
void pushCharacter(BodySimulation<R>& sim, std::uint32_t body, const Vec3<R>& velocityChange) {
    for (BodyHooks<R>* hooks : sim.hooks) hooks->characterPushed(body, velocityChange);
}

template <Number R>
void startMoving(BodySimulation<R>& sim, std::uint32_t body) {
    std::uint32_t& flags = sim.state.bodyStates.write(body).flags;
    flags = (flags & ~std::uint32_t{Targeted | Arrived}) | Deliberate;
    wakeBody(sim, body);
}

template <Number R>
void load(BodySimulation<R>& sim, std::uint32_t body, const Vec3<R>& force, const Vec3<R>& arm, const Vec3<R>& torque) {
    if (isCharacter(sim.state, body))
        return pushCharacter(sim, body,
                             perMass(force, sim.state.massProperties[body].mass) / R(sim.state.globals().tickRate));
    if (!takesForces(sim.state, body)) return;
    addAcceleration(sim, body, effectOf(sim.state, body, force, arm, torque));
    startMoving(sim, body);
}

template <Number R>
void strike(BodySimulation<R>& sim, std::uint32_t body, const Vec3<R>& impulse, const Vec3<R>& arm,
            const Vec3<R>& angularImpulse) {
    if (isCharacter(sim.state, body))
        return pushCharacter(sim, body, perMass(impulse, sim.state.massProperties[body].mass));
    if (!takesForces(sim.state, body)) return;
    const solver::Load<R> change = effectOf(sim.state, body, impulse, arm, angularImpulse);
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    now.velocity = limited(now.velocity + change.acceleration, limits::speed);
    now.angularVelocity = limited(now.angularVelocity + change.angularAcceleration, limits::spin);
    startMoving(sim, body);
}

template <Number R>
Vec3<R> armTo(const State<R>& state, std::uint32_t body, const Point<R>& point) {
    if (!point) return {};
    checkPosition("point", *point);
    return *point - state.bodyStates[body].position;
}

template <Number R>
void assignVelocity(BodySimulation<R>& sim, std::uint32_t body, Vec3<R> solver::BodyState<R>::*which,
                    const Vec3<R>& value) {
    if (sim.state.bodies[body].motion == Motion::Static) return;
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    if ((now.flags & (Targeted | Arrived)) != 0) now.velocity = now.angularVelocity = {};
    now.*which = value;
    constrainVelocity(sim.state.bodies[body], now);
    startMoving(sim, body);
}

/// The pose of the centre of mass for one of the origin.
template <Number R>
Target<R> checkPose(const State<R>& state, std::uint32_t body, const Vec3<R>& position, const Quat<R>& rotation) {
    checkPosition("position", position);
    const Quat<R> unit = checkRotation("rotation", rotation);
    return {position + rotate(unit, state.massProperties[body].center), unit};
}

}  // namespace

template <Number R>
solver::Load<R> effectOf(const State<R>& state, std::uint32_t body, const Vec3<R>& linear, const Vec3<R>& arm,
                         const Vec3<R>& angular) {
    const solver::MassProperties<R>& massProperties = state.massProperties[body];
    const Vec3<R> push = perMass(linear, massProperties.mass),
                  turn = cross(limited(arm, 500), push) + perMass(angular, massProperties.mass);
    return {withoutLockedTranslation(massProperties, push),
            turn == Vec3<R>{} ? turn : spinFrom(massProperties, state.bodyStates[body].rotation, turn)};
}

template <Number R>
void addAcceleration(BodySimulation<R>& sim, std::uint32_t body, const solver::Load<R>& more) {
    solver::Load<R>& sum = sim.state.loads.writeOrGrow(body);
    sum = {limited(sum.acceleration + withoutLockedTranslation(sim.state.massProperties[body], more.acceleration),
                   largestPerMass),
           limited(sum.angularAcceleration + more.angularAcceleration, largestPerMass)};
    sim.state.bodyStates.write(body).flags |= Loaded;
}

template <Number R>
void addForce(BodySimulation<R>& sim, std::uint32_t body, const Vec3<R>& force, const Vec3<R>& arm) {
    load(sim, body, force, arm, {});
}

template <Number R>
void addImpulse(BodySimulation<R>& sim, std::uint32_t body, const Vec3<R>& impulse, const Vec3<R>& arm) {
    strike(sim, body, impulse, arm, {});
}

template <Number R>
void MotionCommands<R>::applyForce(BodySimulation<R>& sim, BodyId id, const Vec3<R>& force, const Point<R>& point) {
    const std::uint32_t body = checkBody(sim.state, id);
    checkLength("force", force, limits::force, " N");
    addForce(sim, body, force, armTo(sim.state, body, point));
}

template <Number R>
void MotionCommands<R>::applyTorque(BodySimulation<R>& sim, BodyId id, const Vec3<R>& torque) {
    checkLength("torque", torque, limits::force, " N·m");
    load(sim, checkBody(sim.state, id), {}, {}, torque);
}

template <Number R>
void MotionCommands<R>::applyImpulse(BodySimulation<R>& sim, BodyId id, const Vec3<R>& impulse, const Point<R>& point) {
    const std::uint32_t body = checkBody(sim.state, id);
    checkLength("impulse", impulse, limits::force, " N·s");
    addImpulse(sim, body, impulse, armTo(sim.state, body, point));
}

template <Number R>
void MotionCommands<R>::applyAngularImpulse(BodySimulation<R>& sim, BodyId id, const Vec3<R>& impulse) {
    checkLength("impulse", impulse, limits::force, " N·m·s");
    strike(sim, checkBody(sim.state, id), {}, {}, impulse);
}

template <Number R>
void MotionCommands<R>::setVelocity(BodySimulation<R>& sim, BodyId id, const Vec3<R>& velocity) {
    checkVelocity("velocity", velocity);
    if (!isCharacter(sim.state, checkBody(sim.state, id)))
        return assignVelocity(sim, id.index, &solver::BodyState<R>::velocity, velocity);
    for (BodyHooks<R>* hooks : sim.hooks) hooks->characterLaunched(id.index, velocity);
}

template <Number R>
void MotionCommands<R>::setAngularVelocity(BodySimulation<R>& sim, BodyId id, const Vec3<R>& angularVelocity) {
    checkSpin("angularVelocity", angularVelocity);
    if (angularVelocity != Vec3<R>{}) refuseCharacter(sim.state, id, "does not spin");
    assignVelocity(sim, checkBody(sim.state, id), &solver::BodyState<R>::angularVelocity, angularVelocity);
}

template <Number R>
void MotionCommands<R>::teleport(BodySimulation<R>& sim, BodyId id, const Vec3<R>& position, const Quat<R>& rotation) {
    const std::uint32_t body = checkBody(sim.state, id);
    const Target<R> pose = checkPose(sim.state, body, position, rotation);
    const auto upOf = [](const Quat<R>& turn) { return rotate(turn, Vec3<R>{0, 1, 0}); };
    const bool keepsUp = dot(upOf(pose.rotation), upOf(sim.state.bodyStates[id.index].rotation)) > R(0.99999);
    if ((pose.rotation.x != 0 || pose.rotation.z != 0) && !keepsUp)
        refuseCharacter(sim.state, id, "turns about Y alone, or its own up; setUp tilts it");
    wakeNeighbours(sim, body);
    sim.endPairsOf(body);
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    now = {pose.position, pose.rotation, {}, {}, 0, now.flags & Loaded};
    sim.caches.bodyMoved(body);
    sim.reviewEventsOf(body);
    wakeBody(sim, body);
    wakeNeighbours(sim, body);
    for (BodyHooks<R>* hooks : sim.hooks) hooks->bodyTeleported(body);
}

template <Number R>
void MotionCommands<R>::moveTo(BodySimulation<R>& sim, BodyId id, const Vec3<R>& position, const Quat<R>& rotation) {
    refuseCharacter(sim.state, id, "takes no target; displace or teleport it");
    const std::uint32_t body = checkBody(sim.state, id);
    if (sim.state.bodies[body].motion != Motion::Kinematic)
        refuse("body", "only a kinematic body can be moved to a target; teleport this one");
    const Target<R> target = checkPose(sim.state, body, position, rotation);
    sim.state.targets.writeOrGrow(body) = target;
    const int tickRate = sim.state.globals().tickRate;
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    now.velocity = limited(limited(target.position - now.position, limits::speed) * tickRate, limits::speed);
    now.angularVelocity =
        target.rotation == now.rotation
            ? Vec3<R>{}
            : limited(toRotationVector(target.rotation * inverse(now.rotation)) * tickRate, limits::spin);
    startMoving(sim, body);
    now.flags |= Targeted;
}

template struct MotionCommands<Fixed>;
template struct MotionCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                                                                        \
    template solver::Load<R> effectOf(const State<R>&, std::uint32_t, const Vec3<R>&, const Vec3<R>&, const Vec3<R>&); \
    template void addAcceleration(BodySimulation<R>&, std::uint32_t, const solver::Load<R>&);                          \
    template void addForce(BodySimulation<R>&, std::uint32_t, const Vec3<R>&, const Vec3<R>&);                         \
    template void addImpulse(BodySimulation<R>&, std::uint32_t, const Vec3<R>&, const Vec3<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
