// XXH3 for small records. With the size known, it is a few products and no branch.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>

namespace samestep {

template <std::size_t Size>
#if defined(__GNUC__) && defined(__OPTIMIZE__)
[[gnu::flatten]]
#endif
std::uint64_t
hashFixedSize(const void* bytes) {
    return XXH3_64bits(bytes, Size);
}

}  // namespace samestep
