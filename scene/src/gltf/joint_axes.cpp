#include "scene/src/gltf/joint_axes.hpp"

namespace samestep::scene {
namespace {

constexpr std::array axisNames{"x", "y", "z"};

std::size_t axisAt(Value index) { return static_cast<std::size_t>(index.whole(2)); }

Float gainIn(Value source, std::string_view key) { return min(memberOr<Float>(source, key, 0), limits::force); }

/// k1 (t1 - x) + k2 (t2 - x) is (k1 + k2) (t - x), where t is the mean of the targets, weighted by the gains.
void addTerm(Float& gain, Float& target, Float moreGain, Float moreTarget) {
    if (moreGain == 0) return;
    if (gain + moreGain != 0) target += (moreTarget - target) * (moreGain / (gain + moreGain));
    gain = min(gain + moreGain, limits::force);
}

}  // namespace

JointAxes::JointAxes(Asset& asset, Value index, const Vec3<Float>& mirror) : mirror_(mirror) {
    const Value joint = asset.item(physicsOf(asset.root()).member("physicsJoints"), index, "physics joint");
    limits_ = joint.member("limits");
    asset.charge(std::size_t{64} * (limits_.list().size() + joint.member("drives").list().size()), index);
    for (const Value drive : joint.member("drives").list()) addDrive(drive);
}

bool JointAxes::isReversed(bool angular, std::size_t axis) const {
    // A mirror reverses rotation about the axes in its plane, and not about its normal.
    return mirror_[static_cast<int>(axis)] * (angular ? mirror_.x * mirror_.y * mirror_.z : 1) < 0;
}

void JointAxes::addDrive(Value source) {
    static constexpr auto types = std::to_array<Choice<bool>>({{"linear", false}, {"angular", true}});
    static constexpr auto modes = std::to_array<Choice<bool>>({{"force", false}, {"acceleration", true}});
    constexpr std::size_t mostOnAnAxis = 8;
    if (gainIn(source, "stiffness") == 0 && gainIn(source, "damping") == 0) return;
    const bool angular = required(source, "type").oneOf(types);
    const std::size_t axis = axisAt(required(source, "axis"));
    const auto targetIn = [&](std::string_view key) {
        const Float target = clamp(memberOr<Float>(source, key, 0), -1e12, 1e12);
        return isReversed(angular, axis) ? -target : target;
    };
    Drive drive{0,
                angular,
                axis,
                source.member("mode") && source.member("mode").oneOf(modes),
                gainIn(source, "stiffness"),
                gainIn(source, "damping"),
                targetIn("positionTarget"),
                targetIn("velocityTarget")};
    if (const Value most = source.member("maxForce"); most && most.number<Float>() < limits::force)
        drive.maxForce = most.number<Float>();

    for (Drive& sum : drives_) {
        if (sum.angular != angular || sum.axis != axis) continue;
        ++drive.joint;
        if (sum.maxForce || drive.maxForce || sum.perMass != drive.perMass) continue;
        addTerm(sum.stiffness, sum.target, drive.stiffness, drive.target);
        return addTerm(sum.damping, sum.targetVelocity, drive.damping, drive.targetVelocity);
    }
    if (drive.joint == mostOnAnAxis)
        source.fail("an axis can have " + std::to_string(mostOnAnAxis) + " drives at most");
    drives_.push_back(drive);
}

std::size_t JointAxes::jointCount() const {
    std::size_t count = 1;
    for (const Drive& drive : drives_) count = std::max(count, drive.joint + 1);
    return count;
}

void JointAxes::writeLimit(Value limit, JsonWriter& json) const {
    constexpr Float unbounded = 1'000'000;
    const Value linear = limit.member("linearAxes"), angular = limit.member("angularAxes");
    if (static_cast<bool>(linear) == static_cast<bool>(angular))
        limit.fail(R"(a limit has either "linearAxes" or "angularAxes")");
    if (!limit.member("min") && !limit.member("max")) return;
    const Children axes = (linear ? linear : angular).list();
    json.beginObject().field("angular", static_cast<bool>(angular)).key("axes").beginList();
    for (const Value axis : axes) json.value(axisNames[axisAt(axis)]);
    const Float lower = clamp(memberOr(limit, "min", -unbounded), -unbounded, unbounded),
                upper = clamp(memberOr(limit, "max", unbounded), -unbounded, unbounded);
    // A limit on several axes is on a distance, which has no sign.
    const bool reversed = axes.size() == 1 && isReversed(static_cast<bool>(angular), axisAt(*axes.begin()));
    json.endList().key("range").beginList().value(reversed ? -upper : lower).value(reversed ? -lower : upper).endList();
    if (limit.member("stiffness")) {
        json.key("spring").beginObject().field("stiffness", gainIn(limit, "stiffness"));
        json.field("damping", gainIn(limit, "damping")).endObject();
    }
    json.endObject();
}

void JointAxes::write(std::size_t joint, JsonWriter& json) const {
    json.key("axisLimits").beginList();
    for (const Value limit : (joint == 0 ? limits_ : Value()).list()) writeLimit(limit, json);
    json.endList().key("axisMotors").beginList();
    for (const Drive& drive : drives_) {
        if (drive.joint != joint) continue;
        json.beginObject()
            .field("angular", drive.angular)
            .field("axis", axisNames[drive.axis])
            .key("motor")
            .beginObject();
        json.field("mode", "position").field("target", drive.target).field("targetVelocity", drive.targetVelocity);
        if (drive.maxForce) json.field("maxForce", *drive.maxForce);
        json.field("stiffness", drive.stiffness).field("damping", drive.damping);
        if (drive.perMass) json.field("perMass", true);
        json.endObject().endObject();
    }
    json.endList();
}

}  // namespace samestep::scene
