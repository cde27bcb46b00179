#include "solver/src/dynamics/tension.hpp"

#include "solver/src/dynamics/inertia.hpp"

namespace samestep::solver {

// A pull F on an arm r turns a body back at a frequency w with w² = F r / (m k²), and w h must stay below one.
template <Number R>
void addGeometricStiffness(Problem<R>& problem) {
    problem.stiffened.clear();
    if (problem.joints.empty()) return;
    // For each body, the sum of F h r / m.
    std::vector<R>& pulls = problem.pulls;
    pulls.assign(problem.bodies.size(), 0);
    for (const ActiveJoint<R>& joint : problem.joints) {
        const R impulse =
            min(maxComponent(abs(fromWords(joint.impulses->linear, 24 - joint.impulses->blockExponent))), 10'000);
        const auto add = [&](std::uint32_t body, std::uint32_t other, const Vec3<R>& anchor) {
            if (body == none) return;
            const MassProperties<R>& own = *problem.bodies[body].massProperties;
            R pull = impulse * min(maxComponent(abs(anchor - own.center)), 1000);
            if (other != none && problem.bodies[other].massProperties->mass < own.mass)
                pull *= problem.bodies[other].massProperties->mass / own.mass;
            pulls[body] = min(pulls[body] + pull, 100'000'000);
        };
        add(joint.a, joint.b, joint.spec->anchorA);
        add(joint.b, joint.a, joint.spec->anchorB);
    }

    // The largest component may be little more than half of a length, hence twice.
    const R twiceStep = R(2) / (problem.settings.tickRate * subSteps);
    const auto isTaut = [&](std::size_t body) {
        const R length = timesPowerOfTwo(R(1), problem.bodies[body].massProperties->lengthExponent);
        return wideProduct(pulls[body], twiceStep) > wideProduct(length, length);
    };
    std::size_t count = 0;
    for (std::size_t body = 0; body < pulls.size(); ++body) count += isTaut(body) ? 1 : 0;
    problem.stiffened.reserve(count);
    for (std::size_t body = 0; body < pulls.size() && problem.stiffened.size() < count; ++body) {
        if (!isTaut(body)) continue;
        MassProperties<R>& copy = problem.stiffened.emplace_back(*problem.bodies[body].massProperties);
        raiseRadii(copy, sqrt(wideProduct(pulls[body], twiceStep)));
        problem.bodies[body].massProperties = &copy;
    }
}

template void addGeometricStiffness(Problem<Fixed>&);
template void addGeometricStiffness(Problem<Float>&);

}  // namespace samestep::solver
