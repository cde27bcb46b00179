// Cooks a hull: corners on a grid, then faces, edges and mass.
#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooking.hpp"
#include "solver/src/shapes/limits.hpp"
#include "solver/src/shapes/quickhull.hpp"

#include <map>

namespace samestep::solver {
namespace {

using Corners = std::vector<std::uint32_t>;

/// Reduces the grid to the hull's corners and returns its triangles.
std::vector<Triangle> wrap(HullGrid& grid, std::int64_t slack) {
    constexpr Fixed leastThickness = Fixed(0.0001);
    sortWithoutRepeats(grid.points);
    const std::int64_t thickness = std::max<std::int64_t>(toSteps(leastThickness, grid.bits), 4);
    std::vector<Triangle> triangles = quickhull(grid.points, slack, thickness);
    if (triangles.empty()) {
        throw Error(ErrorCode::InvalidArgument, "points", "the hull is flat: its points all lie in one plane");
    }
    dropUnused(grid.points, triangles);
    return triangles;
}

Steps normalOf(const HullGrid& grid, const Triangle& triangle) {
    return exactNormal(grid.points[triangle[0]], grid.points[triangle[1]], grid.points[triangle[2]]);
}

/// A point in the midst of an edge or face becomes a corner if rounding has lifted it and it is met early.
void dropBluntCorners(HullGrid& grid, const std::vector<Triangle>& triangles, std::int64_t slack) {
    std::vector<Steps> outward(grid.points.size());
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t corner : triangle) outward[corner] += normalized(normalOf(grid, triangle));
    }
    for (std::size_t i = grid.points.size(); i-- > 0;) {
        const Steps direction = normalized(outward[i]);
        const auto isAsFarOut = [&](const GridPoint& other) {
            return other != grid.points[i] && dot(direction, stepsBetween(other, grid.points[i])).raw() <= slack;
        };
        if (std::any_of(grid.points.begin(), grid.points.end(), isAsFarOut)) {
            grid.points.erase(grid.points.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
}

template <Number R>
Vec3<R> toUnit(const Steps& direction) {
    const Steps exact = normalized(direction);
    return normalized(
        Vec3<R>{fromSteps<R>(exact.x.raw(), 32), fromSteps<R>(exact.y.raw(), 32), fromSteps<R>(exact.z.raw(), 32)});
}

/// The convex outline of some points, counter-clockwise about `normal` (Andrew's monotone chain).
Corners outlineOf(Corners corners, const HullGrid& grid, const Steps& normal) {
    const int axis = largestAxis(abs(normal));
    const auto place = [&](std::uint32_t corner) {
        const GridPoint& point = grid.points[corner];
        return std::tuple{point[static_cast<std::size_t>(axis + 1) % 3], point[static_cast<std::size_t>(axis + 2) % 3],
                          corner};
    };
    sortWithoutRepeats(corners);
    std::sort(corners.begin(), corners.end(), [&](std::uint32_t a, std::uint32_t b) { return place(a) < place(b); });
    Corners outline;
    for (int side = 0; side < 2; ++side) {
        const std::size_t start = outline.size();
        for (const std::uint32_t corner : corners) {
            while (outline.size() >= start + 2 &&
                   normalOf(grid, {outline[outline.size() - 2], outline.back(), corner})[axis] <= 0) {
                outline.pop_back();
            }
            outline.push_back(corner);
        }
        outline.pop_back();
        std::reverse(corners.begin(), corners.end());
    }
    if (normal[axis] < 0) std::reverse(outline.begin(), outline.end());
    return outline;
}

template <Number R>
void addFace(Cooked<R>& cooked, const Corners& corners, const Steps& normal) {
    Hull<R>& hull = cooked.hull;
    const Corners outline = outlineOf(corners, hull.grid, normal);
    const std::size_t count = std::min<std::size_t>(outline.size(), maxFaceCorners);
    const Vec3<R> direction = toUnit<R>(normal);
    hull.faces.push_back({direction, dot(direction, cooked.vertices[corners[0]]),
                          static_cast<std::uint16_t>(hull.corners.size()), static_cast<std::uint16_t>(count)});
    for (std::size_t i = 0; i < count; ++i)
        hull.corners.push_back(static_cast<std::uint8_t>(outline[i * outline.size() / count]));
}

/// From the largest down, each triangle takes in those that all but lie in its plane. Returns each one's face.
template <Number R>
std::vector<std::uint16_t> mergeFaces(Cooked<R>& cooked) {
    const HullGrid& grid = cooked.hull.grid;
    const std::vector<Triangle>& triangles = cooked.triangles;
    // Enough for the corners of a turned cube that were written with four decimals.
    const R flatness = timesPowerOfTwo(min(maxComponent(cooked.bounds.upper - cooked.bounds.lower), 1), -12);
    const Fixed slack = Fixed::fromRaw(toSteps(flatness, grid.bits));

    std::vector<std::pair<Fixed, std::size_t>> bySize;
    std::vector<Steps> directions;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        bySize.emplace_back(-length(normalOf(grid, triangles[i])), i);
        directions.push_back(normalized(normalOf(grid, triangles[i])));
    }
    std::sort(bySize.begin(), bySize.end());

    constexpr std::uint16_t none = 0xffff;
    std::vector<std::uint16_t> faces(triangles.size(), none);
    for (const auto& entry : bySize) {
        const std::size_t seed = entry.second;
        if (faces[seed] != none) continue;
        const auto isInPlane = [&](std::uint32_t corner) {
            return dot(directions[seed], stepsBetween(grid.points[corner], grid.points[triangles[seed][0]])) <= slack;
        };
        Corners corners(triangles[seed].begin(), triangles[seed].end());
        faces[seed] = static_cast<std::uint16_t>(cooked.hull.faces.size());
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            if (faces[i] != none || dot(directions[i], directions[seed]) < Fixed(0.9999)) continue;
            if (!std::all_of(triangles[i].begin(), triangles[i].end(), isInPlane)) continue;
            faces[i] = faces[seed];
            corners.insert(corners.end(), triangles[i].begin(), triangles[i].end());
        }
        addFace(cooked, corners, normalOf(grid, triangles[seed]));
    }
    return faces;
}

template <Number R>
void addSpokes(Cooked<R>& cooked, const std::vector<std::uint16_t>& faceOfTriangle) {
    Hull<R>& hull = cooked.hull;
    std::vector<std::map<std::uint32_t, std::uint16_t>> faceOnLeft(cooked.vertices.size());
    for (std::size_t i = 0; i < cooked.triangles.size(); ++i) {
        const Triangle& triangle = cooked.triangles[i];
        for (std::size_t k = 0; k < 3; ++k) faceOnLeft[triangle[k]][triangle[(k + 1) % 3]] = faceOfTriangle[i];
    }
    hull.firstSpoke = {0};
    for (std::uint32_t from = 0; from < faceOnLeft.size(); ++from) {
        for (const auto& [to, left] : faceOnLeft[from]) {
            const std::uint16_t right = faceOnLeft[to].at(from);
            if (left != right)
                hull.spokes.push_back({normalized(cooked.vertices[to] - cooked.vertices[from]), {left, right}});
        }
        // A vertex in the midst of a merged face has no edge, but must still lead to its face.
        const std::uint16_t around = faceOnLeft[from].begin()->second;
        if (hull.spokes.size() == hull.firstSpoke.back()) hull.spokes.push_back({{}, {around, around}});
        hull.firstSpoke.push_back(static_cast<std::uint16_t>(hull.spokes.size()));
    }
}

/// From six times a volume in cubic steps. It saturates.
template <Number R>
R toLitres(Fixed::Wide sixfold, int bits) {
    const int excess = std::max(bitWidth(sixfold) - 40, 1), exponent = excess + 32 - 3 * bits;
    const R scaledVolume = fromSteps<R>(static_cast<std::int64_t>(sixfold.raw >> excess), 32) * 1000 / 6;
    return exponent > 15 && std::same_as<R, Fixed> ? R::max() : timesPowerOfTwo(scaledVolume, std::max(exponent, -62));
}

/// Sums the tetrahedra from the first vertex to each triangle. One whose corners v sum to s has the second moment
/// (sum of v v^T + s s^T) / 20 for each unit of mass.
template <Number R>
ShapeMass<R> massOf(const Cooked<R>& cooked) {
    const HullGrid& grid = cooked.hull.grid;
    const auto sixfoldVolume = [&](const Triangle& triangle) {
        return wideDot(normalOf(grid, triangle), stepsBetween(grid.points[0], grid.points[triangle[0]]));
    };
    Fixed::Wide whole;
    for (const Triangle& triangle : cooked.triangles) whole = whole + sixfoldVolume(triangle);
    const auto share = [&](const Triangle& triangle) {
        return fromSteps<R>(ratio(sixfoldVolume(triangle), whole).raw(), 32);
    };

    ShapeMass<R> mass{toLitres<R>(whole, grid.bits), cooked.vertices[0]};
    for (const Triangle& triangle : cooked.triangles) {
        Vec3<R> sum;
        for (const std::uint32_t corner : triangle) sum += cooked.vertices[corner] - cooked.vertices[0];
        mass.center += half(half(sum)) * share(triangle);
    }
    Mat3<R> moment{{}, {}, {}};
    for (const Triangle& triangle : cooked.triangles) {
        // In decimetres, of which no square overflows.
        const auto arm = [&](std::uint32_t corner) {
            return clampToBox(cooked.vertices[corner] - mass.center, {200, 200, 200}) * R(10);
        };
        const Vec3<R> a = arm(triangle[0]), b = arm(triangle[1]), c = arm(triangle[2]), d = arm(0), sum = a + b + c + d;
        for (int i = 0; i < 3; ++i)
            moment[i] += (a * a[i] + b * b[i] + c * c[i] + d * d[i] + sum * sum[i]) * share(triangle);
    }
    const R trace = moment.x.x + moment.y.y + moment.z.z;
    for (int i = 0; i < 3; ++i) mass.inertiaPerMass[i] = (alongAxis(i, trace) - moment[i]) * R(100 / 20);
    return mass;
}

}  // namespace

