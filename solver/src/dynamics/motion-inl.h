// Bodies in lanes, as constraints see them.
#if defined(SAMESTEP_MOTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_MOTION_INL_H
#undef SAMESTEP_MOTION_INL_H
#else
#define SAMESTEP_MOTION_INL_H
#endif

#include "math/src/lanes/lane_vector-inl.h"
#include "solver/src/dynamics/group.hpp"
#include "support/prefetch.hpp"

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;

/// A velocity, an impulse times 1/mA + 1/mB, or a distance per sub-step. The type leaves out the block exponent.
template <class P>
using Speed = Lane<P, 24>;
template <class P>
using Speed3 = Lane3<P, 24>;
/// A pure number below 128.
template <class P>
using Ratio = Lane<P, 24>;
template <class P>
using Ratio3 = Lane3<P, 24>;
/// A pure number below 2.
template <class P>
using Fine = Lane<P, 30>;
template <class P>
using Fine3 = Lane3<P, 30>;

/// No velocity or accumulated impulse may pass two to this power, as a word. They start a tick below 2^25.
inline constexpr int speedBits = 28;

template <class P>
using VelocityRecords = Records<P, Velocities<typename P::R>>;
template <class P>
using FrameRecords = Records<P, const Frame<typename P::R>>;

template <class P>
struct Motion {
    Speed3<P> linear, rim;

    static HWY_INLINE Motion zero() { return {Speed3<P>::zero(), Speed3<P>::zero()}; }
};

template <class P>
HWY_INLINE Motion<P> operator+(const Motion<P>& a, const Motion<P>& b) {
    return {a.linear + b.linear, a.rim + b.rim};
}
template <class P>
HWY_INLINE Motion<P> operator-(const Motion<P>& a, const Motion<P>& b) {
    return {a.linear - b.linear, a.rim - b.rim};
}

/// Where a `Velocities` has its two motions, in bytes.
enum MotionOffset : std::size_t { CurrentMotion = 0, MovedMotion = 32 };

template <class P, class Record>
HWY_INLINE Motion<P> loadMotion(const Records<P, Record>& records, MotionOffset offset = CurrentMotion) {
    return {records.load(offset).template vector<24>(), records.load(offset + 16).template vector<24>()};
}
template <class P>
HWY_INLINE void storeMotion(const VelocityRecords<P>& records, const Motion<P>& motion,
                            MotionOffset offset = CurrentMotion) {
    records.store(offset, motion.linear);
    records.store(offset + 16, motion.rim);
}

/// A `Frame`.
template <class P>
struct LaneFrame {
    Rotation<P> rotation;
    Matrix<P> inverseRadii;
    Whole<P> flags, blockExponent;

    HWY_INLINE explicit LaneFrame(const FrameRecords<P>& records) {
        using Record = Frame<typename P::R>;
        const Quads<P> on = records.load(offsetof(Record, diagonal)), off = records.load(offsetof(Record, offDiagonal));
        const Fine3<P> d = on.template vector<30>(), o = off.template vector<30>();
        rotation = records.load(offsetof(Record, rotation)).rotation();
        inverseRadii = {{d.x, o.z, o.y}, {o.z, d.y, o.x}, {o.y, o.x, d.z}};
        flags = on.whole(3);
        blockExponent = off.whole(3);
    }
};

/// Turns metres into a distance per sub-step.
template <class P>
HWY_INLINE Lane<P, 18> perMetre(Whole<P> blockExponent, const StepContext<typename P::R>& context) {
    return Lane<P, 18>::ofWord(toWord(typename P::R(context.subStepRate), 18)) *
           Lane<P, 15>::powerOfTwo(-blockExponent);
}

template <class P>
HWY_INLINE Speed<P> metresPerSecond(double speed, Whole<P> blockExponent) {
    return Speed<P>::of(speed) * Lane<P, 15>::powerOfTwo(-blockExponent);
}

template <class P>
HWY_INLINE Mask<P> hasLockedTranslation(Whole<P> flags) {
    using Flags = MassProperties<typename P::R>;
    return hasFlag(flags, Flags::LockedX | Flags::LockedY | Flags::LockedZ);
}

/// The components of `v` along which the body may move.
template <class P, int F>
HWY_INLINE Lane3<P, F> unlocked(Whole<P> flags, const Lane3<P, F>& v) {
    using Flags = MassProperties<typename P::R>;
    return {onlyIf(!hasFlag(flags, Flags::LockedX), v.x), onlyIf(!hasFlag(flags, Flags::LockedY), v.y),
            onlyIf(!hasFlag(flags, Flags::LockedZ), v.z)};
}

/// The drives of a batch of constraints, with zero for those that have none.
template <class P, class Constraint>
Motion<P> loadDrives(const Group<typename P::R>& group, const Constraint* const* constraints) {
    DriveWords<typename P::R> words[P::width];
    Records<P, const DriveWords<typename P::R>> records;
    for (int i = 0; i < P::width; ++i) {
        records.each[i] = &words[i];
        const Constraint* constraint = constraints[i];
        if (constraint == nullptr || constraint->drive == none) continue;
        words[i] = loadDrive(group.problem->drives[constraint->drive], group.problem->bodies[constraint->a],
                             group.blockExponents[group.placeOfBody[constraint->a]]);
    }
    return loadMotion(records);
}

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
