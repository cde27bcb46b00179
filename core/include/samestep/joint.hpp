// Joints. Each holds a frame on `body` in some relation to a frame on `connectedBody`; its axis is their X.
#pragma once

#include <samestep/body.hpp>

#include <optional>
#include <string>
#include <vector>

namespace samestep {

/// A joint that `World::addJoint` made.
using JointId = Handle<struct JointTag>;

/// What a joint lets its bodies do. See docs/joints.md.
enum class JointType : std::uint8_t {
    /// Welds the two frames together.
    Fixed,
    /// Holds the anchors together, and lets the bodies turn freely.
    Point,
    /// A rod, or with `limits` a rope.
    Distance,
    /// Turns about its axis alone.
    Hinge,
    /// Moves along its axis alone.
    Slider,
    /// A point joint that bounds the swing of its axis and the twist about it.
    Cone,
    /// Pulls the two anchors toward `restLength`.
    Spring,
    /// Free but for its `axisLimits` and `axisMotors`.
    SixDof,
};

/// The bounds of a limit, in metres or radians.
template <Number R>
struct Range {
    /// Both are included.
    R lower, upper;
};

/// A spring in N/m and N·s/m, or their angular likes.
template <Number R>
struct Gains {
    /// Per unit of stretch, and per unit of speed.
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
    /// If given, they replace `frequency` and `damping`.
    std::optional<Gains<R>> gains;
};

/// What a motor aims at.
enum class MotorMode : std::uint8_t {
    /// It does nothing.
    Off,
    /// It aims at a speed.
    Velocity,
    /// It aims at a place or an angle.
    Position,
};

/// Drives a joint along or about one axis.
template <Number R>
struct Motor {
    /// What `target` means.
    MotorMode mode = MotorMode::Off;
    /// A speed or a place. An angle may lie past a whole turn.
    R target;
    /// N or N·m; no limit if not given.
    std::optional<R> maxForce;
    /// For `Position`: what pulls toward the target.
    Spring<R> spring;
    /// For `Position`: the speed that the spring's damping aims at.
    R targetVelocity;
};

/// Turns a cone or six-axis joint toward a rotation of the body's frame within the connected one.
template <Number R>
struct PoseMotor {
    /// The body's frame within the connected one.
    Quat<R> target;
    /// What pulls toward the target.
    Spring<R> spring;
    /// N·m about each axis; no limit if not given.
    std::optional<R> maxTorque;
};

/// Bounds the travel along one axis of the connected frame, or the distance from the third axis, or from the origin.
/// If `angular`: the twist about one axis, or the swing of the third, or the whole angle.
/// Equal bounds lock the axes, or with a spring make them sprung.
template <Number R>
struct AxisLimit {
    /// Whether it bounds rotation rather than travel.
    bool angular = false;
    /// The axes that it bounds together.
    Axes axes;
    /// What is allowed.
    Range<R> range;
    /// If given, the limit is soft.
    std::optional<Spring<R>> spring;
};

/// A motor on one axis of a six-axis joint.
template <Number R>
struct AxisMotor {
    /// Whether it turns about the axis rather than moves along it.
    bool angular = false;
    /// 0 to 2.
    std::uint32_t axis = 0;
    /// What it does.
    Motor<R> motor;
};

/// Where a joint is fixed. Each is in its own body's frame, or in the world's.
template <Number R>
struct JointFrames {
    /// The frame on `body`, and the one on `connectedBody`.
    Transform<R> onBody, onConnected;
};

/// What `World::addJoint` takes. A member that the type has no use for must be left as it is.
template <Number R>
struct JointDef {
    /// Unique among joints, or empty.
    std::string name;
    /// It decides which of the other members count.
    JointType type = JointType::Point;
    /// An empty handle is the world.
    BodyId body, connectedBody;

    /// In the world, with the bodies as they are now. The default is the origin of `body`.
    std::optional<Vec3<R>> anchor;
    /// Where the connected frame is, if not at `anchor`: the other end of a rope or spring.
    std::optional<Vec3<R>> connectedAnchor;
    /// In the world: what a hinge turns about, a slider moves along and a cone opens around.
    Vec3<R> axis{1, 0, 0};
    /// If given, they replace `anchor`, `connectedAnchor` and `axis`.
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
    /// Of a cone: how far it may turn about its axis.
    std::optional<Range<R>> twistLimits;
    /// Of a point, cone or six-axis joint.
    std::optional<PoseMotor<R>> poseMotor;

    /// Of a spring. The default is the length as placed.
    std::optional<R> restLength;
    /// Of a spring: how it pulls.
    Spring<R> spring;

    /// Of a six-axis joint.
    std::vector<AxisLimit<R>> axisLimits;
    /// Of a six-axis joint.
    std::vector<AxisMotor<R>> axisMotors;

    /// Whether the two bodies still collide.
    bool collideConnected = false;
    /// N and N·m; unbreakable if not given.
    std::optional<R> breakForce, breakTorque;
};

/// A joint as it is now.
template <Number R>
struct JointState {
    /// As it was defined.
    JointType type = JointType::Point;
    /// An empty handle is the world.
    BodyId body, connectedBody;
    /// Where it is fixed on each.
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
