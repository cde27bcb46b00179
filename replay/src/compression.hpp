// zstd, with bounds that make it safe to unpack what a stranger sent.
#pragma once

#include <samestep/types.hpp>

namespace samestep::replay {

inline constexpr std::size_t largestUnpacked = std::size_t{512} << 20;
/// Whatever packs tighter is padded, so no data can claim more memory than this many times its size.
inline constexpr std::size_t tightestPacking = 256;

/// Appends the size of `plain`, as 32 bits, and its zstd frames.
void pack(ByteSpan plain, Bytes& out);
/// Replaces the content of `out`. Throws `BadData`.
void unpack(ByteSpan packed, Bytes& out, std::size_t mostBytes = largestUnpacked);

}  // namespace samestep::replay
