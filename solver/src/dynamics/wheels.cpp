#include "solver/src/dynamics/wheels.hpp"

#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/shapes/arithmetic.hpp"

namespace samestep::solver {
namespace {

// These bounds keep every product within `Fixed`. No vehicle that works comes near them.
constexpr int largestMassRatio = 1000, longestLever = 16, largestImpulse = 500, stiffestDamping = 1000;
/// Lanes take speeds of this many bits.
constexpr int wheelSpeedBits = 28;

/// Per second, and in m/s: how fast a wheel that is past the end of its travel is pushed back.
constexpr int stopRecovery = 12, fastestRecovery = 2;
/// A blow on the bump stops is shared among the wheels in this many passes. Less would rock the chassis.
constexpr int stopPasses = 4;
/// m/s. Slip is taken as a share of the rolling speed, but of no less than this.
constexpr int slowestRolling = 1;

/// K⁻¹, which turns a torque per mass into a change of rim velocity.
template <Number R>
Mat3<R> inverseRadiiOf(const Frame<R>& frame, const MassProperties<R>& massProperties) {
    const Vec3<R> on = timesPowerOfTwo(fromWords(frame.diagonal, 26), -massProperties.lengthExponent),
                  off = timesPowerOfTwo(fromWords(frame.offDiagonal, 26), -massProperties.lengthExponent);
    return {{on.x, off.z, off.y}, {off.z, on.y, off.x}, {off.y, off.x, on.z}};
}

/// The share of the friction that is left at a slip past the peak.
template <Number R>
R gripAt(const Grip<R>& grip, R slipSpeed, R rollingSpeed) {
    const R past = abs(slipSpeed) - grip.peak * rollingSpeed, span = (grip.slide - grip.peak) * rollingSpeed;
    if (past <= 0) return 1;
    return past >= span ? grip.slidingGrip : 1 - (1 - grip.slidingGrip) * (past / span);
}

/// Moves `value` toward zero by up to `amount`.
template <Number R>
R slowedBy(R value, R amount) {
    return value - clamp(value, -amount, amount);
}

}  // namespace

template <Number R>
typename WheelSolver<R>::Motion WheelSolver<R>::motionOf(std::uint32_t place, bool moved) const {
    const Velocities<R>& words = group_->velocities[place];
    const int bits = 24 - group_->blockExponents[place];
    const auto vectorOf = [bits](const Quad<R>& quad) { return fromWords(Triple<R>{quad[0], quad[1], quad[2]}, bits); };
    return {vectorOf(moved ? words.movedLinear : words.linear), vectorOf(moved ? words.movedRim : words.rim)};
}

template <Number R>
void WheelSolver<R>::setMotion(std::uint32_t place, const Motion& motion) const {
    const int bits = 24 - group_->blockExponents[place];
    const R most = std::same_as<R, Fixed> ? timesPowerOfTwo(R(1), wheelSpeedBits - bits) : R(1'000'000);
    for (int axis = 0; axis < 3; ++axis) {
        group_->velocities[place].linear[axis] = toWord(clamp(motion.linear[axis], -most, most), bits);
        group_->velocities[place].rim[axis] = toWord(clamp(motion.rim[axis], -most, most), bits);
    }
}

template <Number R>
void WheelSolver<R>::prepare(const Group<R>& group, std::span<const std::uint32_t> vehicles) {
    group_ = &group;
    step_ = group.context->subStep;
    const Problem<R>& problem = *group.problem;
    std::size_t count = 0;
    for (const std::uint32_t index : vehicles) count += problem.vehicles[index].wheelCount;
    wheels_.resize(count);
    vehicles_.clear();
    std::span<Wheel> rest = wheels_;
    for (const std::uint32_t index : vehicles) {
        const ActiveVehicle& given = problem.vehicles[index];
        Vehicle vehicle{group.placeOfBody[given.body], rest.first(given.wheelCount), false};
        rest = rest.subspan(given.wheelCount);
        for (std::uint32_t i = 0; i < given.wheelCount; ++i) {
            Wheel& wheel = vehicle.wheels[i] = {&problem.wheels[given.firstWheel + i],
                                                problem.wheelMotions[given.firstWheel + i], none};
            wheel.treadSpeed = wheel.motion->treadSpeed;
            vehicle.isTracked |= wheel.given->track != 0;
            if (wheel.given->hasGround != 0) prepareWheel(wheel, given.body);
        }
        vehicles_.push_back(vehicle);
    }
}

template <Number R>
void WheelSolver<R>::prepareWheel(Wheel& wheel, std::uint32_t chassis) const {
    const ActiveWheel<R>& given = *wheel.given;
    const Problem<R>& problem = *group_->problem;
    const MassProperties<R>& own = *problem.bodies[chassis].massProperties;
    const Mat3<R> inverseRadii = inverseRadiiOf(group_->frames[group_->placeOfBody[chassis]], own);
    const auto rowAlong = [&](const Vec3<R>& direction) {
        Row row{.direction = direction,
                .angular = limited(inverseRadii * cross(given.arm, direction), longestLever),
                .linearChange = withoutLockedTranslation(own, direction),
                .groundSpeed = dot(given.groundVelocity, direction)};
        row.inverseMass = max(dot(direction, row.linearChange) + dot(row.angular, row.angular), R(0.001));
        return row;
    };
    wheel.normal = rowAlong(given.normal);
    wheel.forward = rowAlong(given.forward);
    wheel.side = rowAlong(cross(given.forward, given.normal));
    if (given.ground != none) {
        wheel.ground = group_->placeOfBody[given.ground];
        const MassProperties<R>& other = *problem.bodies[given.ground].massProperties;
        const Mat3<R> otherInverseRadii = inverseRadiiOf(group_->frames[wheel.ground], other);
        const R ratio = min(own.mass / other.mass, largestMassRatio);
        for (Row* row : {&wheel.normal, &wheel.forward, &wheel.side}) {
            row->groundAngular = limited(otherInverseRadii * cross(given.groundArm, row->direction), longestLever);
            row->groundLinearChange = withoutLockedTranslation(other, row->direction) * ratio;
            row->groundRimChange = row->groundAngular * ratio;
            row->inverseMass +=
                dot(row->direction, row->groundLinearChange) + dot(row->groundAngular, row->groundRimChange);
        }
    }
    wheel.compression = given.compression;
    wheel.forwardSlip = wheel.motion->forwardSlip;
    wheel.sideSlip = wheel.motion->sideSlip;
    // Implicit Euler: the spring is taken as it will be after the sub-step, which acts as more damping.
    wheel.stiffness = (given.stiffness + given.antiRoll) * step_ * given.leverage;
    wheel.damping =
        min((wheel.stiffness * step_ + given.damping * step_ * given.leverage) * given.leverage, stiffestDamping);
    wheel.springShare = 1 / (1 + wheel.damping * wheel.normal.inverseMass);
}

template <Number R>
SAMESTEP_INLINE R WheelSolver<R>::speedOf(const Row& row, const Motion& own, const Motion* ground) {
    const R speed = dot(row.direction, own.linear) + dot(row.angular, own.rim) - row.groundSpeed;
    return ground == nullptr ? speed : speed - dot(row.direction, ground->linear) - dot(row.groundAngular, ground->rim);
}

template <Number R>
SAMESTEP_INLINE void WheelSolver<R>::push(Row& row, R impulse, Motion& own, Motion* ground) {
    const R change = impulse - row.impulse;
    row.impulse = impulse;
    own.linear += row.linearChange * change;
    own.rim += row.angular * change;
    if (ground == nullptr) return;
    ground->linear -= row.groundLinearChange * change;
    ground->rim -= row.groundRimChange * change;
}

template <Number R>
template <class Visit>
void WheelSolver<R>::forEachGrounded(const Vehicle& vehicle, const Visit& visit) const {
    Motion own = motionOf(vehicle.body, false);
    for (Wheel& wheel : vehicle.wheels) {
        if (wheel.given->hasGround == 0) continue;
        Motion ground = wheel.ground != none ? motionOf(wheel.ground, false) : Motion{};
        visit(wheel, own, wheel.ground != none ? &ground : nullptr);
        if (wheel.ground != none) setMotion(wheel.ground, ground);
    }
    setMotion(vehicle.body, own);
}

template <Number R>
void WheelSolver<R>::warmStart() {
    for (const Vehicle& vehicle : vehicles_) {
        forEachGrounded(vehicle, [&](Wheel& wheel, Motion& own, Motion* ground) {
            const auto impulseOf = [&](R force) { return clamp(force * step_, -largestImpulse, largestImpulse); };
            push(wheel.normal, impulseOf(wheel.motion->normal), own, ground);
            push(wheel.forward, impulseOf(wheel.motion->forward), own, ground);
            push(wheel.side, impulseOf(wheel.motion->side), own, ground);
        });
    }
}

/// The drive, the differentials and the tracks act on the wheels alone. So does the brake of one in the air.
template <Number R>
void WheelSolver<R>::spinUp(const Vehicle& vehicle) const {
    for (Wheel& wheel : vehicle.wheels) {
        const ActiveWheel<R>& given = *wheel.given;
        const R top = max(given.topSpeed, abs(wheel.treadSpeed));
        // On the ground the tyre takes most of the drive back, so it is cut at the top speed and not held to it.
        const bool isAtTop = given.drive > 0 ? wheel.treadSpeed >= given.topSpeed : wheel.treadSpeed <= -given.topSpeed;
        wheel.freeSpeed = wheel.treadSpeed + (isAtTop ? R{} : given.drive * step_ * given.mobility);
        if (given.partner != none) {
            const Wheel& other = vehicle.wheels[given.partner];
            const R even =
                (other.treadSpeed - wheel.treadSpeed) * (given.mobility / (given.mobility + other.given->mobility));
            const R most = given.lock * step_ * given.mobility;
            wheel.freeSpeed += clamp(even, -most, most);
        }
        if (given.hasGround == 0)
            wheel.freeSpeed = slowedBy(clamp(wheel.freeSpeed, -top, top), given.brake * step_ * given.mobility);
    }
    for (Wheel& wheel : vehicle.wheels)
        if (wheel.given->hasGround == 0) wheel.treadSpeed = wheel.freeSpeed;
}

// The spring and the bump stop push along one line, so one impulse serves both: the larger that either asks for.
template <Number R>
bool WheelSolver<R>::solveSpring(const Vehicle& vehicle, Wheel& wheel, Motion& own, Motion* ground) const {
    const ActiveWheel<R>& given = *wheel.given;
    Row& row = wheel.normal;
    const R speed = speedOf(row, own, ground) - row.inverseMass * row.impulse;
    R impulse = 0;
    if (wheel.compression > speed * step_ * given.leverage) {
        const R other = given.partner != none ? max(vehicle.wheels[given.partner].compression, 0) : R{};
        const R spring = wheel.stiffness * min(wheel.compression, given.travel) -
                         given.antiRoll * step_ * given.leverage * min(other, given.travel);
        impulse = max((spring - wheel.damping * speed) * wheel.springShare, 0);
    }
    const R past = wheel.compression - given.travel;
    const R leastRate = past > 0 ? min(past * stopRecovery, fastestRecovery) : past * group_->context->subStepRate;
    const bool isStopped = (speed + row.inverseMass * impulse) * given.leverage < leastRate;
    if (isStopped) impulse = (leastRate / given.leverage - speed) / row.inverseMass;
    push(row, min(impulse, largestImpulse), own, ground);
    return isStopped;
}

// Below its peak a tyre's force is in proportion to its slip, which is a damper: impulse = -slip speed / softness. The
// softness falls to nothing with the rolling speed, so a parked vehicle does not creep.
template <Number R>
void WheelSolver<R>::solveTyre(Wheel& wheel, Motion& own, Motion* ground) const {
    const ActiveWheel<R>& given = *wheel.given;
    Row &forward = wheel.forward, &side = wheel.side;
    const R grip = min(given.friction * wheel.normal.impulse, largestImpulse);
    const R present = speedOf(forward, own, ground);
    const R along = present - forward.inverseMass * forward.impulse,
            across = speedOf(side, own, ground) - side.inverseMass * side.impulse;
    const R softness = min(abs(present) / max(grip, R(1e-6)), 10'000'000);
    const R forwardMass = forward.inverseMass + softness * given.forwardGrip.peak,
            sideMass = side.inverseMass + softness * given.sideGrip.peak;

    // The wheel is far lighter than the chassis, so brake and tyre would take long to agree in turns. They are solved
    // together: first as if the brake held the wheel still.
    const R brake =
        min(given.brake * step_ + given.rollingResistance * wheel.normal.impulse, largestImpulse) * given.mobility;
    R pull = clamp(-along / forwardMass, -largestImpulse, largestImpulse);
    if (const R left = slowedBy(wheel.freeSpeed - given.mobility * pull, brake); left != 0) {
        const R braked = left > 0 ? wheel.freeSpeed - brake : wheel.freeSpeed + brake;
        pull = clamp((braked - along) / (forwardMass + given.mobility), -largestImpulse, largestImpulse);
    }
    R hold = clamp(-across / sideMass, -largestImpulse, largestImpulse);

    const R rolling = max(abs(present), slowestRolling);
    const R limit = grip * min(gripAt(given.forwardGrip, wheel.forwardSlip, rolling),
                               gripAt(given.sideGrip, wheel.sideSlip, rolling));
    if (const Wide<R> square = wideProduct(pull, pull) + wideProduct(hold, hold); square > wideProduct(limit, limit)) {
        const R scale = limit / max(sqrt(square), R(1e-9));
        pull *= scale;
        hold *= scale;
    }
    push(forward, pull, own, ground);
    push(side, hold, own, ground);
    const R most = group_->context->settings.speedLimit;
    wheel.treadSpeed = clamp(slowedBy(wheel.freeSpeed - given.mobility * pull, brake), -most, most);
    wheel.forwardSlip = clamp(along + forward.inverseMass * pull - wheel.treadSpeed, -2 * most, 2 * most);
    wheel.sideSlip = clamp(across + side.inverseMass * hold, -2 * most, 2 * most);
}

template <Number R>
void WheelSolver<R>::solve() {
    for (const Vehicle& vehicle : vehicles_) {
        spinUp(vehicle);
        bool isStopped = true;
        for (int pass = 0; pass < stopPasses && isStopped; ++pass) {
            isStopped = false;
            forEachGrounded(vehicle, [&](Wheel& wheel, Motion& own, Motion* ground) {
                isStopped |= solveSpring(vehicle, wheel, own, ground);
                solveTyre(wheel, own, ground);
            });
        }
        for (std::uint32_t track = 1; track <= 2 && vehicle.isTracked; ++track) {
            R sum = 0;
            int count = 0;
            for (const Wheel& wheel : vehicle.wheels)
                if (wheel.given->track == track) sum += wheel.treadSpeed, ++count;
            for (Wheel& wheel : vehicle.wheels)
                if (wheel.given->track == track) wheel.treadSpeed = sum / count;
        }
    }
}

template <Number R>
void WheelSolver<R>::follow() {
    for (const Vehicle& vehicle : vehicles_) {
        const Motion own = motionOf(vehicle.body, true);
        for (Wheel& wheel : vehicle.wheels) {
            if (wheel.given->hasGround == 0) continue;
            const Motion ground = wheel.ground != none ? motionOf(wheel.ground, true) : Motion{};
            const R rise = speedOf(wheel.normal, own, wheel.ground != none ? &ground : nullptr) * step_;
            wheel.compression = clamp(wheel.compression - rise * wheel.given->leverage, -1000, 1000);
            wheel.loadSum += wheel.normal.impulse;
        }
    }
}

template <Number R>
void WheelSolver<R>::store() const {
    const R rate = group_->context->subStepRate;
    for (const Wheel& wheel : wheels_) {
        *wheel.motion = {wheel.treadSpeed,
                         wheel.normal.impulse * rate,
                         wheel.forward.impulse * rate,
                         wheel.side.impulse * rate,
                         wheel.loadSum * group_->context->settings.tickRate,
                         wheel.forwardSlip,
                         wheel.sideSlip,
                         clamp(wheel.compression, 0, wheel.given->travel)};
    }
}

template class WheelSolver<Fixed>;
template class WheelSolver<Float>;

}  // namespace samestep::solver
