// Finds a game's own nondeterminism before any network does.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/world.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace samestep {

/// How `syncTest` plays.
struct SyncTestOptions {
    /// How many ticks to play.
    Tick ticks = 600;
    /// How far to go back after each.
    Tick rollback = 8;
    /// Is asked once for each tick, in order, while the world is at that tick. If empty, nobody plays.
    std::function<std::vector<Input>(Tick tick)> inputs;
};

/// What `syncTest` found.
struct SyncTestResult {
    /// How many were played.
    Tick ticks = 0;
    /// The world's, after the last tick that was played.
    Hash hash = 0;
    /// The first tick that came out differently when it was played again. The test stops there.
    std::optional<Tick> firstBadTick;
    /// The first run's values against those of the repeat.
    std::vector<Difference> differences;

    /// Whether every tick came out the same again.
    bool ok() const { return !firstBadTick; }
};

/// Plays the game, and after each tick rolls back and plays the last ticks again. State that the logic uses but that
/// is not registered stays behind in the rollback, so whatever depends on it differs.
template <Number R>
SyncTestResult syncTest(World<R>& world, const Same<TickFunction<R>>& logic, const SyncTestOptions& options = {});

}  // namespace samestep
