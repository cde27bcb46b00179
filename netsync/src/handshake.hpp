// The packets by which a guest asks to be let in. Each `read` throws `BadData` rather than return anything out of
// range.
#pragma once

#include "netsync/src/envelope.hpp"
#include "netsync/src/wire.hpp"

#include <samestep/match.hpp>

namespace samestep::netsync {

/// The bound on a member's description, and on a reason that goes in one packet.
inline constexpr std::size_t longestNote = 512;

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
    std::uint32_t anySeats = 0;
    /// The id that it had under a host that is lost, or zero.
    MemberId formerId = 0;
    Bytes description;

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

}  // namespace samestep::netsync
