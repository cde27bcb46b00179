// The soft step of Erin Catto's Box2D and Box3D, for a batch of manifolds that share no dynamic body.
//
// Each lane computes what it would alone: work is skipped only where it would change no lane.
#if defined(SAMESTEP_CONTACTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_CONTACTS_INL_H
#undef SAMESTEP_CONTACTS_INL_H
#else
#define SAMESTEP_CONTACTS_INL_H
#endif

#include "solver/src/dynamics/contact_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

/// m/s. Overlap is pushed out no faster, so that it does not throw bodies apart.
inline constexpr double pushSpeed = 3;
/// An impact bounces if it is faster than this many m/s, plus what presses the two together adds in this many seconds.
inline constexpr double bounceSpeed = 0.02, bounceTime = 0.05;
/// m/s. Where an island absorbs blows, what approaches faster than this is stopped as an impact.
inline constexpr double absorbSpeed = 0.1;
/// m/s. A point whose impulse changes by more has taken a blow.
inline constexpr double blowSpeed = 0.2;
inline constexpr int mostPasses = 8;
/// m/s. Static friction holds below this.
inline constexpr double slipSpeed = 0.02;

template <class P>
class ContactBatch {
    using R = typename P::R;
    using Record = Manifold<R>;
    using Point = PointRow<P>;
    using Disc = DiscRows<P>;

public:
    /// Each part of a batch is in an array of its own. So a stage reads memory without gaps, and the processor
    /// can fetch ahead when an island outgrows the cache.
    static constexpr std::size_t bytes() {
        return sizeof(ContactBatch) + sizeof(SlideRows<P>) + sizeof(TwistRow<P>) + sizeof(RareRows<P>);
    }

    void prepare(const Group<R>& group, std::uint32_t batch) {
        // A colour has either only pairs of dynamic bodies or none.
        two_ = group.contacts[batch * P::width]->b != none;
        findParts(group, batch);
        two_ ? prepareRows<true>(group, batch) : prepareRows<false>(group, batch);
        if (hasImpacts_) reportImpact(group);
    }
    /// For the first sub-step. See BodyBatch::accelerate for the others.
    void warmStart(const Group<R>& group, std::uint32_t batch) {
        prefetchNextBodies(group, batch);
        two_ ? applyStored<true>() : applyStored<false>();
    }
    /// Stops bodies from sinking in further, and pushes them apart like a stiff, overdamped spring.
    void solve(const Group<R>& group, std::uint32_t batch) {
        prefetchNextBodies(group, batch);
        two_ ? solveSoft<true>(group.context->contact) : solveSoft<false>(group.context->staticContact);
    }
    /// After the move: takes away the speed that the pushing added, and applies friction.
    void relax(const Group<R>& group, std::uint32_t batch) {
        prefetchNextBodies(group, batch);
        const Fine<P> part = Fine<P>::ofWord(group.context->part);
        two_ ? solveRigid<true>(part) : solveRigid<false>(part);
    }
    /// After a move. The impacts before the first sub-step need none of this.
    void beginImpacts(const Group<R>& /*group*/, std::uint32_t /*batch*/) {
        if (!hasImpacts_) return;
        two_ ? followMove<true>() : followMove<false>();
        rare_->impact.lead = rare_->impact.fall * Fine<P>::of(0.5);
    }

    /// Resolves the impacts that the next move would bring, from the velocities as they are now.
    void impact(const Group<R>& group, std::uint32_t /*batch*/) {
        if (hasImpacts_ && (two_ ? solveImpact<true>(*group.context) : solveImpact<false>(*group.context)))
            reportImpact(group);
    }

