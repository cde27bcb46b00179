#include "core/src/contacts/stages.hpp"

namespace samestep::core {

namespace {

/// m/s, of any point of a body. What leans on something and is slower than this is taken to be settling.
template <Number R>
constexpr R settlingSpeed = R(0.03);
/// What floats free, or was set moving on purpose, has to be slower than this.
template <Number R>
constexpr R stillSpeed = R(0.00002);

enum IslandFlag : std::uint8_t { Supported = 1, Restless = 2 };

template <Number R>
void countRest(Simulation<R>& sim, std::uint32_t body, bool supported) {
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    if ((now.flags & Cradled) != 0) {
        ++now.restTicks;
        return;
    }
    // Pushing out of an overlap moves a body but leaves it no velocity.
    const R travel = maxComponent(abs(now.position - sim.caches.bodies[body].position)) * sim.state.globals().tickRate;
    const R speed = max(maxComponent(abs(now.velocity)), travel) +
                    maxComponent(abs(now.angularVelocity)) * sim.state.massProperties[body].reach;
    const bool still = speed < stillSpeed<R>, settling = speed < settlingSpeed<R>;
    if (still || !settling) now.flags &= ~std::uint32_t{Deliberate};
    now.restTicks = still || (settling && supported && (now.flags & Deliberate) == 0) ? now.restTicks + 1 : 0;
}

/// An island sleeps as one, when all of it has been at rest for half a second.
template <Number R>
void putIslandsToSleep(Simulation<R>& sim) {
    std::vector<std::uint8_t>& flags = sim.islandFlags;
    flags.assign(sim.islands.count(), 0);
    for (const solver::ActiveContact<R>& contact : sim.problem.contacts) {
        if (contact.b == none) flags[sim.islands.islandOf(contact.a)] |= Supported;
        if (contact.drive != none) flags[sim.islands.islandOf(contact.a)] |= Restless;
    }
    for (const solver::ActiveJoint<R>& joint : sim.problem.joints) {
        std::uint8_t& island = flags[sim.islands.islandOf(std::min(joint.a, joint.b))];
        if (joint.a == none || joint.b == none) island |= Supported;
        if (isDriven(sim.problem, joint)) island |= Restless;
    }
    for (const solver::ActiveVehicle& vehicle : sim.problem.vehicles) {
        std::uint8_t& island = flags[sim.islands.islandOf(vehicle.body)];
        for (const solver::ActiveWheel<R>& wheel : wheelsOf(sim.problem, vehicle)) {
            if (wheel.hasGround != 0 && wheel.ground == none) island |= Supported;
            if (wheel.drive != 0 || wheel.groundVelocity != Vec3<R>{}) island |= Restless;
        }
    }
    const auto ticksToSleep = static_cast<std::uint32_t>(sim.state.globals().tickRate / 2);
    for (std::uint32_t i = 0; i < sim.solvedBodies.size(); ++i) {
        std::uint8_t& island = flags[sim.islands.islandOf(i)];
        countRest(sim, sim.solvedBodies[i], (island & Supported) != 0);
        if (sim.state.bodyStates[sim.solvedBodies[i]].restTicks < ticksToSleep) island |= Restless;
    }
    for (std::uint32_t i = 0; i < sim.solvedBodies.size(); ++i) {
        solver::BodyState<R>& now = sim.state.bodyStates.write(sim.solvedBodies[i]);
        if ((flags[sim.islands.islandOf(i)] & Restless) != 0) {
            now.flags &= ~std::uint32_t{Cradled};
            continue;
        }
        // No soft body will take back the fall of this last tick.
        if ((now.flags & Cradled) != 0) now.position = sim.caches.bodies[sim.solvedBodies[i]].position;
        now = {now.position, now.rotation, {}, {}, 0, now.flags & ~std::uint32_t{Awake | Deliberate}};
    }
}

}  // namespace

template <Number R>
void updateSleep(Simulation<R>& sim) {
    const PhaseScope phase(sim.profiler, Phase::Sleep);
    if (sim.state.globals().sleep != 0) putIslandsToSleep(sim);
    sim.movers = sim.caches.awake;
    sim.caches.awakeBodiesMoved();
    sim.workers.keepIf(sim.scratch = sim.movers, bodyChecksPerPiece, [&](std::uint32_t body) {
        return (sim.state.bodyStates[body].flags & (Awake | Loaded)) != Awake;
    });
    for (const std::uint32_t body : sim.scratch) {
        if ((sim.state.bodyStates[body].flags & Loaded) != 0) {
            sim.state.bodyStates.write(body).flags &= ~std::uint32_t{Loaded};
            sim.state.loads.write(body) = {};
        }
        sim.caches.bodyMoved(body);
    }
}

template void updateSleep(Simulation<Fixed>&);
template void updateSleep(Simulation<Float>&);

}  // namespace samestep::core
