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

/// A speed in lanes has 24 fraction bits less its island's drop, which is at most this.
inline constexpr int maxDrop = 15;

/// The drop that leaves `speed` six bits of room to grow within the tick. Floats need none.
template <Number R>
SAMESTEP_INLINE int dropFor(R speed) {
    if constexpr (std::same_as<R, Fixed>)
        return std::clamp(floorLog2(speed), 0, maxDrop);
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
    Kinetics<R>* kinetics;
    const Dynamics<R>* dynamics;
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
    Word<R> parting;
    /// The manifold's, so that sorting need not fetch it.
    std::uint8_t count;
    /// See `dropFor(const Manifold&, ...)`.
    std::uint8_t drop;
};

/// The end of a joint that is on the world, or on a body that is not dynamic.
template <Number R>
struct Anchorage {
    Kinetics<R> kinetics;
    /// From its position, in its own frame.
    Vec3<R> anchor;
};

template <Number R>
struct ActiveJoint {
    const JointSpec<R>* spec;
    JointImpulses<R>* impulses;
    /// Places in `Problem::bodies`. One may be `none`, and then has a place in `Problem::anchorages`.
    std::uint32_t a, b, anchorage;
};

/// The order of the constraints decides the result; that of the bodies does not.
template <Number R>
struct Problem {
    Settings<R> settings;
    std::vector<ActiveBody<R>> bodies;
    std::vector<ActiveContact<R>> contacts;
    std::vector<Drive<R>> drives;
    std::vector<ActiveJoint<R>> joints;
    std::vector<Anchorage<R>> anchorages;
    /// What the joints' links lead into.
    std::span<const JointRow<R>> jointRows;
    /// The memory of `steadyTautBodies`.
    std::vector<Dynamics<R>> steadied;
    std::vector<R> pulls;
};

}  // namespace samestep::solver
