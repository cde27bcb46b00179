// The part of the scene format that the benchmark scenes use, in Jolt's terms.
#pragma once

// clang-format off
#include <Jolt/Jolt.h>
// clang-format on

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <nlohmann/json.hpp>

#include <stdexcept>
#include <string>
#include <vector>

namespace peer {

using namespace JPH;
using Json = nlohmann::json;

inline Vec3 toVector(const Json& v) { return {v.at(0).get<float>(), v.at(1).get<float>(), v.at(2).get<float>()}; }

inline Vec3 vectorOf(const Json& object, const char* key, Vec3 fallback = Vec3::sZero()) {
    return object.contains(key) ? toVector(object[key]) : fallback;
}

inline Quat rotationOf(const Json& body) {
    if (!body.contains("rotation")) return Quat::sIdentity();
    return Quat(Vec4(toVector(body["rotation"]), body["rotation"].at(3).get<float>())).Normalized();
}

inline Ref<Shape> create(const ShapeSettings& settings) {
    const Shape::ShapeResult result = settings.Create();
    if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
    return result.Get();
}

inline Ref<Shape> makeMesh(const Json& shape) {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (const Json& vertex : shape.at("vertices")) toVector(vertex).StoreFloat3(&vertices.emplace_back());
    for (const Json& triangle : shape.at("triangles")) {
        const auto corners = triangle.get<std::array<uint32, 3>>();
        if (std::max({corners[0], corners[1], corners[2]}) >= vertices.size())
            throw std::runtime_error("a triangle names a vertex that the mesh lacks");
        triangles.emplace_back(corners[0], corners[1], corners[2], 0);
    }
    return create(MeshShapeSettings(std::move(vertices), std::move(triangles)));
}

inline Ref<Shape> makeHeightfield(const Json& shape) {
    const Json& rows = shape.at("heights");
    std::vector<float> samples;
    for (const Json& row : rows) {
        if (row.size() != rows.size()) throw std::runtime_error("Jolt's heightfields are square");
        samples.insert(samples.end(), row.begin(), row.end());
    }
    const float spacing = shape.at("spacing"), corner = spacing * static_cast<float>(rows.size() - 1) / -2;
    return create(HeightFieldShapeSettings(samples.data(), {corner, 0, corner}, {spacing, 1, spacing},
                                           static_cast<uint32>(rows.size())));
}

inline Ref<Shape> makeShape(const Json& shape) {
    const std::string type = shape.at("type");
    if (type == "sphere") return create(SphereShapeSettings(shape.at("radius").get<float>()));
    if (type == "capsule")
        return create(CapsuleShapeSettings(shape.at("height").get<float>() / 2, shape.at("radius").get<float>()));
    if (type == "cylinder")
        return create(CylinderShapeSettings(shape.at("height").get<float>() / 2, shape.at("radius").get<float>()));
    if (type == "box") return create(BoxShapeSettings(toVector(shape.at("size")) / 2));
    if (type == "hull") {
        Array<Vec3> points;
        for (const Json& point : shape.at("points")) points.push_back(toVector(point));
        return create(ConvexHullShapeSettings(points));
    }
    if (type == "mesh") return makeMesh(shape);
    if (type == "heightfield") return makeHeightfield(shape);
    throw std::runtime_error("this runner has no shape '" + type + "'");
}

/// The first body is `connectedBody`, so that angles have the scene's sign.
inline Ref<TwoBodyConstraintSettings> makeJoint(const Json& joint) {
    const std::string type = joint.at("type");
    const Vec3 anchor = toVector(joint.at("anchor")), axis = vectorOf(joint, "axis", Vec3::sAxisX()).Normalized();
    if (type == "point") {
        auto* point = new PointConstraintSettings;
        point->mPoint1 = point->mPoint2 = anchor;
        return point;
    }
    if (type == "hinge") {
        auto* hinge = new HingeConstraintSettings;
        hinge->mPoint1 = hinge->mPoint2 = anchor;
        hinge->mHingeAxis1 = hinge->mHingeAxis2 = axis;
        hinge->mNormalAxis1 = hinge->mNormalAxis2 = axis.GetNormalizedPerpendicular();
        if (joint.contains("limits")) {
            hinge->mLimitsMin = joint["limits"].at(0);
            hinge->mLimitsMax = joint["limits"].at(1);
        }
        if (joint.contains("motor")) hinge->mMotorSettings.SetTorqueLimit(joint["motor"].at("maxForce"));
        return hinge;
    }
    if (type == "cone") {
        auto* cone = new SwingTwistConstraintSettings;
        cone->mPosition1 = cone->mPosition2 = anchor;
        cone->mTwistAxis1 = cone->mTwistAxis2 = axis;
        cone->mPlaneAxis1 = cone->mPlaneAxis2 = axis.GetNormalizedPerpendicular();
        cone->mNormalHalfConeAngle = cone->mPlaneHalfConeAngle = joint.at("halfAngle");
        cone->mTwistMinAngle = joint.at("twistLimits").at(0);
        cone->mTwistMaxAngle = joint.at("twistLimits").at(1);
        return cone;
    }
    throw std::runtime_error("this runner has no joint '" + type + "'");
}

}  // namespace peer
