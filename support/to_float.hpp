// For drawing, which works in `Float` on both number paths.
#pragma once

#include <samestep/float.hpp>
#include <samestep/vector.hpp>

namespace samestep {

template <Number R>
Vec3<Float> toFloat(const Vec3<R>& v) {
    return {v.x.toDouble(), v.y.toDouble(), v.z.toDouble()};
}
template <Number R>
Quat<Float> toFloat(const Quat<R>& q) {
    return {q.x.toDouble(), q.y.toDouble(), q.z.toDouble(), q.w.toDouble()};
}
template <Number R>
Transform<Float> toFloat(const Transform<R>& pose) {
    return {toFloat(pose.position), toFloat(pose.rotation)};
}

}  // namespace samestep
