#include "solver/src/dynamics/joint_words.hpp"

#include "solver/src/dynamics/inertia.hpp"

namespace samestep::solver {
namespace {

/// Lengths start a tick below 2^4 of the joint's units, and may then double.
constexpr int unitBits = 4;
constexpr int leastUnitExponent = -2, mostUnitExponent = 12, leastRadiusExponent = -16;
/// In units or radians. A bound beyond this is out of reach within a tick.
constexpr int farthestBound = 60;

template <Number R>
constexpr R wholeTurn = R(6.283185307179586477);

/// A side of a joint, whichever kind it is.
template <Number R>
struct Side {
    /// Null if it is not dynamic.
    const MassProperties<R>* massProperties;
    const BodyState<R>* bodyState;
    Vec3<R> center, anchor;
};

template <Number R>
SAMESTEP_INLINE Side<R> sideOf(const Problem<R>& problem, std::uint32_t body, std::uint32_t fixedEnd,
                               const Vec3<R>& anchor) {
    if (body == none)
        return {nullptr, &problem.fixedEnds[fixedEnd].bodyState, problem.fixedEnds[fixedEnd].bodyState.position,
                problem.fixedEnds[fixedEnd].anchor};
    const ActiveBody<R>& active = problem.bodies[body];
    return {active.massProperties, active.bodyState, active.bodyState->position,
            anchor - active.massProperties->center};
}

template <Number R>
SAMESTEP_INLINE std::array<Side<R>, 2> sidesOf(const ActiveJoint<R>& joint, const Problem<R>& problem) {
    return {sideOf(problem, joint.a, joint.fixedEnd, joint.spec->anchorA),
            sideOf(problem, joint.b, joint.fixedEnd, joint.spec->anchorB)};
}

template <Number R>
SAMESTEP_INLINE R sizeOf(const Vec3<R>& v) {
    return maxComponent(abs(v));
}

template <Number R>
bool hasLockedRotation(const MassProperties<R>& massProperties) {
    return std::count(massProperties.radii.begin(), massProperties.radii.end(), 0) > 0;
}

/// The length by which the joint turns angles into distances. Midway between the least radius of gyration and the
/// greatest about the anchor, it keeps the angular rows' stiffness near one.
template <Number R>
int radiusExponentOf(const std::array<Side<R>, 2>& sides) {
    int chosen = INT32_MAX, most = INT32_MAX;
    for (int i = 0; i < 2; ++i) {
        const MassProperties<R>* own = sides[i].massProperties;
        const MassProperties<R>* other = sides[1 - i].massProperties;
        if (own == nullptr) continue;
        // A heavier body yields less, as if it were larger.
        const int heavier = other != nullptr ? std::max(floorLog2(own->mass) - floorLog2(other->mass), 0) : 0;
        const int largest = std::max(own->radiusExponent, floorLog2(sizeOf(sides[i].anchor)) + 1);
        most = std::min(most, own->lengthExponent + 4);
        // About a locked axis only the other body yields, and its rows must not be left too small to divide by.
        if (other != nullptr && hasLockedRotation(*own) && !hasLockedRotation(*other)) continue;
        chosen = std::min(chosen, (own->lengthExponent + largest + heavier) >> 1);
    }
    return std::min(chosen, most);
}

/// The L of a side that is not dynamic: long enough for its arm and for the joint's radius.
template <Number R>
int lengthExponentOf(const Side<R>& side, int unitExponent, int radiusExponent) {
    return side.massProperties != nullptr ? side.massProperties->lengthExponent
                                          : std::max(unitExponent, radiusExponent - 4);
}

template <Number R>
SAMESTEP_INLINE int unitExponentOf(const std::array<Side<R>, 2>& sides, const StepContext<R>& context) {
    const R travel =
        sizeOf(sides[1].bodyState->velocity - sides[0].bodyState->velocity) * context.subStep * context.subSteps;
    const R longest = max(sizeOf(sides[1].center - sides[0].center) + travel,
                          max(sizeOf(sides[0].anchor), sizeOf(sides[1].anchor)) * 2);
    return std::clamp(floorLog2(longest) + 1 - unitBits, leastUnitExponent, mostUnitExponent);
}

/// `factor` times two to the power of `exponent`.
template <Number R>
SAMESTEP_INLINE ScaleWords<R> scaleOf(R factor, int exponent) {
    const int whole = factor > 0 ? std::clamp(floorLog2(factor) + 1 + exponent, 0, 20) : 0;
    return {toWord(min(timesPowerOfTwo(factor, exponent - whole), 1), 30), toWord(timesPowerOfTwo(R(1), whole), 10)};
}

template <Number R>
R wholeTurnsIn(R angle) {
    return wholeTurn<R> * R(floorToInt(angle * R(0.15915494309189533577) + R(0.5)));
}

template <Number R>
bool winds(const JointSpec<R>& spec, const JointRow<R>& row) {
    return row.measure == Measure::Twist && row.axis == spec.hingeAxis();
}

/// `value` times two to the power of `exponent`, but no more than `most`.
template <Number R>
R scaledUpTo(R value, int exponent, Same<R> most) {
    return value > 0 && floorLog2(value) + exponent > floorLog2(most) ? most
                                                                      : min(timesPowerOfTwo(value, exponent), most);
}

/// See `JointWords::Row`. Split this way, a weak spring at a short sub-step keeps its bits.
template <Number R>
struct SpringTerms {
    R firmness, compliance;
    /// h k / (h k + c): how much of its work is the spring's, and not the damper's.
    R bias;
    /// Per second.
    R pull;
};

/// `radiusExponent` is zero for a linear row.
template <Number R>
SpringTerms<R> springTerms(const JointRow<R>& row, R mass, int radiusExponent, const StepContext<R>& context) {
    constexpr R most = 1'000'000'000;
    const R stiffness = row.stiffness / context.subStepRate, sum = stiffness + row.damping;
    if (sum <= 0) return {0, 1, 0, 0};
    const R perSecond =
        row.units == SpringUnits::Force ? scaledUpTo(min(sum / mass, most), -2 * radiusExponent, most) : sum;
    const R bias = stiffness / sum, rate = context.subStepRate;
    if (perSecond <= rate) return {perSecond / rate, 1, bias, bias * perSecond};
    return {1, rate / perSecond, bias, bias * rate};
}

template <Number R>
typename JointWords<R>::Row wordsOf(const JointRow<R>& row, R origin, int exponent, R mass,
                                    const StepContext<R>& context, int blockExponent) {
    // An angular row is a linear one at the joint's radius, so its bounds need no scaling but all else does.
    const int radius = isAngular(row.measure) ? exponent : 0, unit = isAngular(row.measure) ? 0 : exponent;
    const auto bound = [&](R value) {
        return toWord(clamp(timesPowerOfTwo(value - origin, -unit), -farthestBound, farthestBound), 24);
    };
    const R most = std::same_as<R, Fixed> ? timesPowerOfTwo(R(16), blockExponent) : R(1 << 20);
    const R cap = row.maxForce < 0 ? most : scaledUpTo(row.maxForce / context.subStepRate / mass, -radius, most);
    const SpringTerms<R> spring = isSprung(row.behaviour) ? springTerms(row, mass, radius, context) : SpringTerms<R>{};
    const R velocity = clamp(timesPowerOfTwo(row.velocity, radius), -most, most) * (1 - spring.bias);
    return {bound(row.lower),
            bound(row.upper),
            toWord(spring.firmness, 30),
            toWord(spring.compliance, 30),
            scaleOf(spring.pull, exponent - blockExponent),
            toWord(cap, 24 - blockExponent),
            toWord(velocity, 24 - blockExponent)};
}

template <Number R>
SAMESTEP_INLINE void loadSide(const Side<R>& side, const Quad<R>& frame, int unit, int radius,
                              const StepContext<R>& context, int blockExponent, typename JointWords<R>::Side& words) {
    const int exponent = lengthExponentOf(side, unit, radius);
    words.anchor = toWords(timesPowerOfTwo(side.anchor, -unit), 24);
    words.toArm = toWord(timesPowerOfTwo(R(1), std::min(unit - exponent, 20)), 10);
    words.frame = frame;
    words.velocity =
        side.massProperties == nullptr ? toWords(side.bodyState->velocity, 24 - blockExponent) : Triple<R>{};
    words.radius = toWord(timesPowerOfTwo(R(1), radius - exponent), 24);
    if (side.massProperties != nullptr) return;
    const Vec3<R> spin = side.bodyState->angularVelocity;
    const Triple<R> rim =
        toWords(limited(timesPowerOfTwo(spin, exponent), 1 << (maxBlockExponent + 1)), 24 - blockExponent);
    words.rim = {rim[0], rim[1], rim[2], 0};
    words.rotation = toWords(side.bodyState->rotation);
    words.turnPerStep = toWords(spin == Vec3<R>{} ? Quat<R>{} : Quat<R>::fromRotationVector(spin * context.subStep));
}

}  // namespace

template <Number R>
JointPattern patternOf(const ActiveJoint<R>& joint) {
    const JointSpec<R>& spec = *joint.spec;
    JointPattern pattern{.hingeAxis = static_cast<std::int8_t>(spec.hingeAxis()),
                         .anchoredA = joint.a == none,
                         .anchoredB = joint.b == none};
    const auto lock = [&](Measure measure, int axis) {
        pattern.rows[pattern.count++] = {measure, static_cast<std::uint8_t>(axis)};
    };
    if (pattern.hingeAxis >= 0) {
        lock(Measure::FirstTilt, pattern.hingeAxis);
        lock(Measure::SecondTilt, pattern.hingeAxis);
    }
    for (int axis = 0; axis < 3 && pattern.hingeAxis < 0; ++axis) {
        if ((spec.lockedAngular >> axis & 1) != 0)
            lock(spec.lockedAngular == 7 ? Measure::Misalignment : Measure::Twist, axis);
    }
    for (int axis = 0; axis < 3; ++axis) {
        if ((spec.lockedLinear >> axis & 1) != 0)
            lock(spec.lockedLinear == 7 ? Measure::Offset : Measure::Travel, axis);
    }
    pattern.locks = pattern.plainLocks = pattern.count;
    for (std::uint32_t at = spec.firstRow; at != none; at = joint.rows[at].next) {
        const JointRow<R>& row = joint.rows[at];
        pattern.rows[pattern.count++] = {row.measure, row.axis, row.behaviour, row.units};
        if (row.behaviour == Behaviour::Lock) pattern.locks = pattern.count;
    }
    return pattern;
}

template <Number R>
int planJoint(const ActiveJoint<R>& joint, const Problem<R>& problem, const StepContext<R>& context,
              int& leverExponent) {
    JointImpulses<R>& impulses = *joint.impulses;
    const bool mayTurn = joint.spec->lockedAngular != 0 || joint.spec->firstRow != none;
    const int radius = impulses.radiusExponent =
        mayTurn ? radiusExponentOf(sidesOf(joint, problem)) : leastRadiusExponent;
    leverExponent = 0;
    if constexpr (std::same_as<R, Float>) {
        return 0;
    } else {
        const std::array<Side<R>, 2> sides = sidesOf(joint, problem);
        std::int32_t bits = 0;
        for (std::uint32_t i = 0; i < joint.spec->rowCount; ++i) bits |= std::abs(impulses.rows[i]);
        R speed = perQuarterTick(bits, impulses.blockExponent - context.effort.level);
        const R span = sizeOf(sides[1].center - sides[0].center) + sizeOf(sides[0].anchor) + sizeOf(sides[1].anchor);
        for (const Side<R>& side : sides) {
            const int exponent = side.massProperties != nullptr
                                     ? side.massProperties->lengthExponent
                                     : lengthExponentOf(side, unitExponentOf(sides, context), radius);
            const R arm = &side == sides.data() && joint.spec->lockedLinear != 7 ? span : sizeOf(side.anchor);
            leverExponent = std::max(leverExponent, std::min(std::max(floorLog2(arm), radius) - exponent, 6) - 1);
            if (side.massProperties == nullptr)
                speed = max(speed, sizeOf(side.bodyState->velocity) +
                                       timesPowerOfTwo(sizeOf(side.bodyState->angularVelocity), exponent));
        }
        for (std::uint32_t at = joint.spec->firstRow; at != none; at = joint.rows[at].next) {
            const JointRow<R>& row = joint.rows[at];
            R wanted = abs(row.velocity);
            if (isSprung(row.behaviour)) {
                // A bound on the stretch will do. A spring's pull does not grow within the tick, so it needs less room.
                const R aim = row.behaviour != Behaviour::SoftLimit
                                  ? abs(row.lower - (winds(*joint.spec, row) ? impulses.angle : 0))
                                  : max(row.lower, 0) + max(-row.upper, 0);
                const R stretch = min(aim + (isAngular(row.measure) ? pi<R> : span * 2), 100'000);
                const R mass = reducedMass(sides[0].massProperties, sides[1].massProperties);
                wanted += stretch * timesPowerOfTwo(
                                        springTerms(row, mass, isAngular(row.measure) ? radius : 0, context).pull, -2);
            }
            speed = max(speed, scaledUpTo(wanted, isAngular(row.measure) ? radius : 0, 1 << 20));
        }
        return blockExponentFor(speed);
    }
}

template <Number R>
int loadJoint(const ActiveJoint<R>& joint, const Problem<R>& problem, const StepContext<R>& context, int blockExponent,
              JointWords<R>& words) {
    const JointSpec<R>& spec = *joint.spec;
    const std::array<Side<R>, 2> sides = sidesOf(joint, problem);
    const MassProperties<R>* a = sides[0].massProperties;
    const MassProperties<R>* b = sides[1].massProperties;
    const int unit = unitExponentOf(sides, context), radius = joint.impulses->radiusExponent;
    loadSide(sides[0], spec.frameA, unit, radius, context, blockExponent, words.a);
    loadSide(sides[1], spec.frameB, unit, radius, context, blockExponent, words.b);
    words.offset = toWords(limited(timesPowerOfTwo(sides[1].center - sides[0].center, -unit), 2 << unitBits), 24);
    words.share = toWord(a == nullptr ? 0 : b == nullptr ? 1 : b->mass / (a->mass + b->mass), 30);
    words.lengthToSpeed = scaleOf(R(context.subStepRate), unit - blockExponent);
    words.angleToSpeed = scaleOf(R(context.subStepRate), radius - blockExponent);
    words.speedToLength = scaleOf(context.subStep, blockExponent - unit);
    words.largestError = toWord(timesPowerOfTwo(context.largestError, -unit), 24);
    const R turns = spec.hingeAxis() >= 0 ? wholeTurnsIn(joint.impulses->angle) : 0;
    words.angle = toWord(joint.impulses->angle - turns, 24);
    words.target = spec.target;
    if (spec.firstRow == none) return unit;

    const R mass = reducedMass(a, b);
    auto next = words.rows.begin();
    for (std::uint32_t at = spec.firstRow; at != none; at = joint.rows[at].next) {
        const JointRow<R>& row = joint.rows[at];
        *next++ = wordsOf(row, winds(spec, row) ? turns : 0, isAngular(row.measure) ? radius : unit, mass, context,
                          blockExponent);
    }
    return unit;
}

template <Number R>
void storeAngle(const ActiveJoint<R>& joint, Word<R> angle) {
    constexpr R most = 1'000'000'000;
    joint.impulses->angle = clamp(wholeTurnsIn(joint.impulses->angle) + fromWord(angle, 24), -most, most);
}

#define SAMESTEP_INSTANTIATE(R)                                                                                   \
    template JointPattern patternOf(const ActiveJoint<R>&);                                                       \
    template int planJoint(const ActiveJoint<R>&, const Problem<R>&, const StepContext<R>&, int&);                \
    template int loadJoint(const ActiveJoint<R>&, const Problem<R>&, const StepContext<R>&, int, JointWords<R>&); \
    template void storeAngle(const ActiveJoint<R>&, Word<R>);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
