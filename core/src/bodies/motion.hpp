// The parts of a step that move or stop bodies outside the solver.
#pragma once

#include "core/src/bodies/body_simulation.hpp"

namespace samestep::core {

/// Stops the kinematic bodies that have arrived, and takes those that stand still off the list of the awake.
template <Number R>
void stopKinematics(BodySimulation<R>& sim);
template <Number R>
void moveKinematics(BodySimulation<R>& sim);

/// Stops the bodies that have reached the edge of the world.
template <Number R>
void confineBodies(BodySimulation<R>& sim);

}  // namespace samestep::core
