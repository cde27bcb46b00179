// The pieces that a contact's rows are made of. With `Two` false, body B is not dynamic and its terms fall away.
#if defined(SAMESTEP_CONTACT_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_CONTACT_ROWS_INL_H
#undef SAMESTEP_CONTACT_ROWS_INL_H
#else
#define SAMESTEP_CONTACT_ROWS_INL_H
#endif

#include "solver/src/dynamics/motion-inl.h"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

/// The angular part of a row, whose relative velocity is  direction · (vB - vA) + b · uB - a · uA.
template <class P>
struct AngularJacobian {
    Ratio3<P> a, b;
};

template <class P>
struct PointRow {
    AngularJacobian<P> jacobian;
    Ratio<P> mass;
    /// As a distance per sub-step.
    Speed<P> separation;
    Speed<P> impulse;
    Ratio<P> lever;
    /// Its entries of the constraint mass matrix with the earlier points, times its effective mass. With these, one
    /// reading of the velocities serves all the points.
    Ratio<P> offDiagonals[3];
};

/// Two rows with one mass and one round limit, so that the impulse opposes the slip whatever its direction.
template <class P>
struct DiscRows {
    AngularJacobian<P> jacobian[2];
    Ratio<P> mass, coefficient;
    Speed<P> impulses[2];
};

/// Friction, and whatever else every manifold has but the soft solve does not need.
template <class P>
struct SlideRows {
    Ratio3<P> tangents[2];
    DiscRows<P> disc;
    /// The load, over the tick.
    Wide<P, 54> mean;
    Whole<P> blockExponent;
};

template <class P>
struct TwistRow {
    AngularJacobian<P> jacobian;
    Ratio<P> mass, offDiagonals[2], rolling;
    Speed<P> impulse;
};

/// What decides whether a point has an impact, and how it leaves.
template <class P>
struct ImpactTerms {
    Ratio<P> restitution;
    /// What free fall adds to the approach in a sub-step, and what turns a sub-step's approach into that of the
    /// instant.
    Speed<P> fall, lead;
    /// The slowest approach that bounces, and the slowest that is absorbed.
    Speed<P> bounceSpeed, absorbSpeed;
};

/// What few manifolds have a use for.
template <class P>
struct RareRows {
    Whole<P> flagsA, flagsB;
    Motion<P> drive;
    DiscRows<P> roll;
    ImpactTerms<P> impact;
};

/// The motions that a manifold's rows read, and the changes that they add up before anything is rounded.
template <class P, bool Two>
struct Pair {
    Speed3<P> linear, rimA, rimB;

    HWY_INLINE Pair(const Motion<P>& a, const Motion<P>& b)
        : linear(Two ? b.linear - a.linear : -a.linear), rimA(a.rim), rimB(b.rim) {}

    /// `sum`, plus the angular part of a row's relative velocity.
    HWY_INLINE Wide<P, 48> relativeVelocity(const Wide<P, 48>& sum, const AngularJacobian<P>& jacobian) const {
        if constexpr (Two)
            return sum + (dot(jacobian.b, rimB) - dot(jacobian.a, rimA));
        else
            return sum - dot(jacobian.a, rimA);
    }
    HWY_INLINE Wide<P, 48> relativeVelocity(const Ratio3<P>& direction, const AngularJacobian<P>& jacobian) const {
        return relativeVelocity(dot(direction, linear), jacobian);
    }
    HWY_INLINE Wide<P, 48> relativeVelocity(const AngularJacobian<P>& jacobian) const {
        return relativeVelocity(Wide<P, 48>::zero(), jacobian);
    }
};

/// An impulse as the two bodies feel it. The parts add up exactly, so momentum is kept.
template <class P, bool Two>
struct SplitImpulse {
    Speed<P> a, b;

    HWY_INLINE SplitImpulse(Speed<P> impulse, Fine<P> shareA)
        : a(Two ? Speed<P>(impulse * shareA) : impulse), b(impulse - a) {}
};

/// What several rows do to the two bodies, summed before it is rounded.
template <class P, bool Two>
struct ImpulseSum {
    Wide3<P, 48> linearA = Wide3<P, 48>::zero(), rimA = Wide3<P, 48>::zero();
    Wide3<P, 48> linearB = Wide3<P, 48>::zero(), rimB = Wide3<P, 48>::zero();

    HWY_INLINE ImpulseSum() {}  // NOLINT(modernize-use-equals-default): a defaulted one would not get the SIMD target

