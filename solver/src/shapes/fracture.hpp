#pragma once

#include "solver/src/shapes/geometry.hpp"

namespace samestep::solver {

template <Number R>
struct Shard {
    /// About its own centre of mass, which is at `position` in the frame of the whole.
    CookedShape<R> shape;
    Vec3<R> position;
};

/// Cuts a box or a hull into convex pieces that fill it: `count` of them, or fewer if they would be too small. Other
/// shapes give none.
template <Number R>
std::vector<Shard<R>> fracture(const Geometry<R>& whole, std::uint32_t count, std::uint64_t seed);

}  // namespace samestep::solver
