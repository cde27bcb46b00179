#include <samestep/fit.hpp>

#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooking.hpp"
#include "solver/src/shapes/limits.hpp"

namespace samestep {
namespace {

using namespace solver;

template <Number R>
using Points = std::span<const Vec3<R>>;

/// Metres: the least size of a shape, and the thickness that points get if they lie in a plane.
constexpr double leastSize = 0.001, flatThickness = 0.01;

template <Number R>
void checkFittable(Points<R> points) {
    if (points.empty()) throw Error(ErrorCode::InvalidArgument, "points", "there is no point to fit a shape to");
    checkPoints(points, "points");
}

/// The hull of the points, which stands in for them while poses are compared. A flat cloud is first given some depth.
template <Number R>
Cooked<R> wrap(Points<R> points) {
    checkFittable(points);
    try {
        return cookHull<R>(findCorners(points));
    } catch (const Error&) {
        std::vector<Vec3<R>> thickened(points.begin(), points.end());
        for (int axis = 0; axis < 3; ++axis)
            thickened.push_back(points[0] - alongAxis(axis, withSignOf(points[0][axis], R(flatThickness))));
        return cookHull<R>(findCorners<R>(thickened));
    }
}

template <Number R>
std::vector<Vec3<R>> seenAlong(const Mat3<R>& axes, Points<R> points) {
    std::vector<Vec3<R>> result;
    result.reserve(points.size());
    for (const Vec3<R>& point : points) result.push_back(transposeTimes(axes, point));
    return result;
}

template <Number R>
const Vec3<R>& farthestFrom(const Vec3<R>& center, Points<R> points) {
    const auto isNearer = [&](const Vec3<R>& a, const Vec3<R>& b) { return squared(a - center) < squared(b - center); };
    return *std::max_element(points.begin(), points.end(), isNearer);
}

/// The centre of a small ball around the points: Badoiu and Clarkson's ever shorter steps toward the farthest.
template <Number R>
Vec3<R> centerOfBall(Points<R> points) {
    const Bounds<R> bounds = boundsOfPoints(points);
    Vec3<R> center = half(bounds.lower + bounds.upper), best = center;
    Wide<R> least = squared(R(2 * maxShapeSize));
    for (int step = 4; step < 260; ++step) {
        const Vec3<R> reach = farthestFrom(center, points) - center;
        if (squared(reach) < least) best = center;
        least = std::min(least, squared(reach));
        center += reach / R(step);
    }
    return best;
}

template <Number R>
R radiusAbout(const Vec3<R>& center, Points<R> points) {
    return max(length(farthestFrom(center, points) - center), R(leastSize / 2));
}

template <Number R>
Fitted<R, Box<R>> boxAlong(const Mat3<R>& axes, Points<R> points) {
    const Bounds<R> bounds = boundsOfPoints<R>(seenAlong(axes, points));
    const R least = R(leastSize);
    return {{max(bounds.upper - bounds.lower, {least, least, least})},
            axes * half(bounds.lower + bounds.upper),
            toQuat(axes)};
}

/// Along the Y of `axes`. If `capped`, the height is that of a capsule.
template <Number R>
Fitted<R, Cylinder<R>> tubeAlong(const Mat3<R>& axes, Points<R> points, bool capped) {
    const std::vector<Vec3<R>> local = seenAlong(axes, points);
    std::vector<Vec3<R>> shadow = local;
    for (Vec3<R>& point : shadow) point.y = 0;
    Vec3<R> center = centerOfBall<R>(shadow);
    const R radius = radiusAbout<R>(center, shadow);
    R low = R::max(), high = -R::max();
    for (std::size_t i = 0; i < local.size(); ++i) {
        const R cap = capped ? sqrt(squared(radius) - squared(shadow[i] - center)) : R{};
        low = min(low, local[i].y + cap);
        high = max(high, local[i].y - cap);
    }
    center.y = half(low + high);
    return {{radius, max(high - low, capped ? R{} : R(leastSize))}, axes * center, toQuat(axes)};
}

template <Number R>
Mat3<R> axesWith(const Vec3<R>& y, const Vec3<R>& x) {
    return {x, y, cross(x, y)};
}

/// The first is kept unless another's volume is clearly smaller, so that what was square to the axes stays so.
template <Number R, class Volume>
Mat3<R> smallestBy(const std::vector<Mat3<R>>& candidates, Volume volume) {
    Mat3<R> best = candidates[0];
    Wide<R> least = volume(best, R(0.999));
    for (const Mat3<R>& axes : candidates) {
        const Wide<R> value = volume(axes, R(1));
        if (value < least) best = axes;
        least = std::min(least, value);
    }
    return best;
}

/// A snug box nearly always lies flat on a face of the hull, and runs along one of its edges.
template <Number R>
Mat3<R> boxAxes(const Cooked<R>& cooked) {
    std::vector<Mat3<R>> candidates(1);
    for (const auto& spoke : cooked.hull.spokes) {
        const Vec3<R>& normal = cooked.hull.faces[spoke.faces[0]].normal;
        if (spoke.faces[0] != spoke.faces[1])
            candidates.push_back(axesWith(normal, normalized(cross(normal, spoke.direction))));
    }
    return smallestBy(candidates, [&](const Mat3<R>& axes, R factor) {
        const Vec3<R> size = boxAlong<R>(axes, cooked.vertices).shape.size;
        return wideProduct(size.x * size.y, size.z * factor);
    });
}

template <Number R>
Fitted<R, Cylinder<R>> fitTube(Points<R> points, bool capped) {
    const StrictFloatScope strict;
    const Cooked<R> cooked = wrap(points);
    const Mat3<R> world, box = boxAxes(cooked);
    const Vec3<R>& end = farthestFrom<R>(cooked.hull.mass.center, cooked.vertices);
    const Vec3<R> longest = normalized(farthestFrom<R>(end, cooked.vertices) - end);
    std::vector<Mat3<R>> candidates(1);
    for (const Vec3<R>& axis : {world.x, world.z, box.x, box.y, box.z, longest})
        candidates.push_back(axesWith(axis, perpendicular(axis)));
    const Mat3<R> best = smallestBy(candidates, [&](const Mat3<R>& axes, R factor) {
        const Cylinder<R> tube = tubeAlong<R>(axes, cooked.vertices, capped).shape;
        return wideProduct(tube.radius * tube.radius, (tube.height + (capped ? tube.radius * 4 / 3 : R{})) * factor);
    });
    return tubeAlong(best, points, capped);
}

}  // namespace

template <Number R>
Fitted<R, Box<R>> fitBox(std::span<const Vec3<R>> points) {
    const StrictFloatScope strict;
    return boxAlong(boxAxes(wrap(points)), points);
}

template <Number R>
Fitted<R, Sphere<R>> fitSphere(std::span<const Vec3<R>> points) {
    const StrictFloatScope strict;
    checkFittable(points);
    const Vec3<R> center = centerOfBall(points);
    return {{radiusAbout(center, points)}, center};
}

template <Number R>
Fitted<R, Capsule<R>> fitCapsule(std::span<const Vec3<R>> points) {
    const Fitted<R, Cylinder<R>> tube = fitTube(points, true);
    return {{tube.shape.radius, tube.shape.height}, tube.position, tube.rotation};
}

template <Number R>
Fitted<R, Cylinder<R>> fitCylinder(std::span<const Vec3<R>> points) {
    return fitTube(points, false);
}

#define SAMESTEP_INSTANTIATE(R)                                          \
    template Fitted<R, Box<R>> fitBox(std::span<const Vec3<R>>);         \
    template Fitted<R, Sphere<R>> fitSphere(std::span<const Vec3<R>>);   \
    template Fitted<R, Capsule<R>> fitCapsule(std::span<const Vec3<R>>); \
    template Fitted<R, Cylinder<R>> fitCylinder(std::span<const Vec3<R>>);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
