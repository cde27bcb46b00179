// What the definitions of `World`'s members have in common. Only world_fixed.cpp and world_float.cpp compile them.
#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/world/run_command.hpp"

namespace samestep {

using namespace core;

}  // namespace samestep
