#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/forces.hpp"
#include "core/src/bodies/queries.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/features/fields/fields.hpp"

namespace samestep::core {
namespace {

/// The rays stop short of the charge, so that the ground on which it lies shields nothing.
template <Number R>
bool isShielded(const Simulation<R>& sim, const Vec3<R>& charge, const Vec3<R>& direction, R distance) {
    constexpr R clearance = R(0.01);
    if (distance <= clearance + clearance) return false;
    const auto isWall = [&](std::uint32_t collider) {
        return sim.caches.broadPhase[collider].isStatic && sim.state.colliders[collider].isSolid();
    };
    // A triangle stops a ray only from its front.
    return castRay<R>(sim, {charge + direction * distance, -direction, distance - clearance}, isWall) ||
           castRay<R>(sim, {charge + direction * clearance, direction, distance - clearance}, isWall);
}

}  // namespace

template <Number R>
void ExplosionCommands<R>::explode(Simulation<R>& sim, const Explosion<R>& explosion) {
    const State<R>& state = sim.state;
    checkOn(state, Stock::Explosions);
    checkPosition("position", explosion.position);
    checkRange("radius", explosion.radius, R(limits::smallestSize), limits::staticSize, " m");
    checkRange("impulse", explosion.impulse, -limits::force, limits::force, " N·s");
    sim.caches.placeBodies();
    // The trees are of no use: a centre of mass need not lie within a body's colliders.
    for (std::uint32_t body = 0; body < sim.caches.bodies.size(); ++body) {
        const BodyCache<R>& cache = sim.caches.bodies[body];
        if (!cache.present || cache.motion == Motion::Static) continue;
        const Vec3<R> offset = state.bodyStates[body].position - explosion.position;
        if (wideDot(offset, offset) >= wideProduct(explosion.radius, explosion.radius)) continue;
        const R distance = length(offset);
        const Vec3<R> direction = offset == Vec3<R>{} ? Vec3<R>{0, 1, 0} : normalized(offset);
        if (explosion.shielded && isShielded(sim, explosion.position, direction, distance)) continue;
        addImpulse(sim, body, direction * (explosion.impulse * (1 - distance / explosion.radius)));
    }
}

template struct ExplosionCommands<Fixed>;
template struct ExplosionCommands<Float>;

}  // namespace samestep::core
