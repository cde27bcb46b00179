// The members of the public structs, in their stored order. New ones go at the end. Commands are encoded and put into
// words by these lists, and `Fields` takes whatever has one.
#pragma once

#include <samestep/capability.hpp>
#include <samestep/character.hpp>
#include <samestep/inspect.hpp>
#include <samestep/queries.hpp>
#include <samestep/random.hpp>
#include <samestep/soft.hpp>
#include <samestep/tick.hpp>
#include <samestep/vehicle.hpp>

namespace samestep::core {

/// A visitor that has `named` is given the text of the list too.
decltype(auto) withNames(const auto& visitor, [[maybe_unused]] std::string_view names) {
    if constexpr (requires { visitor.named(names); })
        return visitor.named(names);
    else
        return visitor;
}
/// Visits the listed members.
#define SAMESTEP_LIST(...) withNames(visit, "" #__VA_ARGS__)(__VA_ARGS__)

template <class Tag>
void members(Handle<Tag>& h, const auto& visit) {
    SAMESTEP_LIST(h.index, h.generation);
}
void members(Axes& a, const auto& visit) { SAMESTEP_LIST(a.x, a.y, a.z); }
void members(Filter& f, const auto& visit) { SAMESTEP_LIST(f.layers, f.mask, f.group, f.collides); }
void members(Layers& l, const auto& visit) { SAMESTEP_LIST(l.names, l.matrix); }
void members(Message& m, const auto& visit) { SAMESTEP_LIST(m.when, m.target, m.text, m.onlyTag); }
void members(Plane& /*plane*/, const auto& visit) { SAMESTEP_LIST(); }
template <Number R>
void members(Sphere<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.radius);
}
template <Number R>
void members(Box<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.size);
}
template <Number R>
void members(Capsule<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.radius, s.height);
}
template <Number R>
void members(Cylinder<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.radius, s.height);
}
template <Number R>
void members(MassDef<R>& m, const auto& visit) {
    SAMESTEP_LIST(m.mass, m.centerOfMass, m.inertia);
}
template <Number R>
void members(Instance<R>& i, const auto& visit) {
    SAMESTEP_LIST(i.position, i.rotation, i.scale);
}
template <Number R>
void members(PlayerDef<R>& p, const auto& visit) {
    SAMESTEP_LIST(p.body, p.force, p.speed, p.jumpSpeed);
}
template <Number R>
void members(CharacterDef<R>& c, const auto& visit) {
    SAMESTEP_LIST(c.name, c.tag, c.position, c.radius, c.height, c.crouchHeight, c.maxSlope, c.stepHeight, c.mass,
                  c.maxPushForce, c.gravityFactor, c.filter, c.contactEvents, c.userValue, c.level, c.up,
                  c.followsGravity, c.acceleration, c.braking, c.airAcceleration, c.pushesCharacters,
                  c.lockTranslation);
}
template <Number R>
void members(Material<R>& m, const auto& visit) {
    SAMESTEP_LIST(m.name, m.friction, m.staticFriction, m.restitution, m.rollingResistance, m.density,
                  m.frictionCombine, m.restitutionCombine, m.strength);
}
template <Number R>
void members(MaterialPair<R>& p, const auto& visit) {
    SAMESTEP_LIST(p.first, p.second, p.friction, p.staticFriction, p.restitution, p.rollingResistance);
}
template <Number R>
void members(Collider<R>& c, const auto& visit) {
    SAMESTEP_LIST(c.shape, c.position, c.rotation, c.material, c.filter, c.trigger, c.oneWay, c.messages, c.queryOnly,
                  c.materials);
}
template <Number R>
void members(BodyDef<R>& b, const auto& visit) {
    SAMESTEP_LIST(b.name, b.tag, b.motion, b.position, b.rotation, b.scale, b.velocity, b.angularVelocity, b.colliders,
                  b.mass, b.centerOfMass, b.inertia, b.gravityFactor, b.linearDamping, b.angularDamping, b.lockRotation,
                  b.lockTranslation, b.surfaceVelocity, b.surfaceAngularVelocity, b.startAsleep, b.enabled, b.ccd,
                  b.contactEvents, b.userValue, b.level, b.decidesContacts);
}

