#include "solver/src/shapes/geometry.hpp"

#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooked.hpp"
#include "solver/src/shapes/limits.hpp"

namespace samestep::solver {
namespace {

template <Number R>
struct Describe {
    static void checkRadius(R radius) {
        checkLength(radius, "radius", R(minShapeSize / 2), maxShapeSize / 2, "5 mm to 5 km");
    }

    Geometry<R> operator()(const Sphere<R>& sphere) const {
        checkRadius(sphere.radius);
        return {ShapeKind::Sphere, {sphere.radius, sphere.radius, sphere.radius}};
    }
    Geometry<R> operator()(const Box<R>& box) const {
        for (int axis = 0; axis < 3; ++axis) checkSize(box.size[axis], "size");
        return {ShapeKind::Box, half(box.size)};
    }
    Geometry<R> operator()(const Capsule<R>& capsule) const {
        checkRadius(capsule.radius);
        checkLength(capsule.height, "height", R{}, maxShapeSize, "0 to 10 km");
        return {ShapeKind::Capsule, {capsule.radius, half(capsule.height), capsule.radius}};
    }
    Geometry<R> operator()(const Cylinder<R>& cylinder) const {
        checkRadius(cylinder.radius);
        checkSize(cylinder.height, "height");
        return {ShapeKind::Cylinder, {cylinder.radius, half(cylinder.height), cylinder.radius}};
    }
    Geometry<R> operator()(Plane /*plane*/) const { return {ShapeKind::Plane}; }
    Geometry<R> operator()(const CookedShape<R>& shape) const {
        if (!shape.data()) throw Error(ErrorCode::InvalidArgument, "the cooked shape is empty: it has been moved from");
        return {shape.data()->kind, {}, shape.data().get()};
    }
};

template <Number R>
Bounds<R> planeBounds(const Pose<R>& pose) {
    constexpr R far = 4'000'000;
    Bounds<R> bounds{{-far, -far, -far}, {far, far, far}};
    const Vec3<R>& normal = pose.axes.y;
    const int axis = largestAxis(abs(normal));
    if (normal == alongAxis(axis, normal[axis])) {
        (normal[axis] > 0 ? bounds.upper : bounds.lower)[axis] = pose.position[axis];
    }
    return bounds;
}

template <Number R>
Bounds<R> hullBounds(const HullGrid& grid, const Pose<R>& pose) {
    const Mat3<R> rows = transposed(pose.axes);
    const auto length = [&](std::int64_t steps) { return fromSteps<R>(steps, grid.bits); };
    const Vec3<R> origin =
        pose.position + pose.axes * Vec3<R>{length(grid.origin[0]), length(grid.origin[1]), length(grid.origin[2])};
    const auto range = [&](const Vec3<R>& row) {
        const std::int64_t x = roughSteps(row.x), y = roughSteps(row.y), z = roughSteps(row.z);
        std::int64_t least = std::numeric_limits<std::int64_t>::max(), most = -least;
        for (const GridPoint& point : grid.points) {
            const std::int64_t height = x * point[0] + y * point[1] + z * point[2];
            least = std::min(least, height);
            most = std::max(most, height);
        }
        return std::pair{length(least >> 32), -length(-most >> 32)};
    };
    const auto x = range(rows.x), y = range(rows.y), z = range(rows.z);
    return {origin + Vec3<R>{x.first, y.first, z.first}, origin + Vec3<R>{x.second, y.second, z.second}};
}

template <Number R>
Vec3<R> turnedExtent(const Mat3<R>& axes, const Vec3<R>& extent) {
    return Mat3<R>{abs(axes.x), abs(axes.y), abs(axes.z)} * extent;
}

}  // namespace

template <Number R>
Geometry<R> toGeometry(const Shape<R>& shape) {
    return std::visit(Describe<R>{}, shape);
}

template <Number R>
Shape<R> toShape(const Geometry<R>& geometry) {
    const Vec3<R>& extent = geometry.extent;
    switch (geometry.kind) {
        case ShapeKind::Sphere: return Sphere<R>{extent.x};
        case ShapeKind::Capsule: return Capsule<R>{extent.x, extent.y + extent.y};
        case ShapeKind::Box: return Box<R>{extent + extent};
        case ShapeKind::Cylinder: return Cylinder<R>{extent.x, extent.y + extent.y};
        case ShapeKind::Plane: return Plane{};
        default: return CookedShape<R>(geometry.cooked->shared_from_this());
    }
}

template <Number R>
Bounds<R> boundsOf(const Geometry<R>& geometry, const Pose<R>& pose) {
    const Mat3<R>& axes = pose.axes;
    const R radius = geometry.extent.x;
    Vec3<R> center = pose.position, extent = geometry.extent;
    switch (geometry.kind) {
        case ShapeKind::Sphere: break;
        case ShapeKind::Capsule: extent = abs(axes.y) * extent.y + Vec3<R>{radius, radius, radius}; break;
        case ShapeKind::Box: extent = turnedExtent(axes, extent); break;
        case ShapeKind::Cylinder: {
            const auto rim = [&](int axis) { return sqrt(squared(axes.x[axis]) + squared(axes.z[axis])); };
            extent = abs(axes.y) * extent.y + Vec3<R>{rim(0), rim(1), rim(2)} * radius;
            break;
        }
        case ShapeKind::Hull: return hullBounds(geometry.cooked->hull.grid, pose);
        case ShapeKind::Plane: return planeBounds(pose);
        default: {
            const Bounds<R>& local = geometry.cooked->bounds;
            center += axes * half(local.lower + local.upper);
            extent = turnedExtent(axes, half(local.upper - local.lower));
        }
    }
    return {center - extent, center + extent};
}

template <Number R>
R reachFrom(const Geometry<R>& geometry, const Vec3<R>& point) {
    const Vec3<R>& extent = geometry.extent;
    switch (geometry.kind) {
        case ShapeKind::Sphere: return length(point) + extent.x;
        case ShapeKind::Capsule: return length(Vec3<R>{point.x, abs(point.y) + extent.y, point.z}) + extent.x;
        case ShapeKind::Box: return length(abs(point) + extent);
        case ShapeKind::Cylinder:
            return length(Vec3<R>{length(Vec3<R>{point.x, 0, point.z}) + extent.x, abs(point.y) + extent.y, 0});
        case ShapeKind::Plane: return 0;
        default: break;
    }
    Wide<R> farthest{};
    for (const Vec3<R>& vertex : geometry.cooked->vertices) farthest = std::max(farthest, squared(vertex - point));
    return sqrt(farthest);
}

template <Number R>
R innerRadiusOf(const Geometry<R>& geometry) {
    switch (geometry.kind) {
        case ShapeKind::Sphere:
        case ShapeKind::Capsule: return geometry.extent.x;
        case ShapeKind::Box:
        case ShapeKind::Cylinder: return minComponent(geometry.extent);
        case ShapeKind::Hull: return geometry.cooked->hull.innerRadius;
        default: return 0;
    }
}

template <Number R>
ShapeMass<R> shapeMassOf(const Geometry<R>& geometry) {
    if (geometry.kind == ShapeKind::Hull) return geometry.cooked->hull.mass;
    // Decimetres cube to litres. A static shape's volume saturates.
    const Vec3<R> dm = geometry.extent * R(10);
    const auto volume = [](R area, R depth) { return wideProduct(area, depth) / R(1); };
    const Vec3<R> cm = min(geometry.extent, {200, 200, 200}) * R(100), squares = scaled(cm, cm);
    const auto diagonal = [](R x, R y, R z) { return Mat3<R>{{x, 0, 0}, {0, y, 0}, {0, 0, z}}; };
    const R disc = volume(dm.x * pi<R>, dm.x), r2 = squares.x, h2 = squares.y;
    switch (geometry.kind) {
        case ShapeKind::Sphere: return {volume(disc, dm.x * 4 / 3), {}, diagonal(r2 * 2 / 5, r2 * 2 / 5, r2 * 2 / 5)};
        case ShapeKind::Box: {
            const Vec3<R> third = squares / R(3);
            return {volume(volume(dm.x, dm.y), dm.z * 8),
                    {},
                    diagonal(third.y + third.z, third.x + third.z, third.x + third.y)};
        }
        case ShapeKind::Cylinder: {
            const R across = r2 / 4 + h2 / 3;
            return {volume(disc, dm.y * 2), {}, diagonal(across, half(r2), across)};
        }
        case ShapeKind::Capsule: {
            // The shaft and the two caps, each by its share of the mass.
            const R depth = dm.y * 2 + dm.x * 4 / 3, shaft = dm.y * 2 / depth, caps = 1 - shaft, ball = r2 * 2 / 5;
            const R across = shaft * (r2 / 4 + h2 / 3) + caps * (ball + h2 + cm.x * cm.y * R(0.75));
            return {volume(disc, depth), {}, diagonal(across, shaft * half(r2) + caps * ball, across)};
        }
        default: return {};
    }
}

#define SAMESTEP_INSTANTIATE(R)                                      \
    template Geometry<R> toGeometry(const Shape<R>&);                \
    template Shape<R> toShape(const Geometry<R>&);                   \
    template Bounds<R> boundsOf(const Geometry<R>&, const Pose<R>&); \
    template R reachFrom(const Geometry<R>&, const Vec3<R>&);        \
    template R innerRadiusOf(const Geometry<R>&);                    \
    template ShapeMass<R> shapeMassOf(const Geometry<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
