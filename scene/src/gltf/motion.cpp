#include "scene/src/gltf/motion.hpp"

namespace samestep::scene {
namespace {

void writeInertia(Asset& asset, std::uint32_t node, Value motion, JsonWriter& json) {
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
        asset.warn(node,
                   "an inertia that is turned against the node is not supported, so its moments about the node's "
                   "axes are used");
    json.field("inertia", max(own, {1e-9, 1e-9, 1e-9})).key("lockRotation").beginList();
    for (int axis = 0; axis < 3; ++axis) {
        if (locked[axis] <= 0.5) continue;
        json.value(std::string(1, "xyz"[axis]));
        if (memberOr<Vec3<Float>>(motion, "angularVelocity", {})[axis] != 0)
            asset.warn(node, "a spin about an axis of infinite inertia is not supported");
    }
    json.endList();
}

}  // namespace

// In glTF, a mass or a moment of zero stands for an infinite one.
bool isKinematic(Value motion) {
    const bool onlyTurns = memberOr<Vec3<Float>>(motion, "inertiaDiagonal", {}) != Vec3<Float>{} &&
                           memberOr<Vec3<Float>>(motion, "linearVelocity", {}) == Vec3<Float>{};
    return memberOr(motion, "isKinematic", false) || (memberOr<Float>(motion, "mass", 1) == 0 && !onlyTurns);
}

void writeMotion(Asset& asset, std::uint32_t node, Value motion, JsonWriter& json) {
    const Split parts = split(asset.hierarchy().inWorld(node));
    // Velocities are in the node's frame, so they are mirrored with it. A mirror also reverses the sense of a spin.
    const Vec3<Float> signs = signsOf(parts.stretch), spinSigns = signs * (signs.x * signs.y * signs.z);
    if (const Value given = motion.member("linearVelocity"))
        json.field("velocity", rotate(parts.pose.rotation, scaled(given.as<Vec3<Float>>(), signs)));
    if (const Value given = motion.member("angularVelocity"))
        json.field("angularVelocity", rotate(parts.pose.rotation, scaled(given.as<Vec3<Float>>(), spinSigns)));
    if (const Value given = motion.member("centerOfMass"))
        json.field("centerOfMass", parts.stretch * given.as<Vec3<Float>>());
    if (isKinematic(motion)) return static_cast<void>(json.field("motion", "kinematic"));
    if (const Value given = motion.member("gravityFactor")) json.field("gravityFactor", given.number<Float>());
    if (const Value mass = motion.member("mass"); mass && mass.number<Float>() == 0)
        json.key("lockTranslation").beginList().value("x").value("y").value("z").endList();
    else if (mass)
        json.field("mass", mass.number<Float>() < 0 ? mass.number<Float>()
                                                    : clamp(mass.number<Float>(), limits::smallestMass, limits::mass));
    if (motion.member("inertiaDiagonal")) writeInertia(asset, node, motion, json);
}

}  // namespace samestep::scene