template <Number R>
void members(Transform<R>& t, const auto& visit) {
    SAMESTEP_LIST(t.position, t.rotation);
}
template <Number R>
void members(Range<R>& r, const auto& visit) {
    SAMESTEP_LIST(r.lower, r.upper);
}
template <Number R>
void members(Gains<R>& g, const auto& visit) {
    SAMESTEP_LIST(g.stiffness, g.damping, g.perMass);
}
template <Number R>
void members(Spring<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.frequency, s.damping, s.gains);
}
template <Number R>
void members(Motor<R>& m, const auto& visit) {
    SAMESTEP_LIST(m.mode, m.target, m.maxForce, m.spring, m.targetVelocity);
}
template <Number R>
void members(PoseMotor<R>& p, const auto& visit) {
    SAMESTEP_LIST(p.target, p.spring, p.maxTorque);
}
template <Number R>
void members(AxisLimit<R>& a, const auto& visit) {
    SAMESTEP_LIST(a.angular, a.axes, a.range, a.spring);
}
template <Number R>
void members(AxisMotor<R>& a, const auto& visit) {
    SAMESTEP_LIST(a.angular, a.axis, a.motor);
}
template <Number R>
void members(JointFrames<R>& j, const auto& visit) {
    SAMESTEP_LIST(j.onBody, j.onConnected);
}
template <Number R>
void members(JointDef<R>& j, const auto& visit) {
    SAMESTEP_LIST(j.name, j.type, j.body, j.connectedBody, j.anchor, j.connectedAnchor, j.axis, j.frames, j.limits,
                  j.limitSpring, j.friction, j.motor, j.halfAngle, j.twistLimits, j.poseMotor, j.restLength, j.spring,
                  j.axisLimits, j.axisMotors, j.collideConnected, j.breakForce, j.breakTorque);
}

void members(Scope& s, const auto& visit) { SAMESTEP_LIST(s.kind, s.index, s.generation); }
void members(Ceiling& c, const auto& visit) { SAMESTEP_LIST(c.value, c.upper); }
template <Number R>
void members(ValueDef<R>& v, const auto& visit) {
    SAMESTEP_LIST(v.name, v.initial, v.lower, v.upper, v.vector);
}
template <Number R>
void members(CapabilityDef<R>& c, const auto& visit) {
    SAMESTEP_LIST(c.name, c.phase, c.order, c.values, c.requirements, c.cost);
}
template <Number R>
void members(ZoneDef<R>& z, const auto& visit) {
    SAMESTEP_LIST(z.name, z.shape, z.position, z.rotation, z.level);
}
template <Number R>
void members(Explosion<R>& e, const auto& visit) {
    SAMESTEP_LIST(e.position, e.radius, e.impulse, e.shielded);
}
template <Number R>
void members(SpringDef<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.name, s.body, s.connectedBody, s.anchor, s.connectedAnchor, s.restLength, s.stiffness, s.damping);
}
void members(Tie& t, const auto& visit) { SAMESTEP_LIST(t.particle, t.body, t.collide); }
template <Number R>
void members(SoftSettings<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.friction, s.damping, s.wind, s.gravityFactor, s.filter, s.stiffness, s.shearStiffness,
                  s.bendStiffness, s.tearForce, s.viscosity);
}
template <Number R>
void members(RopeDef<R>& r, const auto& visit) {
    SAMESTEP_LIST(r.name, r.points, r.length, r.segments, r.radius, r.mass, r.ties, r.settings, r.level);
}
template <Number R>
void members(ClothDef<R>& c, const auto& visit) {
    SAMESTEP_LIST(c.name, c.position, c.rotation, c.width, c.depth, c.columns, c.rows, c.radius, c.mass, c.ties,
                  c.settings, c.level);
}
template <Number R>
void members(LiquidBlock<R>& l, const auto& visit) {
    SAMESTEP_LIST(l.position, l.size, l.velocity);
}
template <Number R>
void members(LiquidDef<R>& l, const auto& visit) {
    SAMESTEP_LIST(l.name, l.blocks, l.radius, l.density, l.settings, l.level);
}

template <Number R>
void members(HeightfieldEdit<R>& e, const auto& visit) {
    SAMESTEP_LIST(e.column, e.row, e.columns, e.heights, e.materials);
}
template <Number R>
void members(SlipCurve<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.peak, s.slide, s.slidingGrip);
}
template <Number R>
void members(WheelDef<R>& w, const auto& visit) {
    SAMESTEP_LIST(w.position, w.radius, w.travel, w.frequency, w.damping, w.friction, w.mass, w.maxSteer, w.driveTorque,
                  w.brakeTorque, w.handbrakeTorque, w.width, w.forwardSlip, w.sideSlip);
}
template <Number R>
void members(AxleDef<R>& a, const auto& visit) {
    SAMESTEP_LIST(a.left, a.right, a.antiRoll, a.torqueShare, a.lockingTorque);
}
template <Number R>
void members(TorquePoint<R>& p, const auto& visit) {
    SAMESTEP_LIST(p.rpm, p.torque);
}
template <Number R>
void members(EngineDef<R>& e, const auto& visit) {
    SAMESTEP_LIST(e.curve, e.gears, e.reverseGear, e.finalDrive, e.shiftUpRpm, e.shiftDownRpm, e.shiftTime);
}
template <Number R>
void members(VehicleDef<R>& v, const auto& visit) {
    SAMESTEP_LIST(v.name, v.body, v.wheels, v.axles, v.engine, v.forward, v.up, v.ackermann, v.tracked);
}
template <Number R>
void members(DriveInput<R>& d, const auto& visit) {
    SAMESTEP_LIST(d.throttle, d.brake, d.steer, d.handbrake, d.gear);
}

