#include "scene/src/gltf/geometry.hpp"

#include "scene/src/gltf/physics.hpp"
#include "scene/src/text.hpp"

#include <algorithm>

namespace samestep::scene {
namespace {

/// A capsule or cylinder with two different radii, as a hull of rings.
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

/// An implicit shape takes the absolute value of its node's scale.
Affine withoutMirroring(const Affine& affine) {
    const Split parts = split(affine);
    const Vec3<Float> signs = signsOf(parts.stretch);
    if (parts.isSheared || minComponent(signs) > 0) return affine;
    const Mat3<Float>& m = affine.linear;
    return {{m.x * signs.x, m.y * signs.y, m.z * signs.z}, affine.position, parts.pose.rotation};
}

/// A plane takes any scale and shear: they act only on the sides that have a size.
NodeGeometry planeGeometry(Value plane, const Affine& toBody) {
    const bool twoSided = memberOr(plane, "doubleSided", false);
    const Value sizeX = plane.member("sizeX"), sizeZ = plane.member("sizeZ");
    const Affine affine = withoutMirroring(toBody);
    const Mat3<Float>& m = affine.linear;
    const Split parts = split(affine);
    Quat<Float> rotation = parts.pose.rotation;
    if (parts.isSheared) {
        const Vec3<Float> x = normalized(m.x), y = normalized(cross(m.z, m.x)) * Float(determinant(m) < 0 ? -1 : 1);
        rotation = normalized(toQuat(Mat3<Float>{x, y, cross(x, y)}));
    }
    const Mat3<Float> seen = parts.isSheared ? transposeTimes(toMatrix(rotation), m) : parts.stretch;
    Mat3<Float> stretch;
    if (sizeX) stretch.x.x = abs(seen.x.x);
    if (sizeZ) stretch.z = Vec3<Float>{sizeX ? seen.z.x : 0, 0, seen.z.z} * Float(seen.z.z < 0 ? -1 : 1);
    const Affine frame = affineOf(Transform<Float>{affine.position, rotation}) * Affine{stretch};

    if (!twoSided && !sizeX && !sizeZ) return {{Solid::Form::Primitive, Plane{}}, frame};
    const Float x = half(sizeIn(plane, "sizeX", limits::staticSize)),
                z = half(sizeIn(plane, "sizeZ", limits::staticSize));
    if (twoSided) return {{Solid::Form::Primitive, Box<Float>{{x + x, 0, z + z}}}, frame};
    const NodeMesh square{{{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, {{0, 1, 2}, {0, 2, 3}}};
    return {{Solid::Form::Triangles, {}, square}, frame};
}

/// The longest side of its bounds, in its own frame. Zero for a plane.
Float spanOf(const Solid& solid) {
    if (solid.form != Solid::Form::Primitive) {
        Vec3<Float> lower = solid.mesh.vertices[0], upper = lower;
        for (const Vec3<Float>& vertex : solid.mesh.vertices) {
            lower = min(lower, vertex);
            upper = max(upper, vertex);
        }
        return maxComponent(upper - lower);
    }
    if (const auto* sphere = std::get_if<Sphere<Float>>(&solid.primitive)) return 2 * sphere->radius;
    if (const auto* box = std::get_if<Box<Float>>(&solid.primitive)) return maxComponent(box->size);
    if (const auto* capsule = std::get_if<Capsule<Float>>(&solid.primitive))
        return capsule->height + 2 * capsule->radius;
    if (const auto* cylinder = std::get_if<Cylinder<Float>>(&solid.primitive))
        return max(cylinder->height, 2 * cylinder->radius);
    return 0;
}

bool hasArea(const NodeMesh& mesh) {
    // Metres: twice the width below which cooking drops a triangle, so both number paths keep this one.
    constexpr Float leastWidth = 0x1p-23;
    return std::any_of(mesh.triangles.begin(), mesh.triangles.end(), [&](const Triangle& corners) {
        const Vec3<Float> u = mesh.vertices[corners[1]] - mesh.vertices[corners[0]],
                          v = mesh.vertices[corners[2]] - mesh.vertices[corners[0]];
        return maxComponent(abs(cross(u, v))) > leastWidth * maxComponent(max(abs(u), abs(v)));
    });
}

}  // namespace

std::optional<NodeGeometry> readImplicitShape(Asset& asset, std::uint32_t node, Value index, const Affine& toBody) {
    const Value shape =
        asset.item(asset.root().member("extensions").member("KHR_implicit_shapes").member("shapes"), index, "shape");
    const std::string_view type = required(shape, "type").text();
    const Value sizes = shape.member(type);
    const auto primitive = [&](const Shape<Float>& own) { return NodeGeometry{{Solid::Form::Primitive, own}, toBody}; };
    if (type == "sphere") return primitive(Sphere<Float>{sizeIn(sizes, "radius", 0.5)});
    if (type == "box")
        return primitive(Box<Float>{min(abs(memberOr<Vec3<Float>>(sizes, "size", {1, 1, 1})), {1e9, 1e9, 1e9})});
    if (type == "plane") return planeGeometry(sizes, toBody);
    if (type != "capsule" && type != "cylinder") {
        asset.warn(node, "shapes of type " + inQuotes(type) + " are not supported, so it has no collider");
        return {};
    }
    const Float height = sizeIn(sizes, "height", 0.5), bottom = sizeIn(sizes, "radiusBottom", 0.25),
                top = sizeIn(sizes, "radiusTop", 0.25);
    if (abs(bottom - top) > top * 1e-5)
        return NodeGeometry{taperedSolid(type == "capsule", height, bottom, top), withoutMirroring(toBody)};
    return type == "capsule" ? primitive(Capsule<Float>{top, height}) : primitive(Cylinder<Float>{top, height});
}

std::optional<std::string> whyUnusable(const Solid& solid, bool moving) {
    // A world allows for this much rounding in the least size, and in the most for a body that moves.
    constexpr Float leastSpan = 0.009991, mostMovingSpan = limits::movingSize + 0.000999;
    const Float span = spanOf(solid);
    if (!(span <= limits::staticSize)) return "it is more than 10 km across";
    if (moving && span > mostMovingSpan) return "it moves and is more than 100 m across";
    const auto isFar = [](const Vec3<Float>& point) { return !(maxComponent(abs(point)) <= limits::staticSize); };
    if (isFar(solid.pose.position) || std::any_of(solid.mesh.vertices.begin(), solid.mesh.vertices.end(), isFar))
        return "it is more than 10 km from its body's origin";
    if (solid.form == Solid::Form::Triangles && !hasArea(solid.mesh)) return "none of its triangles has an area";
    if (solid.form != Solid::Form::Primitive && span < leastSpan) return "it is less than 1 cm across";
    return {};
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

}  // namespace samestep::scene
