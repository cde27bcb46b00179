// Between a vehicle's public structs and its records.
#include "core/src/bodies/checks.hpp"
#include "core/src/features/vehicles/vehicles.hpp"
#include "solver/src/shapes/arithmetic.hpp"

#include <samestep/game_math.hpp>

namespace samestep::core {
namespace {

constexpr int largestTorque = 10'000'000, fastestRpm = 100'000, largestRatio = 100;

template <Number R>
void checkSlip(const char* place, const SlipCurve<R>& curve) {
    within([&] { return place; },
           [&] {
               checkRange("peak", curve.peak, 0, 10);
               checkRange("slide", curve.slide, curve.peak, 10);
               checkRange("slidingGrip", curve.slidingGrip, 0, 1);
           });
}

template <Number R>
void checkWheel(const WheelDef<R>& wheel) {
    checkComponents("position", wheel.position, limits::movingSize, " m");
    checkRange("radius", wheel.radius, R(0.005), 10, " m");
    if (wheel.width != 0) checkRange("width", wheel.width, R(0.005), 10, " m");
    checkRange("travel", wheel.travel, 0, 10, " m");
    checkRange("frequency", wheel.frequency, 0, 30, " Hz");
    checkRange("damping", wheel.damping, 0, 10);
    checkRange("friction", wheel.friction, 0, 100);
    checkRange("mass", wheel.mass, R(limits::smallestMass), 1'000'000, " kg");
    checkRange("maxSteer", wheel.maxSteer, R(-1.571), R(1.571), " radians");
    checkRange("driveTorque", wheel.driveTorque, 0, largestTorque, " N·m");
    checkRange("brakeTorque", wheel.brakeTorque, 0, largestTorque, " N·m");
    checkRange("handbrakeTorque", wheel.handbrakeTorque, 0, largestTorque, " N·m");
    checkSlip("forwardSlip", wheel.forwardSlip);
    checkSlip("sideSlip", wheel.sideSlip);
}

template <Number R>
void checkAxle(const AxleDef<R>& axle, std::vector<bool>& taken) {
    for (const auto& [place, wheel] : {std::pair("left", axle.left), std::pair("right", axle.right)}) {
        if (wheel >= taken.size())
            refuse(place, "is not one of the " + std::to_string(taken.size()) + " wheels, counted from 0");
        if (taken[wheel]) refuse(place, "that wheel is on an axle already");
        taken[wheel] = true;
    }
    checkRange("antiRoll", axle.antiRoll, 0, limits::force, " N/m");
    checkRange("torqueShare", axle.torqueShare, 0, 1);
    checkRange("lockingTorque", axle.lockingTorque, 0, largestTorque, " N·m");
}

template <Number R>
void checkEngine(const EngineDef<R>& engine) {
    if (!between(engine.curve.size(), 2, mostTorquePoints)) refuse("curve", "must have 2 to 8 points");
    for (std::size_t i = 0; i < engine.curve.size(); ++i) {
        checkRange(indexed("curve", i) + ".rpm", engine.curve[i].rpm, i == 0 ? R{} : engine.curve[i - 1].rpm + 1,
                   fastestRpm);
        checkRange(indexed("curve", i) + ".torque", engine.curve[i].torque, 0, largestTorque / largestRatio, " N·m");
    }
    if (!between(engine.gears.size(), 1, mostGears)) refuse("gears", "there must be 1 to 8");
    for (std::size_t i = 0; i < engine.gears.size(); ++i)
        checkRange(indexed("gears", i), engine.gears[i], R(0.01), largestRatio);
    checkRange("reverseGear", engine.reverseGear, R(0.01), largestRatio);
    checkRange("finalDrive", engine.finalDrive, R(0.01), largestRatio);
    checkRange("shiftUpRpm", engine.shiftUpRpm, 0, fastestRpm);
    checkRange("shiftDownRpm", engine.shiftDownRpm, 0, engine.shiftUpRpm);
    checkRange("shiftTime", engine.shiftTime, 0, 10, " s");
}

}  // namespace

template <Number R>
void checkDefinition(const VehicleDef<R>& def) {
    if (!between(def.wheels.size(), 1, limits::wheels))
        refuse("wheels", "there must be 1 to " + std::to_string(limits::wheels));
    for (std::size_t i = 0; i < def.wheels.size(); ++i)
        within([&] { return indexed("wheels", i); }, [&] { checkWheel(def.wheels[i]); });
    std::vector<bool> taken(def.wheels.size());
    for (std::size_t i = 0; i < def.axles.size(); ++i)
        within([&] { return indexed("axles", i); }, [&] { checkAxle(def.axles[i], taken); });
    if (def.engine) within([] { return "engine"; }, [&] { checkEngine(*def.engine); });
    if (def.engine &&
        std::none_of(def.axles.begin(), def.axles.end(), [](const AxleDef<R>& axle) { return axle.torqueShare > 0; }))
        refuse("engine", "drives nothing: give an axle a torqueShare");
    checkComponents("forward", def.forward, 1000, "");
    checkComponents("up", def.up, 1000, "");
    if (length(cross(normalized(def.forward), normalized(def.up))) < R(0.1))
        refuse("forward", "must be across up, and neither may be zero");
    checkRange("ackermann", def.ackermann, 0, 1);
}

template <Number R>
VehicleRecord<R> vehicleRecordOf(const VehicleDef<R>& def) {
    const Vec3<R> up = normalized(def.up);
    VehicleRecord<R> vehicle{.wheelCount = static_cast<std::uint32_t>(def.wheels.size()),
                             .tracked = def.tracked ? 1U : 0U,
                             .forward = normalized(def.forward - up * dot(def.forward, up)),
                             .up = up,
                             .ackermann = def.ackermann};
    if (!def.engine) return vehicle;
    for (const TorquePoint<R>& point : def.engine->curve) {
        vehicle.rpms[vehicle.pointCount] = point.rpm;
        vehicle.torques[vehicle.pointCount++] = point.torque;
    }
    for (const R ratio : def.engine->gears) vehicle.gears[vehicle.gearCount++] = ratio;
    vehicle.reverseGear = def.engine->reverseGear;
    vehicle.finalDrive = def.engine->finalDrive;
    vehicle.shiftUpRpm = def.engine->shiftUpRpm;
    vehicle.shiftDownRpm = def.engine->shiftDownRpm;
    vehicle.shiftTime = def.engine->shiftTime;
    return vehicle;
}

template <Number R>
WheelRecord<R> wheelRecordOf(const VehicleDef<R>& def, std::uint32_t wheel) {
    const WheelDef<R>& given = def.wheels[wheel];
    const auto gripOf = [](const SlipCurve<R>& curve) {
        return solver::Grip<R>{curve.peak, curve.slide, curve.slidingGrip};
    };
    WheelRecord<R> record{.position = given.position,
                          .radius = given.radius,
                          .width = given.width,
                          .travel = given.travel,
                          .frequency = given.frequency,
                          .damping = given.damping,
                          .friction = given.friction,
                          .mass = given.mass,
                          .maxSteer = given.maxSteer,
                          .driveTorque = given.driveTorque,
                          .brakeTorque = given.brakeTorque,
                          .handbrakeTorque = given.handbrakeTorque,
                          .forwardGrip = gripOf(given.forwardSlip),
                          .sideGrip = gripOf(given.sideSlip)};
    for (const AxleDef<R>& axle : def.axles) {
        if (axle.left != wheel && axle.right != wheel) continue;
        record.isLeft = axle.left == wheel ? 1 : 0;
        record.partner = axle.left == wheel ? axle.right : axle.left;
        record.antiRoll = axle.antiRoll;
        record.torqueShare = axle.torqueShare;
        record.lockingTorque = axle.lockingTorque;
    }
    return record;
}

template <Number R>
VehicleDef<R> definitionOf(const Vehicles<R>& vehicles, std::uint32_t vehicle) {
    const State<R>& state = vehicles.sim.state;
    const VehicleRecord<R>& record = vehicles.records[vehicle];
    VehicleDef<R> def{.name = state.texts.read(record.name),
                      .body = state.idOf(record.body),
                      .forward = record.forward,
                      .up = record.up,
                      .ackermann = record.ackermann,
                      .tracked = record.tracked != 0};
    const auto curveOf = [](const solver::Grip<R>& grip) {
        return SlipCurve<R>{grip.peak, grip.slide, grip.slidingGrip};
    };
    vehicles.forEachWheel(vehicle, [&](std::uint32_t slot) {
        const WheelRecord<R>& wheel = vehicles.wheels[slot];
        if (wheel.isLeft != 0)
            def.axles.push_back({static_cast<std::uint32_t>(def.wheels.size()), wheel.partner, wheel.antiRoll,
                                 wheel.torqueShare, wheel.lockingTorque});
        def.wheels.push_back({wheel.position, wheel.radius, wheel.travel, wheel.frequency, wheel.damping,
                              wheel.friction, wheel.mass, wheel.maxSteer, wheel.driveTorque, wheel.brakeTorque,
                              wheel.handbrakeTorque, wheel.width, curveOf(wheel.forwardGrip), curveOf(wheel.sideGrip)});
    });
    if (record.gearCount == 0) return def;
    def.engine = {{},
                  {record.gears.begin(), record.gears.begin() + record.gearCount},
                  record.reverseGear,
                  record.finalDrive,
                  record.shiftUpRpm,
                  record.shiftDownRpm,
                  record.shiftTime};
    for (std::uint32_t i = 0; i < record.pointCount; ++i)
        def.engine->curve.push_back({record.rpms[i], record.torques[i]});
    return def;
}

template <Number R>
VehicleState<R> stateOf(const Vehicles<R>& vehicles, std::uint32_t vehicle) {
    const State<R>& state = vehicles.sim.state;
    const VehicleRecord<R>& record = vehicles.records[vehicle];
    const VehicleControls<R>& controls = vehicles.controls[vehicle];
    const Transform<R> pose = state.transformOf(record.body);
    const Quat<R> upright = pose.rotation * lookAt(record.forward, record.up);
    VehicleState<R> result{{}, controls.input(), controls.gear, controls.rpm};
    vehicles.forEachWheel(vehicle, [&](std::uint32_t slot) {
        const WheelRecord<R>& wheel = vehicles.wheels[slot];
        const WheelProgress<R>& now = vehicles.progress[slot];
        WheelState<R>& own = result.wheels.emplace_back();
        own.compression = now.motion.compression;
        own.spin = now.motion.treadSpeed / wheel.radius;
        own.steerAngle = atan2(now.steerSine, now.steerCosine);
        own.pose = {pose * (wheel.position - record.up * (wheel.travel - own.compression)),
                    upright * Quat<R>::fromRotationVector({0, own.steerAngle, 0}) *
                        Quat<R>::fromRotationVector({0, 0, -now.roll})};
        own.grounded = now.ground != none && now.motion.load > 0;
        if (!own.grounded) return;
        own.ground = state.partyOfBody(now.ground);
        own.ground.collider = now.collider;
        own.ground.triangle = now.triangle;
        own.ground.material = now.material;
        own.normal = now.normal;
        own.point =
            own.pose.position - (wheel.width > 0 ? now.normal : rotate(pose.rotation, record.up)) * wheel.radius;
        own.load = wideProduct(now.motion.load, state.massProperties[record.body].mass) / R(1);
        own.forwardSlip = now.motion.forwardSlip;
        own.sideSlip = now.motion.sideSlip;
    });
    return result;
}

#define SAMESTEP_INSTANTIATE(R)                                                 \
    template void checkDefinition(const VehicleDef<R>&);                        \
    template VehicleRecord<R> vehicleRecordOf(const VehicleDef<R>&);            \
    template WheelRecord<R> wheelRecordOf(const VehicleDef<R>&, std::uint32_t); \
    template VehicleDef<R> definitionOf(const Vehicles<R>&, std::uint32_t);     \
    template VehicleState<R> stateOf(const Vehicles<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
