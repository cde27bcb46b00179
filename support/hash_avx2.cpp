// XXH3 once more, compiled for AVX2. It gives the same bits, at twice the speed for a page.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstddef>
#include <cstdint>

namespace samestep {

std::uint64_t hashBytesWithAvx2(const void* bytes, std::size_t size, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

}  // namespace samestep
