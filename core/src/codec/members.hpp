// The members of the public structs, in their stored order. New ones go at the end.
#pragma once

#include <samestep/body.hpp>
#include <samestep/capability.hpp>
#include <samestep/character.hpp>
#include <samestep/input.hpp>
#include <samestep/joint.hpp>
#include <samestep/soft.hpp>

namespace samestep::core {

/// A visitor that has `named` is given the text of the list too, so that a command can be put into words.
decltype(auto) withNames(const auto& visitor, [[maybe_unused]] std::string_view names) {
    if constexpr (requires { visitor.named(names); })
        return visitor.named(names);
    else
        return visitor;
}
#define visit(...) withNames(visit, "" #__VA_ARGS__)(__VA_ARGS__)

template <class Tag>
void members(Handle<Tag>& h, const auto& visit) {
    visit(h.index, h.generation);
}
void members(Axes& a, const auto& visit) { visit(a.x, a.y, a.z); }
void members(Filter& f, const auto& visit) { visit(f.layers, f.mask, f.group); }
void members(Layers& l, const auto& visit) { visit(l.names, l.matrix); }
void members(Message& m, const auto& visit) { visit(m.when, m.target, m.text, m.onlyTag); }
void members(Plane& /*plane*/, const auto& visit) { visit(); }
template <Number R>
void members(Sphere<R>& s, const auto& visit) {
    visit(s.radius);
}
template <Number R>
void members(Box<R>& s, const auto& visit) {
    visit(s.size);
}
template <Number R>
void members(Capsule<R>& s, const auto& visit) {
    visit(s.radius, s.height);
}
template <Number R>
void members(Cylinder<R>& s, const auto& visit) {
    visit(s.radius, s.height);
}
template <Number R>
void members(MassDef<R>& m, const auto& visit) {
    visit(m.mass, m.centerOfMass, m.inertia);
}
template <Number R>
void members(Instance<R>& i, const auto& visit) {
    visit(i.position, i.rotation, i.scale);
}
template <Number R>
void members(PlayerDef<R>& p, const auto& visit) {
    visit(p.body, p.force, p.speed, p.jumpSpeed);
}
template <Number R>
void members(CharacterDef<R>& c, const auto& visit) {
    visit(c.name, c.tag, c.position, c.radius, c.height, c.crouchHeight, c.maxSlope, c.stepHeight, c.mass,
          c.maxPushForce, c.gravityFactor, c.filter, c.contactEvents, c.userValue, c.level);
}
template <Number R>
void members(Material<R>& m, const auto& visit) {
    visit(m.name, m.friction, m.staticFriction, m.restitution, m.rollingResistance, m.density, m.frictionCombine,
          m.restitutionCombine, m.strength);
}
template <Number R>
void members(MaterialPair<R>& p, const auto& visit) {
    visit(p.first, p.second, p.friction, p.staticFriction, p.restitution, p.rollingResistance);
}
template <Number R>
void members(Collider<R>& c, const auto& visit) {
    visit(c.shape, c.position, c.rotation, c.material, c.filter, c.trigger, c.oneWay, c.messages);
}
template <Number R>
void members(BodyDef<R>& b, const auto& visit) {
    visit(b.name, b.tag, b.motion, b.position, b.rotation, b.scale, b.velocity, b.angularVelocity, b.colliders, b.mass,
          b.centerOfMass, b.inertia, b.gravityFactor, b.linearDamping, b.angularDamping, b.lockRotation,
          b.lockTranslation, b.surfaceVelocity, b.surfaceAngularVelocity, b.startAsleep, b.enabled, b.ccd,
          b.contactEvents, b.userValue, b.level);
}

template <Number R>
void members(Transform<R>& t, const auto& visit) {
    visit(t.position, t.rotation);
}
template <Number R>
void members(Range<R>& r, const auto& visit) {
    visit(r.lower, r.upper);
}
template <Number R>
void members(Gains<R>& g, const auto& visit) {
    visit(g.stiffness, g.damping, g.perMass);
}
template <Number R>
void members(Spring<R>& s, const auto& visit) {
    visit(s.frequency, s.damping, s.gains);
}
template <Number R>
void members(Motor<R>& m, const auto& visit) {
    visit(m.mode, m.target, m.maxForce, m.spring, m.targetVelocity);
}
template <Number R>
void members(PoseMotor<R>& p, const auto& visit) {
    visit(p.target, p.spring, p.maxTorque);
}
template <Number R>
void members(AxisLimit<R>& a, const auto& visit) {
    visit(a.angular, a.axes, a.range, a.spring);
}
template <Number R>
void members(AxisMotor<R>& a, const auto& visit) {
    visit(a.angular, a.axis, a.motor);
}
template <Number R>
void members(JointFrames<R>& j, const auto& visit) {
    visit(j.onBody, j.onConnected);
}
template <Number R>
void members(JointDef<R>& j, const auto& visit) {
    visit(j.name, j.type, j.body, j.connectedBody, j.anchor, j.connectedAnchor, j.axis, j.frames, j.limits,
          j.limitSpring, j.friction, j.motor, j.halfAngle, j.twistLimits, j.poseMotor, j.restLength, j.spring,
          j.axisLimits, j.axisMotors, j.collideConnected, j.breakForce, j.breakTorque);
}

void members(Scope& s, const auto& visit) { visit(s.kind, s.index, s.generation); }
void members(Ceiling& c, const auto& visit) { visit(c.value, c.upper); }
template <Number R>
void members(ValueDef<R>& v, const auto& visit) {
    visit(v.name, v.initial, v.lower, v.upper, v.vector);
}
template <Number R>
void members(CapabilityDef<R>& c, const auto& visit) {
    visit(c.name, c.phase, c.order, c.values, c.requirements, c.cost);
}
template <Number R>
void members(ZoneDef<R>& z, const auto& visit) {
    visit(z.name, z.shape, z.position, z.rotation, z.level);
}
template <Number R>
void members(Explosion<R>& e, const auto& visit) {
    visit(e.position, e.radius, e.impulse, e.shielded);
}
template <Number R>
void members(SpringDef<R>& s, const auto& visit) {
    visit(s.name, s.body, s.connectedBody, s.anchor, s.connectedAnchor, s.restLength, s.stiffness, s.damping);
}
void members(Tie& t, const auto& visit) { visit(t.particle, t.body, t.collide); }
template <Number R>
void members(SoftSettings<R>& s, const auto& visit) {
    visit(s.friction, s.damping, s.wind, s.gravityFactor, s.filter, s.stiffness, s.shearStiffness, s.bendStiffness,
          s.tearForce, s.viscosity);
}
template <Number R>
void members(RopeDef<R>& r, const auto& visit) {
    visit(r.name, r.points, r.length, r.segments, r.radius, r.mass, r.ties, r.settings, r.level);
}
template <Number R>
void members(ClothDef<R>& c, const auto& visit) {
    visit(c.name, c.position, c.rotation, c.width, c.depth, c.columns, c.rows, c.radius, c.mass, c.ties, c.settings,
          c.level);
}
template <Number R>
void members(LiquidBlock<R>& l, const auto& visit) {
    visit(l.position, l.size, l.velocity);
}
template <Number R>
void members(LiquidDef<R>& l, const auto& visit) {
    visit(l.name, l.blocks, l.radius, l.density, l.settings, l.level);
}

#undef visit

}  // namespace samestep::core
