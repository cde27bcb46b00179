// The frame of a replay file: a signature, a version and checksummed chunks. See docs/replay-format.md.
#pragma once

#include "replay/src/file.hpp"

#include <optional>

namespace samestep::replay {

/// A reader skips a lower-case kind that it does not know, and refuses any other.
enum class ChunkKind : std::uint8_t {
    Header = 'H',
    Shapes = 'S',
    State = 'K',
    Ticks = 'T',
    Part = 'P',
    End = 'E',
    EarlierState = 'd'
};

inline constexpr std::size_t preambleSize = 12;
/// Longer content is split into parts. So its size has no limit, and the buffers for compression stay small.
inline constexpr std::size_t partBytes = std::size_t{64} << 20;

void appendPreamble(Bytes& out);
/// `offset` is where in the file the chunk will be.
void appendChunk(Bytes& out, std::uint64_t offset, ChunkKind kind, ByteSpan content);

/// Throws unless the source starts as a replay in a known format, and returns that.
std::uint32_t checkPreamble(Source& source);
/// Reads the chunk at `offset`, with its parts joined, and moves `offset` past it. Nothing if the source ends within
/// it. Throws if it is damaged.
std::optional<ChunkKind> readChunk(Source& source, std::uint64_t& offset, Bytes& content);

}  // namespace samestep::replay
