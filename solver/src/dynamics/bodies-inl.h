// Integration, for a batch of bodies at a time.
#if defined(SAMESTEP_BODIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_BODIES_INL_H
#undef SAMESTEP_BODIES_INL_H
#else
#define SAMESTEP_BODIES_INL_H
#endif

#include "solver/src/dynamics/motion-inl.h"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

template <class P>
class BodyBatch {
    using R = typename P::R;
    using Words = BodyWords<R>;

public:
    /// Takes the bodies from the state and does the first sub-step's `accelerate`.
    void load(const Group<R>& group, std::uint32_t batch) {
        static const MassProperties<R> spare{.principal = toWords(Quat<R>{})};
        Words words[P::width];
        Records<P, const Words> input;
        Records<P, const MassProperties<R>> massProperties;
        for (int i = 0; i < P::width; ++i) {
            const std::uint32_t place = batch * P::width + i;
            input.each[i] = &words[i];
            massProperties.each[i] = &spare;
            if (place >= group.bodies.size()) continue;
            const ActiveBody<R>& body = group.problem->bodies[group.bodies[place]];
            loadBody(body, group.blockExponents[place], *group.context, words[i]);
            massProperties.each[i] = body.massProperties;
        }
        const Quads<P> velocity = input.load(offsetof(Words, velocity)), spin = input.load(offsetof(Words, spin));
        const Quads<P> velocityChange = input.load(offsetof(Words, velocityChange)),
                       spinChange = input.load(offsetof(Words, spinChange));
        const Quads<P> inverseRadii = massProperties.load(offsetof(MassProperties<R>, inverseRadii)),
                       radii = massProperties.load(offsetof(MassProperties<R>, radii));
        rotation_ = input.load(offsetof(Words, rotation)).rotation();
        linearDampingFactor_ = velocity.template last<30>();
        angularDampingFactor_ = spin.template last<30>();
        spinLimit_ = spinChange.template last<24>();
        blockExponent_ = velocityChange.whole(3);
        flags_ = inverseRadii.whole(3);
        inverseRadii_ = inverseRadii.template vector<30>();
        toRadians_ = Lane<P, 6>::powerOfTwo(min(blockExponent_ - radii.whole(3), 24));
        travel_ = Speed3<P>::zero();

        anisotropic_ = hasFlag(flags_, MassProperties<R>::Anisotropic);
        anyAnisotropic_ = any(anisotropic_);
        if (anyAnisotropic_) {
            principal_ = massProperties.load(offsetof(MassProperties<R>, principal)).rotation();
            gyroscopic_ = massProperties.load(offsetof(MassProperties<R>, gyroscopic)).template vector<30>();
            axes_ = toMatrix(rotation_ * principal_);
        }
        const Ratio3<P> k = radii.template vector<24>();
        const Speed3<P> extraSpin = spinChange.template vector<24>();
        velocityChange_ = {velocityChange.template vector<24>(), Speed3<P>::zero()};
        if (any(isPositive(abs(extraSpin.x)) | isPositive(abs(extraSpin.y)) | isPositive(abs(extraSpin.z))))
            velocityChange_.rim = alongAxes(extraSpin, k);

        free_ = accelerated({velocity.template vector<24>(), alongAxes(spin.template vector<24>(), k)});
        storeMotion(velocities(group, batch), free_);
        storeFrames(group, batch);
    }

    /// Adds gravity, forces and damping. A contact's rows last the whole tick, so the warm start of all contacts
    /// together is what they changed in the last sub-step, and can be done here, body by body.
    void accelerate(const Group<R>& group, std::uint32_t batch) {
        const VelocityRecords<P> records = velocities(group, batch);
        const Motion<P> motion = loadMotion(records), warmStart = motion - free_;
        free_ = accelerated({saturated<speedBits>(motion.linear), saturated<speedBits>(motion.rim)});
        storeMotion(records, free_ + warmStart);
    }

    void move(const Group<R>& group, std::uint32_t batch) {
        integrate(group, batch);
        if (group.jointPatterns != nullptr) storeFrames(group, batch);
    }

