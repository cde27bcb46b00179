// Plays a replay and keeps what the page needs of it. viewer/web/format.ts describes the result.
#pragma once

#include "viewer/src/page_data.hpp"

#include <samestep/replay.hpp>

namespace samestep::viewer {

struct RecordedFrames {
    /// One JSON object. Its binary data is in `bytes`.
    std::string json;
    Bytes bytes;
    /// The ticks whose exact values were known, and left out to keep the page small.
    TickSet thinnedOut;
    /// The first tick whose state could not be had, if any.
    std::optional<Tick> firstUnknown;
};

struct FrameOptions {
    std::string title;
    /// Within the replay's.
    TickRange ticks;
    /// Around these, every detail is kept.
    std::vector<Tick> focus;
    /// If given, exact values are kept for the same ticks as in this one, so that the two can be compared.
    const RecordedFrames* partner = nullptr;
    RunOptions runOptions;
    /// Is told of each tick.
    std::function<void(Tick)> progress;
};

RecordedFrames recordFrames(const Replay& replay, const FrameOptions& options);

}  // namespace samestep::viewer
