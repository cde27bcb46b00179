#include "core/src/features/joints/joints.hpp"
#include "solver/src/dynamics/joint_words.hpp"

namespace samestep::core {

namespace {

/// `a * b`, held within the limit of forces.
template <Number R>
R saturated(R a, R b) {
    return clamp(wideProduct(a, b) / R(1), -limits::force, limits::force);
}

/// `tracked` is the solver's angle, which knows the whole turns.
template <Number R>
R valueOf(JointType type, const Transform<R>& relative, R tracked) {
    const Quat<R>& q = relative.rotation;
    switch (type) {
        case JointType::Hinge: {
            const R twist = 2 * atan2(q.x, q.w), turn = 2 * pi<R>;
            return twist + turn * R(floorToInt((tracked - twist) / turn + R(0.5)));
        }
        case JointType::Slider: return relative.position.x;
        case JointType::Cone: return 2 * atan2(length(Vec3<R>{q.y, q.z, 0}), length(Vec3<R>{q.x, q.w, 0}));
        case JointType::Fixed:
        case JointType::Point: return length(toRotationVector(q));
        default: return length(relative.position);
    }
}

}  // namespace

template <Number R>
Transform<R> frameInWorld(const State<R>& state, std::uint32_t body, const Vec3<R>& anchor, const Quad<R>& frame) {
    const Transform<R> local{anchor, fromWords(frame)};
    return body != none ? state.transformOf(body) * local : local;
}

template <Number R>
std::array<Vec3<R>, 2> reactionOf(const Joints<R>& joints, std::uint32_t joint) {
    const State<R>& state = joints.sim.state;
    const auto massPropertiesOf = [&](std::uint32_t body) {
        return body != none && state.bodies[body].motion == Motion::Dynamic ? &state.massProperties[body] : nullptr;
    };
    const R mass =
        solver::reducedMass(massPropertiesOf(joints.records[joint].a), massPropertiesOf(joints.records[joint].b));
    const solver::JointImpulses<R>& impulses = joints.impulses[joint];
    const R rate = state.globals().tickRate * solver::subSteps, radius = timesPowerOfTwo(R(1), impulses.radiusExponent);
    std::array<Vec3<R>, 2> reaction;
    for (int axis = 0; axis < 3; ++axis) {
        reaction[0][axis] =
            saturated(saturated(fromWord(impulses.linear[axis], 24 - impulses.blockExponent), rate), mass);
        reaction[1][axis] =
            saturated(saturated(fromWord(impulses.angular[axis], 24 - impulses.blockExponent), rate * radius), mass);
    }
    return reaction;
}

template <Number R>
JointState<R> stateOfJoint(const Joints<R>& joints, std::uint32_t joint) {
    const State<R>& state = joints.sim.state;
    const JointRecord<R>& record = joints.records[joint];
    const solver::JointSpec<R>& spec = record.spec;
    const Transform<R> a = frameInWorld(state, record.a, spec.anchorA, spec.frameA),
                       b = frameInWorld(state, record.b, spec.anchorB, spec.frameB);
    const Transform<R> relative{rotate(inverse(a.rotation), b.position - a.position), inverse(a.rotation) * b.rotation};
    const auto idOf = [&](std::uint32_t body) { return body != none ? state.idOf(body) : BodyId{}; };
    const std::array<Vec3<R>, 2> reaction = reactionOf(joints, joint);
    return {record.type,
            idOf(record.b),
            idOf(record.a),
            {{spec.anchorB, fromWords(spec.frameB)}, {spec.anchorA, fromWords(spec.frameA)}},
            valueOf(record.type, relative, joints.impulses[joint].angle),
            relative,
            reaction[0],
            reaction[1],
            record.broken != 0};
}

#define SAMESTEP_INSTANTIATE(R)                                                                         \
    template Transform<R> frameInWorld(const State<R>&, std::uint32_t, const Vec3<R>&, const Quad<R>&); \
    template std::array<Vec3<R>, 2> reactionOf(const Joints<R>&, std::uint32_t);                        \
    template JointState<R> stateOfJoint(const Joints<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
