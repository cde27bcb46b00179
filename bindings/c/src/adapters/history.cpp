#include "bindings/c/src/adapters/history.hpp"

#include "support/bytes.hpp"

namespace samestep::c {
namespace {

/// Starts a world's state that has the game's with it. See docs/state-format.md.
constexpr std::array<std::uint8_t, 4> bothMagic{'S', 'S', 'W', 'G'};

void requireReplay(const std::optional<Replay>& replay) {
    if (!replay) throw Error(ErrorCode::InvalidArgument, "this world was not opened from a replay");
}

void loadStoredState(const Replay& replay, Tick tick, GameState& game) {
    if (game.empty() || !replay.info().hasGameState) return;
    const std::vector<KeyframeInfo>& keyframes = replay.info().keyframes;
    const auto after = std::partition_point(keyframes.begin() + 1, keyframes.end(),
                                            [&](const KeyframeInfo& each) { return each.tick <= tick; });
    ReplayReader reader(replay, static_cast<std::size_t>(after - keyframes.begin() - 1));
    if (const Bytes& stored = reader.next()->gameState; !stored.empty()) game.importState(stored);
}

class CallbackObserver final : public Observer {
public:
    explicit CallbackObserver(WatcherHooks hooks) : hooks_(std::move(hooks)) {}
    ShapeLibrary& shapes() override { return shapes_; }
    void commandApplied(ByteSpan command) override { call(hooks_.commandApplied, command); }
    void teleported(BodyId body) override { call(hooks_.teleported, body); }
    void stepped(std::span<const Input> inputs) override { call(hooks_.stepped, inputs); }
    void tickEnded() override { call(hooks_.tickEnded); }
    void restored() override { call(hooks_.restored); }
    void replaced() override { call(hooks_.replaced); }
    void confirmed(Tick tick) override { call(hooks_.confirmed, tick); }

private:
    static void call(const auto& hook, auto... arguments) {
        if (hook) hook(arguments...);
    }

    WatcherHooks hooks_;
    ShapeLibrary shapes_;
};

}  // namespace

template <Number R>
void addState(World<R>& world, const std::string& name, const StateCallbacks& callbacks) {
    if (!callbacks.save) throw Error(ErrorCode::InvalidArgument, name, "needs both save and load");
    const auto append = [save = callbacks.save](Bytes& out) { ByteWriter(out).raw(save()); };
    world.gameState().addCallbacks(name, {append, callbacks.load, {}, callbacks.layout, callbacks.itemDefaults});
}

template <Number R>
Hash gameHash(const World<R>& world) {
    return world.gameState().hash();
}

template <Number R>
Bytes exportState(Engine<R>& engine) {
    if (engine.world.gameState().empty()) return engine.world.exportState();
    Bytes both(bothMagic.begin(), bothMagic.end());
    ByteWriter(both).block(engine.world.gameState().exportState());
    ByteWriter(both).raw(engine.world.exportState());
    return both;
}

template <Number R>
FieldChanges importState(Engine<R>& engine, ByteSpan state) {
    if (state.size() < bothMagic.size() || !std::equal(bothMagic.begin(), bothMagic.end(), state.begin())) {
        engine.world.importState(state);
        return {};
    }
    ByteReader in(state.subspan(bothMagic.size()));
    GameState& game = engine.world.gameState();
    const ByteSpan stored = in.block();
    Bytes before;
    game.save(before);
    FieldChanges changes = game.empty() ? FieldChanges{} : game.importState(stored);
    try {
        engine.world.importState(in.raw(in.remaining()));
    } catch (const Error&) {
        game.load(before);
        throw;
    }
    return changes;
}

template <Number R>
FieldChanges importGameState(World<R>& world, ByteSpan state) {
    return world.gameState().importState(state);
}

template <Number R>
void startRecording(Engine<R>& engine, const std::optional<std::string>& path, const RecordOptions& options) {
    if (engine.recorder) throw Error(ErrorCode::WrongMoment, "it is being recorded already");
    engine.recorded.clear();
    const ByteSink toMemory = [&bytes = engine.recorded](ByteSpan more) { ByteWriter(bytes).raw(more); };
    engine.recorder.emplace(engine.world, path ? fileSink(*path) : toMemory, options);
}

template <Number R>
Bytes finishRecording(Engine<R>& engine) {
    if (!engine.recorder) throw Error(ErrorCode::WrongMoment, "it is not being recorded");
    std::exchange(engine.recorder, std::nullopt)->finish();
    return std::move(engine.recorded);
}

template <Number R>
void seek(Engine<R>& engine, Tick tick) {
    requireReplay(engine.replay);
    engine.playback->seek(tick);
    loadStoredState(*engine.replay, engine.playback->tick(), engine.world.gameState());
}

template <Number R>
bool verify(Engine<R>& engine) {
    requireReplay(engine.replay);
    const bool holds = engine.playback->verify();
    loadStoredState(*engine.replay, engine.playback->tick(), engine.world.gameState());
    return holds;
}

template <Number R>
ReplayInfo replayInfo(const Engine<R>& engine) {
    requireReplay(engine.replay);
    return engine.replay->info();
}

template <Number R>
std::optional<Mismatch> mismatch(const Engine<R>& engine) {
    requireReplay(engine.replay);
    return engine.playback->mismatch();
}

template <Number R>
SyncTestResult syncTest(World<R>& world, const TickFunction<R>& logic, const SyncTestOptions& options, World<R>* second,
                        const TickFunction<R>& secondLogic) {
    if (second == nullptr) return samestep::syncTest<R>(world, logic, options);
    return samestep::syncTest<R>(world, logic, options, [&] { return GameInstance<R>{*second, secondLogic}; });
}

std::optional<Bytes> StateExport::next() {
    if (!writer_) return std::nullopt;
    Bytes piece;
    if (!writer_(piece)) writer_ = nullptr;
    return piece;
}

template <Number R>
StateExport exportInParts(const World<R>& world, const Snapshot& snapshot) {
    return StateExport(world.exportInParts(snapshot));
}

template <Number R>
Watcher attach(World<R>& world, const WatcherHooks& hooks) {
    const auto detach = [&world](Observer* observer) {
        world.detach(*observer);
        delete observer;
    };
    const std::shared_ptr<Observer> observer(new CallbackObserver(hooks), detach);
    world.attach(*observer);
    return Watcher(observer);
}

#define SAMESTEP_INSTANTIATE(R)                                                                            \
    template void addState(World<R>&, const std::string&, const StateCallbacks&);                          \
    template Hash gameHash(const World<R>&);                                                               \
    template Bytes exportState(Engine<R>&);                                                                \
    template FieldChanges importState(Engine<R>&, ByteSpan);                                               \
    template FieldChanges importGameState(World<R>&, ByteSpan);                                            \
    template void startRecording(Engine<R>&, const std::optional<std::string>&, const RecordOptions&);     \
    template Bytes finishRecording(Engine<R>&);                                                            \
    template void seek(Engine<R>&, Tick);                                                                  \
    template bool verify(Engine<R>&);                                                                      \
    template ReplayInfo replayInfo(const Engine<R>&);                                                      \
    template std::optional<Mismatch> mismatch(const Engine<R>&);                                           \
    template SyncTestResult syncTest(World<R>&, const TickFunction<R>&, const SyncTestOptions&, World<R>*, \
                                     const TickFunction<R>&);                                              \
    template StateExport exportInParts(const World<R>&, const Snapshot&);                                  \
    template Watcher attach(World<R>&, const WatcherHooks&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)
#undef SAMESTEP_INSTANTIATE

}  // namespace samestep::c
