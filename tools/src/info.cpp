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

/// A capability that is on at the end, with its values as they are for what is in no zone.
struct EnabledCapability {
    std::string name;
    /// The names, and the values as JSON.
    std::vector<std::pair<std::string, std::string>> values;
    std::uint32_t items = 0;
    std::uint64_t nanoseconds = 0;
};

template <Number R>
std::vector<EnabledCapability> capabilitiesOf(const Replay& replay) {
    World<R> world;
    world.importState(ReplayReader(replay, replay.info().keyframes.size() - 1).next()->data, &replay.shapes());
    std::vector<EnabledCapability> all;
    for (const auto& [def, enabled, items] : world.capabilities()) {
        if (!enabled) continue;
        all.push_back({def.name, {}, items, std::uint64_t{items} * def.cost});
        for (const ValueDef<R>& value : def.values) {
            const std::string name = def.name + '.' + value.name;
            JsonWriter json;
            all.back().values.emplace_back(
                value.name, (value.vector ? json.value(world.vector(name)) : json.value(world.value(name))).text());
        }
    }
    return all;
}

std::vector<EnabledCapability> capabilitiesOf(const Replay& replay) {
    try {
        return replay.info().path == NumberPath::Fixed ? capabilitiesOf<Fixed>(replay) : capabilitiesOf<Float>(replay);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::Incompatible) throw;
        printWarning(std::string("its capabilities cannot be listed: ") + error.what());
        return {};
    }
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
    json.field("inputsOnly", info.inputsOnly).key("keyframes").beginList();
    for (const KeyframeInfo& keyframe : info.keyframes) json.value(keyframe.tick);
    json.endList().key("capabilities").beginObject();
    for (const EnabledCapability& capability : capabilitiesOf(replay)) {
        json.key(capability.name)
            .beginObject()
            .field("items", capability.items)
            .field("nanosecondsPerTick", capability.nanoseconds);
        json.key("values").beginObject();
        for (const auto& [name, text] : capability.values) json.key(name).literal(text);
        json.endObject().endObject();
    }
    printLine(json.endObject().endObject().text());
}

void printText(const std::string& file, const Replay& replay) {
    const ReplayInfo& info = replay.info();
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
    if (info.inputsOnly) printLine("  inputs alone: it takes its game's logic to verify or view it");
    for (const EnabledCapability& capability : capabilitiesOf(replay)) {
        std::string line = "  " + capability.name + " is on: ";
        for (const auto& [name, text] : capability.values) line += name + ' ' + text + ", ";
        printLine(line + counted(capability.items, "item") + ", about " +
                  std::to_string(capability.nanoseconds / 1000) + " µs a tick");
    }
}

Exit run(const Options& options) {
    const Replay replay = InputFile(options.file).readReplay();
    warnIfTruncated(options.file, replay.info());
    options.json ? printJson(replay) : printText(options.file, replay);
    return Exit::Fine;
}

}  // namespace

void addInfoCommand(CommandLine& commandLine) {
    commandLine.add({.name = "info", .summary = "Describe a replay", .examples = {"samestep info match.ssr --json"}},
                    declare, run);
}

}  // namespace samestep::tools
