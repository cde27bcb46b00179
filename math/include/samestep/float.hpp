// Float: an IEEE double on which each operation rounds exactly once, whatever flags the caller is compiled with.
#pragma once

#include <samestep/int128.hpp>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace samestep {
namespace detail {

/// Hides a value from the optimiser, so that it cannot fuse, reorder or invert the operations around it.
SAMESTEP_INLINE double hidden(double value) {
#if defined(__GNUC__) && defined(__SSE2_MATH__)
    __asm__("" : "+x"(value));
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(value));
#elif defined(__GNUC__) && !defined(__wasm__)
    __asm__("" : "+m"(value));
#elif defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
    const volatile double stored = value;
    value = stored;
#endif
    return value;
}

/// The same for a divisor. It looks new beside each dividend, or two divisions by it might share one reciprocal.
SAMESTEP_INLINE double hiddenDivisor(double divisor, [[maybe_unused]] double dividend) {
#if defined(__GNUC__) && defined(__SSE2_MATH__)
    __asm__("" : "+x"(divisor) : "x"(dividend));
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(divisor) : "w"(dividend));
#else
    divisor = hidden(divisor);
#endif
    return divisor;
}

SAMESTEP_INLINE constexpr double opaque(double value) { return std::is_constant_evaluated() ? value : hidden(value); }

}  // namespace detail

/// The number of the floating-point path.
class Float {
public:
    /// A double has the range that Fixed needs a second type for.
    using Wide = Float;

    constexpr Float() = default;
    /// Keeps the value as it is.
    SAMESTEP_INLINE constexpr Float(double value) : value_(value) {}
    /// The nearest double.
    template <std::integral Whole>
    SAMESTEP_INLINE constexpr Float(Whole whole) : value_(static_cast<double>(whole)) {
        // 32-bit x86 converts these in the x87 unit, and may keep the extra bits.
        if constexpr (sizeof(Whole) > 4) value_ = detail::opaque(value_);
    }

    /// The number whose `raw` is this.
    static constexpr Float fromRaw(std::int64_t raw) { return std::bit_cast<double>(raw); }
    /// The largest that is finite.
    static constexpr Float max() { return std::numeric_limits<double>::max(); }

    /// Its IEEE 754 bits.
    SAMESTEP_INLINE constexpr std::int64_t raw() const { return std::bit_cast<std::int64_t>(value_); }
    /// The value as it is.
    SAMESTEP_INLINE constexpr double toDouble() const { return value_; }

    /// The sum, rounded once.
    SAMESTEP_INLINE friend constexpr Float operator+(Float a, Float b) { return detail::opaque(a.value_ + b.value_); }
    /// The difference, rounded once.
    SAMESTEP_INLINE friend constexpr Float operator-(Float a, Float b) { return detail::opaque(a.value_ - b.value_); }
    /// The product, rounded once.
    SAMESTEP_INLINE friend constexpr Float operator*(Float a, Float b) { return detail::opaque(a.value_ * b.value_); }
    /// The quotient, rounded once.
    SAMESTEP_INLINE friend constexpr Float operator/(Float a, Float b) {
        return detail::opaque(a.value_ /
                              (std::is_constant_evaluated() ? b.value_ : detail::hiddenDivisor(b.value_, a.value_)));
    }
    /// Flips the sign.
    SAMESTEP_INLINE constexpr Float operator-() const { return -value_; }
    /// Adds in place.
    SAMESTEP_INLINE constexpr Float& operator+=(Float other) { return *this = *this + other; }
    /// Subtracts in place.
    SAMESTEP_INLINE constexpr Float& operator-=(Float other) { return *this = *this - other; }
    /// Multiplies in place.
    SAMESTEP_INLINE constexpr Float& operator*=(Float other) { return *this = *this * other; }
    /// Divides in place.
    SAMESTEP_INLINE constexpr Float& operator/=(Float other) { return *this = *this / other; }

    // Spelt out because compilers turn a three-way comparison of doubles into branches.
    /// As for doubles.
    SAMESTEP_INLINE friend constexpr bool operator==(Float a, Float b) { return a.value_ == b.value_; }
    /// As for doubles.
    SAMESTEP_INLINE friend constexpr bool operator<(Float a, Float b) { return a.value_ < b.value_; }
    /// As for doubles.
    SAMESTEP_INLINE friend constexpr bool operator<=(Float a, Float b) { return a.value_ <= b.value_; }
    /// As for doubles.
    SAMESTEP_INLINE friend constexpr bool operator>(Float a, Float b) { return a.value_ > b.value_; }
    /// As for doubles.
    SAMESTEP_INLINE friend constexpr bool operator>=(Float a, Float b) { return a.value_ >= b.value_; }

private:
    double value_ = 0;
};

/// The plain product. It lets one template serve both paths.
SAMESTEP_INLINE constexpr Float wideProduct(Float a, Float b) { return a * b; }
/// Changes nothing, since `Float` is its own wide type.
SAMESTEP_INLINE constexpr Float narrow(Float value) { return value; }
/// Changes nothing, since `Float` is its own wide type.
SAMESTEP_INLINE constexpr Float widen(Float value) { return value; }

/// Zero for a negative argument, as on Fixed: the sign of a NaN differs between machines.
SAMESTEP_INLINE Float sqrt(Float value) {
    return value > 0 ? detail::hidden(std::sqrt(detail::hidden(value.toDouble()))) : 0.0;
}

/// `value` times two to the power of `exponent`, which lies within ±1022.
SAMESTEP_INLINE constexpr Float timesPowerOfTwo(Float value, int exponent) {
    return value * Float::fromRaw(std::int64_t{exponent + 1023} << 52);
}
/// The exponent of the largest power of two not above a positive `value`; -1023 for zero.
SAMESTEP_INLINE constexpr int floorLog2(Float value) { return static_cast<int>(value.raw() >> 52 & 0x7ff) - 1023; }
/// For values within ±2^62.
SAMESTEP_INLINE constexpr std::int64_t floorToInt(Float value) {
    const auto truncated = static_cast<std::int64_t>(value.toDouble());
    return truncated - (Float(truncated) > value ? 1 : 0);
}
/// False for an infinity or a NaN.
SAMESTEP_INLINE constexpr bool isFinite(Float value) { return floorLog2(value) != 1024; }

/// While one lives, this thread rounds to nearest and keeps denormals. The library's entry points make their own;
/// a game needs one around its own Float arithmetic if its host changes the mode.
class StrictFloatScope {
public:
    /// Saves the thread's mode, which the destructor puts back.
    StrictFloatScope();
    ~StrictFloatScope();
    StrictFloatScope(const StrictFloatScope&) = delete;
    StrictFloatScope& operator=(const StrictFloatScope&) = delete;

private:
    std::uint64_t hostMode_;
};

}  // namespace samestep
