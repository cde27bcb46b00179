// Joints as state. Every type is the same few kinds of row: what is measured between two frames, and what is done
// about it. Frame A is the connected body's, and a measure is of B within A.
#pragma once

#include "math/src/lanes/word.hpp"

#include <bit>

namespace samestep::solver {

inline constexpr int maxJointRows = 16;

/// Those that need an axis take the row's.
enum class Measure : std::uint8_t {
    /// From anchor to anchor: along the world's axis, along A's, from A's axis, and in all.
    Offset,
    Travel,
    Radius,
    Distance,
    /// About the axis, after the swing is taken out.
    Twist,
    /// Between the two frames' axes.
    Swing,
    /// Of the whole rotation.
    Angle,
    /// The two components of the swing, in the order of the axes that follow.
    FirstTilt,
    SecondTilt,
    /// A component of the rotation, and of that from the joint's target. Good for aiming at zero only.
    Misalignment,
    PoseError,
};

constexpr bool isAngular(Measure measure) { return measure >= Measure::Twist; }

/// In the order in which rows are solved: a limit has the last word. A servo is a spring that is a motor.
enum class Behaviour : std::uint8_t { Lock, Friction, Motor, Servo, Spring, SoftLimit, Limit };

enum class SpringUnits : std::uint8_t { Acceleration, Force };

/// A row with values of its own. Locks at zero need none and are bits in the joint.
template <Number R>
struct JointRow {
    std::uint32_t next = 0xffffffff;
    Measure measure = Measure::Offset;
    std::uint8_t axis = 0;
    Behaviour behaviour = Behaviour::Lock;
    SpringUnits units = SpringUnits::Acceleration;
    /// A limit's bounds. A lock and a spring aim at `lower`.
    R lower, upper;
    R velocity;
    R stiffness, damping;
    /// Negative for no limit.
    R maxForce = -1;

    constexpr void describe(auto& field) const {
        field("next", next)("measure", measure)("axis", axis)("behaviour", behaviour)("units", units);
        field("lower", lower)("upper", upper)("velocity", velocity)("stiffness", stiffness)("damping", damping)(
            "maxForce", maxForce);
    }
};

template <Number R>
struct JointSpec {
    /// In each body's own frame, or the world's.
    Vec3<R> anchorA, anchorB;
    Quad<R> frameA{}, frameB{};
    /// See `Measure::PoseError`.
    Quad<R> target{};
    std::uint32_t firstRow = 0xffffffff;
    /// One bit for each axis.
    std::uint32_t lockedLinear = 0, lockedAngular = 0;
    std::uint32_t rowCount = 0;

    /// The axis that is left if two are locked, and -1 if not. The angle about it keeps counting past a half turn.
    constexpr int hingeAxis() const { return std::popcount(lockedAngular) == 2 ? std::countr_one(lockedAngular) : -1; }

    constexpr void describe(auto& field) const {
        field("anchorA", anchorA)("anchorB", anchorB)("frameA", frameA)("frameB", frameB)("target", target);
        field("firstRow", firstRow)("lockedLinear", lockedLinear)("lockedAngular", lockedAngular)("rowCount", rowCount);
    }
};

/// What a step changes of a joint. The impulses are speeds, as in `Impulses`.
template <Number R>
struct JointImpulses {
    std::array<Word<R>, maxJointRows> rows{};
    /// On B, as means over the tick's sub-steps.
    Triple<R> linear{};
    std::int32_t blockExponent = 0;
    /// Divided by the joint's radius, which is two to the power of `radiusExponent`.
    Triple<R> angular{};
    std::int32_t radiusExponent = 0;
    /// About the hinge axis, with all its turns.
    R angle;

    constexpr void describe(auto& field) const {
        field("rows", rows)("linear", linear)("drop", blockExponent)("angular", angular)(
            "radiusExponent", radiusExponent)("value", angle);
    }
};

}  // namespace samestep::solver
