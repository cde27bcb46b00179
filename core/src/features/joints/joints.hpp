// Joints: their records, their commands, and their part of a step.
#pragma once

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"
#include "core/src/features/joints/record.hpp"
#include "core/src/store/name_index.hpp"

namespace samestep::core {

template <Number R>
struct Joints;

// commands.cpp
template <Number R>
struct JointCommands {
    static JointId addJoint(Joints<R>& joints, const JointDef<R>& def);
    static void changeJoint(Joints<R>& joints, JointId id, const JointDef<R>& def);
    static void removeJoint(Joints<R>& joints, JointId id);
    static void setMotor(Joints<R>& joints, JointId id, const Motor<R>& motor);
    static void setAxisMotor(Joints<R>& joints, JointId id, const AxisMotor<R>& motor);
    static void setPoseMotor(Joints<R>& joints, JointId id, const std::optional<PoseMotor<R>>& motor);

    static constexpr auto all = listOf(Command<&addJoint>{"addJoint"}, Command<&changeJoint>{"changeJoint"},
                                       Command<&removeJoint>{"removeJoint"}, Command<&setMotor>{"setMotor"},
                                       Command<&setAxisMotor>{"setAxisMotor"}, Command<&setPoseMotor>{"setPoseMotor"});
};

/// Returns the joint's slot.
template <Number R>
std::uint32_t checkJoint(const Joints<R>& joints, JointId id);
template <Number R>
void removeJointsOf(Joints<R>& joints, std::uint32_t body);
/// Wakes whatever is joined to `body`.
template <Number R>
void wakePartners(Joints<R>& joints, std::uint32_t body);
template <Number R>
void listAnchors(const Joints<R>& joints, std::uint32_t body, std::vector<Vec3<R>>& anchors);

// step.cpp
/// Wakes all that is joined to what is awake, and brings `Joints::active` up to date.
template <Number R>
void findActiveJoints(Joints<R>& joints);
template <Number R>
void listJoints(Joints<R>& joints);
template <Number R>
void breakJoints(Joints<R>& joints);

// state.cpp
/// Where a frame on `body`, which may be `none`, is in the world.
template <Number R>
Transform<R> frameInWorld(const State<R>& state, std::uint32_t body, const Vec3<R>& anchor, const Quad<R>& frame);
/// The force and the torque of the last step in which the joint was awake.
template <Number R>
std::array<Vec3<R>, 2> reactionOf(const Joints<R>& joints, std::uint32_t joint);
template <Number R>
JointState<R> stateOfJoint(const Joints<R>& joints, std::uint32_t joint);

// validate.cpp
template <Number R>
void validateJoints(const Joints<R>& joints, Validation<R>& validation);

template <Number R>
struct Joints final : Feature<R> {
    explicit Joints(Simulation<R>& owner) : Feature<R>(owner) {}

    static constexpr auto commands() { return JointCommands<R>::all; }

    void bodyRemoved(std::uint32_t body) override { removeJointsOf(*this, body); }
    void bodyDisturbed(std::uint32_t body) override { wakePartners(*this, body); }
    void collectAnchors(std::uint32_t body, std::vector<Vec3<R>>& anchors) const override {
        listAnchors(*this, body, anchors);
    }
    void wakeConnected() override { findActiveJoints(*this); }
    void addConstraints() override { listJoints(*this); }
    void afterSolver() override { breakJoints(*this); }
    void validate(Validation<R>& validation) const override { validateJoints(*this, validation); }
    void stateReplaced() override {
        records.forEachReplaced([this](std::uint32_t joint) { reindex(joint); });
    }
    void rebuildCaches() override {
        names = {};
        active.clear();
        breakable.clear();
        for (std::uint32_t joint = 0; joint < records.size(); ++joint) reindex(joint);
    }

    /// To be called after a joint's record has changed. The slot may be past the end of the table.
    void reindex(std::uint32_t joint) {
        const JointRecord<R> record = joint < records.size() ? records[joint] : JointRecord<R>{};
        const TextPool& texts = this->sim.state.texts;
        this->sim.caches.connections.set(joint, {record.a, record.b, record.broken != 0, record.collideConnected != 0});
        names.set(joint, record.name != none ? std::optional(texts.bucketKey(record.name)) : std::nullopt);
    }
    bool isAlive(JointId id) const {
        return id.index < records.size() && records[id.index].generation == id.generation &&
               records[id.index].alive != 0;
    }
    /// Returns its slot, or `none`.
    std::uint32_t find(std::string_view name) const {
        return names.find(TextPool::bucketKey(name),
                          [&](std::uint32_t joint) { return this->sim.state.texts.equals(records[joint].name, name); });
    }

    Pool<JointRecord<R>> records{"joints", "freeJoints", this->sim.store};
    Pool<solver::JointRow<R>> rows{"jointRows", "freeJointRows", this->sim.store};
    /// By a joint's slot.
    Table<solver::JointImpulses<R>> impulses{"jointImpulses", this->sim.store, Rank::Solver};

    NameIndex names;
    /// The joints that hold an awake body, in order of creation, and those of them that can break.
    std::vector<std::uint32_t> active, breakable;
};

}  // namespace samestep::core
