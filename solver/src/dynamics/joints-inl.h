// Joints, for a batch that has one pattern and shares no dynamic body.
//
// The rows are rebuilt after every move, and their matrix is factored as L D Lᵀ with the locks as pivots. That is
// Gram-Schmidt in the metric of the masses: the locks are solved exactly together, and a limit or motor feels the mass
// that the locks leave it. Each row keeps its impulse along its own part, that which is at right angles to the locks
// before it.
#if defined(SAMESTEP_JOINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_JOINTS_INL_H
#undef SAMESTEP_JOINTS_INL_H
#else
#define SAMESTEP_JOINTS_INL_H
#endif

#include "solver/src/dynamics/contact_rows-inl.h"
#include "solver/src/dynamics/joint_measures-inl.h"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

/// Radians. A lock pulls no harder for a greater error.
inline constexpr double largestAngleError = 0.5;

template <class P>
struct JointRowLanes {
    Levers<P> levers;
    Ratio<P> value;
    Lane<P, 20> mass;
    Speed<P> impulse;
    /// With each earlier row: how this row's rate answers to that row's impulse, and for a lock that times its mass.
    struct {
        Lane<P, 17> coupling;
        Lane<P, 20> factor;
    } with[maxJointRows - 1];
    // A point joint needs nothing from here on.
    Ratio3<P> direction;
    Ratio<P> lower, upper;
    Fine<P> bias, keep;
    Lane<P, 12> compliance;
    Speed<P> cap, velocity;
};

template <class P>
class JointBatch {
    using R = typename P::R;
    using Words = JointWords<R>;
    using Row = JointRowLanes<P>;
    using Sources = Records<P, const Words>;

public:
    void prepare(const Group<R>& group, std::uint32_t batch) {
        const ActiveJoint<R>* const* joints = group.joints + batch * P::width;
        pattern_ = group.jointPatterns[batch];
        rows_ = static_cast<Row*>(group.jointRows) + std::size_t{batch} * group.rowsPerJointBatch;
        a_ = {.arm = &arms_[0], .rest = &rests_[0], .anchored = pattern_->anchoredA};
        b_ = {.arm = &arms_[1], .rest = &rests_[1], .anchored = pattern_->anchoredB};
        if (batch + 1 < group.jointBatchCount) prefetchRecords(group, joints + P::width);
        Words words[P::width];
        Sources sources;
        Records<P, const JointImpulses<R>> stored;
        std::int32_t drops[P::width];
        for (int i = 0; i < P::width; ++i) {
            // A spare lane does what the first does, down to writing the same results to the same places.
            const ActiveJoint<R>& joint = *joints[joints[i] != nullptr ? i : 0];
            drops[i] = group.drops[group.placeOfBody[joint.a != none ? joint.a : joint.b]];
            if (joints[i] != nullptr) loadJoint(joint, *group.problem, *group.tuning, drops[i], words[i]);
            sources.each[i] = &words[joints[i] != nullptr ? i : 0];
            stored.each[i] = joint.impulses;
            a_.point(i, group, joint.a);
            b_.point(i, group, joint.b);
        }
        drop_ = {P::Ops::load(drops)};
        a_.load(sources, offsetof(Words, a));
        b_.load(sources, offsetof(Words, b));
        loadValues(sources);
        loadImpulses(stored);
        linearMean_ = angularMean_ = Speed3<P>::zero();
        built_ = false;
        ball_ = pattern_->count == 3 && pattern_->rows[0].measure == Measure::Offset && !a_.anchored && !b_.anchored;
        ball_ ? buildRows<true>() : buildRows<false>();
    }

    void warmStart(const Group<R>& group, std::uint32_t /*batch*/) {
        prefetchNext(group, 1, &offset_);
        ball_ ? reapply<true>(a_.read(), b_.read()) : reapply<false>(a_.read(), b_.read());
    }
    void solve(const Group<R>& group, std::uint32_t /*batch*/) {
        prefetchNext(group, 1, &offset_);
        ball_ ? solveSoft<true>(group.tuning->joint) : solveSoft<false>(group.tuning->joint);
    }
    /// This stage takes the batches backwards.
    void relax(const Group<R>& group, std::uint32_t /*batch*/) {
        prefetchNext(group, -1, &turn_);
        ball_ ? solveRigid<true>(group.tuning->joint) : solveRigid<false>(group.tuning->joint);
    }

