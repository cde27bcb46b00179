#pragma once

#include <samestep/input.hpp>

#include "core/src/world/engine.hpp"

namespace samestep::core {

/// Advances the simulation by one tick.
template <Number R>
void step(Engine<R>& engine, std::span<const Input> inputs);

}  // namespace samestep::core
