// `samestep peer`: plays a scene as a match over UDP.
#include "scene/src/text.hpp"
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/interrupt.hpp"
#include "tools/src/peer_report.hpp"
#include "tools/src/replay_files.hpp"
#include "tools/src/saved_state.hpp"
#include "tools/src/shared_flags.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

namespace samestep::tools {
namespace {

using namespace std::chrono_literals;

struct Options {
    SceneFlags scene;
    MachineFlags machine;
    BudgetFlags budget;
    std::optional<std::uint16_t> port;
    std::string join, bind = "127.0.0.1", secretFile, record, hashes, loadState;
    std::vector<std::uint32_t> seats, openSeats;
    MatchRules rules;
    std::optional<Tick> injectDesync;
    int timeoutSeconds = 5;
    bool spectate = false, repair = false, json = false;
};

void declareSeats(Flags& flags, const Flag& flag, std::vector<std::uint32_t>& seats) {
    flags.custom(flag, "a list of different players from 0 to 15, such as 1 or 2,3", [&seats](const std::string& text) {
        seats.clear();
        for (const char *at = text.data(), *end = at + text.size();; ++at) {
            std::uint32_t seat = 0;
            const auto parsed = std::from_chars(at, end, seat);
            if (parsed.ec != std::errc{} || seat >= limits::players || std::count(seats.begin(), seats.end(), seat) > 0)
                return false;
            seats.push_back(seat);
            at = parsed.ptr;
            if (at == end || *at != ',') return at == end;
        }
    });
}

void declare(Flags& flags, Options& options) {
    constexpr Tick mostTicks = 256;
    constexpr int anHour = 3600;
    options.scene.declare(flags);
    flags.number({"--host", "PORT", "Host the match; port 0 takes any that is free"}, options.port);
    flags.text({"--join", "HOST:PORT", "Join a match, and keep trying until its host is up"}, options.join);
    declareSeats(flags, {"--player", "K[,K...]", "The seats to play (a host's default is 0)"}, options.seats);
    flags.toggle("--spectate", "Take no seat; with --host, be a dedicated server", options.spectate);
    flags.text({"--secret-file", "FILE", "Authenticate every packet with this secret, or else with $SAMESTEP_SECRET"},
               options.secretFile);
    flags.text({"--bind", "ADDRESS[,ADDRESS...]", "Host: where to listen (loopback); 0.0.0.0 is all of IPv4, :: all"},
               options.bind);
    flags.choice({"--mode", "rollback|lockstep", "Host: predict missing input, or wait for it (rollback)"},
                 {"rollback", "lockstep"},
                 [&options](std::size_t choice) { options.rules.mode = static_cast<SyncMode>(choice); });
    flags.number({"--input-delay", "N", "Host: ticks from an input to its effect (2)"}, options.rules.inputDelay, 0,
                 mostTicks);
    flags.number({"--window", "N", "Host: the most ticks to predict (those of 0.6 seconds)"}, options.rules.window, 1,
                 mostTicks);
    flags.number({"--timeout", "SECONDS", "Host: the silence after which a peer is gone (5)"}, options.timeoutSeconds,
                 1, anHour);
    declareSeats(flags, {"--open-seats", "K[,K...]", "Host: start without these players, who may join late"},
                 options.openSeats);
    flags.text({"--load-state", "FILE", "Host: start from a saved state"}, options.loadState);
    flags.toggle("--repair", "Host: after a desync, send the guest this state and play on", options.repair);
    flags.text({"--record", "FILE", "Write a replay of the confirmed ticks"}, options.record);
    flags.text({"--hashes", "FILE", "Write a line \"TICK HASH\" for each confirmed tick"}, options.hashes);
    flags.number({"--inject-desync", "TICK", "Flip one bit of that tick's state, to try out desync handling"},
                 options.injectDesync);
    options.machine.declare(flags);
    options.budget.declare(flags);
    declareJson(flags, options.json);
}

/// Not a flag, since other users of a machine can read command lines.
std::string readSecret(const std::string& file) {
    const char* variable = std::getenv("SAMESTEP_SECRET");
    if (file.empty() && variable == nullptr) return "";
    std::string secret = file.empty() ? variable : scene::decodeText(InputFile(file).readBytes(), file);
    secret.erase(secret.find_last_not_of(" \t\r\n") + 1);
    secret.erase(0, secret.find_first_not_of(" \t\r\n"));
    if (secret.empty())
        throw Error(ErrorCode::InvalidArgument, file.empty() ? "SAMESTEP_SECRET" : file, "holds no secret");
    return secret;
}

/// Writes each tick's hash once that tick is confirmed.
template <Number R>
class ConfirmedHashes final : public Observer {
public:
    ConfirmedHashes(World<R>& world, const std::string& path)
        : world_(world), file_(path, FileKind::Hashes, OldFile::MoveAside) {
        world_.attach(*this);
    }
    ~ConfirmedHashes() override { world_.detach(*this); }
    ConfirmedHashes(const ConfirmedHashes&) = delete;
    ConfirmedHashes& operator=(const ConfirmedHashes&) = delete;

