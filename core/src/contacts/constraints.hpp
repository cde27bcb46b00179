// What the features that give the solver joints have in common.
#pragma once

#include "core/src/contacts/simulation.hpp"
#include "core/src/store/validation.hpp"

namespace samestep::core {

/// `a` and `b` are slots, or `none` for the world. At least one is dynamic, and those that are are awake.
template <Number R>
void addToProblem(Simulation<R>& sim, const solver::JointSpec<R>& spec, const solver::JointRow<R>* rows,
                  solver::JointImpulses<R>& impulses, std::uint32_t a, std::uint32_t b) {
    solver::Problem<R>& problem = sim.problem;
    const auto placeOf = [&](std::uint32_t body) { return body != none ? sim.caches.solverIndices[body] : none; };
    const auto fixedEndOf = [&](std::uint32_t body, const Vec3<R>& anchor) -> solver::FixedEnd<R> {
        if (body == none) return {{anchor}};
        const solver::BodyState<R>& now = sim.state.bodyStates[body];
        const Vec3<R> arm = anchor - sim.state.massProperties[body].center;
        if (sim.caches.bodies[body].awakeIndex != none) return {now, arm};
        return {{now.position + rotate(now.rotation, arm), now.rotation}};
    };
    const solver::ActiveJoint<R> joint{&spec,      rows,       &impulses,
                                       placeOf(a), placeOf(b), static_cast<std::uint32_t>(problem.fixedEnds.size())};
    SAMESTEP_ASSERT(joint.a != none || joint.b != none);
    problem.joints.push_back(joint);
    if (joint.a == none) problem.fixedEnds.push_back(fixedEndOf(a, spec.anchorA));
    if (joint.b == none) problem.fixedEnds.push_back(fixedEndOf(b, spec.anchorB));
}

/// Whether imported impulses are safe to solve with.
template <Number R>
bool isSound(const solver::JointImpulses<R>& impulses) {
    return between(impulses.blockExponent, 0, std::same_as<R, Fixed> ? solver::maxStoredExponent : solver::maxLevel) &&
           between(impulses.radiusExponent, -24, 16) && between(impulses.angle, -1'000'000'000, 1'000'000'000) &&
           std::all_of(impulses.rows.begin(), impulses.rows.end(),
                       [](Word<R> word) { return between(word, -(1 << 30), 1 << 30); });
}

}  // namespace samestep::core
