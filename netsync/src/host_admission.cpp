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
    const bool isBack = formerMembers_.contains(hello.formerId);
    const std::optional<SeatMask> seats = withFreeSeats(hello.seats, hello.anySeats, hello.seatKey);
    if (!seats) return answer(PacketKind::Refusal, Refusal{"the match has too few free seats"}.encode());
    // Seats may still be claimed by those who had them.
    if (!isBack && takeover_) return;
    const Member member{isBack ? hello.formerId : lastMember_ + 1, seatsIn(*seats), hello.description, false,
                        packet.address};
    if (const auto reason = host_.refuse && !isBack ? host_.refuse(member) : std::nullopt)
        return answer(PacketKind::Refusal, Refusal{reason->substr(0, longestNote)}.encode());
    if (!isBack && (started_ || host_.resume) && !transfers_.admit(now)) return;

    clients_.push_back({{Link(outbox_, packet.address, cookie, PacketKind::FromHost, host_.transferRate, now)},
                        member.id,
                        *seats,
                        relayLimiterFor(host_)});
    Client& client = clients_.back();
    client.awaitsHistory = formerMembers_.erase(hello.formerId) > 0;
    client.punctuality.lastInputAt = now;
    // Room for what a guest may have on its way: orders and messages, and once a history.
    client.link.channel().allow(isBack ? 32 << 20 : 1 << 20);
    for (const std::uint32_t seat : member.seats) seatKeys_[seat] = hello.seatKey;
    lastMember_ = std::max(lastMember_, member.id);
    const auto isLater = [&](const Member& other) { return other.id > member.id; };
    session_.members.insert(std::find_if(session_.members.begin(), session_.members.end(), isLater), member);
    rosterChanged_ = true;
}

std::optional<SeatMask> Host::withFreeSeats(SeatMask seats, std::uint32_t count, Hash seatKey) const {
    SeatMask held = session_.seats;
    for (const Client& client : clients_) held |= client.seats;
    // A player that comes back gets the seats that its key has kept.
    for (const Hash key : {seatKey, Hash{0}}) {
        for (std::uint32_t seat = 0; seat < rules_.players && count > 0; ++seat) {
            if (has(held | seats, seat) || seatKeys_[seat] != key) continue;
            seats |= SeatMask{1} << seat;
            --count;
        }
    }
    return count == 0 ? std::optional(seats) : std::nullopt;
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
    if (hello.seats == 0 && hello.anySeats == 0 && static_cast<std::uint64_t>(spectators) >= host_.maxSpectators)
        return Refusal{"the match has no room for another spectator"};

    for (const std::uint32_t seat : seatsIn(hello.seats)) {
        const std::string name = "the seat of player " + std::to_string(seat);
        if (seat >= rules_.players)
            return Refusal{name + " does not exist: the match has " + std::to_string(rules_.players)};
        if (has(session_.seats, seat)) return Refusal{name + " is taken by the host"};
        if (seatKeys_[seat] != 0 && seatKeys_[seat] != hello.seatKey)
            return Refusal{name + " is taken: it has another seat key"};
        for (const Client& client : clients_)
            if (has(client.seats, seat)) return Refusal{name + " is taken", client.link.silence(now)};
    }
    return std::nullopt;
}

void Host::welcome(Client& client) {
    client.welcomed = true;
    client.wanted.assign(streamCount(), timeline_->confirmed());
    const auto historyFrom =
        client.awaitsHistory ? std::optional(tookOverAt_ ? latestTick : inputs().knownEnd()) : std::nullopt;
    client.link.sendMessage(Welcome{rules_, client.id, client.seats, historyFrom});
    if (!client.awaitsHistory) startClientAt(client, timeline_->confirmed(), started_ || host_.resume || tookOverAt_);
}

void Host::startClientAt(Client& client, Tick tick, bool withState) {
    client.tick = tick;
    client.wanted.assign(streamCount(), tick);
    // During a takeover, orders that come later have higher numbers than all that are here.
    const auto& orders = inputs().orders();
    const std::uint64_t unplayed = takeover_ && !orders.empty() ? orders.rbegin()->first + 1 : firstWaitingOrder_;
    client.nextOrder = inputs().firstOrderFrom(tick).value_or(unplayed);
    if (withState) return sendState(client);
    client.link.sendMessage(StateStart{.tick = tick});
    ++client.statesSent;
    client.checked = client.reached = std::max(tick, timeline_->oldest());
}

void Host::sendState(Client& client) {
    const Tick tick = timeline_->confirmed();
    StateStart start{tick, timeline_->sumThrough(tick) - timeline_->hashAt(tick), Bytes{}};
    client.stateSender.emplace(game_.exportInParts(timeline_->snapshotAt(tick), *start.game));
    client.link.sendMessage(start);
    ++client.statesSent;
    client.checked = client.reached = tick;
    client.reportedSum.reset();
}

}  // namespace samestep::netsync
