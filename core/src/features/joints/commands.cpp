#include "core/src/bodies/commands.hpp"
#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/features/joints/joints.hpp"
#include "core/src/features/joints/rows.hpp"

namespace samestep::core {

namespace {

template <Number R>
std::uint32_t checkEnd(const State<R>& state, const char* place, BodyId body) {
    if (body && !state.isAlive(body))
        throw Error(ErrorCode::StaleHandle, place, "no such body: it was removed, or never was in this world");
    return body ? body.index : none;
}

template <Number R>
Transform<R> poseOf(const State<R>& state, std::uint32_t body) {
    return body != none ? state.transformOf(body) : Transform<R>{};
}

template <Number R>
JointFrames<R> framesAsPlaced(const State<R>& state, const JointDef<R>& def, std::uint32_t a, std::uint32_t b) {
    checkComponents("axis", def.axis, limits::position, "");
    if (maxComponent(abs(def.axis)) < R(1e-6)) refuse("axis", "must not be zero");
    const Vec3<R> x = normalized(def.axis), y = perpendicular(x);
    const Quat<R> rotation = x == Vec3<R>{1, 0, 0} ? Quat<R>{} : toQuat(Mat3<R>{x, y, cross(x, y)});

    const Vec3<R> anchor = def.anchor.value_or(poseOf(state, b != none ? b : a).position);
    const bool hasTwoEnds = (def.type == JointType::Distance || def.type == JointType::Spring) && a != none;
    const Vec3<R> connected = def.connectedAnchor.value_or(hasTwoEnds ? poseOf(state, a).position : anchor);
    checkPosition("anchor", anchor);
    checkPosition("connectedAnchor", connected);
    // The difference comes first, so that a joint far from the origin is as exact as one near it.
    const auto seenFrom = [&](std::uint32_t body, const Vec3<R>& point) {
        const Transform<R> pose = poseOf(state, body);
        return Transform<R>{rotate(inverse(pose.rotation), point - pose.position), inverse(pose.rotation) * rotation};
    };
    return {seenFrom(b, anchor), seenFrom(a, connected)};
}

template <Number R>
void putFrames(const State<R>& state, const JointFrames<R>& frames, bool given, JointRecord<R>& record) {
    const auto put = [&](const char* place, std::uint32_t body, const Transform<R>& frame, Vec3<R>& anchor,
                         Quad<R>& rotation) {
        const int farthest = body == none                                  ? limits::position
                             : state.bodies[body].motion == Motion::Static ? limits::staticSize
                                                                           : limits::jointArm;
        checkComponents(place, frame.position, farthest, " m from the body's origin");
        anchor = frame.position;
        rotation = toWords(checkRotation(place, frame.rotation));
    };
    put(given ? "frames.onBody" : "anchor", record.b, frames.onBody, record.spec.anchorB, record.spec.frameB);
    put(given ? "frames.onConnected" : "anchor", record.a, frames.onConnected, record.spec.anchorA, record.spec.frameA);
}

template <Number R>
R lengthOf(const State<R>& state, const JointRecord<R>& record) {
    const solver::JointSpec<R>& spec = record.spec;
    return length(frameInWorld(state, record.b, spec.anchorB, spec.frameB).position -
                  frameInWorld(state, record.a, spec.anchorA, spec.frameA).position);
}

template <Number R>
JointDraft<R> draftOf(const Joints<R>& joints, std::uint32_t joint) {
    JointDraft<R> draft{joints.records[joint]};
    for (std::uint32_t row = draft.record.spec.firstRow; row != none; row = joints.rows[row].next)
        draft.rows.push_back(joints.rows[row]);
    return draft;
}

/// Each row that the joint still has keeps its impulse, so that a motor can be steered every tick.
template <Number R>
void carryImpulses(const JointDraft<R>& before, const JointDraft<R>& after, solver::JointImpulses<R>& impulses) {
    const auto old = impulses.rows;
    const solver::JointSpec<R>& spec = after.record.spec;
    impulses.rows = {};
    if (spec.lockedLinear != before.record.spec.lockedLinear || spec.lockedAngular != before.record.spec.lockedAngular)
        return;
    const std::size_t locks = spec.rowCount - after.rows.size();
    std::copy_n(old.begin(), locks, impulses.rows.begin());
    for (std::size_t i = 0; i < after.rows.size(); ++i) {
        const auto same = std::find_if(before.rows.begin(), before.rows.end(), [&](const solver::JointRow<R>& row) {
            return row.measure == after.rows[i].measure && row.axis == after.rows[i].axis &&
                   row.behaviour == after.rows[i].behaviour;
        });
        if (same != before.rows.end()) impulses.rows[locks + i] = old[locks + (same - before.rows.begin())];
    }
}

template <Number R>
void releaseRows(Joints<R>& joints, std::uint32_t first) {
    while (first != none) {
        const std::uint32_t next = joints.rows[first].next;
        joints.rows.release(first);
        first = next;
    }
}

template <Number R>
void wakeEnds(Simulation<R>& sim, const JointRecord<R>& record) {
    for (const std::uint32_t body : {record.a, record.b}) {
        if (body != none && sim.state.bodies[body].motion == Motion::Dynamic) wakeBody(sim, body);
    }
}

/// The draft must be finished.
template <Number R>
void write(Joints<R>& joints, std::uint32_t joint, JointDraft<R>& draft) {
    carryImpulses(draftOf(joints, joint), draft, joints.impulses.writeOrGrow(joint));
    releaseRows(joints, joints.records[joint].spec.firstRow);
    std::uint32_t& first = draft.record.spec.firstRow = none;
    for (auto row = draft.rows.rbegin(); row != draft.rows.rend(); ++row) {
        row->next = first;
        first = joints.rows.allocate();
        joints.rows.write(first) = *row;
    }
    joints.records.write(joint) = draft.record;
    joints.reindex(joint);
}

/// After a joint's anchors, or its say in whether its bodies collide, have come or gone.
template <Number R>
void settleBodies(Simulation<R>& sim, const JointRecord<R>& record) {
    for (const std::uint32_t body : {record.a, record.b}) {
        if (body != none) refreshInertia(sim, body);
    }
    if (record.a != none && record.b != none && record.alive != 0 && record.collideConnected == 0)
        sim.endPairsOf(record.b, record.a);
}

template <Number R, class Change>
void edit(Joints<R>& joints, JointId id, const Change& change) {
    const std::uint32_t joint = checkJoint(joints, id);
    JointDraft<R> draft = draftOf(joints, joint);
    change(draft);
    finishDraft(draft);
    write(joints, joint, draft);
    wakeEnds(joints.sim, draft.record);
}

template <Number R>
void erase(Joints<R>& joints, std::uint32_t joint) {
    Simulation<R>& sim = joints.sim;
    State<R>& state = sim.state;
    JointRecord<R> record = joints.records[joint];
    releaseRows(joints, record.spec.firstRow);
    state.texts.remove(record.name);
    joints.records.release(joint, {.generation = record.generation});
    joints.impulses.write(joint) = {};
    joints.reindex(joint);
    record.alive = 0;
    settleBodies(sim, record);
    wakeEnds(sim, record);
}

}  // namespace

template <Number R>
std::uint32_t checkJoint(const Joints<R>& joints, JointId id) {
    if (!joints.isAlive(id))
        throw Error(ErrorCode::StaleHandle, "joint",
                    "no such joint: it or one of its bodies was removed, or it never was in this world");
    return id.index;
}

template <Number R>
JointId JointCommands<R>::addJoint(Joints<R>& joints, const JointDef<R>& def) {
    Simulation<R>& sim = joints.sim;
    State<R>& state = sim.state;
    JointDraft<R> draft{
        {.a = checkEnd(state, "connectedBody", def.connectedBody), .b = checkEnd(state, "body", def.body), .alive = 1}};
    JointRecord<R>& record = draft.record;
    if (record.a == record.b)
        refuse("connectedBody",
               record.b == none ? "a joint needs a body at one end" : "a body cannot be joined to itself");
    checkName("name", def.name);
    if (!def.name.empty() && joints.find(def.name) != none)
        refuse("name", "there is already a joint called '" + def.name + "'");
    if (joints.records.size() - joints.records.free.size() >= limits::joints ||
        state.globals().nextSerial >= none - 1) {
        throw Error(ErrorCode::CapacityExceeded, "a world has " + std::to_string(limits::joints) + " joints at most");
    }
    putFrames(state, def.frames ? *def.frames : framesAsPlaced(state, def, record.a, record.b), def.frames.has_value(),
              record);
    draftJoint(def, lengthOf(state, record), draft);
    finishDraft(draft);

    const std::uint32_t joint = joints.records.allocate();
    record.generation = std::max(joints.records[joint].generation + 1, std::uint32_t{1});
    record.serial = state.writeGlobals().nextSerial++;
    record.name = state.texts.add(def.name);
    write(joints, joint, draft);
    settleBodies(sim, record);
    // Before the first step this is authoring, and bodies that were to start asleep still do.
    if (state.globals().tick > 0) wakeEnds(sim, record);
    return {joint, record.generation};
}

template <Number R>
void JointCommands<R>::changeJoint(Joints<R>& joints, JointId id, const JointDef<R>& def) {
    Simulation<R>& sim = joints.sim;
    edit(joints, id, [&](JointDraft<R>& draft) {
        JointRecord<R>& record = draft.record;
        if (def.frames || def.anchor || def.connectedAnchor) {
            putFrames(sim.state, def.frames ? *def.frames : framesAsPlaced(sim.state, def, record.a, record.b),
                      def.frames.has_value(), record);
        }
        draftJoint(def, lengthOf(sim.state, record), draft);
        record.broken = 0;
    });
    if (def.frames || def.anchor || def.connectedAnchor) joints.impulses.write(id.index) = {};
    settleBodies(sim, joints.records[id.index]);
}

template <Number R>
void JointCommands<R>::removeJoint(Joints<R>& joints, JointId id) {
    erase(joints, checkJoint(joints, id));
}

template <Number R>
void JointCommands<R>::setMotor(Joints<R>& joints, JointId id, const Motor<R>& motor) {
    edit(joints, id, [&](JointDraft<R>& draft) { draftMotor(motor, draft); });
}

template <Number R>
void JointCommands<R>::setAxisMotor(Joints<R>& joints, JointId id, const AxisMotor<R>& motor) {
    edit(joints, id, [&](JointDraft<R>& draft) { draftAxisMotor(motor, draft); });
}

template <Number R>
void JointCommands<R>::setPoseMotor(Joints<R>& joints, JointId id, const std::optional<PoseMotor<R>>& motor) {
    edit(joints, id, [&](JointDraft<R>& draft) { draftPoseMotor(motor, draft); });
}

template <Number R>
void removeJointsOf(Joints<R>& joints, std::uint32_t body) {
    std::vector<std::uint32_t> slots;
    joints.sim.caches.connections.forEachOn(body, [&](std::uint32_t joint) { slots.push_back(joint); });
    std::sort(slots.begin(), slots.end());
    for (const std::uint32_t joint : slots) erase(joints, joint);
}

template <Number R>
void wakePartners(Joints<R>& joints, std::uint32_t body) {
    joints.sim.caches.connections.forEachOn(body, [&](std::uint32_t joint) {
        if (joints.records[joint].broken == 0) wakeEnds(joints.sim, joints.records[joint]);
    });
}

template <Number R>
void listAnchors(const Joints<R>& joints, std::uint32_t body, std::vector<Vec3<R>>& anchors) {
    joints.sim.caches.connections.forEachOn(body, [&](std::uint32_t slot) {
        const JointRecord<R>& joint = joints.records[slot];
        anchors.push_back(joint.a == body ? joint.spec.anchorA : joint.spec.anchorB);
    });
}

template struct JointCommands<Fixed>;
template struct JointCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                   \
    template std::uint32_t checkJoint(const Joints<R>&, JointId); \
    template void removeJointsOf(Joints<R>&, std::uint32_t);      \
    template void wakePartners(Joints<R>&, std::uint32_t);        \
    template void listAnchors(const Joints<R>&, std::uint32_t, std::vector<Vec3<R>>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
