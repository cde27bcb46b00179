// `samestep trim`: cuts a clip out of a replay.
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/shared_flags.hpp"

namespace samestep::tools {
namespace {

struct Options {
    std::string file, output;
    std::optional<Tick> from, to;
    bool salvage = false, json = false;
};

void declare(Flags& flags, Options& options) {
    flags.text({.names = "REPLAY", .help = "The replay to cut from", .required = true}, options.file);
    flags.text({"-o,--output", "FILE", "The clip to write", true}, options.output);
    flags.number({"--from", "TICK", "The clip's first tick (the replay's)"}, options.from);
    flags.number({"--to", "TICK", "The clip's last tick (the replay's)"}, options.to);
    flags.toggle("--salvage", "Use a damaged replay as far as it is sound", options.salvage);
    declareJson(flags, options.json);
}

Exit run(const Options& options) {
    requireDistinct({options.file}, {options.output});
    const Replay replay =
        InputFile(options.file).readReplay(options.salvage ? Replay::Damage::Salvage : Replay::Damage::Refuse);
    const ReplayInfo& info = replay.info();
    OutputFile output(options.output, FileKind::Replay);
    const TickRange wanted{options.from.value_or(info.firstTick), options.to.value_or(info.lastTick)};
    Bytes clip;
    const TickRange got = trimReplay(replay, wanted, sinkInto(clip));
    output.replaceWith(clip);

    warnIfTruncated(options.file, info);
    if (got.first < wanted.first || got.last > wanted.last)
        printWarning(
            "the clip reaches out to a keyframe, since the state at the tick asked for cannot be simulated here");
    if (options.json) {
        JsonWriter json;
        json.beginObject()
            .field("ticks", got.last - got.first)
            .field("firstTick", got.first)
            .field("lastTick", got.last);
        printLine(json.field("bytes", clip.size()).endObject().text());
    } else {
        printLine("Wrote ticks " + std::to_string(got.first) + " to " + std::to_string(got.last) + " to " +
                  options.output + " (" + counted(static_cast<std::int64_t>(clip.size()), "byte") + ")");
    }
    return Exit::Fine;
}

}  // namespace

void addTrimCommand(CommandLine& commandLine) {
    commandLine.add({.name = "trim",
                     .summary = "Cut a clip that stands alone out of a replay",
                     .examples = {"samestep trim match.ssr --from 5400 --to 5700 -o bug.ssr",
                                  "samestep trim damaged.ssr --salvage -o sound.ssr"}},
                    declare, run);
}

}  // namespace samestep::tools
