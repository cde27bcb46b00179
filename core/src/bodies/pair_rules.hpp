// Whether two colliders meet, and with what surface.
#pragma once

#include "core/src/bodies/state.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {

/// By their filters and the layer matrix.
template <Number R>
bool filtersAgree(const State<R>& state, const ColliderRecord<R>& a, const ColliderRecord<R>& b);

template <Number R>
solver::Surface<R> surfaceBetween(const State<R>& state, const ColliderRecord<R>& a, const ColliderRecord<R>& b);

/// The place in `state.materialRules` where the rule for two keys is or would go.
template <Number R>
std::uint32_t placeOfRule(const State<R>& state, std::uint64_t lowerKey, std::uint64_t higherKey);

}  // namespace samestep::core
