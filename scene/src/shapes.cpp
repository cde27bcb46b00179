#include "scene/src/shapes.hpp"

#include "scene/src/body_names.hpp"

namespace samestep::scene {

static void convert(Value value, Triangle& target) {
    std::size_t corner = 0;
    for (const Value index : value.tuple(3, "three indices [i, j, k]")) convert(index, target[corner++]);
}

namespace {

std::uint8_t readMaterialNumber(Value value) {
    const auto number = value.as<std::uint32_t>();
    if (number > hole) value.fail("must be from 0 to 254, or 255 for a hole in a heightfield");
    return static_cast<std::uint8_t>(number);
}

/// Appends a list of equally long lists, and returns that length.
template <class T, class Read>
std::uint32_t readRows(Value list, std::vector<T>& items, const Read& read) {
    const Children rows = list.list();
    const std::uint32_t columns = rows.size() == 0 ? 0 : (*rows.begin()).list().size();
    for (const Value row : rows) {
        if (row.list().size() != columns) {
            row.fail("its length is " + std::to_string(row.list().size()) + ", but that of the first row is " +
                     std::to_string(columns));
        }
        for (const Value item : row.list()) items.push_back(read(item));
    }
    return columns;
}

template <Number R>
R readHeight(Value value) {
    return value.number<R>();
}

template <Number R>
Shape<R> readSphere(Object& keys) {
    return Sphere<R>{keys.get<R>("radius")};
}

template <Number R>
Shape<R> readBox(Object& keys) {
    return Box<R>{keys.get<Vec3<R>>("size")};
}

template <Number R, class Round>
Shape<R> readRound(Object& keys) {
    return Round{keys.get<R>("radius"), keys.get<R>("height")};
}

template <Number R>
Shape<R> readPlane(Object& /*keys*/) {
    return Plane{};
}

template <Number R>
Shape<R> readHull(Object& keys) {
    const auto points = keys.get<std::vector<Vec3<R>>>("points");
    return keys.value().blame([&] { return CookedShape<R>::hull(points); });
}

template <Number R>
Shape<R> readMesh(Object& keys) {
    const auto vertices = keys.get<std::vector<Vec3<R>>>("vertices");
    std::vector<Triangle> triangles;
    for (const Value triangle : keys.require("triangles").list()) convert(triangle, triangles.emplace_back());
    std::vector<std::uint8_t> materials;
    for (const Value material : keys.find("materials").list()) materials.push_back(readMaterialNumber(material));
    return keys.value().blame([&] { return CookedShape<R>::mesh(vertices, triangles, materials); });
}

template <Number R>
Shape<R> readHeightfield(Object& keys) {
    std::vector<R> heights;
    std::vector<std::uint8_t> materials;
    const std::uint32_t columns = readRows(keys.require("heights"), heights, readHeight<R>);
    if (const Value cells = keys.find("materials");
        cells && readRows(cells, materials, readMaterialNumber) + 1 != columns)
        cells.fail("each row must have one for each cell, which is one less than the heights");
    const R spacing = keys.get<R>("spacing");
    return keys.value().blame([&] { return CookedShape<R>::heightfield(heights, columns, spacing, materials); });
}

template <Number R>
Shape<R> readInPlace(Value value) {
    static constexpr auto types = std::to_array<Choice<Shape<R> (*)(Object&)>>({
        {"sphere", readSphere<R>},
        {"box", readBox<R>},
        {"capsule", readRound<R, Capsule<R>>},
        {"cylinder", readRound<R, Cylinder<R>>},
        {"plane", readPlane<R>},
        {"hull", readHull<R>},
        {"mesh", readMesh<R>},
        {"heightfield", readHeightfield<R>},
    });
    Object keys(value);
    Shape<R> shape = keys.require("type").oneOf(types)(keys);
    keys.finish();
    return shape;
}

}  // namespace

template <Number R>
void Shapes<R>::define(Value table) {
    for (const Value shape : table.members()) named_.emplace(shape.key(), readInPlace<R>(shape));
}

template <Number R>
Shape<R> Shapes<R>::read(Value shape) const {
    if (shape.kind() != Kind::Text) return readInPlace<R>(shape);
    const auto found = named_.find(shape.text());
    if (found == named_.end()) shape.fail(unknownWord("shape name", shape.text(), namesIn(named_)));
    return found->second;
}

template <Number R>
std::vector<HeightfieldEdit<R>> readHeightfieldEdits(Object& keys) {
    HeightfieldEdit<R> heights{keys.get<std::uint32_t>("column", 0), keys.get<std::uint32_t>("row", 0)},
        materials = heights;
    heights.columns = readRows(keys.find("heights"), heights.heights, readHeight<R>);
    materials.columns = readRows(keys.find("materials"), materials.materials, readMaterialNumber);
    if (materials.materials.empty()) return {heights};
    if (heights.heights.empty()) return {materials};
    return {heights, materials};
}

template std::vector<HeightfieldEdit<Fixed>> readHeightfieldEdits(Object&);
template std::vector<HeightfieldEdit<Float>> readHeightfieldEdits(Object&);
template class Shapes<Fixed>;
template class Shapes<Float>;

}  // namespace samestep::scene
