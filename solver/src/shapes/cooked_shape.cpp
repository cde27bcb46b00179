// CookedShape, and its encoding: just enough to cook it again, so that nothing derived has to be trusted.
#include "solver/src/shapes/cooking.hpp"
#include "solver/src/shapes/limits.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

namespace samestep {
namespace solver {
namespace {

template <Number R>
CookedShape<R> share(Cooked<R> cooked) {
    const std::vector<std::uint8_t> bytes = encode(cooked);
    cooked.key = std::max<std::uint64_t>(hashBytes(bytes.data(), bytes.size()), 1);
    return CookedShape<R>(std::make_shared<const Cooked<R>>(std::move(cooked)));
}

template <Number R>
R readNumber(ByteReader& reader) {
    return R::fromRaw(reader.integer<std::int64_t>());
}

void require(bool condition, const char* cause) {
    if (!condition) throw Error(ErrorCode::BadData, cause);
}

template <Number R>
Cooked<R> readHull(ByteReader& reader) {
    HullGrid grid;
    grid.bits = reader.integer<std::uint8_t>();
    require(grid.bits >= 14 && grid.bits <= 32, "its grid is too coarse or too fine");
    for (std::int64_t& part : grid.origin) {
        part = reader.integer<std::int64_t>();
        require(part >> grid.bits >= -maxShapeSize && part >> grid.bits <= maxShapeSize,
                "it is too far from its origin");
    }
    grid.points.resize(reader.count(sizeof(GridPoint)));
    require(grid.points.size() <= maxHullVertices, "it has too many vertices");
    for (GridPoint& point : grid.points) {
        for (std::int32_t& part : point) {
            part = reader.integer<std::int32_t>();
            require(part >= -HullGrid::reach && part <= HullGrid::reach, "a vertex is off its grid");
        }
    }
    return cookHull<R>(std::move(grid));
}

/// They come last, and only if there are any.
std::span<const std::uint8_t> readMaterials(ByteReader& reader) { return reader.raw(reader.remaining()); }

template <Number R>
Cooked<R> readMesh(ByteReader& reader) {
    std::vector<Vec3<R>> vertices(reader.count(sizeof(Vec3<R>)));
    for (Vec3<R>& vertex : vertices) vertex = {readNumber<R>(reader), readNumber<R>(reader), readNumber<R>(reader)};
    std::vector<Triangle> triangles(reader.count(sizeof(Triangle)));
    for (Triangle& triangle : triangles) {
        for (std::uint32_t& corner : triangle) corner = reader.integer<std::uint32_t>();
    }
    return cookMesh<R>(vertices, triangles, readMaterials(reader));
}

template <Number R>
Cooked<R> readHeightfield(ByteReader& reader) {
    const auto columns = reader.integer<std::uint32_t>();
    const R spacing = readNumber<R>(reader);
    std::vector<R> heights(reader.count(sizeof(R)));
    for (R& height : heights) height = readNumber<R>(reader);
    return cookHeightfield<R>(heights, columns, spacing, readMaterials(reader));
}

template <Number R>
Cooked<R> readCooked(ByteReader& reader) {
    switch (static_cast<ShapeKind>(reader.integer<std::uint8_t>())) {
        case ShapeKind::Hull: return readHull<R>(reader);
        case ShapeKind::Mesh: return readMesh<R>(reader);
        case ShapeKind::Heightfield: return readHeightfield<R>(reader);
        default: throw Error(ErrorCode::BadData, "its kind is unknown");
    }
}

}  // namespace

template <Number R>
std::uint64_t keyOf(const Cooked<R>& cooked) {
    return cooked.key;
}

template <Number R>
std::vector<std::uint8_t> encode(const Cooked<R>& cooked) {
    std::vector<std::uint8_t> bytes;
    ByteWriter writer(bytes);
    const auto writeAll = [&](const auto& integers) {
        for (const auto value : integers) writer.integer(value);
    };
    writer.integer(static_cast<std::uint8_t>(cooked.kind));
    if (cooked.kind == ShapeKind::Hull) {
        const HullGrid& grid = cooked.hull.grid;
        writer.integer(static_cast<std::uint8_t>(grid.bits));
        writeAll(grid.origin);
        writer.varint(grid.points.size());
        for (const GridPoint& point : grid.points) writeAll(point);
    } else if (cooked.kind == ShapeKind::Mesh) {
        writer.varint(cooked.vertices.size());
        for (const Vec3<R>& vertex : cooked.vertices)
            writeAll(std::array{vertex.x.raw(), vertex.y.raw(), vertex.z.raw()});
        writer.varint(cooked.triangles.size());
        for (const Triangle& triangle : cooked.triangles) writeAll(triangle);
        writer.raw(cooked.materials);
    } else {
        writer.integer(cooked.columns);
        writer.integer(cooked.spacing.raw());
        writer.varint(cooked.vertices.size());
        for (const Vec3<R>& vertex : cooked.vertices) writer.integer(vertex.y.raw());
        writer.raw(cooked.cellMaterials);
    }
    return bytes;
}

template <Number R>
CookedShape<R> decodeShape(std::span<const std::uint8_t> bytes) {
    const StrictFloatScope strict;
    try {
        ByteReader reader(bytes);
        Cooked<R> cooked = readCooked<R>(reader);
        require(reader.remaining() == 0, "there are bytes after its end");
        return share(std::move(cooked));
    } catch (const Error& error) {
        throw Error(ErrorCode::BadData, std::string("a stored shape is damaged: ") + error.what());
    }
}

template <Number R>
CookedShape<R> hullOf(const Cooked<R>& surface) {
    return CookedShape<R>::hull(surface.vertices);
}

#define SAMESTEP_INSTANTIATE(R)                                         \
    template std::uint64_t keyOf(const Cooked<R>&);                     \
    template std::vector<std::uint8_t> encode(const Cooked<R>&);        \
    template CookedShape<R> decodeShape(std::span<const std::uint8_t>); \
    template CookedShape<R> hullOf(const Cooked<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace solver

template <Number R>
CookedShape<R> CookedShape<R>::hull(std::span<const Vec3<R>> points) {
    const StrictFloatScope strict;
    return solver::share(solver::cookHull<R>(solver::findCorners(points)));
}

template <Number R>
CookedShape<R> CookedShape<R>::mesh(std::span<const Vec3<R>> vertices, std::span<const Triangle> triangles,
                                    std::span<const std::uint8_t> materials) {
    const StrictFloatScope strict;
    return solver::share(solver::cookMesh(vertices, triangles, materials));
}

template <Number R>
CookedShape<R> CookedShape<R>::heightfield(std::span<const R> heights, std::uint32_t columns, R spacing,
                                           std::span<const std::uint8_t> materials) {
    const StrictFloatScope strict;
    return solver::share(solver::cookHeightfield(heights, columns, spacing, materials));
}

template <Number R>
CookedShape<R> CookedShape<R>::edited(const HeightfieldEdit<R>& edit) const {
    if (kind() != CookedKind::Heightfield) throw Error(ErrorCode::InvalidArgument, "shape", "is not a heightfield");
    std::vector<R> heights;
    for (const Vec3<R>& vertex : data_->vertices) heights.push_back(vertex.y);
    std::vector<std::uint8_t> materials = data_->cellMaterials;
    if (!edit.materials.empty()) materials.resize(data_->cellTriangles.size() / 2);
    const auto paste = [&](const char* place, const auto& patch, auto& whole, std::size_t columns) {
        if (patch.empty()) return;
        if (edit.columns == 0 || patch.size() % edit.columns != 0)
            throw Error(ErrorCode::InvalidArgument, place, "do not fill rows of " + std::to_string(edit.columns));
        if (std::uint64_t{edit.column} + edit.columns > columns ||
            std::uint64_t{edit.row} + patch.size() / edit.columns > whole.size() / columns)
            throw Error(ErrorCode::InvalidArgument, place, "reach past the edge of the heightfield");
        for (std::size_t i = 0; i < patch.size(); ++i)
            whole[(edit.row + i / edit.columns) * columns + edit.column + i % edit.columns] = patch[i];
    };
    paste("heights", edit.heights, heights, data_->columns);
    paste("materials", edit.materials, materials, data_->columns - 1);
    return heightfield(heights, data_->columns, data_->spacing, materials);
}

template <Number R>
std::span<const std::uint8_t> CookedShape<R>::triangleMaterials() const {
    return data_->materials;
}

template <Number R>
bool CookedShape<R>::isClosed() const {
    return data_->kind == solver::ShapeKind::Hull || data_->closed;
}

template <Number R>
std::uint64_t CookedShape<R>::key() const {
    return data_->key;
}

template <Number R>
CookedKind CookedShape<R>::kind() const {
    if (data_->kind == solver::ShapeKind::Hull) return CookedKind::Hull;
    return data_->kind == solver::ShapeKind::Mesh ? CookedKind::Mesh : CookedKind::Heightfield;
}

template <Number R>
std::span<const Vec3<R>> CookedShape<R>::vertices() const {
    return data_->vertices;
}

template <Number R>
std::span<const Triangle> CookedShape<R>::triangles() const {
    return data_->triangles;
}

template class CookedShape<Fixed>;
template class CookedShape<Float>;

}  // namespace samestep
