// A joint on its way into lanes and out of them.
#pragma once

#include "solver/src/dynamics/group.hpp"

#include <cstring>

namespace samestep::solver {

/// What all joints of a batch have in common, so that their lanes take the same path.
struct JointPattern {
    struct Row {
        Measure measure = Measure::Offset;
        std::uint8_t axis = 0;
        Behaviour behaviour = Behaviour::Lock;
    };

    std::array<Row, maxJointRows> rows;
    std::uint8_t count = 0;
    /// The locks come first, and of those first the ones that have no values.
    std::uint8_t locks = 0, plainLocks = 0;
    std::int8_t hingeAxis = -1;
    /// Whether each side is not dynamic.
    bool anchoredA = false, anchoredB = false;

    friend bool operator==(const JointPattern& a, const JointPattern& b) { return std::memcmp(&a, &b, sizeof a) == 0; }
};

/// A factor of any size: `fine`, with 30 bits, times the power of two `whole`, with 10.
template <Number R>
struct ScaleWords {
    Word<R> fine, whole;
};

/// Lengths are in a unit of the joint's own, a power of two, with 24 bits. Angles are radians with 24 bits.
template <Number R>
struct JointWords {
    struct Side {
        /// From the centre of mass, in the body's frame.
        Triple<R> anchor;
        /// From the joint's unit to the body's L. 10 bits.
        Word<R> toArm;
        Quad<R> frame;
        Triple<R> velocity;
        /// The joint's radius in units of L.
        Word<R> radius;
        /// These and `velocity` are for a side that is not dynamic. It has unit radii and no share.
        Quad<R> rim, rotation, turnPerStep;
    };
    struct Row {
        Word<R> lower, upper;
        /// As in `Softness`.
        Word<R> bias, impulseScale;
        /// For a spring that is given by force, `impulseScale` is 1 / (1 + compliance * mass). 12 bits.
        Word<R> compliance;
        /// Speeds.
        Word<R> cap, velocity;
        Word<R> unused;
    };

    Side a, b;
    /// From A's centre to B's.
    Triple<R> offset;
    Word<R> share;
    /// From lengths and from angles to distances per sub-step, and from those to lengths.
    ScaleWords<R> lengthToSpeed, angleToSpeed, speedToLength;
    /// A lock pulls no harder for a greater error.
    Word<R> largestError;
    /// About the hinge axis, less the whole turns.
    Word<R> angle;
    Quad<R> target;
    /// As in the pattern, from its `plainLocks` on.
    std::array<Row, maxJointRows> rows;
};

template <Number R>
JointPattern patternOf(const ActiveJoint<R>& joint, const Problem<R>& problem);

/// A quick test that is true only of joints with the same pattern.
template <Number R>
bool plainlyAlike(const ActiveJoint<R>& x, const ActiveJoint<R>& y) {
    return x.spec->firstRow == none && y.spec->firstRow == none && x.spec->lockedLinear == y.spec->lockedLinear &&
           x.spec->lockedAngular == y.spec->lockedAngular && (x.a == none) == (y.a == none) &&
           (x.b == none) == (y.b == none);
}

/// Sets `radiusExponent`, and returns the block exponent for the joint's impulses, targets and moving anchors.
/// `leverExponent` is what its island needs on top of all else, for arms that are long beside their bodies.
template <Number R>
int planJoint(const ActiveJoint<R>& joint, const Problem<R>& problem, const StepContext<R>& context,
              int& leverExponent);

template <Number R>
void loadJoint(const ActiveJoint<R>& joint, const Problem<R>& problem, const StepContext<R>& context, int blockExponent,
               JointWords<R>& words);
/// `angle` is what has become of `JointWords::angle`.
template <Number R>
void storeAngle(const ActiveJoint<R>& joint, Word<R> angle);

/// mA mB / (mA + mB), where null is a body that does not yield.
template <Number R>
R reducedMass(const MassProperties<R>* a, const MassProperties<R>* b) {
    if (a == nullptr || b == nullptr) return a != nullptr ? a->mass : b != nullptr ? b->mass : 0;
    return wideProduct(a->mass, b->mass) / (a->mass + b->mass);
}

}  // namespace samestep::solver
