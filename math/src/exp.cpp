// exp x = 2^n exp r, with n the nearest whole number to x / ln 2.
#include <samestep/number.hpp>

#include "math/src/series.hpp"

namespace samestep {
namespace {

/// ln 2 in two parts. The first has 32 bits, so its product with n is exact on both paths.
constexpr double ln2Head = 0x1.62e42feep-1, ln2Tail = 0x1.a39ef35793c76p-33;

template <Number R>
int nearestDoublings(R exponent) {
    return static_cast<int>(floorToInt(exponent * R(1.44269504088896340736) + R(0.5)));
}

/// exp(head - tail), for an argument within ±ln 2 / 2.
template <class F>
F expNearZero(F head, F tail) {
    static constexpr auto terms = inverseFactorials<F, 13>(2, 1);
    const F r = head - tail;
    return F(1.0) + (head + (r * r * polynomial(terms, r) - tail));
}

Fixed saturatingExp(Fixed exponent) {
    if (exponent > 22) return Fixed::max();
    if (exponent < -23) return 0;
    const int n = nearestDoublings(exponent);
    const Q60 head = Q60::fromRaw((exponent - Fixed(ln2Head) * n).raw() << Q60::extraBits);
    return saturatedScale(expNearZero(head, Q60::fromRaw(Q60(ln2Tail).raw() * n)), n);
}

Float saturatingExp(Float exponent) {
    if (exponent > 710) return Float::max();
    if (exponent < -746) return 0;
    const int n = nearestDoublings(exponent);
    return saturatedScale(expNearZero(exponent - Float(ln2Head) * n, Float(ln2Tail) * n), n);
}

}  // namespace

template <Number R>
R exp(R exponent) {
    return saturatingExp(sanitized(exponent));
}

template Fixed exp(Fixed);
template Float exp(Float);

}  // namespace samestep
