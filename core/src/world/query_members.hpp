// Checks a caller's queries and passes them on.
#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/queries.hpp"
#include "core/src/world/members.hpp"

namespace samestep::core {

/// Metres. No two points of the world are farther apart, so a longer query is cut to this.
constexpr int longestQuery = 4 * limits::position;

template <Number R>
R checkDistance(R maxDistance) {
    if (!(maxDistance >= 0)) refuse("maxDistance", "must be zero or more");
    return min(maxDistance, longestQuery);
}

template <Number R>
Vec3<R> checkDirection(const Vec3<R>& direction) {
    checkComponents("direction", direction, limits::force, "");
    const Vec3<R> unit = normalized(direction);
    if (unit == Vec3<R>{}) refuse("direction", "must not be zero");
    return unit;
}

template <Number R>
Ray<R> checkRay(const Ray<R>& ray) {
    checkPosition("origin", ray.origin);
    return {ray.origin, checkDirection(ray.direction), checkDistance(ray.maxDistance)};
}

template <Number R>
Probe<R> checkShape(const PlacedShape<R>& shape) {
    checkPosition("position", shape.position);
    return {within([] { return "shape"; }, [&] { return solver::toGeometry(shape.shape); }),
            {shape.position, toMatrix(checkRotation("rotation", shape.rotation))}};
}

template <Number R>
Probe<R> checkConvexShape(const PlacedShape<R>& shape) {
    const Probe<R> probe = checkShape(shape);
    if (probe.geometry.kind > solver::ShapeKind::Hull)
        refuse("shape", "must be a sphere, capsule, box, cylinder or hull for this query");
    return probe;
}

template <Number R>
auto testOf(const State<R>& state, const QueryFilter& filter) {
    return [&state, &filter](std::uint32_t slot) {
        const ColliderRecord<R>& collider = state.colliders[slot];
        if (collider.trigger != 0 && !filter.triggers) return false;
        if (collider.layers != 0 && (collider.layers & filter.mask) == 0) return false;
        return filter.ignore.empty() ||
               std::find(filter.ignore.begin(), filter.ignore.end(), state.idOf(collider.body)) == filter.ignore.end();
    };
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
std::optional<Hit<R>> World<R>::castRay(const Ray<R>& ray, const QueryFilter& filter) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    return core::castRay(sim, checkRay(ray), testOf(sim.state, filter));
}

template <Number R>
std::span<Hit<R>> World<R>::castRayAll(const Ray<R>& ray, std::span<Hit<R>> hits, const QueryFilter& filter) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    return core::castRayAll(sim, checkRay(ray), hits, testOf(sim.state, filter));
}

template <Number R>
std::optional<Hit<R>> World<R>::castShape(const PlacedShape<R>& shape, const Vec3<R>& direction, R maxDistance,
                                          const QueryFilter& filter) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    const solver::Sweep<R> sweep{checkDirection(direction), checkDistance(maxDistance), 0};
    const auto hit = core::castShape(sim, checkConvexShape(shape), sweep, testOf(sim.state, filter));
    if (!hit) return std::nullopt;
    return Hit<R>{partyAt(sim, hit->collider, hit->point), hit->distance, hit->point, hit->normal};
}

template <Number R>
std::span<Party> World<R>::overlapShape(const PlacedShape<R>& shape, std::span<Party> found,
                                        const QueryFilter& filter) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    return core::overlapShape(sim, checkShape(shape), found, testOf(sim.state, filter));
}

template <Number R>
std::span<Party> World<R>::overlapPoint(const Vec3<R>& point, std::span<Party> found, const QueryFilter& filter) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    checkPosition("position", point);
    return core::overlapPoint(sim, point, found, testOf(sim.state, filter));
}

template <Number R>
std::span<Hit<R>> World<R>::closestPoints(const PlacedShape<R>& shape, R maxDistance, std::span<Hit<R>> hits,
                                          const QueryFilter& filter) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    const Probe<R> probe = checkConvexShape(shape);
    return core::closestPoints(sim, probe, checkDistance(maxDistance), hits, testOf(sim.state, filter));
}

}  // namespace samestep
