// Directions and ratios that keep their precision at any scale, which plain products on Fixed do not.
#pragma once

#include <samestep/vector.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace samestep::solver {

template <Number R>
using Wide = typename R::Wide;

template <Number R>
SAMESTEP_INLINE constexpr Wide<R> squared(R value) {
    return wideProduct(value, value);
}
template <Number R>
SAMESTEP_INLINE constexpr Wide<R> squared(const Vec3<R>& v) {
    return wideDot(v, v);
}

/// `size`, negated if `sign` is negative.
template <Number R>
SAMESTEP_INLINE constexpr R withSignOf(R sign, Same<R> size) {
    return sign < 0 ? -size : size;
}

template <Number R>
SAMESTEP_INLINE constexpr Vec3<R> alongAxis(int axis, R length) {
    return {axis == 0 ? length : R{}, axis == 1 ? length : R{}, axis == 2 ? length : R{}};
}

template <Number R>
SAMESTEP_INLINE constexpr int largestAxis(const Vec3<R>& v) {
    return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2;
}

/// The point of the box from `-extent` to `extent` that is nearest to `point`.
template <Number R>
SAMESTEP_INLINE constexpr Vec3<R> clampToBox(const Vec3<R>& point, const Vec3<R>& extent) {
    return min(max(point, -extent), extent);
}

/// How many bits the largest in size of some products takes.
template <class... Products>
SAMESTEP_INLINE int bitWidth(Products... products) {
    const auto signOf = [](Fixed::Wide value) { return static_cast<std::int64_t>(value.raw >> 64) >> 63; };
    const auto high =
        static_cast<std::uint64_t>(((static_cast<std::int64_t>(products.raw >> 64) ^ signOf(products)) | ...));
    const auto low = static_cast<std::uint64_t>(((static_cast<std::int64_t>(products.raw) ^ signOf(products)) | ...));
    return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(low);
}

/// For a quotient that fits. Zero if `divisor` is.
SAMESTEP_INLINE Fixed ratio(Fixed::Wide dividend, Fixed::Wide divisor) {
    if (divisor.raw == 0) return 0;
    const int excess = std::max(bitWidth(divisor) - 62, 1);
    const Fixed::Wide scaledUp{excess < 32 ? dividend.raw << (32 - excess) : (dividend.raw << 1) >> (excess - 31)};
    return scaledUp / Fixed::fromRaw(static_cast<std::int64_t>(divisor.raw >> excess));
}
SAMESTEP_INLINE Float ratio(Float dividend, Float divisor) { return abs(divisor) < 1e-200 ? 0 : dividend / divisor; }

/// Three products as a vector of no particular length: on Fixed, about 1.
SAMESTEP_INLINE Vec3<Fixed> directionOf(Fixed::Wide x, Fixed::Wide y, Fixed::Wide z) {
    const int excess = std::max(bitWidth(x, y, z) - 35, 1);
    const auto cut = [&](Fixed::Wide value) {
        return Fixed::fromRaw((static_cast<std::int64_t>(value.raw >> excess) + 1) >> 1);
    };
    return {cut(x), cut(y), cut(z)};
}
SAMESTEP_INLINE Vec3<Float> directionOf(Float x, Float y, Float z) { return {x, y, z}; }

/// The direction of a cross product, however short or long the factors are.
template <Number R>
SAMESTEP_INLINE Vec3<R> crossDirection(const Vec3<R>& a, const Vec3<R>& b) {
    return directionOf(wideProduct(a.y, b.z) - wideProduct(a.z, b.y), wideProduct(a.z, b.x) - wideProduct(a.x, b.z),
                       wideProduct(a.x, b.y) - wideProduct(a.y, b.x));
}

/// Like `normalized` but for the last bit, and with no root or division. `fallback` stands in for zero.
Vec3<Fixed> unit(const Vec3<Fixed>& v, const Vec3<Fixed>& fallback = {});
inline Vec3<Float> unit(const Vec3<Float>& v, const Vec3<Float>& fallback = {}) {
    const Float square = dot(v, v);
    return square < 1e-200 ? fallback : v * (1 / sqrt(square));
}

/// A distance below which rounding decides, for shapes up to `size` metres.
template <Number R>
SAMESTEP_INLINE constexpr R noiseAt(R size) {
    return R(0x1p-26) + timesPowerOfTwo(size, -28);
}

}  // namespace samestep::solver
