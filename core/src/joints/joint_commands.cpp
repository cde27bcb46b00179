#include "core/src/commands/checks.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/commands/lifetime.hpp"
#include "core/src/joints/joints.hpp"
#include "core/src/joints/rows.hpp"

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
JointDraft<R> draftOf(const State<R>& state, std::uint32_t joint) {
    JointDraft<R> draft{state.joints[joint]};
    for (std::uint32_t row = draft.record.spec.firstRow; row != none; row = state.jointRows[row].next)
        draft.rows.push_back(state.jointRows[row]);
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
void releaseRows(State<R>& state, std::uint32_t first) {
    while (first != none) {
        const std::uint32_t next = state.jointRows[first].next;
        state.jointRows.release(first);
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
void write(Simulation<R>& sim, std::uint32_t joint, JointDraft<R>& draft) {
    State<R>& state = sim.state;
    carryImpulses(draftOf(state, joint), draft, state.jointImpulses.writeOrGrow(joint));
    releaseRows(state, state.joints[joint].spec.firstRow);
    std::uint32_t& first = draft.record.spec.firstRow = none;
    for (auto row = draft.rows.rbegin(); row != draft.rows.rend(); ++row) {
        row->next = first;
        first = state.jointRows.allocate();
        state.jointRows.write(first) = *row;
    }
    state.joints.write(joint) = draft.record;
    sim.caches.joints.jointChanged(state, joint);
}

/// After a joint's anchors, or its say in whether its bodies collide, have come or gone.
template <Number R>
void settleBodies(Simulation<R>& sim, const JointRecord<R>& record) {
    for (const std::uint32_t body : {record.a, record.b}) {
        if (body != none) refreshInertia(sim, body);
    }
    if (record.a != none && record.b != none && record.alive != 0 && record.collideConnected == 0)
        endPairsOf(sim, record.b, record.a);
}

template <Number R, class Change>
void edit(Simulation<R>& sim, JointId id, const Change& change) {
    const std::uint32_t joint = checkJoint(sim.state, id);
    JointDraft<R> draft = draftOf(sim.state, joint);
    change(draft);
    finishDraft(draft);
    write(sim, joint, draft);
    wakeEnds(sim, draft.record);
}

template <Number R>
void erase(Simulation<R>& sim, std::uint32_t joint) {
    State<R>& state = sim.state;
    JointRecord<R> record = state.joints[joint];
    releaseRows(state, record.spec.firstRow);
    state.texts.remove(record.name);
    state.joints.release(joint, {.generation = record.generation});
    state.jointImpulses.write(joint) = {};
    sim.caches.joints.jointChanged(state, joint);
    record.alive = 0;
    settleBodies(sim, record);
    wakeEnds(sim, record);
}

}  // namespace

template <Number R>
std::uint32_t checkJoint(const State<R>& state, JointId id) {
    if (!state.isAlive(id))
        throw Error(ErrorCode::StaleHandle, "joint",
                    "no such joint: it or one of its bodies was removed, or it never was in this world");
    return id.index;
}

template <Number R>
JointId addJoint(Simulation<R>& sim, const JointDef<R>& def) {
    State<R>& state = sim.state;
    JointDraft<R> draft{
        {.a = checkEnd(state, "connectedBody", def.connectedBody), .b = checkEnd(state, "body", def.body), .alive = 1}};
    JointRecord<R>& record = draft.record;
    if (record.a == record.b)
        refuse("connectedBody",
               record.b == none ? "a joint needs a body at one end" : "a body cannot be joined to itself");
    checkName("name", def.name);
    if (!def.name.empty() && sim.caches.joints.find(state, def.name) != none)
        refuse("name", "there is already a joint called '" + def.name + "'");
    if (state.joints.size() - state.joints.free.size() >= limits::joints || state.globals().nextSerial >= none - 1) {
        throw Error(ErrorCode::CapacityExceeded, "a world has " + std::to_string(limits::joints) + " joints at most");
    }
    putFrames(state, def.frames ? *def.frames : framesAsPlaced(state, def, record.a, record.b), def.frames.has_value(),
              record);
    draftJoint(def, lengthOf(state, record), draft);
    finishDraft(draft);

    const std::uint32_t joint = state.joints.allocate();
    record.generation = std::max(state.joints[joint].generation + 1, std::uint32_t{1});
    record.serial = state.writeGlobals().nextSerial++;
    record.name = state.texts.add(def.name);
    write(sim, joint, draft);
    settleBodies(sim, record);
    // Before the first step this is authoring, and bodies that were to start asleep still do.
    if (state.globals().tick > 0) wakeEnds(sim, record);
    return {joint, record.generation};
}

template <Number R>
void changeJoint(Simulation<R>& sim, JointId id, const JointDef<R>& def) {
    edit(sim, id, [&](JointDraft<R>& draft) {
        JointRecord<R>& record = draft.record;
        if (def.frames || def.anchor || def.connectedAnchor) {
            putFrames(sim.state, def.frames ? *def.frames : framesAsPlaced(sim.state, def, record.a, record.b),
                      def.frames.has_value(), record);
        }
        draftJoint(def, lengthOf(sim.state, record), draft);
        record.broken = 0;
    });
    if (def.frames || def.anchor || def.connectedAnchor) sim.state.jointImpulses.write(id.index) = {};
    settleBodies(sim, sim.state.joints[id.index]);
}

template <Number R>
void removeJoint(Simulation<R>& sim, JointId id) {
    erase(sim, checkJoint(sim.state, id));
}

template <Number R>
void setMotor(Simulation<R>& sim, JointId id, const Motor<R>& motor) {
    edit(sim, id, [&](JointDraft<R>& draft) { draftMotor(motor, draft); });
}

template <Number R>
void setAxisMotor(Simulation<R>& sim, JointId id, const AxisMotor<R>& motor) {
    edit(sim, id, [&](JointDraft<R>& draft) { draftAxisMotor(motor, draft); });
}

template <Number R>
void setPoseMotor(Simulation<R>& sim, JointId id, const std::optional<PoseMotor<R>>& motor) {
    edit(sim, id, [&](JointDraft<R>& draft) { draftPoseMotor(motor, draft); });
}

template <Number R>
void removeJointsOf(Simulation<R>& sim, std::uint32_t body) {
    std::vector<std::uint32_t> joints;
    sim.caches.joints.forEachOn(body, [&](std::uint32_t joint) { joints.push_back(joint); });
    std::sort(joints.begin(), joints.end());
    for (const std::uint32_t joint : joints) erase(sim, joint);
}

template <Number R>
void wakePartners(Simulation<R>& sim, std::uint32_t body) {
    sim.caches.joints.forEachOn(body, [&](std::uint32_t joint) {
        if (sim.state.joints[joint].broken == 0) wakeEnds(sim, sim.state.joints[joint]);
    });
}

template <Number R>
std::vector<Vec3<R>> anchorsOn(const Simulation<R>& sim, std::uint32_t body) {
    std::vector<Vec3<R>> anchors;
    sim.caches.joints.forEachOn(body, [&](std::uint32_t slot) {
        const JointRecord<R>& joint = sim.state.joints[slot];
        anchors.push_back(joint.a == body ? joint.spec.anchorA : joint.spec.anchorB);
    });
    return anchors;
}

#define SAMESTEP_INSTANTIATE(R)                                                              \
    template JointId addJoint(Simulation<R>&, const JointDef<R>&);                           \
    template void changeJoint(Simulation<R>&, JointId, const JointDef<R>&);                  \
    template void removeJoint(Simulation<R>&, JointId);                                      \
    template void setMotor(Simulation<R>&, JointId, const Motor<R>&);                        \
    template void setAxisMotor(Simulation<R>&, JointId, const AxisMotor<R>&);                \
    template void setPoseMotor(Simulation<R>&, JointId, const std::optional<PoseMotor<R>>&); \
    template std::uint32_t checkJoint(const State<R>&, JointId);                             \
    template void removeJointsOf(Simulation<R>&, std::uint32_t);                             \
    template void wakePartners(Simulation<R>&, std::uint32_t);                               \
    template std::vector<Vec3<R>> anchorsOn(const Simulation<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
