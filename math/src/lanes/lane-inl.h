// Numbers in lanes, one source for both number paths.
//
// A lane carries its fraction bits in its type. Lane<F> * Lane<G> is an exact Wide<F + G>, sums of those stay wide,
// and turning one back into a Lane rounds once. On the float path the same types hold a float and the bits mean
// nothing.
#if defined(SAMESTEP_LANE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_LANE_INL_H
#undef SAMESTEP_LANE_INL_H
#else
#define SAMESTEP_LANE_INL_H
#endif

#include "math/src/lanes/word.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace samestep::lanes::HWY_NAMESPACE {

/// A number path on one set of operations: PlainOps or SimdOps.
template <Number Scalar, class Operations>
struct Policy {
    using R = Scalar;
    using Ops = Operations;
    static constexpr bool isFixed = std::same_as<R, Fixed>;
    static constexpr int width = Ops::width;
    using Raw = std::conditional_t<isFixed, typename Ops::Int, typename Ops::Real>;
    using WideRaw = std::conditional_t<isFixed, typename Ops::Long, typename Ops::Real>;
};

template <class P>
struct Mask {
    typename P::Ops::Int raw;
};

/// Whole numbers, on either path: exponents, counts and flags.
template <class P>
struct Whole {
    typename P::Ops::Int raw;

    static HWY_INLINE Whole of(std::int32_t value) { return {P::Ops::set(value)}; }
};

template <class P, int F>
struct Wide {
    typename P::WideRaw raw;

    static HWY_INLINE Wide zero() {
        if constexpr (P::isFixed)
            return {P::Ops::zeroLong()};
        else
            return {P::Ops::set(0.0F)};
    }
};

template <class P, int F>
struct Lane {
    typename P::Raw raw;

    Lane() = default;
    HWY_INLINE explicit Lane(typename P::Raw bits) : raw(bits) {}
    template <int G>
    HWY_INLINE Lane(const Wide<P, G>& wide) {
        if constexpr (P::isFixed)
            raw = P::Ops::template round<G - F>(wide.raw);
        else
            raw = wide.raw;
    }

    static HWY_INLINE Lane ofWord(Word<typename P::R> word) { return Lane(P::Ops::set(word)); }
    /// One for each lane.
    static HWY_INLINE Lane ofWords(const Word<typename P::R>* words) { return Lane(P::Ops::load(words)); }
    static HWY_INLINE Lane of(double constant) {
        if constexpr (P::isFixed)
            return ofWord(toWord(Fixed(constant), F));
        else
            return ofWord(static_cast<float>(constant));
    }
    static HWY_INLINE Lane zero() { return ofWord(0); }
    static HWY_INLINE Lane ofBits(Whole<P> bits) {
        if constexpr (P::isFixed)
            return Lane(bits.raw);
        else
            return Lane(P::Ops::asReal(bits.raw));
    }
    /// For exponents from -F to 30 - F.
    static HWY_INLINE Lane powerOfTwo(Whole<P> exponent) {
        using Ops = typename P::Ops;
        if constexpr (P::isFixed)
            return Lane(Ops::shiftLeft(Ops::set(1), Ops::add(exponent.raw, Ops::set(F))));
        else
            return ofBits({Ops::shiftLeft(Ops::add(exponent.raw, Ops::set(127)), Ops::set(23))});
    }

    HWY_INLINE Whole<P> bits() const {
        if constexpr (P::isFixed)
            return {raw};
        else
            return {P::Ops::asInt(raw)};
    }
    HWY_INLINE Lane& operator+=(Lane other) { return *this = Lane(P::Ops::add(raw, other.raw)); }
    HWY_INLINE Lane& operator-=(Lane other) { return *this = Lane(P::Ops::subtract(raw, other.raw)); }
};

template <class P>
HWY_INLINE Mask<P> operator&(Mask<P> a, Mask<P> b) {
    return {P::Ops::both(a.raw, b.raw)};
}
template <class P>
HWY_INLINE Mask<P> operator|(Mask<P> a, Mask<P> b) {
    return {P::Ops::either(a.raw, b.raw)};
}
template <class P>
HWY_INLINE Mask<P> operator!(Mask<P> a) {
    return {P::Ops::invert(a.raw)};
}
/// The one place where lanes meet. Use it only to skip work that would change no lane.
template <class P>
HWY_INLINE bool any(Mask<P> mask) {
    return P::Ops::bits(mask.raw) != 0;
}

