// Turns entries into the bytes of a replay.
#pragma once

#include "replay/src/chunk.hpp"
#include "replay/src/entry.hpp"

#include <vector>

namespace samestep::replay {

class Writer {
public:
    Writer(ByteSink sink, const ReplayInfo& header);

    /// Writes those that were not in the library of the call before.
    void writeShapes(const ShapeLibrary& shapes);
    void write(const ReplayEntry& entry);
    void writeEarlierState(const ReplayEntry& state);
    /// Hands all so far to the sink.
    void flush();
    void finish();

private:
    void writeChunk(ChunkKind kind, ByteSpan content);
    void closeTicks();

    ByteSink sink_;
    Bytes unsent_;
    std::uint64_t sent_ = 0;
    Bytes ticks_;
    TickCoder coder_;
    std::vector<std::uint64_t> shapeKeys_;
};

}  // namespace samestep::replay
