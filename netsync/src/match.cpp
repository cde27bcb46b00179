#include <samestep/match.hpp>

#include "netsync/src/event_tracker.hpp"
#include "netsync/src/peer.hpp"
#include "support/hash.hpp"

#include <set>

namespace samestep {
namespace netsync {

/// A world with its logic, its events and its replay.
template <Number R>
class WorldGame final : public Game {
public:
    WorldGame(World<R>& world, TickFunction<R> logic, const PeerOptions& options)
        : world_(world), logic_(std::move(logic)), sink_(options.record), tracker_(options.eventTolerance) {
        if (!logic_) throw Error(ErrorCode::InvalidArgument, "logic", "is empty");
        if (options.eventTolerance < 0) throw Error(ErrorCode::InvalidArgument, "eventTolerance", "is negative");
        if (options.buildId.size() > limits::nameBytes)
            throw Error(ErrorCode::InvalidArgument, "buildId", "is longer than 256 bytes");
        identity_ = {
            simulationVersion, pathOf<R>,      world.settings().tickRate, world.hash(), world.gameState().hash(),
            options.content,   options.buildId};
        world.exportState(&shapes_);
        for (const auto& shape : shapes_) startingShapes_.insert(shape.first);
    }

    const Identity& identity() const override { return identity_; }
    Tick tick() const override { return world_.tick(); }
    int tickRate() const override { return world_.settings().tickRate; }
    Hash hash() const override {
        Bytes game;
        ByteWriter(game).integer(world_.gameState().hash());
        return hashBytes(game.data(), game.size(), world_.hash());
    }

    Bytes decreeOf(std::span<const Ceiling> ceilings) const {
        world_.checkCeilings(ceilings);
        Bytes decree;
        ByteWriter out(decree);
        out.varint(ceilings.size());
        for (const Ceiling& ceiling : ceilings) {
            out.text(ceiling.value);
            out.varint(ceiling.upper);
        }
        if (decree.size() > limits::inputBytes)
            throw Error(ErrorCode::InvalidArgument, "ceilings", "come to more than 512 bytes");
        return decree;
    }

    void obey(ByteSpan decree) {
        try {
            ByteReader in(decree);
            std::vector<Ceiling> ceilings(in.count());
            for (Ceiling& ceiling : ceilings) ceiling = {in.text(), static_cast<std::uint32_t>(in.varint())};
            world_.setCeilings(ceilings);
        } catch (const Error&) {
            // Every peer has the same bytes and the same world, so all pass it over.
        }
    }

    void play(std::span<const Input> inputs, ByteSpan decree) override {
        const Tick before = tick();
        if (!decree.empty()) obey(decree);
        logic_(world_, inputs);
        if (tick() != before + 1)
            throw Error(ErrorCode::InvalidArgument, "a tick function has to call step exactly once");
        tracker_.played(tick(), world_.events());
        recording([](Recorder& recorder) { recorder.endTick(); });
    }
    void save(Snapshot& snapshot) override { world_.save(snapshot); }
    void rollBack(const Snapshot& snapshot) override {
        world_.restore(snapshot);
        tracker_.rolledBack(tick());
    }
    void confirm(Tick tick) override {
        world_.confirm(tick);
        tracker_.confirm(tick);
    }

    SavedState exportState(ShapeLibrary& newShapes) override {
        SavedState state{world_.exportState(&shapes_), world_.gameState().exportState()};
        newShapes = takeNewShapes();
        return state;
    }
    SavedState exportEarlier(const Snapshot& snapshot) override {
        SavedState state;
        const auto look = [&] {
            const Snapshot present = world_.save();
            world_.restore(snapshot);
            ShapeLibrary unneeded;
            state = exportState(unneeded);
            world_.restore(present);
        };
        recorder_ ? recorder_->offTheRecord(look) : look();
        return state;
    }
    void importState(const SavedState& state, const ShapeLibrary& newShapes) override {
        takeNewShapes();
        shapes_.insert(newShapes.begin(), newShapes.end());
        Bytes before;
        world_.gameState().save(before);
        world_.gameState().importState(state.game);
        try {
            world_.importState(state.world, &shapes_);
        } catch (const Error&) {
            world_.gameState().load(before);
            throw;
        }
        takeNewShapes();
    }

