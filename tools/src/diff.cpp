// `samestep diff`: compares two replays, or two hash files.
#include "tools/src/causes.hpp"
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/hash_file.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/shared_flags.hpp"

#include <algorithm>

namespace samestep::tools {
namespace {

struct Options {
    std::string first, second;
    std::size_t fields = 5;
    bool json = false;
};

void declare(Flags& flags, Options& options) {
    flags.text({.names = "A", .help = "A replay or a hash file", .required = true}, options.first);
    flags.text({.names = "B", .help = "Another of the same kind", .required = true}, options.second);
    flags.number({"--fields", "N", "The most differing fields to list (5)"}, options.fields, 1);
    declareJson(flags, options.json);
}

template <class T>
void optionalField(JsonWriter& json, std::string_view name, const std::optional<T>& value) {
    value ? json.field(name, *value) : json.field(name, nullptr);
}

Exit diffHashFiles(const Options& options, InputFile& a, InputFile& b) {
    const auto first = parseHashFile(a.readBytes(), a.path());
    const HashComparison result = compareHashes(first, parseHashFile(b.readBytes(), b.path()));
    if (options.json) {
        JsonWriter json;
        optionalField(json.beginObject().field("equal", !result.tick), "tick", result.tick);
        optionalField(json, "first", result.first ? std::optional(hex(*result.first)) : std::nullopt);
        optionalField(json, "second", result.second ? std::optional(hex(*result.second)) : std::nullopt);
        printLine(json.endObject().text());
    } else if (!result.tick) {
        printLine("Equal: " + counted(static_cast<std::int64_t>(first.size()), "hash", "hashes"));
    } else if (result.first && result.second) {
        printLine("They differ from tick " + std::to_string(*result.tick) + ": " + hex(*result.first) + " against " +
                  hex(*result.second));
    } else {
        printLine("Not equal: " + (result.first ? options.second : options.first) + " lacks tick " +
                  std::to_string(*result.tick) + ". No tick that both have differs");
    }
    return result.tick ? Exit::Mismatch : Exit::Fine;
}

void printJson(const ReplayComparison& result, const ReplayInfo& a, const ReplayInfo& b) {
    std::optional<Tick> tick = result.tick;
    if (!tick && !result.equal)
        tick = a.firstTick != b.firstTick ? std::min(a.firstTick, b.firstTick) : std::min(a.lastTick, b.lastTick) + 1;
    JsonWriter json;
    optionalField(json.beginObject().field("equal", result.equal), "tick", tick);
    json.field("desync", result.tick.has_value()).field("gameState", result.inGameState);
    writeFirstDifference(json, result.differences);
    optionalField(json, "stateTick", result.stateTick);
    writeCauses(json, result);
    writeDifferences(json, result.differences);
    printLine(json.endObject().text());
}

void printText(const ReplayComparison& result, const ReplayInfo& a, const ReplayInfo& b) {
    const auto range = [](const ReplayInfo& info) {
        return std::to_string(info.firstTick) + " to " + std::to_string(info.lastTick);
    };
    if (result.equal) {
        printLine("Equal: ticks " + range(a));
    } else if (!result.tick) {
        printLine("Not equal: one has ticks " + range(a) + " and the other " + range(b) +
                  ". No tick that both have differs");
    } else {
        printLine(std::string(result.inGameState ? "The game's state differs" : "They differ") + " from tick " +
                  std::to_string(*result.tick));
    }
    for (const std::string& line : describeCauses(result)) printLine("  " + line);
    if (!result.tick) return;
    if (!result.stateTick) return printLine("  No state from then on can be had of both, so no field can be named");
    if (result.stateTick != result.tick)
        printLine("  That tick cannot be simulated again, so these are from the keyframe at tick " +
                  std::to_string(*result.stateTick) + ":");
    for (const Difference& difference : result.differences) printLine("  " + tools::describe(difference));
}

Exit diffReplays(const Options& options, InputFile& a, InputFile& b) {
    const Replay first = a.readReplay(), second = b.readReplay();
    const ReplayComparison result = compareReplays(first, second, options.fields);
    warnIfTruncated(options.first, first.info());
    warnIfTruncated(options.second, second.info());
    (options.json ? printJson : printText)(result, first.info(), second.info());
    return result.equal ? Exit::Fine : Exit::Mismatch;
}

Exit run(const Options& options) {
    InputFile a(options.first), b(options.second);
    const bool replays = a.isReplay();
    if (replays == b.isReplay()) return (replays ? diffReplays : diffHashFiles)(options, a, b);
    const std::string &replay = replays ? options.first : options.second,
                      &other = replays ? options.second : options.first;
    throw Error(ErrorCode::InvalidArgument,
                replay + " is a replay and " + other + " is not; verify --hashes makes a hash file of a replay");
}

}  // namespace

void addDiffCommand(CommandLine& commandLine) {
    commandLine.add({.name = "diff",
                     .summary = "Find where two replays, or two hash files, part",
                     .examples = {"samestep diff host.ssr guest.ssr", "samestep diff linux.txt windows.txt --json"}},
                    declare, run);
}

}  // namespace samestep::tools
