// Which colliders a soft body has to do with.
#pragma once

#include "core/src/bodies/pair_rules.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/features/soft/soft.hpp"

namespace samestep::core {

template <Number R>
bool meetsSoft(const State<R>& state, const SoftRecord<R>& soft, std::uint32_t collider) {
    const ColliderRecord<R> own{.layers = soft.layers, .mask = soft.mask, .group = soft.group};
    return soft.meetsNothing == 0 && state.colliders[collider].trigger == 0 &&
           filtersAgree(state, own, state.colliders[collider]);
}

/// Whether it is jointed, sprung or leans on something, so that it may be moved only as far as the rigid solver can put
/// right.
template <Number R>
bool isConstrained(const Simulation<R>& sim, std::uint32_t body) {
    bool found =
        std::any_of(sim.hooks.begin(), sim.hooks.end(), [&](const BodyHooks<R>* hooks) { return hooks->holds(body); });
    sim.state.forEachCollider(body, [&](std::uint32_t collider) {
        sim.pairLinks.forEach(collider, [&](std::uint32_t pair) { found |= sim.contacts[pair].firstManifold != none; });
    });
    return found;
}

template <Number R>
IntBox boxAround(const Vec3<R>& lower, const Vec3<R>& upper, R reach) {
    return solver::toGrid(
        solver::Bounds<R>{lower - Vec3<R>{reach, reach, reach}, upper + Vec3<R>{reach, reach, reach}});
}

/// Calls `visit(collider)`, in no particular order, for those that it meets and that are about it.
template <Number R, class Visit>
void forEachNeighbour(const Simulation<R>& sim, const SoftRecord<R>& soft, const Visit& visit) {
    forEachColliderIn(sim.caches.broadPhase, boxAround(soft.lower, soft.upper, soft.radius * 3 + R(0.02)),
                      [&](std::uint32_t collider) {
                          if (meetsSoft(sim.state, soft, collider)) visit(collider);
                      });
}

template <Number R>
bool isTiedClearOf(std::span<const TieRecord<R>> ties, std::uint32_t body) {
    return std::any_of(ties.begin(), ties.end(),
                       [&](const TieRecord<R>& each) { return each.body == body && each.collide == 0; });
}

}  // namespace samestep::core
