// The members of the public structs, in their stored order. New ones go at the end.
#pragma once

#include <samestep/body.hpp>
#include <samestep/input.hpp>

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
    return std::tie(p.body, p.force);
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

}  // namespace samestep::core
