#include "core/src/features/joints/joints.hpp"

namespace samestep::core {

namespace {

/// Returns how many there are.
template <Number R>
std::uint32_t claimJointRows(const Joints<R>& joints, std::uint32_t first, Ownership& rows) {
    std::uint32_t count = 0;
    solver::Behaviour last = solver::Behaviour::Lock;
    for (std::uint32_t slot = first; slot != none; slot = joints.rows[slot].next, ++count) {
        rows.claim(slot);
        const solver::JointRow<R>& row = joints.rows[slot];
        require(row.measure <= solver::Measure::PoseError && row.axis < 3 &&
                    between(row.behaviour, last, solver::Behaviour::Limit),
                joints.rows, slot, "kind");
        require(isWithin(Vec3<R>{row.lower, row.upper, row.velocity}, limits::position) &&
                    between(row.stiffness, 0, limits::force) && between(row.damping, 0, limits::force),
                joints.rows, slot, "value");
        last = row.behaviour;
    }
    return count;
}

}  // namespace

template <Number R>
void validateJoints(const Joints<R>& joints, Validation<R>& validation) {
    require(joints.impulses.size() == joints.records.size(), joints.records, 0, "count");
    const Ownership slots(joints.records);
    Ownership rows(joints.rows);
    for (std::uint32_t slot = 0; slot < joints.records.size(); ++slot) {
        const JointRecord<R>& joint = joints.records[slot];
        const solver::JointSpec<R>& spec = joint.spec;
        const auto check = [&](bool holds, const char* what) { require(holds, joints.records, slot, what); };
        check((joint.alive == 0) == slots.isFree(slot), "status");
        if (joint.alive == 0) continue;
        const auto isEnd = [&](std::uint32_t body) { return body == none || validation.isAlive(body); };
        check(isEnd(joint.a) && isEnd(joint.b) && joint.a != joint.b, "body");
        check(joint.type <= JointType::SixDof && spec.lockedLinear < 8 && spec.lockedAngular < 8, "type");
        check(isWithin(spec.anchorA, limits::position) && isWithin(spec.anchorB, limits::position) &&
                  isUnit(fromWords(spec.frameA)) && isUnit(fromWords(spec.frameB)),
              "frame");
        validation.claimText(joint.name);
        const std::uint32_t count = claimJointRows(joints, spec.firstRow, rows) + std::popcount(spec.lockedLinear) +
                                    std::popcount(spec.lockedAngular);
        check(count == spec.rowCount && count <= solver::maxJointRows, "rowCount");
        const solver::JointImpulses<R>& impulses = joints.impulses[slot];
        check(between(impulses.blockExponent, 0, std::same_as<R, Fixed> ? solver::maxBlockExponent : 0) &&
                  between(impulses.radiusExponent, -24, 16) && between(impulses.angle, -1'000'000'000, 1'000'000'000),
              "impulse");
        for (const Word<R> word : impulses.rows) check(between(word, -(1 << 30), 1 << 30), "impulse");
    }
    rows.finish();
}

template void validateJoints(const Joints<Fixed>&, Validation<Fixed>&);
template void validateJoints(const Joints<Float>&, Validation<Float>&);

}  // namespace samestep::core
