// The messages of the protocol. Each `read` throws `BadData` rather than return anything out of range.
#pragma once

#include "netsync/src/envelope.hpp"
#include "netsync/src/input_stream.hpp"

#include <samestep/match.hpp>

#include <variant>

namespace samestep::netsync {

/// What has to be equal on all peers.
struct Identity {
    std::uint32_t simulation = simulationVersion;
    NumberPath path = NumberPath::Fixed;
    int tickRate = 0;
    Hash world = 0, game = 0, content = 0;
    std::string buildId;

    /// Says how the guest's differs from this one, the host's. Empty if it does not.
    std::string explainDifference(const Identity& guest) const;
};

struct Hello {
    /// With another version, nothing after it is read.
    std::uint32_t protocol = protocolVersion;
    /// What the host's challenge said, which shows that the guest is at the address it claims. Zero at first.
    Token cookie = 0;
    Identity identity;
    SeatMask seats = 0;
    Hash seatKey = 0;

    static bool startsLikeOne(ByteSpan body);
    static Hello read(ByteReader in);
    Bytes encode() const;
};

struct Refusal {
    std::string reason;
    /// If it is for a seat that is taken: how long its holder has been silent.
    std::optional<Time> holderSilence;

    static Refusal read(ByteReader in);
    Bytes encode() const;
};

/// The unreliable message that goes out about once a tick. A lost one is not resent: later ones repeat what matters.
struct Status {
    /// The tick that the sender has played to.
    Tick tick = 0;
    /// A brief status carries only `tick` and `segments`. Most of a guest's are brief.
    bool brief = false;
    /// For each seat whose input the receiver sends, the first tick that the sender lacks.
    std::vector<Tick> wanted;
    /// From a guest: one past its confirmed tick. From the host: one past the last tick whose hashes it found equal.
    Tick checked = 0;

    // From a guest
    /// How many states it has loaded, counting its start.
    std::uint32_t statesLoaded = 0;
    /// The sum of the hashes of all ticks before `checked`.
    Hash sum = 0;
    /// How long its last step took, in microseconds. Only a governed match sends it.
    std::uint32_t stepTime = 0;

    // From the host
    bool started = false;
    std::optional<Tick> seatedFrom, pausedAt;

    /// The inputs. `write` leaves them out, since the sender appends as many as fit the packet.
    std::vector<Segment> segments;

    static Status read(ByteReader& in);
    void write(ByteWriter& out) const;
};

// The messages of the reliable channel. Only `DesyncReply` comes from a guest.

struct Rules {
    MatchRules rules;
};

/// The state that a guest is to continue from, when it joins or is repaired.
struct StateTransfer {
    Tick tick = 0;
    /// The sum of the hashes of all earlier ticks.
    Hash sum = 0;
    /// Nothing if the guest's own state will do.
    std::optional<SavedState> state;
    ShapeLibrary shapes;
};

/// The host has found that the sums differ. It sends its hashes from `first` on, so the guest can find the bad tick.
struct DesyncQuery {
    Tick first = 0;
    std::vector<Hash> hashes;
};

/// The guest's answer: the first tick whose hash differs, and its state there.
struct DesyncReply {
    Tick tick = 0;
    /// Empty if the guest no longer has that tick's snapshot.
    SavedState state;
};

/// What the host found by comparing the two states. A fatal desync is one that it does not repair.
struct DesyncReport {
    Desync desync;
    bool fatal = false;
};

/// The match ends sooner than the rules said.
struct EarlyEnd {
    Tick lastTick = 0;
};

using Message = std::variant<Rules, StateTransfer, DesyncQuery, DesyncReply, DesyncReport, EarlyEnd>;

/// Encodes and compresses a message.
Bytes encode(const Message& message);
Message decodeMessage(ByteSpan packed, std::size_t mostBytes);

/// The number of input streams: one for each seat, and in a governed match one for the host's ceilings.
inline std::uint32_t streamsOf(const MatchRules& rules) { return rules.players + (rules.governed ? 1 : 0); }

/// Throws `InvalidArgument` for a rule that is out of range.
void validate(const MatchRules& rules);

/// The bound on the input delay, the window and how far a guest plays past what the host has of its input.
inline constexpr Tick deepestWindow = 256;

}  // namespace samestep::netsync
