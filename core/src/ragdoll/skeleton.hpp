#pragma once

#include <samestep/ragdoll.hpp>

namespace samestep::core {

/// Checks a skeleton and normalises its rotations. Returns its bones with each parent before its children.
template <Number R>
std::vector<std::uint32_t> checkSkeleton(std::vector<Bone<R>>& skeleton);

/// Checks a bone's transform in its parent's frame, and returns it normalised.
template <Number R>
Transform<R> checkBoneTransform(const Transform<R>& transform);

/// From each bone's transform in its parent's frame to that in the model's.
template <Number R>
std::vector<Transform<R>> toModelFrame(const std::vector<Bone<R>>& skeleton, std::span<const std::uint32_t> order,
                                       std::vector<Transform<R>> pose) {
    for (const std::uint32_t bone : order) {
        if (skeleton[bone].parent != noBone) pose[bone] = pose[skeleton[bone].parent] * pose[bone];
    }
    return pose;
}

template <Number R>
std::vector<Transform<R>> bindPoseOf(const std::vector<Bone<R>>& skeleton) {
    std::vector<Transform<R>> pose;
    for (const Bone<R>& bone : skeleton) pose.push_back(bone.bind);
    return pose;
}

/// The shortest turn from one unit vector to another.
template <Number R>
Quat<R> turnBetween(const Vec3<R>& from, const Vec3<R>& to) {
    const R cosine = dot(from, to);
    const bool opposite = cosine < R(1e-8 - 1);
    const Vec3<R> axis = opposite ? perpendicular(from) : cross(from, to);
    return normalized(Quat<R>{axis.x, axis.y, axis.z, opposite ? 0 : 1 + cosine});
}

}  // namespace samestep::core
