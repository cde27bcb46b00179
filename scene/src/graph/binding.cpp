#include "scene/src/graph/solid.hpp"
#include "scene/src/text.hpp"
#include "support/checks.hpp"

#include <map>

namespace samestep {
namespace scene {
namespace {

template <Number R>
Transform<Float> poseOfBody(const World<R>& world, BodyId body) {
    const Vec3<R> at = world.position(body);
    const Quat<R> q = world.rotation(body);
    return {{at.x.toDouble(), at.y.toDouble(), at.z.toDouble()},
            {q.x.toDouble(), q.y.toDouble(), q.z.toDouble(), q.w.toDouble()}};
}

/// To within the rounding of a graph that is stored in single precision.
bool isSamePose(const Transform<Float>& a, const Transform<Float>& b) {
    return length(a.position - b.position) <= 1e-5 + 3e-7 * length(a.position) &&
           length((a.rotation * inverse(b.rotation)).vector()) <= 1e-5;
}

/// Hashes of a joint's definition and of its node's frame.
using JointSignature = std::pair<Hash, Hash>;

/// Rounded, so that the noise of a moving parent does not look like an edit.
Affine scaleOnly(const Split& parts) {
    Affine result{parts.stretch};
    for (int axis = 0; axis < 3; ++axis)
        result.linear[axis][axis] = static_cast<double>(static_cast<float>(parts.stretch[axis][axis].toDouble()));
    return result;
}

}  // namespace

template <Number R>
class Binder {
public:
    explicit Binder(World<R>& world) : world_(world) {}

    void rebuild(std::span<const Node> nodes, std::span<const BodyBinding<R>> bodies,
                 std::span<const JointBinding<R>> joints) {
        const Hierarchy hierarchy(nodes);
        Built next{{nodes.begin(), nodes.end()}, NodeIndex(nodes)};
        for (Node& node : next.nodes) node.mesh = nullptr;
        std::vector<BodyDef<R>> defs = plan(nodes, hierarchy, bodies, next);
        const Snapshot before = world_.save();
        try {
            replaceBodies(defs, next);
            replaceJoints(hierarchy, joints, next);
        } catch (const Error&) {
            world_.restore(before);
            throw;
        }
        built_ = std::move(next);
    }

    BodyId body(std::string_view path) const {
        const std::uint32_t owner = built_.owners[built_.index.find(built_.nodes, path)];
        return owner == noNode ? BodyId{} : built_.bodies[owner].id;
    }
    JointId joint(std::size_t index) const {
        if (index >= built_.joints.size())
            support::refuse("index", "there are " + std::to_string(built_.joints.size()) + " joints");
        return built_.joints[index].id;
    }

    void readPoses(std::span<const Node> nodes) {
        const Hierarchy hierarchy(sameGraph(nodes));
        for (Bound& bound : built_.bodies) {
            if (!world_.contains(bound.id) || world_.motion(bound.id) != Motion::Kinematic) continue;
            const Transform<R> target = toPath<R>(bound.shown = split(hierarchy.inWorld(bound.node)).pose);
            if (!isSamePose(bound.shown, poseOfBody(world_, bound.id)))
                world_.moveTo(bound.id, target.position, target.rotation);
        }
    }

    void writePoses(std::span<Node> nodes) {
        const Hierarchy hierarchy(sameGraph(nodes));
        std::vector<Affine> inWorld(nodes.size());
        for (const std::uint32_t index : hierarchy.order()) {
            Node& node = nodes[index];
            const Affine parent = node.parent == noNode ? Affine{} : inWorld[node.parent];
            Bound* bound = built_.owners[index] == noNode ? nullptr : &built_.bodies[built_.owners[index]];
            if (bound != nullptr && bound->node == index && world_.contains(bound->id) &&
                world_.motion(bound->id) == Motion::Dynamic)
                place(node, parent, bound->shown = poseOfBody(world_, bound->id), bound->stretch);
            inWorld[index] = parent * affineOf(node);
        }
    }

    void setAnimated(std::string_view path, bool animated) {
        const std::uint32_t owner = built_.owners[built_.index.find(built_.nodes, path)];
        if (owner == noNode || built_.bodies[owner].motion != Motion::Dynamic)
            support::refuse("path", inQuotes(path) + " has no dynamic body");
        world_.setMotion(built_.bodies[owner].id, animated ? Motion::Kinematic : Motion::Dynamic);
    }

private:
    struct Bound {
        std::uint32_t node;
        /// From the root: it is what stays the same from one rebuild to the next.
        std::string path;
        Motion motion;
        /// Where the node was at the last rebuild, and where it was last read or written.
        Transform<Float> authored, shown;
        Affine stretch;
        Hash signature = 0;
        BodyId id;
    };
    struct BoundJoint {
        JointSignature signature;
        JointId id;
    };
    struct Built {
        std::vector<Node> nodes;
        NodeIndex index;
        /// By node: the place of the nearest body at or above it.
        std::vector<std::uint32_t> owners;
        std::vector<Bound> bodies;
        std::vector<BoundJoint> joints;
    };

