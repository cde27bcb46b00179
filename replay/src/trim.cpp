#include <samestep/replay.hpp>

#include "replay/src/reproduce.hpp"
#include "replay/src/writer.hpp"

#include <algorithm>

namespace samestep {
namespace {

using replay::Kind;

/// The last keyframe that a clip with `tick` in it can start from.
std::size_t keyframeBefore(const ReplayInfo& info, Tick tick) {
    std::size_t best = 0;
    for (std::size_t i = 0; i < info.keyframes.size() && info.keyframes[i].tick <= tick; ++i) {
        const KeyframeInfo& keyframe = info.keyframes[i];
        if (info.hasGameState ? keyframe.betweenTicks : keyframe.tick < tick || keyframe.unchanged) best = i;
    }
    return best;
}

/// The tick of the first keyframe from `tick` on, or else the last tick.
Tick keyframeTickFrom(const ReplayInfo& info, Tick tick) {
    const auto found = std::find_if(info.keyframes.begin(), info.keyframes.end(),
                                    [&](const KeyframeInfo& keyframe) { return keyframe.tick >= tick; });
    return found == info.keyframes.end() ? info.lastTick : found->tick;
}

}  // namespace

TickRange trimReplay(const Replay& replay, TickRange range, const ByteSink& sink) {
    const ReplayInfo& info = replay.info();
    range = replay::clippedTo(info, range);

    // The first and last states are simulated if the file lacks them. The ticks between are copied, faults included.
    const std::size_t keyframe = keyframeBefore(info, range.first);
    std::optional<ReplayEntry> first, last;
    ShapeLibrary shapesAtEnds;
    if (!info.hasGameState && info.keyframes[keyframe].tick < range.first)
        first = replay::reproduce(replay, range.first, shapesAtEnds);
    if (!first) range.first = info.keyframes[keyframe].tick;
    const bool lastIsStored = std::any_of(info.keyframes.begin(), info.keyframes.end(),
                                          [&](const KeyframeInfo& stored) { return stored.tick == range.last; });
    if (!lastIsStored) last = replay::reproduce(replay, range.last, shapesAtEnds);
    if (!last) range.last = keyframeTickFrom(info, range.last);

    replay::Writer writer(sink, info);
    writer.writeShapes(replay.shapes());
    writer.writeShapes(shapesAtEnds);
    ReplayReader reader(replay, keyframe);
    if (first) {
        writer.write(*first);
        while (reader.next()->tick < range.first) {
        }
    }
    // Commands of the last tick are kept only as far as a stored state shows what they did.
    std::vector<ReplayEntry> trailing;
    bool endsWithState = false;
    for (const ReplayEntry* entry = reader.next(); entry != nullptr && entry->tick <= range.last;
         entry = reader.next()) {
        if (entry->tick == range.last && entry->kind == Kind::Command) {
            trailing.push_back(*entry);
            continue;
        }
        for (const ReplayEntry& command : trailing) writer.write(command);
        trailing.clear();
        writer.write(*entry);
        endsWithState = replay::isState(*entry);
    }
    if (last) writer.write(*last);
    for (const Tick tick : info.earlierStates)
        if (const auto state = tick >= range.first && tick <= range.last ? replay.earlierState(tick) : std::nullopt)
            writer.writeEarlierState(*state);
    // A clip that lacks its last state is as incomplete as its source.
    if (last || endsWithState) {
        writer.finish();
    } else {
        writer.flush();
    }
    return range;
}

}  // namespace samestep
