// The operations of PlainOps, bit for bit, on Highway's vectors of 128 or 256 bits.
#if defined(SAMESTEP_SIMD_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_SIMD_OPS_INL_H
#undef SAMESTEP_SIMD_OPS_INL_H
#else
#define SAMESTEP_SIMD_OPS_INL_H
#endif

#include "math/src/lanes/plain_ops.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace samestep::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct SimdOps {
    using IntTag = hn::CappedTag<std::int32_t, 8>;
    using LongTag = hn::Repartition<std::int64_t, IntTag>;
    using BitsTag = hn::Repartition<std::uint64_t, IntTag>;
    using RealTag = hn::Rebind<float, IntTag>;
    using QuadTag = hn::Full128<std::int32_t>;

    static constexpr int width = hn::MaxLanes(IntTag());
    using Int = hn::Vec<IntTag>;
    using Real = hn::Vec<RealTag>;
    struct Long {
        hn::Vec<LongTag> even, odd;
    };

    static HWY_INLINE Int set(std::int32_t value) { return hn::Set(IntTag(), value); }
    static HWY_INLINE Int add(Int a, Int b) { return hn::Add(a, b); }
    static HWY_INLINE Int subtract(Int a, Int b) { return hn::Sub(a, b); }
    static HWY_INLINE Int negate(Int a) { return hn::Neg(a); }
    static HWY_INLINE Int min(Int a, Int b) { return hn::Min(a, b); }
    static HWY_INLINE Int max(Int a, Int b) { return hn::Max(a, b); }
    static HWY_INLINE Int less(Int a, Int b) { return hn::VecFromMask(IntTag(), hn::Lt(a, b)); }
    static HWY_INLINE Int select(Int mask, Int yes, Int no) { return hn::IfThenElse(hn::MaskFromVec(mask), yes, no); }
    static HWY_INLINE Int both(Int a, Int b) { return hn::And(a, b); }
    static HWY_INLINE Int either(Int a, Int b) { return hn::Or(a, b); }
    static HWY_INLINE Int invert(Int a) { return hn::Not(a); }
    static HWY_INLINE Int shiftLeft(Int a, Int bits) { return hn::Shl(a, bits); }
    static HWY_INLINE unsigned bits(Int mask) {
        std::uint8_t bytes[8];
        hn::StoreMaskBits(IntTag(), hn::MaskFromVec(mask), bytes);
        return bytes[0];
    }

    static HWY_INLINE Long zeroLong() { return {hn::Zero(LongTag()), hn::Zero(LongTag())}; }
    static HWY_INLINE Long multiply(Int a, Int b) {
#if HWY_ARCH_WASM
        // Highway 1.0.3's signed MulEven zero-extends here.
        const v128_t x = wasm_i32x4_shuffle(a.raw, a.raw, 0, 2, 1, 3), y = wasm_i32x4_shuffle(b.raw, b.raw, 0, 2, 1, 3);
        return {{wasm_i64x2_extmul_low_i32x4(x, y)}, {wasm_i64x2_extmul_high_i32x4(x, y)}};
#else
        return {hn::MulEven(a, b), hn::MulEven(hn::Shuffle2301(a), hn::Shuffle2301(b))};
#endif
    }
    static HWY_INLINE Long add(const Long& a, const Long& b) {
        return {hn::Add(a.even, b.even), hn::Add(a.odd, b.odd)};
    }
    static HWY_INLINE Long subtract(const Long& a, const Long& b) {
        return {hn::Sub(a.even, b.even), hn::Sub(a.odd, b.odd)};
    }
    static HWY_INLINE Long clampUpper(const Long& value, std::int32_t limit) {
        const Int low = hn::BitCast(IntTag(), hn::Set(LongTag(), std::int64_t{-limit} << 32 | 0x80000000));
        const Int high = hn::BitCast(IntTag(), hn::Set(LongTag(), std::int64_t{limit - 1} << 32 | 0x7fffffff));
        return {hn::BitCast(LongTag(), min(max(hn::BitCast(IntTag(), value.even), low), high)),
                hn::BitCast(LongTag(), min(max(hn::BitCast(IntTag(), value.odd), low), high))};
    }
    template <int Bits>
    static HWY_INLINE Int round(const Long& value) {
        const auto half = hn::Set(BitsTag(), std::uint64_t{1} << Bits >> 1);
        const auto even = hn::BitCast(BitsTag(), value.even), odd = hn::BitCast(BitsTag(), value.odd);
        if constexpr (Bits == 0) return take<0>(even, odd);
        return take<Bits>(hn::Sub(hn::Add(even, half), hn::ShiftRight<63>(even)),
                          hn::Sub(hn::Add(odd, half), hn::ShiftRight<63>(odd)));
    }