    void write() {
        for (; !pending_.empty() && pending_.begin()->first <= confirmed_; pending_.erase(pending_.begin()))
            file_.write(std::to_string(pending_.begin()->first) + ' ' + hex(pending_.begin()->second) + '\n');
    }
    void close() { file_.close(); }

    void stepped(std::span<const Input> /*inputs*/) override { pending_[world_.tick()] = world_.hash(); }
    void confirmed(Tick tick) override {
        if (confirmed_ < 0) stepped({});
        confirmed_ = std::max(confirmed_, tick);
    }
    void replaced() override {
        pending_.erase(pending_.upper_bound(confirmed_), pending_.end());
        stepped({});
    }
    ShapeLibrary& shapes() override { return shapes_; }
    void commandApplied(ByteSpan /*command*/) override {}
    void restored() override {}

private:
    World<R>& world_;
    OutputFile file_;
    ShapeLibrary shapes_;
    std::map<Tick, Hash> pending_;
    Tick confirmed_ = -1;
};

template <Number R>
HostOptions hostOptions(const Options& options, const SceneFile& file, const Scene<R>& scene, const World<R>& world) {
    HostOptions host{.rules = options.rules, .openSeats = options.openSeats};
    MatchRules& rules = host.rules;
    rules.players = world.playerCount();
    rules.governed = options.budget.governor().has_value();
    rules.lastTick = options.scene.ticks.value_or(file.ticks());
    rules.timeout = std::chrono::seconds(options.timeoutSeconds);
    if (options.repair) host.repair = [](const Desync& /*desync*/) { return true; };
    if (options.loadState.empty()) return host;
    const StateFile state(options.loadState);
    // The match imports the state itself. This checks it, and warns if it is another scene's.
    state.load(scene, world, options.scene.file);
    host.resume = SavedState{Bytes(state.bytes().begin(), state.bytes().end()), {}};
    return host;
}

PeerOptions peerOptions(const Options& options, const SceneFile& file, std::uint32_t players) {
    PeerOptions peer{.seats = options.seats, .content = file.scriptHash(), .secret = readSecret(options.secretFile)};
    if (options.port && !options.spectate && peer.seats.empty()) peer.seats = {0};
    if (players == 0) throw Error(ErrorCode::InvalidArgument, options.scene.file, "the scene has no players");
    for (const std::uint32_t seat : peer.seats) {
        if (seat >= players) {
            throw Error(ErrorCode::InvalidArgument, "--player " + std::to_string(seat),
                        "the scene has only " + counted(players, "player") + ", counting from 0");
        }
    }
    peer.input = [seed = options.scene.bots](std::uint32_t player, Tick tick) {
        return seed ? Gamepad::bot(*seed, player, tick).encode() : Input{};
    };
    return peer;
}

void announce(const Options& options, std::span<const Address> own, bool hasSecret) {
    if (!options.port) return printNote("joining " + options.join);
    const bool local = std::all_of(own.begin(), own.end(), UdpTransport::isLoopback);
    std::string names;
    for (const Address address : own) names += (names.empty() ? "" : " and ") + UdpTransport::nameOf(address);
    printNote("listening on " + names + (local ? " (loopback only; --bind lets other machines in)" : ""));
    if (!local && !hasSecret)
        printWarning("without --secret-file, anyone who can reach this port can take a free seat");
}

template <Number R>
Exit play(const Options& options, const SceneFile& file) {
    const Machine machine(options.machine);
    const Scene<R> scene(file);
    World<R> world = scene.makeWorld(machine.options());
    PeerOptions peer = peerOptions(options, file, world.playerCount());
    const std::vector<Address> host = options.port ? std::vector<Address>() : UdpTransport::resolveAll(options.join);
    // A guest's --bind is the host's address, not its own.
    UdpTransport transport(options.port.value_or(0), options.port ? options.bind : UdpTransport::bindToReach(host));

    // A peer is often started again with the same flags after a crash, and the old files are the evidence of that
    // crash.
    std::optional<OutputFile> replay;
    if (!options.record.empty())
        peer.record = sinkInto(replay.emplace(options.record, FileKind::Replay, OldFile::MoveAside));
    std::optional<ConfirmedHashes<R>> hashes;
    if (!options.hashes.empty()) hashes.emplace(world, options.hashes);
    std::vector<Time> stepTimes;
    const auto timed = [&, logic = tickFunctionOf(scene)](World<R>& own, std::span<const Input> inputs) {
        const auto before = std::chrono::steady_clock::now();
        logic(own, inputs);
        stepTimes.push_back(std::chrono::duration_cast<Time>(std::chrono::steady_clock::now() - before));
    };
    Match<R> match = options.port ? Match<R>::host(world, timed, peer, hostOptions(options, file, scene, world))
                                  : Match<R>::join(world, timed, peer, host);
    std::optional<Governor> governor = options.port ? options.budget.governor() : std::nullopt;
    if (governor) match.setCeilings(governor->ceilings());
    if (options.injectDesync) world.injectDesync(*options.injectDesync);
    announce(options, transport.addresses(), !peer.secret.empty());

    deferInterrupts();
    PeerReport report;
    const auto start = std::chrono::steady_clock::now();
    for (Time shownAt{}; !match.isOver(); transport.wait(1ms)) {
        const auto now = std::chrono::duration_cast<Time>(std::chrono::steady_clock::now() - start);
        if (wasInterrupted()) match.leave();
        match.update(transport, now);
        for (const Time time : std::exchange(stepTimes, {})) {
            match.reportStepTime(time);
            const double slowest = std::chrono::duration<double>(match.slowestStepTime()).count();
            if (governor && options.budget.governed && governor->observe(slowest, world.settings().tickRate))
                match.setCeilings(governor->ceilings());
        }
        if (hashes) hashes->write();
        report.follow(match.status(), match.seatChanges(), match.desyncs());
        if (now - shownAt < 250ms) continue;
        shownAt = now;
        PeerReport::showLive(world.tick(), match.stats());
    }

    if (hashes) hashes->close();
    if (match.recordingFailure()) throw Error(*match.recordingFailure());
    if (replay) replay->close();
    return report.conclude(match.reason(), world.tick(), world.hash(), match.stats(), options.json);
}

Exit run(const Options& options) {
    if (options.port.has_value() == !options.join.empty())
        throw Error(ErrorCode::InvalidArgument, "give one of --host PORT and --join HOST:PORT");
    if (options.spectate ? !options.seats.empty() : options.seats.empty() && !options.port)
        throw Error(ErrorCode::InvalidArgument, "give one of --player K and --spectate");
    requireDistinct({options.secretFile, options.loadState}, {options.record, options.hashes});
    const SceneFile file = options.scene.load({options.record, options.hashes});
    return (options.scene.path.value_or(file.path()) == NumberPath::Fixed ? play<Fixed> : play<Float>)(options, file);
}

}  // namespace

void addPeerCommand(CommandLine& commandLine) {
    commandLine.add(
        {.name = "peer",
         .summary = "Play a scene as a match over UDP, or watch one",
         .examples = {"samestep peer scene.json --host 7000 --player 0 --bots 1 --record host.ssr",
                      "samestep peer scene.json --join 127.0.0.1:7000 --player 1 --bots 1",
                      "samestep peer scene.json --join 127.0.0.1:7000 --spectate",
                      "samestep peer scene.json --host 7000 --spectate --bind 0.0.0.0 --secret-file secret.txt"}},
        declare, run);
}

}  // namespace samestep::tools
