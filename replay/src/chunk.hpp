// The frame of a replay file: a signature, a version and checksummed chunks. See docs/replay-format.md.
#pragma once

#include "replay/src/file.hpp"

#include <optional>

namespace samestep::replay {

/// A reader skips a lower-case kind that it does not know, and refuses any other.
enum class ChunkKind : std::uint8_t { Header = 'H', Shapes = 'S', State = 'K', Ticks = 'T', End = 'E' };

inline constexpr std::size_t preambleSize = 12;

void appendPreamble(Bytes& out);
/// `offset` is where in the file the chunk will be.
void appendChunk(Bytes& out, std::uint64_t offset, ChunkKind kind, ByteSpan content);

/// Throws unless the source starts as a replay in a known format.
void checkPreamble(Source& source);
/// Reads the chunk at `offset` and moves that past it. Nothing if the source ends within it; throws if it is damaged.
std::optional<ChunkKind> readChunk(Source& source, std::uint64_t& offset, Bytes& content);

}  // namespace samestep::replay