#if HWY_HAVE_FLOAT64
    // Doubles give a guess that is off by one at most, and the remainder, which fits 32 bits, corrects it.
    template <int Bits>
    static HWY_INLINE Int divide(Int a, Int b) {
        const auto scale = hn::Set(DoubleTag(), static_cast<double>(std::int64_t{1} << Bits));
        const Int guess =
            truncate(hn::Div(hn::Mul(lower(a), scale), lower(b)), hn::Div(hn::Mul(upper(a), scale), upper(b)));
        const Int dividend = Bits < 32 ? hn::ShiftLeft<Bits % 32>(a) : set(0);
        return hn::Add(guess, hn::ShiftRight<31>(hn::Sub(dividend, hn::Mul(guess, b))));
    }
    static HWY_INLINE Int root(const Long& value) {
        const auto even = hn::BitCast(BitsTag(), value.even), odd = hn::BitCast(BitsTag(), value.odd);
        const Int bottom = take<0>(even, odd), high = take<31>(even, odd), low = hn::And(bottom, set(INT32_MAX));
        const auto scale = hn::Set(DoubleTag(), 0x1p31);
        const Int guess = truncate(hn::Sqrt(hn::Add(hn::Mul(lower(high), scale), lower(low))),
                                   hn::Sqrt(hn::Add(hn::Mul(upper(high), scale), upper(low))));
        const Int rest = hn::Sub(bottom, hn::Mul(guess, guess));
        return hn::Sub(hn::Add(guess, hn::ShiftRight<31>(rest)), less(hn::Add(guess, guess), rest));
    }
#else
    template <int Bits>
    static HWY_INLINE Int divide(Int a, Int b) {
        std::int32_t x[width], y[width];
        hn::StoreU(a, IntTag(), x);
        hn::StoreU(b, IntTag(), y);
        for (int i = 0; i < width; ++i) x[i] = PlainOps::divide<Bits>(x[i], y[i]);
        return load(x);
    }
    static HWY_INLINE Int root(const Long& value) {
        std::int64_t even[width / 2], odd[width / 2];
        std::int32_t roots[width];
        hn::StoreU(value.even, LongTag(), even);
        hn::StoreU(value.odd, LongTag(), odd);
        for (int i = 0; i < width; ++i) roots[i] = PlainOps::root(i % 2 == 0 ? even[i / 2] : odd[i / 2]);
        return load(roots);
    }
#endif

    static HWY_INLINE Real set(float value) { return hn::Set(RealTag(), value); }
    static HWY_INLINE Real add(Real a, Real b) { return hn::Add(a, b); }
    static HWY_INLINE Real subtract(Real a, Real b) { return hn::Sub(a, b); }
    static HWY_INLINE Real multiply(Real a, Real b) { return hn::Mul(a, b); }
    static HWY_INLINE Real negate(Real a) { return hn::Neg(a); }
#if HWY_ARCH_X86
    // These two instructions are defined as a comparison and a selection. Those of other machines treat zeros apart.
    static HWY_INLINE Real min(Real a, Real b) { return hn::Min(a, b); }
    static HWY_INLINE Real max(Real a, Real b) { return hn::Max(a, b); }
#else
    static HWY_INLINE Real min(Real a, Real b) { return hn::IfThenElse(hn::Lt(a, b), a, b); }
    static HWY_INLINE Real max(Real a, Real b) { return hn::IfThenElse(hn::Lt(b, a), a, b); }
#endif
    static HWY_INLINE Int less(Real a, Real b) { return asInt(hn::VecFromMask(RealTag(), hn::Lt(a, b))); }
    static HWY_INLINE Real select(Int mask, Real yes, Real no) {
        return hn::IfThenElse(hn::MaskFromVec(asReal(mask)), yes, no);
    }
    static HWY_INLINE Real root(Real value) { return hn::Sqrt(value); }
    static HWY_INLINE Real toReal(Int value) { return hn::ConvertTo(RealTag(), value); }
    static HWY_INLINE Real asReal(Int bits) { return hn::BitCast(RealTag(), bits); }
    static HWY_INLINE Int asInt(Real value) { return hn::BitCast(IntTag(), value); }

    static HWY_INLINE Int load(const std::int32_t* words) { return hn::LoadU(IntTag(), words); }
    static HWY_INLINE Real load(const float* words) { return hn::LoadU(RealTag(), words); }
    static HWY_INLINE void store(Int value, std::int32_t* to) { hn::StoreU(value, IntTag(), to); }
    static HWY_INLINE void store(Real value, float* to) { hn::StoreU(value, RealTag(), to); }
    static HWY_INLINE void loadQuads(const void* const* from, Int* words) {
        const Int rows[4] = {loadRow(from), loadRow(from + 1), loadRow(from + 2), loadRow(from + 3)};
        transpose(rows, words);
    }
    static HWY_INLINE void storeQuads(const Int* words, void* const* to) {
        Int rows[4];
        transpose(words, rows);
        storeRow(rows[0], to);
        storeRow(rows[1], to + 1);
        storeRow(rows[2], to + 2);
        storeRow(rows[3], to + 3);
    }

