// The members of `World` that show what the collision routines see.
#pragma once

#include "core/src/bodies/queries.hpp"
#include "core/src/world/members.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {

/// Shares out a manifold's impulse as its points bore it in the last sub-step, or evenly if they had let go by then.
template <Number R>
std::array<R, 4> pointImpulses(const solver::Manifold<R>& manifold, const solver::Impulses<R>& impulses, R massA) {
    const R whole = normalImpulse(manifold, impulses, massA);
    std::array<R, 4> shares{};
    R sum;
    for (int i = 0; i < manifold.count; ++i) sum += shares[i] = fromWord(impulses.normal[i], 24);
    for (int i = 0; i < manifold.count; ++i)
        shares[i] = sum > 0 ? whole * (shares[i] / sum) : whole / R(manifold.count);
    return shares;
}

}  // namespace samestep::core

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
    const Simulation<R>& sim = host_->placed();
    const State<R>& state = sim.state;
    points.clear();
    for (std::uint32_t slot = 0; slot < sim.pairs.size(); ++slot) {
        const PairRecord pair = sim.pairs[slot];
        if (pair.a == none) continue;
        const std::uint32_t body = state.colliders[pair.a].body;
        const bool asleep = (state.bodyStates[body].flags & Awake) == 0;
        for (std::uint32_t at = sim.contacts[slot].firstManifold; at != none; at = sim.manifolds[at].next) {
            const solver::Manifold<R>& manifold = sim.manifolds[at];
            const std::array<R, 4> impulses =
                pointImpulses(manifold, sim.impulses[at], state.massProperties[body].mass);
            for (int i = 0; i < manifold.count; ++i) {
                const auto& point = manifold.points[i];
                const Vec3<R> arm =
                    timesPowerOfTwo(fromWords(point.armA, 24), state.massProperties[body].lengthExponent);
                const Vec3<R> place = state.bodyStates[body].position + arm;
                const R separation = fromWord(point.separation, 24);
                points.push_back({partyOf(state, pair.a), partyAt(sim, pair.b, place, separation), place,
                                  fromWords(manifold.normal, 30), separation, asleep, impulses[i]});
            }
        }
    }
}

}  // namespace samestep
