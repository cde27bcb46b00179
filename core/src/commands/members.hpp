// The members of the public structs, in their stored order. New ones go at the end.
#pragma once

#include <samestep/body.hpp>
#include <samestep/character.hpp>
#include <samestep/input.hpp>
#include <samestep/joint.hpp>

#include <tuple>

namespace samestep::core {

template <class Tag>
auto members(Handle<Tag>& h) {
    return std::tie(h.index, h.generation);
}
inline auto members(Axes& a) { return std::tie(a.x, a.y, a.z); }
inline auto members(Filter& f) { return std::tie(f.layers, f.mask, f.group); }
inline auto members(Layers& l) { return std::tie(l.names, l.matrix); }
inline auto members(Message& m) { return std::tie(m.when, m.target, m.text, m.onlyTag); }
inline auto members(Plane& /*plane*/) { return std::tie(); }
template <Number R>
auto members(Sphere<R>& s) {
    return std::tie(s.radius);
}
template <Number R>
auto members(Box<R>& s) {
    return std::tie(s.size);
}
template <Number R>
auto members(Capsule<R>& s) {
    return std::tie(s.radius, s.height);
}
template <Number R>
auto members(Cylinder<R>& s) {
    return std::tie(s.radius, s.height);
}
template <Number R>
auto members(MassDef<R>& m) {
    return std::tie(m.mass, m.centerOfMass, m.inertia);
}
template <Number R>
auto members(Instance<R>& i) {
    return std::tie(i.position, i.rotation, i.scale);
}
template <Number R>
auto members(PlayerDef<R>& p) {
    return std::tie(p.body, p.force, p.speed, p.jumpSpeed);
}
template <Number R>
auto members(CharacterDef<R>& c) {
    return std::tie(c.name, c.tag, c.position, c.radius, c.height, c.crouchHeight, c.maxSlope, c.stepHeight, c.mass,
                    c.maxPushForce, c.gravityFactor, c.filter, c.contactEvents, c.userValue);
}
template <Number R>
auto members(Material<R>& m) {
    return std::tie(m.name, m.friction, m.staticFriction, m.restitution, m.rollingResistance, m.density,
                    m.frictionCombine, m.restitutionCombine);
}
template <Number R>
auto members(MaterialPair<R>& p) {
    return std::tie(p.first, p.second, p.friction, p.staticFriction, p.restitution, p.rollingResistance);
}
template <Number R>
auto members(Collider<R>& c) {
    return std::tie(c.shape, c.position, c.rotation, c.material, c.filter, c.trigger, c.oneWay, c.messages);
}
template <Number R>
auto members(BodyDef<R>& b) {
    return std::tie(b.name, b.tag, b.motion, b.position, b.rotation, b.scale, b.velocity, b.angularVelocity,
                    b.colliders, b.mass, b.centerOfMass, b.inertia, b.gravityFactor, b.linearDamping, b.angularDamping,
                    b.lockRotation, b.lockTranslation, b.surfaceVelocity, b.surfaceAngularVelocity, b.startAsleep,
                    b.enabled, b.ccd, b.contactEvents, b.userValue);
}

template <Number R>
auto members(Transform<R>& t) {
    return std::tie(t.position, t.rotation);
}
template <Number R>
auto members(Range<R>& r) {
    return std::tie(r.lower, r.upper);
}
template <Number R>
auto members(Gains<R>& g) {
    return std::tie(g.stiffness, g.damping, g.perMass);
}
template <Number R>
auto members(Spring<R>& s) {
    return std::tie(s.frequency, s.damping, s.gains);
}
template <Number R>
auto members(Motor<R>& m) {
    return std::tie(m.mode, m.target, m.maxForce, m.spring, m.targetVelocity);
}
template <Number R>
auto members(PoseMotor<R>& p) {
    return std::tie(p.target, p.spring, p.maxTorque);
}
template <Number R>
auto members(AxisLimit<R>& a) {
    return std::tie(a.angular, a.axes, a.range, a.spring);
}
template <Number R>
auto members(AxisMotor<R>& a) {
    return std::tie(a.angular, a.axis, a.motor);
}
template <Number R>
auto members(JointFrames<R>& j) {
    return std::tie(j.onBody, j.onConnected);
}
template <Number R>
auto members(JointDef<R>& j) {
    return std::tie(j.name, j.type, j.body, j.connectedBody, j.anchor, j.connectedAnchor, j.axis, j.frames, j.limits,
                    j.limitSpring, j.friction, j.motor, j.halfAngle, j.twistLimits, j.poseMotor, j.restLength, j.spring,
                    j.axisLimits, j.axisMotors, j.collideConnected, j.breakForce, j.breakTorque);
}

}  // namespace samestep::core
