#include "core/src/bodies/lifetime.hpp"
#include "core/src/features/joints/joints.hpp"

namespace samestep::core {

namespace {

template <Number R>
solver::FixedEnd<R> fixedEndOf(const Simulation<R>& sim, std::uint32_t body, const Vec3<R>& anchor) {
    if (body == none) return {{anchor}};
    const solver::BodyState<R>& now = sim.state.bodyStates[body];
    const Vec3<R> arm = anchor - sim.state.massProperties[body].center;
    if (sim.caches.bodies[body].awakeIndex != none) return {now, arm};
    return {{now.position + rotate(now.rotation, arm), now.rotation}};
}

}  // namespace

template <Number R>
void findActiveJoints(Joints<R>& joints) {
    Caches<R>& caches = joints.sim.caches;
    if (!caches.connections.changed) return;
    const auto isDynamic = [&](std::uint32_t body) {
        return body != none && caches.bodies[body].motion == Motion::Dynamic;
    };
    joints.active.clear();
    // The list grows as partners wake.
    for (std::size_t i = 0; i < caches.awake.size(); ++i) {  // NOLINT(modernize-loop-convert)
        const std::uint32_t body = caches.awake[i];
        caches.connections.forEachOn(body, [&](std::uint32_t slot) {
            const JointRecord<R>& joint = joints.records[slot];
            const std::uint32_t other = joint.a == body ? joint.b : joint.a;
            if (joint.broken != 0 || (other != none && !caches.bodies[other].present)) return;
            if (isDynamic(other) && caches.bodies[other].awakeIndex == none) wakeBody(joints.sim, other);
            if (isDynamic(body) && (body == joint.b || !isDynamic(other))) joints.active.push_back(slot);
        });
    }
    std::sort(joints.active.begin(), joints.active.end(),
              [&](std::uint32_t a, std::uint32_t b) { return joints.records[a].serial < joints.records[b].serial; });
    joints.breakable.clear();
    for (const std::uint32_t slot : joints.active) {
        const JointRecord<R>& joint = joints.records[slot];
        if (joint.breakForce >= 0 || joint.breakTorque >= 0) joints.breakable.push_back(slot);
    }
    caches.connections.changed = false;
}

template <Number R>
void listJoints(Joints<R>& joints) {
    Simulation<R>& sim = joints.sim;
    solver::Problem<R>& problem = sim.problem;

    problem.jointRows = joints.rows.all();
    const auto placeOf = [&](std::uint32_t body) { return body != none ? sim.caches.solverIndices[body] : none; };
    for (const std::uint32_t slot : joints.active) {
        const JointRecord<R>& joint = joints.records[slot];
        const std::uint32_t a = placeOf(joint.a), b = placeOf(joint.b);
        problem.joints.push_back(
            {&joint.spec, &joints.impulses.write(slot), a, b, static_cast<std::uint32_t>(problem.fixedEnds.size())});
        if (a == none) problem.fixedEnds.push_back(fixedEndOf(sim, joint.a, joint.spec.anchorA));
        if (b == none) problem.fixedEnds.push_back(fixedEndOf(sim, joint.b, joint.spec.anchorB));
    }
}

template <Number R>
void breakJoints(Joints<R>& joints) {
    State<R>& state = joints.sim.state;
    for (const std::uint32_t slot : joints.breakable) {
        const JointRecord<R>& joint = joints.records[slot];
        const auto exceeds = [](const Vec3<R>& reaction, R limit) { return limit >= 0 && length(reaction) > limit; };
        const std::array<Vec3<R>, 2> reaction = reactionOf(joints, slot);
        if (!exceeds(reaction[0], joint.breakForce) && !exceeds(reaction[1], joint.breakTorque)) continue;
        joints.records.write(slot).broken = 1;
        joints.reindex(slot);
        joints.sim.events.push_back(
            {.type = EventType::JointBreak,
             .a = state.partyOfBody(joint.b),
             .b = state.partyOfBody(joint.a),
             .point = frameInWorld(state, joint.b, joint.spec.anchorB, joint.spec.frameB).position,
             .joint = {slot, joint.generation}});
    }
}

#define SAMESTEP_INSTANTIATE(R)                 \
    template void findActiveJoints(Joints<R>&); \
    template void listJoints(Joints<R>&);       \
    template void breakJoints(Joints<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
