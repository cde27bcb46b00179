// Bodies and joints on the nodes of a game's own scene graph. See docs/scene-graphs.md.
//
// A graph is in `Float` on either number path. The same graph gives the same bits on every machine.
#pragma once

#include <samestep/world.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace samestep {

namespace scene {
template <Number R>
class Binder;
}

/// The parent of a root.
inline constexpr std::uint32_t noNode = 0xffffffff;

/// The geometry that a node shows.
struct NodeMesh {
    /// In the node's frame.
    std::vector<Vec3<Float>> vertices;
    /// Three places in `vertices` each.
    std::vector<Triangle> triangles;
};

/// A graph is a list of these, in any order.
struct Node {
    /// What paths call it.
    std::string name;
    /// A place in the list.
    std::uint32_t parent = noNode;
    /// In the parent's frame.
    Vec3<Float> position;
    /// In the parent's frame.
    Quat<Float> rotation;
    /// Along its own axes.
    Vec3<Float> scale{1, 1, 1};
    /// May be null.
    std::shared_ptr<const NodeMesh> mesh;
};

/// The nodes and meshes of a `.gltf` or `.glb` file, in the file's order, whether it has physics or not.
std::vector<Node> loadGltfNodes(const std::string& path);

/// What a mesh collides as.
enum class Fit : std::uint8_t {
    /// A box or a sphere where it is one, else its triangles on a static body and its hull on any other.
    Auto,
    /// The convex hull of its vertices.
    Hull,
    /// Its own triangles.
    Triangles,
    /// A box around it.
    Box,
    /// A sphere around it.
    Sphere,
    /// A capsule around it.
    Capsule,
    /// A cylinder around it.
    Cylinder,
};

/// A path is names with slashes between, such as "cart/wheel". It needs only as many of the last as make it unique,
/// and a slash in front starts it at a root.
template <Number R>
struct BodyBinding {
    /// Of the node that the body is on.
    std::string path;
    /// Its pose and scale are the node's, and its name is `path` if it has none. Without colliders it gets one for the
    /// mesh of the node and of each descendant, down to those that have a body of their own.
    BodyDef<R> body;
    /// For those colliders.
    Fit fit = Fit::Auto;
    /// For those colliders.
    Material<R> material;
    /// Whether those colliders are triggers.
    bool trigger = false;
    /// If not given, that of the nearest body above that passes its own down.
    std::optional<Filter> filter;
    /// Whether the bodies below it take its filter, unless they have their own.
    bool passesFilterDown = false;
};

/// A joint on a node.
template <Number R>
struct JointBinding {
    /// The joint is at this node, with the node's X as its axis, and holds the nearest body at or above it.
    std::string path;
    /// A node of the connected body. Empty is the world.
    std::string connectedPath;
    /// Its bodies and frames are given when it is bound.
    JointDef<R> joint;
};

/// Keeps a world's bodies and joints in step with a graph. The world must stay where it is until this is destroyed.
/// After a rollback past a `rebuild`, rebuild again.
template <Number R>
class SceneBinding {
public:
    /// Starts with nothing bound.
    explicit SceneBinding(World<R>& world);
    /// Takes over the other's bodies and joints.
    SceneBinding(SceneBinding&&) noexcept;
    /// Takes over the other's bodies and joints.
    SceneBinding& operator=(SceneBinding&&) noexcept;
    ~SceneBinding();

    /// Builds the bodies and joints, or brings them up to date after edits. A node that has not been moved by an edit
    /// keeps its motion, and its handle too unless its body has changed. If this throws, the world is as it was.
    void rebuild(std::span<const Node> nodes, std::span<const BodyBinding<R>> bodies,
                 std::span<const JointBinding<R>> joints = {});

    /// That of the node, or the nearest above it. Empty if there is none.
    BodyId body(std::string_view path) const;
    /// By place in the last list of joints.
    JointId joint(std::size_t index) const;

    /// Before a step: sends each kinematic body to its node. `nodes` are those of the last rebuild, as they are now.
    void readPoses(std::span<const Node> nodes);
    /// After it: moves the node of each dynamic body.
    void writePoses(std::span<Node> nodes);
    /// Lets an animation drive a dynamic body, or hands it back at the velocity that the animation left it with.
    void setAnimated(std::string_view path, bool animated);

private:
    std::unique_ptr<scene::Binder<R>> binder_;
};

}  // namespace samestep
