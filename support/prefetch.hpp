#pragma once

#include <samestep/compiler.hpp>

#include <cstddef>
#include <cstdint>

namespace samestep {

/// Asks the processor for `bytes` from `distance` bytes past `start`. They need not exist.
SAMESTEP_INLINE void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::ptrdiff_t distance,
                              [[maybe_unused]] std::size_t bytes) {
#if defined(__GNUC__)
    const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(start) + static_cast<std::uintptr_t>(distance);
    for (std::size_t at = 0; at < bytes; at += 64) __builtin_prefetch(reinterpret_cast<const char*>(first + at));
#endif
}

/// A record may lie across one more cache line than its size needs.
template <class Record>
SAMESTEP_INLINE void prefetch(const Record* record) {
    prefetch(record, 0, sizeof(Record) + (alignof(Record) < 64 ? 48 : 0));
}

}  // namespace samestep
