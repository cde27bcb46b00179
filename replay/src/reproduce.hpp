// Getting a state of a replay that the file does not store.
#pragma once

#include "replay/src/entry.hpp"

namespace samestep::replay {

/// The physics at the end of the step to `tick`, unless this build does not arrive at the recorded hashes. The shapes
/// that the state names are added to `shapes`. The replay may lack some: a step makes shards, and no command has them.
inline std::optional<ReplayEntry> reproduce(const Replay& replay, Tick tick, ShapeLibrary& shapes) {
    if (replay.info().simulationVersion != simulationVersion || replay.info().inputsOnly) return std::nullopt;
    return onPath(replay.info().path, [&]<Number R>(R) -> std::optional<ReplayEntry> {
        World<R> world;
        Playback<R> playback(replay, world);
        playback.seek(tick);
        if (playback.mismatch() || playback.tick() != tick) return std::nullopt;
        return ReplayEntry{
            .kind = Kind::Keyframe, .tick = tick, .hash = world.hash(), .data = world.exportState(&shapes)};
    });
}

/// For a state that is only compared.
inline std::optional<ReplayEntry> reproduce(const Replay& replay, Tick tick) {
    ShapeLibrary unused;
    return reproduce(replay, tick, unused);
}

}  // namespace samestep::replay