    void store(const Group<R>& group, std::uint32_t batch) const {
        const ActiveJoint<R>* const* joints = group.joints + batch * P::width;
        Records<P, JointImpulses<R>> records;
        for (int i = 0; i < P::width; ++i) records.each[i] = joints[joints[i] != nullptr ? i : 0]->impulses;
        const Whole<P> radiusExponent = records.load(offsetof(JointImpulses<R>, angular)).whole(3);
        for (int first = 0; first < pattern_->count; first += 4) {
            Quads<P> quads;
            for (int i = 0; i < 4; ++i)
                quads.words[i] =
                    (first + i < pattern_->count ? settled(rows_[first + i].impulse) : Speed<P>::zero()).bits().raw;
            records.store(first * sizeof(Word<R>), quads);
        }
        records.store(offsetof(JointImpulses<R>, linear), settled(linearMean_), drop_);
        records.store(offsetof(JointImpulses<R>, angular), settled(angularMean_), radiusExponent);
        if (pattern_->hingeAxis < 0) return;
        Word<R> angles[P::width];
        P::Ops::store(settled(angle_).raw, angles);
        for (int i = 0; i < P::width && joints[i] != nullptr; ++i) storeAngle(*joints[i], angles[i]);
    }

private:
    /// A `ScaleWords`.
    struct Scale {
        Fine<P> fine;
        Lane<P, 10> whole;

        HWY_INLINE Lane<P, 24> operator()(Lane<P, 24> value) const {
            return guardedTo<speedGuard, 24>(Lane<P, 24>(value * fine) * whole);
        }
        HWY_INLINE Lane3<P, 24> operator()(const Lane3<P, 24>& v) const {
            return {(*this)(v.x), (*this)(v.y), (*this)(v.z)};
        }
    };

    /// How an error in a length, or in an angle, becomes a speed.
    struct Pull {
        Scale toSpeed;
        Ratio<P> largestError;
    };

    // A side is in three parts, by how often they are read.
    struct Rest {
        Rotation<P> frame;
        Ratio<P> radius;
        Whole<P> flags;
        // For an anchored side, which moves on by itself.
        Motion<P> motion;
        Rotation<P> rotation, turnPerStep;
    };
    struct Arm {
        FrameRecords<P> frames;
        Ratio3<P> anchor;
        Lane<P, 10> toArm;

        HWY_INLINE Ratio3<P> of(const Ratio3<P>& v) const { return guardedTo<30, 24>(v * toArm); }
    };
    struct Side {
        VelocityRecords<P> velocities;
        /// What the joint has done to the body in this sub-step.
        Motion<P> applied;
        Arm* arm;
        Rest* rest;
        bool anchored;

