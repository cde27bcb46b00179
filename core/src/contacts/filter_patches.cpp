#include "core/src/contacts/filter_patches.hpp"

#include "core/src/contacts/seams.hpp"
#include "solver/src/shapes/arithmetic.hpp"

namespace samestep::core {
namespace {

using solver::squared;

/// Metres in a tick. A slower pair is not checked for a near miss. Dynamic bodies jostle each other off any forecast,
/// so for two of them it takes more.
constexpr double passingTravel = 0.0005, dynamicPassingTravel = 0.04;
/// m/s, of the farthest point, by turning.
constexpr double tumblingSpeed = 0.1;

template <Number R>
class PatchFilter {
public:
    PatchFilter(const Simulation<R>& sim, const PairRecord& pair, std::uint32_t firstOld)
        : sim_(sim),
          pair_(pair),
          firstOld_(firstOld),
          bodyA_(sim.caches.broadPhase[pair.a].body),
          bodyB_(sim.caches.broadPhase[pair.b].body),
          a_(sim.caches.colliders[pair.a]),
          b_(sim.caches.colliders[pair.b]) {}

    /// A body that is deeper in than the last tick can have brought it is on its way through.
    bool isLetThrough(const solver::Patch<R>& patch) const {
        if (!a_.oneWay && !b_.oneWay) return false;
        const Vec3<R>& wayA = sim_.state.colliders[pair_.a].oneWay;
        const Vec3<R>& wayB = sim_.state.colliders[pair_.b].oneWay;
        if (!isSolidFrom(wayA, a_.pose, patch.normal) || !isSolidFrom(wayB, b_.pose, -patch.normal)) return true;
        const solver::PatchPoint<R>& point = deepestOf(patch);
        const Vec3<R> place = a_.pose.position + point.position;
        const R approach = dot(velocityAt(bodyA_, place) - velocityAt(bodyB_, place), patch.normal);
        return firstOld_ == none &&
               point.separation < R(-oneWayDepth) - max(approach, 0) / sim_.state.globals().tickRate;
    }

    /// The solver takes a patch for an endless plane. At a corner, that would stop what is only passing.
    bool isMissed(const solver::Patch<R>& patch, R tolerance) const {
        const solver::PatchPoint<R>& point = deepestOf(patch);
        if (point.separation <= 0 || patch.count > 2 || b_.geometry.kind == solver::ShapeKind::Plane) return false;
        const R rate = sim_.state.globals().tickRate;
        const Vec3<R> velocity = sim_.state.bodyStates[bodyA_].velocity - sim_.state.bodyStates[bodyB_].velocity;
        const bool bothDynamic = sim_.caches.bodies[bodyB_].motion == Motion::Dynamic;
        const R approach = dot(velocity, patch.normal);
        if (approach <= 0 ||
            squared(velocity) < squared(rate * (bothDynamic ? R(dynamicPassingTravel) : R(passingTravel))))
            return false;
        // In a heap or on rough ground nearly every forecast would end in a touch, at a fifth of the cost of a step.
        if (hasPushed() || ((bothDynamic || b_.geometry.kind > solver::ShapeKind::Plane) &&
                            (tumbles(bodyA_, a_) || tumbles(bodyB_, b_))))
            return false;
        // The patch would serve for this tick, and then until the pair has used up its tolerance.
        const R seconds = 1 / rate + tolerance / length(velocity);
        if (approach * seconds < point.separation) return false;
        const BodySweep<R> sweepA = forecast(bodyA_, velocity, seconds), sweepB = forecast(bodyB_, {}, seconds);
        return passesClear<R>({a_, sweepA, {}}, {b_, sweepB, {}},
                              a_.pose.position + point.position + patch.normal * point.separation);
    }

private:
    static const solver::PatchPoint<R>& deepestOf(const solver::Patch<R>& patch) {
        return *std::min_element(patch.points.begin(), patch.points.begin() + patch.count,
                                 [](const auto& x, const auto& y) { return x.separation < y.separation; });
    }
    /// A mesh may push at one place and be missed at another.
    bool hasPushed() const {
        return b_.geometry.kind < solver::ShapeKind::Plane && firstOld_ != none && sim_.impulses[firstOld_].mean > 0;
    }
    /// Rolling moves no surface.
    bool tumbles(std::uint32_t body, const ColliderCache<R>& collider) const {
        const solver::ShapeKind kind = collider.geometry.kind;
        const Vec3<R>& spin = sim_.state.bodyStates[body].angularVelocity;
        const bool round =
            collider.centered && (kind == solver::ShapeKind::Capsule || kind == solver::ShapeKind::Cylinder);
        const Vec3<R> rim = (round ? cross(spin, collider.pose.axes.y) : spin) * sim_.caches.bodies[body].turnReach;
        return squared(rim) > squared(R(tumblingSpeed));
    }
    Vec3<R> velocityAt(std::uint32_t body, const Vec3<R>& point) const {
        const solver::BodyState<R>& now = sim_.state.bodyStates[body];
        return now.velocity + cross(now.angularVelocity, point - now.position);
    }
    BodySweep<R> forecast(std::uint32_t body, const Vec3<R>& velocity, R seconds) const {
        const solver::BodyState<R>& now = sim_.state.bodyStates[body];
        return {now.position, velocity * seconds,
                sim_.caches.bodies[body].turnReach == 0 ? Vec3<R>{} : now.angularVelocity * seconds};
    }

    const Simulation<R>& sim_;
    PairRecord pair_;
    std::uint32_t firstOld_, bodyA_, bodyB_;
    const ColliderCache<R>& a_;
    const ColliderCache<R>& b_;
};

}  // namespace

template <Number R>
bool filterPatches(const Simulation<R>& sim, const PairRecord& pair, std::uint32_t firstOld, R tolerance,
                   solver::Collision<R>& found, ScenerySearch& scenery) {
    const PatchFilter<R> filter(sim, pair, firstOld);
    bool lasting = true;
    int kept = 0;
    for (int i = 0; i < found.count; ++i) {
        solver::Patch<R>& patch = found.patches[i];
        const Smoothing smoothing = smoothSeams(sim, pair, patch, scenery);
        lasting &= !smoothing.fleeting;
        if (patch.count == 0) continue;
        if (filter.isLetThrough(patch) || (!smoothing.changed && filter.isMissed(patch, tolerance))) {
            lasting = false;
            continue;
        }
        if (kept++ != i) found.patches[kept - 1] = patch;
    }
    found.count = kept;
    found.gap = 0;
    return lasting;
}

template bool filterPatches(const Simulation<Fixed>&, const PairRecord&, std::uint32_t, Fixed,
                            solver::Collision<Fixed>&, ScenerySearch&);
template bool filterPatches(const Simulation<Float>&, const PairRecord&, std::uint32_t, Float,
                            solver::Collision<Float>&, ScenerySearch&);

}  // namespace samestep::core
