// XXH3 once more, compiled for AVX2. It gives the same bits, at twice the speed for a page.
#define XXH_INLINE_ALL
#include <immintrin.h>
#include <xxhash.h>

#include <cstddef>
#include <cstdint>

namespace samestep {

std::uint64_t hashBytesWithAvx2(const void* bytes, std::size_t size, std::uint64_t seed) {
    const std::uint64_t hash = XXH3_64bits_withSeed(bytes, size, seed);
    // GCC 12 leaves this out here, and on Intel all scalar floating point is slow until somebody does it.
    _mm256_zeroupper();
    return hash;
}

}  // namespace samestep
