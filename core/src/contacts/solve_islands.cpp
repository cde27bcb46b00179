#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/contacts/feature.hpp"
#include "core/src/contacts/stages.hpp"
#include "solver/src/dynamics/tension.hpp"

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
        solver::BodyState<R>& bodyState = state.bodyStates.write(body);
        const bool loaded = body < state.loads.size() && (bodyState.flags & Loaded) != 0;
        sim.problem.bodies.push_back({&bodyState, &state.massProperties[body], loaded ? &state.loads[body] : nullptr});
        sim.solvedBodies.push_back(body);
    }
}

/// How the surface of `body` drags what touches it at `point`. It neither pushes nor pulls.
template <Number R>
solver::Drive<R> conveyorAt(const State<R>& state, std::uint32_t body, const Vec3<R>& point, const Vec3<R>& normal) {
    const Conveyor<R> conveyor = state.conveyorOf(body);
    const Vec3<R> velocity =
        conveyor.velocity + cross(conveyor.angularVelocity, point - state.bodyStates[body].position);
    return {velocity - normal * dot(velocity, normal), normal * dot(conveyor.angularVelocity, normal)};
}

template <Number R>
solver::Drive<R> driveOf(const Simulation<R>& sim, const ActiveManifold<R>& active) {
    const State<R>& state = sim.state;
    const solver::Manifold<R>& manifold = sim.manifolds[active.manifold];
    const Vec3<R> center = state.bodyStates[active.bodyA].position, normal = fromWords(manifold.normal, 30);
    const Vec3<R> arm =
        timesPowerOfTwo(fromWords(manifold.centerA, 24), state.massProperties[active.bodyA].lengthExponent);
    const solver::Drive<R> own = conveyorAt(state, active.bodyA, center + arm, normal),
                           other = conveyorAt(state, active.bodyB, center + arm, normal);
    solver::Drive<R> drive{other.velocity - own.velocity, other.angularVelocity - own.angularVelocity};
    drive.velocity -= cross(drive.angularVelocity, arm);
    if (active.surfaceVelocity != none) {
        const Vec3<R>& drag = sim.surfaceVelocities[active.surfaceVelocity];
        drive.velocity += drag - normal * dot(drag, normal);
    }
    if (sim.caches.bodies[active.bodyB].motion == Motion::Kinematic) {
        const solver::BodyState<R>& mover = state.bodyStates[active.bodyB];
        drive.velocity += mover.velocity + cross(mover.angularVelocity, center - mover.position);
        drive.angularVelocity += mover.angularVelocity;
    }
    return drive;
}

template <Number R>
bool drives(const Caches<R>& caches, const ActiveManifold<R>& active) {
    const BodyCache<R>& b = caches.bodies[active.bodyB];
    return active.mayDrive && (active.surfaceVelocity != none || caches.bodies[active.bodyA].hasSurfaceVelocity ||
                               b.hasSurfaceVelocity || b.awakeIndex != none);
}

template <Number R>
void listContacts(Simulation<R>& sim) {
    solver::Problem<R>& problem = sim.problem;
    problem.contacts.resize(sim.activeManifolds.size());
    auto contact = problem.contacts.begin();
    for (const ActiveManifold<R>& active : sim.activeManifolds) {
        std::uint32_t drive = none;
        if (drives(sim.caches, active)) {
            drive = static_cast<std::uint32_t>(problem.drives.size());
            problem.drives.push_back(driveOf(sim, active));
        }
        *contact++ = {&sim.manifolds[active.manifold],
                      &sim.impulses.write(active.manifold),
                      &sim.contacts[active.pair].rotations,
                      sim.caches.solverIndices[active.bodyA],
                      sim.caches.solverIndices[active.bodyB],
                      drive,
                      active.separationChange,
                      active.separation,
                      active.count,
                      active.impulseExponent};
    }
}

/// The floors and the cap of the `subSteps` capability, each rounded to a power of two that keeps to it.
template <Number R>
void boundSubSteps(Simulation<R>& sim) {
    solver::Problem<R>& problem = sim.problem;
    problem.floors.clear();
    if (!mayScale(sim.state, Stock::SubSteps)) return;
    problem.settings.highestLevel =
        static_cast<int>(std::bit_width(countAt(sim, stock::mostSubSteps) / solver::fewestSubSteps)) - 1;
    for (std::uint32_t i = 0; i < sim.solvedBodies.size(); ++i) {
        const std::uint32_t least = countAt(sim, stock::leastSubSteps, valueContextOf(sim.state, sim.solvedBodies[i]));
        const auto level = static_cast<int>(std::bit_width((least - 1) / solver::fewestSubSteps));
        if (level > 0) problem.floors.push_back({i, level});
    }
}

}  // namespace

template <Number R>
void solveIslands(Simulation<R>& sim) {
    {
        const PhaseScope phase(sim.profiler, Phase::Islands);
        const Globals<R>& globals = sim.state.globals();
        sim.problem.settings = {globals.tickRate, globals.gravity, limits::speed, limits::spin};
        sim.problem.drives.clear();
        sim.problem.joints.clear();
        sim.problem.fixedEnds.clear();
        sim.problem.vehicles.clear();
        sim.problem.wheels.clear();
        sim.problem.wheelMotions.clear();
        listBodies(sim);
        listContacts(sim);
        for (Feature<R>* feature : sim.features) feature->addConstraints();
        boundSubSteps(sim);
        sim.islands.find(sim.problem);
        if (sim.reuse.isOn()) sim.reuse.findIslands(sim);
        sim.subStepChooser.choose(sim.problem, sim.islands);
        sim.islands.makeGroups(sim.problem);
        addGeometricStiffness(sim.problem, sim.islands);
    }
    const PhaseScope phase(sim.profiler, Phase::Solver);
    sim.energyGuard.begin(sim.problem, sim.islands);
    sim.solver.solve(sim.problem, sim.islands, *sim.kernels, sim.workers);
    sim.energyGuard.end(sim.problem, sim.islands);
    if (sim.reuse.isOn()) sim.reuse.exchangeIslands(sim);
}

template void solveIslands(Simulation<Fixed>&);
template void solveIslands(Simulation<Float>&);

}  // namespace samestep::core
