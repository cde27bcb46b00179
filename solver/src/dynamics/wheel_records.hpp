// Vehicles as the solver sees them. Forces are divided by the mass of the chassis, which makes them accelerations.
#pragma once

#include <samestep/vector.hpp>

#include <cstdint>

namespace samestep::solver {

/// What a step changes of a wheel.
template <Number R>
struct WheelMotion {
    /// m/s of the tread about the hub, positive when it rolls forward.
    R treadSpeed;
    /// The ground's push in the last sub-step, to start the next tick from.
    R normal, forward, side;
    /// The mean of `normal` over the tick.
    R load;
    /// m/s of the tread over the ground.
    R forwardSlip, sideSlip;
    /// How far the spring is compressed at the end of the tick.
    R compression;

    constexpr void describe(auto& field) const {
        field("treadSpeed", treadSpeed)("normal", normal)("forward", forward)("side", side)("load", load);
        field("forwardSlip", forwardSlip)("sideSlip", sideSlip)("compression", compression);
    }
};

/// See the public `SlipCurve`.
template <Number R>
struct Grip {
    R peak, slide, slidingGrip;

    constexpr void describe(auto& field) const { field("peak", peak)("slide", slide)("slidingGrip", slidingGrip); }
};

/// A wheel in one tick. It has no padding, so that it can be hashed as it is.
template <Number R>
struct ActiveWheel {
    /// Whether there is ground within its reach in this tick. If not, only its spin is solved.
    std::uint32_t hasGround = 0;
    /// A place in `Problem::bodies`, or `none` for ground that is not dynamic.
    std::uint32_t ground;
    /// The other wheel of its axle, counted within the vehicle, or `none`.
    std::uint32_t partner;
    /// 1 or 2 for the wheels that turn as one track.
    std::uint32_t track = 0;

    /// Unit vectors: out of the ground, and along it the way that the wheel rolls.
    Vec3<R> normal, forward;
    /// From the two centres of mass to the contact.
    Vec3<R> arm, groundArm;
    /// Of the ground's surface, beyond what the solver has of it: a kinematic body's or a conveyor's.
    Vec3<R> groundVelocity;
    /// Metres of compression for each metre along the normal.
    R leverage = 1;
    /// Negative while the wheel hangs above the ground.
    R compression, travel;
    R stiffness, damping, antiRoll;

    /// How much more easily a force at the tread changes its speed than that of the chassis.
    R mobility;
    /// As forces at the tread.
    R drive, brake, lock;
    /// The drive cuts out at this tread speed.
    R topSpeed;
    R friction, rollingResistance;
    Grip<R> forwardGrip, sideGrip;
};

struct ActiveVehicle {
    /// A place in `Problem::bodies`, and a range of `Problem::wheels`.
    std::uint32_t body, firstWheel, wheelCount;
};

}  // namespace samestep::solver
