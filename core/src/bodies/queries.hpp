// Queries over a simulation whose caches have placed its bodies. They check nothing and write nothing.
// Directions are unit vectors, and of two equal hits the earlier collider's wins.
#pragma once

#include <samestep/queries.hpp>

#include "core/src/bodies/body_simulation.hpp"
#include "solver/src/collision/cast.hpp"
#include "solver/src/collision/ray.hpp"
#include "solver/src/collision/surface.hpp"

namespace samestep::core {

/// Says whether a query should look at the collider in a slot. It refers to the function that it was made from.
class ColliderTest {
public:
    template <class Test>
    ColliderTest(const Test& test)  // NOLINT(google-explicit-constructor): a lambda should do
        : test_(&test), call_([](const void* own, std::uint32_t collider) -> bool {
              return (*static_cast<const Test*>(own))(collider);
          }) {}

    bool operator()(std::uint32_t collider) const { return call_(test_, collider); }

private:
    const void* test_;
    bool (*call_)(const void*, std::uint32_t);
};

template <Number R>
struct Probe {
    solver::Geometry<R> geometry;
    solver::Pose<R> pose;
};

template <Number R>
struct SweepHit : solver::CastHit<R> {
    /// A slot.
    std::uint32_t collider;
};

template <Number R>
struct ColliderRayHit : solver::RayHit<R> {
    /// A slot.
    std::uint32_t collider;
};

template <Number R>
Party partyOf(const State<R>& state, std::uint32_t collider) {
    const ColliderRecord<R>& record = state.colliders[collider];
    const BodyRecord<R>& body = state.bodies[record.body];
    return {state.idOf(record.body), record.ordinal, body.instance, body.userValue, body.identity()};
}

/// With its triangle, which may be `noTriangle`.
template <Number R>
Party partyOf(const BodySimulation<R>& sim, std::uint32_t collider, std::uint32_t triangle) {
    Party party = partyOf(sim.state, collider);
    party.triangle = triangle;
    if (triangle == noTriangle) return party;
    const std::vector<std::uint8_t>& materials = sim.caches.colliders[collider].geometry.cooked->materials;
    party.material = materials.empty() ? 0 : materials[triangle];
    return party;
}

/// With the triangle at a point that is no farther than `gap` from its surface.
template <Number R>
Party partyAt(const BodySimulation<R>& sim, std::uint32_t collider, const Vec3<R>& point, Same<R> gap = 0) {
    // A contact's points are kept while its bodies move by up to this much.
    constexpr R slack = R(0.05);
    const ColliderCache<R>& shape = sim.caches.colliders[collider];
    return partyOf(sim, collider, triangleNear(shape.geometry, shape.pose, point, abs(gap) + slack));
}

template <Number R>
std::optional<Hit<R>> castRay(const BodySimulation<R>& sim, const Ray<R>& ray, ColliderTest accepts);
template <Number R>
std::optional<ColliderRayHit<R>> castRayAt(const BodySimulation<R>& sim, const Ray<R>& ray, ColliderTest accepts);
template <Number R>
std::optional<SweepHit<R>> castShape(const BodySimulation<R>& sim, const Probe<R>& probe, const solver::Sweep<R>& sweep,
                                     ColliderTest accepts);

// These fill a buffer as the members of `World` with the same names do.

template <Number R>
std::span<Hit<R>> castRayAll(const BodySimulation<R>& sim, const Ray<R>& ray, std::span<Hit<R>> hits,
                             ColliderTest accepts);
template <Number R>
std::span<Party> overlapShape(const BodySimulation<R>& sim, const Probe<R>& probe, std::span<Party> found,
                              ColliderTest accepts);
template <Number R>
std::span<Party> overlapPoint(const BodySimulation<R>& sim, const Vec3<R>& point, std::span<Party> found,
                              ColliderTest accepts);
template <Number R>
std::span<Hit<R>> closestPoints(const BodySimulation<R>& sim, const Probe<R>& probe, R maxDistance,
                                std::span<Hit<R>> hits, ColliderTest accepts);

}  // namespace samestep::core
