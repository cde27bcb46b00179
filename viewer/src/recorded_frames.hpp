// Watches a world and keeps what the page needs of it. viewer/web/recorded_frames.ts reads the result.
#pragma once

#include <samestep/world.hpp>

#include <memory>

namespace samestep::viewer {

struct RecordedFrames {
    /// One JSON object. Its binary data is in `bytes`, and is referred to by pairs of a start and a length.
    std::string json;
    Bytes bytes;
};

template <Number R>
class FrameRecorder {
public:
    /// `ticks` is how many are to come. Each kind of detail has a budget that is spread over those.
    FrameRecorder(World<R>& world, Tick ticks);
    ~FrameRecorder();

    /// Once for each tick, in order. `whole` keeps every detail of it, whatever the budgets say.
    void capture(Tick tick, bool whole);
    RecordedFrames finish(const std::string& title);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace samestep::viewer
