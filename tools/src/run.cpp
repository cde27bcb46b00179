// `samestep run`: simulates a scene.
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/interrupt.hpp"
#include "tools/src/json.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/saved_state.hpp"
#include "tools/src/tick_log.hpp"

#include <array>
#include <chrono>

namespace samestep::tools {
namespace {

using Clock = std::chrono::steady_clock;

struct Options {
    SceneFlags scene;
    MachineFlags machine;
    BudgetFlags budget;
    LogFlags log;
    std::string record, loadState, saveState;
    std::optional<Tick> injectDesync;
    bool json = false;
};

void declare(Flags& flags, Options& options) {
    options.scene.declare(flags);
    options.machine.declare(flags);
    options.budget.declare(flags);
    flags.text({"--record", "FILE", "Write a replay"}, options.record);
    options.log.declare(flags);
    flags.text({"--save-state", "FILE", "Write the last state, in a form that any machine can load"},
               options.saveState);
    flags.text({"--load-state", "FILE", "Go on from a saved state, with the scene's commands from its tick"},
               options.loadState);
    flags.number({"--inject-desync", "TICK", "Flip one bit of that tick's state, to try out desync handling"},
                 options.injectDesync);
    declareJson(flags, options.json);
}

class PhaseTimer final : public Profiler {
public:
    void begin(Phase phase) override { spent_[static_cast<std::size_t>(phase)] -= Clock::now().time_since_epoch(); }
    void end(Phase phase) override { spent_[static_cast<std::size_t>(phase)] += Clock::now().time_since_epoch(); }
    Clock::duration spentIn(Phase phase) const { return spent_[static_cast<std::size_t>(phase)]; }

private:
    std::array<Clock::duration, phaseCount> spent_{};
};

double seconds(Clock::duration time) { return std::chrono::duration<double>(time).count(); }

struct Summary {
    NumberPath path = NumberPath::Fixed;
    Tick firstTick = 0, lastTick = 0;
    Hash hash = 0;
    std::uint32_t bodies = 0;
    std::string simd;
    Clock::time_point started = Clock::now(), ready, finished;
    PhaseTimer phases;

