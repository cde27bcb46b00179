// How the host lets a guest in. It keeps nothing for a stranger until that has echoed a cookie from its address.
#include "netsync/src/host.hpp"

#include <algorithm>

namespace samestep::netsync {

void Host::handleHello(const Packet& packet, const Envelope& envelope, Time now) {
    require(Hello::startsLikeOne(envelope.body));
    // Two limits, so that senders without the secret cannot crowd out those with it.
    if (!(envelope.authentic ? answers_ : hints_).admit(now)) {
        ++stats_.dropped.flooding;
        return;
    }
    const auto answer = [&](PacketKind kind, ByteSpan body) {
        outbox_.post(packet.address, kind, envelope.token, body);
    };
    if (!envelope.authentic) {
        ++stats_.dropped.unauthentic;
        // Padded, so that it is long enough for a packet whichever tag the guest expects.
        outbox_.packets.push_back({packet.address, Sealer().seal(PacketKind::SecretDiffers, envelope.token, Tag{})});
        return;
    }

    const Hello hello = Hello::read(ByteReader(envelope.body));
    if (hello.protocol != protocolVersion) {
        return answer(PacketKind::Refusal,
                      Refusal{"the protocol version differs: the host's is " + std::to_string(protocolVersion) +
                              " and the guest's is " + std::to_string(hello.protocol)}
                          .encode());
    }
    const Token cookie = cookieFor(packet.address, envelope.token);
    const auto hasIt = [&](const Client& client) { return client.link.token() == hello.cookie; };
    if (retired_.count(cookie) != 0 || std::any_of(clients_.begin(), clients_.end(), hasIt)) {
        ++stats_.dropped.stale;
        return;
    }
    if (hello.cookie != cookie) {
        Bytes body;
        ByteWriter(body).integer(cookie);
        return answer(PacketKind::Challenge, body);
    }
    if (const auto refusal = refusalOf(hello, now)) return answer(PacketKind::Refusal, refusal->encode());
    if ((started_ || host_.resume) && !transfers_.admit(now)) return;

    clients_.push_back({{Link(outbox_, packet.address, cookie, PacketKind::FromHost, now)}, hello.seats});
    for (const std::uint32_t seat : seatsIn(hello.seats)) seatKeys_[seat] = hello.seatKey;
}

Token Host::cookieFor(Address address, Token nonce) const {
    Bytes both;
    ByteWriter(both).integer(address);
    ByteWriter(both).integer(nonce);
    return ByteReader(authenticate(both, cookieKey_)).integer<Token>() | 1;
}

/// A cookie is good for one link, or old packets could bring that link back. A new key voids all at once.
void Host::retire(Token token) {
    constexpr std::size_t mostRetired = 4096;
    retired_.insert(token);
    if (retired_.size() < mostRetired) return;
    retired_.clear();
    cookieKey_ = randomKey();
}

std::optional<Refusal> Host::refusalOf(const Hello& hello, Time now) const {
    if (std::string difference = game_.identity().explainDifference(hello.identity); !difference.empty())
        return Refusal{std::move(difference)};
    if (endedAt_ || desyncedAt_ || leaving_) return Refusal{"the match is over"};
    const auto spectators =
        std::count_if(clients_.begin(), clients_.end(), [](const Client& client) { return client.seats == 0; });
    if (hello.seats == 0 && static_cast<std::uint64_t>(spectators) >= host_.maxSpectators)
        return Refusal{"the match has no room for another spectator"};

    for (const std::uint32_t seat : seatsIn(hello.seats)) {
        const std::string name = "the seat of player " + std::to_string(seat);
        if (seat >= rules_.players)
            return Refusal{name + " does not exist: the match has " + std::to_string(rules_.players)};
        if (has(localSeats_, seat)) return Refusal{name + " is taken by the host"};
        if (seatKeys_[seat] != 0 && seatKeys_[seat] != hello.seatKey)
            return Refusal{name + " is taken: it has another seat key"};
        for (const Client& client : clients_)
            if (has(client.seats, seat)) return Refusal{name + " is taken", client.link.silence(now)};
    }
    return std::nullopt;
}

void Host::sendInitialState(Client& client) {
    client.link.channel().send(encode(Rules{rules_}));
    sendState(client,
              started_ || host_.resume ? timeline_->exportConfirmed() : StateTransfer{.tick = timeline_->tick()});
    client.tick = timeline_->confirmed();
    client.wanted.assign(streamsOf(rules_), client.tick);
}

void Host::sendState(Client& client, const StateTransfer& transfer) {
    client.link.channel().send(encode(transfer));
    ++client.statesSent;
    client.checked = client.reached = transfer.tick;
    client.reportedSum.reset();
}

}  // namespace samestep::netsync
