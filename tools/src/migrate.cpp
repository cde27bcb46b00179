// `samestep migrate`: records a replay anew under this build's simulation version.
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/shared_flags.hpp"

namespace samestep::tools {
namespace {

struct Options {
    std::string file, output;
    MachineFlags machine;
    bool json = false;
};

void declare(Flags& flags, Options& options) {
    flags.text({.names = "REPLAY", .help = "The replay, of any simulation version", .required = true}, options.file);
    flags.text({"-o,--output", "FILE", "The replay to write", true}, options.output);
    options.machine.declare(flags);
    declareJson(flags, options.json);
}

template <Number R>
Migration migrate(const Options& options, const Replay& replay, Bytes& bytes) {
    const Machine machine(options.machine);
    World<R> world;
    world.setRunOptions(machine.options());
    return migrateReplay(replay, world, sinkInto(bytes), {.buildId = replay.info().buildId});
}

Exit run(const Options& options) {
    requireDistinct({options.file}, {options.output});
    const Replay replay = InputFile(options.file).readReplay();
    const ReplayInfo& old = replay.info();
    OutputFile output(options.output, FileKind::Replay);
    Bytes bytes;
    const Migration done = (old.path == NumberPath::Fixed ? migrate<Fixed> : migrate<Float>)(options, replay, bytes);
    output.replaceWith(bytes);
    const Hash hash = Replay::fromBytes(std::move(bytes)).info().lastHash;

    warnIfTruncated(options.file, old);
    if (old.hasGameState)
        printWarning("the game's own state is left out; the game can keep it by calling migrateReplay");
    if (done.skippedCommands > 0)
        printWarning("left out " + counted(static_cast<std::int64_t>(done.skippedCommands), "command") +
                     " that the new simulation refuses");
    if (options.json) {
        JsonWriter json;
        json.beginObject()
            .field("ticks", done.ticks)
            .field("hash", hex(hash))
            .field("skippedCommands", done.skippedCommands);
        json.field("fromVersion", old.simulationVersion).field("simulationVersion", simulationVersion);
        printLine(json.endObject().text());
    } else {
        printLine("Recorded " + counted(done.ticks, "tick") + " of simulation version " +
                  std::to_string(old.simulationVersion) + " anew under version " + std::to_string(simulationVersion) +
                  " in " + options.output);
    }
    return Exit::Fine;
}

}  // namespace

void addMigrateCommand(CommandLine& commandLine) {
    commandLine.add({.name = "migrate",
                     .summary = "Record a replay of another simulation version anew",
                     .examples = {"samestep migrate old.ssr -o new.ssr"}},
                    declare, run);
}

}  // namespace samestep::tools
