// Everything that a game needs from the math and core modules.
#pragma once

#include <samestep/math.hpp>
#include <samestep/world.hpp>
