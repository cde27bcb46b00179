// Advances the awake bodies by one tick.
#pragma once

#include "solver/src/dynamics/islands.hpp"
#include "solver/src/kernels/kernels.hpp"
#include "solver/src/workers.hpp"

#include <memory>

namespace samestep::solver {

/// Holds nothing between ticks but memory.
template <Number R>
class Solver {
public:
    Solver();
    ~Solver();
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;

    /// `islands` must have been found for `problem`.
    void solve(const Problem<R>& problem, const Islands& islands, const Kernels<R>& kernels, const Workers& workers);

private:
    class Workspace;
    /// See `planJoint`.
    struct IslandExponents {
        std::uint8_t speed = 0, lever = 0;
    };

    /// One for each worker.
    std::vector<Workspace> workspaces_;
    /// Groups share these, each using only the entries of its own bodies and islands.
    std::vector<std::uint32_t> placeOfBody_;
    std::vector<IslandExponents> exponentsOfIsland_;
};

}  // namespace samestep::solver
