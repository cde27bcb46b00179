// The members of `World` that show what the collision routines see.
#pragma once

#include "core/src/bodies/queries.hpp"
#include "core/src/world/members.hpp"

namespace samestep {

template <Number R>
Vec3<R> World<R>::localCenterOfMass(BodyId body) const {
    const State<R>& state = host_->reading().state;
    return state.massProperties[checkBody(state, body)].center;
}

template <Number R>
void World<R>::colliderStates(BodyId body, std::vector<ColliderState<R>>& colliders) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    const Transform<R> pose = sim.state.transformOf(checkBody(sim.state, body));
    colliders.clear();
    sim.state.forEachCollider(body.index, [&](std::uint32_t slot) {
        const ColliderRecord<R>& record = sim.state.colliders[slot];
        const ColliderCache<R>& cache = sim.caches.colliders[slot];
        const solver::Bounds<R> bounds = boundsOf(cache.geometry, cache.pose);
        colliders.push_back({solver::toShape(cache.geometry), pose * Transform<R>{record.position, record.rotation},
                             bounds.lower, bounds.upper, record.trigger != 0});
    });
}

template <Number R>
void World<R>::contactPoints(std::vector<ContactPoint<R>>& points) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->reading();
    const State<R>& state = sim.state;
    points.clear();
    for (std::uint32_t slot = 0; slot < sim.pairs.size(); ++slot) {
        const PairRecord pair = sim.pairs[slot];
        if (pair.a == none) continue;
        const std::uint32_t body = state.colliders[pair.a].body;
        const bool asleep = (state.bodyStates[body].flags & Awake) == 0;
        for (std::uint32_t at = sim.contacts[slot].firstManifold; at != none; at = sim.manifolds[at].next) {
            const solver::Manifold<R>& manifold = sim.manifolds[at];
            for (const auto& point : std::span(manifold.points).first(static_cast<std::size_t>(manifold.count))) {
                const Vec3<R> arm =
                    timesPowerOfTwo(fromWords(point.armA, 24), state.massProperties[body].lengthExponent);
                points.push_back({partyOf(state, pair.a), partyOf(state, pair.b), state.bodyStates[body].position + arm,
                                  fromWords(manifold.normal, 30), fromWord(point.separation, 24), asleep});
            }
        }
    }
}

}  // namespace samestep
