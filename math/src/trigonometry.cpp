#include <samestep/game_math.hpp>

#include "math/src/series.hpp"

namespace samestep {
namespace {

using detail::Int128;
using detail::product128;

/// 2 / pi, after 64 zeros, as far as the largest double needs it.
constexpr std::uint64_t twoOverPi[] = {0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
                                       0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
                                       0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
                                       0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
                                       0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
constexpr std::int64_t halfPiQ62 = 0x6487ed5110b4611a;
/// atan(k / 8).
constexpr double atanOfEighths[] = {0.0,
                                    0.12435499454676144,
                                    0.24497866312686414,
                                    0.35877067027057225,
                                    0.4636476090008061,
                                    0.5585993153435624,
                                    0.6435011087932844,
                                    0.7188299996216245,
                                    0.7853981633974483};

/// The 62 bits of 2 / pi that end at the `last`th place after the point.
constexpr std::int64_t windowOfTwoOverPi(int last) {
    const int first = last + 64 - 62, word = first / 64, bit = first % 64;
    return static_cast<std::int64_t>((twoOverPi[word] << bit | twoOverPi[word + 1] >> 1 >> (63 - bit)) >> 2);
}

struct QuarterTurns {
    /// The nearest whole number of quarter turns, modulo 4.
    unsigned whole;
    /// The remainder, within ±1/2 of a quarter turn, with 122 fraction bits.
    Int128 rest;
};

// Payne and Hanek's reduction of `mantissa * 2^exponent`: earlier bits of 2 / pi only add whole turns, and later ones
// are too small to count.
SAMESTEP_INLINE QuarterTurns quarterTurns(std::int64_t mantissa, int exponent) {
    constexpr std::uint64_t low62 = (std::uint64_t{1} << 62) - 1;
    const Int128 low = product128(mantissa, windowOfTwoOverPi(exponent + 184));
    const Int128 middle = product128(mantissa, windowOfTwoOverPi(exponent + 122)) + (low >> 62);
    const auto high =
        static_cast<std::uint64_t>(product128(mantissa, windowOfTwoOverPi(exponent + 60)) + (middle >> 62));
    const Int128 rest = (Int128{static_cast<std::int64_t>(high << 4) >> 4} << 62) +
                        static_cast<std::int64_t>(static_cast<std::uint64_t>(middle) & low62);
    return {static_cast<unsigned>((high + (std::uint64_t{1} << 59)) >> 60 & 3), rest};
}

/// An angle as `quarters * pi / 2 + head + tail`, with `head` within ±pi / 4 and `tail` below its last bit.
template <class F>
struct ReducedAngle {
    unsigned quarters;
    F head, tail;
};

ReducedAngle<Q60> reduced(Fixed angle) {
    const auto [whole, rest] = quarterTurns(angle.raw(), -Fixed::fractionBits);
    return {whole, Q60::fromRaw(static_cast<std::int64_t>(rest >> 62)) * Q60::fromRaw(halfPiQ62 >> 2), {}};
}

ReducedAngle<Float> reduced(Float angle) {
    if (angle <= half(half(pi<Float>))) return {0, angle, 0};
    constexpr std::int64_t hiddenBit = std::int64_t{1} << 52;
    const std::int64_t mantissa = (angle.raw() & (hiddenBit - 1)) | hiddenBit;
    const auto [whole, rest] = quarterTurns(mantissa, floorLog2(angle) - 52);

    // No double lies within 2^-62 of a multiple of pi / 2, so `rest` always has 60 significant bits.
    const int excess =
        3 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>((rest < 0 ? -rest : rest) >> 64)));
    const auto radians =
        static_cast<std::int64_t>(product128(static_cast<std::int64_t>(rest >> excess), halfPiQ62) >> 62);
    const Float head = radians;
    const Float tail = radians - floorToInt(head);
    return {whole, timesPowerOfTwo(head, excess - 122), timesPowerOfTwo(tail, excess - 122)};
}

/// The sine of `angle`, which is not negative, plus `quarterShift` quarter turns.
template <Number R>
Fine<R> shiftedSine(R angle, unsigned quarterShift) {
    using F = Fine<R>;
    constexpr std::size_t terms = pathOf<R> == NumberPath::Fixed ? 6 : 8;
    static constexpr auto sineTerms = inverseFactorials<F, terms>(3, 2);
    static constexpr auto cosineTerms = inverseFactorials<F, terms>(4, 2);
    static constexpr F one(1.0), oneHalf(0.5);

    const auto [quarters, x, tail] = reduced(angle);
    const unsigned quadrant = quarters + quarterShift;
    const F square = x * x, halfSquare = square * oneHalf, roughCosine = one - halfSquare;
    F value;
    if (quadrant % 2 == 0) {
        value = x + (tail * roughCosine - x * square * polynomial(sineTerms, -square));
    } else {
        const F roundedAway = one - roughCosine - halfSquare;
        value = roughCosine + (roundedAway + (square * square * polynomial(cosineTerms, -square) - x * tail));
    }
    return quadrant % 4 < 2 ? value : -value;
}

Fixed quotient(Q60 a, Q60 b) { return Fixed::fromRaw(a.raw()) / Fixed::fromRaw(b.raw()); }
Float quotient(Float a, Float b) { return a / b; }

Q60 ratio(Fixed small, Fixed large) { return Q60::fromRaw(small.raw()) / Q60::fromRaw(large.raw()); }
Float ratio(Float small, Float large) { return small / large; }

/// For 0 <= small <= large. With t = small / large, and c = t rounded down to eighths:
/// atan t = atan c + atan((t - c) / (1 + t c)).
template <Number R>
Fine<R> atanInFirstOctant(R small, R large) {
    using F = Fine<R>;
    static constexpr auto terms = inverseOddNumbers<F, (pathOf<R> == NumberPath::Fixed ? 5 : 8)>(3);
    static constexpr auto steps = [] {
        std::array<std::array<F, 2>, std::size(atanOfEighths)> result;
        for (std::size_t k = 0; k < result.size(); ++k)
            result[k] = {F(static_cast<double>(k) / 8), F(atanOfEighths[k])};
        return result;
    }();

    const F t = ratio(small, large);
    const auto [c, atanC] = steps[static_cast<std::size_t>(floorToInt(timesPowerOfTwo(rounded(t), 3)))];
    const F u = (t - c) / (F(1.0) + t * c);
    const F square = u * u;
    return atanC + (u - u * square * polynomial(terms, -square));
}

}  // namespace

