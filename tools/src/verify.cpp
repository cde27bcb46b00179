// `samestep verify`: simulates replays again and checks every tick's hash.
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/interrupt.hpp"
#include "tools/src/junit.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/replay_folders.hpp"
#include "tools/src/tick_log.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>

namespace samestep::tools {
namespace {

namespace fs = std::filesystem;

struct Options {
    std::vector<std::string> paths;
    MachineFlags machine;
    LogFlags log;
    std::uint32_t jobs = 1, shard = 1, shards = 1;
    std::string junit, evidence;
    std::optional<Tick> injectDesync;
    bool json = false;
};

bool parseShard(const std::string& text, Options& options) {
    const char* end = text.data() + text.size();
    const auto first = std::from_chars(text.data(), end, options.shard);
    if (first.ec != std::errc{} || first.ptr == end || *first.ptr != '/') return false;
    const auto second = std::from_chars(first.ptr + 1, end, options.shards);
    return second.ec == std::errc{} && second.ptr == end && options.shard >= 1 && options.shard <= options.shards;
}

void declare(Flags& flags, Options& options) {
    constexpr std::uint32_t mostJobs = 256;
    flags.list({.names = "REPLAY", .help = "Replays, or folders to search for .ssr files", .required = true},
               options.paths);
    flags.number({"--jobs", "N", "Replays to verify at once (1)"}, options.jobs, 1, mostJobs);
    flags.custom({"--shard", "K/N", "Verify only the Kth of N parts, counting from 1"}, "K/N with K from 1 to N",
                 [&options](const std::string& text) { return parseShard(text, options); });
    flags.text({"--junit", "FILE", "Write a JUnit XML report"}, options.junit);
    flags.text({"--evidence", "FOLDER", "For each replay that fails, write what this machine computed, for diff"},
               options.evidence);
    flags.number({"--inject-desync", "TICK", "Flip one bit of that tick's state, to try out a failure"},
                 options.injectDesync);
    options.machine.declare(flags);
    options.log.declare(flags);
    declareJson(flags, options.json);
}

struct Outcome {
    std::string file;
    /// Where its evidence is to go, if anywhere.
    std::string evidence;
    bool hasEvidence = false;
    ReplayInfo info;
    Tick ticks = 0;
    Hash hash = 0;
    std::optional<Mismatch> mismatch;
    std::string error;
    double seconds = 0;

