#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/features/vehicles/vehicles.hpp"

#include <utility>

namespace samestep::core {
namespace {

template <Number R>
void eraseVehicle(Vehicles<R>& vehicles, std::uint32_t slot) {
    const VehicleRecord<R> vehicle = vehicles.records[slot];
    for (std::uint32_t wheel = vehicle.firstWheel; wheel != none;) {
        vehicles.progress.write(wheel) = {};
        vehicles.relink(wheel);
        vehicles.wheels.release(std::exchange(wheel, vehicles.wheels[wheel].next));
    }
    vehicles.sim.state.texts.remove(vehicle.name);
    vehicles.controls.write(slot) = {};
    vehicles.records.release(slot);
    vehicles.reindex(slot);
    wakeBody(vehicles.sim, vehicle.body);
}

}  // namespace

template <Number R>
std::uint32_t checkVehicle(const Vehicles<R>& vehicles, VehicleId id) {
    const std::uint32_t slot =
        id.generation == 1 ? vehicles.serials.find(id.index, [](std::uint32_t) { return true; }) : none;
    if (slot == none)
        throw Error(ErrorCode::StaleHandle, "no such vehicle: it was removed, or never was in this world");
    return slot;
}

template <Number R>
VehicleId VehicleCommands<R>::addVehicle(Vehicles<R>& vehicles, const VehicleDef<R>& def) {
    State<R>& state = vehicles.sim.state;
    checkName("name", def.name);
    if (!def.name.empty() && vehicles.find(def.name) != none)
        refuse("name", "one of the vehicles is already called '" + def.name + "'");
    checkRoom(state, vehicles.records.size() - vehicles.records.free.size(), limits::vehicles, "vehicles");
    refuseCharacter(state, def.body, "takes no wheels");
    if (vehicles.on(def.body.index) != none) refuse("body", "is the chassis of a vehicle already");
    checkDefinition(def);

    VehicleRecord<R> vehicle = vehicleRecordOf(def);
    vehicle.serial = state.writeGlobals().nextSerial++;
    vehicle.name = state.texts.add(def.name);
    vehicle.body = def.body.index;
    const std::uint32_t slot = vehicles.records.allocate();
    // A vehicle that is made in motion rolls, and does not skid.
    const solver::BodyState<R>& now = state.bodyStates[vehicle.body];
    const R speed = dot(now.velocity, rotate(now.rotation, vehicle.forward));
    for (std::uint32_t i = vehicle.wheelCount; i-- > 0;) {
        WheelRecord<R> wheel = wheelRecordOf(def, i);
        wheel.vehicle = slot;
        wheel.next = vehicle.firstWheel;
        vehicle.firstWheel = vehicles.wheels.allocate();
        vehicles.wheels.write(vehicle.firstWheel) = wheel;
        vehicles.progress.writeOrGrow(vehicle.firstWheel) = {.motion = {.treadSpeed = speed}};
    }
    vehicles.records.write(slot) = vehicle;
    vehicles.controls.writeOrGrow(slot) = {.gear = vehicle.gearCount > 0 ? 1 : 0, .rpm = vehicle.rpms[0]};
    vehicles.reindex(slot);
    if (state.globals().tick > 0) wakeBody(vehicles.sim, vehicle.body);
    return {vehicle.serial, 1};
}

template <Number R>
void VehicleCommands<R>::removeVehicle(Vehicles<R>& vehicles, VehicleId id) {
    eraseVehicle(vehicles, checkVehicle(vehicles, id));
}

template <Number R>
void checkInput(const VehicleRecord<R>& vehicle, const DriveInput<R>& input) {
    checkRange("throttle", input.throttle, -1, 1);
    checkRange("brake", input.brake, 0, 1);
    checkRange("steer", input.steer, -1, 1);
    checkRange("handbrake", input.handbrake, 0, 1);
    if (input.gear && vehicle.gearCount == 0) refuse("gear", "the vehicle has no engine");
    if (input.gear && !between(*input.gear, -1, static_cast<std::int32_t>(vehicle.gearCount)))
        refuse("gear", "must be from -1 to " + std::to_string(vehicle.gearCount));
}

template <Number R>
void VehicleCommands<R>::drive(Vehicles<R>& vehicles, VehicleId id, const DriveInput<R>& input) {
    const std::uint32_t slot = checkVehicle(vehicles, id);
    checkInput(vehicles.records[slot], input);
    setInput(vehicles, slot, input);
}

template <Number R>
void setInput(Vehicles<R>& vehicles, std::uint32_t vehicle, const DriveInput<R>& input) {
    VehicleControls<R>& controls = vehicles.controls.write(vehicle);
    controls.throttle = input.throttle;
    controls.brake = input.brake;
    controls.handbrake = input.handbrake;
    controls.holdsGear = input.gear ? 1 : 0;
    if (input.gear && std::exchange(controls.gear, *input.gear) != *input.gear)
        controls.shifting = vehicles.records[vehicle].shiftTime;
    if (std::exchange(controls.steer, input.steer) != input.steer) steerWheels(vehicles, vehicle);
    wakeBody(vehicles.sim, vehicles.records[vehicle].body);
}

template <Number R>
void forgetBodyOfVehicles(Vehicles<R>& vehicles, std::uint32_t body) {
    if (const std::uint32_t slot = vehicles.on(body); slot != none) eraseVehicle(vehicles, slot);
    wakeRiders(vehicles, body);
    std::vector<std::uint32_t> wheels;
    vehicles.grounds.forEach(body, [&](std::uint32_t wheel) { wheels.push_back(wheel); });
    for (const std::uint32_t wheel : wheels) {
        vehicles.progress.write(wheel).ground = none;
        vehicles.relink(wheel);
    }
}

template struct VehicleCommands<Fixed>;
template struct VehicleCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                                \
    template std::uint32_t checkVehicle(const Vehicles<R>&, VehicleId);        \
    template void checkInput(const VehicleRecord<R>&, const DriveInput<R>&);   \
    template void setInput(Vehicles<R>&, std::uint32_t, const DriveInput<R>&); \
    template void forgetBodyOfVehicles(Vehicles<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
