// The members of `World` that are about vehicles.
#pragma once

#include "core/src/world/members.hpp"

namespace samestep {

template <Number R>
VehicleId World<R>::addVehicle(const VehicleDef<R>& def) {
    return run<&VehicleCommands<R>::addVehicle>(*host_, def);
}
template <Number R>
void World<R>::removeVehicle(VehicleId vehicle) {
    run<&VehicleCommands<R>::removeVehicle>(*host_, vehicle);
}
template <Number R>
void World<R>::drive(VehicleId vehicle, const DriveInput<R>& input) {
    run<&VehicleCommands<R>::drive>(*host_, vehicle, input);
}

template <Number R>
VehicleId World<R>::findVehicle(std::string_view name) const {
    const auto& feature = readFeature<Vehicles<R>>(*host_);
    const std::uint32_t slot = feature.find(name);
    return slot != none ? VehicleId{feature.records[slot].serial, 1} : VehicleId{};
}

template <Number R>
std::vector<VehicleId> World<R>::vehicles() const {
    std::vector<VehicleId> ids;
    for (const VehicleRecord<R>& record : readFeature<Vehicles<R>>(*host_).records.all())
        if (record.body != none) ids.push_back({record.serial, 1});
    std::sort(ids.begin(), ids.end());
    return ids;
}

template <Number R>
VehicleDef<R> World<R>::vehicleDefinition(VehicleId vehicle) const {
    const auto& feature = readFeature<Vehicles<R>>(*host_);
    return definitionOf(feature, checkVehicle(feature, vehicle));
}

template <Number R>
VehicleState<R> World<R>::vehicleState(VehicleId vehicle) const {
    const StrictFloatScope strict;
    const auto& feature = readFeature<Vehicles<R>>(*host_);
    return stateOf(feature, checkVehicle(feature, vehicle));
}

}  // namespace samestep
