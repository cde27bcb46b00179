#include "core/src/bodies/motion.hpp"

namespace samestep::core {

template <Number R>
void stopKinematics(BodySimulation<R>& sim) {
    if (sim.caches.awakeKinematics == 0) return;
    // Backwards, as a body that stops is replaced by the last.
    for (std::size_t i = sim.caches.awake.size(); i-- > 0;) {
        const std::uint32_t body = sim.caches.awake[i];
        if (sim.caches.bodies[body].motion != Motion::Kinematic || isCharacter(sim.state, body)) continue;
        solver::BodyState<R>& now = sim.state.bodyStates.write(body);
        if ((now.flags & Arrived) != 0) now.velocity = now.angularVelocity = {};
        if ((now.flags & Targeted) != 0 || now.velocity != Vec3<R>{} || now.angularVelocity != Vec3<R>{}) continue;
        now.flags &= AtEdge;
        sim.caches.bodyMoved(body);
    }
}

template <Number R>
void moveKinematics(BodySimulation<R>& sim) {
    if (sim.caches.awakeKinematics == 0) return;
    const R tickRate = sim.state.globals().tickRate;
    for (const std::uint32_t body : sim.caches.awake) {
        if (sim.caches.bodies[body].motion != Motion::Kinematic || isCharacter(sim.state, body)) continue;
        solver::BodyState<R>& now = sim.state.bodyStates.write(body);
        if ((now.flags & Targeted) != 0) {
            now.position = sim.state.targets[body].position;
            now.rotation = sim.state.targets[body].rotation;
            now.flags = (now.flags & ~std::uint32_t{Targeted}) | Arrived;
            continue;
        }
        now.position += now.velocity / tickRate;
        if (now.angularVelocity != Vec3<R>{})
            now.rotation = normalized(Quat<R>::fromRotationVector(now.angularVelocity / tickRate) * now.rotation);
    }
}

#define SAMESTEP_INSTANTIATE(R)                       \
    template void stopKinematics(BodySimulation<R>&); \
    template void moveKinematics(BodySimulation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
