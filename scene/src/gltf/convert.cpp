#include "scene/src/gltf/convert.hpp"

#include "scene/src/gltf/extensions.hpp"
#include "scene/src/gltf/geometry.hpp"
#include "scene/src/gltf/joint_axes.hpp"
#include "scene/src/gltf/motion.hpp"
#include "scene/src/text.hpp"

#include <set>

namespace samestep::scene {
namespace {

void writePose(JsonWriter& json, const Transform<Float>& pose) {
    constexpr Float rounding = 1e-12;
    if (maxComponent(abs(pose.position)) > rounding) json.field("position", pose.position);
    if (maxComponent(abs(pose.rotation.vector())) > rounding) json.field("rotation", pose.rotation);
}

class Converter {
public:
    Converter(Asset& asset, const GltfOptions& options)
        : asset_(asset), nodes_(asset.nodes()), hierarchy_(asset.hierarchy()), roles_(nodes_.size()) {
        findShownNodes();
        const NodeIndex index = options.dynamic.empty() ? NodeIndex() : NodeIndex(nodes_);
        for (const std::string& path : options.dynamic) {
            roles_[asset.root().blame([&] { return index.find(nodes_, path); })].madeDynamic = true;
        }
        nameNodes();
        assignBodies();
    }

    Conversion run() {
        warnOfUnsupportedParts();
        for (std::uint32_t node = 0; node < nodes_.size(); ++node)
            if (roles_[node].body == node) addBody(node);
        for (std::uint32_t node = 0; node < nodes_.size(); ++node)
            if (const Value joint = part(node, "joint")) addJoint(node, joint);
        addLine("{");
        if (const std::string layers = layers_.text(); !layers.empty())
            addLine("  \"collisionLayers\": " + layers + ',');
        addSection("\"shapes\": {", shapes_, "},");
        addSection("\"joints\": [", joints_, "],");
        addSection("\"bodies\": [", bodies_, "]");
        addLine("}");
        result_.warnings = std::move(asset_.warnings);
        result_.referencedFiles = asset_.referencedFiles();
        return std::move(result_);
    }

private:
    struct Role {
        std::string name;
        /// Whether it is in the file's scene, and not switched off by a scale of zero on all axes.
        bool shown = false;
        bool madeDynamic = false;
        /// The node of the body that its geometry is part of, and that of the nearest body at or above it.
        std::uint32_t body = noNode, nearestBody = noNode;
        /// The node with a motion that it is part of, and the compound trigger that lists it.
        std::uint32_t motionNode = noNode, compound = noNode;
        std::vector<std::uint32_t> parts, children;
    };
    struct Line {
        std::uint32_t node;
        std::string text;
    };

    Value part(std::uint32_t node, std::string_view key) const {
        return roles_[node].shown ? physicsOf(asset_.source(node)).member(key) : Value();
    }
    /// A visible mesh is its own collider in a file without physics, and under a node that was made dynamic.
    bool usesRenderMesh(std::uint32_t node) const {
        const Role& role = roles_[node];
        return role.shown && asset_.source(node).member("mesh") && !part(node, "collider") &&
               (!hasPhysics_ || (role.motionNode != noNode && roles_[role.motionNode].madeDynamic));
    }

    void findShownNodes() {
        const Value root = asset_.root(), scenes = root.member("scenes");
        const bool hasScenes = scenes.list().size() > 0;
        if (hasScenes) {
            const Value scene =
                root.member("scene") ? asset_.item(scenes, root.member("scene"), "scene") : *scenes.list().begin();
            for (const Value index : scene.member("nodes").list()) roles_[asset_.nodeAt(index)].shown = true;
        }
        std::vector<bool> switchedOff(nodes_.size());
        for (const std::uint32_t node : hierarchy_.order()) {
            const std::uint32_t parent = nodes_[node].parent;
            if (parent != noNode) roles_[parent].children.push_back(node);
            bool& shown = roles_[node].shown;
            shown = shown || (parent == noNode ? !hasScenes : roles_[parent].shown);
            hasPhysics_ = hasPhysics_ || (shown && physicsOf(asset_.source(node)));
            switchedOff[node] = nodes_[node].scale == Vec3<Float>{} || (parent != noNode && switchedOff[parent]);
        }
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            bool& shown = roles_[node].shown;
            shown = shown && !switchedOff[node];
            if (!shown || abs(determinant(hierarchy_.inWorld(node).linear)) > 1e-60) continue;
            shown = false;
            if (physicsOf(asset_.source(node)) || (!hasPhysics_ && asset_.source(node).member("mesh")))
                asset_.warn(node, "its scale is next to zero, so it is left out");
        }
    }

