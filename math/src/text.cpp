// Numbers to and from decimal text. All of it is integer arithmetic: no locale or floating-point mode affects it.
#include <samestep/math.hpp>

#include <ostream>

#include "math/src/natural.hpp"

namespace samestep {
namespace {

constexpr int mantissaBits = 52;
constexpr std::uint64_t hiddenBit = std::uint64_t{1} << mantissaBits;
/// The last bit of a denormal is two to this power.
constexpr int lowestExponent = -1074;

// Convert between powers of two and of ten. Over the exponents of a double, each errs by less than one.
int log2OfPowerOfTen(int exponent) { return exponent * 217706 >> 16; }
int log10OfPowerOfTwo(int exponent) { return exponent * 78913 >> 18; }

/// The bits of the double nearest to `wide * 2^exponent`, ties to even. `wide` has more bits than a double.
std::uint64_t nearestDouble(Natural::Floor wide, int exponent) {
    const int dropped = std::max(63 - std::countl_zero(wide.value) - mantissaBits, lowestExponent - exponent);
    if (dropped > 63) return 0;
    const std::uint64_t tie = std::uint64_t{1} << (dropped - 1), rest = wide.value & (2 * tie - 1);
    const std::uint64_t mantissa = wide.value >> dropped;
    const bool up = rest > tie || (rest == tie && (!wide.exact || mantissa % 2 == 1));
    // The hidden bit, and a carry out of it, add to the exponent's field.
    return (static_cast<std::uint64_t>(exponent + dropped - lowestExponent) << mantissaBits) + mantissa + (up ? 1 : 0);
}

std::optional<Float> toFloat(const detail::Decimal& decimal) {
    // A tie between two doubles has at most 768 digits. Of later ones it only matters whether any is not zero.
    constexpr std::int64_t digitsThatCount = 800;
    if (decimal.point() > 309) return std::nullopt;
    if (decimal.size() == 0 || decimal.point() < -323) return decimal.negative() ? -0.0 : 0.0;

    const std::int64_t count = std::min(decimal.size(), digitsThatCount);
    Natural digits(0);
    for (std::int64_t i = 0; i < count; ++i) digits.multiplyAdd(10, decimal.digit(i));
    const auto tens = static_cast<int>(decimal.point() - count);
    const int exponent = digits.bitWidth() + log2OfPowerOfTen(tens) - 60;
    Natural::Floor wide = digits.scale(-exponent, tens);
    for (std::int64_t i = count; i < decimal.size(); ++i) wide.exact = wide.exact && decimal.digit(i) == 0;

    const std::uint64_t bits = nearestDouble(wide, exponent);
    if (bits > static_cast<std::uint64_t>(Float::max().raw())) return std::nullopt;
    const Float size = std::bit_cast<double>(bits);
    return decimal.negative() ? -size : size;
}

/// `digits * 10^tens`, without an exponent where that is easy to read.
std::string layOut(std::string digits, int tens) {
    const int size = static_cast<int>(digits.size()), point = size + tens;
    if (point < -9 || point > 21)
        return (size > 1 ? digits.insert(1, 1, '.') : digits) + 'e' + std::to_string(point - 1);
    if (tens >= 0) return digits.append(static_cast<std::size_t>(tens), '0');
    if (point <= 0) digits.insert(0, static_cast<std::size_t>(1 - point), '0');
    return digits.insert(static_cast<std::size_t>(std::max(point, 1)), 1, '.');
}

// As in Ulf Adams's Ryu: scale the interval that reads back as the value to whole numbers, then drop digits for as long
// as one of them stays inside.
std::string shortestDecimal(std::uint64_t mantissa, int exponent) {
    const int tens = log10OfPowerOfTwo(exponent) - 2;
    const auto scaled = [&](std::uint64_t quarters) { return Natural(quarters).scale(exponent - 2, -tens); };
    const bool endsCount = mantissa % 2 == 0, nearerBelow = mantissa == hiddenBit && exponent > lowestExponent;
    const Natural::Floor below = scaled(4 * mantissa - (nearerBelow ? 1 : 2)), above = scaled(4 * mantissa + 2);
    std::uint64_t first = below.value + (below.exact && endsCount ? 0 : 1);
    std::uint64_t last = above.value - (above.exact && !endsCount ? 1 : 0);

    auto [digits, exact] = scaled(4 * mantissa);
    int dropped = 0;
    std::uint64_t lastDropped = 0;
    for (; (first + 9) / 10 <= last / 10; ++dropped) {
        first = (first + 9) / 10;
        last /= 10;
        exact = exact && lastDropped == 0;
        lastDropped = digits % 10;
        digits /= 10;
    }
    if (lastDropped > 5 || (lastDropped == 5 && (!exact || digits % 2 == 1))) ++digits;
    return layOut(std::to_string(std::clamp(digits, first, last)), tens + dropped);
}

std::string format(Float value) {
    const std::uint64_t fraction = static_cast<std::uint64_t>(value.raw()) % hiddenBit;
    const int field = floorLog2(value) + 1023;
    std::string text = value.raw() < 0 ? "-" : "";
    if (!isFinite(value)) return fraction == 0 ? text + "inf" : "nan";
    if (field == 0) return text + (fraction == 0 ? "0" : shortestDecimal(fraction, lowestExponent));
    return text + shortestDecimal(hiddenBit + fraction, lowestExponent + field - 1);
}

// Steele and White's method: print digits until the rest is within half a step.
std::string format(Fixed value) {
    constexpr std::uint64_t one = std::uint64_t{2} << Fixed::fractionBits;
    const auto bits = static_cast<std::uint64_t>(value.raw());
    const std::uint64_t steps = value < 0 ? 0 - bits : bits;
    std::string text = value < 0 ? "-" : "";
    text += std::to_string(steps >> Fixed::fractionBits);
    std::uint64_t rest = 2 * steps % one, halfStep = 1;
    if (rest == 0) return text;
    text += '.';
    while (rest > halfStep && one - rest > halfStep) {
        text += static_cast<char>('0' + rest * 10 / one);
        rest = rest * 10 % one;
        halfStep *= 10;
    }
    if (2 * rest > one || (2 * rest == one && text.back() % 2 == 1)) ++text.back();
    return text;
}

}  // namespace

template <Number R>
std::optional<R> parseNumber(std::string_view text) {
    const auto decimal = detail::Decimal::scan(text);
    if (!decimal) return std::nullopt;
    if constexpr (pathOf<R> == NumberPath::Fixed) {
        return decimal->toFixed();
    } else {
        return toFloat(*decimal);
    }
}

template <Number R>
std::string toString(R value) {
    return format(value);
}

template <Number R>
std::ostream& operator<<(std::ostream& out, R value) {
    return out << format(value);
}

template <Number R>
std::ostream& operator<<(std::ostream& out, const Vec3<R>& v) {
    return out << '[' << v.x << ", " << v.y << ", " << v.z << ']';
}

template <Number R>
std::ostream& operator<<(std::ostream& out, const Quat<R>& q) {
    return out << '[' << q.x << ", " << q.y << ", " << q.z << ", " << q.w << ']';
}

#define SAMESTEP_INSTANTIATE(R)                                       \
    template std::optional<R> parseNumber(std::string_view);          \
    template std::string toString(R);                                 \
    template std::ostream& operator<<(std::ostream&, R);              \
    template std::ostream& operator<<(std::ostream&, const Vec3<R>&); \
    template std::ostream& operator<<(std::ostream&, const Quat<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)
#undef SAMESTEP_INSTANTIATE

}  // namespace samestep
