#include "core/src/features/joints/rows.hpp"
#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/mass.hpp"

namespace samestep::core {

namespace {

using solver::Behaviour;
using solver::JointRow;
using solver::Measure;

constexpr std::uint32_t alongX = 1, acrossX = 6, allAxes = 7;

void requireType(std::string_view place, bool given, JointType type, std::initializer_list<JointType> users) {
    static constexpr const char* names[] = {"fixed",  "point", "distance", "hinge",
                                            "slider", "cone",  "spring",   "sixDof"};
    if (given && std::find(users.begin(), users.end(), type) == users.end())
        refuse(place, std::string("a ") + names[static_cast<int>(type)] + " joint has no use for this");
}

template <Number R>
JointRow<R> rowOf(Measure measure, int axis, Behaviour behaviour) {
    return {.measure = measure, .axis = static_cast<std::uint8_t>(axis), .behaviour = behaviour};
}

template <Number R>
void putSpring(JointRow<R>& row, const Spring<R>& spring) {
    if (spring.gains) {
        checkRange("stiffness", spring.gains->stiffness, 0, limits::force);
        checkRange("damping", spring.gains->damping, 0, limits::force);
        row.stiffness = spring.gains->stiffness;
        row.damping = spring.gains->damping;
        row.units = spring.gains->perMass ? solver::SpringUnits::Acceleration : solver::SpringUnits::Force;
        return;
    }
    checkRange("frequency", spring.frequency, R(0.001), 1000, " Hz");
    checkRange("damping", spring.damping, 0, 1000);
    const R omega = 2 * pi<R> * spring.frequency;
    row.stiffness = omega * omega;
    row.damping = 2 * spring.damping * omega;
}

/// Negative if it is not given.
template <Number R>
R checkedForce(std::string_view place, const std::optional<R>& force) {
    if (force) checkRange(place, *force, 0, limits::force);
    return force.value_or(-1);
}

/// Springs on each of several axes pull toward zero more smoothly than one on the distance, which has no direction
/// there.
template <Number R>
void addCenteringSprings(bool angular, std::uint32_t axes, JointRow<R> row, JointDraft<R>& draft) {
    if (angular && axes != allAxes) {
        for (const Measure tilt : {Measure::FirstTilt, Measure::SecondTilt}) {
            row.measure = tilt;
            draft.rows.push_back(row);
        }
        return;
    }
    row.measure = angular ? Measure::Misalignment : Measure::Travel;
    for (row.axis = 0; row.axis < 3; ++row.axis) {
        if ((axes >> row.axis & 1) != 0) draft.rows.push_back(row);
    }
}

template <Number R>
void addLimit(std::string_view place, bool angular, std::uint32_t axes, Range<R> range,
              const std::optional<Spring<R>>& spring, JointDraft<R>& draft) {
    const int count = std::popcount(axes);
    checkRange(place, range.lower, -farthestJointValue, farthestJointValue);
    checkRange(place, range.upper, count > 1 ? 0 : -farthestJointValue, farthestJointValue);
    if (range.lower > range.upper)
        refuse(place, "they are crossed: the lower, " + toString(range.lower) + ", is above the upper, " +
                          toString(range.upper));
    if (count > 1) range.lower = max(range.lower, 0);
    const bool exact = range.lower == range.upper, atZero = exact && range.lower == 0;
    if (atZero && !spring) {
        (angular ? draft.record.spec.lockedAngular : draft.record.spec.lockedLinear) |= axes;
        return;
    }
    constexpr Measure measures[2][3] = {{Measure::Travel, Measure::Radius, Measure::Distance},
                                        {Measure::Twist, Measure::Swing, Measure::Angle}};
    const Behaviour behaviour =
        exact ? (spring ? Behaviour::Spring : Behaviour::Lock) : (spring ? Behaviour::SoftLimit : Behaviour::Limit);
    JointRow<R> row = rowOf<R>(measures[angular ? 1 : 0][count - 1],
                               count == 1 ? std::countr_zero(axes) : std::countr_one(axes) % 3, behaviour);
    // A distance cannot go below zero, so that bound must never push.
    row.lower = count > 1 && !exact && range.lower == 0 ? -farthestJointValue : range.lower;
    row.upper = range.upper;
    if (spring)
        within(
            [&] { return draft.record.type == JointType::SixDof || place == "restLength" ? "spring" : "limitSpring"; },
            [&] { putSpring(row, *spring); });
    if (atZero && count > 1) return addCenteringSprings(angular, axes, row, draft);
    draft.rows.push_back(row);
}

template <Number R>
void putMotor(Measure measure, int axis, const Motor<R>& motor, JointDraft<R>& draft) {
    std::erase_if(draft.rows, [&](const JointRow<R>& row) {
        return row.measure == measure && row.axis == axis &&
               (row.behaviour == Behaviour::Motor || row.behaviour == Behaviour::Servo);
    });
    within([] { return "motor"; },
           [&] {
               if (motor.mode > MotorMode::Position) refuse("mode", "is not a mode");
               if (motor.mode == MotorMode::Off) return;
               const bool servo = motor.mode == MotorMode::Position;
               const int fastest = isAngular(measure) ? limits::spin : limits::speed;
               JointRow<R> row = rowOf<R>(measure, axis, servo ? Behaviour::Servo : Behaviour::Motor);
               row.velocity = servo ? motor.targetVelocity : motor.target;
               checkRange(servo ? "targetVelocity" : "target", row.velocity, -fastest, fastest);
               row.maxForce = checkedForce("maxForce", motor.maxForce);
               if (servo) {
                   checkRange("target", motor.target, -farthestJointValue, farthestJointValue);
                   row.lower = motor.target;
                   putSpring(row, motor.spring);
               }
               draft.rows.push_back(row);
           });
}

/// What the limits, friction and motor of a joint with one freedom act on.
Measure freedomOf(JointType type) {
    return type == JointType::Hinge ? Measure::Twist : type == JointType::Slider ? Measure::Travel : Measure::Distance;
}

template <Number R>
void addFriction(R friction, JointDraft<R>& draft) {
    checkRange("friction", friction, 0, limits::force);
    const bool ball = draft.record.type == JointType::Point || draft.record.type == JointType::Cone;
    for (int axis = 0; axis < (ball ? 3 : 1) && friction > 0; ++axis) {
        draft.rows.push_back(
            rowOf<R>(ball ? Measure::Misalignment : freedomOf(draft.record.type), axis, Behaviour::Friction));
        draft.rows.back().maxForce = friction;
    }
}

template <Number R>
void addAxes(const JointDef<R>& def, JointDraft<R>& draft) {
    for (std::size_t i = 0; i < def.axisLimits.size(); ++i) {
        const AxisLimit<R>& limit = def.axisLimits[i];
        within([&] { return indexed("axisLimits", i); },
               [&] {
                   if (limit.axes == Axes{}) refuse("axes", "must name one axis at least");
                   addLimit("range", limit.angular, toBits(limit.axes), limit.range, limit.spring, draft);
               });
    }
    for (std::size_t i = 0; i < def.axisMotors.size(); ++i)
        within([&] { return indexed("axisMotors", i); }, [&] { draftAxisMotor(def.axisMotors[i], draft); });
}

template <Number R>
void checkUses(const JointDef<R>& def) {
    using enum JointType;
    if (def.type > SixDof) refuse("type", "is not a type of joint");
    requireType("limits", def.limits.has_value(), def.type, {Distance, Hinge, Slider, Spring});
    requireType("limitSpring", def.limitSpring.has_value(), def.type, {Distance, Hinge, Slider, Spring, Cone});
    requireType("friction", def.friction != 0, def.type, {Point, Hinge, Slider, Cone});
    requireType("halfAngle", def.halfAngle != pi<R>, def.type, {Cone});
    requireType("twistLimits", def.twistLimits.has_value(), def.type, {Cone});
    requireType("restLength", def.restLength.has_value(), def.type, {Spring});
    requireType("axisLimits", !def.axisLimits.empty(), def.type, {SixDof});
}

}  // namespace

template <Number R>
void draftJoint(const JointDef<R>& def, R placedLength, JointDraft<R>& draft) {
    checkUses(def);
    JointRecord<R>& record = draft.record;
    record.type = def.type;
    record.collideConnected = def.collideConnected ? 1 : 0;
    record.breakForce = checkedForce("breakForce", def.breakForce);
    record.breakTorque = checkedForce("breakTorque", def.breakTorque);
    draft.rows.clear();

    const auto lock = [&](std::uint32_t linear, std::uint32_t angular) {
        record.spec.lockedLinear = linear;
        record.spec.lockedAngular = angular;
    };
    const auto limit = [&](bool angular, std::uint32_t axes, const std::optional<Range<R>>& range,
                           const char* place = "limits") {
        if (range) addLimit(place, angular, axes, *range, def.limitSpring, draft);
    };
    lock(0, 0);
    switch (def.type) {
        case JointType::Fixed: lock(allAxes, allAxes); break;
        case JointType::Point: lock(allAxes, 0); break;
        case JointType::Distance:
            limit(false, allAxes, def.limits.value_or(Range<R>{placedLength, placedLength}));
            break;
        case JointType::Hinge:
            lock(allAxes, acrossX);
            limit(true, alongX, def.limits);
            break;
        case JointType::Slider:
            lock(acrossX, allAxes);
            limit(false, alongX, def.limits);
            break;
        case JointType::Cone:
            lock(allAxes, 0);
            checkRange("halfAngle", def.halfAngle, 0, R(3.1416), " rad");
            if (def.halfAngle < pi<R>) limit(true, acrossX, Range<R>{0, def.halfAngle}, "halfAngle");
            limit(true, alongX, def.twistLimits, "twistLimits");
            break;
        case JointType::Spring:
            addLimit<R>("restLength", false, allAxes,
                        {def.restLength.value_or(placedLength), def.restLength.value_or(placedLength)}, def.spring,
                        draft);
            limit(false, allAxes, def.limits);
            break;
        case JointType::SixDof: break;
    }
    addAxes(def, draft);
    addFriction(def.friction, draft);
    if (def.motor.mode != MotorMode::Off) draftMotor(def.motor, draft);
    if (def.poseMotor) draftPoseMotor(def.poseMotor, draft);
}

template <Number R>
void draftMotor(const Motor<R>& motor, JointDraft<R>& draft) {
    requireType("motor", true, draft.record.type, {JointType::Distance, JointType::Hinge, JointType::Slider});
    putMotor(freedomOf(draft.record.type), 0, motor, draft);
}

template <Number R>
void draftAxisMotor(const AxisMotor<R>& motor, JointDraft<R>& draft) {
    requireType("", true, draft.record.type, {JointType::SixDof});
    if (motor.axis > 2) refuse("axis", "must be 0, 1 or 2");
    putMotor(motor.angular ? Measure::Twist : Measure::Travel, static_cast<int>(motor.axis), motor.motor, draft);
}

template <Number R>
void draftPoseMotor(const std::optional<PoseMotor<R>>& motor, JointDraft<R>& draft) {
    std::erase_if(draft.rows, [](const JointRow<R>& row) { return row.measure == Measure::PoseError; });
    if (!motor) return;
    requireType("poseMotor", true, draft.record.type, {JointType::Point, JointType::Cone, JointType::SixDof});
    within([] { return "poseMotor"; },
           [&] {
               draft.record.spec.target = toWords(checkRotation("target", motor->target));
               JointRow<R> row = rowOf<R>(Measure::PoseError, 0, Behaviour::Servo);
               row.maxForce = checkedForce("maxTorque", motor->maxTorque);
               putSpring(row, motor->spring);
               for (; row.axis < 3; ++row.axis) draft.rows.push_back(row);
           });
}

template <Number R>
void finishDraft(JointDraft<R>& draft) {
    solver::JointSpec<R>& spec = draft.record.spec;
    const std::size_t count = draft.rows.size() + std::popcount(spec.lockedLinear) + std::popcount(spec.lockedAngular);
    if (count > solver::maxJointRows) {
        refuse("axisLimits", "with the motors they make " + std::to_string(count) + " rows, but a joint has " +
                                 std::to_string(solver::maxJointRows) + " at most");
    }
    spec.rowCount = static_cast<std::uint32_t>(count);
    // An insertion sort: stable, and with no need of memory.
    const auto before = [](const JointRow<R>& a, const JointRow<R>& b) { return a.behaviour < b.behaviour; };
    for (auto row = draft.rows.begin(); row != draft.rows.end(); ++row)
        std::rotate(std::upper_bound(draft.rows.begin(), row, *row, before), row, row + 1);
}

#define SAMESTEP_INSTANTIATE(R)                                                       \
    template void draftJoint(const JointDef<R>&, R, JointDraft<R>&);                  \
    template void draftMotor(const Motor<R>&, JointDraft<R>&);                        \
    template void draftAxisMotor(const AxisMotor<R>&, JointDraft<R>&);                \
    template void draftPoseMotor(const std::optional<PoseMotor<R>>&, JointDraft<R>&); \
    template void finishDraft(JointDraft<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
