// Getting a state of a replay that the file does not store.
#pragma once

#include "replay/src/entry.hpp"

namespace samestep::replay {

/// The physics at the end of the step to `tick`, unless this build does not arrive at the recorded hashes. The state
/// names its shapes by their keys in the replay.
inline std::optional<ReplayEntry> reproduce(const Replay& replay, Tick tick) {
    if (replay.info().simulationVersion != simulationVersion) return std::nullopt;
    return onPath(replay.info().path, [&]<Number R>(R) -> std::optional<ReplayEntry> {
        World<R> world;
        Playback<R> playback(replay, world);
        playback.seek(tick);
        if (playback.mismatch() || playback.tick() != tick) return std::nullopt;
        ShapeLibrary shapes;
        return ReplayEntry{
            .kind = Kind::Keyframe, .tick = tick, .hash = world.hash(), .data = world.exportState(&shapes)};
    });
}

}  // namespace samestep::replay
