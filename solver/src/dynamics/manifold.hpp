// From a patch of contact points to the manifold that the solver keeps.
#pragma once

#include "solver/src/collision/collide.hpp"
#include "solver/src/dynamics/problem.hpp"

#include <bit>

namespace samestep::solver {

/// Metres: two bodies at the speed limit and the slowest tick rate.
inline constexpr int farthestPrediction = 100;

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

/// Makes a manifold that was found where the bodies will meet into one for where they are now. `closing(i)` is how far
/// point `i` goes along the normal until then.
template <Number R, class Closing>
void moveBackInTime(Manifold<R>& manifold, const Closing& closing) {
    manifold.deepest = toWord(R(farthestPrediction), 24);
    for (int i = 0; i < manifold.count; ++i) {
        Word<R>& separation = manifold.points[i].separation;
        separation = toWord(clamp(fromWord(separation, 24) + closing(i), 0, farthestPrediction), 24);
        manifold.deepest = std::min(manifold.deepest, separation);
    }
}

/// The impulses of `before`, each moved to the nearest point of `after`.
template <Number R>
Impulses<R> carryOver(const Manifold<R>& before, const Impulses<R>& impulses, const Manifold<R>& after);

/// The block exponent that these need at level zero. Floats need none.
template <Number R>
SAMESTEP_INLINE int impulseExponentOf(const Impulses<R>& impulses) {
    if constexpr (std::same_as<R, Fixed>) {
        std::int32_t bits = impulses.normal[3];
        for (int i = 0; i < 3; ++i)
            bits |= impulses.normal[i] | std::abs(impulses.friction[i]) | std::abs(impulses.angular[i]);
        return std::max(39 - std::countl_zero(static_cast<std::uint64_t>(bits) << impulses.blockExponent), 0);
    } else {
        return 0;
    }
}

/// The impulse along the normal over the whole last tick, in N·s. Saturates.
template <Number R>
R normalImpulse(const Manifold<R>& manifold, const Impulses<R>& impulses, R massA) {
    const R speed = min(perQuarterTick(impulses.mean, impulses.blockExponent), 500'000'000) * fewestSubSteps;
    return wideProduct(speed, massA * fromWord(manifold.share, 30)) / R(1);
}

}  // namespace samestep::solver