template <class P>
HWY_INLINE Whole<P> operator+(Whole<P> a, Whole<P> b) {
    return {P::Ops::add(a.raw, b.raw)};
}
template <class P>
HWY_INLINE Whole<P> operator-(Whole<P> a, Whole<P> b) {
    return {P::Ops::subtract(a.raw, b.raw)};
}
template <class P>
HWY_INLINE Whole<P> operator-(Whole<P> a) {
    return {P::Ops::negate(a.raw)};
}
template <class P>
HWY_INLINE Whole<P> min(Whole<P> a, std::int32_t b) {
    return {P::Ops::min(a.raw, P::Ops::set(b))};
}
template <class P>
HWY_INLINE Mask<P> operator>(Whole<P> a, std::int32_t b) {
    return {P::Ops::less(P::Ops::set(b), a.raw)};
}
template <class P>
HWY_INLINE Mask<P> hasFlag(Whole<P> flags, std::int32_t flag) {
    return Whole<P>{P::Ops::both(flags.raw, P::Ops::set(flag))} > 0;
}

template <class P, int F>
HWY_INLINE Lane<P, F> operator+(Lane<P, F> a, Lane<P, F> b) {
    return a += b;
}
template <class P, int F>
HWY_INLINE Lane<P, F> operator-(Lane<P, F> a, Lane<P, F> b) {
    return a -= b;
}
template <class P, int F>
HWY_INLINE Lane<P, F> operator-(Lane<P, F> a) {
    return Lane<P, F>(P::Ops::negate(a.raw));
}
template <class P, int F>
HWY_INLINE Mask<P> operator<(Lane<P, F> a, Lane<P, F> b) {
    return {P::Ops::less(a.raw, b.raw)};
}
template <class P, int F>
HWY_INLINE Mask<P> operator>(Lane<P, F> a, Lane<P, F> b) {
    return b < a;
}
template <class P, int F>
HWY_INLINE Mask<P> isPositive(Lane<P, F> a) {
    return a > Lane<P, F>::zero();
}
template <class P, int F>
HWY_INLINE Mask<P> isNegative(Lane<P, F> a) {
    return a < Lane<P, F>::zero();
}
template <class P, int F>
HWY_INLINE Lane<P, F> min(Lane<P, F> a, Lane<P, F> b) {
    return Lane<P, F>(P::Ops::min(a.raw, b.raw));
}
template <class P, int F>
HWY_INLINE Lane<P, F> max(Lane<P, F> a, Lane<P, F> b) {
    return Lane<P, F>(P::Ops::max(a.raw, b.raw));
}
template <class P, int F>
HWY_INLINE Lane<P, F> abs(Lane<P, F> a) {
    return max(a, -a);
}
template <class P, int F>
HWY_INLINE Lane<P, F> within(Lane<P, F> a, Lane<P, F> limit) {
    return max(min(a, limit), -limit);
}
template <class P, int F>
HWY_INLINE Lane<P, F> select(Mask<P> mask, Lane<P, F> yes, Lane<P, F> no) {
    return Lane<P, F>(P::Ops::select(mask.raw, yes.raw, no.raw));
}
/// Zero where the mask is not set.
template <class P, int F>
HWY_INLINE Lane<P, F> onlyIf(Mask<P> mask, Lane<P, F> value) {
    return Lane<P, F>::ofBits({P::Ops::both(mask.raw, value.bits().raw)});
}

template <class P, int F, int G>
HWY_INLINE Wide<P, F + G> operator*(Lane<P, F> a, Lane<P, G> b) {
    return {P::Ops::multiply(a.raw, b.raw)};
}
template <class P, int F>
HWY_INLINE Wide<P, F> operator+(const Wide<P, F>& a, const Wide<P, F>& b) {
    return {P::Ops::add(a.raw, b.raw)};
}
template <class P, int F>
HWY_INLINE Wide<P, F> operator-(const Wide<P, F>& a, const Wide<P, F>& b) {
    return {P::Ops::subtract(a.raw, b.raw)};
}

/// The same number with G fraction bits.
template <int G, class P, int F>
HWY_INLINE Lane<P, G> convert(Lane<P, F> value) {
    if constexpr (!P::isFixed || G == F)
        return Lane<P, G>(value.raw);
    else if constexpr (G > F)
        return Lane<P, G>(P::Ops::shiftLeft(value.raw, P::Ops::set(G - F)));
    else
        return value * Lane<P, 0>::of(1);
}

