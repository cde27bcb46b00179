#pragma once

#include "core/src/state/state.hpp"

namespace samestep::core {

/// Throws `BadData` unless a state from outside is safe to step: every link leads to a record of the right kind that
/// nothing else owns, and every number is in a range that the code can take.
template <Number R>
void validateState(const State<R>& state);

}  // namespace samestep::core
