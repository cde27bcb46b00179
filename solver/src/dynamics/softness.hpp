// A constraint as a damped spring, integrated implicitly: Erin Catto's soft constraints.
#pragma once

#include <samestep/number.hpp>

namespace samestep::solver {

/// With an error C, one solve is  impulse = impulseScale * (impulse - mass * (C' + bias * C / h)).
/// docs/solver.md derives it.
template <Number R>
struct Softness {
    R bias, impulseScale;
};

/// `cycles` is the spring's frequency times the sub-step h, and `damping` a ratio.
template <Number R>
Softness<R> softness(R cycles, Same<R> damping) {
    if (cycles <= 0) return {0, 0};
    const R phase = 2 * pi<R> * cycles, sum = 2 * damping + phase;
    return {phase / sum, phase * sum / (1 + phase * sum)};
}

}  // namespace samestep::solver