    void store(const Group<R>& group, std::uint32_t batch) const {
        Impulses<R> spare;
        Records<P, Impulses<R>> records;
        for (int i = 0; i < P::width; ++i) {
            const ActiveContact<R>* contact = group.contacts[batch * P::width + i];
            records.each[i] = contact != nullptr ? contact->impulses : &spare;
        }
        Quads<P> normal;
        for (int i = 0; i < 4; ++i)
            normal.words[i] = (i < count_ ? flushedToZero(points_[i].impulse) : Speed<P>::zero()).bits().raw;
        const Speed3<P> friction =
            slide_->tangents[0] * slide_->disc.impulses[0] + slide_->tangents[1] * slide_->disc.impulses[1];
        Wide3<P, 48> angular = twists_ ? normal_ * twist_->impulse : Wide3<P, 48>::zero();
        if (rolls_)
            angular += slide_->tangents[0] * rare_->roll.impulses[0] + slide_->tangents[1] * rare_->roll.impulses[1];
        records.store(offsetof(Impulses<R>, normal), normal);
        records.store(offsetof(Impulses<R>, friction), flushedToZero(friction),
                      storedExponent(slide_->blockExponent, *group.context));
        records.store(offsetof(Impulses<R>, angular), flushedToZero(Speed3<P>(angular)),
                      flushedToZero(saturatedTo<30, 24>(slide_->mean)).bits());
    }

private:
    struct Sources {
        Records<P, const Record> manifolds;
        Records<P, const Impulses<R>> impulses;
        Records<P, const PairRotations<R>> rotations;
        FrameRecords<P> framesA, framesB;
        Word<R> separationChange[P::width];
    };

    static HWY_INLINE void reportImpact(const Group<R>& group) {
        if (!group.anyImpact->load(std::memory_order_relaxed)) group.anyImpact->store(true, std::memory_order_relaxed);
    }

    HWY_INLINE void findParts(const Group<R>& group, std::uint32_t batch) {
        const std::uint32_t batches = group.contactBatchCount;
        auto* slides = reinterpret_cast<SlideRows<P>*>(static_cast<ContactBatch*>(group.contactBatches) + batches);
        auto* twists = reinterpret_cast<TwistRow<P>*>(slides + batches);
        slide_ = slides + batch;
        twist_ = twists + batch;
        rare_ = reinterpret_cast<RareRows<P>*>(twists + batches) + batch;
        points_ = static_cast<Point*>(group.contactPoints) + group.firstPoints[batch];
        count_ = static_cast<int>(group.firstPoints[batch + 1] - group.firstPoints[batch]);
    }

    /// In a large island they have left this core's cache, or are in another's.
    HWY_INLINE void prefetchNextBodies(const Group<R>& group, std::uint32_t batch) const {
        if (!group.outgrowsCache || batch + 1 >= group.contactBatchCount) return;
        for (int i = 0; i < P::width; ++i) {
            prefetch(this[1].a_.each[i]);
            prefetch(this[1].b_.each[i]);
        }
    }

    template <bool Two>
    HWY_INLINE Sources findSources(const Group<R>& group, std::uint32_t batch) {
        static const Record spareManifold{};
        static const Impulses<R> spareImpulses{};
        static const PairRotations<R> spareRotations{};
        const ActiveContact<R> spare{&spareManifold, nullptr, &spareRotations, none, none, none, 0, 0, 0, 0};
        Sources sources;
        driven_ = false;
        for (int i = 0; i < P::width; ++i) {
            const ActiveContact<R>* given = group.contacts[batch * P::width + i];
            const ActiveContact<R>& contact = given != nullptr ? *given : spare;
            const std::uint32_t a = given != nullptr ? group.placeOfBody[contact.a] : group.spareBody;
            const std::uint32_t b = given != nullptr && Two ? group.placeOfBody[contact.b] : group.spareBody;
            a_.each[i] = group.velocities + a;
            b_.each[i] = group.velocities + b;
            sources.framesA.each[i] = group.frames + a;
            sources.framesB.each[i] = group.frames + b;
            sources.manifolds.each[i] = contact.manifold;
            sources.impulses.each[i] = given != nullptr ? contact.impulses : &spareImpulses;
            sources.rotations.each[i] = contact.rotations;
            sources.separationChange[i] = contact.separationChange;
            driven_ |= contact.drive != none;
        }
        return sources;
    }