/// The smallest number that it is safe to divide by.
template <class P, int F>
HWY_INLINE Lane<P, F> tiny() {
    if constexpr (P::isFixed)
        return Lane<P, F>::ofWord(1);
    else
        return Lane<P, F>::ofWord(0x1p-40F);
}

/// A quotient with H fraction bits, rounded down, for a >= 0 and b > 0.
template <int H, class P, int F, int G>
HWY_INLINE Lane<P, H> divide(Lane<P, F> a, Lane<P, G> b) {
    if constexpr (P::isFixed)
        return Lane<P, H>(P::Ops::template divide<H + G - F>(a.raw, b.raw));
    else
        return Lane<P, H>(a.raw / b.raw);
}

template <int H, class P, int F, int G>
HWY_INLINE Lane<P, H> signedDivide(Lane<P, F> a, Lane<P, G> b) {
    const Lane<P, H> size = divide<H>(abs(a), b);
    return select(isNegative(a), -size, size);
}

/// For values within ±2^22. On the float path a tie goes to the even neighbour.
template <class P, int F>
HWY_INLINE Lane<P, 0> nearestWhole(Lane<P, F> value) {
    if constexpr (P::isFixed)
        return convert<0>(value);
    else
        return convert<0>((value + Lane<P, F>::ofWord(0x1.8p23F)) - Lane<P, F>::ofWord(0x1.8p23F));
}

/// atan2(y, x) for x >= 0, to 3e-8 (Abramowitz and Stegun, 4.4.49).
template <class P>
Lane<P, 30> angleOf(Lane<P, 30> y, Lane<P, 30> x) {
    using Fine = Lane<P, 30>;
    const Fine height = abs(y), tangent = divide<30>(min(height, x), max(max(height, x), tiny<P, 30>())),
               square = tangent * tangent;
    Fine sum = Fine::of(0.0028662257);
    sum = Fine::of(-0.0161657367) + Fine(sum * square);
    sum = Fine::of(0.0429096138) + Fine(sum * square);
    sum = Fine::of(-0.0752896400) + Fine(sum * square);
    sum = Fine::of(0.1065626393) + Fine(sum * square);
    sum = Fine::of(-0.1420889944) + Fine(sum * square);
    sum = Fine::of(0.1999355085) + Fine(sum * square);
    sum = Fine::of(-0.3333314528) + Fine(sum * square);
    const Fine flat = tangent * (Fine::of(1) + Fine(sum * square));
    const Fine angle = select(x < height, Fine::of(1.5707963267948966) - flat, flat);
    return select(isNegative(y), -angle, angle);
}

/// For a sum of squares of words below 2^30 in all.
template <class P, int F>
HWY_INLINE Lane<P, F / 2> sqrt(const Wide<P, F>& value) {
    static_assert(F % 2 == 0);
    return Lane<P, F / 2>(P::Ops::root(value.raw));
}

/// On the fixed path, holds a word within ±2^Bits so that what follows cannot wrap. Floats need no such help.
template <int Bits, class P, int F>
HWY_INLINE Lane<P, F> saturated(Lane<P, F> value) {
    if constexpr (P::isFixed)
        return within(value, Lane<P, F>::ofWord(1 << Bits));
    else
        return value;
}
/// The same for a word that is not negative.
template <int Bits, class P, int F>
HWY_INLINE Lane<P, F> capped(Lane<P, F> value) {
    if constexpr (P::isFixed)
        return min(value, Lane<P, F>::ofWord(1 << Bits));
    else
        return value;
}
/// The same for a product that may not fit a word at all.
template <int Bits, int G, class P, int F>
HWY_INLINE Lane<P, G> saturatedTo(const Wide<P, F>& value) {
    static_assert(Bits + F - G >= 38, "the bound would be too rough");
    if constexpr (P::isFixed)
        return Wide<P, F>{P::Ops::clampUpper(value.raw, 1 << (Bits + F - G - 32))};
    else
        return value;
}

/// A number fit to become state. A float that is nearly zero becomes +0: the sign of a zero depends on which work a
/// batch skipped, and denormals are slow. A huge one, as in a crush, is held to what a stored state may have.
template <class P, int F>
HWY_INLINE Lane<P, F> flushedToZero(Lane<P, F> value) {
    if constexpr (P::isFixed)
        return value;
    else
        return onlyIf(abs(value) > tiny<P, F>(), within(value, Lane<P, F>::of(1 << 30)));
}

}  // namespace samestep::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
