// Reading, playing, comparing and cutting replays.
//
// A replay numbers its ticks from that of its first state, one a step. They equal the world's own unless the world
// was reset or replaced on the way.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/recorder.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace samestep {

namespace replay {
struct Index;
class EntryStream;
template <Number R>
class Driver;
}  // namespace replay

/// The version of the files that this library writes.
inline constexpr std::uint32_t replayFormatVersion = 2;

/// A whole state that a replay holds.
struct KeyframeInfo {
    /// The tick that it is the state of.
    Tick tick = 0;
    /// The state is that of the end of the step, with no change since.
    bool unchanged = false;
    /// The game's tick function can go on from here.
    bool betweenTicks = false;
};

/// What a replay holds, found without simulating.
struct ReplayInfo {
    /// Those of the library that wrote it.
    std::uint32_t formatVersion = 0, simulationVersion = 0;
    /// The one that it was recorded on.
    NumberPath path = NumberPath::Fixed;
    /// At the start.
    int tickRate = 0;
    /// From `RecordOptions`.
    std::string buildId;
    /// The ticks that it covers, both included.
    Tick firstTick = 0, lastTick = 0;
    /// Of the last step or stored state.
    Hash lastHash = 0;
    /// The most inputs in one tick.
    std::uint32_t players = 0;
    /// How many commands it has, and its size.
    std::uint64_t commands = 0, bytes = 0;
    /// Whether the game's registered state was recorded too.
    bool hasGameState = false;
    /// The file ends before its end mark, as after a crash. All that it does hold is sound.
    bool truncated = false;
    /// Every stored state, in order. There is at least one.
    std::vector<KeyframeInfo> keyframes;
    /// From `RecordOptions`. Only the game's logic can play such a replay.
    bool inputsOnly = false;
    /// The ticks for which it has an `earlierState`.
    std::vector<Tick> earlierStates;
};

/// One thing that happened to the recorded world.
struct ReplayEntry {
    /// What an entry is.
    enum class Kind : std::uint8_t {
        /// A change that the game made to the world.
        Command,
        /// One tick, with its inputs.
        Step,
        /// The state that the entries before it lead to.
        Keyframe,
        /// A state that the world was set to.
        Replacement
    };

    /// It decides which of the other members are set.
    Kind kind = Kind::Command;
    /// The tick after this entry.
    Tick tick = 0;
    /// Of a step or a state.
    Hash hash = 0, gameHash = 0;
    /// Of a step.
    std::vector<Input> inputs;
    /// Of a step: the seats that had a player.
    SeatMask taken = allSeats;
    /// Of a step.
    std::vector<TickOrder> orders;
    /// For `World::applyEncoded` or `World::importState`, along with the replay's shapes.
    Bytes data;
    /// For `GameState::importState`.
    Bytes gameState;
    /// For a state: whether the game's tick function can go on from it.
    bool betweenTicks = false;
};

/// A replay of any simulation version. Opening it checks every byte, but only the shapes and an index stay in memory.
/// Copies share the file, so keep them on one thread.
class Replay {
public:
    /// What to do with a damaged file.
    enum class Damage : std::uint8_t {
        /// Throws `BadData`.
        Refuse,
        /// Keeps what comes before the damage.
        Salvage,
    };

    /// `path` is UTF-8.
    static Replay open(const std::string& path, Damage damage = Damage::Refuse);
    /// Opens a replay that is in memory.
    static Replay fromBytes(Bytes bytes, Damage damage = Damage::Refuse);

    /// What it holds.
    const ReplayInfo& info() const;
    /// The cooked shapes that its states and commands name.
    const ShapeLibrary& shapes() const;
    /// What `Recorder::keepEarlierState` was given for that tick, if anything.
    std::optional<ReplayEntry> earlierState(Tick tick) const;

private:
    friend class ReplayReader;
    explicit Replay(std::shared_ptr<const replay::Index> index) : index_(std::move(index)) {}

    std::shared_ptr<const replay::Index> index_;
};

/// Goes through a replay's entries without simulating.
class ReplayReader {
public:
    /// Starts with the state that `info().keyframes[keyframe]` describes.
    explicit ReplayReader(const Replay& replay, std::size_t keyframe = 0);
    ~ReplayReader();
    /// Takes over the other's place in its replay.
    ReplayReader(ReplayReader&&) noexcept;
    /// Takes over the other's place in its replay.
    ReplayReader& operator=(ReplayReader&&) noexcept;

    /// Null at the end. Valid until the next call.
    const ReplayEntry* next();

private:
    std::shared_ptr<const replay::Index> index_;
    std::unique_ptr<replay::EntryStream> stream_;
};

/// A tick at which simulating again gave another hash than the recorded one.
struct Mismatch {
    /// The tick whose hashes differ.
    Tick tick = 0;
    /// The physics agree, and the hashes are those of the game's state.
    bool inGameState = false;
    /// The replay's hash, and the one that came out now.
    Hash recorded = 0, simulated = 0;
};