    template <bool Two>
    void prepareRows(const Group<R>& group, std::uint32_t batch) {
        const Sources sources = findSources<Two>(group, batch);
        const LaneFrame<P> frameA(sources.framesA), frameB(Two ? LaneFrame<P>(sources.framesB) : frameA);
        const Quads<P> head = sources.manifolds.load(offsetof(Record, normal));
        normal_ = convert<24>(head.template vector<30>());
        share_ = head.template last<30>();
        slide_->blockExponent = frameA.blockExponent;
        locked_ = any(hasLockedTranslation(frameA.flags) | hasLockedTranslation(frameB.flags));
        if (locked_) {
            rare_->flagsA = frameA.flags;
            rare_->flagsB = frameB.flags;
        }
        pushSpeed_ = metresPerSecond(pushSpeed, slide_->blockExponent);
        blowSpeed_ = metresPerSecond(blowSpeed, slide_->blockExponent);
        slide_->mean = Wide<P, 54>::zero();
        if (driven_) rare_->drive = loadDrives<P>(group, group.contacts + batch * P::width);

        const PairMass<P, Two> mass{frameA, frameB, share_, Fine<P>::of(1) - share_, locked_};
        const Quads<P> storedFriction = sources.impulses.load(offsetof(Impulses<R>, friction));
        const Lane<P, 15> rescale = rescaling(storedFriction.whole(3), slide_->blockExponent, *group.context);
        const Quads<P> surface = sources.manifolds.load(offsetof(Record, friction));
        preparePoints(sources, mass, rescale, perMetre(slide_->blockExponent, *group.context));
        prepareFriction(sources, mass, surface, storedFriction.template vector<24>() * rescale, rescale);
        chooseFriction<Two>(surface);
        prepareImpacts<Two>(surface.template lane<24>(2), *group.context);
    }

    /// What a body's turn since the manifold was made adds to a point's travel along the normal, for each unit of arm.
    HWY_INLINE Fine3<P> travelPerArm(const Rotation<P>& now, const Rotation<P>& then, Lane<P, 23> turnLength) const {
        const Fine3<P> halfTurn = (now.v * then.w - then.v * now.w) + cross(then.v, now.v);
        return cross(normal_, Fine3<P>(halfTurn * turnLength));
    }

    // A manifold may be some ticks old (Box3D's contact recycling): it keeps its arms, and only the separations follow
    // the bodies, to first order.
    template <bool Two>
    HWY_INLINE void preparePoints(const Sources& sources, const PairMass<P, Two>& mass, Lane<P, 15> rescale,
                                  Lane<P, 18> toSpeed) {
        const Quads<P> turns = sources.manifolds.load(offsetof(Record, turnA));
        const Quads<P> stored = sources.impulses.load(offsetof(Impulses<R>, normal));
        const Fine3<P> turnA =
            travelPerArm(mass.a.rotation, sources.rotations.load(0).rotation(), turns.template lane<23>(0));
        const Fine3<P> turnB =
            Two ? travelPerArm(mass.b.rotation, sources.rotations.load(16).rotation(), turns.template lane<23>(1))
                : turnA;
        const Ratio<P> separationChange = Ratio<P>::ofWords(sources.separationChange);
        const Lane<P, 17> linear = mass.linearMassEntry(normal_);
        for (int i = 0; i < count_; ++i) {
            const std::size_t offset = offsetof(Record, points) + i * sizeof(typename Record::Point);
            const Quads<P> first = sources.manifolds.load(offset), second = sources.manifolds.load(offset + 16);
            const Ratio3<P> armA = first.template vector<24>(), armB = second.template vector<24>();
            Point& point = points_[i];
            const Ratio<P> turned = Two ? dot(turnB, armB) - dot(turnA, armA) : Wide<P, 54>::zero() - dot(turnA, armA);
            point.separation = saturatedTo<30, 24>((first.template last<24>() + separationChange + turned) * toSpeed);
            point.lever = second.template last<24>();
            point.impulse = stored.template lane<24>(i) * rescale;
            point.jacobian = mass.jacobianOfForce(armA, armB, normal_);
            const AngularJacobian<P> response = mass.response(point.jacobian);
            point.mass =
                onlyIf(turns.whole(2) > i, effectiveMass(linear + mass.massEntry(point.jacobian, response), 2));
            for (int j = 0; j < i; ++j)
                point.offDiagonals[j] = point.mass * (linear + mass.massEntry(points_[j].jacobian, response));
        }
    }

