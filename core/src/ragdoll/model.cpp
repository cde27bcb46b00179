// Preparing a ragdoll's definition, and spawning it.
#include <samestep/world.hpp>

#include "core/src/bodies/checks.hpp"
#include "core/src/ragdoll/skeleton.hpp"
#include "solver/src/dynamics/inertia.hpp"

#include <set>

namespace samestep {
namespace {

/// Runs `check`, and says in what it throws which part is to blame.
template <Number R, class Check>
auto blamePart(const RagdollDef<R>& def, std::size_t part, const std::string& member, const Check& check) {
    try {
        return core::within([&] { return core::indexed("parts", part) + '.' + member; }, check);
    } catch (const Error& error) {
        throw Error(error.code(), error.place(),
                    error.cause() + " (bone '" + def.skeleton[def.parts[part].bone].name + "')");
    }
}

template <Number R>
std::string nameOfPart(const RagdollDef<R>& def, const RagdollSpawn<R>& spawn, std::size_t part) {
    return spawn.name.empty() ? "" : spawn.name + '/' + def.skeleton[def.parts[part].bone].name;
}

}  // namespace

template <Number R>
RagdollModel<R>::RagdollModel(RagdollDef<R> def) : def_(std::move(def)) {
    const StrictFloatScope strict;
    order_ = core::checkSkeleton(def_.skeleton);
    for (const Transform<R>& bind : inModel(core::bindPoseOf(def_.skeleton))) inverseBind_.push_back(inverse(bind));
    linkParts();
    rehearse();
}

template <Number R>
void RagdollModel<R>::linkParts() {
    const std::vector<Bone<R>>& skeleton = def_.skeleton;
    if (def_.parts.empty()) core::refuse("parts", "a ragdoll needs at least one");
    partOf_.assign(skeleton.size(), noBone);
    for (std::uint32_t part = 0; part < def_.parts.size(); ++part) {
        const std::uint32_t bone = def_.parts[part].bone;
        const std::string place = core::indexed("parts", part) + ".bone";
        if (bone >= skeleton.size())
            core::refuse(place,
                         "is " + std::to_string(bone) + ", but there are only " + std::to_string(skeleton.size()));
        if (partOf_[bone] != noBone) core::refuse(place, "'" + skeleton[bone].name + "' has a part already");
        partOf_[bone] = part;
    }
    for (std::uint32_t part = 0; part < def_.parts.size(); ++part) {
        const Bone<R>& own = skeleton[def_.parts[part].bone];
        std::uint32_t above = own.parent;
        while (above != noBone && partOf_[above] == noBone) above = skeleton[above].parent;
        parentPart_.push_back(above == noBone ? noBone : partOf_[above]);
        if (above != noBone) continue;
        if (topPart_ != noBone) {
            core::refuse(core::indexed("parts", part), "nothing joins '" + own.name + "' to '" +
                                                           skeleton[def_.parts[topPart_].bone].name +
                                                           "'; give a part to a bone above both");
        }
        topPart_ = part;
    }
}

/// Builds it in a world of its own, whose checks then find every mistake, and whose queries find what overlaps.
template <Number R>
void RagdollModel<R>::rehearse() {
    World<R> world;
    Ragdoll<R> ragdoll{.pose = core::bindPoseOf(def_.skeleton)};
    const Transforms placed = inModel(ragdoll.pose);
    const std::vector<BodyDef<R>> bodies = bodiesFor({}, placed, world.settings().tickRate);
    std::set<std::array<std::uint32_t, 2>> overlapping;
    std::vector<Party> found(bodies.size());
    for (std::uint32_t part = 0; part < bodies.size(); ++part) {
        const BodyId body = blamePart(def_, part, "body", [&] { return world.add(bodies[part]); });
        ragdoll.bodies.push_back(body);
        const Transform<R>& frame = placed[def_.parts[part].bone];
        centers_.push_back(inverse(frame) * world.centerOfMass(body));
        const BodyDef<R> scaled = world.definition(body);
        for (const Collider<R>& collider : scaled.colliders) {
            if (collider.trigger || collider.queryOnly) continue;
            const PlacedShape<R> shape{collider.shape, frame * collider.position, frame.rotation * collider.rotation};
            for (const Party& party : world.overlapShape(shape, found)) {
                const auto other = static_cast<std::uint32_t>(
                    std::find(ragdoll.bodies.begin(), ragdoll.bodies.end(), party.body) - ragdoll.bodies.begin());
                if (other != part && parentPart_[part] != other && parentPart_[other] != part)
                    overlapping.insert({other, part});
            }
        }
    }
    overlapping_.assign(overlapping.begin(), overlapping.end());
    for (std::uint32_t part = 0; part < bodies.size(); ++part) {
        if (part != topPart_) blamePart(def_, part, "joint", [&] { world.addJoint(jointFor(part, ragdoll, placed)); });
    }
}

template <Number R>
std::vector<BodyDef<R>> RagdollModel<R>::bodiesFor(const RagdollSpawn<R>& spawn, const Transforms& placed,
                                                   int tickRate) const {
    core::within([] { return "root"; }, [&] { core::checkPosition("position", spawn.root.position); });
    core::checkVelocity("velocity", spawn.velocity);
    const Transform<R> root{spawn.root.position, core::checkRotation("root.rotation", spawn.root.rotation)};
    const Transforms earlier =
        spawn.previousPose.empty() ? Transforms{} : inModel(checkedPose("previousPose", spawn.previousPose));
    std::vector<BodyDef<R>> bodies;
    for (const RagdollPart<R>& part : def_.parts) {
        const std::size_t index = bodies.size();
        BodyDef<R>& body = bodies.emplace_back(part.body);
        const Transform<R>& now = placed[part.bone];
        body.name = nameOfPart(def_, spawn, index);
        body.position = root * now.position;
        body.rotation = root.rotation * now.rotation;
        body.velocity = spawn.velocity;
        body.angularVelocity = {};
        for (Collider<R>& collider : body.colliders) {
            if (spawn.group != 0) collider.filter.group = spawn.group;
        }
        if (earlier.empty()) continue;
        const Transform<R>& then = earlier[part.bone];
        const Vec3<R> shift = rotate(root.rotation, now * centers_[index] - then * centers_[index]);
        const Vec3<R> turn = rotate(root.rotation, toRotationVector(now.rotation * inverse(then.rotation)));
        body.velocity = solver::limited(spawn.velocity + shift * tickRate, limits::speed);
        body.angularVelocity = solver::limited(turn * tickRate, limits::spin);
    }
    return bodies;
}

/// The joint is where the pose has the bone, so nothing snaps, but is at rest where the bind pose turns it.
template <Number R>
JointDef<R> RagdollModel<R>::jointFor(std::size_t part, const Ragdoll<R>& ragdoll, const Transforms& placed) const {
    const std::uint32_t bone = def_.parts[part].bone, above = parentPart_[part];
    JointDef<R> joint = def_.parts[part].joint;
    core::checkComponents("axis", joint.axis, limits::position, "");
    if (joint.axis == Vec3<R>{}) core::refuse("axis", "must not be zero");
    const Transform<R> onBody = core::checkBoneTransform<R>(
        {joint.anchor.value_or(Vec3<R>{}), core::turnBetween<R>({1, 0, 0}, normalized(joint.axis))});
    const Transform<R> fromModel = inverse(placed[def_.parts[above].bone]);
    const Quat<R> atRest = placed[def_.skeleton[bone].parent].rotation * def_.skeleton[bone].bind.rotation;
    joint.frames = {onBody, fromModel * Transform<R>{placed[bone] * onBody.position, atRest * onBody.rotation}};
    joint.name.clear();
    joint.body = ragdoll.bodies[part];
    joint.connectedBody = ragdoll.bodies[above];
    joint.anchor.reset();
    joint.axis = JointDef<R>{}.axis;
    return joint;
}

template <Number R>
Ragdoll<R> RagdollModel<R>::spawn(World<R>& world, const RagdollSpawn<R>& spawn) const {
    const StrictFloatScope strict;
    Ragdoll<R> ragdoll{.pose = checkedPose("pose", spawn.pose)};
    const Transforms placed = inModel(ragdoll.pose);
    const std::vector<BodyDef<R>> bodies = bodiesFor(spawn, placed, world.settings().tickRate);
    for (const BodyDef<R>& body : bodies) {
        if (!body.name.empty() && (world.find(body.name) || world.findJoint(body.name)))
            core::refuse("name", "there is already a body or joint called '" + body.name + "'");
    }
    ragdoll.bodies = world.addAll(bodies);
    ragdoll.joints.resize(bodies.size());
    try {
        for (std::size_t part = 0; part < bodies.size(); ++part) {
            if (part == topPart_) continue;
            JointDef<R> joint = jointFor(part, ragdoll, placed);
            joint.name = bodies[part].name;
            ragdoll.joints[part] = blamePart(def_, part, "joint", [&] { return world.addJoint(joint); });
        }
        // A joint that leaves every axis free does nothing but keep its bodies from colliding.
        for (const auto& [first, second] : overlapping_) {
            if (spawn.group == 0)
                world.addJoint({.type = JointType::SixDof,
                                .body = ragdoll.bodies[first],
                                .connectedBody = ragdoll.bodies[second]});
        }
    } catch (const Error&) {
        remove(world, ragdoll);
        throw;
    }
    return ragdoll;
}

template <Number R>
void RagdollModel<R>::remove(World<R>& world, const Ragdoll<R>& ragdoll) const {
    for (const BodyId body : ragdoll.bodies) {
        if (world.contains(body)) world.remove(body);
    }
}

#define SAMESTEP_INSTANTIATE(R)                                                          \
    template RagdollModel<R>::RagdollModel(RagdollDef<R>);                               \
    template Ragdoll<R> RagdollModel<R>::spawn(World<R>&, const RagdollSpawn<R>&) const; \
    template void RagdollModel<R>::remove(World<R>&, const Ragdoll<R>&) const;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