template <Number R>
R sin(R angle) {
    return rounded(shiftedSine(abs(sanitized(angle)), angle < 0 ? 2 : 0));
}

template <Number R>
R cos(R angle) {
    return rounded(shiftedSine(abs(sanitized(angle)), 1));
}

template <Number R>
R tan(R angle) {
    const R size = abs(sanitized(angle));
    const R tangent = quotient(shiftedSine(size, 0), shiftedSine(size, 1));
    return angle < 0 ? -tangent : tangent;
}

template <Number R>
R wrapAngle(R angle) {
    using F = Fine<R>;
    const R size = abs(sanitized(angle));
    if (size <= pi<R>) return sanitized(angle);
    const auto [quarters, head, tail] = reduced(size);
    constexpr F halfTurn(3.14159265358979323846), quarterTurn(1.57079632679489661923);
    const F starts[] = {F(0.0), quarterTurn, head.raw() > 0 ? -halfTurn : halfTurn, -quarterTurn};
    const R wrapped = rounded(starts[quarters] + (head + tail));
    return angle < 0 ? -wrapped : wrapped;
}

template <Number R>
R atan2(R y, Same<R> x) {
    using F = Fine<R>;
    constexpr F halfTurn(3.14159265358979323846), quarterTurn(1.57079632679489661923);
    const R rise = abs(sanitized(y)), run = abs(sanitized(x));
    if (rise == 0 && run == 0) return 0;
    F angle = rise > run ? quarterTurn - atanInFirstOctant(run, rise) : atanInFirstOctant(rise, run);
    if (x < 0) angle = halfTurn - angle;
    return rounded(y < 0 ? -angle : angle);
}

template <Number R>
R acos(R cosine) {
    const R x = clamp(sanitized(cosine), -1, 1);
    return atan2(sqrt(wideProduct(1 - x, 1 + x)), x);
}

template <Number R>
R asin(R sine) {
    const R y = clamp(sanitized(sine), -1, 1);
    return atan2(y, sqrt(wideProduct(1 - y, 1 + y)));
}

template Fixed tan(Fixed);
template Float tan(Float);
template Fixed asin(Fixed);
template Float asin(Float);
template Fixed wrapAngle(Fixed);
template Float wrapAngle(Float);
template Fixed sin(Fixed);
template Float sin(Float);
template Fixed cos(Fixed);
template Float cos(Float);
template Fixed atan2(Fixed, Fixed);
template Float atan2(Float, Float);
template Fixed acos(Fixed);
template Float acos(Float);

}  // namespace samestep
