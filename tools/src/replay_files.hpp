// What the commands that read or write replays share.
#pragma once

#include "tools/src/input_file.hpp"
#include "tools/src/json.hpp"
#include "tools/src/output_file.hpp"

#include <samestep/replay.hpp>
#include <samestep/scene.hpp>

namespace samestep::tools {

/// A scene played as a game. The scene has to outlive the function.
template <Number R>
TickFunction<R> tickFunctionOf(const Scene<R>& scene) {
    return [&scene](World<R>& world, std::span<const Input> inputs) {
        scene.applyCommands(world);
        world.step(inputs);
    };
}

/// Writes through to `file`, which has to outlive the sink.
ByteSink sinkInto(OutputFile& file);
/// Gathers a replay in `bytes`.
ByteSink sinkInto(Bytes& bytes);

/// For a replay that was cut short.
void warnIfTruncated(const std::string& path, const ReplayInfo& info);

/// Such as "box: position.x is 1.5 (0x0000000180000000) against 2 (0x0000000200000000)".
std::string describe(const Difference& difference);
/// Adds `body`, `field`, `record` and both values to the open object, as nulls if there is no difference.
void writeFirstDifference(JsonWriter& json, const std::vector<Difference>& differences);
/// Adds the list `differences`.
void writeDifferences(JsonWriter& json, const std::vector<Difference>& differences);

}  // namespace samestep::tools
