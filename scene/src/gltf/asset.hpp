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

    Value root() const { return Value(*document_); }
    /// The entry of `list` that `index` names.
    Value item(Value list, Value index, const char* noun);
    /// Without their meshes.
    const std::vector<Node>& nodes() const { return nodes_; }
    Value source(std::uint32_t node) const { return sources_[node]; }
    std::uint32_t nodeAt(Value index) const;
    /// Null if the node has none.
    std::shared_ptr<const NodeMesh> meshOf(std::uint32_t node);
    /// Any mesh, with the weights of `node`.
    std::shared_ptr<const NodeMesh> meshAt(std::uint32_t node, Value index);
    /// Counts toward the most that one file may unfold into.
    void spend(std::size_t values, Value cause);

    void warn(std::uint32_t node, const std::string& what);
    std::vector<std::string> warnings;

private:
    void readNodes();
    std::string_view buffer(Value index);
    /// `count` items of `size` bytes in the view that `user` names. Sets `stride`.
    std::string_view viewOf(Value user, std::uint64_t count, std::uint64_t size, std::uint64_t& stride);
    /// All the components of an accessor that has `width` in each item.
    std::vector<double> read(Value index, std::size_t width);
    void addPrimitive(std::uint32_t node, Value primitive, Value weights, NodeMesh& mesh);

    std::string name_, binary_;
    bool onDisk_;
    std::unique_ptr<Document> document_;
    std::vector<Value> sources_;
    std::vector<Node> nodes_;
    std::map<std::string_view, std::vector<Value>> lists_;
    std::map<std::uint32_t, std::string> buffers_;
    std::map<std::uint32_t, std::shared_ptr<const NodeMesh>> meshes_;
    std::size_t spent_ = 0;
};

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
