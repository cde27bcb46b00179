// What the two number types have in common.
#pragma once

#include <samestep/fixed.hpp>
#include <samestep/float.hpp>

#include <concepts>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace samestep {

/// One of the two number paths.
template <class R>
concept Number = std::same_as<R, Fixed> || std::same_as<R, Float>;

/// Keeps an argument out of template deduction, so that a plain `2` will do.
template <class R>
using Same = std::type_identity_t<R>;

/// A number type as a value, for files and flags.
enum class NumberPath : std::uint8_t {
    /// Q32.32 fixed point.
    Fixed,
    /// Strict IEEE doubles.
    Float,
};

/// The value that stands for `R`.
template <Number R>
inline constexpr NumberPath pathOf = std::same_as<R, Fixed> ? NumberPath::Fixed : NumberPath::Float;

/// The nearest `R` to π.
template <Number R>
inline constexpr R pi = R(3.14159265358979323846);

/// The smaller of the two.
template <Number R>
SAMESTEP_INLINE constexpr R min(R a, Same<R> b) {
    // Compared as integers, so that compilers select rather than branch.
    if constexpr (std::same_as<R, Fixed>) return R::fromRaw(b.raw() < a.raw() ? b.raw() : a.raw());
    return b < a ? b : a;
}
/// The larger of the two.
template <Number R>
SAMESTEP_INLINE constexpr R max(R a, Same<R> b) {
    if constexpr (std::same_as<R, Fixed>) return R::fromRaw(a.raw() < b.raw() ? b.raw() : a.raw());
    return a < b ? b : a;
}
/// The nearest number to `value` from `low` to `high`.
template <Number R>
SAMESTEP_INLINE constexpr R clamp(R value, Same<R> low, Same<R> high) {
    return min(max(value, low), high);
}
/// The value without its sign.
SAMESTEP_INLINE constexpr Fixed abs(Fixed value) { return value < 0 ? -value : value; }
/// The value without its sign.
SAMESTEP_INLINE Float abs(Float value) { return std::fabs(value.toDouble()); }
/// Half of `value`, by a shift of its bits or its exponent.
template <Number R>
SAMESTEP_INLINE constexpr R half(R value) {
    return timesPowerOfTwo(value, -1);
}

/// The sine of an angle in radians, with the same bits everywhere.
template <Number R>
R sin(R angle);
/// The cosine of an angle in radians, with the same bits everywhere.
template <Number R>
R cos(R angle);
/// In (-pi, pi]; zero at the origin.
template <Number R>
R atan2(R y, Same<R> x);
/// The argument is clamped to [-1, 1].
template <Number R>
R acos(R cosine);
/// Saturates at `R::max()`.
template <Number R>
R exp(R exponent);

/// The nearest number to a decimal such as "-1.5e3"; nothing if the text is no number or is out of range.
template <Number R>
std::optional<R> parseNumber(std::string_view text);
/// The shortest decimal that `parseNumber` reads back to the same bits.
template <Number R>
std::string toString(R value);
/// Writes what `toString` gives.
template <Number R>
std::ostream& operator<<(std::ostream& out, R value);

/// From libfixmath's `fix16_t` (Q16.16), exactly.
template <Number R = Fixed>
constexpr R fromFix16(std::int32_t raw) {
    if constexpr (pathOf<R> == NumberPath::Fixed) {
        return Fixed::fromRaw(std::int64_t{raw} << 16);
    } else {
        return timesPowerOfTwo(Float(raw), -16);
    }
}
/// The nearest `fix16_t`, saturating.
constexpr std::int32_t toFix16(Fixed value) {
    using Limits = std::numeric_limits<std::int32_t>;
    const Fixed inRange = clamp(value, fromFix16(Limits::min()), fromFix16(Limits::max()));
    return static_cast<std::int32_t>(timesPowerOfTwo(inRange, -16).raw());
}
/// The nearest `fix16_t`, saturating.
constexpr std::int32_t toFix16(Float value) {
    // Scaled first, so that it is rounded only once.
    return toFix16(timesPowerOfTwo(Fixed(timesPowerOfTwo(clamp(value, -32768, 32768), -16).toDouble()), 16));
}

}  // namespace samestep
