// What a batch of joints keeps for a tick. As with contacts, each part is in an array of its own, so that a stage reads
// memory without gaps.
#if defined(SAMESTEP_JOINT_PARTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_JOINT_PARTS_INL_H
#undef SAMESTEP_JOINT_PARTS_INL_H
#else
#define SAMESTEP_JOINT_PARTS_INL_H
#endif

#include "solver/src/dynamics/contact_rows-inl.h"
#include "solver/src/dynamics/joint_words.hpp"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

template <class P>
struct JointRowLanes {
    AngularJacobian<P> jacobian;
    Ratio<P> value;
    Lane<P, 20> mass;
    Speed<P> impulse;
};

/// An entry below the diagonal of the factorised mass matrix: of L D and, in a lock's column, of L.
template <class P>
struct MassEntry {
    Lane<P, 17> massEntry;
    Lane<P, 20> factor;
};

/// What the rows of a point joint do without.
template <class P>
struct RowTerms {
    Ratio3<P> direction;
    Ratio<P> lower, upper;
    Fine<P> bias, impulseScale;
    Lane<P, 12> compliance;
    Speed<P> cap, velocity;
};

/// A `ScaleWords`.
template <class P>
struct Scale {
    Fine<P> fine;
    Lane<P, 10> whole;

    HWY_INLINE Lane<P, 24> operator()(Lane<P, 24> value) const {
        return saturatedTo<speedBits, 24>(Lane<P, 24>(value * fine) * whole);
    }
    HWY_INLINE Lane3<P, 24> operator()(const Lane3<P, 24>& v) const {
        return {(*this)(v.x), (*this)(v.y), (*this)(v.z)};
    }
};

/// How an error in a length, or in an angle, becomes a speed.
template <class P>
struct ErrorScale {
    Scale<P> toSpeed;
    Ratio<P> largestError;
};

// A side is in three parts, by how often they are read.
template <class P>
struct SideRest {
    Rotation<P> frame;
    Ratio<P> radius;
    Whole<P> flags;
    // For an anchored side, which moves on by itself.
    Motion<P> motion;
    Rotation<P> rotation, turnPerStep;
};

template <class P>
struct SideArm {
    FrameRecords<P> frames;
    Ratio3<P> anchor;
    Lane<P, 10> toArm;

    HWY_INLINE Ratio3<P> of(const Ratio3<P>& v) const { return saturatedTo<30, 24>(v * toArm); }
};

template <class P>
struct JointSide {
    using R = typename P::R;

    VelocityRecords<P> velocities;
    /// What the joint has done to the body in this sub-step.
    Motion<P> applied;
    SideArm<P>* arm;
    SideRest<P>* rest;
    bool anchored;

    HWY_INLINE void start(SideArm<P>& ownArm, SideRest<P>& ownRest, bool isAnchored) {
        applied = Motion<P>::zero();
        arm = &ownArm;
        rest = &ownRest;
        anchored = isAnchored;
    }
    HWY_INLINE void point(int lane, const Group<R>& group, std::uint32_t body) {
        const std::uint32_t place = body != none ? group.placeOfBody[body] : group.spareBody;
        velocities.each[lane] = group.velocities + place;
        arm->frames.each[lane] = group.frames + place;
    }
    HWY_INLINE void load(const Records<P, const JointWords<R>>& sources, std::size_t offset, bool turns) {
        using Record = typename JointWords<R>::Side;
        const Quads<P> first = sources.load(offset + offsetof(Record, anchor)),
                       second = sources.load(offset + offsetof(Record, velocity));
        arm->anchor = first.template vector<24>();
        arm->toArm = first.template last<10>();
        rest->flags = arm->frames.load(offsetof(Frame<R>, diagonal)).whole(3);
        if (turns) {
            rest->frame = sources.load(offset + offsetof(Record, frame)).rotation();
            rest->radius = second.template last<24>();
        }
        if (!anchored) return;
        rest->motion = {second.template vector<24>(),
                        sources.load(offset + offsetof(Record, rim)).template vector<24>()};
        rest->rotation = sources.load(offset + offsetof(Record, rotation)).rotation();
        rest->turnPerStep = sources.load(offset + offsetof(Record, turnPerStep)).rotation();
    }
    HWY_INLINE Motion<P> read() const { return anchored ? rest->motion : loadMotion(velocities); }
    /// Returns how far the last move took it.
    HWY_INLINE Speed3<P> advance() {
        if (!anchored) return velocities.load(MovedMotion).template vector<24>();
        rest->rotation = rest->turnPerStep * rest->rotation;
        return rest->motion.linear;
    }
    HWY_INLINE LaneFrame<P> frameNow() const {
        LaneFrame<P> now(arm->frames);
        if (!anchored) return now;
        const Fine<P> one = Fine<P>::of(1), zero = Fine<P>::zero();
        now.rotation = rest->rotation;
        now.inverseRadii = {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}};
        return now;
    }
};

/// What the soft solve does without.
template <class P>
struct JointPlacement {
    /// From A's centre to B's.
    Ratio3<P> offset;
    Scale<P> speedToLength;
    /// Over the tick.
    Speed3<P> linearMean;
    SideArm<P> arms[2];
    Whole<P> blockExponent;
};

/// What a point joint does without.
template <class P>
struct JointTurning {
    ErrorScale<P> pull;
    Speed3<P> torque, angularMean;
    Ratio<P> angle;
    Rotation<P> target;
    SideRest<P> rests[2];
};

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
