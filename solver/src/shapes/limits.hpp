// The limits on a shape's size, and the checks that name them.
#pragma once

#include <samestep/error.hpp>
#include <samestep/vector.hpp>

#include <span>
#include <string>

namespace samestep::solver {

/// In metres. The least is a hair under a millimetre, so that a millimetre that was rounded or scaled still passes.
inline constexpr double minShapeSize = 0.000999;
inline constexpr int maxShapeSize = 10'000;

template <Number R>
void checkLength(R length, const char* place, R least, int most, const char* range) {
    if (!isFinite(length)) throw Error(ErrorCode::InvalidArgument, place, "must be a finite number");
    if (length < least || length > most) {
        throw Error(ErrorCode::InvalidArgument, place,
                    std::string("must be from ") + range + ", but is " + toString(length) + " m");
    }
}

template <Number R>
void checkSize(R size, const char* place) {
    checkLength(size, place, R(minShapeSize), maxShapeSize, "1 mm to 10 km");
}

/// Takes the size of a cooked shape's bounds.
template <Number R>
void checkSpan(const Vec3<R>& size, const char* place) {
    checkLength(maxComponent(size), place, R(minShapeSize), maxShapeSize, "1 mm to 10 km across");
}

template <Number R>
bool isWithinReach(R coordinate) {
    return isFinite(coordinate) && coordinate >= -maxShapeSize && coordinate <= maxShapeSize;
}

inline std::string itemOf(const std::string& list, std::size_t index) {
    return list + '[' + std::to_string(index) + ']';
}

template <Number R>
void checkPoints(std::span<const Vec3<R>> points, const char* place) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (isWithinReach(points[i].x) && isWithinReach(points[i].y) && isWithinReach(points[i].z)) continue;
        throw Error(ErrorCode::InvalidArgument, itemOf(place, i),
                    "must be finite and within 10 km of the shape's origin");
    }
}

}  // namespace samestep::solver