    template <bool Two>
    HWY_INLINE void prepareDisc(Disc& disc, const PairMass<P, Two>& mass, Lane<P, 17> linear, double mostMass,
                                const Speed3<P>& stored) const {
        const AngularJacobian<P> first = mass.response(disc.jacobian[0]), second = mass.response(disc.jacobian[1]);
        // No less than the larger eigenvalue of the two rows' matrix.
        const Lane<P, 17> diagonal =
            max(mass.massEntry(disc.jacobian[0], first), mass.massEntry(disc.jacobian[1], second)) +
            abs(mass.massEntry(disc.jacobian[1], first));
        disc.mass = effectiveMass(linear + diagonal, mostMass);
        disc.impulses[0] = dot(slide_->tangents[0], stored);
        disc.impulses[1] = dot(slide_->tangents[1], stored);
    }

    template <bool Two>
    HWY_INLINE void prepareFriction(const Sources& sources, const PairMass<P, Two>& mass, const Quads<P>& surface,
                                    const Speed3<P>& stored, Lane<P, 15> rescale) {
        const Quads<P> a = sources.manifolds.load(offsetof(Record, centerA)),
                       b = sources.manifolds.load(offsetof(Record, centerB));
        makeTangents(normal_, slide_->tangents);
        for (int i = 0; i < 2; ++i)
            slide_->disc.jacobian[i] =
                mass.jacobianOfForce(a.template vector<24>(), b.template vector<24>(), slide_->tangents[i]);
        prepareDisc(slide_->disc, mass, Lane<P, 17>::of(1), 1, stored);

        const Ratio<P> radiusA = a.template last<24>(), radiusB = b.template last<24>();
        const Ratio<P> rolling = surface.template last<24>();
        twists_ = any(isPositive(radiusA));
        rolls_ = any(isPositive(rolling));
        if (!twists_) return;
        const Speed3<P> storedAngular =
            sources.impulses.load(offsetof(Impulses<R>, angular)).template vector<24>() * rescale;
        twist_->jacobian = mass.jacobian(normal_ * radiusA, normal_ * radiusB);
        const AngularJacobian<P> response = mass.response(twist_->jacobian);
        twist_->mass = effectiveMass(mass.massEntry(twist_->jacobian, response), 16);
        for (int i = 0; i < 2; ++i)
            twist_->offDiagonals[i] =
                saturatedTo<30, 24>(twist_->mass * mass.massEntry(slide_->disc.jacobian[i], response));
        twist_->impulse = dot(normal_, storedAngular);
        twist_->rolling = rolling;
        if (!rolls_) return;
        rare_->roll.coefficient = rolling;
        for (int i = 0; i < 2; ++i)
            rare_->roll.jacobian[i] = mass.jacobian(slide_->tangents[i] * radiusA, slide_->tangents[i] * radiusB);
        prepareDisc(rare_->roll, mass, Lane<P, 17>::zero(), 16, onlyIf(isPositive(rolling), storedAngular));
    }

