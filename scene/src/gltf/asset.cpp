#include "scene/src/gltf/asset.hpp"

#include "scene/src/gltf/uri.hpp"
#include "scene/src/text.hpp"

namespace samestep::scene {
namespace {

/// Stands in for a scale of zero. It flattens the largest shape to 10 micrometres.
constexpr Float flatScale = 1e-9;

/// Returns the JSON chunk.
std::string unpackBinary(std::string_view bytes, const std::string& name, std::optional<std::string>& binary) {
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
        if (type.starts_with("BIN") && !binary) binary = chunk;
        at += chunkHeaderBytes + chunk.size();
    }
    if (!json) refuse("it has no JSON chunk");
    return *json;
}

void readTransform(Value source, Node& node) {
    node.position = memberOr(source, "translation", node.position);
    node.rotation = memberOr(source, "rotation", node.rotation);
    node.scale = memberOr(source, "scale", node.scale);
    const Value matrix = source.member("matrix");
    if (!matrix) return;
    std::vector<Float> m;
    for (const Value entry : matrix.tuple(16, "16 numbers")) m.push_back(clamp(entry.number<Float>(), -1e12, 1e12));
    Affine affine{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
    Mat3<Float>& axes = affine.linear;
    // `split` takes the rotation from the axes, so one that is scaled to zero needs its direction back.
    for (int axis = 0; axis < 3; ++axis) {
        if (axes[axis] == Vec3<Float>{})
            axes[axis] = normalized(cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3])) * flatScale;
    }
    const Split parts = split(affine);
    // Two negative scales in a matrix are a half turn. That matters to implicit shapes, which ignore a scale's sign.
    const Vec3<Float> signs = signsOf(parts.stretch), scale{parts.stretch.x.x, parts.stretch.y.y, parts.stretch.z.z};
    const bool isHalfTurn = signs.x + signs.y + signs.z == -1;
    node.position = parts.pose.position;
    node.rotation = isHalfTurn ? parts.pose.rotation * halfTurn(signs) : parts.pose.rotation;
    node.scale = isHalfTurn ? abs(scale) : scale;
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
    for (const Node& node : nodes_) {
        Vec3<Float>& scale = invertibleNodes_.emplace_back(node).scale;
        for (int axis = 0; axis < 3; ++axis)
            if (scale[axis] == 0) scale[axis] = flatScale;
    }
    root().blame([&] { hierarchy_.emplace(invertibleNodes_); });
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

void Asset::charge(std::size_t values, Value cause) {
    constexpr std::size_t mostValues = std::size_t{1} << 26;
    if (values > mostValues - charged_)
        cause.fail("the file's geometry comes to more than " + std::to_string(mostValues) + " numbers");
    charged_ += values;
}

void Asset::warn(std::uint32_t node, const std::string& what) {
    warnings.push_back(name_ + ": node " + inQuotes(nodes_[node].name) + ": " + what);
}

std::vector<std::string> Asset::referencedFiles() const {
    std::vector<std::string> paths;
    for (const char* key : {"buffers", "images"}) {
        const Value list = root().member(key);
        if (!onDisk_ || !list || list.kind() != Kind::List) continue;
        for (const Value entry : list.list()) {
            const Value uri = entry.member("uri");
            if (uri && uri.kind() == Kind::Text && !isDataUri(uri.text()))
                paths.push_back(pathOfUri(uri.text(), name_));
        }
    }
    return paths;
}

}  // namespace samestep::scene

std::vector<samestep::Node> samestep::loadGltfNodes(const std::string& path) {
    const StrictFloatScope strict;
    scene::Asset asset(scene::readFile(path), path, true);
    std::vector<Node> nodes = asset.nodes();
    for (std::uint32_t node = 0; node < nodes.size(); ++node) nodes[node].mesh = asset.meshOf(node, node);
    return nodes;
}