/// What a game's rule has made of a contact, as a replay keeps it.
template <Number R>
struct ContactDecision {
    /// Its place among those that the rule was asked about in the step.
    std::uint32_t contact = 0;
    bool enabled = true;
    R friction, restitution;
    Vec3<R> surfaceVelocity;
};
template <Number R>
void members(ContactDecision<R>& d, const auto& visit) {
    SAMESTEP_LIST(d.contact, d.enabled, d.friction, d.restitution, d.surfaceVelocity);
}

// No command takes these, but a game may keep them.

void members(Random& r, const auto& visit) { SAMESTEP_LIST(r.state); }
void members(Gamepad& g, const auto& visit) { SAMESTEP_LIST(g.axes, g.buttons); }
void members(Party& p, const auto& visit) {
    SAMESTEP_LIST(p.body, p.collider, p.instance, p.userValue, p.identity, p.triangle, p.material);
}
void members(TickOrder& o, const auto& visit) { SAMESTEP_LIST(o.player, o.data); }
void members(RaisedEvent& e, const auto& visit) { SAMESTEP_LIST(e.kind, e.a, e.b, e.data, e.detail, e.identity); }
template <Number R>
void members(Mat3<R>& m, const auto& visit) {
    SAMESTEP_LIST(m.x, m.y, m.z);
}
template <Number R>
void members(Event<R>& e, const auto& visit) {
    SAMESTEP_LIST(e.type, e.a, e.b, e.point, e.normal, e.impulse, e.distance, e.target, e.text, e.joint);
}
template <Number R>
void members(Ray<R>& r, const auto& visit) {
    SAMESTEP_LIST(r.origin, r.direction, r.maxDistance);
}
template <Number R>
void members(PlacedShape<R>& p, const auto& visit) {
    SAMESTEP_LIST(p.shape, p.position, p.rotation);
}
template <Number R>
void members(Ground<R>& g, const auto& visit) {
    SAMESTEP_LIST(g.body, g.collider, g.point, g.normal, g.velocity, g.angularVelocity);
}
template <Number R>
void members(CharacterState<R>& c, const auto& visit) {
    SAMESTEP_LIST(c.position, c.velocity, c.ground, c.crouching, c.up);
}
template <Number R>
void members(JointState<R>& j, const auto& visit) {
    SAMESTEP_LIST(j.type, j.body, j.connectedBody, j.frames, j.value, j.relative, j.force, j.torque, j.broken);
}
template <Number R>
void members(SoftState<R>& s, const auto& visit) {
    SAMESTEP_LIST(s.kind, s.name, s.radius, s.particles, s.columns, s.rows, s.tears, s.asleep, s.settings, s.ties);
}
template <Number R>
void members(ColliderState<R>& c, const auto& visit) {
    SAMESTEP_LIST(c.shape, c.pose, c.lower, c.upper, c.trigger);
}
template <Number R>
void members(ContactPoint<R>& c, const auto& visit) {
    SAMESTEP_LIST(c.a, c.b, c.point, c.normal, c.distance, c.asleep, c.impulse);
}

template <Number R>
void members(WheelState<R>& w, const auto& visit) {
    SAMESTEP_LIST(w.pose, w.grounded, w.ground, w.point, w.normal, w.load, w.compression, w.spin, w.steerAngle,
                  w.forwardSlip, w.sideSlip);
}
template <Number R>
void members(VehicleState<R>& v, const auto& visit) {
    SAMESTEP_LIST(v.wheels, v.input, v.gear, v.rpm);
}

#undef SAMESTEP_LIST

struct AnyMembers {
    void operator()(auto&... /*each*/) const {}
};

template <class T>
concept Listed = requires(T& value) {
    members(value, AnyMembers{});
};

struct AnyValue {
    template <class T>
    operator T() const;  // NOLINT(google-explicit-constructor): it stands for any member
};

template <class T, std::size_t... Index>
constexpr bool takesInitializers(std::index_sequence<Index...> /*each*/) {
    return requires { T{(static_cast<void>(Index), AnyValue{})...}; };
}

/// Whether an aggregate has exactly `Count` members.
template <class T, std::size_t Count>
inline constexpr bool hasMembers = takesInitializers<T>(std::make_index_sequence<Count>{}) &&
                                   !takesInitializers<T>(std::make_index_sequence<Count + 1>{});

}  // namespace samestep::core