    /// Static friction holds only what does not slip as the tick begins.
    template <bool Two>
    HWY_INLINE void chooseFriction(const Quads<P>& surface) {
        const Ratio<P> sliding = surface.template lane<24>(0), holding = surface.template lane<24>(1);
        slide_->disc.coefficient = sliding;
        if (!any((sliding < holding) | (holding < sliding))) return;
        const Pair<P, Two> pair = read<Two>(loadMotion(a_), loadB<Two>(CurrentMotion));
        const Speed<P> slip = abs(Speed<P>(pair.relativeVelocity(slide_->tangents[0], slide_->disc.jacobian[0]))) +
                              abs(Speed<P>(pair.relativeVelocity(slide_->tangents[1], slide_->disc.jacobian[1])));
        slide_->disc.coefficient = select(slip > metresPerSecond(slipSpeed, slide_->blockExponent), sliding, holding);
    }

    template <bool Two>
    HWY_INLINE void prepareImpacts(Ratio<P> restitution, const StepContext<R>& context) {
        hasImpacts_ = context.effort.absorbsBlows || any(isPositive(restitution));
        if (!hasImpacts_) return;
        const Speed3<P> gainA = a_.load(MovedMotion).template vector<24>();
        const Speed<P> fall = dot(normal_, Two ? gainA - b_.load(MovedMotion).template vector<24>() : gainA);
        // The velocities have the first sub-step's gain already, so they are half of one ahead.
        rare_->impact = {restitution, fall, fall * Fine<P>::of(-0.5),
                         metresPerSecond(bounceSpeed, slide_->blockExponent),
                         metresPerSecond(absorbSpeed, slide_->blockExponent)};
    }

    template <bool Two>
    HWY_INLINE Motion<P> loadB(MotionOffset offset) const {
        return Two ? loadMotion(b_, offset) : Motion<P>::zero();
    }
    template <bool Two>
    HWY_INLINE Pair<P, Two> read(const Motion<P>& a, const Motion<P>& b) const {
        return {driven_ ? a - rare_->drive : a, b};
    }
    template <bool Two>
    HWY_INLINE void write(const Motion<P>& a, const Motion<P>& b) const {
        storeMotion(a_, a);
        if constexpr (Two) storeMotion(b_, b);
    }

    template <bool Two>
    HWY_INLINE void applyAngular(const ImpulseSum<P, Two>& push, Motion<P>& a, Motion<P>& b) const {
        a.rim -= push.rimA;
        if constexpr (Two) b.rim += push.rimB;
    }
    template <bool Two>
    HWY_INLINE void apply(const ImpulseSum<P, Two>& push, Motion<P>& a, Motion<P>& b) const {
        const Speed3<P> linearA = push.linearA, linearB = push.linearB;
        a.linear -= locked_ ? unlocked(rare_->flagsA, linearA) : linearA;
        if constexpr (Two) b.linear += locked_ ? unlocked(rare_->flagsB, linearB) : linearB;
        applyAngular(push, a, b);
    }
    template <bool Two>
    HWY_INLINE void applyNormal(const Speed<P>* impulses, Motion<P>& a, Motion<P>& b) const {
        ImpulseSum<P, Two> push;
        SplitImpulse<P, Two> sum(impulses[0], share_);
        push.about(points_[0].jacobian, sum);
        for (int i = 1; i < count_; ++i) {
            const SplitImpulse<P, Two> impulse(impulses[i], share_);
            push.about(points_[i].jacobian, impulse);
            sum.a += impulse.a;
            sum.b += impulse.b;
        }
        push.along(normal_, sum);
        apply(push, a, b);
    }
    template <bool Two>
    HWY_INLINE void applyFriction(Speed<P> first, Speed<P> second, Speed<P> twist, Motion<P>& a, Motion<P>& b) const {
        ImpulseSum<P, Two> push;
        const SplitImpulse<P, Two> x(first, share_), y(second, share_);
        push.along(slide_->tangents[0], x);
        push.along(slide_->tangents[1], y);
        push.about(slide_->disc.jacobian[0], x);
        push.about(slide_->disc.jacobian[1], y);
        if (twists_) push.about(twist_->jacobian, {twist, share_});
        apply(push, a, b);
    }
    template <bool Two>
    HWY_INLINE void applyRolling(Speed<P> first, Speed<P> second, Motion<P>& a, Motion<P>& b) const {
        ImpulseSum<P, Two> push;
        push.about(rare_->roll.jacobian[0], {first, share_});
        push.about(rare_->roll.jacobian[1], {second, share_});
        applyAngular(push, a, b);
    }

