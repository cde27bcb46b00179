#include "core/src/commands/checks.hpp"
#include "core/src/joints/joints.hpp"
#include "core/src/step/step.hpp"

namespace samestep::core {

namespace {

template <Number R>
void listBodies(Simulation<R>& sim) {
    State<R>& state = sim.state;
    sim.caches.sortAwake();
    sim.problem.bodies.clear();
    sim.solvedBodies.clear();
    for (const std::uint32_t body : sim.caches.awake) {
        if (sim.caches.awakeKinematics > 0 && sim.caches.bodies[body].motion != Motion::Dynamic) continue;
        sim.caches.solverIndices[body] = static_cast<std::uint32_t>(sim.solvedBodies.size());
        solver::Kinetics<R>& kinetics = state.kinetics.write(body);
        const bool loaded = body < state.loads.size() && (kinetics.flags & Loaded) != 0;
        sim.problem.bodies.push_back({&kinetics, &state.dynamics[body], loaded ? &state.loads[body] : nullptr});
        sim.solvedBodies.push_back(body);
    }
}

/// How the surface of `body` drags what touches it at `point`. It neither pushes nor pulls.
template <Number R>
solver::Drive<R> conveyorAt(const State<R>& state, std::uint32_t body, const Vec3<R>& point, const Vec3<R>& normal) {
    const Conveyor<R> conveyor = state.conveyorOf(body);
    const Vec3<R> velocity = conveyor.velocity + cross(conveyor.angularVelocity, point - state.kinetics[body].position);
    return {velocity - normal * dot(velocity, normal), normal * dot(conveyor.angularVelocity, normal)};
}

template <Number R>
solver::Drive<R> driveOf(const Simulation<R>& sim, const Touch<R>& touch) {
    const State<R>& state = sim.state;
    const solver::Manifold<R>& manifold = state.manifolds[touch.manifold];
    const Vec3<R> center = state.kinetics[touch.bodyA].position, normal = fromWords(manifold.normal, 30);
    const Vec3<R> arm = timesPowerOfTwo(fromWords(manifold.centerA, 24), state.dynamics[touch.bodyA].lengthExponent);
    const solver::Drive<R> own = conveyorAt(state, touch.bodyA, center + arm, normal),
                           other = conveyorAt(state, touch.bodyB, center + arm, normal);
    solver::Drive<R> drive{other.velocity - own.velocity, other.angularVelocity - own.angularVelocity};
    drive.velocity -= cross(drive.angularVelocity, arm);
    if (sim.caches.bodies[touch.bodyB].motion == Motion::Kinematic) {
        const solver::Kinetics<R>& mover = state.kinetics[touch.bodyB];
        drive.velocity += mover.velocity + cross(mover.angularVelocity, center - mover.position);
        drive.angularVelocity += mover.angularVelocity;
    }
    return drive;
}

template <Number R>
bool drives(const Caches<R>& caches, const Touch<R>& touch) {
    const BodyCache<R>& b = caches.bodies[touch.bodyB];
    return touch.mayDrive &&
           (caches.bodies[touch.bodyA].hasSurfaceVelocity || b.hasSurfaceVelocity || b.awakeIndex != none);
}

template <Number R>
void listContacts(Simulation<R>& sim) {
    State<R>& state = sim.state;
    solver::Problem<R>& problem = sim.problem;
    problem.contacts.resize(sim.touches.size());
    auto contact = problem.contacts.begin();
    for (const Touch<R>& touch : sim.touches) {
        std::uint32_t drive = none;
        if (drives(sim.caches, touch)) {
            drive = static_cast<std::uint32_t>(problem.drives.size());
            problem.drives.push_back(driveOf(sim, touch));
        }
        *contact++ = {&state.manifolds[touch.manifold],
                      &state.impulses.write(touch.manifold),
                      &state.contacts[touch.pair].rotations,
                      sim.caches.solverIndices[touch.bodyA],
                      sim.caches.solverIndices[touch.bodyB],
                      drive,
                      touch.parting,
                      touch.count,
                      touch.drop};
    }
}

}  // namespace

template <Number R>
void solveIslands(Simulation<R>& sim) {
    {
        const PhaseScope phase(sim.profiler, Phase::Islands);
        const Globals<R>& globals = sim.state.globals();
        sim.problem.settings = {globals.tickRate, globals.gravity, limits::speed, spinLimit(globals.tickRate)};
        sim.problem.drives.clear();
        listBodies(sim);
        listContacts(sim);
        listJoints(sim);
        sim.islands.find(sim.problem);
    }
    const PhaseScope phase(sim.profiler, Phase::Solver);
    sim.solver.solve(sim.problem, sim.islands, *sim.kernels, sim.workers);
}

template void solveIslands(Simulation<Fixed>&);
template void solveIslands(Simulation<Float>&);

}  // namespace samestep::core
