// The game's state, saved games and replays, as the bindings have them.
#pragma once

#include "bindings/c/src/engine.hpp"

#include <samestep/sync_test.hpp>

namespace samestep::c {

/// State that the game saves and loads itself. Its size may change.
struct StateCallbacks {
    /// The bytes must be the same on every machine.
    std::function<Bytes()> save;
    std::function<void(ByteSpan saved)> load;
    /// Describes the bytes as docs/replay-format.md says, so that they count as fields. It may be empty.
    Bytes layout;
    /// With `layout`: the default of each list's item and optional's value, one after another.
    Bytes itemDefaults;
};

/// Has it saved, restored, hashed and recorded with the world. Add it before the first save or step.
template <Number R>
void addState(World<R>& world, const std::string& name, const StateCallbacks& callbacks);

/// That of the registered state, or zero without any.
template <Number R>
Hash gameHash(const World<R>& world);

/// The world and the registered state, as bytes that any machine can import.
template <Number R>
Bytes exportState(Engine<R>& engine);
/// Replaces both. The game's fields are matched by name.
template <Number R>
FieldChanges importState(Engine<R>& engine, ByteSpan state);
/// Replaces the registered state alone, by what `exportGameState` gave or a replay holds.
template <Number R>
FieldChanges importGameState(World<R>& world, ByteSpan state);

/// Records to a file, or else to memory.
template <Number R>
void startRecording(Engine<R>& engine, const std::optional<std::string>& path = {}, const RecordOptions& options = {});
/// Ends the recording, and gives the bytes of one in memory.
template <Number R>
Bytes finishRecording(Engine<R>& engine);

/// For a world from a replay: goes to the nearest tick that it has. Registered state gets the values that were last
/// stored by then. A `Playback` with the game's logic has them at every tick.
template <Number R>
void seek(Engine<R>& engine, Tick tick);
/// For a world from a replay: simulates the rest, and says whether every hash was the recorded one.
template <Number R>
bool verify(Engine<R>& engine);
/// What the replay that the world is from holds.
template <Number R>
ReplayInfo replayInfo(const Engine<R>& engine);
/// The first that `seek` or `verify` has found.
template <Number R>
std::optional<Mismatch> mismatch(const Engine<R>& engine);

/// Plays the game as the peers of a match would, and compares them. A second instance of the game joins late.
template <Number R>
SyncTestResult syncTest(World<R>& world, const TickFunction<R>& logic, const SyncTestOptions& options = {},
                        World<R>* second = nullptr, const TickFunction<R>& secondLogic = {});

/// Cooked shapes that are kept apart from states and commands.
class ShapeStore : public ShapeLibrary {
public:
    /// An empty one.
    ShapeStore() = default;
    /// A copy.
    explicit ShapeStore(const ShapeLibrary& shapes) : ShapeLibrary(shapes) {}
};

/// An export that is under way. Destroy it before its world.
class StateExport {
public:
    explicit StateExport(StateWriter writer) : writer_(std::move(writer)) {}
    /// The next piece, or nothing after the last. Call it between steps.
    std::optional<Bytes> next();

private:
    StateWriter writer_;
};

/// Exports a snapshot's physics a little at a time, while the world plays on.
template <Number R>
StateExport exportInParts(const World<R>& world, const Snapshot& snapshot);

/// What an observer is told. Each may be left out.
struct WatcherHooks {
    std::function<void(ByteSpan command)> commandApplied;
    std::function<void(BodyId body)> teleported;
    std::function<void(std::span<const Input> inputs)> stepped;
    std::function<void()> tickEnded, restored, replaced;
    std::function<void(Tick tick)> confirmed;
};

/// An observer, which is attached for as long as it lives.
class Watcher {
public:
    explicit Watcher(std::shared_ptr<Observer> attached) : attached_(std::move(attached)) {}
    /// A copy of the shapes that the commands so far have named.
    const ShapeLibrary& shapes() { return attached_->shapes(); }

private:
    std::shared_ptr<Observer> attached_;
};

/// Tells the hooks of every change, until the result is destroyed.
template <Number R>
Watcher attach(World<R>& world, const WatcherHooks& hooks);

}  // namespace samestep::c
