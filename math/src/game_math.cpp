// Interpolation, and rotations from directions and angles.
#include <samestep/game_math.hpp>

#include <array>

namespace samestep {
namespace {

/// The axes in the order of their turns.
std::array<int, 3> axesOf(EulerOrder order) {
    constexpr std::array<int, 3> axes[] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    return axes[static_cast<std::size_t>(order) % std::size(axes)];
}

template <Number R>
Quat<R> turnAbout(int axis, R angle) {
    Vec3<R> v;
    v[axis] = sin(half(angle));
    return {v.x, v.y, v.z, cos(half(angle))};
}

/// A frame whose X is a unit vector and whose Y is as near to `up` as it can be.
template <Number R>
Mat3<R> frameAlong(const Vec3<R>& x, const Vec3<R>& up) {
    // Below this the cross product is mostly rounding error, and `up` says nothing.
    constexpr R parallel(1e-8);
    const Vec3<R> across = cross(x, normalized(up));
    const Vec3<R> roughZ = maxComponent(abs(across)) > parallel ? normalized(across) : perpendicular(x);
    const Vec3<R> y = normalized(cross(roughZ, x));
    return {x, y, cross(x, y)};
}

}  // namespace

template <Number R>
R lerp(R from, Same<R> to, Same<R> t) {
    if constexpr (pathOf<R> == NumberPath::Fixed) {
        return narrow(widen(from) + wideProduct(to, t) - wideProduct(from, t));
    } else {
        // From the nearer end, which is then exact.
        return t < R(0.5) ? from + (to - from) * t : to - (to - from) * (1 - t);
    }
}

template <Number R>
Vec3<R> lerp(const Vec3<R>& from, const Same<Vec3<R>>& to, Same<R> t) {
    return {lerp(from.x, to.x, t), lerp(from.y, to.y, t), lerp(from.z, to.z, t)};
}

template <Number R>
Quat<R> slerp(const Quat<R>& from, const Same<Quat<R>>& to, Same<R> t) {
    if (t == 0) return from;
    if (t == 1) return to;
    return normalized(from * Quat<R>::fromRotationVector(toRotationVector(inverse(from) * to) * t));
}

template <Number R>
R moveToward(R from, Same<R> to, Same<R> maxStep) {
    const R step = max(maxStep, 0);
    // In the wide type, since the gap between two Fixed may not fit one.
    const typename R::Wide gap = widen(to) - widen(from);
    return gap > widen(step) ? from + step : gap < -widen(step) ? from - step : to;
}

template <Number R>
Vec3<R> moveToward(const Vec3<R>& from, const Same<Vec3<R>>& to, Same<R> maxStep) {
    const R step = max(maxStep, 0);
    return length(to - from) <= step ? to : from + normalized(to - from) * step;
}

template <Number R>
Quat<R> moveToward(const Quat<R>& from, const Same<Quat<R>>& to, Same<R> maxStep) {
    if (!(maxStep > 0)) return from;
    const Vec3<R> turn = toRotationVector(inverse(from) * to);
    return length(turn) <= maxStep ? to : normalized(from * Quat<R>::fromAxisAngle(turn, maxStep));
}

template <Number R>
R moveTowardAngle(R from, Same<R> to, Same<R> maxStep) {
    const R start = wrapAngle(from), end = wrapAngle(to), gap = wrapAngle(end - start), step = max(maxStep, 0);
    return abs(gap) <= step ? end : wrapAngle(gap > 0 ? start + step : start - step);
}

template <Number R>
Quat<R> rotationBetween(const Vec3<R>& from, const Same<Vec3<R>>& to) {
    if (from == Vec3<R>{} || to == Vec3<R>{}) return {};
    const Vec3<R> a = normalized(from), b = normalized(to);
    // The frame's Z is at right angles to both, even if they are opposite.
    const Mat3<R> frame = frameAlong(a, b);
    return Quat<R>::fromAxisAngle(frame.z, atan2(dot(frame.y, b), dot(a, b)));
}

template <Number R>
Quat<R> lookAt(const Vec3<R>& direction, const Same<Vec3<R>>& up, const Same<Vec3<R>>& forward) {
    if (direction == Vec3<R>{} || forward == Vec3<R>{}) return {};
    return toQuat(frameAlong(normalized(direction), up) * transposed(frameAlong(normalized(forward), {0, 1, 0})));
}

template <Number R>
Quat<R> fromEuler(const Vec3<R>& angles, EulerOrder order) {
    const auto [i, j, k] = axesOf(order);
    return turnAbout(i, angles[i]) * turnAbout(j, angles[j]) * turnAbout(k, angles[k]);
}

// The last turn leaves its own axis alone, so that axis gives the first two angles. The third is whatever turn
// remains, which makes up for any error in the first: in gimbal lock the first is arbitrary.
template <Number R>
Vec3<R> toEuler(const Quat<R>& rotation, EulerOrder order) {
    const auto [i, j, k] = axesOf(order);
    const R handedness = j == (i + 1) % 3 ? 1 : -1;
    const Vec3<R> last = toMatrix(rotation)[k];
    Vec3<R> angles;
    angles[i] = atan2(-handedness * last[j], last[k]);
    angles[j] = atan2(handedness * last[i], length(Vec3<R>{last[j], last[k], 0}));
    const Quat<R> rest = inverse(turnAbout(i, angles[i]) * turnAbout(j, angles[j])) * rotation;
    angles[k] = 2 * atan2(rest.w < 0 ? -rest.vector()[k] : rest.vector()[k], abs(rest.w));
    return angles;
}

#define SAMESTEP_INSTANTIATE(R)                                              \
    template R lerp(R, R, R);                                                \
    template Vec3<R> lerp(const Vec3<R>&, const Vec3<R>&, R);                \
    template Quat<R> slerp(const Quat<R>&, const Quat<R>&, R);               \
    template R moveToward(R, R, R);                                          \
    template Vec3<R> moveToward(const Vec3<R>&, const Vec3<R>&, R);          \
    template Quat<R> moveToward(const Quat<R>&, const Quat<R>&, R);          \
    template R moveTowardAngle(R, R, R);                                     \
    template Quat<R> rotationBetween(const Vec3<R>&, const Vec3<R>&);        \
    template Quat<R> lookAt(const Vec3<R>&, const Vec3<R>&, const Vec3<R>&); \
    template Quat<R> fromEuler(const Vec3<R>&, EulerOrder);                  \
    template Vec3<R> toEuler(const Quat<R>&, EulerOrder);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
