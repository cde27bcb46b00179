#include "support/checks.hpp"

namespace samestep::support {

namespace {

template <Number R>
std::string show(R value) {
    return isFinite(value) ? toString(value) : "not a finite number";
}

}  // namespace

void refuse(std::string_view place, const std::string& cause) {
    throw Error(ErrorCode::InvalidArgument, std::string(place), cause);
}

template <Number R>
void checkRange(std::string_view place, R value, Same<R> least, Same<R> most, const char* unit) {
    if (isFinite(value) && least <= value && value <= most) return;
    refuse(place, "must be from " + show(least) + " to " + show(most) + unit + ", but is " + show(value));
}

template <Number R>
void checkComponents(std::string_view place, const Vec3<R>& v, Same<R> limit, const char* unit) {
    for (int axis = 0; axis < 3; ++axis) checkRange(place, v[axis], -limit, limit, unit);
}

template <Number R>
void checkLength(std::string_view place, const Vec3<R>& v, Same<R> limit, const char* unit) {
    // What a step has clamped may be over by its rounding, and must be accepted back.
    const R allowed = limit + timesPowerOfTwo(limit, -20);
    if (isFinite(v.x + v.y + v.z) && minComponent(v) >= -allowed && maxComponent(v) <= allowed &&
        wideDot(v, v) <= wideProduct(allowed, allowed))
        return;
    refuse(place, "must be at most " + show(limit) + unit + ", but is (" + show(v.x) + ", " + show(v.y) + ", " +
                      show(v.z) + ")");
}

template <Number R>
Quat<R> checkRotation(std::string_view place, const Quat<R>& rotation) {
    if (rotation == Quat<R>{}) return {};
    constexpr R largest = 1'000'000;
    checkComponents(place, rotation.vector(), largest, "");
    checkRange(place, rotation.w, -largest, largest);
    if (max(maxComponent(abs(rotation.vector())), abs(rotation.w)) < R(1e-6))
        refuse(place, "a quaternion of zero length is no rotation; no turn is [0, 0, 0, 1]");
    return normalized(rotation);
}

#define SAMESTEP_INSTANTIATE(R)                                                      \
    template void checkRange(std::string_view, R, R, R, const char*);                \
    template void checkComponents(std::string_view, const Vec3<R>&, R, const char*); \
    template void checkLength(std::string_view, const Vec3<R>&, R, const char*);     \
    template Quat<R> checkRotation(std::string_view, const Quat<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::support
