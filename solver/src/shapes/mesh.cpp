// Cooks meshes and heightfields. Cooking what came out gives the same again, which the decoder relies on.
#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooking.hpp"
#include "solver/src/shapes/limits.hpp"

#include <utility>

namespace samestep::solver {
namespace {

void checkTriangleCount(std::uint64_t count, const char* place) {
    if (count <= maxMeshTriangles) return;
    throw Error(ErrorCode::InvalidArgument, place,
                "the limit is 4,000,000 triangles, but there are " + std::to_string(count));
}

void checkIndices(std::span<const Triangle> triangles, std::size_t vertexCount) {
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const std::uint32_t largest = *std::max_element(triangles[i].begin(), triangles[i].end());
        if (largest < vertexCount) continue;
        throw Error(ErrorCode::InvalidArgument, itemOf("triangles", i),
                    "index " + std::to_string(largest) + " is out of range: there are " + std::to_string(vertexCount) +
                        " vertices");
    }
}

void checkMaterialCount(std::span<const std::uint8_t> materials, std::size_t wanted, const char* things) {
    if (materials.empty() || materials.size() == wanted) return;
    throw Error(ErrorCode::InvalidArgument, "materials",
                "there are " + std::to_string(materials.size()) + " for " + std::to_string(wanted) + things);
}

/// Puts the distinct vertices in `welded`, sorted, and returns where each went.
template <Number R>
std::vector<std::uint32_t> weld(std::span<const Vec3<R>> vertices, std::vector<Vec3<R>>& welded) {
    std::vector<std::pair<std::array<std::int64_t, 3>, std::uint32_t>> sorted;
    sorted.reserve(vertices.size());
    for (const Vec3<R>& given : vertices) {
        // Adding zero turns a negative zero into the other.
        const Vec3<R> vertex = given + Vec3<R>{};
        sorted.push_back({{vertex.x.raw(), vertex.y.raw(), vertex.z.raw()}, static_cast<std::uint32_t>(sorted.size())});
    }
    std::sort(sorted.begin(), sorted.end());
    std::vector<std::uint32_t> places(vertices.size());
    for (const auto& [bits, index] : sorted) {
        const Vec3<R> vertex{R::fromRaw(bits[0]), R::fromRaw(bits[1]), R::fromRaw(bits[2])};
        if (welded.empty() || welded.back() != vertex) welded.push_back(vertex);
        places[index] = static_cast<std::uint32_t>(welded.size() - 1);
    }
    return places;
}

/// Whether a triangle is under about 60 nanometres wide, so that rounding would choose its normal.
template <Number R>
bool isDegenerate(const Vec3<R>& a, const Vec3<R>& b, const Vec3<R>& c) {
    constexpr R width = R(0x1p-24);
    const Vec3<R> u = b - a, v = c - a;
    const R longest = maxComponent(max(abs(u), abs(v)));
    const auto isSmall = [&](int i, int j) {
        const Wide<R> area = wideProduct(u[i], v[j]) - wideProduct(u[j], v[i]);
        return std::max(area, -area) <= wideProduct(longest, width);
    };
    return isSmall(0, 1) && isSmall(1, 2) && isSmall(2, 0);
}

bool isClosed(const std::vector<Triangle>& triangles) {
    std::vector<std::uint64_t> rising, falling;
    for (const Triangle& triangle : triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint64_t from = triangle[i], to = triangle[(i + 1) % 3];
            (from < to ? rising : falling).push_back(std::min(from, to) << 32 | std::max(from, to));
        }
    }
    if (rising.size() != falling.size()) return false;
    std::sort(rising.begin(), rising.end());
    std::sort(falling.begin(), falling.end());
    return rising == falling;
}

template <Number R>
void finishSurface(Cooked<R>& cooked, const char* place, std::span<const std::uint32_t> placesInCells = {}) {
    const std::vector<Vec3<R>>& vertices = cooked.vertices;
    cooked.bounds = boundsOfPoints<R>(vertices);
    checkSpan(cooked.bounds.upper - cooked.bounds.lower, place);

    const std::vector<Triangle> unordered = std::exchange(cooked.triangles, {});
    const std::vector<std::uint8_t> materials = std::exchange(cooked.materials, {});
    std::vector<GridBox> boxes;
    boxes.reserve(unordered.size());
    for (const Triangle& triangle : unordered) {
        const std::array corners{vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]};
        boxes.push_back(GridBox::around(boundsOfPoints<R>(corners)));
    }
    cooked.triangles.reserve(unordered.size());
    cooked.normals.reserve(unordered.size());
    for (const std::uint32_t index : cooked.tree.build(boxes)) {
        if (cooked.kind == ShapeKind::Heightfield)
            cooked.cellTriangles[placesInCells[index]] = static_cast<std::uint32_t>(cooked.triangles.size());
        if (!materials.empty()) cooked.materials.push_back(materials[index]);
        const Triangle& triangle = cooked.triangles.emplace_back(unordered[index]);
        const Vec3<R>& first = vertices[triangle[0]];
        cooked.normals.push_back(
            normalized(crossDirection(vertices[triangle[1]] - first, vertices[triangle[2]] - first)));
    }
    findBends(cooked);
}

}  // namespace

