// What a vehicle was given stays apart from what changes at every tick, which keeps snapshots small.
#pragma once

#include <samestep/vehicle.hpp>

#include "core/src/store/text.hpp"
#include "solver/src/dynamics/wheel_records.hpp"

namespace samestep::core {

inline constexpr std::uint32_t mostGears = 8, mostTorquePoints = 8;

/// See `VehicleDef` and `EngineDef`.
template <Number R>
struct VehicleRecord {
    /// `body` is `none` in a free record.
    std::uint32_t serial = 0, name = none, body = none, firstWheel = none;
    /// Without an engine there are no gears.
    std::uint32_t wheelCount = 0, tracked = 0, gearCount = 0, pointCount = 0;
    /// Unit vectors at right angles.
    Vec3<R> forward, up;
    R ackermann;
    std::array<R, mostTorquePoints> rpms{}, torques{};
    std::array<R, mostGears> gears{};
    R reverseGear, finalDrive, shiftUpRpm, shiftDownRpm, shiftTime;

    constexpr void describe(auto& field) const {
        field("serial", serial)("name", name)("body", body)("firstWheel", firstWheel)("wheelCount", wheelCount);
        field("tracked", tracked)("gearCount", gearCount)("pointCount", pointCount)("forward", forward)("up", up);
        field("ackermann", ackermann)("rpms", rpms)("torques", torques)("gears", gears)("reverseGear", reverseGear);
        field("finalDrive", finalDrive)("shiftUpRpm", shiftUpRpm)("shiftDownRpm", shiftDownRpm)("shiftTime", shiftTime);
    }
};

template <Number R>
struct VehicleControls {
    R throttle, brake, steer, handbrake;
    std::int32_t gear = 0;
    std::uint32_t holdsGear = 0;
    /// Seconds until the gear is in.
    R shifting;
    R rpm;

    DriveInput<R> input() const {
        return {throttle, brake, steer, handbrake, holdsGear != 0 ? std::optional(gear) : std::nullopt};
    }
    constexpr void describe(auto& field) const {
        field("throttle", throttle)("brake", brake)("steer", steer)("handbrake", handbrake)("gear", gear);
        field("holdsGear", holdsGear)("shifting", shifting)("rpm", rpm);
    }
};

/// See `WheelDef` and `AxleDef`.
template <Number R>
struct WheelRecord {
    /// Slots. `vehicle` is `none` in a free record.
    std::uint32_t vehicle = none, next = none;
    /// The other wheel of its axle, counted within the vehicle.
    std::uint32_t partner = none, isLeft = 0;
    Vec3<R> position;
    R radius, width, travel, frequency, damping, friction, mass;
    R maxSteer, driveTorque, brakeTorque, handbrakeTorque;
    solver::Grip<R> forwardGrip, sideGrip;
    R antiRoll, torqueShare, lockingTorque;

    constexpr void describe(auto& field) const {
        field("vehicle", vehicle)("next", next)("partner", partner)("isLeft", isLeft)("position", position);
        field("radius", radius)("width", width)("travel", travel)("frequency", frequency)("damping", damping);
        field("friction", friction)("mass", mass)("maxSteer", maxSteer)("driveTorque", driveTorque);
        field("brakeTorque", brakeTorque)("handbrakeTorque", handbrakeTorque)("forwardGrip", forwardGrip);
        field("sideGrip", sideGrip)("antiRoll", antiRoll)("torqueShare", torqueShare)("lockingTorque", lockingTorque);
    }
};

template <Number R>
struct WheelProgress {
    solver::WheelMotion<R> motion;
    /// How it is steered, as a unit vector: along the vehicle's forward, and to its left.
    R steerCosine = 1, steerSine;
    /// Radians.
    R roll;
    /// The slot of the body that was within its reach in the last step, or `none`. The rest is as in `Party`.
    std::uint32_t ground = none, collider = 0, triangle = noTriangle, material = 0;
    Vec3<R> normal;

    constexpr void describe(auto& field) const {
        field("motion", motion)("steerCosine", steerCosine)("steerSine", steerSine)("roll", roll)("ground", ground);
        field("collider", collider)("triangle", triangle)("material", material)("normal", normal);
    }
};

}  // namespace samestep::core
