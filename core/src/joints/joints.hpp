// Joints as the rest of the core needs them.
#pragma once

#include "core/src/simulation.hpp"

namespace samestep::core {

// joint_commands.cpp
template <Number R>
JointId addJoint(Simulation<R>& sim, const JointDef<R>& def);
template <Number R>
void changeJoint(Simulation<R>& sim, JointId id, const JointDef<R>& def);
template <Number R>
void removeJoint(Simulation<R>& sim, JointId id);
template <Number R>
void setMotor(Simulation<R>& sim, JointId id, const Motor<R>& motor);
template <Number R>
void setAxisMotor(Simulation<R>& sim, JointId id, const AxisMotor<R>& motor);
template <Number R>
void setPoseMotor(Simulation<R>& sim, JointId id, const std::optional<PoseMotor<R>>& motor);

/// Returns the joint's slot.
template <Number R>
std::uint32_t checkJoint(const State<R>& state, JointId id);
template <Number R>
void removeJointsOf(Simulation<R>& sim, std::uint32_t body);
/// Wakes whatever is joined to `body`.
template <Number R>
void wakePartners(Simulation<R>& sim, std::uint32_t body);
/// The anchors on `body`, in its frame and in no particular order.
template <Number R>
std::vector<Vec3<R>> anchorsOn(const Simulation<R>& sim, std::uint32_t body);

// joint_step.cpp

/// Wakes all that is joined to what is awake, and brings `JointIndex::active` up to date.
template <Number R>
void findActiveJoints(Simulation<R>& sim);
/// Adds the active joints to `sim.problem`.
template <Number R>
void listJoints(Simulation<R>& sim);
template <Number R>
void breakJoints(Simulation<R>& sim);
/// Whether a joint's motor or moving anchorage is reason for its island to stay awake.
template <Number R>
bool isDriven(const solver::Problem<R>& problem, const solver::ActiveJoint<R>& joint);

// joint_state.cpp

/// Where a frame on `body`, which may be `none`, is in the world.
template <Number R>
Transform<R> frameInWorld(const State<R>& state, std::uint32_t body, const Vec3<R>& anchor, const Quad<R>& frame);
/// The force and the torque of the last step in which the joint was awake.
template <Number R>
std::array<Vec3<R>, 2> reactionOf(const State<R>& state, std::uint32_t joint);
template <Number R>
JointState<R> stateOfJoint(const State<R>& state, std::uint32_t joint);

template <Number R>
bool jointKeepsApart(const Simulation<R>& sim, std::uint32_t first, std::uint32_t second) {
    const JointIndex& index = sim.caches.joints;
    if (!index.anyOn(first) || !index.anyOn(second)) return false;
    // What is not dynamic may hold thousands of joints.
    if (sim.caches.bodies[first].motion != Motion::Dynamic) std::swap(first, second);
    bool apart = false;
    index.forEachOn(first, [&](std::uint32_t slot) {
        const JointRecord<R>& joint = sim.state.joints[slot];
        apart = apart || ((joint.a == second || joint.b == second) && joint.collideConnected == 0 && joint.broken == 0);
    });
    return apart;
}

}  // namespace samestep::core
