// A shape is always asked about the whole length of a query, never just about what is left of it: its answer must not
// depend on what the trees happened to offer first.
#include "core/src/bodies/queries.hpp"

#include "core/src/bodies/walk.hpp"
#include "solver/src/collision/overlap.hpp"
#include "solver/src/collision/ray.hpp"
#include "solver/src/collision/surface.hpp"

#include <tuple>

namespace samestep::core {
namespace {

/// Keeps the best result of each body, and of those the first that fit, in the caller's own buffer.
template <Number R, class Result>
class Ranking {
public:
    Ranking(const State<R>& state, std::span<Result> buffer) : state_(state), buffer_(buffer) {}

    void offer(const Result& result) {
        if (size_ == buffer_.size() && (size_ == 0 || !before(result, buffer_[0]))) return;
        if (Result* rival = sameBody(result.body)) {
            if (!before(result, *rival)) return;
            *rival = result;
            std::make_heap(buffer_.data(), buffer_.data() + size_, order());
            return;
        }
        if (size_ == buffer_.size()) std::pop_heap(buffer_.data(), buffer_.data() + size_--, order());
        buffer_[size_++] = result;
        std::push_heap(buffer_.data(), buffer_.data() + size_, order());
    }

    std::span<Result> finish() {
        std::sort_heap(buffer_.data(), buffer_.data() + size_, order());
        return buffer_.first(size_);
    }

private:
    bool before(const Result& a, const Result& b) const {
        if constexpr (std::same_as<Result, Hit<R>>) {
            if (a.distance != b.distance) return a.distance < b.distance;
        }
        return std::tie(state_.bodies[a.body.index].serial, a.collider) <
               std::tie(state_.bodies[b.body.index].serial, b.collider);
    }
    auto order() const {
        return [this](const Result& a, const Result& b) { return before(a, b); };
    }
    Result* sameBody(BodyId body) {
        if (state_.colliders[state_.bodies[body.index].firstCollider].next == none) return nullptr;
        for (Result& result : buffer_.first(size_)) {
            if (result.body == body) return &result;
        }
        return nullptr;
    }

