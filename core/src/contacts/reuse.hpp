// After a rollback most of a world does just what it did before. So the narrow phase and the solver keep their results
// for the last few ticks, each under a fingerprint of all that it was computed from, and take one back when they meet
// that fingerprint again. The rest of a step runs as ever. It is a cache: dropping it changes no result.
#pragma once

#include "core/src/contacts/memo.hpp"
#include "core/src/contacts/records.hpp"
#include "core/src/contacts/scenery.hpp"

namespace samestep::core {

template <Number R>
struct Simulation;

template <Number R>
class Reuse {
public:
    /// Of the step that is running or has run last.
    struct Counts {
        std::uint32_t pairs = 0, reusedPairs = 0, islands = 0, reusedIslands = 0;
    };

    /// The world has gone back by this many ticks. Nothing is kept before it first does.
    void rolledBack(Tick ticks);
    /// Drops all results, and keeps none until the next rollback.
    void forget();

    void beginTick(Simulation<R>& sim);
    /// Whether this tick's results are looked up and kept. The rest is only for such a tick.
    bool isOn() const { return now_ != nullptr; }

    // The narrow phase. Threads may call the const members.

    /// Before each round, once the bodies have been placed.
    void noteAwakeBodies(const Simulation<R>& sim);
    /// `slot` is the pair's, or `none` for a new one.
    std::uint64_t keyOf(const Simulation<R>& sim, const PairRecord& pair, std::uint32_t slot) const;
    /// Stands for what a pair would find in the box that it has searched.
    std::uint64_t sceneryOf(const Simulation<R>& sim, const PairRecord& pair, ScenerySearch& scenery) const;
    Memo& pairs() { return now_->pairs; }

    // The solver.

    /// Once the islands have been found: marks those whose results are known.
    void findIslands(Simulation<R>& sim);
    /// After the solver: gives those their results, and keeps the others'.
    void exchangeIslands(Simulation<R>& sim);

    Counts counts;

private:
    struct TickResults {
        Tick tick = -1;
        Memo pairs, islands;
        /// How many results its last play needed.
        Counts counts;
    };
    struct Island {
        Fingerprint inputs;
        std::uint32_t bodies = 0;
        std::size_t resultSize = 0;
        /// Only one of these is not null.
        ResultReader known;
        ResultWriter fresh;
    };

    std::uint64_t stampOf(const Simulation<R>& sim, std::uint32_t collider) const;
    void fingerprintIslands(const Simulation<R>& sim);

    /// By tick, modulo the deepest rollback so far.
    std::vector<TickResults> ring_;
    TickResults* now_ = nullptr;
    int ticksSinceRollback_ = 0;

    /// Stands for the settings and tables that any pair may read.
    std::uint64_t rules_ = 0;
    /// By a body's place in `Caches::awake`.
    std::vector<std::uint64_t> stamps_;
    std::vector<Island> islands_;
    /// By a body's place in the problem: its place among those of its island.
    std::vector<std::uint32_t> ranks_;
};

}  // namespace samestep::core
