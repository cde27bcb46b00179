// How a guest gets in.
#include "netsync/src/guest.hpp"
#include "support/hash.hpp"

#include <utility>

namespace samestep::netsync {

using namespace std::chrono_literals;

namespace {

Token randomToken() { return ByteReader(randomKey()).integer<Token>(); }

}  // namespace

Guest::Guest(Session& session, std::vector<Address> host)
    : Peer(session), addresses_(std::move(host)), nonce_(randomToken()) {
    if (addresses_.empty()) throw Error(ErrorCode::InvalidArgument, "host", "has no address");
    const std::string& key = options_.seatKey;
    hello_ = {.identity = game_.identity(),
              .seats = session.seats,
              .seatKey = key.empty() ? 0 : hashBytes(key.data(), key.size()) | 1,
              .anySeats = timeline_ ? 0 : options_.anySeats,
              .formerId = session.self,
              .description = options_.description};
}

void Guest::handleAnswer(const Packet& packet, const Envelope& envelope, Time now) {
    if (envelope.kind == PacketKind::Challenge) {
        const auto cookie = ByteReader(envelope.body).integer<Token>();
        if (std::exchange(hello_.cookie, cookie) != cookie) helloSentAt_.reset();
        answeredAt_ = answeredAt_.value_or(now);
    } else {
        require(envelope.kind == PacketKind::Refusal);
        handleRefusal(Refusal::read(ByteReader(envelope.body)), now);
    }
    addresses_ = {packet.address};
}

void Guest::handleRefusal(Refusal refusal, Time now) {
    answeredAt_ = now;
    // The seat may be held by this player's own link from before a crash, which will time out. Give up only if
    // the holder was heard more than a second after our first request.
    seatTakenAt_ = seatTakenAt_.value_or(now);
    if (!refusal.holderSilence || now - *refusal.holderSilence > *seatTakenAt_ + 1s)
        refusal_ = std::move(refusal.reason);
}

void Guest::sendHello(Time now) {
    constexpr Time interval = 100ms, hintTimeout = 2s, retryAfter = 10s;
    if (refusal_) return end(MatchStatus::Refused, *refusal_);
    firstHelloAt_ = firstHelloAt_.value_or(now);
    if (timeline_ && now - *firstHelloAt_ > 2 * rules_.timeout)
        return end(MatchStatus::Migrating, "the new host does not answer");
    // Anyone can forge a `SecretDiffers`, so believe it only if no authentic answer comes.
    if (secretHintAt_ && !answeredAt_ && now - *secretHintAt_ > hintTimeout)
        return end(MatchStatus::Refused, "the shared secret differs, or only one side has one");
    if (answeredAt_ && now - *answeredAt_ > retryAfter) {
        // The host may have let us in and given up on us, and it never takes a cookie twice.
        nonce_ = randomToken();
        hello_.cookie = 0;
        answeredAt_.reset();
        secretHintAt_.reset();
    }
    if (helloSentAt_ && now - *helloSentAt_ < interval) return;
    helloSentAt_ = now;
    for (const Address address : addresses_) outbox_.post(address, PacketKind::Hello, nonce_, hello_.encode());
}

}  // namespace samestep::netsync
