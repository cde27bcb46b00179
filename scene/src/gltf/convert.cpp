#include "scene/src/gltf/convert.hpp"

#include "scene/src/gltf/physics.hpp"
#include "scene/src/text.hpp"

#include <set>

namespace samestep::scene {
namespace {

void writePose(JsonWriter& json, const Transform<Float>& pose) {
    constexpr Float rounding = 1e-12;
    if (maxComponent(abs(pose.position)) > rounding) json.field("position", pose.position);
    if (maxComponent(abs(pose.rotation.vector())) > rounding) json.field("rotation", pose.rotation);
}

std::string shapeText(const Solid& solid) {
    JsonWriter json;
    json.beginObject();
    if (solid.form != Solid::Form::Primitive) {
        const bool isHull = solid.form == Solid::Form::Hull;
        json.field("type", isHull ? "hull" : "mesh").key(isHull ? "points" : "vertices").beginList();
        for (const Vec3<Float>& vertex : solid.mesh.vertices) json.value(vertex);
        if (!isHull) json.endList().key("triangles").beginList();
        for (const Triangle& corners : solid.mesh.triangles)
            json.beginList().value(corners[0]).value(corners[1]).value(corners[2]).endList();
        json.endList();
    } else if (const auto* sphere = std::get_if<Sphere<Float>>(&solid.primitive)) {
        json.field("type", "sphere").field("radius", sphere->radius);
    } else if (const auto* box = std::get_if<Box<Float>>(&solid.primitive)) {
        json.field("type", "box").field("size", box->size);
    } else if (const auto* capsule = std::get_if<Capsule<Float>>(&solid.primitive)) {
        json.field("type", "capsule").field("radius", capsule->radius).field("height", capsule->height);
    } else if (const auto* cylinder = std::get_if<Cylinder<Float>>(&solid.primitive)) {
        json.field("type", "cylinder").field("radius", cylinder->radius).field("height", cylinder->height);
    } else {
        json.field("type", "plane");
    }
    return json.endObject().text();
}

class Converter {
public:
    Converter(Asset& asset, const GltfOptions& options)
        : asset_(asset), nodes_(asset.nodes()), hierarchy_(nodes_), roles_(nodes_.size()) {
        findShownNodes();
        for (const std::string& path : options.dynamic) {
            roles_[asset.root().blame([&] { return findNode(nodes_, path); })].madeDynamic = true;
        }
        nameNodes();
        assignBodies();
    }

    Conversion run() {
        warnOfTheRest();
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
        return std::move(result_);
    }

private:
    struct Role {
        std::string name;
        /// Whether it is in the file's scene and has a size.
        bool shown = false, madeDynamic = false;
        /// The node of the body that its geometry is part of, and that of the nearest body at or above it.
        std::uint32_t body = noNode, nearestBody = noNode;
        /// The node with a motion that it is part of, and the compound trigger that lists it.
        std::uint32_t mover = noNode, compound = noNode;
        std::vector<std::uint32_t> parts, children;
    };
    struct Line {
        std::uint32_t node;
        std::string text;
    };

    Value part(std::uint32_t node, std::string_view key) const {
        return roles_[node].shown ? physicsOf(asset_.source(node)).member(key) : Value();
    }
    /// Without physics in the file, and under a node that was asked to be dynamic, what is seen is what collides.
    bool collidesAsSeen(std::uint32_t node) const {
        const Role& role = roles_[node];
        return role.shown && asset_.source(node).member("mesh") && !part(node, "collider") &&
               (!hasPhysics_ || (role.mover != noNode && roles_[role.mover].madeDynamic));
    }

