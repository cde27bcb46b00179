// Which replays `verify` takes, and where their evidence goes.
#pragma once

#include <string>
#include <vector>

namespace samestep::tools {

/// Each once, with a folder replaced by the .ssr files below it. The search does not enter `skippedFolder`.
std::vector<std::string> findReplays(const std::vector<std::string>& paths, const std::string& skippedFolder);

/// For each replay, a path in `folder` with the same file name, or all empty if `folder` is. Replays that share a name
/// keep the folders that tell them apart. Throws if one would overwrite a replay.
std::vector<std::string> evidencePaths(const std::vector<std::string>& replays, const std::string& folder);

}  // namespace samestep::tools
