#include "core/src/commands/checks.hpp"
#include "core/src/joints/joints.hpp"
#include "core/src/step/step.hpp"
#include "math/src/prefetch.hpp"

namespace samestep::core {

namespace {

template <Number R>
void listBodies(Simulation<R>& sim) {
    State<R>& state = sim.state;
    sim.caches.sortAwake();
    sim.problem.bodies.clear();
    sim.solvedBodies.clear();
    for (const std::uint32_t body : sim.caches.awake) {
        BodyCache<R>& cache = sim.caches.bodies[body];
        if (cache.motion != Motion::Dynamic) continue;
        // Seldom changed, and a write would take the line out of the other threads' caches.
        const auto index = static_cast<std::uint32_t>(sim.solvedBodies.size());
        if (cache.solverIndex != index) cache.solverIndex = index;
        solver::Kinetics<R>& kinetics = state.kinetics.write(body);
        sim.problem.bodies.push_back(
            {&kinetics, &state.dynamics[body], (kinetics.flags & Loaded) != 0 ? &state.loads[body] : nullptr});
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
void listContacts(Simulation<R>& sim) {
    constexpr std::uint32_t contactsPerPiece = 1024, ahead = 16;
    State<R>& state = sim.state;
    solver::Problem<R>& problem = sim.problem;
    const auto count = static_cast<std::uint32_t>(sim.touches.size());
    problem.contacts.resize(count);
    // Only one thread may note pages.
    for (const Touch<R>& touch : sim.touches) state.impulses.write(touch.manifold);
    std::atomic<bool> anyDriven{false};
    sim.workers.split(count, contactsPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
        for (std::uint32_t i = begin; i < end; ++i) {
            const Touch<R>& touch = sim.touches[i];
            const BodyCache<R>& a = sim.caches.bodies[touch.bodyA];
            const BodyCache<R>& b = sim.caches.bodies[touch.bodyB];
            if (i + ahead < end) prefetch(&sim.caches.bodies[sim.touches[i + ahead].bodyB]);
            const bool driven =
                a.hasSurfaceVelocity || b.hasSurfaceVelocity || (b.motion == Motion::Kinematic && b.awakeIndex != none);
            if (driven) anyDriven.store(true, std::memory_order_relaxed);
            problem.contacts[i] = {&state.manifolds[touch.manifold],
                                   &state.impulses.write(touch.manifold),
                                   &state.contacts[touch.pair].rotations,
                                   a.solverIndex,
                                   b.solverIndex,
                                   driven ? 0 : none,
                                   touch.parting,
                                   touch.count,
                                   touch.drop};
        }
    });
    if (!anyDriven) return;
    for (std::uint32_t i = 0; i < count; ++i) {
        if (problem.contacts[i].drive == none) continue;
        problem.contacts[i].drive = static_cast<std::uint32_t>(problem.drives.size());
        problem.drives.push_back(driveOf(sim, sim.touches[i]));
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
