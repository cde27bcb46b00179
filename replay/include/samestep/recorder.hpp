// Writing replays.
#pragma once

#include <samestep/world.hpp>

#include <functional>
#include <memory>
#include <string>

namespace samestep {

namespace replay {
class Recording;
class RingBuffer;
}  // namespace replay

/// Takes the next bytes of a replay and makes them last. It throws if it cannot.
using ByteSink = std::function<void(ByteSpan bytes)>;

/// Creates or empties the file at `path`, which is UTF-8. A failure, then or later, is an `Error` that names it.
ByteSink fileSink(const std::string& path);

/// How a replay is written.
struct RecordOptions {
    /// The game's name for its build, so that it can tell whose logic a replay needs.
    std::string buildId;
    /// Zero chooses by the size of the state: every 10 seconds for a small one, and rarer as it grows.
    Tick keyframeInterval = 0;
    /// Leaves out the commands that the game's logic makes. The file is far smaller, but only that logic can play it.
    bool inputsOnly = false;
};

/// Writes what happens to a world, from now on, as a replay. Make it between two ticks, and let it die before the
/// world is moved or destroyed.
///
/// Ticks that a rollback undoes are left out if they are still unconfirmed: those after the last `World::confirm`,
/// up to 10 seconds, or the last half second in a game that never confirms. A deeper rollback, a reset and an import
/// are each stored as a whole state.
class Recorder {
public:
    /// Starts the replay with the world's present state.
    template <Number R>
    Recorder(World<R>& world, ByteSink sink, const RecordOptions& options = {});
    /// Finishes, but cannot report a failure.
    ~Recorder();
    /// Takes over the other's recording.
    Recorder(Recorder&&) noexcept;
    /// Takes over the other's recording.
    Recorder& operator=(Recorder&&) noexcept;

    /// Call it after each run of the tick function. Keyframes are then taken here, where the game's logic can resume,
    /// rather than at the end of the step. Throws if a write has failed, since a step never does.
    void endTick();
    /// Stores the state now, between two ticks.
    void keyframe();
    /// Adds a state that the world had at an earlier tick of its own, such as that of a desync, for `compareReplays`.
    void keepEarlierState(ByteSpan world, ByteSpan game);
    /// Runs `look` unrecorded, as to read an earlier state. It should end by restoring the present.
    void offTheRecord(const std::function<void()>& look);
    /// Writes the rest, confirmed or not, and the last state. Nothing more is recorded.
    void finish();

private:
    std::unique_ptr<replay::Recording> recording_;
};

/// Keeps a world's recent past in memory, for a bug report. It lives by the same rules as a `Recorder`.
class BlackBox {
public:
    /// Keeps at least `seconds` of play. Unless the options space the keyframes, it keeps at most a half more.
    template <Number R>
    BlackBox(World<R>& world, int seconds, const RecordOptions& options = {});
    ~BlackBox();
    /// Takes over the other's recording.
    BlackBox(BlackBox&&) noexcept;
    /// Takes over the other's recording.
    BlackBox& operator=(BlackBox&&) noexcept;

    /// As `Recorder::endTick`.
    void endTick();
    /// Writes a whole replay that ends with the present state, and goes on recording. Call it between two ticks.
    void write(const ByteSink& sink);

private:
    std::unique_ptr<replay::RingBuffer> buffer_;
};

}  // namespace samestep
