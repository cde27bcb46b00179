#include "solver/src/dynamics/manifold.hpp"

#include "solver/src/dynamics/inertia.hpp"

namespace samestep::solver {
namespace {

/// Overlap past this, in metres, is pushed out no faster, so it need not take up bits.
template <Number R>
constexpr R deepestOverlap = R(0.5);

/// An arm that ends on the body's own surface is shorter than this many L.
constexpr int longestArm = 104;

template <Number R>
SAMESTEP_INLINE Triple<R> toArm(const ManifoldBody<R>& body, const Vec3<R>& position) {
    const Vec3<R> arm = timesPowerOfTwo(position + body.toPatch, -body.massProperties->lengthExponent);
    return toWords(maxComponent(abs(arm)) < longestArm / 2 ? arm : limited(arm, longestArm), 24);
}

/// The mean of the points, in which those that are off the surface count for little.
template <Number R>
PatchPoint<R> centerOf(const Patch<R>& patch, R deepest, R fade) {
    if (patch.count == 1) return patch.points[0];
    const Vec3<R> origin = patch.points[0].position;
    const int exponent = -floorLog2(fade);
    Vec3<R> sum;
    R total = 0;
    for (int i = 0; i < patch.count; ++i) {
        const R gap = patch.points[i].separation - max(deepest, 0);
        const R weight = clamp(2 - timesPowerOfTwo(gap + gap, exponent), R(1. / 64), 1);
        sum += (patch.points[i].position - origin) * weight;
        total += weight;
    }
    return {origin + sum * (1 / total), deepest};
}

/// What rolls is the rounder body or, if neither is, the smaller one.
template <Number R>
R rollingRadius(const ManifoldBody<R>& a, const ManifoldBody<R>& b, const Vec3<R>& center, const Vec3<R>& normal) {
    const R radiusA = abs(dot(center + a.toPatch, normal));
    if (b.massProperties == nullptr) return radiusA;
    const R radiusB = abs(dot(center + b.toPatch, normal));
    const bool roundA = a.massProperties->turnReach == 0, roundB = b.massProperties->turnReach == 0;
    return roundA == roundB ? min(radiusA, radiusB) : roundA ? radiusA : radiusB;
}

template <Number R>
void setTwist(const Patch<R>& patch, const Vec3<R>& center, const ManifoldBody<R>& a, const ManifoldBody<R>& b,
              R rollingResistance, Manifold<R>& manifold) {
    const R radius = rollingResistance > 0 ? rollingRadius(a, b, center, patch.normal) : 0;
    std::array<R, maxPatchPoints> levers{};
    R longest = radius;
    for (int i = 0; i < patch.count && patch.count > 1; ++i) {
        levers[i] = length(patch.points[i].position - center);
        longest = max(longest, levers[i]);
    }
    const int exponentA = a.massProperties->lengthExponent,
              exponentB = b.massProperties != nullptr ? b.massProperties->lengthExponent : exponentA;
    const int least = std::min(exponentA, exponentB);
    const int exponent = std::clamp(floorLog2(longest), least - 6, least + 5);
    manifold.twistExponent = exponent;
    manifold.twistA = toWord(timesPowerOfTwo(R(1), exponent - exponentA), 24);
    manifold.twistB = toWord(timesPowerOfTwo(R(1), exponent - exponentB), 24);
    manifold.rolling = toWord(min(timesPowerOfTwo(radius, -exponent), 8) * rollingResistance, 24);
    for (int i = 0; i < patch.count; ++i)
        manifold.points[i].lever = toWord(min(timesPowerOfTwo(levers[i], -exponent), 8), 24);
}

template <Number R>
Word<R> turnOf(const MassProperties<R>* massProperties) {
    if (massProperties == nullptr || massProperties->turnReach == 0) return 0;
    return toWord(timesPowerOfTwo(R(2), massProperties->lengthExponent), 23);
}

template <Number R>
SAMESTEP_INLINE R distanceBetween(const Triple<R>& a, const Triple<R>& b) {
    const Vec3<R> apart = abs(fromWords(a, 24) - fromWords(b, 24));
    return apart.x + apart.y + apart.z;
}

}  // namespace

template <Number R>
void makeManifold(const Patch<R>& patch, const ManifoldBody<R>& a, const ManifoldBody<R>& b, const Surface<R>& surface,
                  Manifold<R>& manifold) {
    manifold = {};
    manifold.normal = toWords(patch.normal, 30);
    manifold.share = toWord(
        b.massProperties != nullptr ? b.massProperties->mass / (a.massProperties->mass + b.massProperties->mass) : 1,
        30);
    manifold.friction = toWord(surface.friction, 24);
    manifold.staticFriction = toWord(surface.staticFriction, 24);
    manifold.restitution = toWord(surface.restitution, 24);
    manifold.turnA = turnOf(a.massProperties);
    manifold.turnB = turnOf(b.massProperties);
    manifold.count = patch.count;

    // Each arm ends on its own body's surface, so a ball's stay along the normal whatever the gap.
    const auto armB = [&](const PatchPoint<R>& point) {
        return b.massProperties != nullptr ? toArm(b, point.position + patch.normal * point.separation) : Triple<R>{};
    };
    R deepest = contactMargin<R>;
    for (int i = 0; i < patch.count; ++i) {
        const PatchPoint<R>& point = patch.points[i];
        deepest = min(deepest, point.separation);
        manifold.points[i] = {toArm(a, point.position),
                              toWord(clamp(point.separation, -deepestOverlap<R>, contactMargin<R>), 24), armB(point)};
    }
    manifold.deepest = toWord(max(deepest, -deepestOverlap<R>), 24);

    const PatchPoint<R> center = centerOf(patch, deepest, recycleDistance(*a.massProperties, b.massProperties));
    manifold.centerA = patch.count == 1 ? manifold.points[0].armA : toArm(a, center.position);
    manifold.centerB = patch.count == 1 ? manifold.points[0].armB : armB(center);
    if (patch.count > 1 || surface.rollingResistance > 0)
        setTwist(patch, center.position, a, b, surface.rollingResistance, manifold);
}

template <Number R>
Impulses<R> carryOver(const Manifold<R>& before, const Impulses<R>& impulses, const Manifold<R>& after) {
    Impulses<R> result{.friction = impulses.friction, .blockExponent = impulses.blockExponent, .mean = impulses.mean};
    if (after.twistA != 0 && std::abs(before.twistExponent - after.twistExponent) <= 1) {
        result.angular = toWords(fromWords(impulses.angular, 24 + after.twistExponent - before.twistExponent), 24);
    }
    // A point stays put on whichever body does not slide, and both arms move little in one tick.
    const bool twoBodies = after.centerB != Triple<R>{};
    for (int old = 0; old < before.count; ++old) {
        int nearest = 0;
        R least = R::max();
        for (int i = 0; i < after.count && after.count > 1; ++i) {
            R distance = distanceBetween<R>(before.points[old].armA, after.points[i].armA);
            if (twoBodies) distance += distanceBetween<R>(before.points[old].armB, after.points[i].armB);
            nearest = distance < least ? i : nearest;
            least = min(least, distance);
        }
        result.normal[nearest] += impulses.normal[old];
    }
    return result;
}

#define SAMESTEP_INSTANTIATE(R)                                                                                    \
    template void makeManifold(const Patch<R>&, const ManifoldBody<R>&, const ManifoldBody<R>&, const Surface<R>&, \
                               Manifold<R>&);                                                                      \
    template Impulses<R> carryOver(const Manifold<R>&, const Impulses<R>&, const Manifold<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
