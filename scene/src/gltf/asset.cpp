#include "scene/src/gltf/asset.hpp"

#include "scene/src/gltf/uri.hpp"
#include "scene/src/text.hpp"

#include <bit>

namespace samestep::scene {
namespace {

std::uint32_t littleEndian(std::string_view bytes, std::size_t at, std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::uint32_t{static_cast<std::uint8_t>(bytes[at + i])} << 8 * i;
    return value;
}

/// Returns the JSON chunk.
std::string unpackBinary(std::string_view bytes, const std::string& name, std::string& binary) {
    constexpr std::size_t headerBytes = 12, chunkHeaderBytes = 8;
    const auto refuse = [&](const std::string& cause) { throw Error(ErrorCode::BadData, name, cause); };
    if (bytes.size() < headerBytes) refuse("the file is truncated in its header");
    if (littleEndian(bytes, 4, 4) != 2) refuse("only version 2 of glTF is read");
    const std::uint32_t length = littleEndian(bytes, 8, 4);
    if (length > bytes.size())
        refuse("the file is truncated: it has " + std::to_string(bytes.size()) + " of its " + std::to_string(length) +
               " bytes");
    std::optional<std::string> json;
    for (std::size_t at = headerBytes; at < length;) {
        if (length - at < chunkHeaderBytes || littleEndian(bytes, at, 4) > length - at - chunkHeaderBytes)
            refuse("a chunk is truncated");
        const std::string_view type = bytes.substr(at + 4, 4),
                               chunk = bytes.substr(at + chunkHeaderBytes, littleEndian(bytes, at, 4));
        if (type == "JSON" && !json) json = chunk.substr(0, chunk.find_last_not_of('\0') + 1);
        if (type.starts_with("BIN") && binary.empty()) binary = chunk;
        at += chunkHeaderBytes + chunk.size();
    }
    if (!json) refuse("it has no JSON chunk");
    return *json;
}

struct ComponentType {
    explicit ComponentType(Value code) : code_(code.as<std::uint32_t>()) {
        if (code_ < 5120 || code_ > 5126 || code_ == 5124) code.fail("is not a component type");
    }
    std::size_t size() const { return code_ < 5122 ? 1 : code_ < 5124 ? 2 : 4; }
    double read(std::string_view bytes, std::size_t at, bool normalized) const {
        const std::uint32_t bits = littleEndian(bytes, at, size());
        if (code_ == 5126) return std::bit_cast<float>(bits);
        const bool isSigned = code_ == 5120 || code_ == 5122;
        const std::int64_t range = std::int64_t{1} << 8 * size();
        const Float value = isSigned && bits >= range / 2 ? bits - range : bits;
        return (normalized ? max(value / Float((isSigned ? range / 2 : range) - 1), -1) : value).toDouble();
    }

private:
    std::uint32_t code_;
};

void readTransform(Value source, Node& node) {
    node.position = memberOr(source, "translation", node.position);
    node.rotation = memberOr(source, "rotation", node.rotation);
    node.scale = memberOr(source, "scale", node.scale);
    const Value matrix = source.member("matrix");
    if (!matrix) return;
    std::vector<Float> m;
    for (const Value entry : matrix.tuple(16, "16 numbers")) m.push_back(clamp(entry.number<Float>(), -1e12, 1e12));
    const Split parts = split({{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}});
    node.position = parts.pose.position;
    node.rotation = parts.pose.rotation;
    node.scale = {parts.stretch.x.x, parts.stretch.y.y, parts.stretch.z.z};
}

}  // namespace

bool isBinaryGltf(std::string_view bytes) { return bytes.starts_with("glTF"); }

Asset::Asset(std::string bytes, const std::string& name, bool onDisk) : name_(name), onDisk_(onDisk) {
    document_ =
        std::make_unique<Document>(isBinaryGltf(bytes) ? unpackBinary(bytes, name, binary_) : std::move(bytes), name);
    const Value version = required(required(root(), "asset"), "version");
    if (!version.text().starts_with("2.")) version.fail("only version 2 of glTF is read");
    readNodes();
}

void Asset::readNodes() {
    for (const Value source : root().member("nodes").list()) {
        static_cast<void>(source.members());
        Node& node = nodes_.emplace_back();
        node.name = memberOr<std::string>(source, "name", "");
        if (node.name.empty()) node.name = "node" + std::to_string(sources_.size());
        readTransform(source, node);
        sources_.push_back(source);
    }
    for (std::uint32_t parent = 0; parent < nodes_.size(); ++parent) {
        for (const Value child : sources_[parent].member("children").list()) {
            Node& node = nodes_[nodeAt(child)];
            if (std::exchange(node.parent, parent) != noNode)
                child.fail("node " + inQuotes(node.name) + " has a parent already");
        }
    }
    root().blame([&] { static_cast<void>(Hierarchy(nodes_)); });
}

std::uint32_t Asset::nodeAt(Value index) const {
    const auto node = index.as<std::uint32_t>();
    if (node >= sources_.size())
        index.fail("node " + std::to_string(node) + " is out of range: the file has " +
                   std::to_string(sources_.size()));
    return node;
}

Value Asset::item(Value list, Value index, const char* noun) {
    std::vector<Value>& items = lists_[noun];
    if (items.empty())
        for (const Value entry : list.list()) items.push_back(entry);
    const auto place = index.as<std::uint32_t>();
    if (place >= items.size())
        index.fail(std::string(noun) + ' ' + std::to_string(place) + " is out of range: the file has " +
                   std::to_string(items.size()));
    static_cast<void>(items[place].members());
    return items[place];
}

void Asset::spend(std::size_t values, Value cause) {
    constexpr std::size_t mostValues = std::size_t{1} << 26;
    if (values > mostValues - spent_)
        cause.fail("the file's geometry comes to more than " + std::to_string(mostValues) + " numbers");
    spent_ += values;
}

void Asset::warn(std::uint32_t node, const std::string& what) {
    warnings.push_back(name_ + ": node " + inQuotes(nodes_[node].name) + ": " + what);
}

std::string_view Asset::buffer(Value index) {
    const Value source = item(root().member("buffers"), index, "buffer"), uri = source.member("uri");
    const auto place = index.as<std::uint32_t>();
    if (uri && buffers_.count(place) == 0) {
        buffers_[place] = uri.blame([&] { return readUri(uri.text(), onDisk_ ? &name_ : nullptr); });
        spend(buffers_[place].size() / 16, uri);
    }
    const std::string_view bytes = uri ? buffers_[place] : binary_;
    const auto length = required(source, "byteLength").as<std::uint32_t>();
    if (length > bytes.size())
        source.fail("the buffer is truncated: it has " + std::to_string(bytes.size()) + " of its " +
                    std::to_string(length) + " bytes");
    return bytes.substr(0, length);
}

std::string_view Asset::viewOf(Value user, std::uint64_t count, std::uint64_t size, std::uint64_t& stride) {
    const Value view = item(root().member("bufferViews"), required(user, "bufferView"), "buffer view");
    if (view.member("extensions").member("EXT_meshopt_compression"))
        view.fail("meshopt compression is not supported; export without it");
    const std::string_view bytes = buffer(required(view, "buffer"));
    const std::uint64_t start = memberOr(view, "byteOffset", 0U),
                        length = required(view, "byteLength").as<std::uint32_t>();
    if (start + length > bytes.size())
        view.fail("it is out of range: it ends at byte " + std::to_string(start + length) + " of a buffer of " +
                  std::to_string(bytes.size()));
    stride = std::max<std::uint64_t>(memberOr<std::uint8_t>(view, "byteStride", 0), size);
    const std::uint64_t offset = memberOr(user, "byteOffset", 0U),
                        end = offset + (count == 0 ? 0 : (count - 1) * stride + size);
    if (end > length)
        user.fail("the accessor is out of range: it ends at byte " + std::to_string(end) + " of a view of " +
                  std::to_string(length));
    return bytes.substr(static_cast<std::size_t>(start + offset), static_cast<std::size_t>(end - offset));
}

std::vector<double> Asset::read(Value index, std::size_t width) {
    const Value accessor = item(root().member("accessors"), index, "accessor");
    if (required(accessor, "type").text() != (width == 1 ? "SCALAR" : "VEC3"))
        accessor.fail(width == 1 ? "must be a SCALAR" : "must be a VEC3");
    const ComponentType type(required(accessor, "componentType"));
    const auto count = required(accessor, "count").as<std::uint32_t>();
    const bool normalized = memberOr(accessor, "normalized", false);
    std::uint64_t stride = 0;
    std::vector<double> values;
    const auto copy = [&](std::string_view bytes, std::size_t from, std::size_t to) {
        for (std::size_t i = 0; i < width; ++i) {
            const double value =
                type.read(bytes, static_cast<std::size_t>(from * stride) + i * type.size(), normalized);
            if (!isFinite(Float(value))) accessor.fail("it holds a number that is not finite");
            values[to * width + i] = value;
        }
    };
    // Without a view it is all zeros, and nothing in the file vouches for its count.
    const std::string_view bytes =
        accessor.member("bufferView") ? viewOf(accessor, count, width * type.size(), stride) : "";
    if (bytes.empty() && count > 1 << 20) accessor.fail("it has " + std::to_string(count) + " items but no data");
    spend(count * width, accessor);
    values.resize(count * width);
    for (std::size_t i = 0; i < count && !bytes.empty(); ++i) copy(bytes, i, i);

    const Value sparse = accessor.member("sparse");
    if (!sparse) return values;
    const auto changes = required(sparse, "count").as<std::uint32_t>();
    const ComponentType placeType(required(required(sparse, "indices"), "componentType"));
    std::uint64_t placeStride = 0;
    const std::string_view places = viewOf(sparse.member("indices"), changes, placeType.size(), placeStride);
    const std::string_view changed = viewOf(required(sparse, "values"), changes, width * type.size(), stride);
    spend(changes, sparse);
    for (std::size_t i = 0; i < changes; ++i) {
        const double place = placeType.read(places, static_cast<std::size_t>(i * placeStride), false);
        if (!(place >= 0 && place < count)) sparse.fail("an index is out of range");
        copy(changed, i, static_cast<std::size_t>(place));
    }
    return values;
}

void Asset::addPrimitive(std::uint32_t node, Value primitive, Value weights, NodeMesh& mesh) {
    constexpr std::uint32_t list = 4, strip = 5, fan = 6;
    const std::uint32_t mode = memberOr(primitive, "mode", list);
    const Value positions = required(primitive, "attributes").member("POSITION"), indices = primitive.member("indices");
    if (!positions || mode < list || mode > fan)
        return warn(node, "a part of its mesh is not made of triangles, and is left out");
    if (primitive.member("extensions").member("KHR_draco_mesh_compression") &&
        !item(root().member("accessors"), positions, "accessor").member("bufferView"))
        return warn(node, "Draco compression is not supported, so a part of its mesh is left out");
    std::vector<double> numbers = read(positions, 3);
    const auto factors = weights ? weights.as<std::vector<Float>>() : std::vector<Float>{};
    auto factor = factors.begin();
    for (const Value target : primitive.member("targets").list()) {
        const Float weight = factor == factors.end() ? 0 : clamp(*factor++, -1e6, 1e6);
        if (weight == 0 || !target.member("POSITION")) continue;
        const std::vector<double> moves = read(target.member("POSITION"), 3);
        if (moves.size() != numbers.size()) target.fail("it has another count than the positions that it moves");
        for (std::size_t i = 0; i < moves.size(); ++i) numbers[i] = (numbers[i] + weight * moves[i]).toDouble();
    }
    const std::size_t first = mesh.vertices.size(), count = numbers.size() / 3;
    for (std::size_t i = 0; i < count; ++i)
        mesh.vertices.push_back({numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]});
    const std::vector<double> given = indices ? read(indices, 1) : std::vector<double>{};
    const auto corner = [&](std::size_t i) {
        if (indices && !(given[i] >= 0 && given[i] < static_cast<double>(count)))
            indices.fail("an index is out of range: there are " + std::to_string(count) + " vertices");
        return static_cast<std::uint32_t>(first + (indices ? static_cast<std::size_t>(given[i]) : i));
    };
    for (std::size_t i = 0; i + 2 < (indices ? given.size() : count); i += mode == list ? 3 : 1) {
        const std::size_t flip = mode == strip ? i % 2 : 0;
        mesh.triangles.push_back({corner(mode == fan ? 0 : i), corner(i + 1 + flip), corner(i + 2 - flip)});
    }
}

