#include "support/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace samestep {

std::uint64_t hashBytesWithAvx2(const void* bytes, std::size_t size, std::uint64_t seed);

std::uint64_t hashBytes(const void* bytes, std::size_t size, std::uint64_t seed) {
#ifdef SAMESTEP_AVX2_HASH
    if (size > 240 && __builtin_cpu_supports("avx2")) return hashBytesWithAvx2(bytes, size, seed);
#endif
    return XXH3_64bits_withSeed(bytes, size, seed);
}

struct RunningHash::State {
    XXH3_state_t xxh3;
};

RunningHash::RunningHash() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->xxh3); }
RunningHash::~RunningHash() = default;

void RunningHash::add(const void* bytes, std::size_t size) { XXH3_64bits_update(&state_->xxh3, bytes, size); }
std::uint64_t RunningHash::value() const { return XXH3_64bits_digest(&state_->xxh3); }

}  // namespace samestep
