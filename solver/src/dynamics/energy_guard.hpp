// A joint between bodies of very unlike mass can load the lighter so hard that no affordable sub-step follows it. Then
// the island shakes itself apart. So an island that nothing drives is held to the energy that it has been given.
#pragma once

#include "solver/src/dynamics/islands.hpp"

namespace samestep::solver {

/// Holds nothing between ticks but memory.
template <Number R>
class EnergyGuard {
public:
    /// Before the solver, once the efforts have been chosen.
    void begin(const Problem<R>& problem, const Islands& islands);
    /// After it. Scales down the motion of the islands that have gained energy.
    void end(const Problem<R>& problem, const Islands& islands);

private:
    /// Energies and momenta are divided by the mass of the island's heaviest body.
    struct Account {
        bool watched = false, supported = false;
        R heaviest, mass;
        R allowed, kinetic;
        Vec3<R> momentum;
    };
    struct Start {
        std::uint32_t body;
        Vec3<R> position;
    };

    /// Returns whether there are any.
    bool findWatched(const Problem<R>& problem, const Islands& islands);

    std::vector<Account> accounts_;
    std::vector<Start> starts_;
};

}  // namespace samestep::solver