std::shared_ptr<const NodeMesh> Asset::meshOf(std::uint32_t node) {
    const Value index = sources_[node].member("mesh");
    return index ? meshAt(node, index) : nullptr;
}

std::shared_ptr<const NodeMesh> Asset::meshAt(std::uint32_t node, Value index) {
    const Value ownWeights = sources_[node].member("weights");
    if (sources_[node].member("skin")) warn(node, "skins are not supported, so its mesh collides as it was bound");
    if (sources_[node].member("extensions").member("EXT_mesh_gpu_instancing"))
        warn(node, "GPU instancing is not supported, so its mesh collides once");
    const Value source = item(root().member("meshes"), index, "mesh");
    std::shared_ptr<const NodeMesh>& known = meshes_[index.as<std::uint32_t>()];
    if (known != nullptr && !ownWeights) return known;
    const auto mesh = std::make_shared<NodeMesh>();
    for (const Value primitive : source.member("primitives").list())
        addPrimitive(node, primitive, ownWeights ? ownWeights : source.member("weights"), *mesh);
    if (mesh->vertices.empty()) return nullptr;
    return ownWeights ? mesh : known = mesh;
}

}  // namespace samestep::scene

std::vector<samestep::Node> samestep::loadGltfNodes(const std::string& path) {
    const StrictFloatScope strict;
    scene::Asset asset(scene::readFile(path), path, true);
    std::vector<Node> nodes = asset.nodes();
    for (std::uint32_t node = 0; node < nodes.size(); ++node) nodes[node].mesh = asset.meshOf(node);
    return nodes;
}
