#include "scene/src/graph/hierarchy.hpp"

#include "scene/src/text.hpp"

#include <algorithm>

namespace samestep::scene {
namespace {

/// The relative error that single precision puts into a right angle, or between two equal scales.
constexpr Float graphNoise = 1e-5;
/// How much of the end of a path is indexed. It bounds the memory for a deep graph.
constexpr std::size_t indexedPathBytes = 256;

bool isDiagonal(const Mat3<Float>& m) {
    for (int column = 0; column < 3; ++column) {
        const Vec3<Float> size = abs(m[column]);
        if (max(size[(column + 1) % 3], size[(column + 2) % 3]) > size[column] * graphNoise) return false;
    }
    return true;
}

bool hasPath(std::span<const Node> nodes, std::uint32_t node, std::string_view path) {
    // A name may have slashes of its own.
    for (; node != noNode && path.ends_with(nodes[node].name); node = nodes[node].parent) {
        path.remove_suffix(nodes[node].name.size());
        if (path.empty() || (path == "/" && nodes[node].parent == noNode)) return true;
        if (path.back() != '/') return false;
        path.remove_suffix(1);
    }
    return false;
}

[[noreturn]] void refuseNode(std::span<const Node> nodes, std::uint32_t node, const std::string& cause) {
    throw Error(ErrorCode::InvalidArgument, "nodes[" + std::to_string(node) + ']',
                "node " + inQuotes(nodes[node].name) + ' ' + cause);
}

}  // namespace

Affine affineOf(const Node& node) {
    const Quat<Float> rotation = normalized(node.rotation);
    const Mat3<Float> axes = toMatrix(rotation);
    return {{axes.x * node.scale.x, axes.y * node.scale.y, axes.z * node.scale.z}, node.position, rotation};
}

Affine affineOf(const Transform<Float>& pose) { return {toMatrix(pose.rotation), pose.position, pose.rotation}; }

Affine inverted(const Affine& affine) {
    const Mat3<Float>& m = affine.linear;
    const Float scale = 1 / determinant(m);
    const Mat3<Float> linear =
        transposed(Mat3<Float>{cross(m.y, m.z) * scale, cross(m.z, m.x) * scale, cross(m.x, m.y) * scale});
    return {linear, -(linear * affine.position), inverse(affine.rotation)};
}

Vec3<Float> signsOf(const Mat3<Float>& stretch) {
    return {stretch.x.x < 0 ? -1 : 1, stretch.y.y < 0 ? -1 : 1, stretch.z.z < 0 ? -1 : 1};
}

Split split(const Affine& affine) {
    Split result{{affine.position, normalized(affine.rotation)}};
    result.stretch = transposeTimes(toMatrix(result.pose.rotation), affine.linear);
    if (!isDiagonal(result.stretch)) {
        const Vec3<Float> x = normalized(affine.linear.x), z = normalized(cross(x, affine.linear.y));
        const Mat3<Float> axes{x, cross(z, x), z};
        result.pose.rotation = normalized(toQuat(axes));
        result.stretch = transposeTimes(axes, affine.linear);
        result.isSheared = !isDiagonal(result.stretch);
        if (result.isSheared) return result;
    }
    std::array<Float, 4> sizes{1};
    for (int axis = 0; axis < 3; ++axis) {
        const Float scale = result.stretch[axis][axis];
        const auto last = sizes.begin() + axis + 1;
        const auto like =
            std::find_if(sizes.begin(), last, [&](Float size) { return abs(abs(scale) - size) <= size * graphNoise; });
        *last = like == last ? abs(scale) : *like;
        result.stretch[axis] = {};
        result.stretch[axis][axis] = scale < 0 ? -*last : *last;
    }
    return result;
}

Hierarchy::Hierarchy(std::span<const Node> nodes) : nodes_(nodes), inWorld_(nodes.size()) {
    constexpr std::uint32_t deepest = 1024;
    std::vector<std::uint32_t> depths(nodes.size()), waiting;
    for (std::uint32_t start = 0; start < nodes.size(); ++start) {
        for (std::uint32_t node = start; node != noNode && depths[node] == 0; node = nodes[node].parent) {
            if (nodes[node].parent != noNode && nodes[node].parent >= nodes.size())
                refuseNode(nodes, node, "has a parent that is no node");
            if (waiting.size() == nodes.size()) refuseNode(nodes, node, "is its own ancestor: the graph has a cycle");
            waiting.push_back(node);
        }
        for (; !waiting.empty(); waiting.pop_back()) {
            const std::uint32_t node = waiting.back(), parent = nodes[node].parent;
            depths[node] = parent == noNode ? 1 : depths[parent] + 1;
            if (depths[node] > deepest) refuseNode(nodes, node, "is more than 1,024 deep");
            const Affine& own = inWorld_[node] =
                parent == noNode ? affineOf(nodes[node]) : inWorld_[parent] * affineOf(nodes[node]);
            const Vec3<Float> sum = abs(own.linear.x) + abs(own.linear.y) + abs(own.linear.z) + abs(own.position);
            if (!(sum.x + sum.y + sum.z < 1e12))
                refuseNode(nodes, node, "has a transform that is not finite, or is vast");
            order_.push_back(node);
        }
    }
}

Affine Hierarchy::within(std::uint32_t ancestor, std::uint32_t node) const {
    Affine result;
    for (; node != ancestor; node = nodes_[node].parent) result = affineOf(nodes_[node]) * result;
    return result;
}

std::string pathOfNode(std::span<const Node> nodes, std::uint32_t node) {
    std::string path;
    for (; node != noNode; node = nodes[node].parent) path.insert(0, '/' + nodes[node].name);
    return path;
}

NodeIndex::NodeIndex(std::span<const Node> nodes) {
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        std::string key;
        for (std::uint32_t at = node; at != noNode && key.size() < indexedPathBytes; at = nodes[at].parent)
            key.append(nodes[at].name.rbegin(), nodes[at].name.rend()) += '/';
        entries_.emplace_back(key.substr(0, indexedPathBytes), node);
    }
    std::sort(entries_.begin(), entries_.end());
}

std::uint32_t NodeIndex::find(std::span<const Node> nodes, std::string_view path) const {
    const std::string key =
        (std::string(path.rbegin(), path.rend()) + (path.starts_with('/') ? "" : "/")).substr(0, indexedPathBytes);
    std::vector<std::uint32_t> found;
    for (auto at = std::lower_bound(entries_.begin(), entries_.end(), std::pair(key, std::uint32_t{0}));
         at != entries_.end() && at->first.starts_with(key) && !path.empty(); ++at) {
        if (hasPath(nodes, at->second, path)) found.push_back(at->second);
    }
    if (found.empty()) throw Error(ErrorCode::InvalidArgument, "no node has the path " + inQuotes(path));
    if (found.size() == 1) return found[0];
    std::sort(found.begin(), found.end());
    throw Error(ErrorCode::InvalidArgument, "the path " + inQuotes(path) + " is ambiguous: it fits " +
                                                inQuotes(pathOfNode(nodes, found[0])) + " and " +
                                                inQuotes(pathOfNode(nodes, found[1])));
}

}  // namespace samestep::scene
