#pragma once

#include <samestep/shape.hpp>
#include <samestep/types.hpp>

#include <string_view>

namespace samestep::core {

/// A command's bytes, and the shapes that they name by key.
template <Number R>
struct Encoded {
    Bytes bytes;
    std::vector<CookedShape<R>> shapes;
    /// The body that it has teleported, if any.
    BodyId teleported;
};

/// Wraps what a capability did inside a step: this name, the capability's, and then the command.
inline constexpr std::string_view duringCommand = "during";

}  // namespace samestep::core