template <Number R>
HullGrid findCorners(std::span<const Vec3<R>> points) {
    if (points.size() < 4) {
        throw Error(ErrorCode::InvalidArgument, "points",
                    std::string("the hull is ") + (points.empty() ? "empty" : "flat") + ": it needs at least 4 points");
    }
    checkPoints(points, "points");
    const Bounds<R> bounds = boundsOfPoints(points);
    const R size = maxComponent(bounds.upper - bounds.lower);
    HullGrid grid;
    grid.bits = std::min(28 - floorLog2(size), 32);
    const Vec3<R> middle = half(bounds.lower + bounds.upper);
    grid.origin = {toSteps(middle.x, grid.bits), toSteps(middle.y, grid.bits), toSteps(middle.z, grid.bits)};
    grid.points.reserve(points.size());
    for (const Vec3<R>& point : points) {
        const auto part = [&](int i) {
            return static_cast<std::int32_t>(toSteps(point[i], grid.bits) - grid.origin[static_cast<std::size_t>(i)]);
        };
        grid.points.push_back({part(0), part(1), part(2)});
    }
    // What sticks out by a millionth of the size, and by under 8 micrometres, is rounding and not a corner.
    const std::int64_t slack = std::max<std::int64_t>(toSteps(min(size, 8), grid.bits) >> 20, 4);
    dropBluntCorners(grid, wrap(grid, slack), slack);
    return grid;
}

