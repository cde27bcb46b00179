// Questions about the world's geometry. They see every command so far and change nothing.
#pragma once

#include <samestep/events.hpp>

#include <span>

namespace samestep {

/// What a query looks at.
struct QueryFilter {
    /// Bodies to pass over.
    std::span<const BodyId> ignore;
    /// The layers to look at. A collider on no layer is always seen.
    std::uint32_t mask = 0xffffffff;
    /// Whether triggers are seen too.
    bool triggers = false;
};

/// A ray that starts inside a shape does not hit it.
template <Number R>
struct Ray {
    /// Where it starts, in the world.
    Vec3<R> origin;
    /// Any length but zero.
    Vec3<R> direction;
    /// How far it reaches, in metres.
    R maxDistance = 1000;
};

/// A shape to cast or to test for overlaps.
template <Number R>
struct PlacedShape {
    /// Centred on `position`.
    Shape<R> shape;
    /// In the world.
    Vec3<R> position;
    /// From its own frame to the world's.
    Quat<R> rotation;
};

/// Where a ray or a cast shape meets a collider.
template <Number R>
struct Hit : Party {
    /// How far it had come, in metres.
    R distance;
    /// On the surface of the body that was hit, with the normal pointing out of it.
    Vec3<R> point, normal;
};

}  // namespace samestep
