// Bodies with their contacts: all that a feature builds on.
#pragma once

#include "core/src/bodies/body_simulation.hpp"
#include "core/src/contacts/continuous.hpp"
#include "core/src/contacts/meeting.hpp"
#include "core/src/contacts/narrow_phase.hpp"
#include "core/src/contacts/reuse.hpp"
#include "solver/src/dynamics/energy_guard.hpp"
#include "solver/src/dynamics/solver.hpp"
#include "solver/src/dynamics/sub_steps.hpp"

namespace samestep::core {

template <Number R>
class Feature;

template <Number R>
struct Simulation final : BodySimulation<R> {
    explicit Simulation(const solver::Kernels<R>& chosen) : BodySimulation<R>(chosen) {}

    void endPairsOf(std::uint32_t body, std::uint32_t other = none) override;
    void refreshPairsOf(std::uint32_t body) override;
    void endPairsOfCollider(std::uint32_t collider) override;
    void refreshPairsOfCollider(std::uint32_t collider) override;
    void forgetCollider(std::uint32_t collider) override;
    void reviewEventsOf(std::uint32_t body) override;

    /// After a restore or an import, and after the bodies' caches: updates the links.
    void contactsReplaced();
    void rebuildLinks();

    /// In the order in which they take their turns.
    std::vector<Feature<R>*> features;

    Pool<PairRecord> pairs{"pairs", "freePairs", this->store, Rank::Solver};
    /// By a pair's slot.
    Table<ContactRecord<R>> contacts{"contacts", this->store, Rank::Solver};
    Pool<solver::Manifold<R>> manifolds{"manifolds", "freeManifolds", this->store, Rank::Solver};
    /// By a manifold's slot.
    Table<solver::Impulses<R>> impulses{"impulses", this->store, Rank::Solver};
    Pool<Encounter> encounters{"encounters", "freeEncounters", this->store, Rank::Solver};
    Table<Parting> partings{"partings", this->store, Rank::Bookkeeping};
    /// The bodies whose encounters a command may have changed since the last step. One may be listed more than once.
    Table<Slot> disturbed{"disturbedBodies", this->store, Rank::Bookkeeping};

    /// Caches: from colliders to their pairs, and from bodies to their encounters.
    Links pairLinks, encounterLinks;
    Reuse<R> reuse;

    // Each step makes the rest anew, in the memory of the last.

    /// The manifolds of the awake bodies, in the order of `problem.contacts`.
    std::vector<ActiveManifold<R>> activeManifolds;
    /// From the game's contact rule: the pairs of colliders that pass through each other, sorted, and what drags some.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> droppedPairs;
    std::vector<Vec3<R>> surfaceVelocities;
    solver::Problem<R> problem;
    /// The slots of `problem.bodies`.
    std::vector<std::uint32_t> solvedBodies;
    /// The bodies that were awake in the step, in no particular order.
    std::vector<std::uint32_t> movers;
    /// The colliders that triggers and watched contacts have found together.
    std::vector<Meeting<R>> meetings;
    solver::Islands islands;
    std::vector<std::uint8_t> islandFlags;
    solver::SubStepChooser<R> subStepChooser;
    solver::EnergyGuard<R> energyGuard;
    solver::Solver<R> solver;
    NarrowPhase<R> narrowPhase;
    Continuous<R> continuous;

private:
    void relinkPair(std::uint32_t pair);
    void relinkEncounter(std::uint32_t slot);
};

}  // namespace samestep::core
