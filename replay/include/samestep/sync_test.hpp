// Finds a game's own nondeterminism before any network does.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/world.hpp>

#include <functional>
#include <memory>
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
    /// Is asked along with `inputs`.
    std::function<std::vector<TickOrder>(Tick tick)> orders;
};

/// One more copy of the game, as another machine would start it.
template <Number R>
struct GameInstance {
    /// With the game's state registered.
    World<R>& world;
    /// For that world.
    TickFunction<R> logic;
    /// Keeps them alive.
    std::shared_ptr<void> owner;
};

/// The parts of a sync test, in their order.
enum class SyncTrial : std::uint8_t {
    /// Ticks are played again with the same inputs.
    Rollback,
    /// Ticks are played with wrong inputs before the right ones.
    Misprediction,
    /// A new instance imports the state and plays on.
    LateJoin,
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
    /// Where it came out differently.
    SyncTrial trial = SyncTrial::Rollback;

    /// Whether every tick came out the same again.
    bool ok() const { return !firstBadTick; }
};

/// Plays the game as the peers of a match would, and compares them. State that the logic uses but that is not
/// registered stays behind in a rollback and is missing from a late join, so whatever depends on it differs.
template <Number R>
SyncTestResult syncTest(World<R>& world, const Same<TickFunction<R>>& logic, const SyncTestOptions& options = {},
                        const Same<std::function<GameInstance<R>()>>& makeInstance = {});

}  // namespace samestep
