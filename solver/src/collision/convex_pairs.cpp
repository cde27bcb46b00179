// Any bounded convex shape, against another or against a plane.
#include "solver/src/collision/manifold.hpp"
#include "solver/src/collision/pairs.hpp"

namespace samestep::solver {
namespace {

// A hint is a direction on a cube: two bits for the axis plus one, one for the side, and two coordinates of 14 bits.
// Or its first two bits are zero, and it is three pairs of corners, of 5 bits each.
constexpr int cornerBits = 5;
constexpr int coordinateBits = 14, coordinateZero = 1 << (coordinateBits - 1);

template <Number R>
std::uint32_t toHint(const Vec3<R>& normal) {
    const int axis = largestAxis(abs(normal));
    const R scale = R(coordinateZero - 1) / abs(normal[axis]);
    const auto coordinate = [&](int i) {
        return static_cast<std::uint32_t>(floorToInt(normal[(axis + i) % 3] * scale + R(coordinateZero + 0.5)));
    };
    return static_cast<std::uint32_t>(axis + 1) | (normal[axis] < 0 ? 4U : 0U) | coordinate(1) << 3 |
           coordinate(2) << (3 + coordinateBits);
}

template <Number R>
Vec3<R> fromHint(std::uint32_t hint) {
    const auto axis = static_cast<int>((hint & 3) + 2) % 3;
    const auto coordinate = [&](int shift) {
        return R(static_cast<int>(hint >> shift & ((1U << coordinateBits) - 1)) - coordinateZero);
    };
    Vec3<R> direction;
    direction[axis] = (hint & 4) != 0 ? 1 - coordinateZero : coordinateZero - 1;
    direction[(axis + 1) % 3] = coordinate(3);
    direction[(axis + 2) % 3] = coordinate(3 + coordinateBits);
    return unit(direction);
}

template <Number R>
std::uint32_t hintAfter(const Convex<R>& a, const Convex<R>& b, const Proximity<R>& proximity) {
    const auto fits = [](const Convex<R>& convex) { return convex.cornerCount() - 1 < 1U << cornerBits; };
    if (proximity.cornerCount != 3 || !fits(a) || !fits(b)) return toHint(proximity.normal);
    std::uint32_t hint = 0;
    for (const CornerPair& pair : proximity.corners) hint = (hint << cornerBits | pair[0]) << cornerBits | pair[1];
    return hint << 2;
}

/// Leaves a direction that still separates the shapes as it is.
template <Number R>
Proximity<R> searchFrom(std::uint32_t& hint, const Convex<R>& a, const Convex<R>& b, R margin) {
    const auto corner = [&](int place) {
        return static_cast<std::uint8_t>(hint >> (2 + place * cornerBits) & ((1U << cornerBits) - 1));
    };
    const bool isDirection = (hint & 3) != 0;
    const Vec3<R> guess = isDirection ? fromHint<R>(hint) : Vec3<R>{};
    const Proximity<R> proximity =
        isDirection ? proximityOf(a, b, guess, margin)
        : hint == 0
            ? proximityOf(a, b, margin)
            : proximityFrom(a, b, {{{corner(5), corner(4)}, {corner(3), corner(2)}, {corner(1), corner(0)}}}, margin);
    if (proximity.normal != guess) hint = hintAfter(a, b, proximity);
    return proximity;
}

/// The search only closes in on a normal that involves a curved side. If a face's is as good, that one is exact.
template <Number R>
void preferFaces(const Convex<R>& a, const Convex<R>& b, Proximity<R>& proximity) {
    const auto consider = [&](const Vec3<R>& normal) {
        if (dot(normal, proximity.normal) < R(0.9999)) return;
        const R separation = dot(normal, b.support(-normal) - a.support(normal)) - a.radius() - b.radius();
        if (separation < proximity.separation - R(0x1p-16)) return;
        proximity.normal = normal;
        proximity.separation = separation;
    };
    Feature<R> first, second;
    a.facing(proximity.normal, first);
    b.facing(-proximity.normal, second);
    consider(first.normal);
    consider(-second.normal);
}

}  // namespace

template <Number R>
void collideConvex(const ShapePair<R>& pair, Collision<R>& result) {
    if (pair.a.cooked) {
        // Two hulls: boxes around them overlap long before the balls do.
        const Hull<R>&hullA = pair.a.cooked->hull, &hullB = pair.b.cooked->hull;
        const Vec3<R> between = pair.offset + pair.axesB * hullB.mass.center - pair.axesA * hullA.mass.center;
        if (!isNear(between, hullA.outerRadius + hullB.outerRadius, pair.margin, result)) return;
    }
    const Pose<R> second = pair.secondInFirst();
    const Convex<R> a(pair.a), b(pair.b, &second);
    Proximity<R> proximity = searchFrom(result.hint, a, b, pair.margin);
    if (proximity.separation > pair.margin) {
        result.gap = proximity.separation;
        return;
    }
    if (a.isCylinder() || b.isCylinder()) preferFaces(a, b, proximity);
    Candidates<R> points;
    addContactPoints(a, b, proximity, pair.margin, points);
    addPatch<R>(spanOf(points), proximity.normal, pair.axesA, result);
}

template <Number R>
void collideConvexPlane(const ShapePair<R>& pair, Collision<R>& result) {
    const Convex<R> convex(pair.a);
    const Vec3<R> normal = transposeTimes(pair.axesA, -pair.axesB.y);
    const R height = -dot(pair.offset, pair.axesB.y) - convex.radius();
    const Vec3<R> lowest = convex.support(normal);
    const R least = height - dot(lowest, normal);
    if (least > pair.margin) {
        result.gap = least;
        return;
    }
    Feature<R> feature;
    convex.facing(normal, feature);
    Candidates<R> points;
    for (const Vec3<R>& corner : feature.corners) {
        const R separation = height - dot(corner, normal);
        if (separation <= pair.margin) points.push_back({corner + normal * convex.radius(), separation});
    }
    // A face of many corners has been thinned out, and a cap that is all but flat keeps its points.
    const auto isLowest = [&](const PatchPoint<R>& point) { return point.separation < least + R(0.0005); };
    if (std::none_of(points.begin(), points.end(), isLowest)) points.push_back({lowest, least});
    addPatch<R>(spanOf(points), normal, pair.axesA, result);
    result.patches[0].normal = -pair.axesB.y;
}

#define SAMESTEP_INSTANTIATE(R)                                      \
    template void collideConvex(const ShapePair<R>&, Collision<R>&); \
    template void collideConvexPlane(const ShapePair<R>&, Collision<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
