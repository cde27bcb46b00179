// Why two replays part, in words and as JSON.
#pragma once

#include "tools/src/json.hpp"

#include <samestep/replay.hpp>

namespace samestep::tools {

/// Sentences that say whether inputs or commands differed, and how.
std::vector<std::string> describeCauses(const ReplayComparison& comparison);
/// Adds `cause` and `firstInput` to the open object.
void writeCauses(JsonWriter& json, const ReplayComparison& comparison);

}  // namespace samestep::tools