template <Number R>
Cooked<R> cookHull(HullGrid grid) {
    Cooked<R> cooked;
    cooked.triangles = wrap(grid, -1);
    for (const GridPoint& point : grid.points) {
        const auto part = [&](std::size_t i) { return fromSteps<R>(grid.origin[i] + point[i], grid.bits); };
        cooked.vertices.push_back({part(0), part(1), part(2)});
    }
    checkPoints<R>(cooked.vertices, "points");
    cooked.bounds = boundsOfPoints<R>(cooked.vertices);
    checkSpan(cooked.bounds.upper - cooked.bounds.lower, "points");

    Hull<R>& hull = cooked.hull;
    hull.grid = std::move(grid);
    addSpokes(cooked, mergeFaces(cooked));
    hull.mass = massOf(cooked);
    hull.outerRadius = reachFrom<R>({ShapeKind::Hull, {}, &cooked}, hull.mass.center);
    hull.innerRadius = hull.outerRadius;
    for (const auto& face : hull.faces) {
        hull.innerRadius = clamp(face.offset - dot(face.normal, hull.mass.center), 0, hull.innerRadius);
    }
    return cooked;
}

#define SAMESTEP_INSTANTIATE(R)                              \
    template HullGrid findCorners(std::span<const Vec3<R>>); \
    template Cooked<R> cookHull(HullGrid);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
