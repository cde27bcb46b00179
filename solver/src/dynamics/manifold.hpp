// From a patch of contact points to the manifold that the solver keeps.
#pragma once

#include "solver/src/collision/collide.hpp"
#include "solver/src/dynamics/problem.hpp"

#include <bit>

namespace samestep::solver {

/// The combined materials of a pair.
template <Number R>
struct Surface {
    R friction, staticFriction, restitution, rollingResistance;
};

template <Number R>
struct ManifoldBody {
    /// Null for a body that is not dynamic.
    const MassProperties<R>* massProperties;
    /// From its centre of mass to where the patch's positions count from.
    Vec3<R> toPatch;
};

/// How far a pair may move, in metres, before it is collided again.
template <Number R>
R recycleDistance(const MassProperties<R>& a, const MassProperties<R>* b) {
    const R size = b != nullptr ? min(a.innerRadius, b->innerRadius) : a.innerRadius;
    return min(timesPowerOfTwo(size, -4), contactMargin<R>);
}

template <Number R>
void makeManifold(const Patch<R>& patch, const ManifoldBody<R>& a, const ManifoldBody<R>& b, const Surface<R>& surface,
                  Manifold<R>& manifold);

/// The impulses of `before`, each moved to the nearest point of `after`.
template <Number R>
Impulses<R> carryOver(const Manifold<R>& before, const Impulses<R>& impulses, const Manifold<R>& after);

/// The block exponent that a manifold needs for its impulses, and for its overlap as a distance per sub-step.
template <Number R>
SAMESTEP_INLINE int blockExponentFor(const Manifold<R>& manifold, const Impulses<R>& impulses, int tickRate) {
    if constexpr (std::same_as<R, Fixed>) {
        std::int32_t bits = impulses.normal[3];
        for (int i = 0; i < 3; ++i)
            bits |= impulses.normal[i] | std::abs(impulses.friction[i]) | std::abs(impulses.angular[i]);
        // Separations grow by little, so three bits of room will do for them.
        const std::int64_t separation =
            std::max(-std::int64_t{manifold.deepest}, std::int64_t{toWord(contactMargin<R>, 24)}) +
            toWord(contactMargin<R>, 24);
        const auto largest = static_cast<std::uint64_t>(std::int64_t{bits} << impulses.blockExponent |
                                                        separation * (subSteps * tickRate) >> 3);
        return std::clamp(39 - std::countl_zero(largest), 0, maxBlockExponent);
    } else {
        return 0;
    }
}

/// The impulse along the normal over the whole last tick, in N·s. Saturates.
template <Number R>
R normalImpulse(const Manifold<R>& manifold, const Impulses<R>& impulses, R massA) {
    const R speed = fromWord(impulses.mean, 24 - impulses.blockExponent) * subSteps;
    return wideProduct(speed, massA * fromWord(manifold.share, 30)) / R(1);
}

}  // namespace samestep::solver
