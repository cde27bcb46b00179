// Ragdolls: bodies and joints that stand in for the bones of a skeleton. They use nothing but the public `World`.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/joint.hpp>

#include <array>
#include <span>
#include <string>
#include <vector>

namespace samestep {

/// The parent of a root.
inline constexpr std::uint32_t noBone = 0xffffffff;

/// A skeleton is a list of these, in any order. A pose is a transform for each, in its parent's frame.
template <Number R>
struct Bone {
    /// Unique, and not empty.
    std::string name;
    /// A place in the list.
    std::uint32_t parent = noBone;
    /// In its parent's frame, or else in the model's.
    Transform<R> bind;
};

/// The body and joint that stand in for one bone.
template <Number R>
struct RagdollPart {
    /// A place in the skeleton.
    std::uint32_t bone = 0;
    /// Its frame is the bone's. Its name, pose and velocity are given when it is spawned.
    BodyDef<R> body;
    /// To the part of the nearest ancestor that has one. `anchor` and `axis` are in the bone's frame, and limits count
    /// from the bind pose. Its name, bodies and frames are given when it is spawned.
    JointDef<R> joint{.type = JointType::Cone, .halfAngle = R(0.8), .twistLimits = Range<R>{R(-0.5), R(0.5)}};
};

/// What a `RagdollModel` is made from.
template <Number R>
struct RagdollDef {
    /// All bones, with or without a part.
    std::vector<Bone<R>> skeleton;
    /// At most one for a bone. One of them must be above all the others.
    std::vector<RagdollPart<R>> parts;
};

/// What `generateRagdoll` goes by.
template <Number R>
struct RagdollRecipe {
    /// kg in all, shared out by length.
    R mass = 70;
    /// Of the limbs. The default is a twenty-fifth of the skeleton's size. A bone shorter than this gets no body.
    std::optional<R> radius;
    /// The names of bones that get no body, such as a root on the floor.
    std::vector<std::string> without;
    /// For every joint: how far it swings and twists each way, and its friction in N·m.
    R halfAngle = R(0.8), twist = R(0.5), friction = R(0.5);
};

/// Gives each bone a capsule toward each of its children, and a cone joint. Edit the result to taste.
template <Number R>
RagdollDef<R> generateRagdoll(std::vector<Bone<R>> skeleton, const RagdollRecipe<R>& recipe = {});

/// Where and how a ragdoll starts.
template <Number R>
struct RagdollSpawn {
    /// If not empty, its bodies and joints are called "name/bone".
    std::string name;
    /// From the model's frame to the world's.
    Transform<R> root;
    /// Empty for the bind pose.
    std::span<const Transform<R>> pose;
    /// The pose one tick earlier, if the limbs are to go on moving as they were animated.
    std::span<const Transform<R>> previousPose;
    /// Every part starts with it, besides the motion from `previousPose`.
    Vec3<R> velocity;
    /// If not zero, the `Filter::group` of all its colliders: then none of them meet.
    std::uint32_t group = 0;
};

/// One spawned ragdoll. It is a plain value: register it as game state, and it rolls back with the world.
template <Number R>
struct Ragdoll {
    /// By part: its body.
    std::vector<BodyId> bodies;
    /// By part: its joint to the part above, which is empty for the top part.
    std::vector<JointId> joints;
    /// As spawned. Bones without a body keep to it.
    std::vector<Transform<R>> pose;

    /// Lists its fields for `GameState`.
    void fields(Fields& field) {
        field("bodies", bodies);
        field("joints", joints);
        field("pose", pose);
    }
};

/// How hard `RagdollModel::drive` pulls.
template <Number R>
struct RagdollMotors {
    /// What turns each joint toward the pose.
    Spring<R> spring{.frequency = 6};
    /// N·m in each joint; no limit if not given.
    std::optional<R> maxTorque;
};

/// Column by column, as graphics APIs take it. It is for drawing: nothing is promised of its last bit.
using SkinningMatrix = std::array<float, 16>;

/// A definition that has been checked and prepared. It is immutable, and serves any number of ragdolls and worlds.
template <Number R>
class RagdollModel {
public:
    /// Throws `Error`, with the bone's name, for whatever is wrong.
    explicit RagdollModel(RagdollDef<R> def);
    /// What it was made from.
    const RagdollDef<R>& definition() const { return def_; }

    /// Adds all of it or nothing. Parts that are joined, or that overlap in the bind pose, do not collide.
    Ragdoll<R> spawn(World<R>& world, const RagdollSpawn<R>& spawn = {}) const;
    /// Removes what is left of it.
    void remove(World<R>& world, const Ragdoll<R>& ragdoll) const;

    /// Turns its hinge, point, cone and six-axis joints toward `pose`, until the next call or `relax`.
    void drive(World<R>& world, const Ragdoll<R>& ragdoll, std::span<const Transform<R>> pose,
               const RagdollMotors<R>& motors = {}) const;
    /// Switches off the motors that `drive` set.
    void relax(World<R>& world, const Ragdoll<R>& ragdoll) const;

    /// From the model's frame to the world's. It follows the top part, which must still exist.
    Transform<R> root(const World<R>& world, const Ragdoll<R>& ragdoll) const;
    /// For blending back into an animation. A bone whose body has been removed follows its parent.
    std::vector<Transform<R>> pose(const World<R>& world, const Ragdoll<R>& ragdoll) const;
    /// By bone: from the bind pose to the present one, both in the model's frame.
    std::vector<SkinningMatrix> skinningMatrices(const World<R>& world, const Ragdoll<R>& ragdoll) const;

private:
    using Transforms = std::vector<Transform<R>>;

    void linkParts();
    void rehearse();
    void requireOwn(const Ragdoll<R>& ragdoll) const;
    Transforms checkedPose(const char* place, std::span<const Transform<R>> pose) const;
    Transforms inModel(const Transforms& pose) const;
    Transforms presentInModel(const World<R>& world, const Ragdoll<R>& ragdoll) const;
    std::vector<BodyDef<R>> bodiesFor(const RagdollSpawn<R>& spawn, const Transforms& placed, int tickRate) const;
    JointDef<R> jointFor(std::size_t part, const Ragdoll<R>& ragdoll, const Transforms& placed) const;

    RagdollDef<R> def_;
    /// The bones, parents first.
    std::vector<std::uint32_t> order_;
    /// Each bone's part and each part's parent part, or `noBone`.
    std::vector<std::uint32_t> partOf_, parentPart_;
    std::uint32_t topPart_ = noBone;
    Transforms inverseBind_;
    /// By part, in its own frame.
    std::vector<Vec3<R>> centers_;
    /// Parts that overlap in the bind pose and are not joined.
    std::vector<std::array<std::uint32_t, 2>> overlapping_;
};

/// Lists the fields of a bone.
template <Number R>
void fields(Fields& field, Bone<R>& bone) {
    field("name", bone.name);
    field("parent", bone.parent);
    field("bind", bone.bind);
}
/// Lists the fields of a part.
template <Number R>
void fields(Fields& field, RagdollPart<R>& part) {
    field("bone", part.bone);
    field("body", part.body);
    field("joint", part.joint);
}
/// Lists the fields of a ragdoll's definition.
template <Number R>
void fields(Fields& field, RagdollDef<R>& def) {
    field("skeleton", def.skeleton);
    field("parts", def.parts);
}
/// Lists the fields of a ragdoll's motors.
template <Number R>
void fields(Fields& field, RagdollMotors<R>& motors) {
    field("spring", motors.spring);
    field("maxTorque", motors.maxTorque);
}

}  // namespace samestep
