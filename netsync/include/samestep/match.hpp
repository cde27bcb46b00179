// Playing a game on several machines, in lockstep or with rollback. See docs/protocol.md.
#pragma once

#include <samestep/capability.hpp>
#include <samestep/game_state.hpp>
#include <samestep/recorder.hpp>
#include <samestep/transport.hpp>

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace samestep {

namespace netsync {
template <Number R>
class WorldGame;
class Peer;
}  // namespace netsync

inline constexpr std::uint32_t protocolVersion = 1;

/// What `World::exportState` and `GameState::exportState` gave.
struct SavedState {
    Bytes world, game;
};

/// What each machine decides for itself.
struct PeerOptions {
    /// The seats of the players at this machine. None makes a spectator, or a dedicated server.
    std::vector<std::uint32_t> seats;
    /// Is asked once for each of those seats and each tick, in order, `inputDelay` ticks before that tick is played.
    std::function<Input(std::uint32_t player, Tick tick)> input;
    /// Guesses an input from the player's last known one, which is `age` ticks older. If empty, that one repeats,
    /// which suits a held stick. An order should give no input.
    std::function<Input(std::uint32_t player, const Input& last, Tick age)> predict;

    /// These two must equal the host's. `content` is for level data that the starting state does not show.
    std::string buildId;
    Hash content = 0;
    /// If not empty, it authenticates every packet. Take a long random one. Packets are not encrypted.
    std::string secret;
    /// If not empty, only a guest with the same key can take these seats after this one has dropped.
    std::string seatKey;

    /// Gets a replay of the confirmed ticks.
    ByteSink record;
    /// An event that a rollback moves by no more ticks than this is still the same event.
    Tick eventTolerance = 4;
};

enum class SyncMode : std::uint8_t { Rollback, Lockstep };

/// What the host decides for all.
struct MatchRules {
    /// The number of seats, up to `limits::players`.
    std::uint32_t players = 2;
    SyncMode mode = SyncMode::Rollback;
    /// In ticks, up to 256. A peer stalls rather than predict further than `window`.
    Tick inputDelay = 2, window = 16;
    Tick lastTick = std::numeric_limits<Tick>::max();
    /// A peer that is silent for this long is gone.
    Time timeout = std::chrono::seconds(5);
    /// Whether the host may call `Match::setCeilings`.
    bool governed = false;
};

struct Desync {
    /// The first tick whose hashes differ.
    Tick tick = 0;
    /// Those of the guest that differs from the host.
    std::vector<std::uint32_t> seats;
    /// The host's values against the guest's. Empty if either no longer had that tick's state.
    std::vector<Difference> differences;
    /// That tick's, without shapes. Only the two peers concerned have them.
    SavedState hostState, guestState;
};

struct HostOptions {
    MatchRules rules;
    /// Seats that the start does not wait for.
    std::vector<std::uint32_t> openSeats;
    std::uint32_t maxSpectators = 16;
    /// The match starts from this instead. Guests need only the state that the host's world had before.
    std::optional<SavedState> resume;
    /// Says whether to give a guest the host's state and play on. Otherwise a player's desync ends the match.
    std::function<bool(const Desync&)> repair;
};

enum class MatchStatus : std::uint8_t {
    /// For the host's answer or its state.
    Connecting,
    /// For the other players.
    Waiting,
    Playing,
    Paused,
    // From here on the match is over for this peer, and its world is at the last confirmed tick.
    Finished,
    Left,
    Refused,
    Dropped,
    HostLost,
    Desynced
};

/// Each event comes once as predicted, even in lockstep, and later once as confirmed or cancelled.
enum class Certainty : std::uint8_t { Predicted, Confirmed, Cancelled };

template <Number R>
struct MatchEvent {
    /// The same both times, on this machine.
    std::uint64_t id = 0;
    Certainty certainty = Certainty::Predicted;
    /// The tick that its step led to.
    Tick tick = 0;
    Event<R> event;
};

/// From the input of `tick` on, the seat is taken or empty. All peers agree on it. An empty seat gives empty input.
struct SeatChange {
    std::uint32_t player = 0;
    Tick tick = 0;
    bool taken = false;

    friend bool operator==(const SeatChange&, const SeatChange&) = default;
};

struct LinkStats {
    Address address = 0;
    /// Those of the guest.
    std::vector<std::uint32_t> seats;
    /// There and back.
    Time ping{};
    /// The share of the other side's recent packets that did not arrive.
    double loss = 0;
    /// Of payload, in the last second.
    std::uint64_t sentPerSecond = 0, receivedPerSecond = 0;
};

/// Counts of the packets that were ignored.
struct DroppedPackets {
    std::uint64_t malformed = 0, oversized = 0;
    /// With a wrong checksum or secret, or with input for another's seat.
    std::uint64_t unauthentic = 0;
    /// Seen before, or of no present link.
    std::uint64_t stale = 0;
    std::uint64_t farFuture = 0, flooding = 0;
};

struct MatchStats {
    std::uint64_t rollbacks = 0, resimulatedTicks = 0;
    Tick lastRollbackDepth = 0, deepestRollback = 0;
    /// Ticks that had to wait for input, and for how long in all.
    std::uint64_t stalls = 0;
    Time stalledFor{};
    /// Of payload.
    std::uint64_t bytesSent = 0, bytesReceived = 0;
    DroppedPackets dropped;
    /// A guest has one, to the host.
    std::vector<LinkStats> links;
};

/// One machine's part in a match. It does no I/O and reads no clock.
///
/// Every peer starts with the same world and registered state. From then on only `logic` may change them, and the
/// world must stay where it is until the match is destroyed.
template <Number R>
class Match {
public:
    static Match host(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, HostOptions options = {});
    /// Keeps trying until the host answers. It may join a match that is under way.
    static Match join(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, Address host);
    ~Match();
    Match(Match&&) noexcept;
    Match& operator=(Match&&) noexcept;

    /// Call it at least once a frame: it receives, advances and sends.
    void update(Transport& transport, Time now);
    /// The two halves of `update`. `advance` rolls back, plays the ticks that are due and returns what to send.
    void receive(const Packet& packet, Time now);
    std::vector<Packet> advance(Time now);

    /// For the host. All stop at a tick shortly ahead.
    void setPaused(bool paused);
    /// For the host of a governed match. Every peer gives them to its world just before one common tick.
    void setCeilings(std::span<const Ceiling> ceilings);
    /// Notes how long this machine's last tick took. In a governed match a guest passes that on to the host.
    void reportStepTime(Time time);
    /// For the host's governor: the longest that it or a playing guest has last reported.
    Time slowestStepTime() const;
    /// A guest gives up its seats. The host ends the match for all. Go on updating until `isOver`.
    void leave();

    MatchStatus status() const;
    bool isOver() const { return status() >= MatchStatus::Finished; }
    /// Why the match is over, as a clause for people to read.
    const std::string& reason() const;
    /// The host's, once it has answered.
    const MatchRules& rules() const;
    /// No rollback goes before this tick.
    Tick confirmedTick() const;

    /// What the last update brought.
    std::span<const MatchEvent<R>> events() const;
    std::span<const SeatChange> seatChanges() const;
    std::span<const Desync> desyncs() const;

    MatchStats stats() const;
    /// A replay that cannot be written does not stop the match.
    const std::optional<Error>& recordingFailure() const;

private:
    Match() = default;

    std::unique_ptr<netsync::WorldGame<R>> game_;
    std::unique_ptr<netsync::Peer> peer_;
};

}  // namespace samestep
