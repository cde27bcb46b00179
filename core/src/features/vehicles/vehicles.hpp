// Vehicles. This finds each wheel's ground and torque, and the solver does the rest; see dynamics/wheels.hpp there.
#pragma once

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"
#include "core/src/features/vehicles/records.hpp"

namespace samestep::core {

template <Number R>
struct Vehicles;

// commands.cpp
template <Number R>
struct VehicleCommands {
    static VehicleId addVehicle(Vehicles<R>& vehicles, const VehicleDef<R>& def);
    static void removeVehicle(Vehicles<R>& vehicles, VehicleId id);
    static void drive(Vehicles<R>& vehicles, VehicleId id, const DriveInput<R>& input);

    static constexpr auto all =
        listOf(Command<&addVehicle>{"addVehicle"}, Command<&removeVehicle>{"removeVehicle"}, Command<&drive>{"drive"});
};

/// Returns its slot, which is what the functions below take.
template <Number R>
std::uint32_t checkVehicle(const Vehicles<R>& vehicles, VehicleId id);
template <Number R>
void checkInput(const VehicleRecord<R>& vehicle, const DriveInput<R>& input);
template <Number R>
void setInput(Vehicles<R>& vehicles, std::uint32_t vehicle, const DriveInput<R>& input);
/// Removes the vehicle that it is the chassis of, and takes it from under the wheels of others.
template <Number R>
void forgetBodyOfVehicles(Vehicles<R>& vehicles, std::uint32_t body);

// definition.cpp
/// Checks all but its name and body.
template <Number R>
void checkDefinition(const VehicleDef<R>& def);
/// These two leave the links between records to the caller.
template <Number R>
VehicleRecord<R> vehicleRecordOf(const VehicleDef<R>& def);
template <Number R>
WheelRecord<R> wheelRecordOf(const VehicleDef<R>& def, std::uint32_t wheel);
template <Number R>
VehicleDef<R> definitionOf(const Vehicles<R>& vehicles, std::uint32_t vehicle);
template <Number R>
VehicleState<R> stateOf(const Vehicles<R>& vehicles, std::uint32_t vehicle);

// drivetrain.cpp
/// What the engine gives its axles together.
template <Number R>
struct EngineOutput {
    /// N·m at full throttle, and rad/s at the limiter.
    R torque, topSpin;
};
/// Runs the engine and its gearbox for a tick.
template <Number R>
EngineOutput<R> runEngine(Vehicles<R>& vehicles, std::uint32_t vehicle);
/// Turns the wheels as the input says.
template <Number R>
void steerWheels(Vehicles<R>& vehicles, std::uint32_t vehicle);

// step_vehicles.cpp
/// Wakes the vehicles that stand on `body`.
template <Number R>
void wakeRiders(Vehicles<R>& vehicles, std::uint32_t body);
/// Finds the ground for the vehicles that have woken since the last call, and wakes it.
template <Number R>
void findGround(Vehicles<R>& vehicles);
template <Number R>
void listVehicles(Vehicles<R>& vehicles);
template <Number R>
void rollWheels(Vehicles<R>& vehicles);

// validate.cpp
template <Number R>
void validateVehicles(const Vehicles<R>& vehicles, Validation<R>& validation);

template <Number R>
struct Vehicles final : Feature<R> {
    explicit Vehicles(Simulation<R>& owner) : Feature<R>(owner) {}
    static constexpr auto commands() { return VehicleCommands<R>::all; }

    void bodyRemoved(std::uint32_t body) override { forgetBodyOfVehicles(*this, body); }
    void bodyDisturbed(std::uint32_t body) override { wakeRiders(*this, body); }
    void wakeConnected() override { findGround(*this); }
    void addConstraints() override { listVehicles(*this); }
    void afterMoving() override { rollWheels(*this); }
    void validate(Validation<R>& validation) const override { validateVehicles(*this, validation); }
    void stateReplaced() override {
        records.forEachReplaced([this](std::uint32_t slot) { reindex(slot); });
        progress.forEachReplaced([this](std::uint32_t wheel) { relink(wheel); });
    }
    void rebuildCaches() override {
        chassis = grounds = {};
        names = serials = {};
        for (std::uint32_t slot = 0; slot < records.size(); ++slot) reindex(slot);
        for (std::uint32_t wheel = 0; wheel < progress.size(); ++wheel) relink(wheel);
    }

    /// These two are called after a record has changed. The slot may be past the end of its table.
    void reindex(std::uint32_t slot) {
        const bool exists = slot < records.size() && records[slot].body != none;
        const bool isNamed = exists && records[slot].name != none;
        chassis.set(slot, {exists ? records[slot].body : none, none});
        serials.set(slot, exists ? std::optional(records[slot].serial) : std::nullopt);
        names.set(slot, isNamed ? std::optional(this->sim.state.texts.bucketKey(records[slot].name)) : std::nullopt);
    }
    void relink(std::uint32_t wheel) {
        const Links::Ends ends{wheel < progress.size() ? progress[wheel].ground : none, none};
        if (ends != grounds.endsOf(wheel)) grounds.set(wheel, ends);
    }

    /// These two return a slot, or `none`.
    std::uint32_t find(std::string_view name) const {
        return names.find(TextPool::bucketKey(name),
                          [&](std::uint32_t slot) { return this->sim.state.texts.equals(records[slot].name, name); });
    }
    std::uint32_t on(std::uint32_t body) const {
        std::uint32_t mounted = none;
        chassis.forEach(body, [&](std::uint32_t slot) { mounted = slot; });
        return mounted;
    }
    template <class Visit>
    void forEachWheel(std::uint32_t vehicle, const Visit& visit) const {
        for (std::uint32_t wheel = records[vehicle].firstWheel; wheel != none; wheel = wheels[wheel].next) visit(wheel);
    }

    /// A handle has a vehicle's serial, not its slot.
    Pool<VehicleRecord<R>> records{"vehicles", "freeVehicles", this->sim.store};
    Pool<WheelRecord<R>> wheels{"wheels", "freeWheels", this->sim.store};
    /// By a vehicle's slot, and by a wheel's.
    Table<VehicleControls<R>> controls{"vehicleControls", this->sim.store, Rank::Motion};
    Table<WheelProgress<R>> progress{"wheelProgress", this->sim.store, Rank::Motion};

    /// Caches: from bodies to the vehicles that they are the chassis of, and to the wheels on them.
    Links chassis, grounds;
    NameIndex names, serials;

    /// Made anew in each step: the vehicles that are awake, and by a wheel's slot what it has found.
    std::vector<std::uint32_t> active;
    std::vector<solver::ActiveWheel<R>> found;
    /// How many of the awake bodies `active` has been searched for.
    std::size_t bodiesSearched = 0;
};

}  // namespace samestep::core
