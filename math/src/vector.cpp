#include <samestep/vector.hpp>

namespace samestep {
namespace {

/// The exponent that brings `largest` into [1, 2), where a length keeps all its bits and cannot overflow.
template <Number R>
int normalizingExponent(R largest) {
    const int exponent = -floorLog2(largest);
    return exponent < -1022 ? -1022 : exponent > 1022 ? 1022 : exponent;
}

template <Number R>
Vec3<R> timesPowerOfTwo(const Vec3<R>& v, int exponent) {
    return {timesPowerOfTwo(v.x, exponent), timesPowerOfTwo(v.y, exponent), timesPowerOfTwo(v.z, exponent)};
}

}  // namespace

template <Number R>
Vec3<R> normalized(const Vec3<R>& v) {
    const R largest = maxComponent(abs(v));
    if (largest == 0) return {};
    const Vec3<R> resized = timesPowerOfTwo(v, normalizingExponent(largest));
    return resized / length(resized);
}

template <Number R>
Vec3<R> perpendicular(const Vec3<R>& unit) {
    return normalized(abs(unit.x) > R(0.5) ? Vec3<R>{-unit.y, unit.x, 0} : Vec3<R>{0, -unit.z, unit.y});
}

template <Number R>
Quat<R> normalized(const Quat<R>& q) {
    const R largest = max(maxComponent(abs(q.vector())), abs(q.w));
    if (largest == 0) return {};
    const int exponent = normalizingExponent(largest);
    const Vec3<R> v = timesPowerOfTwo(q.vector(), exponent);
    const R w = timesPowerOfTwo(q.w, exponent);
    const R size = sqrt(wideDot(v, v) + wideProduct(w, w));
    return {v.x / size, v.y / size, v.z / size, w / size};
}

template <Number R>
Quat<R> Quat<R>::fromAxisAngle(const Vec3<R>& axis, R angle) {
    if (axis == Vec3<R>{}) return {};
    const Vec3<R> v = normalized(axis) * sin(half(angle));
    return {v.x, v.y, v.z, cos(half(angle))};
}

template <Number R>
Quat<R> Quat<R>::fromRotationVector(const Vec3<R>& turn) {
    return fromAxisAngle(turn, length(turn));
}

template <Number R>
Vec3<R> toRotationVector(const Quat<R>& q) {
    const R halfAngle = atan2(length(q.vector()), abs(q.w));
    return normalized(q.w < 0 ? -q.vector() : q.vector()) * (halfAngle + halfAngle);
}

// Shepperd's method: start from whichever component is largest.
template <Number R>
Quat<R> toQuat(const Mat3<R>& m) {
    const R trace = m.x.x + m.y.y + m.z.z;
    if (trace > 0) return normalized(Quat<R>{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + trace});
    const int i = m.x.x >= m.y.y && m.x.x >= m.z.z ? 0 : m.y.y >= m.z.z ? 1 : 2;
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    Vec3<R> v;
    v[i] = 1 + m[i][i] - m[j][j] - m[k][k];
    v[j] = m[i][j] + m[j][i];
    v[k] = m[i][k] + m[k][i];
    return normalized(Quat<R>{v.x, v.y, v.z, m[j][k] - m[k][j]});
}

#define SAMESTEP_INSTANTIATE(R)                        \
    template struct Quat<R>;                           \
    template Vec3<R> normalized(const Vec3<R>&);       \
    template Vec3<R> perpendicular(const Vec3<R>&);    \
    template Quat<R> normalized(const Quat<R>&);       \
    template Vec3<R> toRotationVector(const Quat<R>&); \
    template Quat<R> toQuat(const Mat3<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
