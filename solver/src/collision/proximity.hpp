// The distance between two convex shapes, or the depth of their overlap.
#pragma once

#include "solver/src/collision/convex.hpp"

namespace samestep::solver {

/// The index of a corner of each of two shapes.
using CornerPair = std::array<std::uint8_t, 2>;

template <Number R>
struct Proximity {
    /// From the first shape to the second.
    Vec3<R> normal;
    /// Exactly the gap along the normal, radii included, so it never overstates the distance. Negative in overlap.
    R separation;
    /// The nearest or deepest points of the two cores.
    Vec3<R> onA, onB;
    /// The corners between which those points lie.
    std::array<CornerPair, 3> corners{};
    int cornerCount = 0;
};

/// Starts from the unit vector `guess`. Once the shapes prove to be more than `limit` apart it returns, with a
/// separation above `limit` and no points.
///
/// In overlap, no nearby normal gives a shorter way out. In deep overlap, neither does any face's.
template <Number R>
Proximity<R> proximityOf(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& guess, R limit);

/// The same, starting from the three pairs of corners of an earlier result. It is at its quickest if they still hold.
template <Number R>
Proximity<R> proximityFrom(const Convex<R>& a, const Convex<R>& b, const std::array<CornerPair, 3>& corners, R limit);

/// The same, starting from the line between the centres.
template <Number R>
Proximity<R> proximityOf(const Convex<R>& a, const Convex<R>& b, R limit) {
    return proximityOf(a, b, unit(b.center() - a.center(), {0, 1, 0}), limit);
}

template <Number R>
Vec3<R> nearestOnFacet(const Facet<R>& facet, const Vec3<R>& point);

}  // namespace samestep::solver
