#include "core/src/commands/lifetime.hpp"
#include "core/src/joints/joints.hpp"
#include "solver/src/dynamics/tension.hpp"

namespace samestep::core {

namespace {

template <Number R>
solver::Anchorage<R> anchorageOf(const Simulation<R>& sim, std::uint32_t body, const Vec3<R>& anchor) {
    if (body == none) return {{anchor}};
    const solver::Kinetics<R>& now = sim.state.kinetics[body];
    const Vec3<R> arm = anchor - sim.state.dynamics[body].center;
    if (sim.caches.bodies[body].awakeIndex != none) return {now, arm};
    return {{now.position + rotate(now.rotation, arm), now.rotation}};
}

}  // namespace

template <Number R>
void findActiveJoints(Simulation<R>& sim) {
    Caches<R>& caches = sim.caches;
    JointIndex& index = caches.joints;
    if (!index.stale) return;
    const auto isDynamic = [&](std::uint32_t body) {
        return body != none && caches.bodies[body].motion == Motion::Dynamic;
    };
    index.active.clear();
    // The list grows as partners wake.
    for (std::size_t i = 0; i < caches.awake.size(); ++i) {  // NOLINT(modernize-loop-convert)
        const std::uint32_t body = caches.awake[i];
        index.forEachOn(body, [&](std::uint32_t slot) {
            const JointRecord<R>& joint = sim.state.joints[slot];
            const std::uint32_t other = joint.a == body ? joint.b : joint.a;
            if (joint.broken != 0 || (other != none && !caches.bodies[other].present)) return;
            if (isDynamic(other) && caches.bodies[other].awakeIndex == none) wakeBody(sim, other);
            if (isDynamic(body) && (body == joint.b || !isDynamic(other))) index.active.push_back(slot);
        });
    }
    std::sort(index.active.begin(), index.active.end(), [&](std::uint32_t a, std::uint32_t b) {
        return sim.state.joints[a].serial < sim.state.joints[b].serial;
    });
    index.breakable.clear();
    for (const std::uint32_t slot : index.active) {
        const JointRecord<R>& joint = sim.state.joints[slot];
        if (joint.breakForce >= 0 || joint.breakTorque >= 0) index.breakable.push_back(slot);
    }
    index.stale = false;
}

template <Number R>
void listJoints(Simulation<R>& sim) {
    solver::Problem<R>& problem = sim.problem;
    problem.joints.clear();
    problem.anchorages.clear();
    problem.jointRows = sim.state.jointRows.all();
    const auto placeOf = [&](std::uint32_t body) { return body != none ? sim.caches.solverIndices[body] : none; };
    for (const std::uint32_t slot : sim.caches.joints.active) {
        const JointRecord<R>& joint = sim.state.joints[slot];
        const std::uint32_t a = placeOf(joint.a), b = placeOf(joint.b);
        problem.joints.push_back({&joint.spec, &sim.state.jointImpulses.write(slot), a, b,
                                  static_cast<std::uint32_t>(problem.anchorages.size())});
        if (a == none) problem.anchorages.push_back(anchorageOf(sim, joint.a, joint.spec.anchorA));
        if (b == none) problem.anchorages.push_back(anchorageOf(sim, joint.b, joint.spec.anchorB));
    }
    steadyTautBodies(problem);
}

template <Number R>
void breakJoints(Simulation<R>& sim) {
    State<R>& state = sim.state;
    for (const std::uint32_t slot : sim.caches.joints.breakable) {
        const JointRecord<R>& joint = state.joints[slot];
        const auto exceeds = [](const Vec3<R>& reaction, R limit) { return limit >= 0 && length(reaction) > limit; };
        const std::array<Vec3<R>, 2> reaction = reactionOf(state, slot);
        if (!exceeds(reaction[0], joint.breakForce) && !exceeds(reaction[1], joint.breakTorque)) continue;
        state.joints.write(slot).broken = 1;
        sim.caches.joints.stale = true;
        sim.events.push_back({.type = EventType::JointBreak,
                              .a = state.partyOfBody(joint.b),
                              .b = state.partyOfBody(joint.a),
                              .point = frameInWorld(state, joint.b, joint.spec.anchorB, joint.spec.frameB).position,
                              .joint = {slot, joint.generation}});
    }
}

template <Number R>
bool isDriven(const solver::Problem<R>& problem, const solver::ActiveJoint<R>& joint) {
    if (joint.a == none || joint.b == none) {
        const solver::Kinetics<R>& anchorage = problem.anchorages[joint.anchorage].kinetics;
        if (anchorage.velocity != Vec3<R>{} || anchorage.angularVelocity != Vec3<R>{}) return true;
    }
    for (std::uint32_t row = joint.spec->firstRow; row != none; row = problem.jointRows[row].next) {
        if (problem.jointRows[row].velocity != 0) return true;
    }
    return false;
}

#define SAMESTEP_INSTANTIATE(R)                     \
    template void findActiveJoints(Simulation<R>&); \
    template void listJoints(Simulation<R>&);       \
    template void breakJoints(Simulation<R>&);      \
    template bool isDriven(const solver::Problem<R>&, const solver::ActiveJoint<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