    std::span<const Node> sameGraph(std::span<const Node> nodes) const {
        if (nodes.size() != built_.nodes.size()) support::refuse("nodes", "they are not those of the last rebuild");
        return nodes;
    }

    /// Sets the node's position and rotation so that it has `pose` in the world.
    static void place(Node& node, const Affine& parent, const Transform<Float>& pose, const Affine& stretch) {
        const Mat3<Float>& m = parent.linear;
        const Float scale = 1 / determinant(m);
        const Mat3<Float> undo =
            transposed(Mat3<Float>{cross(m.y, m.z) * scale, cross(m.z, m.x) * scale, cross(m.x, m.y) * scale});
        const Mat3<Float> local = undo * toMatrix(pose.rotation) * stretch.linear;
        const Vec3<Float> x = normalized(local.x * node.scale.x), z = normalized(cross(x, local.y * node.scale.y));
        node.position = undo * (pose.position - parent.position);
        node.rotation = normalized(toQuat(Mat3<Float>{x, cross(z, x), z}));
    }

    static Split unsheared(std::span<const Node> nodes, const Hierarchy& hierarchy, std::uint32_t node) {
        const Split parts = split(hierarchy.inWorld(node));
        if (parts.isSheared)
            support::refuse("path", inQuotes(pathOfNode(nodes, node)) +
                                        " is sheared: it is turned under a parent whose scale is unequal");
        if (determinant(parts.stretch) == 0)
            support::refuse("path", inQuotes(pathOfNode(nodes, node)) + " has a scale of zero");
        return parts;
    }

    static std::vector<BodyDef<R>> plan(std::span<const Node> nodes, const Hierarchy& hierarchy,
                                        std::span<const BodyBinding<R>> bindings, Built& next) {
        std::vector<BodyDef<R>> defs;
        next.owners.assign(nodes.size(), noNode);
        for (std::uint32_t i = 0; i < bindings.size(); ++i) {
            support::within([&] { return support::indexed("bodies", i); },
                            [&] {
                                const std::uint32_t node = next.index.find(nodes, bindings[i].path);
                                if (std::exchange(next.owners[node], i) != noNode)
                                    support::refuse("path", inQuotes(bindings[i].path) + " has a body already");
                                const Split parts = unsheared(nodes, hierarchy, node);
                                next.bodies.push_back({node, pathOfNode(nodes, node), bindings[i].body.motion,
                                                       parts.pose, parts.pose, scaleOnly(parts)});
                            });
            BodyDef<R>& def = defs.emplace_back(bindings[i].body);
            const Mat3<Float>& scale = next.bodies[i].stretch.linear;
            if (def.name.empty()) def.name = bindings[i].path;
            def.scale =
                def.colliders.empty() ? Vec3<R>{1, 1, 1} : toPath<R>(Vec3<Float>{scale.x.x, scale.y.y, scale.z.z});
        }
        std::vector<Filter> passedDown(nodes.size()), filters(bindings.size());
        for (const std::uint32_t node : hierarchy.order()) {
            const std::uint32_t parent = nodes[node].parent;
            std::uint32_t& owner = next.owners[node];
            if (parent != noNode) passedDown[node] = passedDown[parent];
            if (owner != noNode) {
                filters[owner] = bindings[owner].filter.value_or(passedDown[node]);
                if (bindings[owner].passesFilterDown) passedDown[node] = filters[owner];
            } else if (parent != noNode) {
                owner = next.owners[parent];
            }
            if (owner == noNode || nodes[node].mesh == nullptr || !bindings[owner].body.colliders.empty()) continue;
            support::within([&] { return support::indexed("bodies", owner); },
                            [&] {
                                unsheared(nodes, hierarchy, node);
                                const BodyBinding<R>& binding = bindings[owner];
                                const Solid solid = placed(
                                    inferSolid(*nodes[node].mesh, binding.fit, binding.body.motion == Motion::Static),
                                    next.bodies[owner].stretch * hierarchy.within(next.bodies[owner].node, node));
                                const Transform<R> pose = toPath<R>(solid.pose);
                                defs[owner].colliders.push_back({cook<R>(solid), pose.position, pose.rotation,
                                                                 binding.material, filters[owner], binding.trigger});
                            });
        }
        return defs;
    }