        HWY_INLINE void point(int lane, const Group<R>& group, std::uint32_t body) {
            const std::uint32_t place = body != none ? group.placeOfBody[body] : group.spareBody;
            velocities.each[lane] = group.velocities + place;
            arm->frames.each[lane] = group.frames + place;
        }
        HWY_INLINE void load(const Sources& sources, std::size_t offset) {
            using Record = typename Words::Side;
            const Quads<P> first = sources.load(offset + offsetof(Record, anchor)),
                           second = sources.load(offset + offsetof(Record, velocity));
            arm->anchor = first.template vector<24>();
            arm->toArm = first.template last<10>();
            rest->frame = sources.load(offset + offsetof(Record, frame)).rotation();
            rest->radius = second.template last<24>();
            rest->flags = arm->frames.load(offsetof(Frame<R>, diagonal)).whole(3);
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
            now.mobility = {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}};
            return now;
        }
    };

    // With `Ball`, the pattern is known to be a plain point joint between dynamic bodies. It is the same code, but the
    // compiler can then unroll it and drop the zeros.
    template <bool Ball>
    HWY_INLINE int rowCount() const {
        return Ball ? 3 : pattern_->count;
    }
    template <bool Ball>
    HWY_INLINE int lockCount() const {
        return Ball ? 3 : pattern_->locks;
    }
    template <bool Ball>
    HWY_INLINE Measure measureOf(int i) const {
        return Ball ? Measure::Offset : pattern_->rows[i].measure;
    }
    template <bool Ball>
    HWY_INLINE int axisOf(int i) const {
        return Ball ? i : pattern_->rows[i].axis;
    }
    /// The component of `v` along a linear row.
    template <bool Ball>
    HWY_INLINE Wide<P, 48> along(int i, const Lane3<P, 24>& v) const {
        return measureOf<Ball>(i) == Measure::Offset ? v[axisOf<Ball>(i)] * Ratio<P>::of(1)
                                                     : dot(rows_[i].direction, v);
    }

    HWY_INLINE const Pull& pullOf(Measure measure) const { return isAngular(measure) ? turn_ : length_; }

    /// A large island's batches do not fit the cache, and have too many gaps for the processor to see what comes.
    /// Asks for the batch that is `step` on, up to the member `end` if this one is a point joint.
    HWY_INLINE void prefetchNext(const Group<R>& group, std::ptrdiff_t step, const void* end) const {
        if (!group.outgrowsCache) return;
        prefetch(this, step * std::ptrdiff_t{sizeof(JointBatch)},
                 static_cast<const char*>(ball_ ? end : &drop_) - reinterpret_cast<const char*>(this));
        const std::ptrdiff_t distance = step * static_cast<std::ptrdiff_t>(group.rowsPerJointBatch * sizeof(Row));
        for (int i = 0; i < pattern_->count; ++i)
            prefetch(rows_ + i, distance, offsetof(Row, with) + i * sizeof(Row::with[0]));
    }

    /// Colours take joints from all over the state.
    static HWY_INLINE void prefetchRecords(const Group<R>& group, const ActiveJoint<R>* const* joints) {
        for (int i = 0; i < P::width && joints[i] != nullptr; ++i) {
            prefetch(joints[i]->spec);
            prefetch(joints[i]->impulses);
            for (const std::uint32_t body : {joints[i]->a, joints[i]->b}) {
                if (body == none) continue;
                prefetch(group.problem->bodies[body].kinetics);
                prefetch(group.problem->bodies[body].dynamics);
            }
        }
    }

    template <bool Ball>
    void solveSoft(const Softness<R>& softness) {
        const Motion<P> a = a_.read(), b = b_.read();
        Speed<P> changes[maxJointRows];
        solveRows<Ball, true>(a, b, softness, changes);
        // The bodies have repeated what the joint did in the last sub-step, along rows that have turned since.
        reapply<Ball>(a, b);
    }

    template <bool Ball>
    void solveRigid(const Softness<R>& softness) {
        offset_ = guarded<29>(offset_ + speedToLength_(b_.advance() - a_.advance()));
        buildRows<Ball>();
        project<Ball>();
        const Motion<P> a = a_.read(), b = b_.read();
        Speed<P> changes[maxJointRows];
        solveRows<Ball, false>(a, b, softness, changes);
        apply<Ball>(changes, a, b);
        const Fine<P> part = Fine<P>::of(1. / subSteps);
        linearMean_ += force_ * part;
        if (!Ball) angularMean_ += torque_ * part;
    }

    HWY_INLINE void loadValues(const Sources& sources) {
        const Quads<P> head = sources.load(offsetof(Words, offset));
        const Quads<P> scales = sources.load(offsetof(Words, lengthToSpeed)),
                       rest = sources.load(offsetof(Words, speedToLength));
        offset_ = head.template vector<24>();
        share_ = head.template last<30>();
        length_.toSpeed = {scales.template lane<30>(0), scales.template lane<10>(1)};
        turn_.toSpeed = {scales.template lane<30>(2), scales.template lane<10>(3)};
        speedToLength_ = {rest.template lane<30>(0), rest.template lane<10>(1)};
        length_.largestError = rest.template lane<24>(2);
        turn_.largestError = Ratio<P>::of(largestAngleError);
        angle_ = rest.template lane<24>(3);
        locked_ = any(hasLockedTranslation(a_.rest->flags) | hasLockedTranslation(b_.rest->flags));
        turns_ = false;
        for (int i = 0; i < pattern_->count; ++i) {
            const Measure measure = pattern_->rows[i].measure;
            turns_ |= measure != Measure::Offset && measure != Measure::Distance;
            if (measure == Measure::PoseError) target_ = sources.load(offsetof(Words, target)).rotation();
            if (i < pattern_->plainLocks) continue;
            const std::size_t offset = offsetof(Words, rows) + (i - pattern_->plainLocks) * sizeof(typename Words::Row);
            const Quads<P> first = sources.load(offset), second = sources.load(offset + 16);
            Row& row = rows_[i];
            row.lower = first.template lane<24>(0);
            row.upper = first.template lane<24>(1);
            row.bias = first.template lane<30>(2);
            row.keep = first.template lane<30>(3);
            row.compliance = second.template lane<12>(0);
            row.cap = second.template lane<24>(1);
            row.velocity = second.template lane<24>(2);
        }
    }

    HWY_INLINE void loadImpulses(const Records<P, const JointImpulses<R>>& stored) {
        const Lane<P, 15> rescale =
            Lane<P, 15>::powerOfTwo(stored.load(offsetof(JointImpulses<R>, linear)).whole(3) - drop_);
        for (int first = 0; first < pattern_->count; first += 4) {
            const Quads<P> quads = stored.load(first * sizeof(Word<R>));
            for (int i = 0; i < 4 && first + i < pattern_->count; ++i)
                rows_[first + i].impulse = quads.template lane<24>(i) * rescale;
        }
    }

    /// The twist about the hinge axis, by the turn that is nearest to what it was.
    HWY_INLINE void wind(Ratio<P> twist) {
        const Lane<P, 0> turns = nearestWhole(Lane<P, 24>((angle_ - twist) * Fine<P>::of(0.15915494309189535)));
        angle_ = twist + Ratio<P>(Ratio<P>::of(6.283185307179586) * turns);
    }

    template <bool Ball>
    void buildRows() {
        const LaneFrame<P> a = a_.frameNow(), b = b_.frameNow();
        const PairMass<P, true> mass{a, b, share_, Fine<P>::of(1) - share_, locked_};
        const Ratio3<P> toAnchorA = rotate(a.rotation, a_.arm->anchor), toAnchorB = rotate(b.rotation, b_.arm->anchor);
        const Ratio3<P> span = guarded<29>(offset_ + toAnchorB - toAnchorA);
        const Ratio3<P> armA = a_.arm->of(toAnchorA), armB = b_.arm->of(toAnchorB);
        RelativeRotation<P> rotation{};
        if (!Ball && turns_) rotation.set(a.rotation * a_.rest->frame, b.rotation * b_.rest->frame);
        if (!Ball && pattern_->hingeAxis >= 0) wind(rotation.twistAngle(pattern_->hingeAxis));

        const Ratio<P> one = Ratio<P>::of(1), zero = Ratio<P>::zero();
        for (int i = 0; i < rowCount<Ball>(); ++i) {
            const Measure measure = measureOf<Ball>(i);
            const int axis = axisOf<Ball>(i);
            Row& row = rows_[i];
            Measured<P> found;
            if (measure == Measure::Offset) {
                found = {span[axis], {axis == 0 ? one : zero, axis == 1 ? one : zero, axis == 2 ? one : zero}};
                row.levers = {leverAlong(a.mobility, armA, axis), leverAlong(b.mobility, armB, axis)};
            } else if (measure == Measure::Distance) {
                found = measureLength<P>(span, {one, zero, zero});
                row.levers = mass.leversOfForce(armA, armB, found.direction);
            } else if (isAngular(measure)) {
                const bool onHinge = measure == Measure::Twist && axis == pattern_->hingeAxis;
                found = onHinge ? Measured<P>{angle_, rotation.axis(axis)} : rotation.measure(measure, axis, target_);
                row.levers = mass.levers(found.direction * a_.rest->radius, found.direction * b_.rest->radius);
            } else {
                // The axis turns with A, so A is pushed where B's anchor is.
                found = {dot(span, rotation.axis(axis)), rotation.axis(axis)};
                if (measure == Measure::Radius)
                    found = measureLength<P>(span - Ratio3<P>(found.direction * found.value),
                                             rotation.axis((axis + 1) % 3));
                row.levers = mass.leversOfForce(a_.arm->of(toAnchorA + span), armB, found.direction);
            }
            row.value = found.value;
            // An impulse is a good guess only for a row that still points the same way. Else it would pump in energy.
            if (built_ && i >= lockCount<Ball>()) {
                const Ratio<P> alike = dot(row.direction, found.direction);
                row.impulse = row.impulse * max(min(alike, one), zero);
            }
            if (measure != Measure::Offset) row.direction = found.direction;
            eliminate<Ball>(i, found.direction, mass);
        }
        built_ = true;
    }

    /// mobility * (arm x axis), for an axis of the world.
    static HWY_INLINE Ratio3<P> leverAlong(const Matrix<P>& mobility, const Ratio3<P>& arm, int axis) {
        if (axis == 0) return mobility.y * arm.z - mobility.z * arm.y;
        if (axis == 1) return mobility.z * arm.x - mobility.x * arm.z;
        return mobility.x * arm.y - mobility.y * arm.x;
    }

    /// Row `i` of the factorisation. `push` is its direction.
    template <bool Ball>
    HWY_INLINE void eliminate(int i, Ratio3<P> push, const PairMass<P, true>& mass) {
        using Stiffness = Lane<P, 17>;
        Row& row = rows_[i];
        const bool linear = !isAngular(measureOf<Ball>(i));
        const Levers<P> response = mass.response(row.levers);

        if (locked_ && linear)
            push -= (push - unlocked(a_.rest->flags, push)) * mass.shareA +
                    (push - unlocked(b_.rest->flags, push)) * mass.shareB;

        for (int j = 0; j <= i; ++j) {
            Wide<P, 48> sum = dot(rows_[j].levers.a, response.a) + dot(rows_[j].levers.b, response.b);
            if (linear && !isAngular(measureOf<Ball>(j))) sum = sum + along<Ball>(j, push);
            const Stiffness whole = sum;
            const int pivots = std::min<int>(j, lockCount<Ball>());
            Wide<P, 37> taken = Wide<P, 37>::zero();
            for (int k = 0; k < pivots; ++k) taken = taken + row.with[k].coupling * rows_[j].with[k].factor;
            const Stiffness left = pivots > 0 ? whole - Stiffness(taken) : whole;
            if (j < i) {
                row.with[j].coupling = left;
                if (j < lockCount<Ball>()) row.with[j].factor = guardedTo<30, 20>(left * rows_[j].mass);
                continue;
            }
            // A row that the locks, or a body's own, leave nothing to do would only amplify rounding.
            const Stiffness least = Stiffness::of(1. / 1024) + Stiffness(whole * Fine<P>::of(0x1p-15));
            row.mass = onlyIf(left > least, divide<20>(Stiffness::of(1), max(left, least)));
        }
        if (i < lockCount<Ball>() || !any(isPositive(row.compliance))) return;
        const Lane<P, 11> one = Lane<P, 11>::of(1);
        row.keep = select(isPositive(row.compliance),
                          divide<30>(one, one + guardedTo<29, 11>(row.compliance * row.mass)), row.keep);
    }

    template <bool Ball>
    HWY_INLINE Speed<P> rateOf(int i, const Pair<P, true>& pair) const {
        const Row& row = rows_[i];
        const Measure measure = measureOf<Ball>(i);
        return guardedTo<29, 24>(isAngular(measure) ? pair.rate(row.levers)
                                                    : pair.rate(along<Ball>(i, pair.linear), row.levers));
    }

    /// Forward substitution: turns the rate of lock `i` into that of its own part.
    HWY_INLINE Speed<P> reduce(int i, Speed<P> rate, const Speed<P>* reduced) const {
        if (i == 0) return rate;
        Wide<P, 44> sum = rate * Lane<P, 20>::of(1);
        for (int j = 0; j < i; ++j) sum = sum - rows_[i].with[j].factor * reduced[j];
        return guardedTo<30, 24>(sum);
    }
    HWY_INLINE Speed<P> toImpulse(int i, Speed<P> rate) const {
        return guardedTo<speedGuard + 1, 24>(rows_[i].mass * rate);
    }

    /// Gives the locks the impulses that, on the new rows, come nearest to what the joint has done so far. Keeping
    /// the old ones would add a torque as the arm turns, which a small body on a long arm cannot take.
    template <bool Ball>
    HWY_INLINE void project() {
        const Pair<P, true> done(a_.applied, b_.applied);
        Speed<P> reduced[maxJointRows];
        for (int i = 0; i < lockCount<Ball>(); ++i) {
            reduced[i] = reduce(i, rateOf<Ball>(i, done), reduced);
            rows_[i].impulse = guarded<speedGuard>(toImpulse(i, reduced[i]));
        }
    }

    /// `impulses` are along the rows' own parts. Back substitution turns them into impulses on the rows themselves.
    template <bool Ball>
    HWY_INLINE void apply(Speed<P>* impulses, const Motion<P>& a, const Motion<P>& b) {
        Wide3<P, 48> force = Wide3<P, 48>::zero(), torque = force, rimA = force, rimB = force;
        Speed3<P> direct = Speed3<P>::zero();
        bool oblique = false;
        for (int i = rowCount<Ball>() - 1; i >= 0; --i) {
            if (i < lockCount<Ball>() && i + 1 < rowCount<Ball>()) {
                Wide<P, 44> sum = impulses[i] * Lane<P, 20>::of(1);
                for (int j = i + 1; j < rowCount<Ball>(); ++j) sum = sum - rows_[j].with[i].factor * impulses[j];
                impulses[i] = guardedTo<speedGuard + 1, 24>(sum);
            }
            const Shared<P, true> shared(impulses[i], share_);
            rimA += rows_[i].levers.a * shared.a;
            rimB += rows_[i].levers.b * shared.b;
            if (measureOf<Ball>(i) == Measure::Offset) {
                direct[axisOf<Ball>(i)] = impulses[i];
            } else if (isAngular(measureOf<Ball>(i))) {
                torque += rows_[i].direction * impulses[i];
            } else {
                force += rows_[i].direction * impulses[i];
                oblique = true;
            }
        }
        const Speed3<P> linear = guarded<speedGuard>(oblique ? direct + guardedTo<speedGuard, 24>(force) : direct),
                        linearA = linear * share_;
        force_ += linear;
        if (!Ball) torque_ += guardedTo<speedGuard, 24>(torque);
        if (!a_.anchored) push(a_, a, {-linearA, -guardedTo<speedGuard, 24>(rimA)});
        if (!b_.anchored) push(b_, b, {linear - linearA, guardedTo<speedGuard, 24>(rimB)});
    }
    HWY_INLINE void push(Side& side, const Motion<P>& motion, Motion<P> change) const {
        if (locked_) change.linear = unlocked(side.rest->flags, change.linear);
        side.applied = side.applied + change;
        storeMotion(side.velocities,
                    {guarded<29>(motion.linear + change.linear), guarded<29>(motion.rim + change.rim)});
    }

    /// Takes back what the joint has done, and applies its impulses in its place.
    template <bool Ball>
    HWY_INLINE void reapply(const Motion<P>& a, const Motion<P>& b) {
        const Motion<P> freeA = a - a_.applied, freeB = b - b_.applied;
        a_.applied = b_.applied = Motion<P>::zero();
        force_ = Speed3<P>::zero();
        if (!Ball) torque_ = Speed3<P>::zero();
        Speed<P> impulses[maxJointRows];
        for (int i = 0; i < rowCount<Ball>(); ++i) impulses[i] = rows_[i].impulse;
        apply<Ball>(impulses, freeA, freeB);
    }

    /// The impulse that holds row `i` at `gap` from one of its bounds; both, and `rate`, count away from that bound.
    template <bool Biased>
    HWY_INLINE Speed<P> limit(int i, Speed<P> impulse, Speed<P> rate, Ratio<P> gap, Fine<P> bias, Fine<P> keep) const {
        const Pull& kind = pullOf(pattern_->rows[i].measure);
        const bool soft = pattern_->rows[i].behaviour == Behaviour::SoftLimit;
        const Mask<P> apart = isPositive(gap);
        const Ratio<P> pull = Biased ? Ratio<P>((soft ? gap : max(gap, -kind.largestError)) * bias) : Ratio<P>::zero();
        const Speed<P> rigid = impulse - toImpulse(i, rate + kind.toSpeed(select(apart, gap, pull)));
        if (!Biased) return max(rigid, Speed<P>::zero());
        return max(soft ? Speed<P>(rigid * keep) : select(apart, rigid, Speed<P>(rigid * keep)), Speed<P>::zero());
    }

    /// The new impulse of a row that is not a lock.
    template <bool Biased>
    HWY_INLINE Speed<P> wanted(int i, Speed<P> rate, Fine<P> bias, Fine<P> keep) const {
        const Row& row = rows_[i];
        const Behaviour behaviour = pattern_->rows[i].behaviour;
        if (behaviour <= Behaviour::Motor) return within(row.impulse - toImpulse(i, rate - row.velocity), row.cap);
        // A real spring's push is not to be relaxed away.
        if (!Biased && behaviour != Behaviour::Limit) return row.impulse;
        if (behaviour <= Behaviour::Spring) {
            const Speed<P> pull = pullOf(pattern_->rows[i].measure).toSpeed((row.value - row.lower) * row.bias);
            const Speed<P> aim = row.velocity * (Fine<P>::of(1) - row.bias);
            return within(Speed<P>(row.impulse * row.keep) - toImpulse(i, (rate + pull - aim) * row.keep), row.cap);
        }
        if (behaviour == Behaviour::SoftLimit) {
            bias = row.bias;
            keep = row.keep;
        }
        return limit<Biased>(i, row.impulse, rate, row.value - row.lower, bias, keep) -
               limit<Biased>(i, -row.impulse, -rate, row.upper - row.value, bias, keep);
    }

    /// Updates the rows' impulses, and lists how each has changed.
    template <bool Ball, bool Biased>
    HWY_INLINE void solveRows(const Motion<P>& a, const Motion<P>& b, const Softness<R>& softness, Speed<P>* changes) {
        const Fine<P> bias = Fine<P>::ofWord(toWord(softness.bias, 30)),
                      keep = Fine<P>::ofWord(toWord(softness.keep, 30));
        const Pair<P, true> pair({guarded<29>(a.linear), a.rim}, {guarded<29>(b.linear), b.rim});
        Speed<P> reduced[maxJointRows];
        for (int i = 0; i < rowCount<Ball>(); ++i) {
            Row& row = rows_[i];
            Speed<P> rate = rateOf<Ball>(i, pair), impulse;
            if (i < lockCount<Ball>()) {
                const Pull& kind = pullOf(measureOf<Ball>(i));
                if (Biased)
                    rate += kind.toSpeed(within(Ball || i < pattern_->plainLocks ? row.value : row.value - row.lower,
                                                kind.largestError) *
                                         bias);
                reduced[i] = reduce(i, rate, reduced);
                impulse = row.impulse - toImpulse(i, reduced[i]);
                if (Biased) impulse = impulse * keep;
            } else {
                Wide<P, 41> sum = rate * Lane<P, 17>::of(1);
                for (int j = 0; j < i; ++j) sum = sum + row.with[j].coupling * changes[j];
                impulse = wanted<Biased>(i, guardedTo<29, 24>(sum), bias, keep);
            }
            impulse = onlyIf(isPositive(row.mass), guarded<speedGuard>(impulse));
            changes[i] = impulse - row.impulse;
            row.impulse = impulse;
        }
    }

    const JointPattern* pattern_;
    Row* rows_;
    /// Whether any lane has a locked translation, and whether any row needs the frames.
    bool locked_, turns_, ball_, built_;
    Fine<P> share_;
    Pull length_;
    /// The impulse on B in this sub-step.
    Speed3<P> force_;
    Side a_, b_;

    // From here on only for `relax`.
    /// From A's centre to B's.
    Ratio3<P> offset_;
    Scale speedToLength_;
    /// Over the tick.
    Speed3<P> linearMean_;
    Arm arms_[2];

    // From here on not for a point joint.
    Pull turn_;
    Speed3<P> torque_, angularMean_;
    Ratio<P> angle_;
    Rotation<P> target_;
    Rest rests_[2];
    Whole<P> drop_;
};

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
