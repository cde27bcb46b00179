// Bodies, joints and characters.
#include "bindings/c/src/engine.hpp"

using namespace samestep;
using namespace samestep::c;

namespace {

template <Number R>
BodyDef<R> bodyDefOf(const Engine<R>& e, const SsBodyDef& given) {
    BodyDef<R> def{.name = textOf(given.name),
                   .motion = enumFrom(given.motion, Motion::Static, "motion"),
                   .position = e.in(given.position),
                   .rotation = e.in(given.rotation),
                   .velocity = e.in(given.velocity),
                   .angularVelocity = e.in(given.angular_velocity),
                   .gravityFactor = e.in(given.gravity_factor),
                   .linearDamping = e.in(given.linear_damping),
                   .angularDamping = e.in(given.angular_damping),
                   .ccd = given.ccd != 0,
                   .contactEvents = given.contact_events != 0,
                   .userValue = given.user_value};
    if (given.mass != 0) def.mass = e.in(given.mass);
    for (const SsCollider& own : listAt(given.colliders, given.collider_count)) {
        const Material<R> material{
            .friction = e.in(own.friction), .restitution = e.in(own.restitution), .density = e.in(own.density)};
        def.colliders.push_back({e.in(own.shape),
                                 e.in(own.position),
                                 e.in(own.rotation),
                                 material,
                                 {own.layers, own.mask, own.group},
                                 own.trigger != 0});
    }
    return def;
}

template <Number R>
JointDef<R> jointDefOf(const Engine<R>& e, const SsJointDef& given) {
    JointDef<R> def{.type = enumFrom(given.type, JointType::Spring, "type"),
                    .body = idOf(given.body),
                    .connectedBody = idOf(given.connected_body),
                    .anchor = e.in(given.anchor),
                    .friction = e.in(given.friction),
                    .collideConnected = given.collide_connected != 0};
    if (e.in(given.axis) != Vec3<R>{}) def.axis = e.in(given.axis);
    if (def.type == JointType::Distance || def.type == JointType::Spring)
        def.connectedAnchor = e.in(given.connected_anchor);
    if (given.limited != 0 && def.type == JointType::Cone) def.halfAngle = e.in(given.upper);
    if (given.limited != 0 && def.type != JointType::Cone) def.limits = {e.in(given.lower), e.in(given.upper)};
    if (given.break_force != 0) def.breakForce = e.in(given.break_force);
    return def;
}

template <Number R>
std::optional<Vec3<R>> pointAt(const Engine<R>& e, const SsVec3* point) {
    return point == nullptr ? std::nullopt : std::optional(e.in(*point));
}

}  // namespace

void ss_collider_init(SsCollider* collider) {
    if (collider == nullptr) return;
    *collider = {.shape = {.radius = 0.5, .height = 1, .size = {1, 1, 1}},
                 .rotation = {0, 0, 0, 1},
                 .friction = 0.5,
                 .density = 1000,
                 .mask = 0xffffffff};
}
void ss_body_def_init(SsBodyDef* def) {
    if (def != nullptr) *def = {.rotation = {0, 0, 0, 1}, .gravity_factor = 1};
}

// The result pointer is checked first, so that nothing is added if it is null.
SsStatus ss_body_add(SsWorld* world, const SsBodyDef* def, SsBody* body) {
    return onPath(world, [&](auto& e) {
        SsBody& result = at(body);
        result = out(e.world.add(bodyDefOf(e, at(def))));
    });
}
SsStatus ss_body_remove(SsWorld* world, SsBody body) {
    return onPath(world, [&](auto& e) { e.world.remove(idOf(body)); });
}
SsStatus ss_body_find(const SsWorld* world, const char* name, SsBody* body) {
    return onPath(world, [&](auto& e) { at(body) = out(e.world.find(&at(name))); });
}

SsStatus ss_body_state(const SsWorld* world, SsBody body, SsBodyState* state) {
    return onPath(world, [&, id = idOf(body)](auto& e) {
        const auto q = e.world.rotation(id);
        at(state) = {out(e.world.position(id)),
                     {q.x.toDouble(), q.y.toDouble(), q.z.toDouble(), q.w.toDouble()},
                     out(e.world.velocity(id)),
                     out(e.world.angularVelocity(id)),
                     e.world.mass(id).toDouble(),
                     e.world.userValue(id),
                     static_cast<int32_t>(e.world.motion(id)),
                     e.world.isAsleep(id)};
    });
}

