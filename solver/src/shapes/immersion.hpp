// A convex shape in air or water. Vectors are in the shape's own frame.
#pragma once

#include "solver/src/shapes/geometry.hpp"

namespace samestep::solver {

/// The area of its shadow along a unit vector, in square metres.
template <Number R>
R frontalArea(const Geometry<R>& geometry, const Vec3<R>& direction);

template <Number R>
struct Immersion {
    /// Of the whole shape.
    R litres;
    /// The part of that which is under water, from 0 to 1, and its centre.
    R share;
    Vec3<R> center;
};

/// The water is where `dot(point, up) < level`.
template <Number R>
Immersion<R> immersionOf(const Geometry<R>& geometry, const Vec3<R>& up, R level);

}  // namespace samestep::solver
