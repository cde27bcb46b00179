#include "core/src/bodies/queries.hpp"
#include "core/src/features/breakage/breakage.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {
namespace {

template <Number R>
void listBlows(Breakage<R>& breakage, const ActiveManifold<R>& active) {
    Simulation<R>& sim = breakage.sim;
    const State<R>& state = sim.state;
    const PairRecord pair = sim.pairs[active.pair];
    // An earlier capability may have ended the pair.
    if (pair.a == none || max(state.colliders[pair.a].strength, state.colliders[pair.b].strength) < 0) return;
    const solver::Manifold<R>& manifold = sim.manifolds[active.manifold];
    const solver::MassProperties<R>& massProperties = state.massProperties[active.bodyA];
    const R impulse = min(normalImpulse(manifold, sim.impulses[active.manifold], massProperties.mass), limits::force);
    if (impulse <= 0) return;
    const Vec3<R> point = state.bodyStates[active.bodyA].position +
                          timesPowerOfTwo(fromWords(manifold.centerA, 24), massProperties.lengthExponent);
    std::vector<Blow<R>>& blows = breakage.blows;
    const auto list = [&](std::uint32_t collider, std::uint32_t other, const Vec3<R>& normal) {
        const auto serialOf = [&](std::uint32_t slot) { return state.bodies[state.colliders[slot].body].serial; };
        const R strength = state.colliders[collider].strength;
        if (strength < 0) return;
        blows.push_back({std::uint64_t{serialOf(collider)} << 32 | serialOf(other), collider, other, impulse, strength,
                         point, normal, static_cast<std::uint32_t>(blows.size())});
    };
    list(pair.a, pair.b, fromWords(manifold.normal, 30));
    list(pair.b, pair.a, -fromWords(manifold.normal, 30));
}

}  // namespace

// All that one body does to another counts as one blow, against the weakest collider that it touches.
template <Number R>
void dealDamage(Breakage<R>& breakage) {
    Simulation<R>& sim = breakage.sim;
    State<R>& state = sim.state;
    std::vector<Blow<R>>& blows = breakage.blows;
    blows.clear();
    for (const ActiveManifold<R>& active : sim.activeManifolds) listBlows(breakage, active);
    std::sort(blows.begin(), blows.end(), [](const Blow<R>& a, const Blow<R>& b) {
        return a.serials != b.serials ? a.serials < b.serials : a.place < b.place;
    });
    for (auto next = blows.begin(); next != blows.end();) {
        const Blow<R>* hardest = &*next;
        R impulse = 0, strength = next->strength;
        for (; next != blows.end() && next->serials == hardest->serials; ++next) {
            impulse = min(impulse + next->impulse, limits::force);
            strength = min(strength, next->strength);
            if (next->impulse > hardest->impulse) hardest = &*next;
        }
        if (impulse <= strength) continue;
        R& damage = state.bodies.write(state.colliders[hardest->collider].body).damage;
        damage = min(damage + (impulse - strength), limits::force);
        sim.events.push_back({EventType::Damage, partyOf(state, hardest->collider),
                              partyOf(state, hardest->otherCollider), hardest->point, hardest->normal,
                              impulse - strength});
    }
}

template void dealDamage(Breakage<Fixed>&);
template void dealDamage(Breakage<Float>&);

}  // namespace samestep::core