private:
    /// The 32 bits from bit `Bits` up, of each 64.
    template <int Bits>
    static HWY_INLINE Int take(hn::Vec<BitsTag> even, hn::Vec<BitsTag> odd) {
        if constexpr (Bits > 32) {
            return hn::ShiftRight<Bits - 32>(take<32>(even, odd));
        } else {
            if constexpr (Bits > 0) even = hn::ShiftRight<Bits>(even);
            if constexpr (Bits < 32) odd = hn::ShiftLeft<32 - Bits>(odd);
            return asInt(hn::OddEven(hn::BitCast(RealTag(), odd), hn::BitCast(RealTag(), even)));
        }
    }

#if HWY_HAVE_FLOAT64
    using DoubleTag = hn::Repartition<double, IntTag>;
    using HalfTag = hn::Half<IntTag>;
    static HWY_INLINE hn::Vec<DoubleTag> lower(Int a) {
        return hn::PromoteTo(DoubleTag(), hn::LowerHalf(HalfTag(), a));
    }
    static HWY_INLINE hn::Vec<DoubleTag> upper(Int a) {
        return hn::PromoteTo(DoubleTag(), hn::UpperHalf(HalfTag(), a));
    }
    static HWY_INLINE Int truncate(hn::Vec<DoubleTag> low, hn::Vec<DoubleTag> high) {
        return hn::Combine(IntTag(), hn::DemoteTo(HalfTag(), high), hn::DemoteTo(HalfTag(), low));
    }
#endif

    /// Within each 128 bits.
    static HWY_INLINE void transpose(const Int* in, Int* out) {
        const auto a = hn::BitCast(LongTag(), hn::InterleaveLower(IntTag(), in[0], in[1]));
        const auto b = hn::BitCast(LongTag(), hn::InterleaveLower(IntTag(), in[2], in[3]));
        const auto c = hn::BitCast(LongTag(), hn::InterleaveUpper(IntTag(), in[0], in[1]));
        const auto d = hn::BitCast(LongTag(), hn::InterleaveUpper(IntTag(), in[2], in[3]));
        out[0] = hn::BitCast(IntTag(), hn::InterleaveLower(LongTag(), a, b));
        out[1] = hn::BitCast(IntTag(), hn::InterleaveUpper(LongTag(), a, b));
        out[2] = hn::BitCast(IntTag(), hn::InterleaveLower(LongTag(), c, d));
        out[3] = hn::BitCast(IntTag(), hn::InterleaveUpper(LongTag(), c, d));
    }

    // Quads move as bytes, which may alias both floats and integers.
    using ByteTag = hn::Full128<std::uint8_t>;
    static HWY_INLINE hn::Vec<QuadTag> loadQuad(const void* from) {
        return hn::BitCast(QuadTag(), hn::LoadU(ByteTag(), static_cast<const std::uint8_t*>(from)));
    }
    static HWY_INLINE void storeQuad(hn::Vec<QuadTag> quad, void* to) {
        hn::StoreU(hn::BitCast(ByteTag(), quad), ByteTag(), static_cast<std::uint8_t*>(to));
    }
#if HWY_MAX_BYTES > 16
    static HWY_INLINE Int loadRow(const void* const* from) {
        return hn::Combine(IntTag(), loadQuad(from[4]), loadQuad(from[0]));
    }
    static HWY_INLINE void storeRow(Int row, void* const* to) {
        storeQuad(hn::LowerHalf(QuadTag(), row), to[0]);
        storeQuad(hn::UpperHalf(QuadTag(), row), to[4]);
    }
#else
    static HWY_INLINE Int loadRow(const void* const* from) { return loadQuad(from[0]); }
    static HWY_INLINE void storeRow(Int row, void* const* to) { storeQuad(row, to[0]); }
#endif
};

}  // namespace samestep::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
