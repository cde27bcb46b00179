// Finds which of a tick's commands made two replays part.
#pragma once

#include "replay/src/entry.hpp"

namespace samestep::replay {

/// The commands and replacements between two steps.
using Changes = std::vector<ReplayEntry>;

/// The replays agree at the end of the step to `tick`, and were then given these changes. Nothing if they come to the
/// same, as two forces do in either order.
std::optional<ReplayComparison::Cause> decisiveCommand(const Replay& first, const Changes& ofFirst,
                                                       const Replay& second, const Changes& ofSecond, Tick tick);

/// The name of the body that a player's gamepad moves in the step from `tick`, or nothing.
std::string bodyOfPlayer(const Replay& replay, Tick tick, std::uint32_t player);

}  // namespace samestep::replay
