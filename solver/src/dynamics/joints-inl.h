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

#include "solver/src/dynamics/joint_measures-inl.h"
#include "solver/src/dynamics/joint_parts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

/// Radians. A lock pulls no harder for a greater error.
inline constexpr double largestAngleError = 0.5;

template <class P>
class JointBatch {
    using R = typename P::R;
    using Words = JointWords<R>;
    using Row = JointRowLanes<P>;
    using Terms = RowTerms<P>;
    using Side = JointSide<P>;
    using Sources = Records<P, const Words>;

public:
    static constexpr std::size_t bytes() {
        return sizeof(JointBatch) + sizeof(JointPlacement<P>) + sizeof(JointTurning<P>);
    }
    static constexpr std::size_t rowBytes() {
        return sizeof(Row) + sizeof(Terms) + maxJointRows / 2 * sizeof(MassEntry<P>);
    }

    void prepare(const Group<R>& group, std::uint32_t batch) {
        const ActiveJoint<R>* const* joints = group.joints + batch * P::width;
        pattern_ = group.jointPatterns[batch];
        findParts(group, batch);
        readPattern();
        if (batch + 1 < group.jointBatchCount) prefetchRecords(group, joints + P::width);
        Words words[P::width];
        Sources sources;
        Records<P, const JointImpulses<R>> stored;
        std::int32_t blockExponents[P::width];
        for (int i = 0; i < P::width; ++i) {
            // A spare lane does what the first does, down to writing the same results to the same places.
            const ActiveJoint<R>& joint = *joints[joints[i] != nullptr ? i : 0];
            blockExponents[i] = group.blockExponents[group.placeOfBody[joint.a != none ? joint.a : joint.b]];
            if (joints[i] != nullptr) loadJoint(joint, *group.problem, *group.context, blockExponents[i], words[i]);
            sources.each[i] = &words[joints[i] != nullptr ? i : 0];
            stored.each[i] = joint.impulses;
            a_.point(i, group, joint.a);
            b_.point(i, group, joint.b);
        }
        placement_->blockExponent = {P::Ops::load(blockExponents)};
        a_.load(sources, offsetof(Words, a), turns_);
        b_.load(sources, offsetof(Words, b), turns_);
        loadValues(sources);
        loadImpulses(stored);
        placement_->linearMean = Speed3<P>::zero();
        built_ = false;
        ball_ ? buildRows<true>() : buildRows<false>();
    }

    void warmStart(const Group<R>& /*group*/, std::uint32_t /*batch*/) {
        ball_ ? reapply<true>(a_.read(), b_.read()) : reapply<false>(a_.read(), b_.read());
    }
    void solve(const Group<R>& group, std::uint32_t /*batch*/) {
        ball_ ? solveSoft<true>(group.context->joint) : solveSoft<false>(group.context->joint);
    }
    /// This stage takes the batches backwards.
    void relax(const Group<R>& group, std::uint32_t /*batch*/) {
        ball_ ? solveRigid<true>(group.context->joint) : solveRigid<false>(group.context->joint);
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
                    (first + i < pattern_->count ? flushedToZero(rows_[first + i].impulse) : Speed<P>::zero())
                        .bits()
                        .raw;
            records.store(first * sizeof(Word<R>), quads);
        }
        records.store(offsetof(JointImpulses<R>, linear), flushedToZero(placement_->linearMean),
                      placement_->blockExponent);
        records.store(offsetof(JointImpulses<R>, angular),
                      ball_ ? Speed3<P>::zero() : flushedToZero(turning_->angularMean), radiusExponent);
        if (pattern_->hingeAxis < 0) return;
        Word<R> angles[P::width];
        P::Ops::store(flushedToZero(turning_->angle).raw, angles);
        for (int i = 0; i < P::width && joints[i] != nullptr; ++i) storeAngle(*joints[i], angles[i]);
    }

