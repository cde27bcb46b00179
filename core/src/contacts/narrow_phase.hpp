// Turns the broad phase's candidates into pairs and manifolds of the state.
#pragma once

#include "core/src/bodies/broad_phase.hpp"
#include "core/src/bodies/state.hpp"
#include "core/src/contacts/memo.hpp"
#include "core/src/contacts/prediction.hpp"
#include "solver/src/collision/collide.hpp"

namespace samestep::core {

template <Number R>
struct Simulation;

/// A manifold that takes part in this tick.
template <Number R>
struct ActiveManifold {
    std::uint32_t pair, manifold, bodyA, bodyB;
    /// As in `solver::ActiveContact`.
    Word<R> separationChange, separation;
    /// Whether either body is a conveyor or is kinematic.
    bool mayDrive;
    std::uint8_t count;
    std::int8_t impulseExponent;
    /// A place in `Simulation::surfaceVelocities`.
    std::uint32_t surfaceVelocity = none;
};

/// Threads examine runs of candidates. A pair that keeps its slots, as most do, they write at once. What needs slots or
/// frees them is written afterwards, in the candidates' order, so that the slots do not depend on the threads.
template <Number R>
class NarrowPhase {
public:
    /// Appends to `sim.activeManifolds`, drops the candidates that are of no further use, and lists the sleepers
    /// touched.
    void update(Simulation<R>& sim, std::vector<Candidate>& candidates, std::vector<std::uint32_t>& touchedSleepers);

private:
    /// A candidate that has a pair, or is about to.
    struct CandidatePair {
        std::uint32_t candidate, slot;
        /// Empty if the pair has ended.
        PairRecord pair;
        std::uint32_t bodyA, bodyB;
        /// Whether its manifolds will serve again.
        bool recycled;
    };
    struct Change {
        std::uint32_t candidate, slot;
        /// Empty if the pair has ended.
        PairRecord pair;
        ContactRecord<R> contact;
        /// Its manifolds are the next in the run's list.
        std::uint32_t manifoldCount = 0, firstActive = 0;
    };
    /// A pair that has been written ahead, with its one manifold if it has that.
    struct Rewritten {
        std::uint32_t pair, manifold;
    };
    struct NewManifold {
        solver::Manifold<R> manifold;
        solver::Impulses<R> impulses;
    };
    /// What colliding a pair has given. No slot is in it.
    struct Outcome {
        ContactRecord<R> contact;
        std::uint32_t manifoldCount = 0;
        std::array<NewManifold, solver::maxPatches> manifolds;

        /// For a `ResultReader` or a `ResultWriter`.
        void copy(auto& transfer) {
            transfer(contact);
            transfer(manifoldCount);
            for (std::uint32_t i = 0; i < manifoldCount; ++i) transfer(manifolds[i]);
        }
        std::size_t size() const { return sizeof contact + sizeof manifoldCount + manifoldCount * sizeof(NewManifold); }
    };
    struct alignas(64) ThreadScratch {
        std::vector<CandidatePair> candidatePairs;
        solver::Collision<R> collision;
        PredictedManifolds<R> predicted;
        ScenerySearch scenery;
        Outcome outcome;
        /// For `Memo::find`.
        std::uint32_t nextResult = 0;
    };
    struct alignas(64) Run {
        std::vector<ActiveManifold<R>> activeManifolds;
        std::vector<Change> changes;
        std::vector<NewManifold> manifolds;
        std::vector<Rewritten> rewritten;
        std::vector<std::uint32_t> sleepers;
        /// The outcomes that were not known, while `Reuse` is on.
        Memo fresh;
        std::uint32_t dropped = 0, reused = 0;
        /// Whether other threads are at work too.
        bool shared = false;
    };

    static void examine(Simulation<R>& sim, std::span<Candidate> candidates, Run& run, ThreadScratch& threadScratch);
    /// Returns how many of the candidates are dropped, now or before.
    static std::uint32_t listCandidatePairs(const Simulation<R>& sim, std::span<Candidate> candidates,
                                            std::vector<CandidatePair>& candidatePairs);
    static void prefetchRecords(const Simulation<R>& sim, const CandidatePair& candidatePair);
    static void recycle(const Simulation<R>& sim, const CandidatePair& candidatePair, Run& run);
    static void renew(Simulation<R>& sim, const CandidatePair& candidatePair, Run& run, ThreadScratch& threadScratch);
    /// These two fill in the scratch's outcome.
    static void collide(const Simulation<R>& sim, const CandidatePair& candidatePair, ThreadScratch& threadScratch);
    static void recallOrCollide(Simulation<R>& sim, const CandidatePair& candidatePair, Run& run,
                                ThreadScratch& threadScratch);
    static bool rewrite(Simulation<R>& sim, std::uint32_t pair, const Outcome& outcome, Run& run);
    static void prefetchLists(const Run& run);
    static void prefetchChanged(const Simulation<R>& sim, const Run& run);
    static void commit(Simulation<R>& sim, std::span<Candidate> candidates, Run& run,
                       std::vector<std::uint32_t>& touchedSleepers);

    std::vector<Run> runs_;
    /// One for each worker.
    std::vector<ThreadScratch> threadScratch_;
};

/// Whether two colliders of different bodies would push each other.
template <Number R>
bool collidersMeet(const Simulation<R>& sim, std::uint32_t first, std::uint32_t second);

/// Frees a pair and its manifolds.
template <Number R>
void endPair(Simulation<R>& sim, std::uint32_t pair);

}  // namespace samestep::core
