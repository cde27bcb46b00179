#pragma once

#include "solver/src/dynamics/problem.hpp"

namespace samestep::solver {

/// A light link under great tension would swing back and forth faster than sub-steps can follow, and gain energy
/// instead. This gives such bodies, for the tick, just enough inertia that they do not. It follows the geometric
/// stiffness of Andrews, Teichmann and Kry (2017).
template <Number R>
void addGeometricStiffness(Problem<R>& problem);

}  // namespace samestep::solver