    template <bool Two>
    void applyStored() const {
        Motion<P> a = loadMotion(a_), b = loadB<Two>(CurrentMotion);
        Speed<P> impulses[4];
        for (int i = 0; i < 4; ++i) impulses[i] = i < count_ ? points_[i].impulse : Speed<P>::zero();
        applyNormal<Two>(impulses, a, b);
        applyFriction<Two>(slide_->disc.impulses[0], slide_->disc.impulses[1],
                           twists_ ? twist_->impulse : Speed<P>::zero(), a, b);
        if (rolls_) applyRolling<Two>(rare_->roll.impulses[0], rare_->roll.impulses[1], a, b);
        write<Two>(a, b);
    }

    /// The impulse that would bring point `i` to a stop from `velocity`, after the earlier points' `changes`.
    HWY_INLINE Speed<P> excess(int i, Speed<P> velocity, const Speed<P>* changes) const {
        Wide<P, 48> sum = points_[i].mass * velocity;
        for (int j = 0; j < i; ++j) sum = sum + points_[i].offDiagonals[j] * changes[j];
        return sum;
    }
    /// Contacts only push. Returns the change.
    static HWY_INLINE Speed<P> accumulate(Speed<P>& impulse, Speed<P> wanted) {
        const Speed<P> before = impulse;
        impulse = capped<speedBits>(max(wanted, Speed<P>::zero()));
        return impulse - before;
    }

    /// One pass over a manifold's points leaves a few percent of what it corrects, which after a hard blow is enough to
    /// send a box off spinning. So lanes with a large change get further passes.
    template <bool Two, bool Soft>
    HWY_INLINE void solvePoints(Motion<P>& a, Motion<P>& b, const Softness<R>& softness) {
        const Fine<P> bias = Fine<P>::ofWord(toWord(softness.bias, 30)),
                      impulseScale = Fine<P>::ofWord(toWord(softness.impulseScale, 30));
        Mask<P> open = !isPositive(Speed<P>::zero());
        for (int pass = 0; pass < mostPasses; ++pass) {
            const Pair<P, Two> pair = read<Two>(a, b);
            const Wide<P, 48> linear = dot(normal_, pair.linear);
            Speed<P> changes[4], largest = Speed<P>::zero();
            for (int i = 0; i < count_; ++i) {
                Point& point = points_[i];
                // Across a gap the bodies may close in by just that much.
                const Mask<P> apart = isPositive(point.separation);
                const Speed<P> push = Soft ? max(Speed<P>(point.separation * bias), -pushSpeed_) : Speed<P>::zero();
                const Speed<P> velocity = saturatedTo<29, 24>(pair.relativeVelocity(linear, point.jacobian)) +
                                          select(apart, capped<speedBits>(point.separation), push);
                Speed<P> wanted = point.impulse - excess(i, velocity, changes);
                if (Soft) wanted = select(apart, wanted, Speed<P>(wanted * impulseScale));
                changes[i] = accumulate(point.impulse, pass == 0 ? wanted : select(open, wanted, point.impulse));
                if (i > 0) largest = max(largest, abs(changes[i]));
            }
            applyNormal<Two>(changes, a, b);
            open = largest > blowSpeed_;
            if (!any(open)) return;
        }
    }

    template <bool Two>
    void solveSoft(const Softness<R>& softness) {
        Motion<P> a = loadMotion(a_), b = loadB<Two>(CurrentMotion);
        solvePoints<Two, true>(a, b, softness);
        write<Two>(a, b);
    }

    template <bool Two>
    HWY_INLINE void followMove() {
        const Pair<P, Two> moved = read<Two>(loadMotion(a_, MovedMotion), loadB<Two>(MovedMotion));
        const Wide<P, 48> travel = dot(normal_, moved.linear);
        for (int i = 0; i < count_; ++i) {
            Point& point = points_[i];
            point.separation = saturated<30>(
                point.separation + saturatedTo<speedBits, 24>(moved.relativeVelocity(travel, point.jacobian)));
        }
    }

