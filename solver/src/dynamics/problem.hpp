// What the solver is given for one tick.
#pragma once

#include "solver/src/broad_phase/tree.hpp"
#include "solver/src/dynamics/joint_records.hpp"
#include "solver/src/dynamics/records.hpp"
#include "solver/src/dynamics/wheel_records.hpp"

#include <span>
#include <vector>

namespace samestep::solver {

/// An island at level n takes this many sub-steps in a tick, times two to the power of n.
inline constexpr int fewestSubSteps = 4;
inline constexpr int maxLevel = 7;
/// Sub-steps in a second. It has to fit a word with 18 fraction bits.
inline constexpr int maxSubStepRate = 8000;

/// Pairs this close, in metres, get contact points, so that the solver stops them before they overlap.
template <Number R>
inline constexpr R contactMargin = R(0.02);

/// A speed in lanes has 24 fraction bits less its island's block exponent, which is at most this.
inline constexpr int maxBlockExponent = 15;

/// A stored impulse also has its island's level in its exponent.
inline constexpr int maxStoredExponent = maxBlockExponent + maxLevel;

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
    /// m/s and rad/s.
    R speedLimit, spinLimit;
    /// The game's cap on every island.
    int highestLevel = maxLevel;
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
    /// The manifold's least separation as the tick begins.
    Word<R> separation;
    /// The manifold's, so that sorting need not fetch it.
    std::uint8_t count;
    /// See `impulseExponentOf`.
    std::int8_t impulseExponent;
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
    /// What the links of its rows lead into.
    const JointRow<R>* rows;
    JointImpulses<R>* impulses;
    /// Places in `Problem::bodies`. One may be `none`, and then has a place in `Problem::fixedEnds`.
    std::uint32_t a, b, fixedEnd;
};

/// A level below which the game does not want a body's island to go.
struct LevelFloor {
    std::uint32_t body;
    int level;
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
    std::vector<ActiveVehicle> vehicles;
    std::vector<ActiveWheel<R>> wheels;
    /// By place in `wheels`.
    std::vector<WheelMotion<R>*> wheelMotions;
    std::vector<LevelFloor> floors;
    /// The memory of `addGeometricStiffness`.
    std::vector<MassProperties<R>> stiffened;
    std::vector<R> pulls;
};

template <Number R>
std::span<const ActiveWheel<R>> wheelsOf(const Problem<R>& problem, const ActiveVehicle& vehicle) {
    return std::span(problem.wheels).subspan(vehicle.firstWheel, vehicle.wheelCount);
}

template <Number R>
bool hasMovingEnd(const Problem<R>& problem, const ActiveJoint<R>& joint) {
    if (joint.a != none && joint.b != none) return false;
    const BodyState<R>& fixedEnd = problem.fixedEnds[joint.fixedEnd].bodyState;
    return fixedEnd.velocity != Vec3<R>{} || fixedEnd.angularVelocity != Vec3<R>{};
}

/// Whether a motor or a moving end keeps the joint's island going.
template <Number R>
bool isDriven(const Problem<R>& problem, const ActiveJoint<R>& joint) {
    if (hasMovingEnd(problem, joint)) return true;
    for (std::uint32_t row = joint.spec->firstRow; row != none; row = joint.rows[row].next) {
        if (joint.rows[row].velocity != 0) return true;
    }
    return false;
}

}  // namespace samestep::solver
