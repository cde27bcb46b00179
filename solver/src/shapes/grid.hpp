// Whole-number coordinates, on which cooking and culling are exact and the same for both number paths.
#pragma once

#include <samestep/vector.hpp>

#include <array>
#include <cstdint>

namespace samestep::solver {

using GridPoint = std::array<std::int32_t, 3>;

/// How many whole steps of two to the power of `-bits` fit in `value`. `bits` is at most 32.
SAMESTEP_INLINE std::int64_t toSteps(Fixed value, int bits) { return value.raw() >> (Fixed::fractionBits - bits); }
SAMESTEP_INLINE std::int64_t toSteps(Float value, int bits) { return floorToInt(timesPowerOfTwo(value, bits)); }

/// Steps of 2^-32, give or take one.
SAMESTEP_INLINE std::int64_t roughSteps(Fixed value) { return value.raw(); }
SAMESTEP_INLINE std::int64_t roughSteps(Float value) { return static_cast<std::int64_t>((value * 0x1p32).toDouble()); }

template <Number R>
SAMESTEP_INLINE R fromSteps(std::int64_t steps, int bits) {
    if constexpr (std::same_as<R, Fixed>) {
        return Fixed::fromRaw(steps << (Fixed::fractionBits - bits));
    } else {
        return timesPowerOfTwo(Float(steps), -bits);
    }
}

}  // namespace samestep::solver
