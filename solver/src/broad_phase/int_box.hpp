// Bounding boxes on a grid of integers, which is the same on both number paths.
#pragma once

#include "solver/src/shapes/geometry.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace samestep::solver {

/// Steps of 1/1024 m make 32 bits span the world.
inline constexpr int gridBits = 10;

/// The default is empty: it overlaps nothing and adds nothing to a union.
struct IntBox {
    /// Leaves room to grow a box without overflow.
    static constexpr std::int32_t edge = 2'050'000 << gridBits;

    std::array<std::int32_t, 3> lower{INT32_MAX, INT32_MAX, INT32_MAX}, upper{INT32_MIN, INT32_MIN, INT32_MIN};

    friend bool operator==(const IntBox&, const IntBox&) = default;
};

// No short cuts: these are true about as often as not, and a wrong guess costs more than the comparisons.
inline bool overlap(const IntBox& a, const IntBox& b) {
    const auto along = [&](int i) {
        return static_cast<int>(a.lower[i] <= b.upper[i]) & static_cast<int>(b.lower[i] <= a.upper[i]);
    };
    return (along(0) & along(1) & along(2)) != 0;
}

inline bool contains(const IntBox& outer, const IntBox& inner) {
    const auto along = [&](int i) {
        return static_cast<int>(outer.lower[i] <= inner.lower[i]) & static_cast<int>(inner.upper[i] <= outer.upper[i]);
    };
    return (along(0) & along(1) & along(2)) != 0;
}

inline IntBox merged(const IntBox& a, const IntBox& b) {
    return {{std::min(a.lower[0], b.lower[0]), std::min(a.lower[1], b.lower[1]), std::min(a.lower[2], b.lower[2])},
            {std::max(a.upper[0], b.upper[0]), std::max(a.upper[1], b.upper[1]), std::max(a.upper[2], b.upper[2])}};
}

inline IntBox grown(const IntBox& box, std::int32_t by) {
    return {{box.lower[0] - by, box.lower[1] - by, box.lower[2] - by},
            {box.upper[0] + by, box.upper[1] + by, box.upper[2] + by}};
}

/// Rounds down.
template <Number R>
SAMESTEP_INLINE std::int32_t toGrid(R metres) {
    constexpr R edge = IntBox::edge >> gridBits;
    return static_cast<std::int32_t>(floorToInt(timesPowerOfTwo(clamp(metres, -edge, edge), gridBits)));
}

template <Number R>
IntBox toGrid(const Bounds<R>& bounds) {
    return {{toGrid(bounds.lower.x), toGrid(bounds.lower.y), toGrid(bounds.lower.z)},
            {toGrid(bounds.upper.x) + 1, toGrid(bounds.upper.y) + 1, toGrid(bounds.upper.z) + 1}};
}

}  // namespace samestep::solver
