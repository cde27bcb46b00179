// Everything that a game needs from the math and core modules.
#pragma once

#include <samestep/world.hpp>
