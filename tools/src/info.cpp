// `samestep info`: describes a replay.
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/shared_flags.hpp"

namespace samestep::tools {
namespace {

struct Options {
    std::string file;
    bool json = false;
};

void declare(Flags& flags, Options& options) {
    flags.text({.names = "REPLAY", .help = "The replay, of any simulation version", .required = true}, options.file);
    declareJson(flags, options.json);
}

void printJson(const Replay& replay) {
    const ReplayInfo& info = replay.info();
    JsonWriter json;
    json.beginObject().field("ticks", info.lastTick - info.firstTick).field("math", nameOf(info.path));
    json.field("truncated", info.truncated).field("formatVersion", info.formatVersion);
    json.field("simulationVersion", info.simulationVersion).field("buildId", info.buildId);
    json.field("firstTick", info.firstTick).field("lastTick", info.lastTick).field("tickRate", info.tickRate);
    json.field("hash", hex(info.lastHash)).field("players", info.players).field("commands", info.commands);
    json.field("shapes", replay.shapes().size()).field("gameState", info.hasGameState).field("bytes", info.bytes);
    json.key("keyframes").beginList();
    for (const KeyframeInfo& keyframe : info.keyframes) json.value(keyframe.tick);
    printLine(json.endList().endObject().text());
}

void printText(const std::string& file, const ReplayInfo& info) {
    const Tick ticks = info.lastTick - info.firstTick;
    printLine(file + ": " + counted(ticks, "tick") + " (" + std::to_string(info.firstTick) + " to " +
              std::to_string(info.lastTick) + ") at " + std::to_string(info.tickRate) + " a second" +
              (info.truncated ? ", cut short" : ""));
    printLine(std::string("  ") + nameOf(info.path) + " math, simulation version " +
              std::to_string(info.simulationVersion) + ", format " + std::to_string(info.formatVersion) +
              (info.buildId.empty() ? "" : ", build " + info.buildId));
    printLine("  " + counted(info.players, "player") + ", " +
              counted(static_cast<std::int64_t>(info.commands), "command") + ", " +
              counted(static_cast<std::int64_t>(info.keyframes.size()), "stored state") +
              (info.hasGameState ? " with the game's own" : ""));
    printLine("  " + counted(static_cast<std::int64_t>(info.bytes), "byte") + ", last hash " + hex(info.lastHash));
}

Exit run(const Options& options) {
    const Replay replay = Replay::open(options.file);
    warnIfTruncated(options.file, replay.info());
    options.json ? printJson(replay) : printText(options.file, replay.info());
    return Exit::Fine;
}

}  // namespace

void addInfoCommand(CommandLine& commandLine) {
    commandLine.add({.name = "info", .summary = "Describe a replay", .examples = {"samestep info match.ssr --json"}},
                    declare, run);
}

}  // namespace samestep::tools
