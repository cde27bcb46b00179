// A world with its logic, its events and its replay, as the protocol sees it.
#pragma once

#include "netsync/src/event_tracker.hpp"
#include "netsync/src/game.hpp"
#include "support/hash.hpp"

namespace samestep::netsync {

template <Number R>
class WorldGame final : public Game {
public:
    WorldGame(World<R>& world, TickFunction<R> logic, const PeerOptions& options)
        : world_(world),
          logic_(std::move(logic)),
          sink_(options.record),
          recordOptions_(options.recordOptions),
          tracker_(options.eventTolerance),
          gameTracker_(options.eventTolerance) {
        if (!logic_) throw Error(ErrorCode::InvalidArgument, "logic", "is empty");
        if (options.eventTolerance < 0) throw Error(ErrorCode::InvalidArgument, "eventTolerance", "is negative");
        if (options.buildId.size() > limits::nameBytes)
            throw Error(ErrorCode::InvalidArgument, "buildId", "is longer than 256 bytes");
        if (recordOptions_.buildId.empty()) recordOptions_.buildId = options.buildId;
        identity_ = {
            simulationVersion, pathOf<R>,      world.settings().tickRate, world.hash(), world.gameState().hash(),
            options.content,   options.buildId};
        world.exportState(&startingShapes_);
    }

    const Identity& identity() const override { return identity_; }
    Tick tick() const override { return world_.tick(); }
    int tickRate() const override { return world_.settings().tickRate; }
    Hash hash() const override {
        Bytes game;
        ByteWriter(game).integer(world_.gameState().hash());
        return hashBytes(game.data(), game.size(), world_.hash());
    }

    Bytes encodeCeilings(std::span<const Ceiling> ceilings) const {
        world_.checkCeilings(ceilings);
        Bytes bytes;
        ByteWriter out(bytes);
        out.varint(ceilings.size());
        for (const Ceiling& ceiling : ceilings) {
            out.text(ceiling.value);
            out.varint(ceiling.upper);
        }
        if (bytes.size() > Control::longestCeilings)
            throw Error(ErrorCode::InvalidArgument, "ceilings", "come to more than 500 bytes");
        return bytes;
    }

    SeatMask play(const TickInput& input, ByteSpan ceilings, const Snapshot& present) override {
        const auto logic = [&](World<R>& world, std::span<const Input> inputs) {
            if (!ceilings.empty()) applyCeilings(ceilings);
            logic_(world, inputs);
        };
        // A game that changes the world between ticks will desync, and is told of it in that way.
        const SeatMask guessesSeen =
            world_.play(logic, input, world_.revision() == savedRevision_ ? present : Snapshot{});
        tracker_.played(tick(), world_.events());
        gameTracker_.played(tick(), world_.takeRaisedEvents());
        recording([](Recorder& recorder) { recorder.endTick(); });
        return guessesSeen;
    }
    void save(Snapshot& snapshot) override {
        world_.save(snapshot);
        savedRevision_ = world_.revision();
    }
    void rollBack(const Snapshot& snapshot) override {
        world_.restore(snapshot);
        savedRevision_ = world_.revision();
        tracker_.rolledBack(tick());
        gameTracker_.rolledBack(tick());
    }
    void confirm(Tick tick) override {
        world_.confirm(tick);
        tracker_.confirm(tick);
        gameTracker_.confirm(tick);
    }

    StateWriter exportInParts(const Snapshot& snapshot, Bytes& game) override {
        game = world_.exportGameState(snapshot);
        return world_.exportInParts(snapshot, &startingShapes_);
    }
    SavedState exportEarlier(const Snapshot& snapshot) override {
        SavedState state;
        for (const StateWriter writer = exportInParts(snapshot, state.game); writer(state.world);) {
        }
        return state;
    }
    void importState(const SavedState& state) override {
        Bytes before;
        world_.gameState().save(before);
        world_.gameState().importState(state.game);
        try {
            world_.importState(state.world, &startingShapes_);
        } catch (const Error&) {
            world_.gameState().load(before);
            throw;
        }
    }
    void keepEvidence(const SavedState& state) override {
        recording([&](Recorder& recorder) { recorder.keepEarlierState(state.world, state.game); });
    }

    void begin() override {
        try {
            if (sink_) recorder_.emplace(world_, std::move(sink_), recordOptions_);
        } catch (const Error& error) {
            recordingFailure = error;
        }
    }
    void end() override {
        tracker_.finish();
        gameTracker_.finish();
        recording([](Recorder& recorder) { recorder.finish(); });
    }

    void publishEvents() {
        events = tracker_.takeReports();
        gameEvents = gameTracker_.takeReports();
    }

    std::vector<MatchEvent<R>> events;
    std::vector<GameEvent> gameEvents;
    std::optional<Error> recordingFailure;

private:
    void applyCeilings(ByteSpan bytes) {
        try {
            ByteReader in(bytes);
            std::vector<Ceiling> ceilings(in.count());
            for (Ceiling& ceiling : ceilings) ceiling = {in.text(), static_cast<std::uint32_t>(in.varint())};
            world_.setCeilings(ceilings);
        } catch (const Error&) {
            // Every peer has the same bytes and the same world, so all pass it over.
        }
    }

    template <class Action>
    void recording(const Action& action) {
        try {
            if (recorder_) action(*recorder_);
        } catch (const Error& error) {
            recordingFailure = error;
            recorder_.reset();
        }
    }

    World<R>& world_;
    TickFunction<R> logic_;
    ByteSink sink_;
    RecordOptions recordOptions_;
    EventTracker<MatchEvent<R>> tracker_;
    EventTracker<GameEvent> gameTracker_;
    Identity identity_;
    /// Every peer has these.
    ShapeLibrary startingShapes_;
    std::uint64_t savedRevision_ = 0;
    std::optional<Recorder> recorder_;
};

}  // namespace samestep::netsync
