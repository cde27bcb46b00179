// What the solver is given for one tick.
#pragma once

#include "solver/src/broad_phase/tree.hpp"
#include "solver/src/dynamics/joint_records.hpp"
#include "solver/src/dynamics/records.hpp"

#include <vector>

namespace samestep::solver {

/// Three were too few for tall stacks and long chains.
inline constexpr int subSteps = 4;

/// Pairs this close, in metres, get contact points, so that the solver stops them before they overlap.
template <Number R>
inline constexpr R contactMargin = R(0.02);

/// A speed in lanes has 24 fraction bits less its island's block exponent, which is at most this.
inline constexpr int maxBlockExponent = 15;

/// The block exponent that leaves `speed` six bits of room to grow within the tick. Floats need none.
template <Number R>
SAMESTEP_INLINE int blockExponentFor(R speed) {
    if constexpr (std::same_as<R, Fixed>)
        return std::clamp(floorLog2(speed), 0, maxBlockExponent);
    else
        return 0;
}

template <Number R>
struct Settings {
    int tickRate = 60;
    Vec3<R> gravity;
    /// m/s, and rad/s: at most two radians in a sub-step.
    R speedLimit, spinLimit;
};

template <Number R>
struct ActiveBody {
    BodyState<R>* bodyState;
    const MassProperties<R>* massProperties;
    /// May be null.
    const Load<R>* load;
};

/// The motion that a constraint carries body A along with: that of a kinematic body or a conveyor.
template <Number R>
struct Drive {
    /// At A's centre of mass.
    Vec3<R> velocity, angularVelocity;
};

template <Number R>
struct ActiveContact {
    const Manifold<R>* manifold;
    Impulses<R>* impulses;
    const PairRotations<R>* rotations;
    /// Places in `Problem::bodies`. `b` is `none` for a body that is not dynamic.
    std::uint32_t a, b;
    /// A place in `Problem::drives`, or `none`.
    std::uint32_t drive;
    /// How far the centres have moved apart along the normal since the manifold was made. Metres, 24 bits.
    Word<R> separationChange;
    /// The manifold's, so that sorting need not fetch it.
    std::uint8_t count;
    /// See `blockExponentFor(const Manifold&, ...)`.
    std::uint8_t blockExponent;
};

/// The end of a joint that is on the world, or on a body that is not dynamic.
template <Number R>
struct FixedEnd {
    BodyState<R> bodyState;
    /// From its position, in its own frame.
    Vec3<R> anchor;
};

template <Number R>
struct ActiveJoint {
    const JointSpec<R>* spec;
    JointImpulses<R>* impulses;
    /// Places in `Problem::bodies`. One may be `none`, and then has a place in `Problem::fixedEnds`.
    std::uint32_t a, b, fixedEnd;
};

/// The order of the constraints decides the result; that of the bodies does not.
template <Number R>
struct Problem {
    Settings<R> settings;
    std::vector<ActiveBody<R>> bodies;
    std::vector<ActiveContact<R>> contacts;
    std::vector<Drive<R>> drives;
    std::vector<ActiveJoint<R>> joints;
    std::vector<FixedEnd<R>> fixedEnds;
    /// What the joints' links lead into.
    std::span<const JointRow<R>> jointRows;
    /// The memory of `addGeometricStiffness`.
    std::vector<MassProperties<R>> stiffened;
    std::vector<R> pulls;
};

}  // namespace samestep::solver
