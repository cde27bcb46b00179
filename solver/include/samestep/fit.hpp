// A simple shape that encloses a cloud of points, such as a model's vertices. It is snug, but not always the smallest.
// Each function throws `Error` if there are no points. No side comes out under a millimetre, so a flat cloud is fine.
#pragma once

#include <samestep/shape.hpp>

namespace samestep {

/// The position and rotation are those to give the collider.
template <Number R, class Primitive>
struct Fitted {
    /// The shape that encloses the points.
    Primitive shape;
    /// Of its centre, in the frame of the points.
    Vec3<R> position;
    /// From its own frame to that of the points.
    Quat<R> rotation;
};

/// A box around the points.
template <Number R>
Fitted<R, Box<R>> fitBox(std::span<const Vec3<R>> points);
/// A sphere around the points.
template <Number R>
Fitted<R, Sphere<R>> fitSphere(std::span<const Vec3<R>> points);
/// A capsule around the points.
template <Number R>
Fitted<R, Capsule<R>> fitCapsule(std::span<const Vec3<R>> points);
/// A cylinder around the points.
template <Number R>
Fitted<R, Cylinder<R>> fitCylinder(std::span<const Vec3<R>> points);

}  // namespace samestep
