// The planes that keep a particle out of a shape for one tick.
#pragma once

#include "solver/src/shapes/geometry.hpp"
#include "support/containers.hpp"

namespace samestep::solver {

template <Number R>
struct Face {
    /// Out of the shape, along the world's axes.
    Vec3<R> normal;
    /// From the plane to the particle's centre. Negative inside.
    R distance;
};

/// A convex shape has one. Three let a particle lie in the corner of a mesh.
template <Number R>
using Faces = static_vector<Face<R>, 3>;

/// Those within `reach` of `point`. A triangle counts from its front, and up to `behind` from its back.
template <Number R>
void findFaces(const Geometry<R>& geometry, const Pose<R>& pose, const Vec3<R>& point, R reach, R behind,
               Faces<R>& faces);

}  // namespace samestep::solver
