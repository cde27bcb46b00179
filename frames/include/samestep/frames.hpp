// All that lies between the simulation and the screen. See docs/frames.md.
#pragma once

#include <samestep/debug_draw.hpp>
#include <samestep/frame_driver.hpp>
#include <samestep/render_poses.hpp>
