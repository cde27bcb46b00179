// The members of `World` for joints.
#include "core/src/world/run_command.hpp"

namespace samestep {

using core::run;

template <Number R>
JointId World<R>::addJoint(const JointDef<R>& def) {
    return run<&core::addJoint<R>>(*host_, def);
}
template <Number R>
void World<R>::changeJoint(JointId joint, const JointDef<R>& def) {
    run<&core::changeJoint<R>>(*host_, joint, def);
}
template <Number R>
void World<R>::removeJoint(JointId joint) {
    run<&core::removeJoint<R>>(*host_, joint);
}
template <Number R>
void World<R>::setMotor(JointId joint, const Motor<R>& motor) {
    run<&core::setMotor<R>>(*host_, joint, motor);
}
template <Number R>
void World<R>::setAxisMotor(JointId joint, const AxisMotor<R>& motor) {
    run<&core::setAxisMotor<R>>(*host_, joint, motor);
}
template <Number R>
void World<R>::setPoseMotor(JointId joint, const std::optional<PoseMotor<R>>& motor) {
    run<&core::setPoseMotor<R>>(*host_, joint, motor);
}

template <Number R>
bool World<R>::containsJoint(JointId joint) const {
    return host_->reading().state.isAlive(joint);
}

template <Number R>
std::vector<JointId> World<R>::joints() const {
    const auto& records = host_->reading().state.joints;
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
    const core::Simulation<R>& sim = host_->reading();
    const std::uint32_t slot = sim.caches.joints.find(sim.state, name);
    return slot == core::none ? JointId{} : JointId{slot, sim.state.joints[slot].generation};
}

template <Number R>
std::string World<R>::jointName(JointId joint) const {
    const core::State<R>& state = host_->reading().state;
    return state.texts.read(state.joints[checkJoint(state, joint)].name);
}

template <Number R>
JointState<R> World<R>::jointState(JointId joint) const {
    const StrictFloatScope strict;
    const core::State<R>& state = host_->reading().state;
    return stateOfJoint(state, checkJoint(state, joint));
}

#define SAMESTEP_INSTANTIATE(R)                                                        \
    template JointId World<R>::addJoint(const JointDef<R>&);                           \
    template void World<R>::changeJoint(JointId, const JointDef<R>&);                  \
    template void World<R>::removeJoint(JointId);                                      \
    template void World<R>::setMotor(JointId, const Motor<R>&);                        \
    template void World<R>::setAxisMotor(JointId, const AxisMotor<R>&);                \
    template void World<R>::setPoseMotor(JointId, const std::optional<PoseMotor<R>>&); \
    template bool World<R>::containsJoint(JointId) const;                              \
    template std::vector<JointId> World<R>::joints() const;                            \
    template JointId World<R>::findJoint(std::string_view) const;                      \
    template std::string World<R>::jointName(JointId) const;                           \
    template JointState<R> World<R>::jointState(JointId) const;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
