#include "scene/src/gltf/physics.hpp"

#include "scene/src/text.hpp"

#include <algorithm>

namespace samestep::scene {
namespace {

Float sizeIn(Value owner, std::string_view key, Float otherwise) {
    const Float size = memberOr(owner, key, otherwise);
    if (size < 0 || size > 1e9) owner.member(key).fail("must be from 0 to 1,000,000,000");
    return size;
}

/// What is tapered becomes a hull of rings.
Solid taperedSolid(bool isCapsule, Float height, Float bottom, Float top) {
    const int sides = isCapsule ? 16 : 32, rings = isCapsule ? 4 : 0;
    Solid solid{Solid::Form::Hull};
    for (const Float end : {-1, 1}) {
        const Float radius = end < 0 ? bottom : top;
        for (int ring = -rings; ring <= rings; ++ring) {
            const Float latitude = isCapsule ? pi<Float> * ring / (2 * rings) : 0, out = radius * cos(latitude);
            for (int side = 0; side < (isCapsule && std::abs(ring) == rings ? 1 : sides); ++side) {
                const Float angle = pi<Float> * 2 * side / sides;
                solid.mesh.vertices.push_back(
                    {out * cos(angle), end * half(height) + radius * sin(latitude), out * sin(angle)});
            }
        }
    }
    return solid;
}

Solid planeSolid(Value plane) {
    const bool twoSided = memberOr(plane, "doubleSided", false);
    if (!twoSided && !plane.member("sizeX") && !plane.member("sizeZ")) return {Solid::Form::Primitive, Plane{}};
    const Float x = half(sizeIn(plane, "sizeX", limits::staticSize)),
                z = half(sizeIn(plane, "sizeZ", limits::staticSize));
    if (twoSided) return {Solid::Form::Primitive, Box<Float>{{x + x, 0, z + z}}};
    return {Solid::Form::Triangles, {}, {{{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, {{0, 1, 2}, {0, 2, 3}}}};
}

void writeGains(Value source, bool perMass, JsonWriter& json) {
    const auto gain = [&](std::string_view key) { return min(memberOr<Float>(source, key, 0), limits::force); };
    json.field("stiffness", gain("stiffness")).field("damping", gain("damping"));
    if (perMass) json.field("perMass", true);
}

const char* axisName(Value index) {
    static constexpr std::array names{"x", "y", "z"};
    return names[static_cast<std::size_t>(index.whole(2))];
}

void writeLimit(Value limit, JsonWriter& json) {
    constexpr Float unbounded = 1'000'000;
    const Value linear = limit.member("linearAxes"), angular = limit.member("angularAxes");
    if (static_cast<bool>(linear) == static_cast<bool>(angular))
        limit.fail(R"(a limit has either "linearAxes" or "angularAxes")");
    if (!limit.member("min") && !limit.member("max")) return;
    json.beginObject().field("angular", static_cast<bool>(angular)).key("axes").beginList();
    for (const Value axis : (linear ? linear : angular).list()) json.value(axisName(axis));
    const auto bound = [&](std::string_view key, Float otherwise) {
        return clamp(memberOr(limit, key, otherwise), -unbounded, unbounded);
    };
    json.endList().key("range").beginList().value(bound("min", -unbounded)).value(bound("max", unbounded)).endList();
    if (limit.member("stiffness")) {
        writeGains(limit, false, json.key("spring").beginObject());
        json.endObject();
    }
    json.endObject();
}

void writeDrive(Value drive, JsonWriter& json) {
    static constexpr auto types = std::to_array<Choice<bool>>({{"linear", false}, {"angular", true}});
    static constexpr auto modes = std::to_array<Choice<bool>>({{"force", false}, {"acceleration", true}});
    if (memberOr<Float>(drive, "stiffness", 0) == 0 && memberOr<Float>(drive, "damping", 0) == 0) return;
    json.beginObject()
        .field("angular", required(drive, "type").oneOf(types))
        .field("axis", axisName(required(drive, "axis")));
    json.key("motor")
        .beginObject()
        .field("mode", "position")
        .field("target", memberOr<Float>(drive, "positionTarget", 0));
    json.field("targetVelocity", memberOr<Float>(drive, "velocityTarget", 0));
    if (const Value most = drive.member("maxForce"); most && most.number<Float>() < limits::force)
        json.field("maxForce", most.number<Float>());
    writeGains(drive, drive.member("mode") && drive.member("mode").oneOf(modes), json);
    json.endObject().endObject();
}

}  // namespace

std::optional<Solid> readImplicitShape(Asset& asset, std::uint32_t node, Value index) {
    const Value shape =
        asset.item(asset.root().member("extensions").member("KHR_implicit_shapes").member("shapes"), index, "shape");
    const std::string_view type = required(shape, "type").text();
    const Value sizes = shape.member(type);
    const auto primitive = [](const Shape<Float>& own) { return Solid{Solid::Form::Primitive, own}; };
    if (type == "sphere") return primitive(Sphere<Float>{sizeIn(sizes, "radius", 0.5)});
    if (type == "box")
        return primitive(Box<Float>{min(abs(memberOr<Vec3<Float>>(sizes, "size", {1, 1, 1})), {1e9, 1e9, 1e9})});
    if (type == "plane") return planeSolid(sizes);
    if (type != "capsule" && type != "cylinder") {
        asset.warn(node, "shapes of type " + inQuotes(type) + " are not supported, so it has no collider");
        return {};
    }
    const Float height = sizeIn(sizes, "height", 0.5), bottom = sizeIn(sizes, "radiusBottom", 0.25),
                top = sizeIn(sizes, "radiusTop", 0.25);
    if (abs(bottom - top) > top * 1e-5) return taperedSolid(type == "capsule", height, bottom, top);
    return type == "capsule" ? primitive(Capsule<Float>{top, height}) : primitive(Cylinder<Float>{top, height});
}

void writeMaterial(Asset& asset, Value index, JsonWriter& json) {
    static constexpr auto rules = std::to_array<Choice<const char*>>(
        {{"average", "mean"}, {"minimum", "min"}, {"maximum", "max"}, {"multiply", "multiply"}});
    const Value material = asset.item(physicsOf(asset.root()).member("physicsMaterials"), index, "physics material");
    json.key("material").beginObject().field("friction", min(sizeIn(material, "dynamicFriction", 0.6), 100));
    json.field("staticFriction", min(sizeIn(material, "staticFriction", 0.6), 100));
    json.field("restitution", min(sizeIn(material, "restitution", 0), 1));
    for (const char* key : {"frictionCombine", "restitutionCombine"})
        if (const Value rule = material.member(key)) json.field(key, rule.oneOf(rules));
    json.endObject();
}

void writeJointAxes(Asset& asset, Value index, JsonWriter& json) {
    const Value joint = asset.item(physicsOf(asset.root()).member("physicsJoints"), index, "physics joint");
    asset.spend(std::size_t{64} * (joint.member("limits").list().size() + joint.member("drives").list().size()), index);
    json.key("axisLimits").beginList();
    for (const Value limit : joint.member("limits").list()) writeLimit(limit, json);
    json.endList().key("axisMotors").beginList();
    for (const Value drive : joint.member("drives").list()) writeDrive(drive, json);
    json.endList();
}

bool FilterLayers::Rule::accepts(const Rule& other) const {
    const auto covers = [&](const Systems& systems) {
        return std::includes(systems.begin(), systems.end(), other.own.begin(), other.own.end());
    };
    return other.own.empty() || ((!allowed || covers(*allowed)) && (!refused || !covers(*refused)));
}

std::string FilterLayers::layerOf(Asset& asset, Value index) {
    const Value filter = asset.item(physicsOf(asset.root()).member("collisionFilters"), index, "collision filter");
    const auto systemsIn = [&](std::string_view key) {
        auto systems = memberOr<std::optional<Systems>>(filter, key, {});
        if (!systems) return systems;
        asset.spend(systems->size(), index);
        std::sort(systems->begin(), systems->end());
        systems->erase(std::unique(systems->begin(), systems->end()), systems->end());
        return systems;
    };
    const Rule rule{systemsIn("collisionSystems").value_or(Systems{}), systemsIn("collideWithSystems"),
                    systemsIn("notCollideWithSystems")};
    const auto place = static_cast<std::size_t>(std::find(rules_.begin(), rules_.end(), rule) - rules_.begin());
    if (place < rules_.size()) return names_[place];
    if (place == limits::layers) filter.fail("a scene can have 32 different collision filters at most");
    std::string name = rule.own.size() == 1 && rule.own[0].size() < 64 ? rule.own[0] : "filter";
    while (name == "filter" || std::count(names_.begin(), names_.end(), name) > 0)
        name += '#' + std::to_string(index.as<std::uint32_t>());
    rules_.push_back(rule);
    return names_.emplace_back(name);
}

std::string FilterLayers::text() const {
    if (rules_.empty()) return {};
    JsonWriter json;
    json.beginObject().key("layers").beginList();
    for (const std::string& name : names_) json.value(name);
    json.endList().key("matrix").beginList();
    for (const Rule& a : rules_) {
        json.beginList();
        for (const Rule& b : rules_) json.value(a.accepts(b) && b.accepts(a));
        json.endList();
    }
    return json.endList().endObject().text();
}

}  // namespace samestep::scene
