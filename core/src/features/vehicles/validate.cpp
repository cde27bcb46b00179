#include "core/src/features/vehicles/vehicles.hpp"

#include <set>

namespace samestep::core {
namespace {

template <Number R>
bool isSound(const WheelProgress<R>& now, const WheelRecord<R>& wheel) {
    constexpr int largestForce = 10'000'000;
    const solver::WheelMotion<R>& motion = now.motion;
    return isWithin<R>({motion.treadSpeed, motion.forwardSlip, motion.sideSlip}, 2 * limits::speed) &&
           isWithin<R>({motion.normal, motion.forward, motion.side}, largestForce) &&
           between(motion.load, 0, largestForce) && between(motion.compression, 0, wheel.travel) &&
           between(now.roll, -4, 4) && isWithin(now.normal, 2) && isUnit(Quat<R>{now.steerCosine, now.steerSine, 0, 0});
}

/// Whether each wheel on an axle has a partner that agrees with it.
template <Number R>
bool hasSoundAxles(const std::vector<const WheelRecord<R>*>& wheels) {
    for (std::uint32_t i = 0; i < wheels.size(); ++i) {
        const WheelRecord<R>& own = *wheels[i];
        const Vec3<R> axle{own.antiRoll, own.torqueShare, own.lockingTorque};
        if (own.partner == none && own.isLeft == 0 && axle == Vec3<R>{}) continue;
        if (own.partner >= wheels.size()) return false;
        const WheelRecord<R>& other = *wheels[own.partner];
        if (other.partner != i || own.isLeft > 1 || own.isLeft == other.isLeft ||
            axle != Vec3<R>{other.antiRoll, other.torqueShare, other.lockingTorque})
            return false;
    }
    return true;
}

}  // namespace

template <Number R>
void validateVehicles(const Vehicles<R>& vehicles, Validation<R>& validation) {
    const State<R>& state = validation.state;
    const Ownership slots(vehicles.records);
    Ownership wheelSlots(vehicles.wheels);
    require(vehicles.controls.size() == vehicles.records.size() && vehicles.progress.size() == vehicles.wheels.size(),
            vehicles.records, 0, "count");
    std::set<std::uint32_t> serials, bodies;
    for (std::uint32_t slot = 0; slot < vehicles.records.size(); ++slot) {
        if (slots.isFree(slot)) continue;
        const VehicleRecord<R>& vehicle = vehicles.records[slot];
        const auto check = [&](bool holds, const char* what) { require(holds, vehicles.records, slot, what); };
        check(
            validation.isAlive(vehicle.body) && !isCharacter(state, vehicle.body) && bodies.insert(vehicle.body).second,
            "body");
        check(vehicle.serial < state.globals().nextSerial && serials.insert(vehicle.serial).second, "serial");
        validation.claimText(vehicle.name);
        wheelSlots.claimChain(vehicles.wheels, vehicle.firstWheel);
        std::vector<const WheelRecord<R>*> wheels;
        vehicles.forEachWheel(slot, [&](std::uint32_t wheel) {
            const WheelProgress<R>& now = vehicles.progress[wheel];
            wheels.push_back(&vehicles.wheels[wheel]);
            require(wheels.back()->vehicle == slot && isSound(now, *wheels.back()) &&
                        (now.ground == none || validation.isAlive(now.ground)),
                    vehicles.progress, wheel, "value");
        });
        check(wheels.size() == vehicle.wheelCount && hasSoundAxles(wheels), "wheels");
        check(vehicle.gearCount <= mostGears && vehicle.pointCount <= mostTorquePoints && vehicle.tracked <= 1,
              "engine");
        check(passes([&] { checkDefinition(definitionOf(vehicles, slot)); }), "definition");
        const auto isDirection = [](const Vec3<R>& v) { return isUnit(Quat<R>{v.x, v.y, v.z, 0}); };
        check(
            isDirection(vehicle.forward) && isDirection(vehicle.up) && abs(dot(vehicle.forward, vehicle.up)) < R(0.001),
            "axes");
        const VehicleControls<R>& controls = vehicles.controls[slot];
        check(passes([&] { checkInput(vehicle, controls.input()); }) && between(controls.shifting, 0, 10) &&
                  between(controls.gear, -1, static_cast<std::int32_t>(vehicle.gearCount)),
              "controls");
    }
    wheelSlots.finish();
    for (std::uint32_t wheel = 0; wheel < vehicles.wheels.size(); ++wheel)
        require(!wheelSlots.isFree(wheel) || isBlank(vehicles.progress[wheel]), vehicles.progress, wheel,
                "value for a free slot");
}

template void validateVehicles(const Vehicles<Fixed>&, Validation<Fixed>&);
template void validateVehicles(const Vehicles<Float>&, Validation<Float>&);

}  // namespace samestep::core
