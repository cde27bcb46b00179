#include "core/src/ragdoll/skeleton.hpp"

#include "core/src/bodies/checks.hpp"

#include <set>

namespace samestep::core {
namespace {

/// With each bone at most `limits::movingSize` long, this keeps a whole skeleton within the world.
constexpr std::size_t mostBones = 4096;

/// `start` is on a cycle, or below one.
template <Number R>
[[noreturn]] void refuseCycle(const std::vector<Bone<R>>& skeleton, std::uint32_t start) {
    for (std::size_t step = 0; step < skeleton.size(); ++step) start = skeleton[start].parent;
    for (std::uint32_t bone = skeleton[start].parent, last = start; bone != last; bone = skeleton[bone].parent)
        start = std::min(start, bone);
    std::string names = "'" + skeleton[start].name + "'";
    std::uint32_t bone = start;
    do {
        bone = skeleton[bone].parent;
        names += " -> '" + skeleton[bone].name + "'";
    } while (bone != start);
    refuse(indexed("skeleton", start) + ".parent", "the skeleton has a cycle: " + names);
}

}  // namespace

template <Number R>
Transform<R> checkBoneTransform(const Transform<R>& transform) {
    checkComponents("position", transform.position, limits::movingSize, " m");
    return {transform.position, checkRotation("rotation", transform.rotation)};
}

template <Number R>
std::vector<std::uint32_t> checkSkeleton(std::vector<Bone<R>>& skeleton) {
    if (skeleton.empty() || skeleton.size() > mostBones) {
        refuse("skeleton", "must have from 1 to " + std::to_string(mostBones) + " bones, but has " +
                               std::to_string(skeleton.size()));
    }
    std::set<std::string_view> names;
    std::vector<std::uint32_t> order;
    std::vector<std::vector<std::uint32_t>> children(skeleton.size());
    for (std::uint32_t i = 0; i < skeleton.size(); ++i) {
        Bone<R>& bone = skeleton[i];
        const std::string place = indexed("skeleton", i);
        if (bone.name.empty()) refuse(place + ".name", "a bone needs a name");
        if (!names.insert(bone.name).second)
            refuse(place + ".name", "there is already a bone called '" + bone.name + "'");
        if (bone.parent != noBone && bone.parent >= skeleton.size()) {
            refuse(place + ".parent", "the parent of '" + bone.name + "' is bone " + std::to_string(bone.parent) +
                                          ", but there are only " + std::to_string(skeleton.size()));
        }
        bone.bind = within([&] { return place + ".bind"; }, [&] { return checkBoneTransform(bone.bind); });
        (bone.parent == noBone ? order : children[bone.parent]).push_back(i);
    }
    std::vector<bool> reached(skeleton.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        const std::uint32_t bone = order[i];
        reached[bone] = true;
        order.insert(order.end(), children[bone].begin(), children[bone].end());
    }
    for (std::uint32_t bone = 0; bone < skeleton.size(); ++bone) {
        if (!reached[bone]) refuseCycle(skeleton, bone);
    }
    return order;
}

#define SAMESTEP_INSTANTIATE(R)                                    \
    template Transform<R> checkBoneTransform(const Transform<R>&); \
    template std::vector<std::uint32_t> checkSkeleton(std::vector<Bone<R>>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
