// A scene's vehicles, and the commands for them.
#pragma once

#include "scene/src/capabilities.hpp"

namespace samestep::scene {

/// An entry of `vehicles`, or what an `addVehicle` adds.
template <Number R>
Action<R> readVehicle(Value value, const Names<R>& names);

template <Number R>
struct VehicleCommands {
    static Action<R> addVehicle(Object& keys, const Names<R>& names);
    static Action<R> removeVehicle(Object& keys, const Names<R>& names);
    static Action<R> drive(Object& keys, const Names<R>& names);
};

}  // namespace samestep::scene
