// `samestep synctest`: runs a scene with a rollback at every tick.
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/shared_flags.hpp"

#include <samestep/scene.hpp>
#include <samestep/sync_test.hpp>

namespace samestep::tools {
namespace {

struct Options {
    SceneFlags scene;
    MachineFlags machine;
    Tick rollback = SyncTestOptions{}.rollback;
    bool json = false;
};

void declare(Flags& flags, Options& options) {
    options.scene.declare(flags);
    flags.number({"--rollback", "K", "Ticks to go back at each tick (8)"}, options.rollback);
    options.machine.declare(flags);
    declareJson(flags, options.json);
}

template <Number R>
SyncTestResult test(const Options& options, const SceneFile& file) {
    const Machine machine(options.machine);
    const Scene<R> scene(file);
    World<R> world = scene.makeWorld(machine.options());
    const Tick ticks = options.scene.ticks.value_or(file.ticks());
    ProgressBar progress("Testing", ticks);
    const auto inputs = [&](Tick tick) {
        progress.update(tick);
        return botInputs(world, options.scene.bots);
    };
    return syncTest(world, tickFunctionOf(scene), {.ticks = ticks, .rollback = options.rollback, .inputs = inputs});
}

Exit run(const Options& options) {
    const SceneFile file = options.scene.load();
    const NumberPath path = options.scene.path.value_or(file.path());
    const SyncTestResult result = (path == NumberPath::Fixed ? test<Fixed> : test<Float>)(options, file);
    if (options.json) {
        JsonWriter json;
        json.beginObject().field("ok", result.ok()).field("ticks", result.ticks).field("hash", hex(result.hash));
        json.field("rollback", options.rollback).field("math", nameOf(path)).key("firstBadTick");
        result.ok() ? json.value(nullptr) : json.value(*result.firstBadTick);
        writeFirstDifference(json, result.differences);
        printLine(json.endObject().text());
    } else if (result.ok()) {
        printLine("In sync for " + counted(result.ticks, "tick") + " with a rollback of " +
                  std::to_string(options.rollback) + " at each, hash " + hex(result.hash));
    } else {
        printLine("Tick " + std::to_string(*result.firstBadTick) + " came out differently after a rollback");
        for (const Difference& difference : result.differences) printLine("  " + describe(difference));
    }
    return result.ok() ? Exit::Fine : Exit::Mismatch;
}

}  // namespace

void addSyncTestCommand(CommandLine& commandLine) {
    commandLine.add({.name = "synctest",
                     .summary = "Check that rolling back at every tick changes nothing",
                     .examples = {"samestep synctest scene.json --rollback 8 --bots 1"}},
                    declare, run);
}

}  // namespace samestep::tools
