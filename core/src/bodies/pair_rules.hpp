// Whether two colliders meet, and with what surface.
#pragma once

#include "core/src/bodies/state.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {

/// What two filters say by themselves. The world's matrix of layers may still forbid it.
inline bool mayMeet(const Filter& a, const Filter& b) {
    return a.collides && b.collides && (a.group == 0 || a.group != b.group) &&
           (a.layers == 0 || (a.layers & b.mask) != 0) && (b.layers == 0 || (b.layers & a.mask) != 0);
}

/// By their filters and the layer matrix.
template <Number R>
bool filtersAgree(const State<R>& state, const ColliderRecord<R>& a, const ColliderRecord<R>& b);

template <Number R>
solver::Surface<R> surfaceBetween(const State<R>& state, const ColliderRecord<R>& a, const ColliderRecord<R>& b);

/// The collider as if it were all made of the material with that number in its palette.
template <Number R>
ColliderRecord<R> withMaterial(const State<R>& state, ColliderRecord<R> collider, std::uint32_t number) {
    std::uint32_t at = collider.firstMaterial;
    for (; at != none && number > 0; --number) at = state.palettes[at].next;
    if (at == none) return collider;
    const PaletteEntry<R>& entry = state.palettes[at];
    collider.frictionCombine = entry.frictionCombine;
    collider.restitutionCombine = entry.restitutionCombine;
    collider.friction = entry.friction;
    collider.staticFriction = entry.staticFriction;
    collider.restitution = entry.restitution;
    collider.rollingResistance = entry.rollingResistance;
    collider.materialKey = entry.materialKey;
    return collider;
}

/// The place in `state.materialRules` where the rule for two keys is or would go.
template <Number R>
std::uint32_t placeOfRule(const State<R>& state, std::uint64_t lowerKey, std::uint64_t higherKey);

}  // namespace samestep::core