    void replaceBodies(std::vector<BodyDef<R>>& defs, Built& next) {
        std::map<std::string_view, const Bound*> old;
        for (const Bound& bound : built_.bodies)
            if (world_.contains(bound.id)) old.emplace(bound.path, &bound);
        std::vector<bool> animated(defs.size());
        for (std::size_t i = 0; i < defs.size(); ++i) {
            Bound& bound = next.bodies[i];
            BodyDef<R>& def = defs[i];
            bound.signature = hashOf(def);
            const Transform<R> pose = toPath<R>(bound.authored);
            def.position = pose.position;
            def.rotation = pose.rotation;
            const auto found = old.find(bound.path);
            if (found == old.end()) continue;
            const Bound& was = *found->second;
            if (!isSamePose(bound.authored, was.authored) && !isSamePose(bound.authored, was.shown)) continue;
            if (bound.signature == was.signature) {
                bound.id = was.id;
                old.erase(found);
                continue;
            }
            def.position = world_.position(was.id);
            def.rotation = world_.rotation(was.id);
            def.velocity = world_.velocity(was.id);
            def.angularVelocity = world_.angularVelocity(was.id);
            animated[i] = def.motion == Motion::Dynamic && was.motion == Motion::Dynamic &&
                          world_.motion(was.id) == Motion::Kinematic;
        }
        for (const auto& entry : old) world_.remove(entry.second->id);

        for (std::size_t i = 0; i < defs.size(); ++i) {
            if (next.bodies[i].id) continue;
            next.bodies[i].id = support::within([&] { return support::indexed("bodies", i) + ".body"; },
                                                [&] { return world_.add(defs[i]); });
            if (animated[i]) world_.setMotion(next.bodies[i].id, Motion::Kinematic);
        }
    }

    JointDef<R> jointOf(const Hierarchy& hierarchy, const JointBinding<R>& binding, const Built& next,
                        JointSignature& signature) const {
        const auto ownerOf = [&](const std::string& path, std::uint32_t node) -> const Bound& {
            if (next.owners[node] == noNode) support::refuse("", "there is no body at or above " + inQuotes(path));
            return next.bodies[next.owners[node]];
        };
        const std::uint32_t node = next.index.find(next.nodes, binding.path);
        const Bound& own = ownerOf(binding.path, node);
        unsheared(next.nodes, hierarchy, node);
        JointDef<R> def = binding.joint;
        def.body = own.id;
        def.connectedBody = {};
        if (!binding.connectedPath.empty())
            def.connectedBody = ownerOf(binding.connectedPath, next.index.find(next.nodes, binding.connectedPath)).id;
        const Transform<R> frame = toPath<R>(split(own.stretch * hierarchy.within(own.node, node)).pose);
        signature = {hashOf(def), hashOf(JointDef<R>{.frames = JointFrames<R>{frame}})};
        const auto poseOf = [&](BodyId body) {
            return body ? Transform<R>{world_.position(body), world_.rotation(body)} : Transform<R>{};
        };
        Transform<R> other = poseOf(def.body) * frame;
        other.position = std::exchange(def.connectedAnchor, std::nullopt).value_or(other.position);
        def.frames = {frame, inverse(poseOf(def.connectedBody)) * other};
        return def;
    }

    void replaceJoints(const Hierarchy& hierarchy, std::span<const JointBinding<R>> bindings, Built& next) {
        std::multimap<JointSignature, JointId> old;
        for (const BoundJoint& bound : built_.joints)
            if (world_.containsJoint(bound.id)) old.emplace(bound.signature, bound.id);
        std::vector<JointDef<R>> defs;
        for (std::size_t i = 0; i < bindings.size(); ++i) {
            BoundJoint& bound = next.joints.emplace_back();
            defs.push_back(support::within([&] { return support::indexed("joints", i); },
                                           [&] { return jointOf(hierarchy, bindings[i], next, bound.signature); }));
            if (const auto kept = old.extract(bound.signature)) bound.id = kept.mapped();
        }
        for (const auto& entry : old) world_.removeJoint(entry.second);
        for (std::size_t i = 0; i < defs.size(); ++i) {
            if (!next.joints[i].id)
                next.joints[i].id = support::within([&] { return support::indexed("joints", i) + ".joint"; },
                                                    [&] { return world_.addJoint(defs[i]); });
        }
    }

    World<R>& world_;
    Built built_;
};

}  // namespace scene

template <Number R>
SceneBinding<R>::SceneBinding(World<R>& world) : binder_(std::make_unique<scene::Binder<R>>(world)) {}
template <Number R>
SceneBinding<R>::SceneBinding(SceneBinding&&) noexcept = default;
template <Number R>
SceneBinding<R>& SceneBinding<R>::operator=(SceneBinding&&) noexcept = default;
template <Number R>
SceneBinding<R>::~SceneBinding() = default;

template <Number R>
void SceneBinding<R>::rebuild(std::span<const Node> nodes, std::span<const BodyBinding<R>> bodies,
                              std::span<const JointBinding<R>> joints) {
    const StrictFloatScope strict;
    binder_->rebuild(nodes, bodies, joints);
}
template <Number R>
BodyId SceneBinding<R>::body(std::string_view path) const {
    return binder_->body(path);
}
template <Number R>
JointId SceneBinding<R>::joint(std::size_t index) const {
    return binder_->joint(index);
}
template <Number R>
void SceneBinding<R>::readPoses(std::span<const Node> nodes) {
    const StrictFloatScope strict;
    binder_->readPoses(nodes);
}
template <Number R>
void SceneBinding<R>::writePoses(std::span<Node> nodes) {
    const StrictFloatScope strict;
    binder_->writePoses(nodes);
}
template <Number R>
void SceneBinding<R>::setAnimated(std::string_view path, bool animated) {
    binder_->setAnimated(path, animated);
}

template class SceneBinding<Fixed>;
template class SceneBinding<Float>;

}  // namespace samestep
