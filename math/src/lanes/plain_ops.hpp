// One lane in plain C++: the definition of what every SIMD target must compute.
#pragma once

#include <samestep/fixed.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace samestep::lanes {

/// How often a plain lane has wrapped. SIMD lanes wrap in the same way, unseen, so tests insist on zero.
inline std::atomic<std::uint32_t> overflowCount{0};

struct PlainOps {
    static constexpr int width = 1;
    using Int = std::int32_t;
    using Long = std::int64_t;
    using Real = float;

    static Int checked(Long value) {
        const auto result = static_cast<Int>(value);
        if (result != value) overflowCount.fetch_add(1, std::memory_order_relaxed);
        return result;
    }

    static Int set(std::int32_t value) { return value; }
    static Int add(Int a, Int b) { return checked(Long{a} + b); }
    static Int subtract(Int a, Int b) { return checked(Long{a} - b); }
    static Int negate(Int a) { return subtract(0, a); }
    static Int min(Int a, Int b) { return b < a ? b : a; }
    static Int max(Int a, Int b) { return a < b ? b : a; }
    static Int less(Int a, Int b) { return a < b ? -1 : 0; }
    static Int select(Int mask, Int yes, Int no) { return mask != 0 ? yes : no; }
    static Int both(Int a, Int b) { return a & b; }
    static Int either(Int a, Int b) { return a | b; }
    static Int invert(Int a) { return ~a; }
    static Int shiftLeft(Int a, Int bits) { return checked(Long{a} << bits); }
    /// One bit for each lane of a mask.
    static unsigned bits(Int mask) { return mask != 0 ? 1 : 0; }

    static Long zeroLong() { return 0; }
    static Long multiply(Int a, Int b) { return Long{a} * b; }
    static Long add(Long a, Long b) {
        return static_cast<Long>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    }
    static Long subtract(Long a, Long b) {
        return static_cast<Long>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
    }
    /// Holds the upper 32 bits from -`limit` to `limit` - 1 and leaves the lower ones, which is quick in SIMD.
    static Long clampUpper(Long value, std::int32_t limit) {
        return std::clamp<Long>(value >> 32, -limit, limit - 1) << 32 | (value & 0xffffffff);
    }
    /// Drops `Bits` bits, rounding half away from zero.
    template <int Bits>
    static Int round(Long value) {
        if constexpr (Bits == 0)
            return checked(value);
        else
            return checked(add(value, (Long{1} << (Bits - 1)) + (value >> 63)) >> Bits);
    }
    /// a * 2^Bits / b, rounded down, for a >= 0 and b > 0.
    template <int Bits>
    static Int divide(Int a, Int b) {
        return checked((Long{a} << Bits) / b);
    }
    /// Rounded down, for 0 <= value < 2^60.
    static Int root(Long value) {
        if (value >> 60 != 0) overflowCount.fetch_add(1, std::memory_order_relaxed);
        const Long nearest = sqrt(Fixed::Wide{value}).raw();
        return static_cast<Int>(nearest * nearest > value ? nearest - 1 : nearest);
    }

    static Real set(float value) { return value; }
    static Real add(Real a, Real b) { return a + b; }
    static Real subtract(Real a, Real b) { return a - b; }
    static Real multiply(Real a, Real b) { return a * b; }
    static Real negate(Real a) { return -a; }
    static Real min(Real a, Real b) { return a < b ? a : b; }
    static Real max(Real a, Real b) { return b < a ? a : b; }
    static Int less(Real a, Real b) { return a < b ? -1 : 0; }
    static Real select(Int mask, Real yes, Real no) { return mask != 0 ? yes : no; }
    static Real root(Real value) { return std::sqrt(value); }
    static Real toReal(Int value) { return static_cast<Real>(value); }
    static Real asReal(Int bits) { return std::bit_cast<Real>(bits); }
    static Int asInt(Real value) { return std::bit_cast<Int>(value); }

    static Int load(const std::int32_t* words) { return *words; }
    static Real load(const float* words) { return *words; }
    static void store(Int value, std::int32_t* to) { *to = value; }
    static void store(Real value, float* to) { *to = value; }
    /// Four words from each lane's own address.
    static void loadQuads(const void* const* from, Int* words) { std::memcpy(words, from[0], 4 * sizeof(Int)); }
    static void storeQuads(const Int* words, void* const* to) { std::memcpy(to[0], words, 4 * sizeof(Int)); }
};

}  // namespace samestep::lanes
