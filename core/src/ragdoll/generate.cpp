#include "core/src/bodies/checks.hpp"
#include "core/src/ragdoll/skeleton.hpp"

namespace samestep {
namespace {

template <Number R>
R defaultLimbRadius(const std::vector<Transform<R>>& bind) {
    Vec3<R> lower = bind[0].position, upper = lower;
    for (const Transform<R>& bone : bind) {
        lower = min(lower, bone.position);
        upper = max(upper, bone.position);
    }
    return clamp(maxComponent(upper - lower) / 25, R(4 * limits::smallestSize), limits::movingSize / 4);
}

/// It reaches from the origin to `end`, caps included, so that it just meets the next limb.
template <Number R>
Collider<R> limbTo(const Vec3<R>& end, R radius) {
    const R span = length(end), own = min(radius, span / 3);
    return {.shape = Capsule<R>{own, span - 2 * own},
            .position = half(end),
            .rotation = core::turnBetween<R>({0, 1, 0}, normalized(end))};
}

template <Number R>
std::vector<bool> bonesLeftOut(const std::vector<Bone<R>>& skeleton, const std::vector<std::string>& names) {
    std::vector<bool> leftOut(skeleton.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto found =
            std::find_if(skeleton.begin(), skeleton.end(), [&](const Bone<R>& bone) { return bone.name == names[i]; });
        if (found == skeleton.end())
            core::refuse(core::indexed("without", i), "there is no bone called '" + names[i] + "'");
        leftOut[static_cast<std::size_t>(found - skeleton.begin())] = true;
    }
    return leftOut;
}

}  // namespace

template <Number R>
RagdollDef<R> generateRagdoll(std::vector<Bone<R>> skeleton, const RagdollRecipe<R>& recipe) {
    const StrictFloatScope strict;
    const std::vector<std::uint32_t> order = core::checkSkeleton(skeleton);
    const R radius =
        recipe.radius.value_or(defaultLimbRadius(core::toModelFrame(skeleton, order, core::bindPoseOf(skeleton))));
    core::checkRange("radius", radius, R(4 * limits::smallestSize), limits::movingSize / 4, " m");
    core::checkRange("mass", recipe.mass, R(limits::smallestMass), limits::mass, " kg");
    const std::vector<bool> leftOut = bonesLeftOut(skeleton, recipe.without);

    // Where each bone's children are, and how many of them lead to a body.
    std::vector<std::vector<Vec3<R>>> ends(skeleton.size());
    std::vector<int> branches(skeleton.size());
    for (auto bone = order.rbegin(); bone != order.rend(); ++bone) {
        const Bone<R>& own = skeleton[*bone];
        if (own.parent == noBone) continue;
        if (!leftOut[own.parent] && length(own.bind.position) >= radius) ends[own.parent].push_back(own.bind.position);
        if (!ends[*bone].empty() || branches[*bone] > 0) ++branches[own.parent];
    }

    RagdollDef<R> def;
    R total;
    std::vector<bool> held(skeleton.size());
    for (const std::uint32_t bone : order) {
        const bool heldAbove = skeleton[bone].parent != noBone && held[skeleton[bone].parent];
        // However short it is, a fork that nothing holds needs a body to join its branches.
        const bool isHub = !heldAbove && branches[bone] > 1 && !leftOut[bone];
        held[bone] = heldAbove || isHub || !ends[bone].empty();
        if (ends[bone].empty() && !isHub) continue;
        RagdollPart<R>& part = def.parts.emplace_back(RagdollPart<R>{bone});
        if (ends[bone].empty()) part.body.colliders.push_back({.shape = Sphere<R>{radius}});
        Vec3<R> sum;
        R span;
        for (const Vec3<R>& end : ends[bone]) {
            part.body.colliders.push_back(limbTo(end, radius));
            sum += end;
            span += length(end);
        }
        total += *(part.body.mass = max(span, 2 * radius));
        if (sum != Vec3<R>{}) part.joint.axis = normalized(sum);
        part.joint.halfAngle = recipe.halfAngle;
        part.joint.twistLimits = Range<R>{-recipe.twist, recipe.twist};
        part.joint.friction = recipe.friction;
    }
    if (def.parts.empty()) core::refuse("skeleton", "no bone is " + toString(radius) + " m long, so none gets a body");
    for (RagdollPart<R>& part : def.parts)
        part.body.mass = max(recipe.mass * (*part.body.mass / total), R(limits::smallestMass));
    def.skeleton = std::move(skeleton);
    return def;
}

template RagdollDef<Fixed> generateRagdoll(std::vector<Bone<Fixed>>, const RagdollRecipe<Fixed>&);
template RagdollDef<Float> generateRagdoll(std::vector<Bone<Float>>, const RagdollRecipe<Float>&);

}  // namespace samestep