    void begin() override {
        try {
            if (sink_) recorder_.emplace(world_, std::move(sink_), RecordOptions{.buildId = identity_.buildId});
        } catch (const Error& error) {
            recordingFailure = error;
        }
    }
    void end() override {
        tracker_.finish();
        recording([](Recorder& recorder) { recorder.finish(); });
    }

    void publishEvents() { events = tracker_.takeReports(); }

    std::vector<MatchEvent<R>> events;
    std::optional<Error> recordingFailure;

private:
    template <class Action>
    void recording(const Action& action) {
        try {
            if (recorder_) action(*recorder_);
        } catch (const Error& error) {
            recordingFailure = error;
            recorder_.reset();
        }
    }

    /// Leaves the library with the shapes of the starting state, which every peer has.
    ShapeLibrary takeNewShapes() {
        ShapeLibrary taken;
        for (auto shape = shapes_.begin(); shape != shapes_.end();) {
            const auto current = shape++;
            if (startingShapes_.count(current->first) == 0) taken.insert(shapes_.extract(current));
        }
        return taken;
    }

    World<R>& world_;
    TickFunction<R> logic_;
    ByteSink sink_;
    EventTracker<R> tracker_;
    Identity identity_;
    ShapeLibrary shapes_;
    std::set<std::uint64_t> startingShapes_;
    std::optional<Recorder> recorder_;
};

}  // namespace netsync

template <Number R>
Match<R> Match<R>::host(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, HostOptions options) {
    Match match;
    match.game_ = std::make_unique<netsync::WorldGame<R>>(world, std::move(logic), peer);
    match.peer_ = netsync::makeHost(*match.game_, std::move(peer), std::move(options));
    return match;
}

template <Number R>
Match<R> Match<R>::join(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, Address host) {
    Match match;
    match.game_ = std::make_unique<netsync::WorldGame<R>>(world, std::move(logic), peer);
    match.peer_ = netsync::makeGuest(*match.game_, std::move(peer), host);
    return match;
}

template <Number R>
Match<R>::~Match() = default;
template <Number R>
Match<R>::Match(Match&&) noexcept = default;
template <Number R>
Match<R>& Match<R>::operator=(Match&&) noexcept = default;

template <Number R>
void Match<R>::update(Transport& transport, Time now) {
    // A flood must not keep the game from its frame.
    constexpr int mostPackets = 4096;
    for (int count = 0; count < mostPackets; ++count) {
        const std::optional<Packet> packet = transport.receive();
        if (!packet) break;
        receive(*packet, now);
    }
    for (const Packet& packet : advance(now)) transport.send(packet);
}

template <Number R>
void Match<R>::receive(const Packet& packet, Time now) {
    peer_->receive(packet, now);
}

template <Number R>
std::vector<Packet> Match<R>::advance(Time now) {
    std::vector<Packet> packets = peer_->advance(now);
    game_->publishEvents();
    return packets;
}

template <Number R>
void Match<R>::setPaused(bool paused) {
    peer_->setPaused(paused);
}
template <Number R>
void Match<R>::setCeilings(std::span<const Ceiling> ceilings) {
    peer_->decree(game_->decreeOf(ceilings));
}
template <Number R>
void Match<R>::reportStepTime(Time time) {
    peer_->reportStepTime(time);
}
template <Number R>
Time Match<R>::slowestStepTime() const {
    return peer_->slowestStepTime();
}
template <Number R>
void Match<R>::leave() {
    peer_->leave();
}
template <Number R>
MatchStatus Match<R>::status() const {
    return peer_->status();
}
template <Number R>
const std::string& Match<R>::reason() const {
    return peer_->reason();
}
template <Number R>
const MatchRules& Match<R>::rules() const {
    return peer_->rules();
}
template <Number R>
Tick Match<R>::confirmedTick() const {
    return peer_->confirmedTick();
}
template <Number R>
std::span<const MatchEvent<R>> Match<R>::events() const {
    return game_->events;
}
template <Number R>
std::span<const SeatChange> Match<R>::seatChanges() const {
    return peer_->seatChanges();
}
template <Number R>
std::span<const Desync> Match<R>::desyncs() const {
    return peer_->desyncs();
}
template <Number R>
MatchStats Match<R>::stats() const {
    return peer_->stats();
}
template <Number R>
const std::optional<Error>& Match<R>::recordingFailure() const {
    return game_->recordingFailure;
}

template class Match<Fixed>;
template class Match<Float>;

}  // namespace samestep
