#include "support/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace samestep {

std::uint64_t hashBytes(const void* bytes, std::size_t size, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

}  // namespace samestep
