// The maths that game logic needs besides the simulation's own, with the same bits everywhere. See docs/numbers.md.
#pragma once

#include <samestep/vector.hpp>

namespace samestep {

/// The tangent of an angle in radians. It saturates.
template <Number R>
R tan(R angle);
/// In [-pi / 2, pi / 2]. The argument is clamped to [-1, 1].
template <Number R>
R asin(R sine);
/// The natural logarithm, or `-R::max()` for an argument that is not positive.
template <Number R>
R log(R value);
/// It saturates. A negative base needs a whole exponent, and gives zero without one.
template <Number R>
R pow(R base, Same<R> exponent);

/// `from` at a `t` of 0 and `to` at 1, both exactly. Other values of `t` go on along the line.
template <Number R>
R lerp(R from, Same<R> to, Same<R> t);
/// The same for each component.
template <Number R>
Vec3<R> lerp(const Vec3<R>& from, const Same<Vec3<R>>& to, Same<R> t);
/// Turns at a steady rate, the short way round, from `from` at a `t` of 0 to `to` at 1.
template <Number R>
Quat<R> slerp(const Quat<R>& from, const Same<Quat<R>>& to, Same<R> t);

/// The same direction as an angle in [-pi, pi].
template <Number R>
R wrapAngle(R angle);

/// Goes at most `maxStep` toward `to`, and arrives exactly. A negative step counts as zero.
template <Number R>
R moveToward(R from, Same<R> to, Same<R> maxStep);
/// The same along a straight line.
template <Number R>
Vec3<R> moveToward(const Vec3<R>& from, const Same<Vec3<R>>& to, Same<R> maxStep);
/// The same for rotations, the short way round. The step is in radians.
template <Number R>
Quat<R> moveToward(const Quat<R>& from, const Same<Quat<R>>& to, Same<R> maxStep);
/// The same for angles, the short way round. The result is wrapped.
template <Number R>
R moveTowardAngle(R from, Same<R> to, Same<R> maxStep);

/// The shortest turn from one direction to another. They may have any length; a zero gives the identity.
template <Number R>
Quat<R> rotationBetween(const Vec3<R>& from, const Same<Vec3<R>>& to);
/// Points a body's own `forward` along `direction`, with its own +Y as near to `up` as that allows. A zero
/// direction gives the identity.
template <Number R>
Quat<R> lookAt(const Vec3<R>& direction, const Same<Vec3<R>>& up = {0, 1, 0}, const Same<Vec3<R>>& forward = {1, 0, 0});

/// The order of three turns, each about the body's own axis as the earlier turns have left it.
enum class EulerOrder : std::uint8_t {
    /// As three.js has it.
    XYZ,
    /// X, then Z, then Y.
    XZY,
    /// As Unity and Godot have it: yaw, pitch and roll for a body that faces along Z.
    YXZ,
    /// Yaw, pitch and roll for a body that faces along X, as a vehicle does.
    YZX,
    /// Z, then X, then Y.
    ZXY,
    /// Z, then Y, then X.
    ZYX,
};

/// `angles` has the turn about each axis, in radians.
template <Number R>
Quat<R> fromEuler(const Vec3<R>& angles, EulerOrder order = EulerOrder::YXZ);
/// The second turn is within ±pi / 2 and the others within ±pi. They give the rotation back in gimbal lock too.
template <Number R>
Vec3<R> toEuler(const Quat<R>& rotation, EulerOrder order = EulerOrder::YXZ);

}  // namespace samestep
