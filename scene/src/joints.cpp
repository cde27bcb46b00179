#include "scene/src/joints.hpp"

#include "scene/src/bodies.hpp"

namespace samestep::scene {
namespace {

template <Number R>
std::optional<Range<R>> readRange(Value value) {
    if (!value) return {};
    std::array<R, 2> bounds;
    std::size_t count = 0;
    for (const Value item : value.tuple(2, "[min, max]")) bounds[count++] = item.number<R>();
    return Range<R>{bounds[0], bounds[1]};
}

template <Number R>
Spring<R> readSpringKeys(Object& keys) {
    Spring<R> spring;
    const Value frequency = keys.find("frequency"), stiffness = keys.find("stiffness"), perMass = keys.find("perMass");
    if (frequency && stiffness) stiffness.fail(R"(a spring has a "frequency" or a "stiffness", not both)");
    if (frequency) spring.frequency = frequency.number<R>();
    if (stiffness)
        spring.gains = {stiffness.number<R>(), 0, perMass && perMass.truth()};
    else if (perMass)
        perMass.fail(R"(this goes with "stiffness")");
    keys.read("damping", spring.gains ? spring.gains->damping : spring.damping);
    return spring;
}

template <Number R>
std::optional<Spring<R>> readSpring(Value value) {
    if (!value) return {};
    Object keys(value);
    const Spring<R> spring = readSpringKeys<R>(keys);
    keys.finish();
    return spring;
}

template <Number R>
Transform<R> readFrame(Value value) {
    Transform<R> frame;
    if (!value) return frame;
    Object keys(value);
    keys.read("position", frame.position);
    keys.read("rotation", frame.rotation);
    keys.finish();
    return frame;
}

template <Number R>
void readPlacement(Object& keys, JointDef<R>& def) {
    keys.read("anchor", def.anchor);
    keys.read("connectedAnchor", def.connectedAnchor);
    keys.read("axis", def.axis);
    if (const Value value = keys.find("frames")) {
        Object frames(value);
        def.frames = {readFrame<R>(frames.find("onBody")), readFrame<R>(frames.find("onConnected"))};
        frames.finish();
    }
}

template <Number R>
void readAxes(Object& keys, JointDef<R>& def) {
    for (const Value value : keys.find("axisLimits").list()) {
        Object limit(value);
        def.axisLimits.push_back({limit.get("angular", false), limit.get<Axes>("axes"),
                                  readRange<R>(limit.find("range")).value_or(Range<R>{}),
                                  readSpring<R>(limit.find("spring"))});
        limit.finish();
    }
    for (const Value value : keys.find("axisMotors").list()) {
        Object motor(value);
        def.axisMotors.push_back(readAxisMotor<R>(motor));
        motor.finish();
    }
}

}  // namespace

template <Number R>
Motor<R> readMotor(Value value) {
    static constexpr auto modes = std::to_array<Choice<MotorMode>>(
        {{"off", MotorMode::Off}, {"velocity", MotorMode::Velocity}, {"position", MotorMode::Position}});
    Motor<R> motor;
    if (!value) return motor;
    Object keys(value);
    motor.mode = keys.require("mode").oneOf(modes);
    keys.read("target", motor.target);
    keys.read("maxForce", motor.maxForce);
    keys.read("targetVelocity", motor.targetVelocity);
    motor.spring = readSpringKeys<R>(keys);
    keys.finish();
    return motor;
}

template <Number R>
AxisMotor<R> readAxisMotor(Object& keys) {
    static constexpr auto axes = std::to_array<Choice<std::uint32_t>>({{"x", 0}, {"y", 1}, {"z", 2}});
    return {keys.get("angular", false), keys.require("axis").oneOf(axes), readMotor<R>(keys.require("motor"))};
}

template <Number R>
std::optional<PoseMotor<R>> readPoseMotor(Value value) {
    if (!value) return {};
    Object keys(value);
    PoseMotor<R> motor;
    keys.read("target", motor.target);
    keys.read("maxTorque", motor.maxTorque);
    motor.spring = readSpringKeys<R>(keys);
    keys.finish();
    return motor;
}

template <Number R>
JointDef<R> readJointSettings(Object& keys) {
    static constexpr auto types = std::to_array<Choice<JointType>>({{"fixed", JointType::Fixed},
                                                                    {"point", JointType::Point},
                                                                    {"distance", JointType::Distance},
                                                                    {"hinge", JointType::Hinge},
                                                                    {"slider", JointType::Slider},
                                                                    {"cone", JointType::Cone},
                                                                    {"spring", JointType::Spring},
                                                                    {"sixDof", JointType::SixDof}});
    JointDef<R> def;
    def.type = keys.require("type").oneOf(types);
    readPlacement(keys, def);
    def.limits = readRange<R>(keys.find("limits"));
    def.limitSpring = readSpring<R>(keys.find("limitSpring"));
    keys.read("friction", def.friction);
    def.motor = readMotor<R>(keys.find("motor"));
    keys.read("halfAngle", def.halfAngle);
    def.twistLimits = readRange<R>(keys.find("twistLimits"));
    def.poseMotor = readPoseMotor<R>(keys.find("poseMotor"));
    keys.read("restLength", def.restLength);
    if (const Value spring = keys.find("spring")) {
        if (def.type != JointType::Spring)
            spring.fail(R"(only a spring joint has this; "limitSpring" makes limits soft)");
        def.spring = readSpring<R>(spring).value_or(def.spring);
    }
    readAxes(keys, def);
    keys.read("collideConnected", def.collideConnected);
    keys.read("breakForce", def.breakForce);
    keys.read("breakTorque", def.breakTorque);
    return def;
}

template <Number R>
JointEntry<R>::JointEntry(Value value, const BodyNames& bodies) : source_(value) {
    Object keys(value);
    def_ = readJointSettings<R>(keys);
    keys.read("name", def_.name);
    body_ = bodies.one(keys.require("body"));
    if (const Value name = keys.find("connectedBody")) connectedBody_ = bodies.one(name);
    keys.finish();
}

template <Number R>
void JointEntry<R>::addTo(World<R>& world, bool required) const {
    JointDef<R> def = def_;
    def.body = world.find(body_.name);
    if (connectedBody_) def.connectedBody = world.find(connectedBody_->name);
    if (!def.body || (connectedBody_ && !def.connectedBody)) {
        if (required)
            source_.member(def.body ? "connectedBody" : "body")
                .fail(R"(this body is spawned later, so its joint needs an "addJoint" command)");
        return;
    }
    source_.blame([&] { world.addJoint(def); });
}

#define SAMESTEP_INSTANTIATE(R)                      \
    template class JointEntry<R>;                    \
    template JointDef<R> readJointSettings(Object&); \
    template Motor<R> readMotor(Value);              \
    template AxisMotor<R> readAxisMotor(Object&);    \
    template std::optional<PoseMotor<R>> readPoseMotor(Value);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::scene
