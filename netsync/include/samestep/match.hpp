// Playing a game on several machines, in lockstep or with rollback. See docs/matches.md.
#pragma once

#include <samestep/capability.hpp>
#include <samestep/game_state.hpp>
#include <samestep/match_options.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace samestep {

namespace netsync {
template <Number R>
class WorldGame;
class Peer;
struct Session;
}  // namespace netsync

/// Peers with different versions refuse each other.
inline constexpr std::uint32_t protocolVersion = 2;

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
    // With these six the match is over for this peer, and its world is at the last confirmed tick.
    /// The last tick is played, or this peer was the host and ended it.
    Finished,
    /// This guest called `leave`, or this host `handOver`.
    Left,
    /// The host did not let it in, or sent what it cannot use.
    Refused,
    /// The host has given up on it, or kicked it.
    Dropped,
    /// The host has left or gone silent.
    HostLost,
    /// The states differ, and were not repaired.
    Desynced,
    /// The host is lost, and the rules say `hostMigration`. The world rests at the last confirmed tick until the game
    /// calls `takeOver`, `rejoin` or `leave`.
    Migrating,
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

/// An event that the game's logic has raised, and how sure it is.
struct GameEvent {
    /// The same both times, on this machine.
    std::uint64_t id = 0;
    /// Whether a rollback can still undo it, or has.
    Certainty certainty = Certainty::Predicted;
    /// The tick that its tick function led to.
    Tick tick = 0;
    /// What `World::raise` was given.
    RaisedEvent event;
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

/// As the receiver of a message: all members, the sender included.
inline constexpr MemberId everyone = 0;

/// What `Match::sendMessage` sent.
struct MatchMessage {
    /// The sender.
    MemberId from = 0;
    /// This member, or `everyone`.
    MemberId to = everyone;
    /// The game's own.
    Bytes bytes;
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
    /// Inputs that came too late, so that the host decided them. A guest counts its own that came out otherwise.
    std::uint64_t substitutedInputs = 0;
};

/// One machine's part in a match. It does no I/O, and reads a clock only to keep to `PeerOptions::budget`.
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
    /// The same for a host with several addresses. It takes the first that answers.
    static Match join(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, std::vector<Address> host);
    ~Match();
    /// Takes over the other's match.
    Match(Match&&) noexcept;
    /// Takes over the other's match.
    Match& operator=(Match&&) noexcept;

    /// Call it at least once a frame: it receives, advances and sends.
    ///
    /// If the tick function throws, that tick is undone and the exception passes on to the caller. The next update
    /// only keeps in touch with the others, and the one after that tries the tick again.
    void update(Transport& transport, Time now);
    /// The first half of `update`: takes one packet.
    void receive(const Packet& packet, Time now);
    /// The second half of `update`: rolls back, plays the ticks that are due and returns what to send.
    std::vector<Packet> advance(Time now);

    /// Has the tick function of every peer find these bytes in `World::orders`, once and at one tick. `player` is a
    /// seat of this machine, or for the host `TickOrder::noPlayer`. An order has up to 64 KB, and up to 1 MB of them
    /// can be on their way.
    void sendOrder(std::uint32_t player, ByteSpan order);
    /// Sends up to 64 KB beside the simulation, as for chat or a lobby. Messages arrive once and in order, unless the
    /// host is lost meanwhile. Up to 1 MB of them can wait to be sent.
    void sendMessage(ByteSpan message, MemberId to = everyone);

    /// For the host. Starts the match with the seats that are taken. The others stay open.
    void start();
    /// For the host. The guest ends as `Dropped`, with this reason. One that has gone already is passed over.
    void kick(MemberId guest, const std::string& reason = {});
    /// For the host. Changes the rule for all, as soon as they hear of it.
    void setInputDelay(Tick ticks);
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

    /// For the host of a match with `hostMigration`: leaves, and the guests are `Migrating` at once.
    void handOver();
    /// Makes this `Migrating` guest the host. It waits up to `timeout` for the others, and goes on from the last tick
    /// that any of them has confirmed. The rules stay as they were, so `options.rules` and `resume` are ignored.
    void takeOver(HostOptions options = {});
    /// Makes this `Migrating` guest join the one that takes over. After two timeouts with no answer it is `Migrating`
    /// again.
    void rejoin(Address host);
    /// The same for a host with several addresses.
    void rejoin(std::vector<Address> host);

    /// How far this peer is.
    MatchStatus status() const;
    /// Whether this peer is done, for any reason.
    bool isOver() const { return status() >= MatchStatus::Finished && status() != MatchStatus::Migrating; }
    /// Why the match is over, as a clause for people to read.
    const std::string& reason() const;
    /// The host's, once it has answered.
    const MatchRules& rules() const;
    /// No rollback goes before this tick.
    Tick confirmedTick() const;
    /// That of this machine: the rule's, and what its ping adds.
    Tick inputDelay() const;
    /// Those of this machine. With `anySeats`, they are complete once the host has let it in.
    std::vector<std::uint32_t> seats() const;
    /// This machine's id, or zero until the host has let it in.
    MemberId self() const;
    /// All machines in the match, in the order in which they joined. Valid until the next update.
    std::span<const Member> members() const;

    /// The events that the last update brought.
    std::span<const MatchEvent<R>> events() const;
    /// The game's own events that the last update brought.
    std::span<const GameEvent> gameEvents() const;
    /// The seats that the last update found taken or given up.
    std::span<const SeatChange> seatChanges() const;
    /// The desyncs that the last update learnt of.
    std::span<const Desync> desyncs() const;
    /// The messages that the last update brought.
    std::span<const MatchMessage> messages() const;

    /// Totals so far, and the state of each link.
    MatchStats stats() const;
    /// A replay that cannot be written does not stop the match.
    const std::optional<Error>& recordingFailure() const;

private:
    Match(World<R>& world, TickFunction<R> logic, PeerOptions peer);

    std::unique_ptr<netsync::WorldGame<R>> game_;
    std::unique_ptr<netsync::Session> session_;
    std::unique_ptr<netsync::Peer> peer_;
};

}  // namespace samestep