    HWY_INLINE Speed<P> normalLoad() const {
        Speed<P> load = points_[0].impulse;
        for (int i = 1; i < count_; ++i) load += points_[i].impulse;
        return load;
    }

    template <bool Two>
    void solveRigid(Fine<P> part) {
        if (!hasImpacts_) followMove<Two>();
        Motion<P> a = loadMotion(a_), b = loadB<Two>(CurrentMotion);
        solvePoints<Two, false>(a, b, {});
        const Speed<P> load = normalLoad();
        slide_->mean = slide_->mean + load * part;
        solveFriction<Two>(load, a, b);
        if (rolls_) solveRolling<Two>(load, a, b);
        write<Two>(a, b);
    }

    /// Leaves the changes in `x` and `y`, which come in as the rows' rates.
    static HWY_INLINE void solveDisc(Disc& disc, Speed<P> load, Speed<P>& x, Speed<P>& y) {
        Speed<P> first = disc.impulses[0] - saturatedTo<speedBits, 24>(disc.mass * x);
        Speed<P> second = disc.impulses[1] - saturatedTo<speedBits, 24>(disc.mass * y);
        limitToDisc(first, second, saturatedTo<speedBits, 24>(disc.coefficient * load));
        x = first - disc.impulses[0];
        y = second - disc.impulses[1];
        disc.impulses[0] = first;
        disc.impulses[1] = second;
    }

    template <bool Two>
    HWY_INLINE void solveFriction(Speed<P> load, Motion<P>& a, Motion<P>& b) {
        const Pair<P, Two> pair = read<Two>(a, b);
        Speed<P> x = saturatedTo<30, 24>(pair.relativeVelocity(slide_->tangents[0], slide_->disc.jacobian[0])),
                 y = saturatedTo<30, 24>(pair.relativeVelocity(slide_->tangents[1], slide_->disc.jacobian[1])),
                 twist = Speed<P>::zero();
        solveDisc(slide_->disc, load, x, y);
        if (twists_) {
            Wide<P, 48> moment = points_[0].lever * points_[0].impulse;
            for (int i = 1; i < count_; ++i) moment = moment + points_[i].lever * points_[i].impulse;
            const Speed<P> limit = saturatedTo<speedBits, 24>(slide_->disc.coefficient * saturatedTo<30, 24>(moment) +
                                                              twist_->rolling * load);
            const Speed<P> velocity = saturatedTo<30, 24>(pair.relativeVelocity(twist_->jacobian)),
                           before = twist_->impulse;
            twist_->impulse =
                within(before - saturatedTo<speedBits + 1, 24>(twist_->mass * velocity + twist_->offDiagonals[0] * x +
                                                               twist_->offDiagonals[1] * y),
                       limit);
            twist = twist_->impulse - before;
        }
        applyFriction<Two>(x, y, twist, a, b);
    }

    template <bool Two>
    void solveRolling(Speed<P> load, Motion<P>& a, Motion<P>& b) {
        const Pair<P, Two> pair = read<Two>(a, b);
        Speed<P> x = saturatedTo<30, 24>(pair.relativeVelocity(rare_->roll.jacobian[0])),
                 y = saturatedTo<30, 24>(pair.relativeVelocity(rare_->roll.jacobian[1]));
        solveDisc(rare_->roll, load, x, y);
        applyRolling<Two>(x, y, a, b);
    }

