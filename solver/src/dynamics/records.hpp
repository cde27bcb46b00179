// The parts of the state that the solver reads and writes.
//
// Each is plain data without padding, and `describe` lists its fields once for the hash, the encoding and the differ.
// Where words come in fours, lanes load them so; the comments give their fraction bits on the fixed path.
#pragma once

#include "math/src/lanes/word.hpp"

namespace samestep::solver {

/// What a step changes of a body.
template <Number R>
struct BodyState {
    /// Of the centre of mass.
    Vec3<R> position;
    Quat<R> rotation;
    Vec3<R> velocity, angularVelocity;
    /// The solver leaves these two to its caller, but for the upper half of `flags`; see sub_steps.cpp.
    std::uint32_t restTicks = 0, flags = 0;

    constexpr void describe(auto& field) const {
        field("position", position)("rotation", rotation)("velocity", velocity)("angularVelocity", angularVelocity);
        field("restTicks", restTicks)("flags", flags);
    }
};

/// How a body answers to forces. Inertia is kept as radii of gyration k, in units of a length L of the body's own.
template <Number R>
struct MassProperties {
    enum Flag : std::uint32_t {
        LockedX = 1,
        LockedY = 2,
        LockedZ = 4,
        AnyLocked = 7,
        /// The radii differ, so the orientation matters to how it turns.
        Anisotropic = 8,
    };

    R mass = 1;
    /// In the body's frame.
    Vec3<R> center;
    /// From the centre to the farthest point, and the radius of the largest ball in the thinnest part.
    R reach, innerRadius;
    /// How far a turn of one radian can move the surface: `reach`, or zero for a ball.
    R turnReach;
    R gravityFactor = 1, linearDamping, angularDamping;

    /// From the principal axes to the body's. 30 bits.
    Quad<R> principal{};
    /// L / k about each principal axis, or zero if it is locked. At most 16, with 26 bits.
    Triple<R> inverseRadii{};
    std::uint32_t flags = 0;
    /// k / L, or zero if locked. 24 bits.
    Triple<R> radii{};
    /// L is two to this power: the largest not above the least radius, unless the body is slender.
    std::int32_t lengthExponent = 0;
    /// The coefficients of Euler's equations; see bodies-inl.h. 30 bits.
    Triple<R> gyroscopic{};
    /// No radius reaches two to this power.
    std::int32_t radiusExponent = 0;

    constexpr void describe(auto& field) const {
        field("mass", mass)("centerOfMass", center)("reach", reach)("innerRadius", innerRadius)("turnReach", turnReach);
        field("gravityFactor", gravityFactor)("linearDamping", linearDamping)("angularDamping", angularDamping);
        field("principal", principal)("mobility", inverseRadii)("flags", flags)("radii", radii);
        field("lengthExponent", lengthExponent)("gyroscopic", gyroscopic)("radiusExponent", radiusExponent);
    }
};

/// The forces on a body in the coming tick, already divided by its mass.
template <Number R>
struct Load {
    Vec3<R> acceleration, angularAcceleration;

    constexpr void describe(auto& field) const {
        field("acceleration", acceleration)("angularAcceleration", angularAcceleration);
    }
};

/// Up to four points with one normal, as they were when the pair was last collided. Body A is dynamic.
/// Arms run from a centre of mass along the world's axes, in units of that body's L. 24 bits unless noted.
template <Number R>
struct Manifold {
    struct Point {
        Triple<R> armA{};
        /// In metres.
        Word<R> separation = 0;
        Triple<R> armB{};
        /// The distance from the centre of friction, in units of the twist radius.
        Word<R> lever = 0;

        constexpr void describe(auto& field) const {
            field("armA", armA)("separation", separation)("armB", armB)("lever", lever);
        }
    };

    /// From A to B. 30 bits.
    Triple<R> normal{};
    /// A's share of a change in relative velocity: mB / (mA + mB). 30 bits.
    Word<R> share = 0;
    /// The arms of the centre of friction, each with the twist radius in the same units.
    Triple<R> centerA{};
    Word<R> twistA = 0;
    Triple<R> centerB{};
    Word<R> twistB = 0;
    /// `rolling` is the greatest torque for each unit of load, in units of the twist radius.
    Word<R> friction = 0, staticFriction = 0, restitution = 0, rolling = 0;
    /// 2 L in metres, or zero where a turn of that body does not move the points. 23 bits.
    Word<R> turnA = 0, turnB = 0;
    std::int32_t count = 0;
    /// The twist radius is two to this power.
    std::int32_t twistExponent = 0;
    /// The least separation, in metres.
    Word<R> deepest = 0;
    /// The pair's next manifold. The solver leaves it to its caller.
    std::uint32_t next = 0;
    std::array<Point, 4> points{};

    constexpr void describe(auto& field) const {
        field("normal", normal)("share", share)("centerA", centerA)("twistA", twistA)("centerB", centerB)("twistB",
                                                                                                          twistB);
        field("friction", friction)("staticFriction", staticFriction)("restitution", restitution)("rolling", rolling);
        field("turnA", turnA)("turnB", turnB)("count", count)("twistExponent", twistExponent)("deepest", deepest);
        field("next", next)("points", points);
    }
};

/// What a manifold did in the last sub-step, to start the next tick from. Each is the impulse on B times
/// 1/mA + 1/mB, which makes it a speed. Read them with `perQuarterTick`.
template <Number R>
struct Impulses {
    Quad<R> normal{};
    Triple<R> friction{};
    std::int32_t blockExponent = 0;
    /// Against twisting and rolling, divided by the twist radius.
    Triple<R> angular{};
    /// Along the normal, for all points, as a mean over the tick's sub-steps.
    Word<R> mean = 0;

    constexpr void describe(auto& field) const {
        field("normal", normal)("friction", friction)("drop", blockExponent)("angular", angular)("mean", mean);
    }
};

/// A stored impulse as the speed that it adds in a quarter of a tick, however many sub-steps that had.
template <class W>
SAMESTEP_INLINE auto perQuarterTick(W word, int blockExponent) {
    return timesPowerOfTwo(fromWord(word, 24), blockExponent);
}

/// The rotations of a manifold's bodies when it was made. 30 bits.
template <Number R>
struct PairRotations {
    Quad<R> a{}, b{};

    constexpr void describe(auto& field) const { field("a", a)("b", b); }
};

}  // namespace samestep::solver
