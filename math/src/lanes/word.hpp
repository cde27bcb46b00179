// Words: the 32-bit numbers that lanes are made of, as scalar code stores and converts them.
#pragma once

#include <samestep/vector.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace samestep {

/// On the fixed path a word's fraction bits are known from where it is stored. The float path has no use for them.
template <Number R>
using Word = std::conditional_t<std::same_as<R, Fixed>, std::int32_t, float>;

/// Lanes load four words from each record at a time.
template <Number R>
using Quad = std::array<Word<R>, 4>;

template <Number R>
using Triple = std::array<Word<R>, 3>;

/// Saturates.
SAMESTEP_INLINE constexpr std::int32_t toWord(Fixed value, int fractionBits) {
    const std::int64_t raw = timesPowerOfTwo(value, fractionBits - Fixed::fractionBits).raw();
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(raw, -INT32_MAX, INT32_MAX));
}
SAMESTEP_INLINE constexpr float toWord(Float value, int /*fractionBits*/) {
    return static_cast<float>(value.toDouble());
}

SAMESTEP_INLINE constexpr Fixed fromWord(std::int32_t word, int fractionBits) {
    return timesPowerOfTwo(Fixed::fromRaw(word), Fixed::fractionBits - fractionBits);
}
SAMESTEP_INLINE constexpr Float fromWord(float word, int /*fractionBits*/) { return static_cast<double>(word); }

template <Number R>
SAMESTEP_INLINE Triple<R> toWords(const Vec3<R>& v, int fractionBits) {
    return {toWord(v.x, fractionBits), toWord(v.y, fractionBits), toWord(v.z, fractionBits)};
}
template <class W>
SAMESTEP_INLINE auto fromWords(const std::array<W, 3>& words, int fractionBits) {
    return Vec3<decltype(fromWord(W{}, 0))>{fromWord(words[0], fractionBits), fromWord(words[1], fractionBits),
                                            fromWord(words[2], fractionBits)};
}

/// Rotations have 30 fraction bits.
template <Number R>
SAMESTEP_INLINE Quad<R> toWords(const Quat<R>& q) {
    return {toWord(q.x, 30), toWord(q.y, 30), toWord(q.z, 30), toWord(q.w, 30)};
}
template <class W>
SAMESTEP_INLINE auto fromWords(const std::array<W, 4>& words) {
    return Quat<decltype(fromWord(W{}, 0))>{fromWord(words[0], 30), fromWord(words[1], 30), fromWord(words[2], 30),
                                            fromWord(words[3], 30)};
}

template <Number R>
SAMESTEP_INLINE Vec3<R> timesPowerOfTwo(const Vec3<R>& v, int exponent) {
    return {timesPowerOfTwo(v.x, exponent), timesPowerOfTwo(v.y, exponent), timesPowerOfTwo(v.z, exponent)};
}

}  // namespace samestep