    /// Fills in the speed at which each point should leave, and which points have an impact. Returns the lanes that do.
    template <bool Two>
    HWY_INLINE Mask<P> findImpacts(const Pair<P, Two>& pair, const StepContext<R>& context, Speed<P>* targets,
                                   Mask<P>* struck) const {
        const ImpactTerms<P>& terms = rare_->impact;
        const Speed<P> zero = Speed<P>::zero(), pressure = max(max(terms.fall, zero), normalLoad());
        const auto subSteps = Lane<P, 18>::ofWord(toWord(R(bounceTime) * context.subStepRate, 18));
        const Speed<P> threshold = terms.bounceSpeed + saturatedTo<29, 24>(pressure * subSteps);
        const Wide<P, 48> linear = dot(normal_, pair.linear);
        Mask<P> anyPoint = isPositive(zero);
        for (int i = 0; i < count_; ++i) {
            const Speed<P> approach = -saturatedTo<29, 24>(pair.relativeVelocity(linear, points_[i].jacobian));
            const Speed<P> gap = max(points_[i].separation, zero);
            const Mask<P> bounces = isPositive(terms.restitution) & (approach > max(threshold, gap));
            // Newton's law holds between two sub-steps, while each moves the bodies at its mean velocity.
            targets[i] =
                select(bounces, max(Speed<P>((approach + terms.lead) * terms.restitution) + terms.lead, zero), -gap);
            struck[i] = isPositive(points_[i].mass) &
                        (context.effort.absorbsBlows ? bounces | (approach - gap > terms.absorbSpeed) : bounces);
            anyPoint = anyPoint | struck[i];
        }
        return anyPoint;
    }

    /// Its impulses are not kept as a warm start. Returns whether any lane had an impact.
    template <bool Two>
    bool solveImpact(const StepContext<R>& context) {
        Motion<P> a = loadMotion(a_), b = loadB<Two>(CurrentMotion);
        Speed<P> targets[4], impulses[4], changes[4];
        Mask<P> struck[4];
        Mask<P> open = findImpacts<Two>(read<Two>(a, b), context, targets, struck);
        if (!any(open)) return false;
        for (Speed<P>& impulse : impulses) impulse = Speed<P>::zero();
        // A box that lands flat would leave spinning after one round.
        for (int round = 0; round < mostPasses && any(open); ++round) {
            const Pair<P, Two> pair = read<Two>(a, b);
            Speed<P> largest = Speed<P>::zero();
            for (int i = 0; i < count_; ++i) {
                const Speed<P> velocity = saturatedTo<29, 24>(pair.relativeVelocity(normal_, points_[i].jacobian)) -
                                          saturated<29>(targets[i]);
                changes[i] =
                    accumulate(impulses[i], impulses[i] - onlyIf(struck[i] & open, excess(i, velocity, changes)));
                if (i > 0) largest = max(largest, abs(changes[i]));
            }
            applyNormal<Two>(changes, a, b);
            open = largest > Speed<P>(rare_->impact.bounceSpeed * Fine<P>::of(0.25));
        }
        Speed<P> blow = impulses[0];
        for (int i = 1; i < count_; ++i) blow += impulses[i];
        slide_->mean = slide_->mean + blow * Fine<P>::ofWord(context.part);

        const Pair<P, Two> pair = read<Two>(a, b);
        Disc disc = slide_->disc;
        disc.impulses[0] = disc.impulses[1] = Speed<P>::zero();
        Speed<P> x = saturatedTo<30, 24>(pair.relativeVelocity(slide_->tangents[0], disc.jacobian[0])),
                 y = saturatedTo<30, 24>(pair.relativeVelocity(slide_->tangents[1], disc.jacobian[1]));
        solveDisc(disc, blow, x, y);
        applyFriction<Two>(x, y, Speed<P>::zero(), a, b);
        write<Two>(a, b);
        return true;
    }

    VelocityRecords<P> a_, b_;
    Point* points_;
    SlideRows<P>* slide_;
    TwistRow<P>* twist_;
    RareRows<P>* rare_;
    /// The most points in any lane, and whether any lane has a use for each optional part.
    int count_;
    bool two_, driven_, locked_, twists_, rolls_, hasImpacts_;
    Ratio3<P> normal_;
    Fine<P> share_;
    Speed<P> pushSpeed_, blowSpeed_;
};

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
