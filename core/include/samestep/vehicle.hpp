// Vehicles: a dynamic body on sprung wheels. See docs/vehicles.md.
#pragma once

#include <samestep/events.hpp>

#include <optional>
#include <string>
#include <vector>

namespace samestep {

/// Names a vehicle.
using VehicleId = Handle<struct VehicleTag>;

/// How a tyre's grip depends on its slip: it rises from none to all at `peak`, and falls to `slidingGrip` at `slide`.
template <Number R>
struct SlipCurve {
    /// The speed of slipping over that of rolling. Sideways, that is the tangent of the slip angle.
    R peak = R(0.1), slide = R(0.5);
    /// A share of the friction, from 0 to 1.
    R slidingGrip = R(0.9);
};

/// A wheel with its suspension and its tyre.
template <Number R>
struct WheelDef {
    /// Of the hub in the body's frame, with the suspension fully compressed.
    Vec3<R> position;
    /// In metres.
    R radius = R(0.35);
    /// How far the hub hangs below `position` when its spring is slack.
    R travel = R(0.3);
    /// Hz, of the spring under an equal share of the body's mass.
    R frequency = R(1.5);
    /// 1 is critical.
    R damping = R(0.6);
    /// Is combined with the ground's as a material's is.
    R friction = 1;
    /// kg. It gives the spin the inertia of a disc, and adds no weight.
    R mass = 20;
    /// Radians at full input. A negative one steers the other way, as at the rear.
    R maxSteer = 0;
    /// N·m at full input. `driveTorque` comes on top of an engine's.
    R driveTorque = 0, brakeTorque = 0, handbrakeTorque = 0;
    /// With a width the ground is found by casting a cylinder, which rolls over gaps and kerbs. Without, by a ray.
    R width = 0;
    /// Along the wheel and across it. The two share the friction.
    SlipCurve<R> forwardSlip, sideSlip;
};

/// Two wheels that are linked by an anti-roll bar, a differential or both.
template <Number R>
struct AxleDef {
    /// Places in `VehicleDef::wheels`.
    std::uint32_t left = 0, right = 1;
    /// N for each metre by which one is compressed more than the other.
    R antiRoll = 0;
    /// Its share of the engine's torque, from 0 to 1. Each wheel gets half of that.
    R torqueShare = 0;
    /// N·m that the differential passes from the faster wheel to the slower. Zero is an open one.
    R lockingTorque = 0;
};

/// One point of an engine's curve.
template <Number R>
struct TorquePoint {
    /// Turns a minute, and N·m there.
    R rpm, torque;
};

/// An engine with its gearbox.
template <Number R>
struct EngineDef {
    /// 2 to 8 points, by rising speed. The clutch slips below the first, and the last is the limiter.
    std::vector<TorquePoint<R>> curve{{1000, 200}, {4500, 300}, {6500, 240}};
    /// The ratios of 1 to 8 forward gears, from the first.
    std::vector<R> gears{R(3.5), R(2.1), R(1.4), 1, R(0.8)};
    /// Ratios. All gears are multiplied by `finalDrive`.
    R reverseGear = R(3.5), finalDrive = R(3.5);
    /// The automatic gearbox shifts up above the one speed and down below the other.
    R shiftUpRpm = 6000, shiftDownRpm = 2500;
    /// Seconds without torque.
    R shiftTime = R(0.2);
};

/// What `World::addVehicle` takes.
template <Number R>
struct VehicleDef {
    /// Unique among vehicles, or empty.
    std::string name;
    /// The chassis. The wheels meet what its first collider does.
    BodyId body;
    /// 1 to `limits::wheels`.
    std::vector<WheelDef<R>> wheels;
    /// A wheel is on one at most.
    std::vector<AxleDef<R>> axles;
    /// It drives the axles that have a `torqueShare`.
    std::optional<EngineDef<R>> engine;
    /// In the body's frame.
    Vec3<R> forward{1, 0, 0}, up{0, 1, 0};
    /// At 1 all wheels roll round one centre, and at 0 they steer alike.
    R ackermann = 1;
    /// The wheels of each side turn as one track, and it steers by driving the two differently.
    bool tracked = false;
};

/// What a driver does.
template <Number R>
struct DriveInput {
    /// -1 to 1. A negative one reverses.
    R throttle = 0;
    /// 0 to 1.
    R brake = 0;
    /// -1 to 1. A positive one turns counter-clockwise about up.
    R steer = 0;
    /// 0 to 1.
    R handbrake = 0;
    /// Holds a gear: -1 is reverse and 0 neutral. Without one the gearbox is automatic.
    std::optional<std::int32_t> gear;

    /// Compares every member.
    friend bool operator==(const DriveInput&, const DriveInput&) = default;
};

/// A wheel as it is now.
template <Number R>
struct WheelState {
    /// In the world, with its steering and roll. Its axle is along Z.
    Transform<R> pose;
    /// Whether the ground carried it in the last step. A sleeping vehicle keeps all of this.
    bool grounded = false;
    /// What it stands on, where, and the direction out of that.
    Party ground;
    /// In the world.
    Vec3<R> point, normal;
    /// N, along the normal.
    R load;
    /// Metres, from where the spring is slack.
    R compression;
    /// rad/s, positive when it rolls forward.
    R spin;
    /// Radians, counter-clockwise about up.
    R steerAngle;
    /// m/s at which the tread slides over the ground: forward, and to the right.
    R forwardSlip, sideSlip;
};

/// A vehicle as it is now.
template <Number R>
struct VehicleState {
    /// In the order of its definition.
    std::vector<WheelState<R>> wheels;
    /// The last that it was given.
    DriveInput<R> input;
    /// -1 is reverse, and 0 neutral or no engine.
    std::int32_t gear = 0;
    /// Of the engine.
    R rpm;
};

}  // namespace samestep
