// The outside of every packet, which stays the same in all versions of the protocol: kind, token, body and tag.
#pragma once

#include "netsync/src/crypto.hpp"

#include <optional>
#include <string>

namespace samestep::netsync {

/// The two directions have different kinds, so that a packet cannot be sent back to its sender.
enum class PacketKind : std::uint8_t { Hello = 1, Challenge, Refusal, SecretDiffers, FromGuest, FromHost };

/// A guest's own random number during the handshake, and from then on the one that the host gave it.
using Token = std::uint64_t;

struct Envelope {
    PacketKind kind = PacketKind::Hello;
    Token token = 0;
    /// If the packet is not authentic, its tag may have another length than ours, so the body's end is unreliable.
    ByteSpan body;
    bool authentic = false;
};

class Sealer {
public:
    static constexpr std::size_t mostOverhead = 1 + sizeof(Token) + sizeof(Tag);

    /// Without a secret, the tag is only a checksum.
    explicit Sealer(const std::string& secret = "");

    Bytes seal(PacketKind kind, Token token, ByteSpan body) const;
    /// Nothing if the bytes are no packet at all.
    std::optional<Envelope> open(ByteSpan packet) const;

private:
    std::optional<Key> key_;
};

}  // namespace samestep::netsync
