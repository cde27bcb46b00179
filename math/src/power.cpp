// With x = m 2^e and m within a factor of sqrt 2 of 1:  ln x = e ln 2 + 2 atanh((m - 1) / (m + 1)).
// x^y = 2^(y log2 x). The product multiplies the logarithm's error by y, so both paths take it with extra bits.
#include <samestep/game_math.hpp>

#include "math/src/series.hpp"

namespace samestep {
namespace {

constexpr std::int64_t ln2Q60 = 0x0b17217f7d1cf79b, log2eQ60 = 0x171547652b82fe17;
constexpr double rootOfTwo = 1.4142135623730951;

/// A number as the sum of two doubles, the second below the last bit of the first (Dekker, 1971).
struct DoubleDouble {
    Float high, low;

    static DoubleDouble sum(Float a, Float b) {
        const Float total = a + b, fromB = total - a;
        return {total, (a - (total - fromB)) + (b - fromB)};
    }
    /// Into halves of 26 bits, whose products are exact.
    static DoubleDouble split(Float a) {
        const Float stretched = a * Float(0x1p27 + 1), upper = stretched - (stretched - a);
        return {upper, a - upper};
    }

    friend DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
        const DoubleDouble total = sum(a.high, b.high);
        return sum(total.high, total.low + (a.low + b.low));
    }
    friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
        const DoubleDouble x = split(a.high), y = split(b.high);
        const Float product = a.high * b.high;
        const Float lost = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
        return sum(product, lost + (a.high * b.low + a.low * b.high));
    }
};

constexpr DoubleDouble ln2Pair{0.6931471805599453, 2.3190468138462996e-17};
constexpr DoubleDouble log2ePair{1.4426950408889634, 2.0355273740931033e-17};
constexpr DoubleDouble oneThird{0.3333333333333333, 1.850371707708594e-17};

/// ln x = doublings ln 2 + rest.
template <class F>
struct Logarithm {
    int doublings;
    F rest;
};

Logarithm<Q60> logarithmOf(Fixed x) {
    static constexpr auto terms = inverseOddNumbers<Q60, 11>(3);
    constexpr Q60 one(1.0);
    const auto mantissa = [&](int doublings) {
        return Q60::fromRaw(timesPowerOfTwo(x, Q60::extraBits - doublings).raw());
    };
    const int doublings = floorLog2(x) + (mantissa(floorLog2(x)).raw() > Q60(rootOfTwo).raw() ? 1 : 0);
    const Q60 m = mantissa(doublings), twiceS = (m - one + m - one) / (m + one);
    const Q60 square = twiceS * twiceS * Q60(0.25);
    return {doublings, twiceS + twiceS * square * polynomial(terms, square)};
}

Logarithm<DoubleDouble> logarithmOf(Float x) {
    static constexpr auto terms = inverseOddNumbers<Float, 12>(5);
    // Scaled first, so that a denormal has an exponent and the largest number's can be negated.
    const int shift = x < 1 ? 54 : -54;
    const Float normal = timesPowerOfTwo(x, shift), fraction = timesPowerOfTwo(normal, -floorLog2(normal));
    const int carry = fraction > rootOfTwo ? 1 : 0;
    const Float m = timesPowerOfTwo(fraction, -carry);

    const DoubleDouble below = DoubleDouble::sum(m, 1);
    const Float rough = (m - 1) / below.high;
    const DoubleDouble s{rough, (DoubleDouble{m - 1, 0} + DoubleDouble{-rough, 0} * below).high / below.high};
    const DoubleDouble square = s * s;
    const DoubleDouble atanh =
        s + s * square * (oneThird + DoubleDouble{square.high * polynomial(terms, square.high), 0});
    return {floorLog2(normal) - shift + carry, atanh + atanh};
}

Fixed logOfPositive(Fixed x) {
    const auto [doublings, rest] = logarithmOf(x);
    // In the wide type, which has 64 fraction bits: the sum is beyond the range of Q60.
    return narrow(Fixed::Wide{(detail::product128(doublings, ln2Q60) + rest.raw()) << (64 - Q60::fractionBits)});
}

Float logOfPositive(Float x) {
    const auto [doublings, rest] = logarithmOf(x);
    return (DoubleDouble{doublings, 0} * ln2Pair + rest).high;
}

Fixed powerOfPositive(Fixed base, Fixed exponent) {
    using detail::Int128;
    using detail::product128;
    static constexpr auto terms = inverseFactorials<Q60, 15>(0, 1);
    const auto [doublings, rest] = logarithmOf(base);
    // y log2 x with 60 fraction bits.
    const Int128 t = (product128(exponent.raw(), doublings) << Q60::extraBits) +
                     (product128(exponent.raw(), (rest * Q60::fromRaw(log2eQ60)).raw()) >> Fixed::fractionBits);
    const auto n = static_cast<std::int64_t>((t + Q60(0.5).raw()) >> Q60::fractionBits);
    if (n > 31) return Fixed::max();
    if (n < -33) return 0;
    const Q60 fraction = Q60::fromRaw(static_cast<std::int64_t>(t - (Int128{n} << Q60::fractionBits)));
    return saturatedScale(polynomial(terms, fraction * Q60::fromRaw(ln2Q60)), static_cast<int>(n));
}

Float powerOfPositive(Float base, Float exponent) {
    static constexpr auto terms = inverseFactorials<Float, 13>(3, 1);
    const auto [doublings, rest] = logarithmOf(base);
    // Beyond 2^70 every base but 1 saturates, and splitting a far larger number would overflow.
    const DoubleDouble t =
        DoubleDouble{clamp(exponent, -0x1p70, 0x1p70), 0} * (DoubleDouble{doublings, 0} + rest * log2ePair);
    if (t.high > 1025) return Float::max();
    if (t.high < -1076) return 0;
    const auto n = static_cast<int>(floorToInt(t.high + 0.5));
    const DoubleDouble r = (t + DoubleDouble{-n, 0}) * ln2Pair;
    const DoubleDouble higher = r * r * DoubleDouble::sum(0.5, r.high * polynomial(terms, r.high));
    return saturatedScale((DoubleDouble{1, 0} + r + higher).high, n);
}

}  // namespace

template <Number R>
R log(R value) {
    return value > 0 ? logOfPositive(sanitized(value)) : -R::max();
}

template <Number R>
R pow(R base, Same<R> exponent) {
    const R x = sanitized(base), y = sanitized(exponent);
    if (y == 0) return 1;
    if (x == 0) return y > 0 ? R(0) : R::max();
    if (x > 0) return powerOfPositive(x, y);
    // Every double from 2^53 on is even.
    if (floorLog2(abs(y)) >= 53) return powerOfPositive(-x, y);
    if (R(floorToInt(y)) != y) return 0;
    return floorToInt(y) % 2 == 0 ? powerOfPositive(-x, y) : -powerOfPositive(-x, y);
}

template Fixed log(Fixed);
template Float log(Float);
template Fixed pow(Fixed, Fixed);
template Float pow(Float, Float);

}  // namespace samestep