private:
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
                                                     : dot(terms_[i].direction, v);
    }

    HWY_INLINE const ErrorScale<P>& errorScaleOf(Measure measure) const {
        return isAngular(measure) ? turning_->pull : length_;
    }

    HWY_INLINE MassEntry<P>* with(int row) const { return massEntries_ + row * (row - 1) / 2; }

    HWY_INLINE void findParts(const Group<R>& group, std::uint32_t batch) {
        const std::size_t batches = group.jointBatchCount, rows = group.rowsPerJointBatch;
        auto* placements = reinterpret_cast<JointPlacement<P>*>(static_cast<JointBatch*>(group.jointBatches) + batches);
        placement_ = placements + batch;
        turning_ = reinterpret_cast<JointTurning<P>*>(placements + batches) + batch;
        auto* terms = reinterpret_cast<Terms*>(static_cast<Row*>(group.jointRows) + batches * rows);
        rows_ = static_cast<Row*>(group.jointRows) + batch * rows;
        terms_ = terms + batch * rows;
        massEntries_ = reinterpret_cast<MassEntry<P>*>(terms + batches * rows) + batch * (rows * (rows - 1) / 2);
    }

    HWY_INLINE void readPattern() {
        a_.start(placement_->arms[0], turning_->rests[0], pattern_->anchoredA);
        b_.start(placement_->arms[1], turning_->rests[1], pattern_->anchoredB);
        ball_ = pattern_->count == 3 && pattern_->rows[0].measure == Measure::Offset && !a_.anchored && !b_.anchored;
        turns_ = std::any_of(pattern_->rows.begin(), pattern_->rows.begin() + pattern_->count, [](const auto& row) {
            return row.measure != Measure::Offset && row.measure != Measure::Distance;
        });
    }

    /// Colours take joints from all over the state.
    static HWY_INLINE void prefetchRecords(const Group<R>& group, const ActiveJoint<R>* const* joints) {
        for (int i = 0; i < P::width && joints[i] != nullptr; ++i) {
            prefetch(joints[i]->spec);
            prefetch(joints[i]->impulses);
            for (const std::uint32_t body : {joints[i]->a, joints[i]->b}) {
                if (body == none) continue;
                prefetch(group.problem->bodies[body].bodyState);
                prefetch(group.problem->bodies[body].massProperties);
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
        placement_->offset = saturated<29>(placement_->offset + placement_->speedToLength(b_.advance() - a_.advance()));
        buildRows<Ball>();
        project<Ball>();
        const Motion<P> a = a_.read(), b = b_.read();
        Speed<P> changes[maxJointRows];
        solveRows<Ball, false>(a, b, softness, changes);
        apply<Ball>(changes, a, b);
        const Fine<P> part = Fine<P>::of(1. / subSteps);
        placement_->linearMean += force_ * part;
        if (!Ball) turning_->angularMean += turning_->torque * part;
    }

    HWY_INLINE void loadValues(const Sources& sources) {
        const Quads<P> head = sources.load(offsetof(Words, offset));
        const Quads<P> scales = sources.load(offsetof(Words, lengthToSpeed)),
                       rest = sources.load(offsetof(Words, speedToLength));
        placement_->offset = head.template vector<24>();
        share_ = head.template last<30>();
        length_.toSpeed = {scales.template lane<30>(0), scales.template lane<10>(1)};
        placement_->speedToLength = {rest.template lane<30>(0), rest.template lane<10>(1)};
        length_.largestError = rest.template lane<24>(2);
        locked_ = any(hasLockedTranslation(a_.rest->flags) | hasLockedTranslation(b_.rest->flags));
        if (ball_) return;
        turning_->pull = {{scales.template lane<30>(2), scales.template lane<10>(3)}, Ratio<P>::of(largestAngleError)};
        turning_->angle = rest.template lane<24>(3);
        turning_->angularMean = Speed3<P>::zero();
        for (int i = 0; i < pattern_->count; ++i) {
            if (pattern_->rows[i].measure == Measure::PoseError)
                turning_->target = sources.load(offsetof(Words, target)).rotation();
            if (i < pattern_->plainLocks) continue;
            const std::size_t offset = offsetof(Words, rows) + (i - pattern_->plainLocks) * sizeof(typename Words::Row);
            const Quads<P> first = sources.load(offset), second = sources.load(offset + 16);
            Terms& terms = terms_[i];
            terms.lower = first.template lane<24>(0);
            terms.upper = first.template lane<24>(1);
            terms.bias = first.template lane<30>(2);
            terms.impulseScale = first.template lane<30>(3);
            terms.compliance = second.template lane<12>(0);
            terms.cap = second.template lane<24>(1);
            terms.velocity = second.template lane<24>(2);
        }
    }

    HWY_INLINE void loadImpulses(const Records<P, const JointImpulses<R>>& stored) {
        const Lane<P, 15> rescale = Lane<P, 15>::powerOfTwo(stored.load(offsetof(JointImpulses<R>, linear)).whole(3) -
                                                            placement_->blockExponent);
        for (int first = 0; first < pattern_->count; first += 4) {
            const Quads<P> quads = stored.load(first * sizeof(Word<R>));
            for (int i = 0; i < 4 && first + i < pattern_->count; ++i)
                rows_[first + i].impulse = quads.template lane<24>(i) * rescale;
        }
    }

    /// The twist about the hinge axis, by the turn that is nearest to what it was.
    HWY_INLINE void wind(Ratio<P> twist) {
        const Lane<P, 0> turns =
            nearestWhole(Lane<P, 24>((turning_->angle - twist) * Fine<P>::of(0.15915494309189535)));
        turning_->angle = twist + Ratio<P>(Ratio<P>::of(6.283185307179586) * turns);
    }

    template <bool Ball>
    void buildRows() {
        const LaneFrame<P> a = a_.frameNow(), b = b_.frameNow();
        const PairMass<P, true> mass{a, b, share_, Fine<P>::of(1) - share_, locked_};
        const Ratio3<P> toAnchorA = rotate(a.rotation, a_.arm->anchor), toAnchorB = rotate(b.rotation, b_.arm->anchor);
        const Ratio3<P> span = saturated<29>(placement_->offset + toAnchorB - toAnchorA);
        const Ratio3<P> armA = a_.arm->of(toAnchorA), armB = b_.arm->of(toAnchorB);
        RelativeRotation<P> rotation{};
        if (!Ball && turns_) rotation.set(a.rotation * a_.rest->frame, b.rotation * b_.rest->frame);
        if (!Ball && pattern_->hingeAxis >= 0) wind(rotation.twistAngle(pattern_->hingeAxis));

        const Ratio<P> one = Ratio<P>::of(1), zero = Ratio<P>::zero();
        for (int i = 0; i < rowCount<Ball>(); ++i) {
            const Measure measure = measureOf<Ball>(i);
            const int axis = axisOf<Ball>(i);
            Row& row = rows_[i];
            Terms& terms = terms_[i];
            Measured<P> found;
            if (measure == Measure::Offset) {
                found = {span[axis], {axis == 0 ? one : zero, axis == 1 ? one : zero, axis == 2 ? one : zero}};
                row.jacobian = {jacobianAlong(a.inverseRadii, armA, axis), jacobianAlong(b.inverseRadii, armB, axis)};
            } else if (measure == Measure::Distance) {
                found = measureLength<P>(span, {one, zero, zero});
                row.jacobian = mass.jacobianOfForce(armA, armB, found.direction);
            } else if (isAngular(measure)) {
                const bool onHinge = measure == Measure::Twist && axis == pattern_->hingeAxis;
                found = onHinge ? Measured<P>{turning_->angle, rotation.axis(axis)}
                                : rotation.measure(measure, axis, turning_->target);
                row.jacobian = mass.jacobian(found.direction * a_.rest->radius, found.direction * b_.rest->radius);
            } else {
                // The axis turns with A, so A is pushed where B's anchor is.
                found = {dot(span, rotation.axis(axis)), rotation.axis(axis)};
                if (measure == Measure::Radius)
                    found = measureLength<P>(span - Ratio3<P>(found.direction * found.value),
                                             rotation.axis((axis + 1) % 3));
                row.jacobian = mass.jacobianOfForce(a_.arm->of(toAnchorA + span), armB, found.direction);
            }
            row.value = found.value;
            // An impulse is a good guess only for a row that still points the same way. Else it would pump in energy.
            if (built_ && i >= lockCount<Ball>()) {
                const Ratio<P> alike = dot(terms.direction, found.direction);
                row.impulse = row.impulse * max(min(alike, one), zero);
            }
            if (measure != Measure::Offset) terms.direction = found.direction;
            eliminate<Ball>(i, found.direction, mass);
        }
        built_ = true;
    }

    /// inverseRadii * (arm x axis), for an axis of the world.
    static HWY_INLINE Ratio3<P> jacobianAlong(const Matrix<P>& inverseRadii, const Ratio3<P>& arm, int axis) {
        if (axis == 0) return inverseRadii.y * arm.z - inverseRadii.z * arm.y;
        if (axis == 1) return inverseRadii.z * arm.x - inverseRadii.x * arm.z;
        return inverseRadii.x * arm.y - inverseRadii.y * arm.x;
    }

    /// Row `i` of the factorisation. `push` is its direction.
    template <bool Ball>
    HWY_INLINE void eliminate(int i, Ratio3<P> push, const PairMass<P, true>& mass) {
        using Entry = Lane<P, 17>;
        Row& row = rows_[i];
        const bool linear = !isAngular(measureOf<Ball>(i));
        const AngularJacobian<P> response = mass.response(row.jacobian);

        if (locked_ && linear)
            push -= (push - unlocked(a_.rest->flags, push)) * mass.shareA +
                    (push - unlocked(b_.rest->flags, push)) * mass.shareB;

        for (int j = 0; j <= i; ++j) {
            Wide<P, 48> sum = dot(rows_[j].jacobian.a, response.a) + dot(rows_[j].jacobian.b, response.b);
            if (linear && !isAngular(measureOf<Ball>(j))) sum = sum + along<Ball>(j, push);
            const Entry whole = sum;
            const int pivots = std::min<int>(j, lockCount<Ball>());
            Wide<P, 37> taken = Wide<P, 37>::zero();
            for (int k = 0; k < pivots; ++k) taken = taken + with(i)[k].massEntry * with(j)[k].factor;
            const Entry left = pivots > 0 ? whole - Entry(taken) : whole;
            if (j < i) {
                with(i)[j].massEntry = left;
                if (j < lockCount<Ball>()) with(i)[j].factor = saturatedTo<30, 20>(left * rows_[j].mass);
                continue;
            }
            // Skip a row whose pivot is near zero: it depends on earlier rows or on a locked axis, and dividing by it
            // would amplify rounding.
            const Entry least = Entry::of(1. / 1024) + Entry(whole * Fine<P>::of(0x1p-15));
            row.mass = onlyIf(left > least, divide<20>(Entry::of(1), max(left, least)));
        }
        Terms& terms = terms_[i];
        if (i < lockCount<Ball>() || !any(isPositive(terms.compliance))) return;
        const Lane<P, 11> one = Lane<P, 11>::of(1);
        terms.impulseScale =
            select(isPositive(terms.compliance),
                   divide<30>(one, one + saturatedTo<29, 11>(terms.compliance * row.mass)), terms.impulseScale);
    }

    template <bool Ball>
    HWY_INLINE Speed<P> velocityOf(int i, const Pair<P, true>& pair) const {
        const Row& row = rows_[i];
        const Measure measure = measureOf<Ball>(i);
        return saturatedTo<29, 24>(isAngular(measure)
                                       ? pair.relativeVelocity(row.jacobian)
                                       : pair.relativeVelocity(along<Ball>(i, pair.linear), row.jacobian));
    }

    /// Forward substitution: removes from the velocity of lock `i` what the earlier locks account for.
    HWY_INLINE Speed<P> reduce(int i, Speed<P> velocity, const Speed<P>* reduced) const {
        if (i == 0) return velocity;
        Wide<P, 44> sum = velocity * Lane<P, 20>::of(1);
        for (int j = 0; j < i; ++j) sum = sum - with(i)[j].factor * reduced[j];
        return saturatedTo<30, 24>(sum);
    }
    HWY_INLINE Speed<P> toImpulse(int i, Speed<P> velocity) const {
        return saturatedTo<speedBits + 1, 24>(rows_[i].mass * velocity);
    }

    /// Gives the locks the impulses that, on the new rows, come nearest to what the joint has done so far. Keeping
    /// the old ones would add a torque as the arm turns, which a small body on a long arm cannot take.
    template <bool Ball>
    HWY_INLINE void project() {
        const Pair<P, true> done(a_.applied, b_.applied);
        Speed<P> reduced[maxJointRows];
        for (int i = 0; i < lockCount<Ball>(); ++i) {
            reduced[i] = reduce(i, velocityOf<Ball>(i, done), reduced);
            rows_[i].impulse = saturated<speedBits>(toImpulse(i, reduced[i]));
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
                for (int j = i + 1; j < rowCount<Ball>(); ++j) sum = sum - with(j)[i].factor * impulses[j];
                impulses[i] = saturatedTo<speedBits + 1, 24>(sum);
            }
            const SplitImpulse<P, true> shared(impulses[i], share_);
            rimA += rows_[i].jacobian.a * shared.a;
            rimB += rows_[i].jacobian.b * shared.b;
            if (measureOf<Ball>(i) == Measure::Offset) {
                direct[axisOf<Ball>(i)] = impulses[i];
            } else if (isAngular(measureOf<Ball>(i))) {
                torque += terms_[i].direction * impulses[i];
            } else {
                force += terms_[i].direction * impulses[i];
                oblique = true;
            }
        }
        const Speed3<P> linear = saturated<speedBits>(oblique ? direct + saturatedTo<speedBits, 24>(force) : direct),
                        linearA = linear * share_;
        force_ += linear;
        if (!Ball) turning_->torque += saturatedTo<speedBits, 24>(torque);
        if (!a_.anchored) push(a_, a, {-linearA, -saturatedTo<speedBits, 24>(rimA)});
        if (!b_.anchored) push(b_, b, {linear - linearA, saturatedTo<speedBits, 24>(rimB)});
    }
    HWY_INLINE void push(Side& side, const Motion<P>& motion, Motion<P> change) const {
        if (locked_) change.linear = unlocked(side.rest->flags, change.linear);
        side.applied = side.applied + change;
        storeMotion(side.velocities,
                    {saturated<29>(motion.linear + change.linear), saturated<29>(motion.rim + change.rim)});
    }

    /// Takes back what the joint has done, and applies its impulses in its place.
    template <bool Ball>
    HWY_INLINE void reapply(const Motion<P>& a, const Motion<P>& b) {
        const Motion<P> freeA = a - a_.applied, freeB = b - b_.applied;
        a_.applied = b_.applied = Motion<P>::zero();
        force_ = Speed3<P>::zero();
        if (!Ball) turning_->torque = Speed3<P>::zero();
        Speed<P> impulses[maxJointRows];
        for (int i = 0; i < rowCount<Ball>(); ++i) impulses[i] = rows_[i].impulse;
        apply<Ball>(impulses, freeA, freeB);
    }

    /// The impulse that holds row `i` at `gap` from one of its bounds; both, and `velocity`, count away from that
    /// bound.
    template <bool Biased>
    HWY_INLINE Speed<P> limit(int i, Speed<P> impulse, Speed<P> velocity, Ratio<P> gap, Fine<P> bias,
                              Fine<P> impulseScale) const {
        const ErrorScale<P>& kind = errorScaleOf(pattern_->rows[i].measure);
        const bool soft = pattern_->rows[i].behaviour == Behaviour::SoftLimit;
        const Mask<P> apart = isPositive(gap);
        const Ratio<P> pull = Biased ? Ratio<P>((soft ? gap : max(gap, -kind.largestError)) * bias) : Ratio<P>::zero();
        const Speed<P> rigid = impulse - toImpulse(i, velocity + kind.toSpeed(select(apart, gap, pull)));
        if (!Biased) return max(rigid, Speed<P>::zero());
        return max(soft ? Speed<P>(rigid * impulseScale) : select(apart, rigid, Speed<P>(rigid * impulseScale)),
                   Speed<P>::zero());
    }

    /// The new impulse of a row that is not a lock.
    template <bool Biased>
    HWY_INLINE Speed<P> wanted(int i, Speed<P> velocity, Fine<P> bias, Fine<P> impulseScale) const {
        const Row& row = rows_[i];
        const Terms& terms = terms_[i];
        const Behaviour behaviour = pattern_->rows[i].behaviour;
        if (behaviour <= Behaviour::Motor)
            return within(row.impulse - toImpulse(i, velocity - terms.velocity), terms.cap);
        // A real spring's push is not to be relaxed away.
        if (!Biased && behaviour != Behaviour::Limit) return row.impulse;
        if (behaviour <= Behaviour::Spring) {
            const Speed<P> pull =
                errorScaleOf(pattern_->rows[i].measure).toSpeed((row.value - terms.lower) * terms.bias);
            const Speed<P> aim = terms.velocity * (Fine<P>::of(1) - terms.bias);
            return within(
                Speed<P>(row.impulse * terms.impulseScale) - toImpulse(i, (velocity + pull - aim) * terms.impulseScale),
                terms.cap);
        }
        if (behaviour == Behaviour::SoftLimit) {
            bias = terms.bias;
            impulseScale = terms.impulseScale;
        }
        return limit<Biased>(i, row.impulse, velocity, row.value - terms.lower, bias, impulseScale) -
               limit<Biased>(i, -row.impulse, -velocity, terms.upper - row.value, bias, impulseScale);
    }

    /// Updates the rows' impulses, and lists how each has changed.
    template <bool Ball, bool Biased>
    HWY_INLINE void solveRows(const Motion<P>& a, const Motion<P>& b, const Softness<R>& softness, Speed<P>* changes) {
        const Fine<P> bias = Fine<P>::ofWord(toWord(softness.bias, 30)),
                      impulseScale = Fine<P>::ofWord(toWord(softness.impulseScale, 30));
        const Pair<P, true> pair({saturated<29>(a.linear), a.rim}, {saturated<29>(b.linear), b.rim});
        Speed<P> reduced[maxJointRows];
        for (int i = 0; i < rowCount<Ball>(); ++i) {
            Row& row = rows_[i];
            Speed<P> velocity = velocityOf<Ball>(i, pair), impulse;
            if (i < lockCount<Ball>()) {
                const ErrorScale<P>& kind = errorScaleOf(measureOf<Ball>(i));
                if (Biased)
                    velocity +=
                        kind.toSpeed(within(Ball || i < pattern_->plainLocks ? row.value : row.value - terms_[i].lower,
                                            kind.largestError) *
                                     bias);
                reduced[i] = reduce(i, velocity, reduced);
                impulse = row.impulse - toImpulse(i, reduced[i]);
                if (Biased) impulse = impulse * impulseScale;
            } else {
                Wide<P, 41> sum = velocity * Lane<P, 17>::of(1);
                for (int j = 0; j < i; ++j) sum = sum + with(i)[j].massEntry * changes[j];
                impulse = wanted<Biased>(i, saturatedTo<29, 24>(sum), bias, impulseScale);
            }
            impulse = onlyIf(isPositive(row.mass), saturated<speedBits>(impulse));
            changes[i] = impulse - row.impulse;
            row.impulse = impulse;
        }
    }

    const JointPattern* pattern_;
    Row* rows_;
    Terms* terms_;
    MassEntry<P>* massEntries_;
    JointPlacement<P>* placement_;
    JointTurning<P>* turning_;
    /// Whether any lane has a locked translation, and whether any row needs the frames.
    bool locked_, turns_, ball_, built_;
    Fine<P> share_;
    ErrorScale<P> length_;
    /// The impulse on B in this sub-step.
    Speed3<P> force_;
    Side a_, b_;
};

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
