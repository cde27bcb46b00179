// The friction and bounce of a pair of colliders.
#pragma once

#include "core/src/bodies/pair_rules.hpp"
#include "core/src/bodies/queries.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/contacts/records.hpp"

namespace samestep::core {

/// `a` is on a dynamic body. The two records may be changed copies.
template <Number R>
SAMESTEP_INLINE solver::Surface<R> surfaceOf(const BodySimulation<R>& sim, const ColliderRecord<R>& a,
                                             const ColliderRecord<R>& b) {
    const State<R>& state = sim.state;
    solver::Surface<R> surface = surfaceBetween(state, a, b);
    if (!mayScale(state, Stock::Friction)) return surface;
    const ValueContext<R> whereA = valueContextOf(state, a.body);
    ValueContext<R> whereB = valueContextOf(state, b.body);
    // A floor reaches far beyond the zone that its middle is in.
    if (sim.caches.bodies[b.body].motion != Motion::Dynamic) whereB.position = whereA.position;
    const R scale = min(numberAt(sim, stock::frictionScale, whereA), numberAt(sim, stock::frictionScale, whereB));
    surface.friction = min(surface.friction * scale, 100);
    surface.staticFriction = min(surface.staticFriction * scale, 100);
    return surface;
}

/// Where a point of a manifold meets B: at once or, if it was predicted, when A has come that far.
template <Number R>
Vec3<R> meetingPointOf(const State<R>& state, const PairRecord& pair, const solver::Manifold<R>& manifold, int point) {
    const std::uint32_t body = state.colliders[pair.a].body;
    const solver::BodyState<R>& now = state.bodyStates[body];
    const Vec3<R> normal = fromWords(manifold.normal, 30);
    const Vec3<R> onA = now.position + timesPowerOfTwo(fromWords(manifold.points[point].armA, 24),
                                                       state.massProperties[body].lengthExponent);
    const R separation = fromWord(manifold.points[point].separation, 24), approach = dot(now.velocity, normal);
    const bool arrives = separation > solver::contactMargin<R> && approach > separation;
    return onA + (arrives ? now.velocity * (separation / approach) : normal * separation);
}

/// For a B with a palette: gives a manifold the mean of the materials under its points.
template <Number R>
void blendMaterials(const BodySimulation<R>& sim, const PairRecord& pair, solver::Manifold<R>& manifold) {
    const State<R>& state = sim.state;
    solver::Surface<R> sum;
    for (int i = 0; i < manifold.count; ++i) {
        const Party party = partyAt(sim, pair.b, meetingPointOf(state, pair, manifold, i));
        const ColliderRecord<R>& whole = state.colliders[pair.b];
        const solver::Surface<R> own =
            surfaceOf(sim, state.colliders[pair.a],
                      party.triangle != noTriangle ? withMaterial(state, whole, party.material) : whole);
        sum = {sum.friction + own.friction, sum.staticFriction + own.staticFriction, sum.restitution + own.restitution};
    }
    manifold.friction = toWord(sum.friction / manifold.count, 24);
    manifold.staticFriction = toWord(sum.staticFriction / manifold.count, 24);
    manifold.restitution = toWord(sum.restitution / manifold.count, 24);
}

}  // namespace samestep::core
