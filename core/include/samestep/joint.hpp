// Joints. Each holds a frame on `body` in some relation to a frame on `connectedBody`; its axis is their X.
#pragma once

#include <samestep/body.hpp>

#include <optional>
#include <string>
#include <vector>

namespace samestep {

using JointId = Handle<struct JointTag>;

enum class JointType : std::uint8_t {
    Fixed,
    Point,
    /// A rod, or with `limits` a rope.
    Distance,
    Hinge,
    Slider,
    /// A point joint that bounds the swing of its axis and the twist about it.
    Cone,
    /// Pulls the two anchors toward `restLength`.
    Spring,
    /// Free but for its `axisLimits` and `axisMotors`.
    SixDof,
};

/// Metres or radians.
template <Number R>
struct Range {
    R lower, upper;
};

/// A spring in N/m and N·s/m, or their angular likes.
template <Number R>
struct Gains {
    R stiffness, damping;
    /// Whether they give an acceleration rather than a force.
    bool perMass = false;
};

/// A spring by how it would swing, whatever the masses.
template <Number R>
struct Spring {
    /// Hz.
    R frequency = 2;
    /// 1 is critical.
    R damping = 1;
    /// If given, they count instead.
    std::optional<Gains<R>> gains;
};

enum class MotorMode : std::uint8_t { Off, Velocity, Position };

template <Number R>
struct Motor {
    MotorMode mode = MotorMode::Off;
    /// A speed or a place. An angle may lie past a whole turn.
    R target;
    /// N or N·m; no limit if not given.
    std::optional<R> maxForce;
    /// For `Position`: what pulls toward the target, and the speed that its damping aims at.
    Spring<R> spring;
    R targetVelocity;
};

/// Turns a cone or six-axis joint toward a rotation of the body's frame within the connected one.
template <Number R>
struct PoseMotor {
    Quat<R> target;
    Spring<R> spring;
    /// N·m about each axis; no limit if not given.
    std::optional<R> maxTorque;
};

/// Bounds the travel along one axis of the connected frame, or the distance from the third axis, or from the origin.
/// If `angular`: the twist about one axis, or the swing of the third, or the whole angle.
/// Equal bounds lock the axes, or with a spring make them sprung.
template <Number R>
struct AxisLimit {
    bool angular = false;
    Axes axes;
    Range<R> range;
    std::optional<Spring<R>> spring;
};

template <Number R>
struct AxisMotor {
    bool angular = false;
    /// 0 to 2.
    std::uint32_t axis = 0;
    Motor<R> motor;
};

/// Each in its own body's frame, or in the world's.
template <Number R>
struct JointFrames {
    Transform<R> onBody, onConnected;
};

/// A member that the type has no use for must be left as it is.
template <Number R>
struct JointDef {
    /// Unique among joints, or empty.
    std::string name;
    JointType type = JointType::Point;
    /// An empty handle is the world.
    BodyId body, connectedBody;

    /// In the world, with the bodies as they are now. The default is the origin of `body`.
    std::optional<Vec3<R>> anchor;
    /// Where the connected frame is, if not at `anchor`: the other end of a rope or spring.
    std::optional<Vec3<R>> connectedAnchor;
    Vec3<R> axis{1, 0, 0};
    /// If given, they count instead of the last three.
    std::optional<JointFrames<R>> frames;

    /// Of a hinge, slider, distance joint or spring. Without them a distance joint keeps its length as placed.
    std::optional<Range<R>> limits;
    /// Makes the limits soft, a cone's too.
    std::optional<Spring<R>> limitSpring;
    /// N·m in a hinge, point or cone joint, N in a slider.
    R friction;
    /// Of a hinge, slider or distance joint.
    Motor<R> motor;

    /// Of a cone.
    R halfAngle = pi<R>;
    std::optional<Range<R>> twistLimits;
    /// Of a point, cone or six-axis joint.
    std::optional<PoseMotor<R>> poseMotor;

    /// Of a spring. The default is the length as placed.
    std::optional<R> restLength;
    Spring<R> spring;

    /// Of a six-axis joint.
    std::vector<AxisLimit<R>> axisLimits;
    std::vector<AxisMotor<R>> axisMotors;

    bool collideConnected = false;
    /// N and N·m; unbreakable if not given.
    std::optional<R> breakForce, breakTorque;
};

template <Number R>
struct JointState {
    JointType type = JointType::Point;
    BodyId body, connectedBody;
    JointFrames<R> frames;
    /// A hinge's angle, which keeps counting past a half turn; a slider's travel; a cone's swing; the whole angle of
    /// a point or fixed joint; else the distance between the anchors.
    R value;
    /// The body's frame as seen from the connected one.
    Transform<R> relative;
    /// What the joint did to `body` in its last step, along the world's axes and about the anchor. Saturates.
    Vec3<R> force, torque;
    /// A broken joint does nothing, and stays until it is removed.
    bool broken = false;
};

}  // namespace samestep