    const State<R>& state_;
    /// The start of it is a heap, with the worst result on top.
    std::span<Result> buffer_;
    std::size_t size_ = 0;
};

/// `test(collider)` gives an optional hit with a `distance`. Returns the nearest, and its collider.
template <Number R, class Test>
auto nearestAlong(const BroadPhase& proxies, const BoxSweep& sweep, R maxDistance, const Test& test) {
    std::pair<decltype(test(0)), std::uint32_t> nearest{std::nullopt, none};
    double reach = maxDistance.toDouble();
    sweep.walk(proxies, reach, [&](std::uint32_t collider) {
        const auto hit = test(collider);
        if (!hit) return;
        if (nearest.first && std::tie(nearest.first->distance, proxies[nearest.second].serial) <
                                 std::tie(hit->distance, proxies[collider].serial))
            return;
        nearest = {hit, collider};
        reach = hit->distance.toDouble();
    });
    return nearest;
}

template <Number R>
std::optional<solver::RayHit<R>> rayOn(const BodySimulation<R>& sim, const Ray<R>& ray, std::uint32_t collider,
                                       ColliderTest accepts) {
    if (!accepts(collider)) return std::nullopt;
    const ColliderCache<R>& target = sim.caches.colliders[collider];
    return solver::castRay(target.geometry, target.pose, ray.origin, ray.direction, ray.maxDistance);
}

template <Number R>
Hit<R> hitOf(const BodySimulation<R>& sim, const Ray<R>& ray, std::uint32_t collider, const solver::RayHit<R>& hit) {
    return {partyOf(sim, collider, hit.triangle), hit.distance, ray.origin + ray.direction * hit.distance, hit.normal};
}

template <Number R, class Test>
std::span<Party> partiesIn(const BodySimulation<R>& sim, const solver::Bounds<R>& bounds, std::span<Party> found,
                           ColliderTest accepts, const Test& test) {
    Ranking<R, Party> ranking(sim.state, found);
    forEachColliderIn(sim.caches.broadPhase, solver::toGrid(bounds), [&](std::uint32_t collider) {
        if (accepts(collider) && test(sim.caches.colliders[collider])) ranking.offer(partyOf(sim.state, collider));
    });
    return ranking.finish();
}

}  // namespace

template <Number R>
std::optional<ColliderRayHit<R>> castRayAt(const BodySimulation<R>& sim, const Ray<R>& ray, ColliderTest accepts) {
    const auto nearest =
        nearestAlong(sim.caches.broadPhase, {solver::Bounds<R>{ray.origin, ray.origin}, ray.direction}, ray.maxDistance,
                     [&](std::uint32_t collider) { return rayOn(sim, ray, collider, accepts); });
    if (!nearest.first) return std::nullopt;
    return ColliderRayHit<R>{*nearest.first, nearest.second};
}

template <Number R>
std::optional<Hit<R>> castRay(const BodySimulation<R>& sim, const Ray<R>& ray, ColliderTest accepts) {
    const auto hit = castRayAt(sim, ray, accepts);
    return hit ? std::optional(hitOf<R>(sim, ray, hit->collider, *hit)) : std::nullopt;
}

template <Number R>
std::optional<SweepHit<R>> castShape(const BodySimulation<R>& sim, const Probe<R>& probe, const solver::Sweep<R>& sweep,
                                     ColliderTest accepts) {
    const BoxSweep box(widened(boundsOf(probe.geometry, probe.pose), max(sweep.separation, 0)), sweep.direction);
    const auto nearest = nearestAlong(sim.caches.broadPhase, box, sweep.maxDistance, [&](std::uint32_t collider) {
        const ColliderCache<R>& target = sim.caches.colliders[collider];
        return accepts(collider) ? solver::castShape(probe.geometry, probe.pose, sweep, target.geometry, target.pose)
                                 : std::nullopt;
    });
    if (!nearest.first) return std::nullopt;
    return SweepHit<R>{*nearest.first, nearest.second};
}

template <Number R>
std::span<Hit<R>> castRayAll(const BodySimulation<R>& sim, const Ray<R>& ray, std::span<Hit<R>> hits,
                             ColliderTest accepts) {
    Ranking<R, Hit<R>> ranking(sim.state, hits);
    const BoxSweep sweep(solver::Bounds<R>{ray.origin, ray.origin}, ray.direction);
    sweep.walk(sim.caches.broadPhase, ray.maxDistance.toDouble(), [&](std::uint32_t collider) {
        if (const auto hit = rayOn(sim, ray, collider, accepts)) ranking.offer(hitOf(sim, ray, collider, *hit));
    });
    return ranking.finish();
}

template <Number R>
std::span<Party> overlapShape(const BodySimulation<R>& sim, const Probe<R>& probe, std::span<Party> found,
                              ColliderTest accepts) {
    return partiesIn(sim, boundsOf(probe.geometry, probe.pose), found, accepts, [&](const ColliderCache<R>& target) {
        return solver::overlaps(probe.geometry, probe.pose, target.geometry, target.pose);
    });
}

template <Number R>
std::span<Party> overlapPoint(const BodySimulation<R>& sim, const Vec3<R>& point, std::span<Party> found,
                              ColliderTest accepts) {
    return partiesIn(sim, {point, point}, found, accepts, [&](const ColliderCache<R>& target) {
        return solver::contains(target.geometry, target.pose, point);
    });
}

template <Number R>
std::span<Hit<R>> closestPoints(const BodySimulation<R>& sim, const Probe<R>& probe, R maxDistance,
                                std::span<Hit<R>> hits, ColliderTest accepts) {
    Ranking<R, Hit<R>> ranking(sim.state, hits);
    const IntBox box = solver::toGrid(widened(boundsOf(probe.geometry, probe.pose), maxDistance));
    forEachColliderIn(sim.caches.broadPhase, box, [&](std::uint32_t collider) {
        if (!accepts(collider)) return;
        const ColliderCache<R>& target = sim.caches.colliders[collider];
        const auto found = solver::closestPoints(probe.geometry, probe.pose, target.geometry, target.pose, maxDistance);
        if (found) ranking.offer({partyAt(sim, collider, found->onB), found->distance, found->onB, -found->normal});
    });
    return ranking.finish();
}

#define SAMESTEP_INSTANTIATE(R)                                                                                        \
    template std::optional<ColliderRayHit<R>> castRayAt(const BodySimulation<R>&, const Ray<R>&, ColliderTest);        \
    template std::optional<Hit<R>> castRay(const BodySimulation<R>&, const Ray<R>&, ColliderTest);                     \
    template std::optional<SweepHit<R>> castShape(const BodySimulation<R>&, const Probe<R>&, const solver::Sweep<R>&,  \
                                                  ColliderTest);                                                       \
    template std::span<Hit<R>> castRayAll(const BodySimulation<R>&, const Ray<R>&, std::span<Hit<R>>, ColliderTest);   \
    template std::span<Party> overlapShape(const BodySimulation<R>&, const Probe<R>&, std::span<Party>, ColliderTest); \
    template std::span<Party> overlapPoint(const BodySimulation<R>&, const Vec3<R>&, std::span<Party>, ColliderTest);  \
    template std::span<Hit<R>> closestPoints(const BodySimulation<R>&, const Probe<R>&, R, std::span<Hit<R>>,          \
                                             ColliderTest);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