    double millisecondsPerTick(Clock::duration total) const {
        return lastTick == firstTick ? 0 : 1000 * seconds(total) / (lastTick - firstTick);
    }
};

template <Number R>
void checkOptions(const World<R>& world, const Options& options, Tick lastTick) {
    if (world.tick() > lastTick) {
        throw Error(ErrorCode::InvalidArgument, options.loadState,
                    "is at tick " + std::to_string(world.tick()) + ", but the run ends at tick " +
                        std::to_string(lastTick) + "; give a later one with --ticks");
    }
    if (options.scene.bots && world.playerCount() == 0) printWarning("--bots does nothing: the scene has no players");
    if (options.injectDesync && (*options.injectDesync < world.tick() || *options.injectDesync > lastTick))
        printWarning("--inject-desync does nothing: the run does not pass that tick");
}

template <Number R>
void simulate(const Options& options, const SceneFile& file, std::optional<StateFile>& state, Summary& summary) {
    const Machine machine(options.machine);
    RunOptions runOptions = machine.options();
    if (options.json) runOptions.profiler = &summary.phases;
    const Scene<R> scene(file);
    World<R> world = scene.makeWorld(runOptions);
    if (state) {
        world = state->load(scene, world, options.scene.file);
        world.setRunOptions(runOptions);
        state.reset();
    }
    checkOptions(world, options, summary.lastTick);

    TickLog log(options.log);
    std::optional<OutputFile> savedState, replay;
    if (!options.saveState.empty()) savedState.emplace(options.saveState, FileKind::State);
    std::optional<Recorder> recorder;
    if (!options.record.empty()) replay.emplace(options.record, FileKind::Replay);
    deferInterrupts();
    if (replay) recorder.emplace(world, sinkInto(*replay));
    if (options.injectDesync) world.injectDesync(*options.injectDesync);
    // Record the first state again, or a desync that was injected into it would not be in the replay.
    if (recorder) recorder->keyframe();

    std::optional<Governor> governor = options.budget.governor();
    bool ceilingsChanged = governor.has_value();
    summary.firstTick = world.tick();
    summary.ready = Clock::now();
    ProgressBar progress("Simulating", summary.lastTick - summary.firstTick);
    while (world.tick() < summary.lastTick && !wasInterrupted()) {
        log.record(world, /*last=*/false, &scene);
        scene.applyCommands(world);
        if (ceilingsChanged) world.setCeilings(governor->ceilings());
        const Clock::time_point start = Clock::now();
        world.step(botInputs(world, options.scene.bots));
        ceilingsChanged =
            options.budget.governed && governor->observe(seconds(Clock::now() - start), world.settings().tickRate);
        if (recorder) recorder->endTick();
        progress.update(world.tick() - summary.firstTick);
    }
    log.record(world, /*last=*/true, &scene);
    summary.hash = world.hash();
    summary.finished = Clock::now();

    log.close();
    if (recorder) recorder->finish();
    if (replay) replay->close();
    if (wasInterrupted())
        printNote("interrupted at tick " + std::to_string(world.tick()) +
                  (savedState ? "; the state was not saved" : ""));
    exitIfInterrupted();
    if (savedState) savedState->replaceWith(world.exportState());
    summary.bodies = world.bodyCount();
    summary.simd = world.simdTarget();
}

void printJson(const Options& options, const Summary& summary) {
    JsonWriter json;
    json.beginObject().field("ticks", summary.lastTick).field("hash", hex(summary.hash));
    json.field("firstTick", summary.firstTick).field("math", nameOf(summary.path)).field("bodies", summary.bodies);
    json.field("simd", summary.simd).field("threads", options.machine.threads);
    json.field("loadSeconds", seconds(summary.ready - summary.started));
    json.field("runSeconds", seconds(summary.finished - summary.ready));
    json.field("msPerTick", summary.millisecondsPerTick(summary.finished - summary.ready));
    json.key("msPerPhase").beginObject();
    for (int index = 0; index < phaseCount; ++index) {
        const auto phase = static_cast<Phase>(index);
        json.field(nameOf(phase), summary.millisecondsPerTick(summary.phases.spentIn(phase)));
    }
    printLine(json.endObject().endObject().text());
}

std::string toThreeDecimals(double value) {
    const std::string text = std::to_string(value + 0.0005);
    return text.substr(0, text.find('.') + 4);
}

void printText(const Options& options, const Summary& summary) {
    const Clock::duration running = summary.finished - summary.ready;
    printLine("Simulated " + counted(summary.lastTick - summary.firstTick, "tick") + " of " + options.scene.file +
              " in " + toThreeDecimals(seconds(running)) + " s (" +
              toThreeDecimals(summary.millisecondsPerTick(running)) + " ms a tick)");
    printLine("  " + counted(summary.bodies, "body", "bodies") + ", " + nameOf(summary.path) + " math, " +
              summary.simd + ", " + counted(options.machine.threads, "thread"));
    printLine("  hash " + hex(summary.hash) + " at tick " + std::to_string(summary.lastTick));
}

Exit run(const Options& options) {
    // A state is read whole and replaced whole, so one file may be both loaded and saved.
    requireDistinct({options.loadState}, {options.log.hashes, options.log.trace, options.record});

    Summary summary;
    const SceneFile file =
        options.scene.load({options.log.hashes, options.log.trace, options.saveState, options.record});
    summary.lastTick = options.scene.ticks.value_or(file.ticks());
    summary.path = file.path();

    std::optional<StateFile> state;
    if (!options.loadState.empty()) summary.path = state.emplace(options.loadState).numberPath();
    summary.path = options.scene.path.value_or(summary.path);

    (summary.path == NumberPath::Fixed ? simulate<Fixed> : simulate<Float>)(options, file, state, summary);
    (options.json ? printJson : printText)(options, summary);
    return Exit::Fine;
}

}  // namespace

void addRunCommand(CommandLine& commandLine) {
    commandLine.add({.name = "run",
                     .summary = "Simulate a scene",
                     .examples = {"samestep run scene.json", "samestep run scene.json --math float --threads 4 --json",
                                  "samestep run scene.json --bots 1 --record match.ssr --hashes hashes.txt",
                                  "samestep run scene.json --trace trace.jsonl --trace-every 10",
                                  "samestep run scene.json --ticks 300 --save-state half.state",
                                  "samestep run scene.json --load-state half.state"}},
                    declare, run);
}

}  // namespace samestep::tools
