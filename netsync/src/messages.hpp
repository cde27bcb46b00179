// What peers say to each other. Each `read` throws `BadData` rather than return anything out of range.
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

/// Is sent about once a tick. None is sent again, since later ones repeat what matters.
struct Status {
    /// The tick that the sender has played to.
    Tick tick = 0;
    /// It has only that and its segments. Most of a guest's are so.
    bool brief = false;
    /// For each seat whose input the receiver sends, the first tick that the sender lacks.
    std::vector<Tick> wanted;
    /// From a guest: one past its confirmed tick. From the host: one past the last tick whose hashes it found equal.
    Tick checked = 0;

    // From a guest
    /// How many states it has loaded, counting its start.
    std::uint32_t loads = 0;
    /// Of the hashes of all ticks before `checked`.
    Hash sum = 0;
    /// Microseconds, in a governed match.
    std::uint32_t stepTime = 0;

    // From the host
    bool started = false;
    std::optional<Tick> seatedFrom, pausedAt;

    /// They follow the rest on the wire, where the sender appends them itself.
    std::vector<Segment> segments;

    static Status read(ByteReader& in);
    void write(ByteWriter& out) const;
};

// The messages of the reliable channel. Only `Evidence` comes from a guest.

struct Rules {
    MatchRules rules;
};

/// Where the guest is to go on from.
struct Load {
    Tick tick = 0;
    /// Of the hashes of all ticks before.
    Hash sum = 0;
    /// Nothing if the guest's own state will do.
    std::optional<SavedState> state;
    ShapeLibrary shapes;
};

/// The sums differ. These are the host's hashes.
struct Suspicion {
    Tick first = 0;
    std::vector<Hash> hashes;
};

struct Evidence {
    Tick tick = 0;
    /// Empty if it is too long ago.
    SavedState state;
};

struct Verdict {
    Desync desync;
    bool fatal = false;
};

/// The match ends sooner than the rules said.
struct EarlyEnd {
    Tick lastTick = 0;
};

using Message = std::variant<Rules, Load, Suspicion, Evidence, Verdict, EarlyEnd>;

/// Compressed.
Bytes encode(const Message& message);
Message decodeMessage(ByteSpan packed, std::size_t mostBytes);

/// The host's decrees travel like the input of one more seat.
inline std::uint32_t streamsOf(const MatchRules& rules) { return rules.players + (rules.governed ? 1 : 0); }

/// Throws `InvalidArgument`.
void check(const MatchRules& rules);

/// The bound on the input delay, the window and how far a guest plays past what the host has of its input.
inline constexpr Tick deepestWindow = 256;

}  // namespace samestep::netsync
