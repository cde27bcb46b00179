// Questions about the world's geometry. They see every command so far and change nothing.
#pragma once

#include <samestep/events.hpp>

#include <span>

namespace samestep {

struct QueryFilter {
    std::span<const BodyId> ignore;
    /// The layers to look at. A collider on no layer is always seen.
    std::uint32_t mask = 0xffffffff;
    bool triggers = false;
};

/// A ray that starts inside a shape does not hit it.
template <Number R>
struct Ray {
    Vec3<R> origin;
    /// Any length but zero.
    Vec3<R> direction;
    R maxDistance = 1000;
};

template <Number R>
struct PlacedShape {
    Shape<R> shape;
    Vec3<R> position;
    Quat<R> rotation;
};

template <Number R>
struct Hit : Party {
    R distance;
    /// On the surface of the body that was hit, with the normal pointing out of it.
    Vec3<R> point, normal;
};

}  // namespace samestep
