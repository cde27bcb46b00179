// Vectors, quaternions and matrices of lanes, and their way to and from records.
#if defined(SAMESTEP_LANE_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_LANE_VECTOR_INL_H
#undef SAMESTEP_LANE_VECTOR_INL_H
#else
#define SAMESTEP_LANE_VECTOR_INL_H
#endif

#include "math/src/lanes/lane-inl.h"

HWY_BEFORE_NAMESPACE();
namespace samestep::lanes::HWY_NAMESPACE {

/// Of Lanes or of Wides.
template <class T>
struct Vector {
    T x, y, z;

    template <class P, int F>
    HWY_INLINE operator Vector<Lane<P, F>>() const {
        return {x, y, z};
    }
    HWY_INLINE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    HWY_INLINE const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    HWY_INLINE Vector& operator+=(const Vector& other) { return *this = {x + other.x, y + other.y, z + other.z}; }
    HWY_INLINE Vector& operator-=(const Vector& other) { return *this = {x - other.x, y - other.y, z - other.z}; }
    static HWY_INLINE Vector zero() { return {T::zero(), T::zero(), T::zero()}; }
};

template <class P, int F>
using Lane3 = Vector<Lane<P, F>>;
template <class P, int F>
using Wide3 = Vector<Wide<P, F>>;

template <class T>
HWY_INLINE Vector<T> operator+(Vector<T> a, const Vector<T>& b) {
    return a += b;
}
template <class T>
HWY_INLINE Vector<T> operator-(Vector<T> a, const Vector<T>& b) {
    return a -= b;
}
template <class T>
HWY_INLINE Vector<T> operator-(const Vector<T>& a) {
    return {-a.x, -a.y, -a.z};
}

template <class P, int F, int G>
HWY_INLINE Wide3<P, F + G> operator*(const Lane3<P, F>& v, Lane<P, G> s) {
    return {v.x * s, v.y * s, v.z * s};
}
template <class P, int F, int G>
HWY_INLINE Wide3<P, F + G> scaled(const Lane3<P, F>& v, const Lane3<P, G>& by) {
    return {v.x * by.x, v.y * by.y, v.z * by.z};
}
template <class P, int F, int G>
HWY_INLINE Wide<P, F + G> dot(const Lane3<P, F>& a, const Lane3<P, G>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class P, int F, int G>
HWY_INLINE Wide3<P, F + G> cross(const Lane3<P, F>& a, const Lane3<P, G>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class P, int F>
HWY_INLINE Lane3<P, F> select(Mask<P> mask, const Lane3<P, F>& yes, const Lane3<P, F>& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
template <class P, int F>
HWY_INLINE Lane3<P, F> onlyIf(Mask<P> mask, const Lane3<P, F>& v) {
    return {onlyIf(mask, v.x), onlyIf(mask, v.y), onlyIf(mask, v.z)};
}
template <class P, int F>
HWY_INLINE Lane3<P, F> within(const Lane3<P, F>& v, Lane<P, F> limit) {
    return {within(v.x, limit), within(v.y, limit), within(v.z, limit)};
}
template <int G, class P, int F>
HWY_INLINE Lane3<P, G> convert(const Lane3<P, F>& v) {
    return {convert<G>(v.x), convert<G>(v.y), convert<G>(v.z)};
}
template <int Bits, class P, int F>
HWY_INLINE Lane3<P, F> saturated(const Lane3<P, F>& v) {
    return {saturated<Bits>(v.x), saturated<Bits>(v.y), saturated<Bits>(v.z)};
}
template <class P, int F>
HWY_INLINE Lane3<P, F> flushedToZero(const Lane3<P, F>& v) {
    return {flushedToZero(v.x), flushedToZero(v.y), flushedToZero(v.z)};
}

template <int Bits, int G, class P, int F>
HWY_INLINE Lane3<P, G> saturatedTo(const Wide3<P, F>& v) {
    return {saturatedTo<Bits, G>(v.x), saturatedTo<Bits, G>(v.y), saturatedTo<Bits, G>(v.z)};
}

/// `v` divided by its `length`, which may be zero or a little short.
template <class P, int F>
HWY_INLINE Lane3<P, 24> directionOf(const Lane3<P, F>& v, Lane<P, F> length) {
    const Lane<P, F> safe = max(length, tiny<P, F>());
    const Lane3<P, F> held = within(v, safe);
    return {signedDivide<24>(held.x, safe), signedDivide<24>(held.y, safe), signedDivide<24>(held.z, safe)};
}

/// A unit quaternion.
template <class P>
struct Rotation {
    Lane3<P, 30> v;
    Lane<P, 30> w;
};

template <class P>
HWY_INLINE Rotation<P> operator*(const Rotation<P>& a, const Rotation<P>& b) {
    return {b.v * a.w + a.v * b.w + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}
template <class P>
HWY_INLINE Rotation<P> inverse(const Rotation<P>& q) {
    return {-q.v, q.w};
}

/// One Newton step, which is enough for the drift of one product.
template <class P>
HWY_INLINE Rotation<P> renormalized(const Rotation<P>& q) {
    using Fine = Lane<P, 30>;
    const Fine excess = dot(q.v, q.v) + q.w * q.w - Fine::of(1) * Fine::of(1);
    const Fine scale = Fine::of(1) - Fine(excess * Fine::of(0.5));
    return {q.v * scale, q.w * scale};
}

/// The turn by twice `halfTurn`, whose components lie within ±1. Taylor series, good to 3e-7 up to a length of 1.
template <class P>
HWY_INLINE Rotation<P> turnBy(const Lane3<P, 30>& halfTurn) {
    using Fine = Lane<P, 30>;
    const Lane<P, 29> square = dot(halfTurn, halfTurn);
    Fine sinc = Fine::of(-1. / 5040) + Fine(Fine::of(1. / 362880) * square);
    Fine cosine = Fine::of(-1. / 720) + Fine(Fine::of(1. / 40320) * square);
    sinc = Fine::of(1. / 120) + Fine(sinc * square);
    cosine = Fine::of(1. / 24) + Fine(cosine * square);
    sinc = Fine::of(-1. / 6) + Fine(sinc * square);
    cosine = Fine::of(-1. / 2) + Fine(cosine * square);
    return {halfTurn * (Fine::of(1) + Fine(sinc * square)), Fine::of(1) + Fine(cosine * square)};
}

/// By columns, with entries within ±1.
template <class P>
struct Matrix {
    Lane3<P, 30> x, y, z;
};

template <class P, int F>
HWY_INLINE Wide3<P, 30 + F> operator*(const Matrix<P>& m, const Lane3<P, F>& v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
}
template <class P, int F>
HWY_INLINE Wide3<P, 30 + F> transposeTimes(const Matrix<P>& m, const Lane3<P, F>& v) {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

template <class P>
HWY_INLINE Matrix<P> toMatrix(const Rotation<P>& q) {
    const auto xx = q.v.x * q.v.x, yy = q.v.y * q.v.y, zz = q.v.z * q.v.z, ww = q.w * q.w;
    const auto xy = q.v.x * q.v.y, xz = q.v.x * q.v.z, yz = q.v.y * q.v.z;
    const auto wx = q.w * q.v.x, wy = q.w * q.v.y, wz = q.w * q.v.z;
    const auto xy2 = xy + xy, xz2 = xz + xz, yz2 = yz + yz, wx2 = wx + wx, wy2 = wy + wy, wz2 = wz + wz;
    return {{(ww + xx) - (yy + zz), xy2 + wz2, xz2 - wy2},
            {xy2 - wz2, (ww + yy) - (xx + zz), yz2 + wx2},
            {xz2 + wy2, yz2 - wx2, (ww + zz) - (xx + yy)}};
}

template <class P, int F>
HWY_INLINE Lane3<P, F> rotate(const Rotation<P>& q, const Lane3<P, F>& v) {
    const Lane3<P, F> across = cross(q.v, v);
    const Lane3<P, F> halfChange = across * q.w + cross(q.v, across);
    return v + halfChange + halfChange;
}

/// Four neighbouring words of each lane's record.
template <class P>
struct Quads {
    typename P::Ops::Int words[4];

    template <int F>
    HWY_INLINE Lane<P, F> lane(int index) const {
        return Lane<P, F>::ofBits({words[index]});
    }
    template <int F>
    HWY_INLINE Lane3<P, F> vector() const {
        return {lane<F>(0), lane<F>(1), lane<F>(2)};
    }
    template <int F>
    HWY_INLINE Lane<P, F> last() const {
        return lane<F>(3);
    }
    HWY_INLINE Whole<P> whole(int index) const { return {words[index]}; }
    HWY_INLINE Rotation<P> rotation() const { return {vector<30>(), last<30>()}; }
};

/// One record for each lane.
template <class P, class Record>
struct Records {
    Record* each[P::width];

    /// `offset` counts bytes.
    HWY_INLINE Quads<P> load(std::size_t offset) const {
        const void* from[P::width];
        HWY_UNROLL(8)
        for (int i = 0; i < P::width; ++i) from[i] = reinterpret_cast<const char*>(each[i]) + offset;
        Quads<P> quads;
        P::Ops::loadQuads(from, quads.words);
        return quads;
    }
    HWY_INLINE void store(std::size_t offset, const Quads<P>& quads) const {
        void* to[P::width];
        HWY_UNROLL(8)
        for (int i = 0; i < P::width; ++i) to[i] = reinterpret_cast<char*>(each[i]) + offset;
        P::Ops::storeQuads(quads.words, to);
    }
    template <int F>
    HWY_INLINE void store(std::size_t offset, const Lane3<P, F>& v, Whole<P> last = Whole<P>::of(0)) const {
        store(offset, Quads<P>{{v.x.bits().raw, v.y.bits().raw, v.z.bits().raw, last.raw}});
    }
};

}  // namespace samestep::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
