#pragma once

#include "viewer/src/recorded_frames.hpp"

namespace samestep::viewer {

/// The whole page, for one recording or two. `notes` is a JSON object; see `Notes` in viewer/web/format.ts.
std::string pageOf(std::span<const RecordedFrames> recordings, const std::string& notes);

}  // namespace samestep::viewer
