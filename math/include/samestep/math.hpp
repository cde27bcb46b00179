// Everything in the math module: what game logic needs to be as deterministic as the physics.
#pragma once

#include <samestep/error.hpp>
#include <samestep/literals.hpp>
#include <samestep/random.hpp>
#include <samestep/vector.hpp>
