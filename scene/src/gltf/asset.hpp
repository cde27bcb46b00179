// A glTF 2.0 file as far as physics needs it: its JSON, nodes and triangles. Images are never looked at.
#pragma once

#include "scene/src/graph/hierarchy.hpp"
#include "scene/src/value.hpp"

#include <map>

namespace samestep::scene {

/// Whether it has the header of a `.glb`.
bool isBinaryGltf(std::string_view bytes);
inline bool isGltf(const Document& document) {
    return Value(document).member("asset") && !Value(document).member("bodies");
}

class Asset {
public:
    /// Other files may be read only if `onDisk`, and only from the folder of `name` and those below it.
    Asset(std::string bytes, const std::string& name, bool onDisk);
    Asset(const Asset&) = delete;
    Asset& operator=(const Asset&) = delete;

    Value root() const { return Value(*document_); }
    /// The entry of `list` that `index` names.
    Value item(Value list, Value index, const char* noun);
    /// Without their meshes.
    const std::vector<Node>& nodes() const { return nodes_; }
    /// Of the nodes, with a tiny scale in place of a zero one, so that what is scaled flat still has a direction.
    const Hierarchy& hierarchy() const { return *hierarchy_; }
    Value source(std::uint32_t node) const { return sources_[node]; }
    std::uint32_t nodeAt(Value index) const;
    /// The mesh of `node`, or null. A skinned one is where its joints put it, seen from the node `frame`.
    std::shared_ptr<const NodeMesh> meshOf(std::uint32_t node, std::uint32_t frame);
    /// Any mesh, with the morph weights and the skin of `node`.
    std::shared_ptr<const NodeMesh> meshAt(std::uint32_t node, Value index, std::uint32_t frame);
    /// The paths of the buffers and images beside the file, whether they are read or not.
    std::vector<std::string> referencedFiles() const;
    /// Counts numbers that were read or made, and refuses a small file that would expand into too many.
    void charge(std::size_t values, Value cause);

    void warn(std::uint32_t node, const std::string& what);
    std::vector<std::string> warnings;

private:
    void readNodes();

    // In accessors.cpp
    std::string_view buffer(Value index);
    /// The range of a buffer that `range` gives as "buffer", "byteOffset" and "byteLength".
    std::string_view bytesOf(Value range);
    bool hasFallback(Value view);
    /// Decompressed, if need be.
    std::string_view bufferView(Value view, std::uint32_t index);
    /// `count` items of `size` bytes in the view that `user` names. Sets `stride`.
    std::string_view itemsOf(Value user, std::uint64_t count, std::uint64_t size, std::uint64_t& stride);
    /// All the components of an accessor that has `width` in each item: 1, 3, 4 or 16.
    std::vector<double> readAccessor(Value index, std::size_t width);

    // In meshes.cpp
    void addPrimitive(std::uint32_t node, Value primitive, Value weights, NodeMesh& mesh);
    /// For each joint of a skin, from the mesh as it was bound to the world.
    std::vector<Affine> jointMatrices(Value index);
    void applySkin(Value index, Value attributes, std::span<Vec3<Float>> vertices);

    std::string name_;
    /// The binary chunk of a `.glb`.
    std::optional<std::string> binary_;
    bool onDisk_;
    std::unique_ptr<Document> document_;
    std::vector<Value> sources_;
    std::vector<Node> nodes_, invertibleNodes_;
    std::optional<Hierarchy> hierarchy_;
    std::map<std::string_view, std::vector<Value>> lists_;
    std::map<std::uint32_t, std::string> buffers_, decompressedViews_;
    std::map<std::uint32_t, std::shared_ptr<const NodeMesh>> meshes_;
    std::size_t charged_ = 0;
};

/// An unsigned integer of `size` bytes.
inline std::uint32_t littleEndian(std::string_view bytes, std::size_t at, std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::uint32_t{static_cast<std::uint8_t>(bytes[at + i])} << 8 * i;
    return value;
}

/// A member that may be left out.
template <class T>
T memberOr(Value object, std::string_view key, T otherwise) {
    const Value member = object.member(key);
    return member ? member.as<T>() : otherwise;
}
inline Value required(Value object, std::string_view key) {
    static_cast<void>(object.members());
    if (!object.member(key)) object.fail("the key \"" + std::string(key) + "\" is missing");
    return object.member(key);
}

}  // namespace samestep::scene