/// Simulates a replay in a world, whose state it replaces, and checks each tick's hash.
///
/// Without `logic` it applies the recorded commands, which takes none of the game's code. With it, the logic runs on
/// the recorded inputs and makes the commands itself, and the state that the world has registered is checked too. If
/// its fields have changed since the recording, those that both builds have are compared at each keyframe.
template <Number R>
class Playback {
public:
    /// Throws `Incompatible` for another simulation version or number path, and for inputs alone without `logic`.
    Playback(const Replay& replay, World<R>& world, Same<TickFunction<R>> logic = {});
    ~Playback();
    /// Takes over the other's playback.
    Playback(Playback&&) noexcept;
    /// Takes over the other's playback.
    Playback& operator=(Playback&&) noexcept;

    /// Advances one tick. Past the last, it applies what was recorded after the last step and returns false.
    bool step();
    /// Goes to the nearest tick that the replay has, by way of a keyframe.
    void seek(Tick tick);
    /// Steps until the end or a mismatch. Returns whether there was none. Where `verify` is a macro, as in Unreal,
    /// write `(playback.verify)()`.
    bool(verify)();

    /// The replay's tick that the world is at.
    Tick tick() const;
    /// The first since a seek last loaded a keyframe.
    const std::optional<Mismatch>& mismatch() const;

private:
    std::unique_ptr<replay::Driver<R>> driver_;
};

/// What `migrateReplay` did.
struct Migration {
    /// How many it played.
    Tick ticks = 0;
    /// Those that no longer apply, as to a body that the new simulation has already removed.
    std::uint64_t skippedCommands = 0;
};

/// Records a replay of any simulation version anew in `world`, from its start, its inputs, and its commands or else
/// the game's `logic`. Only with `logic` does the game's state carry over.
template <Number R>
Migration migrateReplay(const Replay& replay, World<R>& world, ByteSink sink, const RecordOptions& options = {},
                        Same<TickFunction<R>> logic = {});

/// A stretch of a replay.
struct TickRange {
    /// Both are included.
    Tick first = 0, last = 0;
};

/// Writes a part of a replay as one that stands alone, and returns the ticks that it holds. These reach out to a
/// keyframe where a state cannot be had by simulating: that of the game, of a faulty machine, or of another version.
TickRange trimReplay(const Replay& replay, TickRange range, const ByteSink& sink);

/// Plays a stretch of a replay in `world` with the game's logic, and writes it with all its commands, so that the stock
/// tools can use it. Returns the first mismatch, if there is one: the clip then has what this machine computed.
template <Number R>
std::optional<Mismatch> expandReplay(const Replay& replay, TickRange range, World<R>& world,
                                     Same<TickFunction<R>> logic, ByteSink sink);

/// Where two replays part, and why.
struct ReplayComparison {
    /// An input or a command that the two do not share.
    struct Cause {
        /// Where the two were given different things.
        Tick tick = 0;
        /// Nothing for a command.
        std::optional<std::uint32_t> player;
        /// Inputs in hex, or the kinds of the commands.
        std::string first, second;
        /// The body that the command acts on or that the player moves, named as in a `Difference`, or empty.
        std::string body;
        /// What each command acts on, which need not be a body.
        std::string firstTarget, secondTarget;
        /// Each command's other arguments, as `describeCommand` gives them.
        std::string firstValues, secondValues;
    };

    /// The two have the same ticks, with the same hashes.
    bool equal = true;
    /// The first tick whose hashes differ, among those that both have.
    std::optional<Tick> tick;
    /// The physics still agree at that tick.
    bool inGameState = false;
    /// The command or input that made that tick differ. Those that differ to no effect are passed over.
    std::optional<Cause> cause;
    /// The first input that differs before that tick, or anywhere if no tick does. It may have had no effect, or one on
    /// state that the game has not registered.
    std::optional<Cause> firstInput;
    /// The tick that `differences` come from: `tick` itself, or else the first after it of which both states can be
    /// had. Nothing if there is none.
    std::optional<Tick> stateTick;
    /// The fields that differ at `stateTick`.
    std::vector<Difference> differences;
};

/// Writes a replay of what this machine computed, up to a mismatch that `Playback` found without the game's logic.
/// `world` is in the state that had the wrong hash, or else at the end of the step to its tick, from where it is given
/// that tick's commands. `compareReplays` of the two files then names the field at that very tick, on any machine.
template <Number R>
void writeEvidence(const Replay& replay, const Mismatch& mismatch, World<R>& world, const ByteSink& sink);

/// Throws `Incompatible` unless the two have the same simulation version and number path.
ReplayComparison compareReplays(const Replay& first, const Replay& second, std::size_t maxDifferences = 1);

}  // namespace samestep
