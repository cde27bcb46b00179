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

/// Peers with different versions refuse each other.
inline constexpr std::uint32_t protocolVersion = 1;

/// What `World::exportState` and `GameState::exportState` gave.
struct SavedState {
    /// The two portable states.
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

    /// The game's name for its build. It must equal the host's.
    std::string buildId;
    /// A hash of level data that the starting state does not show. It must equal the host's.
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

/// What a peer does while another's input is late.
enum class SyncMode : std::uint8_t {
    /// Predicts it, plays on and corrects later.
    Rollback,
    /// Waits for it.
    Lockstep,
};

/// What the host decides for all.
struct MatchRules {
    /// The number of seats, up to `limits::players`.
    std::uint32_t players = 2;
    /// Whether to predict or to wait.
    SyncMode mode = SyncMode::Rollback;
    /// In ticks, up to 256. A peer stalls rather than predict further than `window`.
    Tick inputDelay = 2, window = 16;
    /// Where the match ends.
    Tick lastTick = std::numeric_limits<Tick>::max();
    /// A peer that is silent for this long is gone.
    Time timeout = std::chrono::seconds(5);
    /// Whether the host may call `Match::setCeilings`.
    bool governed = false;
};

/// A guest whose state differs from the host's.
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

/// What only the host sets.
struct HostOptions {
    /// Are sent to every guest.
    MatchRules rules;
    /// Seats that the start does not wait for.
    std::vector<std::uint32_t> openSeats;
    /// The most guests without a seat.
    std::uint32_t maxSpectators = 16;
    /// The match starts from this instead. Guests need only the state that the host's world had before.
    std::optional<SavedState> resume;
    /// Says whether to give a guest the host's state and play on. Otherwise a player's desync ends the match.
    std::function<bool(const Desync&)> repair;
};

/// How far a peer is in its match.
enum class MatchStatus : std::uint8_t {
    /// It waits for the host's answer or its state.
    Connecting,
    /// It waits for the other players.
    Waiting,
    /// Ticks are being played.
    Playing,
    /// The host has paused it.
    Paused,
    // From here on the match is over for this peer, and its world is at the last confirmed tick.
    /// The last tick is played, or this peer was the host and ended it.
    Finished,
    /// This guest called `leave`.
    Left,
    /// The host did not let it in, or sent what it cannot use.
    Refused,
    /// The host has given up on it.
    Dropped,
    /// The host has left or gone silent.
    HostLost,
    /// The states differ, and were not repaired.
    Desynced
};

/// Each event comes once as predicted, even in lockstep, and later once as confirmed or cancelled.
enum class Certainty : std::uint8_t {
    /// A rollback may still undo it.
    Predicted,
    /// It is final.
    Confirmed,
    /// A rollback has undone it.
    Cancelled,
};

/// An event of a match, and how sure it is.
template <Number R>
struct MatchEvent {
    /// The same both times, on this machine.
    std::uint64_t id = 0;
    /// Whether a rollback can still undo it, or has.
    Certainty certainty = Certainty::Predicted;
    /// The tick that its step led to.
    Tick tick = 0;
    /// What the step reported.
    Event<R> event;
};

/// From the input of `tick` on, the seat is taken or empty. All peers agree on it. An empty seat gives empty input.
struct SeatChange {
    /// The seat's number.
    std::uint32_t player = 0;
    /// The first tick with the change.
    Tick tick = 0;
    /// Whether a player has it now.
    bool taken = false;

    /// Compares every member.
    friend bool operator==(const SeatChange&, const SeatChange&) = default;
};

/// Figures for the connection between the host and one guest.
struct LinkStats {
    /// Of the other side.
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
    /// Those that could not be read, and those over `largestPacket` or over a message's bound.
    std::uint64_t malformed = 0, oversized = 0;
    /// With a wrong checksum or secret, or with input for another's seat.
    std::uint64_t unauthentic = 0;
    /// Seen before, or of no present link.
    std::uint64_t stale = 0;
    /// Those with ticks or numbers too far ahead, and those that came too fast.
    std::uint64_t farFuture = 0, flooding = 0;
};

/// Totals for this peer, since the match was made.
struct MatchStats {
    /// How often it went back, and how many ticks it then played again.
    std::uint64_t rollbacks = 0, resimulatedTicks = 0;
    /// In ticks.
    Tick lastRollbackDepth = 0, deepestRollback = 0;
    /// Ticks that had to wait for input.
    std::uint64_t stalls = 0;
    /// How long the stalls lasted in all.
    Time stalledFor{};
    /// Of payload.
    std::uint64_t bytesSent = 0, bytesReceived = 0;
    /// Packets that were ignored, by reason.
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
    /// Opens a match that guests can join. It starts when the seats that it waits for are taken.
    static Match host(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, HostOptions options = {});
    /// Keeps trying until the host answers. It may join a match that is under way.
    static Match join(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, Address host);
    ~Match();
    /// Takes over the other's match.
    Match(Match&&) noexcept;
    /// Takes over the other's match.
    Match& operator=(Match&&) noexcept;

    /// Call it at least once a frame: it receives, advances and sends.
    void update(Transport& transport, Time now);
    /// The first half of `update`: takes one packet.
    void receive(const Packet& packet, Time now);
    /// The second half of `update`: rolls back, plays the ticks that are due and returns what to send.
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

    /// How far this peer is.
    MatchStatus status() const;
    /// Whether this peer is done, for any reason.
    bool isOver() const { return status() >= MatchStatus::Finished; }
    /// Why the match is over, as a clause for people to read.
    const std::string& reason() const;
    /// The host's, once it has answered.
    const MatchRules& rules() const;
    /// No rollback goes before this tick.
    Tick confirmedTick() const;

    /// The events that the last update brought.
    std::span<const MatchEvent<R>> events() const;
    /// The seats that the last update found taken or given up.
    std::span<const SeatChange> seatChanges() const;
    /// The desyncs that the last update learnt of.
    std::span<const Desync> desyncs() const;

    /// Totals so far, and the state of each link.
    MatchStats stats() const;
    /// A replay that cannot be written does not stop the match.
    const std::optional<Error>& recordingFailure() const;

private:
    Match() = default;

    std::unique_ptr<netsync::WorldGame<R>> game_;
    std::unique_ptr<netsync::Peer> peer_;
};

}  // namespace samestep
