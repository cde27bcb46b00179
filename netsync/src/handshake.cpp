#include "netsync/src/handshake.hpp"

namespace samestep::netsync {
namespace {

constexpr std::uint32_t helloMagic = 0x504e5353;  // "SSNP"

}  // namespace

std::string Identity::explainDifference(const Identity& guest) const {
    const auto both = [](const std::string& what, const std::string& ours, const std::string& theirs) {
        return "the " + what + " differs: the host's is " + ours + " and the guest's is " + theirs;
    };
    const auto nameOfPath = [](NumberPath which) { return which == NumberPath::Fixed ? "fixed" : "float"; };
    if (simulation != guest.simulation)
        return both("simulation version", std::to_string(simulation), std::to_string(guest.simulation));
    if (buildId != guest.buildId) return both("build id", '"' + buildId + '"', '"' + guest.buildId + '"');
    if (path != guest.path) return both("number path (math)", nameOfPath(path), nameOfPath(guest.path));
    if (tickRate != guest.tickRate)
        return both("scene's tick rate", std::to_string(tickRate), std::to_string(guest.tickRate));
    if (world != guest.world) return "the scene differs: the two worlds have different starting states";
    if (game != guest.game) return "the starting state of the game's own fields differs";
    if (content != guest.content) return "the scene differs in its content, though the starting states are equal";
    return "";
}

bool Hello::startsLikeOne(ByteSpan body) {
    return body.size() >= 2 * sizeof(helloMagic) && ByteReader(body).integer<std::uint32_t>() == helloMagic;
}

Hello Hello::read(ByteReader in) {
    require(in.integer<std::uint32_t>() == helloMagic);
    Hello hello{in.integer<std::uint32_t>()};
    if (hello.protocol != protocolVersion) return hello;
    hello.cookie = in.integer<Token>();
    hello.identity = {in.integer<std::uint32_t>(),
                      readBool(in) ? NumberPath::Float : NumberPath::Fixed,
                      readUpTo(in, limits::fastestTickRate),
                      in.integer<Hash>(),
                      in.integer<Hash>(),
                      in.integer<Hash>(),
                      in.text()};
    require(hello.identity.buildId.size() <= limits::nameBytes);
    hello.seats = readSeats(in);
    hello.seatKey = in.integer<Hash>();
    hello.anySeats = readUpTo(in, limits::players);
    hello.formerId = readNumber(in);
    hello.description = readBytes(in, longestNote);
    return hello;
}

Bytes Hello::encode() const {
    Bytes body;
    ByteWriter out(body);
    out.integer(helloMagic);
    out.integer(protocol);
    out.integer(cookie);
    out.integer(identity.simulation);
    out.varint(identity.path == NumberPath::Float ? 1 : 0);
    out.varint(static_cast<std::uint64_t>(identity.tickRate));
    for (const Hash hash : {identity.world, identity.game, identity.content}) out.integer(hash);
    out.text(identity.buildId);
    out.varint(seats);
    out.integer(seatKey);
    out.varint(anySeats);
    out.varint(formerId);
    out.block(description);
    return body;
}

Refusal Refusal::read(ByteReader in) {
    Refusal refusal{in.text()};
    if (in.remaining() > 0) refusal.holderSilence = readTime(in);
    return refusal;
}

Bytes Refusal::encode() const {
    Bytes body;
    ByteWriter out(body);
    out.text(reason);
    if (holderSilence) writeTime(out, std::min(*holderSilence, longestTime));
    return body;
}

}  // namespace samestep::netsync
