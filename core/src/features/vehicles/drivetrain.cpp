// From a driver's input to the angles and torques of the wheels.
#include "core/src/features/vehicles/vehicles.hpp"

namespace samestep::core {
namespace {

template <Number R>
constexpr R rpmPerSpin = R(9.5492965855137202);

/// Turns of the engine for each of the wheels, negative in reverse.
template <Number R>
R ratioOf(const VehicleRecord<R>& vehicle, std::int32_t gear) {
    if (gear == 0) return 0;
    return vehicle.finalDrive * (gear < 0 ? -vehicle.reverseGear : vehicle.gears[static_cast<std::size_t>(gear - 1)]);
}

template <Number R>
R torqueAt(const VehicleRecord<R>& vehicle, R rpm) {
    std::uint32_t upper = 1;
    while (upper + 1 < vehicle.pointCount && vehicle.rpms[upper] < rpm) ++upper;
    const R along = (rpm - vehicle.rpms[upper - 1]) / (vehicle.rpms[upper] - vehicle.rpms[upper - 1]);
    return vehicle.torques[upper - 1] + (vehicle.torques[upper] - vehicle.torques[upper - 1]) * along;
}

/// `spin` is that of wheels which roll without slipping, so that a spinning one does not run through the gears.
template <Number R>
std::int32_t automaticGear(const VehicleRecord<R>& vehicle, const VehicleControls<R>& controls, R spin) {
    if (controls.throttle < 0) return -1;
    if (controls.gear <= 0)
        return controls.throttle > 0 || controls.steer * R(vehicle.tracked) != 0 ? 1 : controls.gear;
    if (controls.shifting > 0) return controls.gear;
    const auto rpmIn = [&](std::int32_t gear) { return spin * ratioOf(vehicle, gear) * rpmPerSpin<R>; };
    const R upRpm = min(vehicle.shiftUpRpm, vehicle.rpms[vehicle.pointCount - 1] * R(0.95));
    if (controls.gear < static_cast<std::int32_t>(vehicle.gearCount) && rpmIn(controls.gear) > upRpm)
        return controls.gear + 1;
    const bool fitsLower = controls.gear > 1 && rpmIn(controls.gear - 1) < upRpm * R(0.9);
    return fitsLower && rpmIn(controls.gear) < vehicle.shiftDownRpm ? controls.gear - 1 : controls.gear;
}

}  // namespace

template <Number R>
EngineOutput<R> runEngine(Vehicles<R>& vehicles, std::uint32_t vehicle) {
    const VehicleRecord<R>& record = vehicles.records[vehicle];
    if (record.gearCount == 0) return {};
    const State<R>& state = vehicles.sim.state;
    const solver::BodyState<R>& chassis = state.bodyStates[record.body];
    const R speed = abs(dot(chassis.velocity, rotate(chassis.rotation, record.forward)));
    R spin = 0, rollingSpin = 0, shares = 0;
    vehicles.forEachWheel(vehicle, [&](std::uint32_t slot) {
        const WheelRecord<R>& wheel = vehicles.wheels[slot];
        const R treadSpeed = abs(vehicles.progress[slot].motion.treadSpeed);
        spin += treadSpeed / wheel.radius * wheel.torqueShare;
        rollingSpin += min(speed, treadSpeed) / wheel.radius * wheel.torqueShare;
        shares += wheel.torqueShare;
    });
    VehicleControls<R>& controls = vehicles.controls.write(vehicle);
    const std::int32_t gear = controls.holdsGear != 0
                                  ? controls.gear
                                  : automaticGear(record, controls, min(rollingSpin / shares, limits::spin));
    if (gear != controls.gear && controls.gear > 0 && gear > 0) controls.shifting = record.shiftTime;
    controls.gear = gear;

    const R ratio = ratioOf(record, gear), limiter = record.rpms[record.pointCount - 1];
    controls.rpm = clamp(min(spin / shares, limits::spin) * abs(ratio) * rpmPerSpin<R>, record.rpms[0], limiter);
    const bool isEngaged = gear != 0 && controls.shifting == 0;
    controls.shifting = max(controls.shifting - R(1) / state.globals().tickRate, 0);
    if (!isEngaged) return {};
    return {torqueAt(record, controls.rpm) * ratio, limiter / rpmPerSpin<R> / abs(ratio)};
}

// A wheel that is `ahead` of the unsteered ones and `aside` to the right of the middle rolls round the same centre as
// one in the middle that is turned by a, if its own angle has the tangent tan a / (1 + aside tan a / ahead).
template <Number R>
void steerWheels(Vehicles<R>& vehicles, std::uint32_t vehicle) {
    const VehicleRecord<R>& record = vehicles.records[vehicle];
    const Vec3<R> right = cross(record.forward, record.up);
    Vec3<R> all, unsteered;
    int unsteeredCount = 0;
    vehicles.forEachWheel(vehicle, [&](std::uint32_t slot) {
        const WheelRecord<R>& wheel = vehicles.wheels[slot];
        all += wheel.position;
        if (wheel.maxSteer == 0) unsteered += wheel.position, ++unsteeredCount;
    });
    const Vec3<R> middle = all / R(record.wheelCount),
                  pivot = unsteeredCount > 0 ? unsteered / R(unsteeredCount) : middle;
    vehicles.forEachWheel(vehicle, [&](std::uint32_t slot) {
        const WheelRecord<R>& wheel = vehicles.wheels[slot];
        if (wheel.maxSteer == 0) return;
        const R angle = wheel.maxSteer * vehicles.controls[vehicle].steer, sine = sin(angle);
        const R ahead = dot(wheel.position - pivot, record.forward), aside = dot(wheel.position - middle, right);
        const R widening = abs(ahead) > R(0.001) ? record.ackermann * aside * sine / ahead : R{};
        const Vec3<R> heading = normalized(Vec3<R>{max(cos(angle) + widening, 0), sine, 0});
        WheelProgress<R>& now = vehicles.progress.write(slot);
        now.steerCosine = heading.x;
        now.steerSine = heading.y;
    });
}

#define SAMESTEP_INSTANTIATE(R)                                      \
    template EngineOutput<R> runEngine(Vehicles<R>&, std::uint32_t); \
    template void steerWheels(Vehicles<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
