// The geometry of a joint's rows: each measure's value, and the direction in which it grows.
#if defined(SAMESTEP_JOINT_MEASURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_JOINT_MEASURES_INL_H
#undef SAMESTEP_JOINT_MEASURES_INL_H
#else
#define SAMESTEP_JOINT_MEASURES_INL_H
#endif

#include "solver/src/dynamics/joint_words.hpp"
#include "solver/src/dynamics/motion-inl.h"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

template <class P>
struct Measured {
    /// In the joint's units, or radians.
    Ratio<P> value;
    /// Of the force, or the torque, along the world's axes.
    Ratio3<P> direction;
};

/// How frame B is turned within frame A.
template <class P>
class RelativeRotation {
public:
    HWY_INLINE void set(const Rotation<P>& a, const Rotation<P>& b) {
        axes_ = toMatrix(a);
        relative_ = shortWay(inverse(a) * b);
        splitAxis_ = -1;
    }

    HWY_INLINE Ratio3<P> axis(int index) const {
        return convert<24>(index == 0 ? axes_.x : index == 1 ? axes_.y : axes_.z);
    }

    /// From -pi to pi.
    Ratio<P> twistAngle(int index) {
        split(index);
        return doubled(angleOf(twistSine_, twistCosine_));
    }

    Measured<P> measure(Measure kind, int index, const Rotation<P>& target) {
        switch (kind) {
            case Measure::Misalignment: return {doubled(relative_.v[index]), axis(index)};
            case Measure::PoseError: return {doubled(shortWay(relative_ * inverse(target)).v[index]), axis(index)};
            case Measure::Angle: {
                const Fine<P> sine = lengthOf(relative_.v);
                return {doubled(angleOf(sine, relative_.w)), axes_ * directionOf(relative_.v, sine)};
            }
            default: break;
        }
        split(index);
        const int first = (index + 1) % 3, second = (index + 2) % 3;
        if (kind == Measure::FirstTilt) return {doubled(swing_[0]), axis(first)};
        if (kind == Measure::SecondTilt) return {doubled(swing_[1]), axis(second)};
        if (kind == Measure::Swing) {
            const Fine<P> sine = lengthOf(swing_[0], swing_[1]), safe = max(sine, tiny<P, 30>());
            const Fine<P> x = signedDivide<30>(within(swing_[0], safe), safe),
                          y = signedDivide<30>(within(swing_[1], safe), safe);
            return {doubled(angleOf(sine, swingCosine_)), axis(first) * x + axis(second) * y};
        }
        // The twist grows about the bisector of the two axes, the faster the wider the swing: by 1 / cos(swing / 2).
        // That has no bound when the joint is upside down, so near there the row lets go.
        const Fine<P> least = Fine<P>::of(0.3), cosine = max(swingCosine_, least);
        const Ratio<P> x = signedDivide<24>(swing_[1], cosine), y = signedDivide<24>(swing_[0], cosine);
        return {twistAngle(index),
                onlyIf(swingCosine_ > least, axis(index) + Ratio3<P>(axis(first) * x - axis(second) * y))};
    }

private:
    static HWY_INLINE Rotation<P> shortWay(const Rotation<P>& q) {
        const Mask<P> far = isNegative(q.w);
        return {select(far, -q.v, q.v), abs(q.w)};
    }
    static HWY_INLINE Ratio<P> doubled(Fine<P> half) { return half * Lane<P, 0>::of(2); }
    static HWY_INLINE Fine<P> lengthOf(Fine<P> x, Fine<P> y) {
        const Lane<P, 28> a = convert<28>(x), b = convert<28>(y);
        return convert<30>(sqrt(a * a + b * b));
    }
    static HWY_INLINE Fine<P> lengthOf(const Fine3<P>& v) {
        const Lane3<P, 28> coarse = convert<28>(v);
        return convert<30>(sqrt(dot(coarse, coarse)));
    }

    /// Writes the rotation as a twist about one axis, followed by a swing of that axis.
    HWY_INLINE void split(int index) {
        if (index == splitAxis_) return;
        splitAxis_ = index;
        const Fine<P> x = relative_.v[index], y = relative_.v[(index + 1) % 3], z = relative_.v[(index + 2) % 3];
        swingCosine_ = lengthOf(relative_.w, x);
        // Upside down, any twist is as true as any other.
        const Fine<P> least = Fine<P>::of(0.001), safe = max(swingCosine_, least);
        const Mask<P> defined = swingCosine_ > least;
        twistSine_ = onlyIf(defined, signedDivide<30>(x, safe));
        twistCosine_ = select(defined, divide<30>(relative_.w, safe), Fine<P>::of(1));
        swing_[0] = twistCosine_ * y - twistSine_ * z;
        swing_[1] = twistCosine_ * z + twistSine_ * y;
    }

    Matrix<P> axes_;
    Rotation<P> relative_;
    int splitAxis_;
    /// Of half of each angle.
    Fine<P> twistSine_, twistCosine_, swingCosine_;
    /// The vector part of the swing, along the two other axes.
    Fine<P> swing_[2];
};

/// The length of `span` and its direction, which is `fallback` where it has none.
template <class P>
Measured<P> measureLength(const Ratio3<P>& span, const Ratio3<P>& fallback) {
    const Ratio<P> length = sqrt(dot(span, span));
    return {length, select(length > Ratio<P>::of(0x1p-16), directionOf(span, length), fallback)};
}

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
