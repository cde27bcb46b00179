// Where the nodes of a graph are, and how they are found.
#pragma once

#include <samestep/scene_graph.hpp>

namespace samestep::scene {

struct Affine {
    Mat3<Float> linear;
    Vec3<Float> position;
    /// The product of the rotations alone. `split` uses it if it fits, which leaves a mirror on its own axis.
    Quat<Float> rotation;

    friend Affine operator*(const Affine& outer, const Affine& inner) {
        return {outer.linear * inner.linear, outer.position + outer.linear * inner.position,
                outer.rotation * inner.rotation};
    }
};

Affine affineOf(const Node& node);
Affine affineOf(const Transform<Float>& pose);
inline Float determinant(const Mat3<Float>& m) { return dot(m.x, cross(m.y, m.z)); }
/// For a transform that flattens nothing.
Affine inverted(const Affine& affine);
/// -1 for each axis that `stretch` mirrors, and 1 for the others.
Vec3<Float> signsOf(const Mat3<Float>& stretch);
/// The rotation that is the same as scaling by `signs`, two of which are -1.
inline Quat<Float> halfTurn(const Vec3<Float>& signs) { return {max(signs.x, 0), max(signs.y, 0), max(signs.z, 0), 0}; }

/// A transform decomposed into a scale or shear, followed by a rigid pose.
struct Split {
    Transform<Float> pose;
    /// Diagonal unless `isSheared`. Scales that differ by no more than rounding are equal.
    Mat3<Float> stretch;
    bool isSheared = false;
};
Split split(const Affine& affine);

class Hierarchy {
public:
    /// Throws `Error` for a cycle, a parent that is no node, or a transform that is not finite.
    explicit Hierarchy(std::span<const Node> nodes);

    /// Parents first.
    const std::vector<std::uint32_t>& order() const { return order_; }
    const Affine& inWorld(std::uint32_t node) const { return inWorld_[node]; }
    /// In the frame of `ancestor`, which may be the node itself.
    Affine within(std::uint32_t ancestor, std::uint32_t node) const;

private:
    std::span<const Node> nodes_;
    std::vector<std::uint32_t> order_;
    std::vector<Affine> inWorld_;
};

/// Finds the nodes of a graph without cycles by their paths.
class NodeIndex {
public:
    NodeIndex() = default;
    explicit NodeIndex(std::span<const Node> nodes);

    /// `nodes` have the names and parents of those that it was made from. Throws `Error` unless exactly one has the
    /// path.
    std::uint32_t find(std::span<const Node> nodes, std::string_view path) const;

private:
    /// Each node after the end of its path, spelt backwards. They are sorted, so paths that end alike are together.
    std::vector<std::pair<std::string, std::uint32_t>> entries_;
};

/// From the root.
std::string pathOfNode(std::span<const Node> nodes, std::uint32_t node);

}  // namespace samestep::scene