    void nameNodes() {
        constexpr std::size_t longest = limits::nameBytes - 32;
        std::set<std::string> taken;
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            std::string& name = roles_[node].name = nodes_[node].name;
            std::size_t size = std::min(name.size(), longest);
            while (size > 0 && (name[size] & 0xc0) == 0x80) --size;
            name.resize(size);
            while (!taken.insert(name).second) name += '#' + std::to_string(node);
        }
    }

    void assignBodies() {
        for (const std::uint32_t node : hierarchy_.order()) {
            Role& role = roles_[node];
            const Role* parent = nodes_[node].parent == noNode ? nullptr : &roles_[nodes_[node].parent];
            role.motionNode = part(node, "motion") || role.madeDynamic ? node
                              : parent != nullptr                      ? parent->motionNode
                                                                       : noNode;
            const Value trigger = part(node, "trigger");
            const bool hasGeometry = part(node, "collider") || trigger.member("geometry") || usesRenderMesh(node);
            role.body = role.motionNode != noNode                            ? role.motionNode
                        : role.compound != noNode && !part(node, "collider") ? role.compound
                        : hasGeometry || trigger                             ? node
                                                                             : noNode;
            role.nearestBody = role.body != noNode ? role.body : parent != nullptr ? parent->nearestBody : noNode;
            if (hasGeometry) roles_[role.body].parts.push_back(node);
            for (const Value index : trigger.member("nodes").list()) {
                std::uint32_t above = asset_.nodeAt(index);
                roles_[above].compound = role.body;
                while (above != noNode && above != node) above = nodes_[above].parent;
                if (above == noNode) index.fail("a compound trigger may list only its own descendants");
            }
        }
    }

