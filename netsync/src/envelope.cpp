#include "netsync/src/envelope.hpp"

#include "support/bytes.hpp"
#include "support/hash.hpp"

namespace samestep::netsync {
namespace {

std::uint32_t checksum(ByteSpan bytes) { return static_cast<std::uint32_t>(hashBytes(bytes.data(), bytes.size())); }

}  // namespace

Sealer::Sealer(const std::string& secret) {
    if (!secret.empty()) key_ = keyFromSecret(secret);
}

Bytes Sealer::seal(PacketKind kind, Token token, ByteSpan body) const {
    Bytes packet;
    packet.reserve(body.size() + mostOverhead);
    ByteWriter out(packet);
    out.integer(static_cast<std::uint8_t>(kind));
    out.integer(token);
    out.raw(body);
    if (key_) {
        out.raw(authenticate(packet, *key_));
    } else {
        out.integer(checksum(packet));
    }
    return packet;
}

std::optional<Envelope> Sealer::open(ByteSpan packet) const {
    const std::size_t tagSize = key_ ? sizeof(Tag) : sizeof(std::uint32_t);
    if (packet.size() < 1 + sizeof(Token) + tagSize) return std::nullopt;
    const ByteSpan sealed = packet.first(packet.size() - tagSize), tag = packet.last(tagSize);
    ByteReader in(sealed);
    Envelope envelope{static_cast<PacketKind>(in.integer<std::uint8_t>()), in.integer<Token>(), in.raw(in.remaining())};
    if (envelope.kind < PacketKind::Hello || envelope.kind > PacketKind::FromHost) return std::nullopt;
    envelope.authentic =
        key_ ? matches(authenticate(sealed, *key_), tag) : ByteReader(tag).integer<std::uint32_t>() == checksum(sealed);
    return envelope;
}

}  // namespace samestep::netsync