SsStatus ss_body_apply_force(SsWorld* world, SsBody body, const SsVec3* force, const SsVec3* point) {
    return onPath(world, [&](auto& e) { e.world.applyForce(idOf(body), e.in(at(force)), pointAt(e, point)); });
}
SsStatus ss_body_apply_impulse(SsWorld* world, SsBody body, const SsVec3* impulse, const SsVec3* point) {
    return onPath(world, [&](auto& e) { e.world.applyImpulse(idOf(body), e.in(at(impulse)), pointAt(e, point)); });
}
SsStatus ss_body_apply_torque(SsWorld* world, SsBody body, const SsVec3* torque) {
    return onPath(world, [&](auto& e) { e.world.applyTorque(idOf(body), e.in(at(torque))); });
}
SsStatus ss_body_set_velocity(SsWorld* world, SsBody body, const SsVec3* velocity) {
    return onPath(world, [&](auto& e) { e.world.setVelocity(idOf(body), e.in(at(velocity))); });
}
SsStatus ss_body_set_angular_velocity(SsWorld* world, SsBody body, const SsVec3* velocity) {
    return onPath(world, [&](auto& e) { e.world.setAngularVelocity(idOf(body), e.in(at(velocity))); });
}
SsStatus ss_body_teleport(SsWorld* world, SsBody body, const SsVec3* position, const SsQuat* rotation) {
    return onPath(world, [&](auto& e) { e.world.teleport(idOf(body), e.in(at(position)), e.in(at(rotation))); });
}
SsStatus ss_body_move_to(SsWorld* world, SsBody body, const SsVec3* position, const SsQuat* rotation) {
    return onPath(world, [&](auto& e) { e.world.moveTo(idOf(body), e.in(at(position)), e.in(at(rotation))); });
}
SsStatus ss_body_set_motion(SsWorld* world, SsBody body, int32_t motion) {
    return onPath(world, [&](auto& e) { e.world.setMotion(idOf(body), enumFrom(motion, Motion::Static, "motion")); });
}
SsStatus ss_body_set_enabled(SsWorld* world, SsBody body, int32_t enabled) {
    return onPath(world, [&](auto& e) { e.world.setEnabled(idOf(body), enabled != 0); });
}

SsStatus ss_joint_add(SsWorld* world, const SsJointDef* def, SsJoint* joint) {
    return onPath(world, [&](auto& e) {
        SsJoint& result = at(joint);
        result = out(e.world.addJoint(jointDefOf(e, at(def))));
    });
}
SsStatus ss_joint_remove(SsWorld* world, SsJoint joint) {
    return onPath(world, [&](auto& e) { e.world.removeJoint(idOf<JointId>(joint)); });
}
SsStatus ss_joint_find(const SsWorld* world, const char* name, SsJoint* joint) {
    return onPath(world, [&](auto& e) { at(joint) = out(e.world.findJoint(&at(name))); });
}

SsStatus ss_joint_set_motor(SsWorld* world, SsJoint joint, int32_t mode, double target, double max_force) {
    return onPath(world, [&](auto& e) {
        const auto most = max_force < 0 ? std::nullopt : std::optional(e.in(max_force));
        e.world.setMotor(idOf<JointId>(joint), {enumFrom(mode, MotorMode::Position, "mode"), e.in(target), most});
    });
}

SsStatus ss_joint_state(const SsWorld* world, SsJoint joint, SsJointState* state) {
    return onPath(world, [&](auto& e) {
        const auto now = e.world.jointState(idOf<JointId>(joint));
        at(state) = {now.value.toDouble(), out(now.force), out(now.torque), now.broken};
    });
}

SsStatus ss_character_add(SsWorld* world, const SsVec3* feet, double radius, double height, SsBody* character) {
    return onPath(world, [&](auto& e) {
        SsBody& result = at(character);
        result =
            out(e.world.addCharacter({.position = e.in(at(feet)), .radius = e.in(radius), .height = e.in(height)}));
    });
}
SsStatus ss_character_walk(SsWorld* world, SsBody character, const SsVec3* velocity) {
    return onPath(world, [&](auto& e) { e.world.walk(idOf(character), e.in(at(velocity))); });
}
SsStatus ss_character_displace(SsWorld* world, SsBody character, const SsVec3* displacement) {
    return onPath(world, [&](auto& e) { e.world.displace(idOf(character), e.in(at(displacement))); });
}
SsStatus ss_character_jump(SsWorld* world, SsBody character, double speed) {
    return onPath(world, [&](auto& e) { e.world.jump(idOf(character), e.in(speed)); });
}
SsStatus ss_character_crouch(SsWorld* world, SsBody character, int32_t crouching) {
    return onPath(world, [&](auto& e) { e.world.crouch(idOf(character), crouching != 0); });
}

SsStatus ss_character_state(const SsWorld* world, SsBody character, SsCharacterState* state) {
    return onPath(world, [&]<Number R>(const Engine<R>& e) {
        const CharacterState<R> now = e.world.characterState(idOf(character));
        const Ground<R> ground = now.ground.value_or(Ground<R>{});
        at(state) = {out(now.position),    out(now.velocity), out(ground.normal),
                     out(ground.velocity), out(ground.body),  now.crouching};
    });
}
