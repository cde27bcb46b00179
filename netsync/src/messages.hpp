// The messages of the reliable channel. Decoding throws `BadData` rather than return anything out of range.
#pragma once

#include "netsync/src/handshake.hpp"
#include "netsync/src/tick_inputs.hpp"

#include <variant>

namespace samestep::netsync {

/// The host's first message.
struct Welcome {
    MatchRules rules;
    MemberId id = 0;
    SeatMask seats = 0;
    /// Asks a guest of the former host for its `History` from this tick on.
    std::optional<Tick> historyFrom;
};

/// Announces the state that a guest is to continue from, when it joins or is repaired.
struct StateStart {
    Tick tick = 0;
    /// The sum of the hashes of all earlier ticks.
    Hash sum = 0;
    /// The game's state, if the world's follows in pieces. Otherwise the guest's own will do.
    std::optional<Bytes> game;
};

struct StatePiece {
    Bytes bytes;
    bool last = false;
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

struct NewInputDelay {
    Tick ticks = 0;
};

struct Roster {
    std::vector<Member> members;
};

struct Kick {
    std::string reason;
};

/// A guest sends only `DesyncReply`, `MatchMessage`, `Order` and `History`.
using Message = std::variant<Welcome, StateStart, StatePiece, DesyncQuery, DesyncReply, DesyncReport, EarlyEnd,
                             NewInputDelay, Roster, Kick, MatchMessage, Order, History>;

/// Encodes and compresses a message.
Bytes encode(const Message& message);
Message decodeMessage(ByteSpan packed, std::size_t mostBytes);

/// Throws `InvalidArgument` for a rule that is out of range.
void validate(const MatchRules& rules);

/// The bound on the input delay, the window and how far a guest plays past what the host has of its input.
inline constexpr Tick deepestWindow = 256;

}  // namespace samestep::netsync