    HWY_INLINE void along(const Ratio3<P>& direction, const SplitImpulse<P, Two>& impulse) {
        linearA += direction * impulse.a;
        if constexpr (Two) linearB += direction * impulse.b;
    }
    HWY_INLINE void about(const AngularJacobian<P>& jacobian, const SplitImpulse<P, Two>& impulse) {
        rimA += jacobian.a * impulse.a;
        if constexpr (Two) rimB += jacobian.b * impulse.b;
    }
};

/// What decides how the two bodies of a manifold yield.
template <class P, bool Two>
struct PairMass {
    const LaneFrame<P>& a;
    const LaneFrame<P>& b;
    Fine<P> shareA, shareB;
    bool anyLocked;

    /// The Jacobian of a torque about `axisA` and `axisB`, which are in units of each body's L.
    HWY_INLINE AngularJacobian<P> jacobian(const Ratio3<P>& axisA, const Ratio3<P>& axisB) const {
        if constexpr (Two)
            return {a.inverseRadii * axisA, b.inverseRadii * axisB};
        else
            return {a.inverseRadii * axisA, Ratio3<P>::zero()};
    }
    HWY_INLINE AngularJacobian<P> jacobianOfForce(const Ratio3<P>& armA, const Ratio3<P>& armB,
                                                  const Ratio3<P>& direction) const {
        // The arm of a predicted contact is that of a later pose, and may be far too long for this one's inertia.
        const auto turning = [&](const LaneFrame<P>& frame, const Ratio3<P>& arm) {
            return Ratio3<P>(saturatedTo<30, 24>(frame.inverseRadii * Ratio3<P>(cross(arm, direction))));
        };
        return {turning(a, armA), Two ? turning(b, armB) : Ratio3<P>::zero()};
    }

    /// A row's Jacobian times the mass shares: what a unit impulse on it does to the rim velocities.
    HWY_INLINE AngularJacobian<P> response(const AngularJacobian<P>& row) const {
        if constexpr (Two)
            return {row.a * shareA, row.b * shareB};
        else
            return row;
    }
    /// The angular part of an entry of the constraint mass matrix, between `row` and the row with that `response`.
    static HWY_INLINE Lane<P, 17> massEntry(const AngularJacobian<P>& row, const AngularJacobian<P>& response) {
        if constexpr (Two)
            return dot(row.a, response.a) + dot(row.b, response.b);
        else
            return dot(row.a, response.a);
    }
    /// The same for the linear part of a row and itself: one, but for locks.
    HWY_INLINE Lane<P, 17> linearMassEntry(const Ratio3<P>& direction) const {
        const Lane<P, 17> one = Lane<P, 17>::of(1);
        if (!anyLocked) return one;
        const Ratio3<P> heldA = direction - unlocked(a.flags, direction);
        const Lane<P, 17> lostA = Ratio<P>(dot(heldA, heldA)) * shareA;
        if constexpr (!Two) return one - lostA;
        const Ratio3<P> heldB = direction - unlocked(b.flags, direction);
        return one - lostA - Lane<P, 17>(Ratio<P>(dot(heldB, heldB)) * shareB);
    }
};

/// 1 / `diagonal`, but at most `most`. A mass that is too small only makes its row converge more slowly.
template <class P>
HWY_INLINE Ratio<P> effectiveMass(Lane<P, 17> diagonal, double most) {
    return divide<24>(Lane<P, 17>::of(1), max(diagonal, Lane<P, 17>::of(1 / most)));
}

/// Two unit vectors at right angles to a third and to each other, without a root (Duff and others, 2017).
template <class P>
HWY_INLINE void makeTangents(const Ratio3<P>& n, Ratio3<P> (&tangents)[2]) {
    const Ratio<P> one = Ratio<P>::of(1);
    const Mask<P> below = isNegative(n.z);
    const Ratio<P> scale = divide<24>(one, one + abs(n.z));
    const Ratio<P> x = n.x * scale, y = n.y * scale, xy = x * n.y;
    tangents[0] = {one - Ratio<P>(x * n.x), -xy, select(below, n.x, -n.x)};
    tangents[1] = {-xy, one - Ratio<P>(y * n.y), select(below, n.y, -n.y)};
}

/// Shortens the vector (x, y) to `limit` where it is longer.
template <class P>
HWY_INLINE void limitToDisc(Speed<P>& x, Speed<P>& y, Speed<P> limit) {
    const Mask<P> mayExceed = abs(x) + abs(y) > limit;
    if (!any(mayExceed)) return;
    const Speed<P> size = max(sqrt(x * x + y * y), tiny<P, 24>());
    const Fine<P> scale = select(mayExceed, divide<30>(min(limit, size), size), Fine<P>::of(1));
    x = x * scale;
    y = y * scale;
}

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
