// Reading a ragdoll's pose, and driving it toward one.
#include <samestep/world.hpp>

#include "core/src/bodies/checks.hpp"
#include "core/src/ragdoll/skeleton.hpp"

namespace samestep {
namespace {

template <Number R>
SkinningMatrix toSkinningMatrix(const Transform<R>& transform) {
    const Mat3<R> axes = toMatrix(transform.rotation);
    SkinningMatrix matrix{};
    for (int column = 0; column < 4; ++column) {
        const Vec3<R>& values = column < 3 ? axes[column] : transform.position;
        for (int row = 0; row < 3; ++row)
            matrix[4 * static_cast<std::size_t>(column) + static_cast<std::size_t>(row)] =
                static_cast<float>(values[row].toDouble());
    }
    matrix.back() = 1;
    return matrix;
}

constexpr bool takesPoseMotor(JointType type) {
    return type == JointType::Point || type == JointType::Cone || type == JointType::SixDof;
}

/// The angle of `rotation` about X that is nearest to `near`.
template <Number R>
R hingeAngle(const Quat<R>& rotation, R near) {
    const R angle = 2 * atan2(rotation.x, rotation.w), turn = 2 * pi<R>;
    return angle + turn * R(floorToInt((near - angle) / turn + R(0.5)));
}

}  // namespace

template <Number R>
void RagdollModel<R>::requireOwn(const Ragdoll<R>& ragdoll) const {
    if (ragdoll.bodies.size() != def_.parts.size() || ragdoll.joints.size() != def_.parts.size() ||
        ragdoll.pose.size() != def_.skeleton.size())
        core::refuse("ragdoll", "was not spawned from this model");
}

template <Number R>
std::vector<Transform<R>> RagdollModel<R>::checkedPose(const char* place, std::span<const Transform<R>> pose) const {
    if (pose.empty()) return core::bindPoseOf(def_.skeleton);
    if (pose.size() != def_.skeleton.size()) {
        core::refuse(place, "has " + std::to_string(pose.size()) + " transforms, but the skeleton has " +
                                std::to_string(def_.skeleton.size()) + " bones");
    }
    Transforms checked;
    for (std::size_t bone = 0; bone < pose.size(); ++bone) {
        checked.push_back(core::within([&] { return core::indexed(place, bone); },
                                       [&] { return core::checkBoneTransform(pose[bone]); }));
    }
    return checked;
}

template <Number R>
std::vector<Transform<R>> RagdollModel<R>::inModel(const Transforms& pose) const {
    return core::toModelFrame(def_.skeleton, order_, pose);
}

template <Number R>
Transform<R> RagdollModel<R>::root(const World<R>& world, const Ragdoll<R>& ragdoll) const {
    const StrictFloatScope strict;
    requireOwn(ragdoll);
    const BodyId top = ragdoll.bodies[topPart_];
    Transform<R> frame{world.position(top), world.rotation(top)};
    for (std::uint32_t bone = def_.parts[topPart_].bone; bone != noBone; bone = def_.skeleton[bone].parent)
        frame = frame * inverse(ragdoll.pose[bone]);
    return frame;
}

template <Number R>
std::vector<Transform<R>> RagdollModel<R>::presentInModel(const World<R>& world, const Ragdoll<R>& ragdoll) const {
    const Transform<R> frame = root(world, ragdoll);
    const Quat<R> back = inverse(frame.rotation);
    Transforms bones = ragdoll.pose;
    for (const std::uint32_t bone : order_) {
        const std::uint32_t parent = def_.skeleton[bone].parent;
        const BodyId body = partOf_[bone] == noBone ? BodyId{} : ragdoll.bodies[partOf_[bone]];
        if (world.contains(body))
            bones[bone] = {rotate(back, world.position(body) - frame.position), back * world.rotation(body)};
        else if (parent != noBone)
            bones[bone] = bones[parent] * bones[bone];
    }
    return bones;
}

template <Number R>
std::vector<Transform<R>> RagdollModel<R>::pose(const World<R>& world, const Ragdoll<R>& ragdoll) const {
    const StrictFloatScope strict;
    Transforms bones = presentInModel(world, ragdoll);
    for (auto bone = order_.rbegin(); bone != order_.rend(); ++bone) {
        const std::uint32_t parent = def_.skeleton[*bone].parent;
        if (parent != noBone) bones[*bone] = inverse(bones[parent]) * bones[*bone];
    }
    return bones;
}

template <Number R>
std::vector<SkinningMatrix> RagdollModel<R>::skinningMatrices(const World<R>& world, const Ragdoll<R>& ragdoll) const {
    const StrictFloatScope strict;
    const Transforms bones = presentInModel(world, ragdoll);
    std::vector<SkinningMatrix> matrices(bones.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone)
        matrices[bone] = toSkinningMatrix(bones[bone] * inverseBind_[bone]);
    return matrices;
}

template <Number R>
void RagdollModel<R>::drive(World<R>& world, const Ragdoll<R>& ragdoll, std::span<const Transform<R>> pose,
                            const RagdollMotors<R>& motors) const {
    const StrictFloatScope strict;
    requireOwn(ragdoll);
    const Transforms wanted = inModel(checkedPose("pose", pose));
    for (std::size_t part = 0; part < def_.parts.size(); ++part) {
        const JointId joint = ragdoll.joints[part];
        if (!world.containsJoint(joint)) continue;
        const JointState<R> now = world.jointState(joint);
        const Quat<R> own = wanted[def_.parts[part].bone].rotation * now.frames.onBody.rotation;
        const Quat<R> above = wanted[def_.parts[parentPart_[part]].bone].rotation * now.frames.onConnected.rotation;
        const Quat<R> target = inverse(above) * own;
        if (takesPoseMotor(now.type)) {
            world.setPoseMotor(joint, PoseMotor<R>{target, motors.spring, motors.maxTorque});
        } else if (now.type == JointType::Hinge) {
            // The short way round may lead into a limit.
            const std::optional<Range<R>>& range = def_.parts[part].joint.limits;
            const R angle = hingeAngle(target, range ? half(range->lower + range->upper) : now.value);
            world.setMotor(joint, {MotorMode::Position, angle, motors.maxTorque, motors.spring});
        }
    }
}

template <Number R>
void RagdollModel<R>::relax(World<R>& world, const Ragdoll<R>& ragdoll) const {
    requireOwn(ragdoll);
    for (const JointId joint : ragdoll.joints) {
        if (!world.containsJoint(joint)) continue;
        const JointType type = world.jointState(joint).type;
        if (takesPoseMotor(type)) world.setPoseMotor(joint, std::nullopt);
        if (type == JointType::Hinge) world.setMotor(joint, {});
    }
}

#define SAMESTEP_INSTANTIATE(R)                                                                                        \
    template std::vector<Transform<R>> RagdollModel<R>::checkedPose(const char*, std::span<const Transform<R>>) const; \
    template std::vector<Transform<R>> RagdollModel<R>::inModel(const Transforms&) const;                              \
    template Transform<R> RagdollModel<R>::root(const World<R>&, const Ragdoll<R>&) const;                             \
    template std::vector<Transform<R>> RagdollModel<R>::pose(const World<R>&, const Ragdoll<R>&) const;                \
    template std::vector<SkinningMatrix> RagdollModel<R>::skinningMatrices(const World<R>&, const Ragdoll<R>&) const;  \
    template void RagdollModel<R>::drive(World<R>&, const Ragdoll<R>&, std::span<const Transform<R>>,                  \
                                         const RagdollMotors<R>&) const;                                               \
    template void RagdollModel<R>::relax(World<R>&, const Ragdoll<R>&) const;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
