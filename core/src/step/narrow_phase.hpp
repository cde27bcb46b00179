// Turns the broad phase's candidates into pairs and manifolds of the state.
#pragma once

#include "core/src/caches/broad_phase.hpp"
#include "core/src/state/state.hpp"
#include "solver/src/collision/collide.hpp"

namespace samestep::core {

template <Number R>
struct Simulation;

/// A manifold that takes part in this tick.
template <Number R>
struct Touch {
    std::uint32_t pair, manifold, bodyA, bodyB;
    /// As in `solver::ActiveContact`.
    Word<R> parting;
    /// Whether either body is a conveyor or is kinematic.
    bool mayDrive;
    std::uint8_t count, drop;
};

/// Threads examine runs of candidates. A pair that keeps its slots, as most do, they write at once. What needs slots or
/// frees them is written afterwards, in the candidates' order, so that the slots do not depend on the threads.
template <Number R>
class NarrowPhase {
public:
    /// Appends to `sim.touches`, drops the candidates that are of no further use, and lists the sleepers touched.
    void update(Simulation<R>& sim, std::vector<Candidate>& candidates, std::vector<std::uint32_t>& touchedSleepers);

private:
    /// A candidate that has a pair, or is about to.
    struct Prospect {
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
        std::uint32_t manifoldCount = 0, firstTouch = 0;
    };
    /// A pair that has been written ahead, with its one manifold if it has that.
    struct Rewritten {
        std::uint32_t pair, manifold;
    };
    struct NewManifold {
        solver::Manifold<R> manifold;
        solver::Impulses<R> impulses;
    };
    struct alignas(64) Bench {
        std::vector<Prospect> prospects;
        solver::Collision<R> collision;
        std::array<NewManifold, solver::maxPatches> manifolds;
        std::vector<std::uint32_t> scratch;
    };
    struct alignas(64) Run {
        std::vector<Touch<R>> touches;
        std::vector<Change> changes;
        std::vector<NewManifold> manifolds;
        std::vector<Rewritten> rewritten;
        std::vector<std::uint32_t> sleepers;
        std::uint32_t dropped = 0;
    };

    static void examine(Simulation<R>& sim, std::span<Candidate> candidates, Run& run, Bench& bench);
    /// Returns how many of the candidates are dropped, now or before.
    static std::uint32_t listProspects(const Simulation<R>& sim, std::span<Candidate> candidates,
                                       std::vector<Prospect>& prospects);
    static void prefetchRecords(const Simulation<R>& sim, const Prospect& prospect);
    static void recycle(const Simulation<R>& sim, const Prospect& prospect, Run& run);
    static void collide(Simulation<R>& sim, const Prospect& prospect, Run& run, Bench& bench);
    static bool rewrite(State<R>& state, std::uint32_t pair, const ContactRecord<R>& contact,
                        std::span<const NewManifold> manifolds);
    static void prefetchLists(const Run& run);
    static void prefetchChanged(const State<R>& state, const Run& run);
    static void commit(Simulation<R>& sim, std::span<Candidate> candidates, Run& run,
                       std::vector<std::uint32_t>& touchedSleepers);

    std::vector<Run> runs_;
    /// One for each worker.
    std::vector<Bench> benches_;
};

/// Whether two colliders of different bodies would push each other.
template <Number R>
bool collidersMeet(const Simulation<R>& sim, std::uint32_t first, std::uint32_t second);

/// Frees a pair and its manifolds.
template <Number R>
void endPair(Simulation<R>& sim, std::uint32_t pair);

}  // namespace samestep::core
