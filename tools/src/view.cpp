// `samestep view`: writes a page that plays a scene or a replay, or compares two replays.
#include "tools/src/causes.hpp"
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/shared_flags.hpp"

#ifdef SAMESTEP_VIEWER
#include "viewer/src/page.hpp"
#endif

namespace samestep::tools {
namespace {

struct Options {
    SceneFlags scene;
    MachineFlags machine;
    std::string second, output;
    std::optional<Tick> from, to;
};

void declare(Flags& flags, Options& options) {
    options.scene.declare(flags, {.names = "FILE", .help = "A scene or a replay", .required = true});
    flags.text({.names = "OTHER", .help = "A second replay, to compare with the first"}, options.second);
    flags.text({"-o,--output", "FILE", "The page to write", true}, options.output);
    flags.number({"--from", "TICK", "The first tick to show; a shorter stretch keeps more detail"}, options.from);
    flags.number({"--to", "TICK", "The last tick to show"}, options.to);
    options.machine.declare(flags);
}

#ifdef SAMESTEP_VIEWER

class PageBuilder {
public:
    explicit PageBuilder(const Options& options) : options_(options), machine_(options.machine) {}

    std::string page() {
        InputFile input(options_.scene.file);
        const Replay first = options_.second.empty() && !input.isReplay() ? recordScene(input) : input.readReplay();
        JsonWriter notes;
        notes.beginObject();
        std::vector<viewer::RecordedFrames> recordings;
        if (options_.second.empty()) {
            recordings.push_back(record(first, options_.scene.file, nullptr));
        } else {
            const Replay second = InputFile(options_.second).readReplay();
            compare(first, second, notes);
            recordings.push_back(record(first, options_.scene.file, nullptr));
            recordings.push_back(record(second, options_.second, &recordings.front()));
        }
        notes.key("warnings").beginList();
        for (const std::string& warning : warnings_) notes.value(warning);
        return viewer::pageOf(recordings, notes.endList().endObject().text());
    }

private:
    /// Only the file's name, since the page may be shared and its folders are private.
    static std::string titleOf(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

    void compare(const Replay& first, const Replay& second, JsonWriter& notes) {
        constexpr std::size_t maxDifferences = 40;
        const ReplayComparison found = compareReplays(first, second, maxDifferences);
        notes.key("comparison").beginObject().field("equal", found.equal).field("gameState", found.inGameState);
        if (found.tick) notes.field("tick", focus_.emplace_back(*found.tick));
        if (found.stateTick) notes.field("stateTick", focus_.emplace_back(*found.stateTick));
        if (found.cause) notes.field("causeTick", found.cause->tick).field("causeBody", found.cause->body);
        notes.key("causes").beginList();
        for (const std::string& line : describeCauses(found)) notes.value(line);
        writeDifferences(notes.endList(), found.differences);
        notes.endObject();
    }

    TickRange rangeWithin(Tick first, Tick last) const {
        const TickRange range{std::max(options_.from.value_or(first), first),
                              std::min(options_.to.value_or(last), last)};
        if (range.first > range.last)
            throw Error(ErrorCode::InvalidArgument, "--from and --to leave nothing of ticks " + std::to_string(first) +
                                                        " to " + std::to_string(last));
        return range;
    }

    Replay recordScene(InputFile& input) const {
        const SceneFile file = input.readScene(options_.scene.gltf);
        requireDistinct(file.referencedFiles(), {options_.output});
        return options_.scene.path.value_or(file.path()) == NumberPath::Fixed ? recordScene<Fixed>(file)
                                                                              : recordScene<Float>(file);
    }

    template <Number R>
    Replay recordScene(const SceneFile& file) const {
        const Scene<R> scene(file);
        World<R> world = scene.makeWorld(machine_.options());
        const TickRange range = rangeWithin(0, options_.scene.ticks.value_or(options_.to.value_or(file.ticks())));
        ProgressBar progress("Simulating", range.last);
        const auto playTo = [&](Tick last) {
            for (; world.tick() < last; progress.update(world.tick()))
                tickFunctionOf(scene)(world, botInputs(world, options_.scene.bots));
        };
        // From a tick earlier, so that the first one shown has its events.
        playTo(range.first - 1);
        Bytes bytes;
        Recorder recorder(world, sinkInto(bytes));
        playTo(range.last);
        recorder.finish();
        return Replay::fromBytes(std::move(bytes));
    }

    void warn(const std::string& warning) { printWarning(warnings_.emplace_back(warning)); }

    viewer::RecordedFrames record(const Replay& replay, const std::string& path,
                                  const viewer::RecordedFrames* partner) {
        const ReplayInfo& info = replay.info();
        if (info.inputsOnly) {
            throw Error(ErrorCode::Incompatible, path,
                        "holds inputs alone, so it cannot be shown; its game can make a full one with expandReplay");
        }
        const std::string title = titleOf(path);
        const TickRange range = rangeWithin(info.firstTick, info.lastTick);
        if (info.truncated) warn(title + " is cut short after tick " + std::to_string(info.lastTick));
        viewer::RecordedFrames frames;
        {
            ProgressBar progress("Recording", range.last - range.first);
            frames = viewer::recordFrames(replay, {title, range, focus_, partner, machine_.options(),
                                                   [&](Tick tick) { progress.update(tick - range.first); }});
        }
        if (info.simulationVersion != simulationVersion) {
            warn(title + " is of simulation version " + std::to_string(info.simulationVersion) +
                 ", so only its hashes, inputs, commands and stored states are known");
        } else if (frames.firstUnknown) {
            warn(title + " does not reproduce from tick " + std::to_string(*frames.firstUnknown) +
                 ", so its states are unknown from there to the next that it stores");
        }
        return frames;
    }

    const Options& options_;
    const Machine machine_;
    std::vector<Tick> focus_;
    std::vector<std::string> warnings_;
};

Exit run(const Options& options) {
    requireDistinct({options.scene.file, options.second}, {options.output});
    OutputFile output(options.output, FileKind::Page);
    const std::string page = PageBuilder(options).page();
    output.replaceWith({reinterpret_cast<const std::uint8_t*>(page.data()), page.size()});
    printLine("Wrote " + options.output + " (" + counted(static_cast<std::int64_t>(page.size()), "byte") + ")");
    return Exit::Fine;
}

#else

Exit run(const Options& /*options*/) {
    throw Error(ErrorCode::InvalidArgument,
                "this program was built without the viewer, which takes Node.js and npm to build");
}

#endif

}  // namespace

void addViewCommand(CommandLine& commandLine) {
    commandLine.add(
        {.name = "view",
         .summary = "Write a page that plays a scene or a replay in a browser",
         .examples = {"samestep view match.ssr -o match.html", "samestep view scene.json --bots 1 -o scene.html",
                      "samestep view host.ssr guest.ssr -o desync.html"}},
        declare, run);
}

}  // namespace samestep::tools
