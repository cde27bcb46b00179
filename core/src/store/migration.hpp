// Brings a stored state of an earlier simulation version up to a later one.
#pragma once

#include "core/src/store/portable.hpp"

#include <algorithm>

namespace samestep::core {

/// The step from one version to the next. A version that only adds tables or fields needs none.
struct Migration {
    std::uint32_t from;
    void (*apply)(PortableState& state);
};

/// `steps` are in the order of their versions. A state of version `target` or later is left alone.
inline void migrate(PortableState& state, std::span<const Migration> steps, std::uint32_t target) {
    for (const Migration& step : steps) {
        if (state.info.simulationVersion <= step.from && step.from < target) step.apply(state);
    }
    state.info.simulationVersion = std::max(state.info.simulationVersion, target);
}

}  // namespace samestep::core
