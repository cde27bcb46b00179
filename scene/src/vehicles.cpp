#include "scene/src/vehicles.hpp"

namespace samestep::scene {
namespace {

template <Number R>
SlipCurve<R> readSlipCurve(Value value) {
    SlipCurve<R> curve;
    if (!value) return curve;
    Object keys(value);
    keys.read("peak", curve.peak);
    keys.read("slide", curve.slide);
    keys.read("slidingGrip", curve.slidingGrip);
    keys.finish();
    return curve;
}

template <Number R>
WheelDef<R> readWheel(Value value) {
    Object keys(value);
    WheelDef<R> wheel{.position = keys.get<Vec3<R>>("position")};
    keys.read("radius", wheel.radius);
    keys.read("travel", wheel.travel);
    keys.read("frequency", wheel.frequency);
    keys.read("damping", wheel.damping);
    keys.read("friction", wheel.friction);
    keys.read("mass", wheel.mass);
    keys.read("maxSteer", wheel.maxSteer);
    keys.read("driveTorque", wheel.driveTorque);
    keys.read("brakeTorque", wheel.brakeTorque);
    keys.read("handbrakeTorque", wheel.handbrakeTorque);
    keys.read("width", wheel.width);
    wheel.forwardSlip = readSlipCurve<R>(keys.find("forwardSlip"));
    wheel.sideSlip = readSlipCurve<R>(keys.find("sideSlip"));
    keys.finish();
    return wheel;
}

template <Number R>
AxleDef<R> readAxle(Value value) {
    Object keys(value);
    AxleDef<R> axle{keys.get<std::uint32_t>("left"), keys.get<std::uint32_t>("right")};
    keys.read("antiRoll", axle.antiRoll);
    keys.read("torqueShare", axle.torqueShare);
    keys.read("lockingTorque", axle.lockingTorque);
    keys.finish();
    return axle;
}

template <Number R>
EngineDef<R> readEngine(Value value) {
    Object keys(value);
    EngineDef<R> engine;
    if (const Value curve = keys.find("curve")) {
        engine.curve.clear();
        for (const Value entry : curve.list()) {
            Object point(entry);
            engine.curve.push_back({point.get<R>("rpm"), point.get<R>("torque")});
            point.finish();
        }
    }
    if (const Value gears = keys.find("gears")) engine.gears = gears.as<std::vector<R>>();
    keys.read("reverseGear", engine.reverseGear);
    keys.read("finalDrive", engine.finalDrive);
    keys.read("shiftUpRpm", engine.shiftUpRpm);
    keys.read("shiftDownRpm", engine.shiftDownRpm);
    keys.read("shiftTime", engine.shiftTime);
    keys.finish();
    return engine;
}

}  // namespace

template <Number R>
Action<R> readVehicle(Value value, const Names<R>& names) {
    Object keys(value);
    VehicleDef<R> def;
    const std::string body = names.bodies.one(keys.require("body")).name;
    for (const Value wheel : keys.require("wheels").list()) def.wheels.push_back(readWheel<R>(wheel));
    for (const Value axle : keys.find("axles").list()) def.axles.push_back(readAxle<R>(axle));
    if (const Value engine = keys.find("engine")) def.engine = readEngine<R>(engine);
    keys.read("name", def.name);
    keys.read("forward", def.forward);
    keys.read("up", def.up);
    keys.read("ackermann", def.ackermann);
    keys.read("tracked", def.tracked);
    keys.finish();
    return [=](World<R>& world, LevelId) {
        VehicleDef<R> own = def;
        own.body = world.find(body);
        if (own.body) value.blame([&] { world.addVehicle(own); });
    };
}

template <Number R>
Action<R> VehicleCommands<R>::addVehicle(Object& keys, const Names<R>& names) {
    return readVehicle(keys.require("vehicle"), names);
}

template <Number R>
Action<R> VehicleCommands<R>::removeVehicle(Object& keys, const Names<R>& names) {
    return removal(names.other(keys.require("vehicle")), &World<R>::findVehicle, &World<R>::removeVehicle);
}

template <Number R>
Action<R> VehicleCommands<R>::drive(Object& keys, const Names<R>& names) {
    const std::string name = names.other(keys.require("vehicle"));
    DriveInput<R> input;
    keys.read("throttle", input.throttle);
    keys.read("brake", input.brake);
    keys.read("steer", input.steer);
    keys.read("handbrake", input.handbrake);
    if (const Value gear = keys.find("gear")) {
        const R number = gear.number<R>();
        if (number != R(floorToInt(number)) || abs(number) > 100)
            gear.fail("must be a whole number from -1 to that of the top gear");
        input.gear = static_cast<std::int32_t>(floorToInt(number));
    }
    return [=](World<R>& world, LevelId) {
        if (const VehicleId vehicle = world.findVehicle(name)) world.drive(vehicle, input);
    };
}

#define SAMESTEP_INSTANTIATE(R)                             \
    template Action<R> readVehicle(Value, const Names<R>&); \
    template struct VehicleCommands<R>;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::scene
