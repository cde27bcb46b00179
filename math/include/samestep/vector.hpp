// Vectors, rotations and transforms. On Fixed a sum of products is rounded once.
#pragma once

#include <samestep/number.hpp>

namespace samestep {

/// A point or a vector. It starts as zero.
template <Number R>
struct Vec3 {
    /// Its components.
    R x, y, z;

    /// The component along axis 0, 1 or 2.
    SAMESTEP_INLINE constexpr R& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    /// The component along axis 0, 1 or 2.
    SAMESTEP_INLINE constexpr const R& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    /// The sum.
    SAMESTEP_INLINE friend constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    /// The difference.
    SAMESTEP_INLINE friend constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    /// Each component times `s`.
    SAMESTEP_INLINE friend constexpr Vec3 operator*(const Vec3& v, R s) { return {v.x * s, v.y * s, v.z * s}; }
    /// Each component times `s`.
    SAMESTEP_INLINE friend constexpr Vec3 operator*(R s, const Vec3& v) { return v * s; }
    /// Each component divided by `s`.
    SAMESTEP_INLINE friend Vec3 operator/(const Vec3& v, R s) { return {v.x / s, v.y / s, v.z / s}; }
    /// The opposite vector.
    SAMESTEP_INLINE constexpr Vec3 operator-() const { return {-x, -y, -z}; }
    /// Adds in place.
    SAMESTEP_INLINE constexpr Vec3& operator+=(const Vec3& other) { return *this = *this + other; }
    /// Subtracts in place.
    SAMESTEP_INLINE constexpr Vec3& operator-=(const Vec3& other) { return *this = *this - other; }
    /// Compares the components exactly.
    friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

/// The dot product before rounding. Use it for squared distances, which pass the range of Fixed at 46 km.
template <Number R>
SAMESTEP_INLINE constexpr typename R::Wide wideDot(const Vec3<R>& a, const Vec3<R>& b) {
    return wideProduct(a.x, b.x) + wideProduct(a.y, b.y) + wideProduct(a.z, b.z);
}
/// The dot product.
template <Number R>
SAMESTEP_INLINE constexpr R dot(const Vec3<R>& a, const Vec3<R>& b) {
    return narrow(wideDot(a, b));
}
/// The right-handed cross product.
template <Number R>
SAMESTEP_INLINE constexpr Vec3<R> cross(const Vec3<R>& a, const Vec3<R>& b) {
    return {narrow(wideProduct(a.y, b.z) - wideProduct(a.z, b.y)),
            narrow(wideProduct(a.z, b.x) - wideProduct(a.x, b.z)),
            narrow(wideProduct(a.x, b.y) - wideProduct(a.y, b.x))};
}
/// The Euclidean length. On Fixed its square need not fit.
template <Number R>
SAMESTEP_INLINE R length(const Vec3<R>& v) {
    return sqrt(wideDot(v, v));
}
/// The product of each pair of components.
template <Number R>
SAMESTEP_INLINE constexpr Vec3<R> scaled(const Vec3<R>& v, const Vec3<R>& by) {
    return {v.x * by.x, v.y * by.y, v.z * by.z};
}
/// Half of each component.
template <Number R>
SAMESTEP_INLINE constexpr Vec3<R> half(const Vec3<R>& v) {
    return {half(v.x), half(v.y), half(v.z)};
}
/// Each component without its sign.
template <Number R>
SAMESTEP_INLINE Vec3<R> abs(const Vec3<R>& v) {
    return {abs(v.x), abs(v.y), abs(v.z)};
}
/// The smaller of each pair of components.
template <Number R>
SAMESTEP_INLINE constexpr Vec3<R> min(const Vec3<R>& a, const Vec3<R>& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
/// The larger of each pair of components.
template <Number R>
SAMESTEP_INLINE constexpr Vec3<R> max(const Vec3<R>& a, const Vec3<R>& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
/// The largest of the three components.
template <Number R>
SAMESTEP_INLINE constexpr R maxComponent(const Vec3<R>& v) {
    return max(max(v.x, v.y), v.z);
}
/// The smallest of the three components.
template <Number R>
SAMESTEP_INLINE constexpr R minComponent(const Vec3<R>& v) {
    return min(min(v.x, v.y), v.z);
}

/// A unit vector to full precision, however short or long `v` is; zero for zero.
template <Number R>
Vec3<R> normalized(const Vec3<R>& v);
/// Some unit vector at right angles to a unit vector.
template <Number R>
Vec3<R> perpendicular(const Vec3<R>& unit);

/// A rotation, as a unit quaternion. It starts as the identity.
template <Number R>
struct Quat {
    /// Its components; `w` is the scalar part.
    R x, y, z, w = 1;

    /// A turn by `angle` radians about an axis of any length. A zero axis gives the identity.
    static Quat fromAxisAngle(const Vec3<R>& axis, R angle);
    /// A turn about the vector's direction by its length.
    static Quat fromRotationVector(const Vec3<R>& turn);

    /// Its first three components.
    SAMESTEP_INLINE constexpr Vec3<R> vector() const { return {x, y, z}; }

    /// First `b`, then `a`.
    friend constexpr Quat operator*(const Quat& a, const Quat& b) {
        return {narrow(wideProduct(a.w, b.x) + wideProduct(a.x, b.w) + wideProduct(a.y, b.z) - wideProduct(a.z, b.y)),
                narrow(wideProduct(a.w, b.y) + wideProduct(a.y, b.w) + wideProduct(a.z, b.x) - wideProduct(a.x, b.z)),
                narrow(wideProduct(a.w, b.z) + wideProduct(a.z, b.w) + wideProduct(a.x, b.y) - wideProduct(a.y, b.x)),
                narrow(wideProduct(a.w, b.w) - wideDot(a.vector(), b.vector()))};
    }
    /// Compares the components exactly, so `q` and its negative differ although they turn alike.
    friend constexpr bool operator==(const Quat&, const Quat&) = default;
};

/// The opposite turn of a unit quaternion.
template <Number R>
SAMESTEP_INLINE constexpr Quat<R> inverse(const Quat<R>& q) {
    return {-q.x, -q.y, -q.z, q.w};
}
/// `v`, turned by a unit quaternion.
template <Number R>
constexpr Vec3<R> rotate(const Quat<R>& q, const Same<Vec3<R>>& v) {
    const Vec3<R> across = cross(q.vector(), v + v);
    return v + across * q.w + cross(q.vector(), across);
}
/// The identity for zero.
template <Number R>
Quat<R> normalized(const Quat<R>& q);
/// Axis times angle, the short way round.
template <Number R>
Vec3<R> toRotationVector(const Quat<R>& q);

/// As a scene file writes it: "[x, y, z]".
template <Number R>
std::ostream& operator<<(std::ostream& out, const Vec3<R>& v);
/// As a scene file writes it: "[x, y, z, w]".
template <Number R>
std::ostream& operator<<(std::ostream& out, const Quat<R>& q);

/// A matrix by its columns. For a rotation they are the turned axes.
template <Number R>
struct Mat3 {
    /// Its columns. It starts as the identity.
    Vec3<R> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

    /// Column 0, 1 or 2.
    SAMESTEP_INLINE constexpr Vec3<R>& operator[](int column) { return column == 0 ? x : column == 1 ? y : z; }
    /// Column 0, 1 or 2.
    SAMESTEP_INLINE constexpr const Vec3<R>& operator[](int column) const {
        return column == 0 ? x : column == 1 ? y : z;
    }

    /// The matrix applied to a vector.
    friend constexpr Vec3<R> operator*(const Mat3& m, const Vec3<R>& v) {
        return {dot({m.x.x, m.y.x, m.z.x}, v), dot({m.x.y, m.y.y, m.z.y}, v), dot({m.x.z, m.y.z, m.z.z}, v)};
    }
    /// First `b`, then `a`.
    friend constexpr Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }
    /// Compares the entries exactly.
    friend constexpr bool operator==(const Mat3&, const Mat3&) = default;
};

/// Rows for columns. For a rotation it is the inverse.
template <Number R>
constexpr Mat3<R> transposed(const Mat3<R>& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
/// For a rotation: `v` as seen along its axes.
template <Number R>
constexpr Vec3<R> transposeTimes(const Mat3<R>& m, const Vec3<R>& v) {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}
/// The transpose of `a`, times `b`.
template <Number R>
constexpr Mat3<R> transposeTimes(const Mat3<R>& a, const Mat3<R>& b) {
    return {transposeTimes(a, b.x), transposeTimes(a, b.y), transposeTimes(a, b.z)};
}
/// The matrix of a unit quaternion.
template <Number R>
constexpr Mat3<R> toMatrix(const Quat<R>& q) {
    const R x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    const R xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    const R wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return {{1 - (yy + zz), xy + wz, xz - wy}, {xy - wz, 1 - (xx + zz), yz + wx}, {xz + wy, yz - wx, 1 - (xx + yy)}};
}
/// The unit quaternion of a rotation matrix.
template <Number R>
Quat<R> toQuat(const Mat3<R>& rotation);

/// A rotation, then a translation.
template <Number R>
struct Transform {
    /// The translation.
    Vec3<R> position;
    /// The rotation.
    Quat<R> rotation;

    /// The point, turned and then moved.
    friend constexpr Vec3<R> operator*(const Transform& t, const Vec3<R>& point) {
        return t.position + rotate(t.rotation, point);
    }
    /// First `inner`, then `outer`.
    friend constexpr Transform operator*(const Transform& outer, const Transform& inner) {
        return {outer * inner.position, outer.rotation * inner.rotation};
    }
    /// Compares the components exactly.
    friend constexpr bool operator==(const Transform&, const Transform&) = default;
};

/// The transform that undoes `t`.
template <Number R>
constexpr Transform<R> inverse(const Transform<R>& t) {
    return {rotate(inverse(t.rotation), -t.position), inverse(t.rotation)};
}

}  // namespace samestep
