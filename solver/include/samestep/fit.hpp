// A simple shape that encloses a cloud of points, such as a model's vertices. It is snug, but not always the smallest.
#pragma once

#include <samestep/shape.hpp>

namespace samestep {

/// The position and rotation are those to give the collider.
template <Number R, class Primitive>
struct Fitted {
    Primitive shape;
    Vec3<R> position;
    Quat<R> rotation;
};

// Each throws `Error` if there are no points. No side comes out under a centimetre, so a flat cloud is fine.
template <Number R>
Fitted<R, Box<R>> fitBox(std::span<const Vec3<R>> points);
template <Number R>
Fitted<R, Sphere<R>> fitSphere(std::span<const Vec3<R>> points);
template <Number R>
Fitted<R, Capsule<R>> fitCapsule(std::span<const Vec3<R>> points);
template <Number R>
Fitted<R, Cylinder<R>> fitCylinder(std::span<const Vec3<R>> points);

}  // namespace samestep
