// From a joint's definition to the rows that the solver knows. These check what they are given.
#pragma once

#include "core/src/features/joints/record.hpp"

#include <vector>

namespace samestep::core {

/// Of a limit or a target, in metres or radians.
inline constexpr int farthestJointValue = 1'000'000;

/// A joint's record and rows while they are being made or changed.
template <Number R>
struct JointDraft {
    JointRecord<R> record;
    std::vector<solver::JointRow<R>> rows;
};

/// All but the bodies, the frames and the name. `placedLength` is the distance between the anchors.
template <Number R>
void draftJoint(const JointDef<R>& def, R placedLength, JointDraft<R>& draft);

/// Each of these replaces what the joint had of the kind.
template <Number R>
void draftMotor(const Motor<R>& motor, JointDraft<R>& draft);
template <Number R>
void draftAxisMotor(const AxisMotor<R>& motor, JointDraft<R>& draft);
template <Number R>
void draftPoseMotor(const std::optional<PoseMotor<R>>& motor, JointDraft<R>& draft);

/// Puts the rows in the solver's order and counts them.
template <Number R>
void finishDraft(JointDraft<R>& draft);

}  // namespace samestep::core
