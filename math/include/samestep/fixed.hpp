// Fixed: a Q32.32 number. Every rounding is to nearest, half away from zero, so mirrored scenes stay mirrored.
#pragma once

#include <samestep/int128.hpp>

#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>

namespace samestep {

/// Spans ±2.1e9 in steps of 2.3e-10. `+`, `-` and `*` wrap beyond that; division and conversions saturate.
class Fixed {
public:
    /// The bits after the binary point.
    static constexpr int fractionBits = 32;

    /// An exact product of two Fixed, or a sum of such (Q64.64). `narrow` rounds it once.
    struct Wide {
        /// The value times 2^64.
        detail::Int128 raw = 0;

        /// The exact sum.
        SAMESTEP_INLINE friend constexpr Wide operator+(Wide a, Wide b) { return {a.raw + b.raw}; }
        /// The exact difference.
        SAMESTEP_INLINE friend constexpr Wide operator-(Wide a, Wide b) { return {a.raw - b.raw}; }
        /// Negates exactly.
        SAMESTEP_INLINE constexpr Wide operator-() const { return {-raw}; }
        /// Compares the values.
        friend constexpr auto operator<=>(const Wide&, const Wide&) = default;
    };

    constexpr Fixed() = default;
    /// Exact within the range, and wraps beyond it.
    template <std::integral Whole>
    SAMESTEP_INLINE constexpr Fixed(Whole whole) : raw_(wrapped(static_cast<std::uint64_t>(whole) << fractionBits)) {}
    /// The nearest Fixed, found from the bits, so no floating-point mode can change it. NaN gives zero.
    SAMESTEP_INLINE constexpr explicit Fixed(double value) : raw_(nearestRaw(std::bit_cast<std::uint64_t>(value))) {}

    /// The number whose `raw` is this.
    SAMESTEP_INLINE static constexpr Fixed fromRaw(std::int64_t raw) {
        Fixed result;
        result.raw_ = raw;
        return result;
    }
    /// The largest: just under 2^31.
    static constexpr Fixed max() { return fromRaw(std::numeric_limits<std::int64_t>::max()); }

    /// The value times 2^32.
    SAMESTEP_INLINE constexpr std::int64_t raw() const { return raw_; }
    /// Exact within ±2,097,152, which holds every position.
    constexpr double toDouble() const { return static_cast<double>(raw_) * 0x1p-32; }

    /// The exact product, not yet rounded.
    SAMESTEP_INLINE friend constexpr Wide wideProduct(Fixed a, Fixed b) { return {detail::product128(a.raw_, b.raw_)}; }

    /// The exact sum, which wraps on overflow.
    SAMESTEP_INLINE friend constexpr Fixed operator+(Fixed a, Fixed b) { return fromRaw(wrapped(a.bits() + b.bits())); }
    /// The exact difference, which wraps on overflow.
    SAMESTEP_INLINE friend constexpr Fixed operator-(Fixed a, Fixed b) { return fromRaw(wrapped(a.bits() - b.bits())); }
    /// Negates exactly.
    SAMESTEP_INLINE constexpr Fixed operator-() const { return Fixed{} - *this; }
    /// Adds exactly, and wraps on overflow.
    SAMESTEP_INLINE constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    /// Subtracts exactly, and wraps on overflow.
    SAMESTEP_INLINE constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    /// Compares the values.
    friend constexpr auto operator<=>(const Fixed&, const Fixed&) = default;

private:
    SAMESTEP_INLINE constexpr std::uint64_t bits() const { return static_cast<std::uint64_t>(raw_); }
    SAMESTEP_INLINE static constexpr std::int64_t wrapped(std::uint64_t bits) {
        return static_cast<std::int64_t>(bits);
    }

    SAMESTEP_INLINE static constexpr std::int64_t nearestRaw(std::uint64_t ieee) {
        constexpr std::uint64_t hiddenBit = std::uint64_t{1} << 52;
        const auto exponent = static_cast<int>(ieee >> 52 & 0x7ff);
        const std::uint64_t mantissa = (ieee & (hiddenBit - 1)) | hiddenBit;
        const int shift = exponent - 1075 + fractionBits;
        if (shift < -53 || (exponent == 0x7ff && mantissa != hiddenBit)) return 0;
        std::int64_t size = std::numeric_limits<std::int64_t>::max();
        if (shift <= 10) size = wrapped(shift >= 0 ? mantissa << shift : ((mantissa >> (-shift - 1)) + 1) >> 1);
        return ieee >> 63 != 0 ? -size : size;
    }

    std::int64_t raw_ = 0;
};

/// Rounds to the nearest Fixed, and wraps on overflow.
SAMESTEP_INLINE constexpr Fixed narrow(Fixed::Wide value) {
    const std::int64_t half = (std::int64_t{1} << 31) + (static_cast<std::int64_t>(value.raw >> 64) >> 63);
    return Fixed::fromRaw(static_cast<std::int64_t>((value.raw + half) >> Fixed::fractionBits));
}
/// The same value in the wide type.
SAMESTEP_INLINE constexpr Fixed::Wide widen(Fixed value) {
    return {detail::Int128{value.raw()} << Fixed::fractionBits};
}

/// Saturates where the quotient does not fit. Zero by zero is zero.
Fixed operator/(Fixed::Wide dividend, Fixed divisor);
/// The nearest Fixed to the root, or zero for a negative argument.
Fixed sqrt(Fixed::Wide value);

/// Rounds once, and wraps on overflow.
SAMESTEP_INLINE constexpr Fixed operator*(Fixed a, Fixed b) { return narrow(wideProduct(a, b)); }
/// Multiplies in place.
SAMESTEP_INLINE constexpr Fixed& operator*=(Fixed& a, Fixed b) { return a = a * b; }
/// Rounds once, and saturates. Zero by zero is zero.
SAMESTEP_INLINE Fixed operator/(Fixed a, Fixed b) { return widen(a) / b; }
/// Divides in place.
SAMESTEP_INLINE Fixed& operator/=(Fixed& a, Fixed b) { return a = a / b; }
/// The nearest Fixed to the root, or zero for a negative argument.
SAMESTEP_INLINE Fixed sqrt(Fixed value) { return sqrt(widen(value)); }

/// `value` times two to the power of `exponent`, which lies within ±62.
SAMESTEP_INLINE constexpr Fixed timesPowerOfTwo(Fixed value, int exponent) {
    if (exponent >= 0) return Fixed::fromRaw(value.raw() << exponent);
    // Rounding only the bits that are dropped cannot overflow, even at the ends of the range.
    const std::int64_t unit = std::int64_t{1} << -exponent, dropped = value.raw() & (unit - 1);
    return Fixed::fromRaw((value.raw() >> -exponent) + ((dropped + unit / 2 + (value.raw() >> 63)) >> -exponent));
}
/// The exponent of the largest power of two not above a positive `value`; -33 for zero.
SAMESTEP_INLINE constexpr int floorLog2(Fixed value) {
    return 31 - std::countl_zero(static_cast<std::uint64_t>(value.raw()));
}
/// The largest integer that is not above `value`.
SAMESTEP_INLINE constexpr std::int64_t floorToInt(Fixed value) { return value.raw() >> Fixed::fractionBits; }
/// Always true. It lets one template serve both paths.
SAMESTEP_INLINE constexpr bool isFinite(Fixed /*value*/) { return true; }

}  // namespace samestep