    void store(const Group<R>& group, std::uint32_t batch) const {
        Words words[P::width];
        Records<P, Words> output;
        for (int i = 0; i < P::width; ++i) output.each[i] = &words[i];
        const Motion<P> motion = loadMotion(velocities(group, batch));
        output.store(offsetof(Words, velocity), flushedToZero(motion.linear));
        output.store(offsetof(Words, spin), flushedToZero(alongAxes(saturated<speedBits>(motion.rim), inverseRadii_)));
        output.store(offsetof(Words, rotation), flushedToZero(rotation_.v), flushedToZero(rotation_.w).bits());
        output.store(offsetof(Words, velocityChange), flushedToZero(travel_), blockExponent_);
        for (std::uint32_t i = 0, place = batch * P::width; i < P::width && place < group.bodies.size(); ++i, ++place) {
            storeBody(words[i], *group.context, group.problem->bodies[group.bodies[place]]);
        }
    }

private:
    HWY_INLINE void integrate(const Group<R>& group, std::uint32_t batch) {
        const VelocityRecords<P> records = velocities(group, batch);
        const Motion<P> raw = loadMotion(records),
                        motion{saturated<speedBits>(raw.linear), saturated<speedBits>(raw.rim)};
        storeMotion(records, motion, MovedMotion);
        travel_ += motion.linear;

        const Lane<P, 36> halfStep = Lane<P, 36>::ofWord(group.context->halfStep);
        const Fine3<P> plainTurn = halfTurn(motion.rim, {inverseRadii_.x, inverseRadii_.x, inverseRadii_.x}, halfStep);
        if (!anyAnisotropic_) {
            rotation_ = renormalized(turnBy(plainTurn) * rotation_);
            return;
        }
        // Along the principal axes Euler's equations read u' = (g w) x u, with g multiplying component by component.
        // That turns u and keeps its length, so no step, however coarse, gains energy. This is the midpoint rule.
        const Speed3<P> rim = transposeTimes(axes_, motion.rim);
        const Fine3<P> firstGuess = scaled(halfTurn(rim, inverseRadii_, halfStep), gyroscopic_);
        const Fine3<P> turn = halfTurn(rim + Speed3<P>(cross(firstGuess, rim)), inverseRadii_, halfStep);
        const Speed3<P> turnedRim = rotate(turnBy<P>(scaled(turn, gyroscopic_)), rim);
        const Fine3<P> worldTurn = axes_ * turn;
        rotation_ = renormalized(turnBy(select(anisotropic_, worldTurn, plainTurn)) * rotation_);
        axes_ = toMatrix(rotation_ * principal_);
        const Speed3<P> after = select(anisotropic_, Speed3<P>(axes_ * turnedRim), raw.rim);
        free_.rim += after - raw.rim;
        records.store(offsetof(Velocities<R>, rim), after);
    }

    static HWY_INLINE VelocityRecords<P> velocities(const Group<R>& group, std::uint32_t batch) {
        VelocityRecords<P> records;
        HWY_UNROLL(8)
        for (int i = 0; i < P::width; ++i) records.each[i] = group.velocities + batch * P::width + i;
        return records;
    }

    HWY_INLINE Motion<P> accelerated(const Motion<P>& motion) const {
        return {(motion.linear + velocityChange_.linear) * linearDampingFactor_,
                (motion.rim + velocityChange_.rim) * angularDampingFactor_};
    }

    /// `v` with its principal components multiplied by `factors`.
    template <int F>
    Speed3<P> alongAxes(const Speed3<P>& v, const Lane3<P, F>& factors) const {
        const Speed3<P> plain = v * factors.x;
        if (!anyAnisotropic_) return plain;
        const Speed3<P> local = scaled(Speed3<P>(transposeTimes(axes_, v)), factors);
        return select(anisotropic_, Speed3<P>(axes_ * local), plain);
    }

    /// Half the turn of one sub-step, in radians.
    HWY_INLINE Fine3<P> halfTurn(const Speed3<P>& rim, const Fine3<P>& inverseRadii, Lane<P, 36> halfStep) const {
        const Lane3<P, 22> angularVelocity = within(Speed3<P>(scaled(rim, inverseRadii)), spinLimit_) * toRadians_;
        return angularVelocity * halfStep;
    }

    void storeFrames(const Group<R>& group, std::uint32_t batch) const {
        Fine3<P> diagonal{inverseRadii_.x, inverseRadii_.x, inverseRadii_.x}, offDiagonal = Fine3<P>::zero();
        if (anyAnisotropic_) {
            const Matrix<P>& a = axes_;
            const Matrix<P> b{a.x * inverseRadii_.x, a.y * inverseRadii_.y, a.z * inverseRadii_.z};
            const Fine3<P> on = scaled(a.x, b.x) + scaled(a.y, b.y) + scaled(a.z, b.z);
            const Fine3<P> off{a.x.y * b.x.z + a.y.y * b.y.z + a.z.y * b.z.z,
                               a.x.z * b.x.x + a.y.z * b.y.x + a.z.z * b.z.x,
                               a.x.x * b.x.y + a.y.x * b.y.y + a.z.x * b.z.y};
            diagonal = select(anisotropic_, on, diagonal);
            offDiagonal = onlyIf(anisotropic_, off);
        }
        Records<P, Frame<R>> frames;
        for (int i = 0; i < P::width; ++i) frames.each[i] = group.frames + batch * P::width + i;
        frames.store(offsetof(Frame<R>, rotation), rotation_.v, rotation_.w.bits());
        frames.store(offsetof(Frame<R>, diagonal), diagonal, flags_);
        frames.store(offsetof(Frame<R>, offDiagonal), offDiagonal, blockExponent_);
    }

    /// The motion in this sub-step if there were no constraints.
    Motion<P> free_;
    Motion<P> velocityChange_;
    Fine<P> linearDampingFactor_, angularDampingFactor_;
    /// The sum of the sub-steps' velocities.
    Speed3<P> travel_;
    Rotation<P> rotation_;
    Fine3<P> inverseRadii_;
    Speed<P> spinLimit_;
    /// From an angular velocity times L, with the island's block exponent, to radians per second.
    Lane<P, 6> toRadians_;
    Whole<P> blockExponent_, flags_;
    Mask<P> anisotropic_;
    bool anyAnisotropic_;
    // The rest is set only if some lane is anisotropic.
    Rotation<P> principal_;
    Matrix<P> axes_;
    Fine3<P> gyroscopic_;
};

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
