#pragma once

#include <cstddef>
#include <cstdint>

namespace samestep {

/// XXH3, 64 bits.
std::uint64_t hashBytes(const void* bytes, std::size_t size, std::uint64_t seed = 0);

}  // namespace samestep
