// The 128-bit integer behind Fixed: the compiler's own where there is one, else two 64-bit halves.
#pragma once

#include <samestep/compiler.hpp>

#include <compare>
#include <cstdint>

namespace samestep::detail {

/// Two's complement, wrapping. It has just the operators that Fixed needs.
class PortableInt128 {
public:
    constexpr PortableInt128(std::int64_t value = 0) : high_(value >> 63), low_(static_cast<std::uint64_t>(value)) {}
    constexpr explicit operator std::int64_t() const { return static_cast<std::int64_t>(low_); }
    constexpr explicit operator std::uint64_t() const { return low_; }

    static constexpr PortableInt128 product(std::int64_t a, std::int64_t b) {
        const auto x = static_cast<std::uint64_t>(a), y = static_cast<std::uint64_t>(b);
        constexpr std::uint64_t half = 0xffffffff;
        const std::uint64_t lowest = (x & half) * (y & half);
        const std::uint64_t middle = (x >> 32) * (y & half) + (lowest >> 32);
        const std::uint64_t other = (x & half) * (y >> 32) + (middle & half);
        const std::uint64_t unsignedHigh = (x >> 32) * (y >> 32) + (middle >> 32) + (other >> 32);
        return {unsignedHigh - (a < 0 ? y : 0) - (b < 0 ? x : 0), x * y};
    }

    friend constexpr PortableInt128 operator+(PortableInt128 a, PortableInt128 b) {
        const std::uint64_t low = a.low_ + b.low_;
        return {a.highBits() + b.highBits() + (low < a.low_ ? 1 : 0), low};
    }
    friend constexpr PortableInt128 operator-(PortableInt128 a, PortableInt128 b) {
        return {a.highBits() - b.highBits() - (a.low_ < b.low_ ? 1 : 0), a.low_ - b.low_};
    }
    constexpr PortableInt128 operator-() const { return PortableInt128{} - *this; }
    /// For shifts of 1 to 63.
    constexpr PortableInt128 operator<<(int bits) const {
        return {highBits() << bits | low_ >> (64 - bits), low_ << bits};
    }
    /// For shifts of 1 to 127.
    constexpr PortableInt128 operator>>(int bits) const {
        if (bits >= 64) return {high_ >> (bits - 64)};
        return {static_cast<std::uint64_t>(high_ >> bits), low_ >> bits | highBits() << (64 - bits)};
    }
    friend constexpr auto operator<=>(const PortableInt128&, const PortableInt128&) = default;

private:
    constexpr PortableInt128(std::uint64_t high, std::uint64_t low)
        : high_(static_cast<std::int64_t>(high)), low_(low) {}
    constexpr std::uint64_t highBits() const { return static_cast<std::uint64_t>(high_); }

    std::int64_t high_;
    std::uint64_t low_;
};

#if defined(__SIZEOF_INT128__) && !defined(SAMESTEP_PORTABLE_INT128)
__extension__ using Int128 = __int128;
SAMESTEP_INLINE constexpr Int128 product128(std::int64_t a, std::int64_t b) { return Int128{a} * b; }
#else
using Int128 = PortableInt128;
SAMESTEP_INLINE constexpr Int128 product128(std::int64_t a, std::int64_t b) { return Int128::product(a, b); }
#endif

}  // namespace samestep::detail