    bool ok() const { return !mismatch && error.empty(); }
    std::string failure() const {
        if (!mismatch) return "";
        return "tick " + std::to_string(mismatch->tick) + " was recorded with hash " + hex(mismatch->recorded) +
               " but simulates to " + hex(mismatch->simulated) + (hasEvidence ? "; the evidence is " + evidence : "");
    }
};

template <Number R>
void keepEvidence(const Replay& replay, World<R>& world, Outcome& outcome) {
    Bytes bytes;
    writeEvidence(replay, *outcome.mismatch, world, sinkInto(bytes));
    std::error_code failure;
    const fs::path folder = fs::path(outcome.evidence).parent_path();
    fs::create_directories(folder, failure);
    if (failure) throw Error(ErrorCode::Io, folder.generic_string(), "cannot be made: " + failure.message());
    OutputFile(outcome.evidence, FileKind::Replay).replaceWith(bytes);
    outcome.hasEvidence = true;
}

template <Number R>
void simulate(const Options& options, const Replay& replay, TickLog& log, bool alone, Outcome& outcome) {
    const ReplayInfo& info = replay.info();
    const Machine machine(options.machine);
    World<R> world;
    world.setRunOptions(machine.options());
    Playback<R> playback(replay, world);
    if (options.injectDesync) {
        // Playback has checked the first state already.
        const Hash before = world.hash();
        world.injectDesync(*options.injectDesync - info.firstTick + world.tick());
        if (world.hash() != before) outcome.mismatch = Mismatch{info.firstTick, false, before, world.hash()};
    }
    std::optional<ProgressBar> progress;
    if (alone) progress.emplace("Verifying", info.lastTick - info.firstTick);
    if (log.isOn()) deferInterrupts();
    // A stored state is checked on the way to the next tick, so evidence of that takes going back.
    Snapshot lastTick;
    do {
        if (playback.mismatch()) outcome.mismatch = playback.mismatch();
        log.record(world, playback.tick() == info.lastTick || outcome.mismatch);
        outcome.ticks = playback.tick() - info.firstTick;
        outcome.hash = world.hash();
        if (progress) progress->update(outcome.ticks);
        if (!outcome.evidence.empty() && !outcome.mismatch) world.save(lastTick);
    } while (!outcome.mismatch && !wasInterrupted() && playback.step());
    log.close();
    if (playback.mismatch()) outcome.mismatch = playback.mismatch();
    if (!outcome.mismatch || outcome.evidence.empty()) return;
    if (world.hash() != outcome.mismatch->simulated && lastTick) world.restore(lastTick);
    keepEvidence(replay, world, outcome);
}

void verifyOne(const Options& options, TickLog& log, bool alone, Outcome& outcome) {
    const auto start = std::chrono::steady_clock::now();
    try {
        const Replay replay = InputFile(outcome.file).readReplay();
        outcome.info = replay.info();
        (replay.info().path == NumberPath::Fixed ? simulate<Fixed> : simulate<Float>)(options, replay, log, alone,
                                                                                      outcome);
    } catch (const Error& error) {
        const bool namesItsFile = error.place() == outcome.file || error.code() == ErrorCode::Io;
        outcome.error = namesItsFile ? error.what() : outcome.file + ": " + error.what();
    } catch (const std::exception& error) {
        outcome.error = outcome.file + ": " + error.what();
    }
    outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void verifyAll(const Options& options, TickLog& log, std::vector<Outcome>& outcomes) {
    std::atomic<std::size_t> next = 0, done = 0;
    ProgressBar progress("Verifying", static_cast<std::int64_t>(outcomes.size()));
    auto work = [&](std::uint32_t part) {
        for (std::size_t i = next++; i < outcomes.size(); i = next++) {
            verifyOne(options, log, outcomes.size() == 1, outcomes[i]);
            ++done;
            if (part == 0 && outcomes.size() > 1) progress.update(static_cast<std::int64_t>(done));
        }
    };
    const auto jobs = static_cast<std::uint32_t>(std::min<std::size_t>(options.jobs, outcomes.size()));
    if (jobs <= 1) return work(0);
    makeThreadPool(jobs)->run(
        {[](void* context, std::uint32_t part) { (*static_cast<decltype(work)*>(context))(part); }, &work}, jobs);
}

void writeVerdict(JsonWriter& json, bool ok, std::int64_t ticks, const std::optional<Mismatch>& mismatch,
                  bool truncated) {
    json.field("ok", ok).field("ticks", ticks).key("firstBadTick");
    mismatch ? json.value(mismatch->tick) : json.value(nullptr);
    json.field("truncated", truncated);
}

void printJson(const std::vector<Outcome>& outcomes) {
    bool ok = true, truncated = false;
    std::int64_t ticks = 0;
    std::optional<Mismatch> mismatch;
    for (const Outcome& outcome : outcomes) {
        ok = ok && outcome.ok();
        truncated = truncated || outcome.info.truncated;
        ticks += outcome.ticks;
        if (!mismatch) mismatch = outcome.mismatch;
    }
    JsonWriter json;
    writeVerdict(json.beginObject(), ok, ticks, mismatch, truncated);
    if (outcomes.size() == 1 && outcomes[0].error.empty()) json.field("hash", hex(outcomes[0].hash));
    json.key("files").beginList();
    for (const Outcome& outcome : outcomes) {
        json.beginObject().field("file", outcome.file);
        writeVerdict(json, outcome.ok(), outcome.ticks, outcome.mismatch, outcome.info.truncated);
        outcome.error.empty() ? json.field("hash", hex(outcome.hash)) : json.field("error", outcome.error);
        if (outcome.hasEvidence) json.field("evidence", outcome.evidence);
        json.endObject();
    }
    printLine(json.endList().endObject().text());
}

void printText(const std::vector<Outcome>& outcomes) {
    std::int64_t passed = 0;
    for (const Outcome& outcome : outcomes) {
        passed += outcome.ok() ? 1 : 0;
        if (outcome.mismatch) printLine("DESYNC " + outcome.file + ": " + outcome.failure());
        if (outcome.ok())
            printLine("ok     " + outcome.file + ": " + counted(outcome.ticks, "tick") + ", hash " + hex(outcome.hash));
    }
    if (outcomes.size() != 1)
        printLine(std::to_string(passed) + " of " + counted(static_cast<std::int64_t>(outcomes.size()), "replay") +
                  " verified");
}

void writeJunit(OutputFile& file, const std::vector<Outcome>& outcomes) {
    std::vector<TestCase> cases;
    for (const Outcome& outcome : outcomes) {
        const std::string note =
            outcome.info.truncated ? "cut short after tick " + std::to_string(outcome.info.lastTick) : "";
        cases.push_back({outcome.file, outcome.seconds, outcome.failure(), outcome.error, note,
                         outcome.hasEvidence ? outcome.evidence : ""});
    }
    const std::string report = junitReport("samestep verify", cases);
    file.replaceWith({reinterpret_cast<const std::uint8_t*>(report.data()), report.size()});
}

Exit run(const Options& options) {
    const std::vector<std::string> files = findReplays(options.paths, options.evidence);
    requireDistinct(files, {options.log.hashes, options.log.trace, options.junit});
    if (files.size() > 1 && !(options.log.hashes.empty() && options.log.trace.empty()))
        throw Error(ErrorCode::InvalidArgument,
                    "--hashes and --trace take one replay, not " + std::to_string(files.size()));
    const std::vector<std::string> evidence = evidencePaths(files, options.evidence);
    for (const std::string& path : evidence)
        requireDistinct({}, {path, options.log.hashes, options.log.trace, options.junit});
    std::optional<OutputFile> junit;
    if (!options.junit.empty()) junit.emplace(options.junit, FileKind::Junit);
    TickLog log(options.log);

    std::vector<Outcome> outcomes;
    for (std::uint64_t i = options.shard - 1; i < files.size(); i += options.shards)
        outcomes.push_back({files[static_cast<std::size_t>(i)], evidence[static_cast<std::size_t>(i)]});
    verifyAll(options, log, outcomes);
    exitIfInterrupted();

    Exit exit = Exit::Fine;
    for (const Outcome& outcome : outcomes) {
        if (outcome.mismatch) exit = std::max(exit, Exit::Mismatch);
        if (outcome.error.empty()) {
            warnIfTruncated(outcome.file, outcome.info);
        } else {
            printError(outcome.error);
            exit = Exit::BadInput;
        }
    }
    (options.json ? printJson : printText)(outcomes);
    if (junit) writeJunit(*junit, outcomes);
    return exit;
}

}  // namespace

void addVerifyCommand(CommandLine& commandLine) {
    commandLine.add({.name = "verify",
                     .summary = "Simulate replays again and check every tick's hash",
                     .examples = {"samestep verify match.ssr", "samestep verify match.ssr --trace trace.jsonl",
                                  "samestep verify replays/ --jobs 8 --shard 2/4 --junit report.xml",
                                  "samestep verify replays/ --evidence evidence/"}},
                    declare, run);
}

}  // namespace samestep::tools
