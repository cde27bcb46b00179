#pragma once

#include "scene/src/body_names.hpp"

namespace samestep::scene {

/// A joint's definition with its bodies by name, to be found in whichever world it is added to.
template <Number R>
class JointEntry {
public:
    JointEntry(Value value, const BodyNames& bodies);

    /// Does nothing if a body is not there, unless it is `required`.
    void addTo(World<R>& world, bool required) const;

private:
    Value source_;
    JointDef<R> def_;
    BodySelector body_;
    std::optional<BodySelector> connectedBody_;
};

/// All keys of a joint but its name and bodies.
template <Number R>
JointDef<R> readJointSettings(Object& keys);
template <Number R>
Motor<R> readMotor(Value value);
template <Number R>
AxisMotor<R> readAxisMotor(Object& keys);
template <Number R>
std::optional<PoseMotor<R>> readPoseMotor(Value value);

}  // namespace samestep::scene
