// The members of `World` for joints.
#pragma once

#include "core/src/world/members.hpp"

namespace samestep {

template <Number R>
JointId World<R>::addJoint(const JointDef<R>& def) {
    return run<&JointCommands<R>::addJoint>(*host_, def);
}
template <Number R>
void World<R>::changeJoint(JointId joint, const JointDef<R>& def) {
    run<&JointCommands<R>::changeJoint>(*host_, joint, def);
}
template <Number R>
void World<R>::removeJoint(JointId joint) {
    run<&JointCommands<R>::removeJoint>(*host_, joint);
}
template <Number R>
void World<R>::setMotor(JointId joint, const Motor<R>& motor) {
    run<&JointCommands<R>::setMotor>(*host_, joint, motor);
}
template <Number R>
void World<R>::setAxisMotor(JointId joint, const AxisMotor<R>& motor) {
    run<&JointCommands<R>::setAxisMotor>(*host_, joint, motor);
}
template <Number R>
void World<R>::setPoseMotor(JointId joint, const std::optional<PoseMotor<R>>& motor) {
    run<&JointCommands<R>::setPoseMotor>(*host_, joint, motor);
}

template <Number R>
bool World<R>::containsJoint(JointId joint) const {
    return readFeature<Joints<R>>(*host_).isAlive(joint);
}

template <Number R>
std::vector<JointId> World<R>::joints() const {
    const auto& records = readFeature<Joints<R>>(*host_).records;
    std::vector<JointId> found;
    for (std::uint32_t slot = 0; slot < records.size(); ++slot) {
        if (records[slot].alive != 0) found.push_back({slot, records[slot].generation});
    }
    std::sort(found.begin(), found.end(),
              [&](JointId a, JointId b) { return records[a.index].serial < records[b.index].serial; });
    return found;
}

template <Number R>
JointId World<R>::findJoint(std::string_view name) const {
    const auto& feature = readFeature<Joints<R>>(*host_);
    const std::uint32_t slot = feature.find(name);
    return slot == none ? JointId{} : JointId{slot, feature.records[slot].generation};
}

template <Number R>
std::string World<R>::jointName(JointId joint) const {
    const auto& feature = readFeature<Joints<R>>(*host_);
    return feature.sim.state.texts.read(feature.records[checkJoint(feature, joint)].name);
}

template <Number R>
JointState<R> World<R>::jointState(JointId joint) const {
    const StrictFloatScope strict;
    const auto& feature = readFeature<Joints<R>>(*host_);
    return stateOfJoint(feature, checkJoint(feature, joint));
}

}  // namespace samestep
