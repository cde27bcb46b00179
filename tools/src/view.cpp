// `samestep view`: writes a page that plays a scene or a replay, or compares two replays.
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
        std::vector<viewer::RecordedFrames> recordings;
        JsonWriter notes;
        notes.beginObject();
        InputFile input(options_.scene.file);
        if (options_.second.empty() && !input.isReplay()) {
            const SceneFile file = input.readScene(options_.scene.gltf);
            requireDistinct(file.referencedFiles(), {options_.output});
            recordings.push_back(options_.scene.path.value_or(file.path()) == NumberPath::Fixed ? ofScene<Fixed>(file)
                                                                                                : ofScene<Float>(file));
        } else {
            const Replay first = input.readReplay();
            const std::optional<Replay> second =
                options_.second.empty() ? std::nullopt : std::optional(InputFile(options_.second).readReplay());
            if (second) compare(first, *second, notes);
            recordings.push_back(ofReplay(first, options_.scene.file));
            if (second) recordings.push_back(ofReplay(*second, options_.second));
        }
        notes.key("warnings").beginList();
        for (const std::string& warning : warnings_) notes.value(warning);
        return viewer::pageOf(recordings, notes.endList().endObject().text());
    }

private:
    /// Only the file's name, since the page may be shared and its folders are private.
    static std::string titleOf(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

    void compare(const Replay& first, const Replay& second, JsonWriter& notes) {
        constexpr std::size_t maxDifferences = 12;
        const ReplayComparison found = compareReplays(first, second, maxDifferences);
        notes.key("comparison").beginObject().field("equal", found.equal);
        if (found.tick) notes.field("tick", fullDetailTicks_.emplace_back(*found.tick));
        if (found.stateTick) notes.field("stateTick", fullDetailTicks_.emplace_back(*found.stateTick));
        writeDifferences(notes, found.differences);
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

    /// `advance` takes the world on by one tick.
    template <Number R>
    viewer::RecordedFrames recordFrames(World<R>& world, TickRange range, const std::string& path,
                                        const std::function<void()>& advance) {
        viewer::FrameRecorder<R> recorder(world, range.last - range.first);
        ProgressBar progress("Simulating", range.last - range.first);
        for (Tick tick = range.first;; ++tick, advance()) {
            const auto isNear = [&](Tick whole) { return std::abs(whole - tick) <= 2; };
            recorder.capture(tick, tick == range.first || tick == range.last ||
                                       std::any_of(fullDetailTicks_.begin(), fullDetailTicks_.end(), isNear));
            progress.update(tick - range.first);
            if (tick == range.last) return recorder.finish(titleOf(path));
        }
    }

    template <Number R>
    viewer::RecordedFrames ofScene(const SceneFile& file) {
        const Scene<R> scene(file);
        World<R> world = scene.makeWorld(machine_.options());
        const TickRange range = rangeWithin(0, options_.scene.ticks.value_or(options_.to.value_or(file.ticks())));
        const auto advance = [&] { tickFunctionOf(scene)(world, botInputs(world, options_.scene.bots)); };
        while (world.tick() < range.first) advance();
        return recordFrames(world, range, options_.scene.file, advance);
    }

    template <Number R>
    viewer::RecordedFrames play(const Replay& replay, const std::string& path) {
        const ReplayInfo& info = replay.info();
        const TickRange range = rangeWithin(info.firstTick, info.lastTick);
        World<R> world;
        world.setRunOptions(machine_.options());
        Playback<R> playback(replay, world);
        playback.seek(range.first);
        bool warned = false;
        return recordFrames(world, range, path, [&] {
            playback.step();
            if (!playback.mismatch()) return;
            if (!std::exchange(warned, true)) {
                printWarning(warnings_.emplace_back(titleOf(path) + " does not reproduce from tick " +
                                                    std::to_string(playback.mismatch()->tick) +
                                                    ", so it is shown as recorded only from its next stored state"));
            }
            const auto isHere = [&](const KeyframeInfo& keyframe) {
                return keyframe.tick == playback.tick() && keyframe.unchanged;
            };
            if (std::any_of(info.keyframes.begin(), info.keyframes.end(), isHere)) playback.seek(playback.tick());
        });
    }

    viewer::RecordedFrames ofReplay(const Replay& replay, const std::string& path) {
        warnIfTruncated(path, replay.info());
        return replay.info().path == NumberPath::Fixed ? play<Fixed>(replay, path) : play<Float>(replay, path);
    }

    const Options& options_;
    const Machine machine_;
    std::vector<Tick> fullDetailTicks_;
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