    void findShownNodes() {
        const Value root = asset_.root(), scenes = root.member("scenes");
        const bool hasScenes = scenes.list().size() > 0;
        if (hasScenes) {
            const Value scene =
                root.member("scene") ? asset_.item(scenes, root.member("scene"), "scene") : *scenes.list().begin();
            for (const Value index : scene.member("nodes").list()) roles_[asset_.nodeAt(index)].shown = true;
        }
        for (const std::uint32_t node : hierarchy_.order()) {
            const std::uint32_t parent = nodes_[node].parent;
            if (parent != noNode) roles_[parent].children.push_back(node);
            bool& shown = roles_[node].shown;
            shown = shown || (parent == noNode ? !hasScenes : roles_[parent].shown);
            const bool hasPhysics = shown && physicsOf(asset_.source(node));
            hasPhysics_ = hasPhysics_ || hasPhysics;
            if (!shown || abs(determinant(hierarchy_.inWorld(node).linear)) > 1e-30) continue;
            shown = false;
            if (hasPhysics && nodes_[node].scale != Vec3<Float>{})
                asset_.warn(node, "its scale is zero along an axis, so it is left out");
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
            role.mover = part(node, "motion") || role.madeDynamic ? node : parent != nullptr ? parent->mover : noNode;
            const Value trigger = part(node, "trigger");
            const bool hasGeometry = part(node, "collider") || trigger.member("geometry") || collidesAsSeen(node);
            role.body = role.mover != noNode                                 ? role.mover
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

    void warnOfTheRest() {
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

    /// The meshes of a node and of all below it. Its own transform does not count.
    NodeMesh meshesUnder(std::uint32_t top, Value cause) {
        NodeMesh sum;
        for (std::vector<std::uint32_t> waiting{top}; !waiting.empty();) {
            const std::uint32_t node = waiting.back();
            waiting.pop_back();
            waiting.insert(waiting.end(), roles_[node].children.begin(), roles_[node].children.end());
            const auto mesh = asset_.meshOf(node);
            asset_.spend(16 + (mesh == nullptr ? 0 : 3 * (mesh->vertices.size() + mesh->triangles.size())), cause);
            if (mesh != nullptr) append(sum, *mesh, hierarchy_.within(top, node));
        }
        return sum;
    }

    std::optional<Solid> solidOf(std::uint32_t node, Value user) {
        const Value geometry = required(user, "geometry"), top = geometry.member("node"),
                    mesh = geometry.member("mesh");
        if (const Value shape = geometry.member("shape")) return readImplicitShape(asset_, node, shape);
        Solid solid{memberOr(geometry, "convexHull", false) ? Solid::Form::Hull : Solid::Form::Triangles};
        if (top) solid.mesh = meshesUnder(asset_.nodeAt(top), top);
        if (const auto own = mesh && !top ? asset_.meshAt(node, mesh) : nullptr) solid.mesh = *own;
        if (!solid.mesh.triangles.empty()) return solid;
        asset_.warn(node, "its geometry has no shape and no triangles, so it has no collider");
        return {};
    }

    void addCollider(JsonWriter& json, std::uint32_t node, std::optional<Solid> solid, Value user, bool isTrigger) {
        if (!solid) return;
        const Role& role = roles_[node];
        asset_.spend(3 * (solid->mesh.vertices.size() + solid->mesh.triangles.size()), asset_.source(node));
        if (role.mover != noNode && solid->form == Solid::Form::Primitive &&
            std::holds_alternative<Plane>(solid->primitive))
            return asset_.warn(node, "an endless plane cannot move, so it has no collider");
        if (solid->form == Solid::Form::Triangles && !isTrigger && role.mover != noNode && !isKinematic(role.mover)) {
            asset_.warn(node, "it is dynamic, so its triangles collide as their convex hull");
            solid->form = Solid::Form::Hull;
        }
        solid = asset_.source(node).blame([&] { return placed(*std::move(solid), inBody(role.body, node)); });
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

    /// A mass or a moment of zero stands for an infinite one.
    bool isKinematic(std::uint32_t node) const {
        const Value motion = part(node, "motion");
        const bool onlyTurns = memberOr<Vec3<Float>>(motion, "inertiaDiagonal", {}) != Vec3<Float>{} &&
                               memberOr<Vec3<Float>>(motion, "linearVelocity", {}) == Vec3<Float>{};
        return memberOr(motion, "isKinematic", false) || (memberOr<Float>(motion, "mass", 1) == 0 && !onlyTurns);
    }

    void writeInertia(JsonWriter& json, std::uint32_t node, Value motion) {
        const auto moments = min(motion.member("inertiaDiagonal").as<Vec3<Float>>(), {2e9, 2e9, 2e9});
        const Mat3<Float> axes = toMatrix(normalized(memberOr<Quat<Float>>(motion, "inertiaOrientation", {})));
        Vec3<Float> own, locked;
        bool aligned = true;
        for (int axis = 0; axis < 3; ++axis) {
            own += scaled(axes[axis], axes[axis]) * (moments[axis] > 0 ? moments[axis] : max(maxComponent(moments), 1));
            if (moments[axis] <= 0) locked += scaled(axes[axis], axes[axis]);
            aligned = aligned && maxComponent(abs(axes[axis])) > 0.9999;
        }
        if (!aligned && minComponent(moments) != maxComponent(moments))
            asset_.warn(node,
                        "an inertia that is turned against the node is not supported, so its moments about the node's "
                        "axes are used");
        json.field("inertia", max(own, {1e-9, 1e-9, 1e-9})).key("lockRotation").beginList();
        for (int axis = 0; axis < 3; ++axis) {
            if (locked[axis] <= 0.5) continue;
            json.value(std::string(1, "xyz"[axis]));
            if (memberOr<Vec3<Float>>(motion, "angularVelocity", {})[axis] != 0)
                asset_.warn(node, "a spin about an axis of infinite inertia is not supported");
        }
        json.endList();
    }

    void writeMotion(JsonWriter& json, std::uint32_t node) {
        const Value motion = part(node, "motion");
        const Split parts = split(hierarchy_.inWorld(node));
        if (const Value given = motion.member("linearVelocity"))
            json.field("velocity", rotate(parts.pose.rotation, given.as<Vec3<Float>>()));
        if (const Value given = motion.member("angularVelocity"))
            json.field("angularVelocity", rotate(parts.pose.rotation, given.as<Vec3<Float>>()));
        if (const Value given = motion.member("centerOfMass"))
            json.field("centerOfMass", parts.stretch * given.as<Vec3<Float>>());
        if (isKinematic(node)) return static_cast<void>(json.field("motion", "kinematic"));
        if (const Value given = motion.member("gravityFactor")) json.field("gravityFactor", given.number<Float>());
        if (const Value mass = motion.member("mass"); mass && mass.number<Float>() == 0)
            json.key("lockTranslation").beginList().value("x").value("y").value("z").endList();
        else if (mass)
            json.field("mass", mass.number<Float>() < 0
                                   ? mass.number<Float>()
                                   : clamp(mass.number<Float>(), limits::smallestMass, limits::mass));
        if (motion.member("inertiaDiagonal")) writeInertia(json, node, motion);
    }

    void addBody(std::uint32_t body) {
        JsonWriter json;
        writePose(json.beginObject().field("name", roles_[body].name), poseOf(body));
        if (roles_[body].mover == noNode)
            json.field("motion", "static");
        else
            writeMotion(json, body);
        json.key("colliders").beginList();
        for (const std::uint32_t node : roles_[body].parts) {
            if (const Value collider = part(node, "collider"))
                addCollider(json, node, solidOf(node, collider), collider, false);
            if (const Value trigger = part(node, "trigger"); trigger.member("geometry"))
                addCollider(json, node, solidOf(node, trigger), trigger, true);
            if (const auto mesh = collidesAsSeen(node) ? asset_.meshOf(node) : nullptr)
                addCollider(json, node, asset_.source(node).blame([&] {
                    return inferSolid(*mesh, Fit::Auto, roles_[body].mover == noNode);
                }),
                            {}, false);
        }
        bodies_.push_back({body, json.endList().endObject().text()});
    }

    // glTF measures the connected node in the frame of the joint's own, and we `body` in that of `connectedBody`.
    void addJoint(std::uint32_t node, Value joint) {
        const std::uint32_t other = asset_.nodeAt(required(joint, "connectedNode"));
        const std::uint32_t base = roles_[node].nearestBody;
        if (roles_[node].mover == roles_[other].mover)
            return asset_.warn(node, "its joint has the same body or no motion at both ends, and is left out");
        if (roles_[other].nearestBody == noNode) {
            // A joint's `body` cannot be the world, so the far end gets one of its own.
            roles_[other].nearestBody = roles_[other].body = other;
            addBody(other);
        }
        const std::uint32_t body = roles_[other].nearestBody;
        JsonWriter json;
        json.beginObject().field("name", roles_[node].name).field("type", "sixDof").field("body", roles_[body].name);
        if (base != noNode) json.field("connectedBody", roles_[base].name);
        writePose(json.key("frames").beginObject().key("onBody").beginObject(), split(inBody(body, other)).pose);
        writePose(json.endObject().key("onConnected").beginObject(), split(inBody(base, node)).pose);
        json.endObject().endObject().field("collideConnected", memberOr(joint, "enableCollision", false));
        writeJointAxes(asset_, required(joint, "joint"), json);
        joints_.push_back({node, json.endObject().text()});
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
    Hierarchy hierarchy_;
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
    return Converter(asset, options).run();
}

}  // namespace samestep::scene