template <Number R>
Cooked<R> cookMesh(std::span<const Vec3<R>> vertices, std::span<const Triangle> triangles,
                   std::span<const std::uint8_t> materials) {
    checkTriangleCount(triangles.size(), "triangles");
    checkMaterialCount(materials, triangles.size(), " triangles");
    if (std::count(materials.begin(), materials.end(), hole) > 0)
        throw Error(ErrorCode::InvalidArgument, "materials", "must be below 255: only a heightfield has holes");
    checkPoints(vertices, "vertices");
    checkIndices(triangles, vertices.size());

    Cooked<R> cooked;
    cooked.kind = ShapeKind::Mesh;
    const std::vector<std::uint32_t> places = weld(vertices, cooked.vertices);
    std::vector<std::pair<Triangle, std::uint8_t>> kept;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const Triangle& given = triangles[i];
        Triangle triangle{places[given[0]], places[given[1]], places[given[2]]};
        std::rotate(triangle.begin(), std::min_element(triangle.begin(), triangle.end()), triangle.end());
        const std::vector<Vec3<R>>& at = cooked.vertices;
        if (!isDegenerate(at[triangle[0]], at[triangle[1]], at[triangle[2]]))
            kept.emplace_back(triangle, materials.empty() ? 0 : materials[i]);
    }
    if (kept.empty()) {
        throw Error(ErrorCode::InvalidArgument, "triangles", "the mesh is empty: it needs a triangle that has an area");
    }
    std::sort(kept.begin(), kept.end());
    for (const auto& [triangle, material] : kept) {
        if (!cooked.triangles.empty() && cooked.triangles.back() == triangle) continue;
        cooked.triangles.push_back(triangle);
        if (!materials.empty()) cooked.materials.push_back(material);
    }
    dropUnused(cooked.vertices, cooked.triangles);
    cooked.closed = isClosed(cooked.triangles);
    finishSurface(cooked, "vertices");
    return cooked;
}

template <Number R>
Cooked<R> cookHeightfield(std::span<const R> heights, std::uint32_t columns, R spacing,
                          std::span<const std::uint8_t> materials) {
    if (columns < 2 || heights.size() / columns < 2) {
        throw Error(ErrorCode::InvalidArgument, "heights", "a heightfield needs at least 2 rows of 2 samples");
    }
    if (heights.size() % columns != 0) {
        throw Error(ErrorCode::InvalidArgument, "heights",
                    "the rows are ragged: " + std::to_string(heights.size()) + " samples do not fill rows of " +
                        std::to_string(columns));
    }
    checkTriangleCount(std::uint64_t{2} * (heights.size() / columns - 1) * (columns - 1), "heights");
    const auto rows = static_cast<std::uint32_t>(heights.size() / columns);
    checkMaterialCount(materials, std::size_t{rows - 1} * (columns - 1), " cells");
    checkSize(spacing, "spacing");
    if (wideProduct(spacing, R(std::max(rows, columns) - 1)) > widen(R(maxShapeSize))) {
        throw Error(ErrorCode::InvalidArgument, "spacing", "makes the heightfield more than 10 km across");
    }

    Cooked<R> cooked;
    cooked.kind = ShapeKind::Heightfield;
    cooked.columns = columns;
    cooked.spacing = spacing;
    cooked.cellsPerMetre = 1 / spacing;
    cooked.cellMaterials.assign(materials.begin(), materials.end());
    cooked.vertices.reserve(heights.size());
    std::vector<std::uint32_t> placesInCells;
    const auto coordinate = [&](std::uint32_t index, std::uint32_t count) {
        return (R(index) - half(R(count - 1))) * spacing;
    };
    for (std::uint32_t i = 0; i < heights.size(); ++i) {
        const std::uint32_t row = i / columns, column = i % columns;
        if (!isWithinReach(heights[i])) {
            throw Error(ErrorCode::InvalidArgument, itemOf(itemOf("heights", row), column),
                        "must be finite and within 10 km of zero");
        }
        cooked.vertices.push_back({coordinate(column, columns), heights[i], coordinate(row, rows)});
        if (row + 1 == rows || column + 1 == columns) continue;
        const std::uint32_t cell = i - row;
        if (!materials.empty() && materials[cell] == hole) continue;
        if (!materials.empty()) cooked.materials.insert(cooked.materials.end(), 2, materials[cell]);
        placesInCells.insert(placesInCells.end(), {2 * cell, 2 * cell + 1});
        cooked.triangles.push_back({i, i + columns, i + 1});
        cooked.triangles.push_back({i + 1, i + columns, i + columns + 1});
    }
    if (cooked.triangles.empty()) throw Error(ErrorCode::InvalidArgument, "materials", "every cell is a hole");
    cooked.cellTriangles.assign(std::size_t{2} * (rows - 1) * (columns - 1), noTriangle);
    finishSurface(cooked, "heights", placesInCells);
    return cooked;
}

#define SAMESTEP_INSTANTIATE(R)                                                                                      \
    template Cooked<R> cookMesh(std::span<const Vec3<R>>, std::span<const Triangle>, std::span<const std::uint8_t>); \
    template Cooked<R> cookHeightfield(std::span<const R>, std::uint32_t, R, std::span<const std::uint8_t>);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
