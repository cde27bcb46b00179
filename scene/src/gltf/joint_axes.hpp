// The limits and drives of a glTF joint, as those of a `sixDof` joint.
#pragma once

#include "scene/src/gltf/physics.hpp"

namespace samestep::scene {

class JointAxes {
public:
    /// `index` is a place in "physicsJoints". `mirror` is -1 for each axis along which the joint's frames are mirrored.
    JointAxes(Asset& asset, Value index, const Vec3<Float>& mirror);

    /// Drives on one axis add up, and a joint has one motor on an axis. Those that cannot be summed into one motor,
    /// because of a force limit or different modes, need further joints between the same bodies.
    std::size_t jointCount() const;
    /// Adds the keys "axisLimits" and "axisMotors". Joint 0 has all the limits.
    void write(std::size_t joint, JsonWriter& json) const;

private:
    struct Drive {
        /// The joint that has its motor.
        std::size_t joint;
        bool angular;
        std::size_t axis;
        bool perMass;
        Float stiffness, damping, target, targetVelocity;
        std::optional<Float> maxForce;
    };

    void addDrive(Value source);
    void writeLimit(Value limit, JsonWriter& json) const;
    /// Whether the mirror reverses travel along that axis, or rotation about it.
    bool isReversed(bool angular, std::size_t axis) const;

    Value limits_;
    Vec3<Float> mirror_;
    std::vector<Drive> drives_;
};

}  // namespace samestep::scene
