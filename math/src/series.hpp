// What the elementary functions are computed with: Taylor series in a type finer than Fixed, or in Float itself.
#pragma once

#include <samestep/number.hpp>

#include <array>
#include <cstddef>

namespace samestep {

/// Spans ±8 with 60 fraction bits, so that its own rounding errors vanish in the last rounding to Fixed.
class Q60 {
public:
    static constexpr int fractionBits = 60, extraBits = fractionBits - Fixed::fractionBits;

    constexpr Q60() = default;
    constexpr explicit Q60(double constant) : raw_(static_cast<std::int64_t>(constant * 0x1p60)) {}
    static constexpr Q60 fromRaw(std::int64_t raw) {
        Q60 result;
        result.raw_ = raw;
        return result;
    }
    constexpr std::int64_t raw() const { return raw_; }

    friend constexpr Q60 operator+(Q60 a, Q60 b) { return fromRaw(a.raw_ + b.raw_); }
    friend constexpr Q60 operator-(Q60 a, Q60 b) { return fromRaw(a.raw_ - b.raw_); }
    constexpr Q60 operator-() const { return fromRaw(-raw_); }
    friend constexpr Q60 operator*(Q60 a, Q60 b) {
        return fromRaw(static_cast<std::int64_t>(detail::product128(a.raw_, b.raw_) >> fractionBits));
    }
    friend Q60 operator/(Q60 a, Q60 b) {
        return fromRaw((Fixed::Wide{detail::Int128{a.raw_} << fractionBits} / Fixed::fromRaw(b.raw_)).raw());
    }

private:
    std::int64_t raw_ = 0;
};

template <Number R>
using Fine = std::conditional_t<pathOf<R> == NumberPath::Fixed, Q60, Float>;

constexpr Fixed rounded(Q60 value) { return timesPowerOfTwo(Fixed::fromRaw(value.raw()), -Q60::extraBits); }
constexpr Float rounded(Float value) { return value; }

/// Replaces the lowest Fixed, which cannot be negated, and infinities by the nearest finite value, and NaN by zero.
constexpr Fixed sanitized(Fixed value) { return max(value, -Fixed::max()); }
constexpr Float sanitized(Float value) {
    if (isFinite(value)) return value;
    return value > 0 ? Float::max() : value < 0 ? -Float::max() : 0;
}

/// 1 / first!, 1 / (first + stride)!, and so on.
template <class F, std::size_t Terms>
constexpr std::array<F, Terms> inverseFactorials(int first, int stride) {
    std::array<F, Terms> result;
    double factorial = 1;
    for (int i = 0, n = 1; i < static_cast<int>(Terms); ++i) {
        while (n < first + i * stride) factorial *= ++n;
        result[static_cast<std::size_t>(i)] = F(1 / factorial);
    }
    return result;
}

/// 1 / first, 1 / (first + 2), and so on.
template <class F, std::size_t Terms>
constexpr std::array<F, Terms> inverseOddNumbers(std::size_t first) {
    std::array<F, Terms> result;
    for (std::size_t i = 0; i < Terms; ++i) result[i] = F(1.0 / static_cast<double>(2 * i + first));
    return result;
}

/// `mantissa`, which is near 1, times 2^n. It saturates.
inline Fixed saturatedScale(Q60 mantissa, int n) {
    const Fixed bits = Fixed::fromRaw(mantissa.raw());
    const int shift = n - Q60::extraBits;
    return floorLog2(bits) + shift > floorLog2(Fixed::max()) ? Fixed::max() : timesPowerOfTwo(bits, shift);
}
inline Float saturatedScale(Float mantissa, int n) {
    // In two steps, since 2^n itself may be out of range.
    return min(timesPowerOfTwo(timesPowerOfTwo(mantissa, n / 2), n - n / 2), Float::max());
}

/// Evaluates a polynomial whose constant term is the first coefficient.
template <class F, std::size_t Terms>
SAMESTEP_INLINE F polynomial(const std::array<F, Terms>& coefficients, F x) {
    F sum = coefficients.back();
    for (std::size_t i = Terms - 1; i-- > 0;) sum = sum * x + coefficients[i];
    return sum;
}

}  // namespace samestep
