// Everything that a game needs from the math and core modules.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/governor.hpp>
#include <samestep/math.hpp>
#include <samestep/ragdoll.hpp>
#include <samestep/result.hpp>
#include <samestep/world.hpp>