    void warnOfUnsupportedParts() {
        std::set<std::uint32_t> animated;
        for (const Value animation : asset_.root().member("animations").list()) {
            for (const Value channel : animation.member("channels").list())
                if (const Value target = channel.member("target").member("node"))
                    animated.insert(asset_.nodeAt(target));
        }
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            if (animated.count(node) > 0 && (roles_[node].body != noNode || !roles_[node].children.empty()) &&
                roles_[node].shown)
                asset_.warn(node, "its animation is not played");
            for (const Value member : physicsOf(asset_.source(node)).members()) {
                const std::string_view key = member.key();
                if (key != "motion" && key != "collider" && key != "trigger" && key != "joint" && key != "extras")
                    asset_.warn(node, inQuotes(key) + " is not supported");
            }
        }
    }

    Transform<Float> poseOf(std::uint32_t node) const {
        return node == noNode ? Transform<Float>{} : split(hierarchy_.inWorld(node)).pose;
    }
    /// From a node to the rigid frame of the body at or above it.
    Affine inBody(std::uint32_t body, std::uint32_t node) const {
        if (body == noNode) return hierarchy_.inWorld(node);
        return Affine{split(hierarchy_.inWorld(body)).stretch} * hierarchy_.within(body, node);
    }

    /// The meshes of `top` and of all below it, as the geometry of the node `user`. The transform of `top` is ignored.
    NodeMesh meshesUnder(std::uint32_t top, std::uint32_t user, Value cause) {
        NodeMesh sum;
        for (std::vector<std::uint32_t> waiting{top}; !waiting.empty();) {
            const std::uint32_t node = waiting.back();
            waiting.pop_back();
            asset_.charge(16, cause);
            if (node != top && nodes_[node].scale == Vec3<Float>{}) continue;
            waiting.insert(waiting.end(), roles_[node].children.begin(), roles_[node].children.end());
            const auto mesh = asset_.meshOf(node, user);
            if (mesh == nullptr) continue;
            asset_.charge(3 * (mesh->vertices.size() + mesh->triangles.size()), cause);
            append(sum, *mesh, asset_.source(node).member("skin") ? Affine{} : hierarchy_.within(top, node));
        }
        return sum;
    }

    /// `user` is the node's collider or trigger.
    std::optional<NodeGeometry> geometryOf(std::uint32_t node, Value user) {
        const Value geometry = required(user, "geometry"), top = geometry.member("node"),
                    mesh = geometry.member("mesh");
        const Affine toBody = inBody(roles_[node].body, node);
        if (const Value shape = geometry.member("shape")) return readImplicitShape(asset_, node, shape, toBody);
        Solid solid{memberOr(geometry, "convexHull", false) ? Solid::Form::Hull : Solid::Form::Triangles};
        if (top) solid.mesh = meshesUnder(asset_.nodeAt(top), node, top);
        if (const auto own = mesh && !top ? asset_.meshAt(node, mesh, node) : nullptr) solid.mesh = *own;
        if (!solid.mesh.triangles.empty()) return NodeGeometry{std::move(solid), toBody};
        asset_.warn(node, "its geometry has no shape and no triangles, so it has no collider");
        return {};
    }

    /// In its body's frame. Nothing, and a warning, if a world would refuse it: one odd part must not stop a level.
    std::optional<Solid> placeInBody(std::uint32_t node, NodeGeometry geometry, bool isTrigger) {
        const std::uint32_t motionNode = roles_[node].motionNode;
        const auto leaveOut = [&](const std::string& reason) {
            asset_.warn(node, reason + ", so it has no collider");
            return std::nullopt;
        };
        Solid& solid = geometry.solid;
        asset_.charge(3 * (solid.mesh.vertices.size() + solid.mesh.triangles.size()), asset_.source(node));
        if (motionNode != noNode && solid.form == Solid::Form::Primitive &&
            std::holds_alternative<Plane>(solid.primitive))
            return leaveOut("an endless plane cannot move");
        if (solid.form == Solid::Form::Triangles && !isTrigger && motionNode != noNode &&
            !isKinematic(part(motionNode, "motion"))) {
            asset_.warn(node, "it is dynamic, so its triangles collide as their convex hull");
            solid.form = Solid::Form::Hull;
        }
        try {
            solid = placed(std::move(solid), geometry.toBody);
        } catch (const Error& error) {
            return leaveOut("its geometry is too flat, too small or too large (" + error.cause() + ')');
        }
        if (const auto reason = whyUnusable(solid, motionNode != noNode && !isTrigger)) return leaveOut(*reason);
        return std::move(solid);
    }

    void addCollider(JsonWriter& json, std::uint32_t node, std::optional<NodeGeometry> geometry, Value user,
                     bool isTrigger) {
        const std::optional<Solid> solid = geometry ? placeInBody(node, *std::move(geometry), isTrigger) : std::nullopt;
        if (!solid) return;
        const Role& role = roles_[node];
        const auto [shape, isNew] =
            shapeNames_.try_emplace(shapeText(*solid), role.name + (isTrigger ? " trigger" : " shape"));
        if (isNew) shapes_.push_back({node, JsonWriter().value(shape->second).text() + ": " + shape->first});
        writePose(json.beginObject().field("shape", shape->second), solid->pose);
        if (isTrigger) json.field("trigger", true);
        if (const Value material = user.member("physicsMaterial")) writeMaterial(asset_, material, json);
        Value filter = user.member("collisionFilter");
        if (!filter && isTrigger && role.compound != noNode)
            filter = part(role.compound, "trigger").member("collisionFilter");
        if (filter) json.field("layer", layers_.layerOf(asset_, filter));
        json.endObject();
    }

    void addBody(std::uint32_t body) {
        if (roles_[body].motionNode == noNode && maxComponent(abs(poseOf(body).position)) > limits::position)
            return asset_.warn(body, "it is more than 2,000 km from the origin, so it is left out");
        JsonWriter json;
        writePose(json.beginObject().field("name", roles_[body].name), poseOf(body));
        if (roles_[body].motionNode == noNode)
            json.field("motion", "static");
        else
            writeMotion(asset_, body, part(body, "motion"), json);
        json.key("colliders").beginList();
        for (const std::uint32_t node : roles_[body].parts) {
            if (const Value collider = part(node, "collider"))
                addCollider(json, node, geometryOf(node, collider), collider, false);
            if (const Value trigger = part(node, "trigger"); trigger.member("geometry"))
                addCollider(json, node, geometryOf(node, trigger), trigger, true);
            if (const auto mesh = usesRenderMesh(node) ? asset_.meshOf(node, node) : nullptr) {
                const Solid solid = inferSolid(*mesh, Fit::Auto, roles_[body].motionNode == noNode);
                addCollider(json, node, NodeGeometry{solid, inBody(body, node)}, {}, false);
            }
        }
        bodies_.push_back({body, json.endList().endObject().text()});
    }

    // glTF measures the connected node from the joint's node, and a scene measures `body` from `connectedBody`. So the
    // connected node's body becomes `body`.
    void addJoint(std::uint32_t node, Value joint) {
        const std::uint32_t other = asset_.nodeAt(required(joint, "connectedNode"));
        const std::uint32_t base = roles_[node].nearestBody;
        if (roles_[node].motionNode == roles_[other].motionNode)
            return asset_.warn(node, "its joint has the same body or no motion at both ends, and is left out");
        if (roles_[other].nearestBody == noNode) {
            // A joint's `body` cannot be the world, so the far end gets one of its own.
            roles_[other].nearestBody = roles_[other].body = other;
            addBody(other);
        }
        const std::uint32_t body = roles_[other].nearestBody;
        const Split onBase = split(inBody(base, node));
        Split onBody = split(inBody(body, other));

        // A joint that is mirrored as a whole moves as its mirror image. The two frames must then mirror the same axes.
        const Vec3<Float> baseSigns = signsOf(onBase.stretch), unlike = scaled(baseSigns, signsOf(onBody.stretch));
        const bool sameHand = unlike.x * unlike.y * unlike.z > 0;
        if (sameHand && minComponent(unlike) < 0) onBody.pose.rotation = onBody.pose.rotation * halfTurn(unlike);
        const JointAxes axes(asset_, required(joint, "joint"), sameHand ? baseSigns : Vec3<Float>{1, 1, 1});

        for (std::size_t i = 0; i < axes.jointCount(); ++i) {
            JsonWriter json;
            json.beginObject().field("name", roles_[node].name + (i == 0 ? "" : "#drives" + std::to_string(i + 1)));
            json.field("type", "sixDof").field("body", roles_[body].name);
            if (base != noNode) json.field("connectedBody", roles_[base].name);
            writePose(json.key("frames").beginObject().key("onBody").beginObject(), onBody.pose);
            writePose(json.endObject().key("onConnected").beginObject(), onBase.pose);
            json.endObject().endObject().field("collideConnected", memberOr(joint, "enableCollision", false));
            axes.write(i, json);
            joints_.push_back({node, json.endObject().text()});
        }
    }

    void addLine(const std::string& text, std::uint32_t node = noNode) {
        result_.json += text + '\n';
        result_.origins.push_back(node == noNode ? "" : "node " + inQuotes(nodes_[node].name));
    }
    void addSection(const std::string& opening, const std::vector<Line>& lines, const std::string& closing) {
        addLine("  " + opening);
        for (const Line& line : lines) addLine("    " + line.text + (&line == &lines.back() ? "" : ","), line.node);
        addLine("  " + closing);
    }

    Asset& asset_;
    const std::vector<Node>& nodes_;
    const Hierarchy& hierarchy_;
    std::vector<Role> roles_;
    bool hasPhysics_ = false;
    FilterLayers layers_;
    std::map<std::string, std::string> shapeNames_;
    std::vector<Line> shapes_, bodies_, joints_;
    Conversion result_;
};

}  // namespace

Conversion convertGltf(std::string bytes, const std::string& name, bool onDisk, const GltfOptions& options) {
    const StrictFloatScope strict;
    Asset asset(std::move(bytes), name, onDisk);
    for (const std::string_view extension : missedExtensions(asset.root())) {
        asset.warnings.push_back(name + ": the extension " + inQuotes(extension) +
                                 " is not supported, so what it describes is left out");
    }
    return Converter(asset, options).run();
}

}  // namespace samestep::scene
