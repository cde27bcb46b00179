#include "netsync/src/host.hpp"

#include <algorithm>
#include <utility>

namespace samestep::netsync {

using namespace std::chrono_literals;

namespace {

/// Inputs and hashes are kept for a guest that lags up to this far.
constexpr int longestLagSeconds = 120;

}  // namespace

Host::Host(Game& game, PeerOptions peer, HostOptions options) : Peer(game, std::move(peer)), host_(std::move(options)) {
    validate(host_.rules);
    rules_ = host_.rules;
    rules_.lastTick = std::min(rules_.lastTick, latestTick - 1);
    const SeatMask open = maskOf(host_.openSeats, "openSeats");
    if (((localSeats_ | open) & ~allSeats()) != 0)
        throw Error(ErrorCode::InvalidArgument, "seats", "the match has only " + std::to_string(rules_.players));
    awaited_ = allSeats() & ~open;
    seatKeys_.resize(rules_.players);
    if (rules_.lastTick < (host_.resume ? inspectState(host_.resume->world).tick : game.tick()))
        throw Error(ErrorCode::InvalidArgument, "lastTick", "is before the match's first tick");
    if (host_.resume) game.importState(*host_.resume, {});
}

void Host::setPaused(bool paused) {
    if (!paused) return pausedAt_.reset();
    // Pause far enough ahead that every player hears of it before reaching that tick.
    Time slowest{};
    for (const Client& client : clients_)
        if (client.seatedFrom) slowest = std::max(slowest, client.link.ping());
    if (!pausedAt_) pausedAt_ = std::min(game_.tick() + (started_ ? ticksIn(slowest + 100ms) : 0), rules_.lastTick);
}

void Host::decree(Bytes ceilings) {
    if (!rules_.governed) throw Error(ErrorCode::InvalidArgument, "ceilings need a match whose rules say `governed`");
    pendingCeilings_ = std::move(ceilings);
}

Time Host::slowestStepTime() const {
    Time slowest = stepTime_;
    for (const Client& client : clients_)
        if (client.seatedFrom) slowest = std::max(slowest, client.stepTime);
    return slowest;
}

void Host::handle(const Packet& packet, const Envelope& envelope, Time now) {
    if (envelope.kind == PacketKind::Hello) return handleHello(packet, envelope, now);
    const auto client = std::find_if(clients_.begin(), clients_.end(), [&](const Client& known) {
        return known.link.token() == envelope.token && known.link.address() == packet.address;
    });
    if (!envelope.authentic) {
        ++stats_.dropped.unauthentic;
    } else if (envelope.kind != PacketKind::FromGuest || client == clients_.end()) {
        ++stats_.dropped.stale;
    } else if (const auto received = client->link.receive(envelope.body, packet.bytes.size(), now, stats_.dropped)) {
        handleStatus(*client, *received);
    }
}

void Host::handleStatus(Client& client, const Link::ReceivedStatus& received) {
    const Status& status = received.status;
    if (status.brief ? client.statesLoaded == 0 : status.statesLoaded == 0) return;
    require(status.statesLoaded <= client.statesSent);
    const Tick limit = timeline_->tick() + longestLead;
    for (const Segment& segment : status.segments) {
        const bool own = client.seatedFrom && has(client.seats, segment.seat);
        if (own && segment.first <= limit) continue;
        ++(own ? stats_.dropped.farFuture : stats_.dropped.unauthentic);
        return;
    }
    noteStatus(client, received, allStreams());
    for (const Segment& segment : status.segments)
        timeline_->stream(segment.seat).append(segment, std::min(limit, rules_.lastTick));

    if (status.brief) return;
    if (received.newest) client.stepTime = Time(status.stepTime);
    client.statesLoaded = std::max(client.statesLoaded, status.statesLoaded);
    if (status.statesLoaded < client.statesSent) return;
    client.reached = std::max(client.reached, status.checked);
    if (!client.reportedSum && status.checked > client.checked) client.reportedSum = {status.checked, status.sum};
}

void Host::update(Time now) {
    if (!timeline_) timeline_.emplace(game_, rules_, options_.predict, 0, stats_);
    if (leaving_) endEarly();
    for (Client& client : clients_) {
        if (client.statesSent == 0) sendInitialState(client);
        seat(client, now);
    }
    started_ = started_ || (awaited_ & ~seatsInPlay()) == 0;
    if (started_) play(now, pace(), true);
    if (!endedAt_ && (started_ || leaving_) && timeline_->confirmed() >= rules_.lastTick) endedAt_ = now;

    for (Client& client : clients_) compareHashes(client, now);
    for (auto client = clients_.begin(); client != clients_.end();) {
        const auto disconnectReason = reasonToClose(*client, now);
        if (!disconnectReason) {
            sendUpdates(*client++, now);
            continue;
        }
        client->link.sendDisconnect(*disconnectReason, now);
        retire(client->link.token());
        client = clients_.erase(client);
    }
    discardAcknowledged();

    if (!endedAt_ || !clients_.empty()) return;
    if (desyncedAt_) return end(MatchStatus::Desynced, "the states differ from tick " + std::to_string(*desyncedAt_));
    end(MatchStatus::Finished, leaving_ ? "the host ended the match" : "the last tick is played");
}

SeatMask Host::seatsInPlay() const {
    SeatMask seats = localSeats_;
    for (const Client& client : clients_)
        if (client.seatedFrom) seats |= client.seats;
    return seats;
}

void Host::seat(Client& client, Time now) {
    if (client.seats == 0 || client.seatedFrom || client.statesLoaded == 0 || client.disconnecting) return;
    Tick from = timeline_->tick();
    if (started_) {
        // It gets its seats once it has caught up, and from a tick for which its input will come in time.
        const Tick roundTrip = ticksIn(client.link.ping() + 150ms);
        if (client.tick + roundTrip + rules_.window < from) return;
        from += roundTrip + rules_.inputDelay;
    }
    for (const Tick end : endsOf(client.seats)) from = std::max(from, end);
    from = std::min(from, rules_.lastTick);
    for (const std::uint32_t seat : seatsIn(client.seats))
        for (InputStream& stream = timeline_->stream(seat); stream.end() < from;) stream.append(SeatInput{});
    client.seatedFrom = from;
    client.lastOnTimeAt = now;
}

void Host::supplyInputs(Tick end) {
    const SeatMask inPlay = seatsInPlay();
    for (std::uint32_t seat = 0; seat < rules_.players; ++seat) {
        const bool local = has(localSeats_, seat);
        if (has(inPlay, seat) && !local) continue;
        for (InputStream& stream = timeline_->stream(seat); stream.end() < end;)
            stream.append(local ? localInput(seat, stream.end()) : SeatInput{});
    }
    while (rules_.governed && timeline_->stream(rules_.players).end() < end)
        timeline_->stream(rules_.players).append({true, std::exchange(pendingCeilings_, {})});
}

Peer::Pace Host::pace() const {
    double lead = 0;
    for (const Client& client : clients_)
        if (client.seatedFrom) lead = std::max(lead, client.lead);
    // Guests make up a small lag themselves.
    return {speedFor(std::max(0.0, lead - 1)), 0};
}

bool Host::hasFinished(const Client& client) const {
    return !client.pendingQuery && client.link.channel().idle() &&
           (desyncedAt_ ? client.reached : client.checked) > rules_.lastTick;
}

bool Host::isTooSlow(Client& client, Time now) const {
    const Tick confirmed = timeline_->confirmed();
    Tick end = latestTick;
    for (const Tick seatEnd : endsOf(client.seatedFrom ? client.seats : 0)) end = std::min(end, seatEnd);
    const bool progressed = std::exchange(client.lastInputEnd, end) != end;
    if (progressed || !started_ || end > confirmed || confirmed >= stopTick()) client.lastOnTimeAt = now;
    if (now - client.lastOnTimeAt > 2 * rules_.timeout) return true;

    const Tick oldestNeeded = std::min(client.checked, *std::min_element(client.wanted.begin(), client.wanted.end()));
    if (confirmed - oldestNeeded > longestLagSeconds * game_.tickRate()) return true;
    // Its reply to a desync query is a whole state, which may take a while.
    if (client.pendingQuery) return now - client.pendingQuery->opened > 10 * rules_.timeout;
    return endedAt_ && !hasFinished(client) && now - *endedAt_ > 2 * rules_.timeout;
}

std::optional<DisconnectReason> Host::reasonToClose(Client& client, Time now) {
    std::optional<DisconnectReason> disconnectReason = client.link.disconnectReason();
    try {
        while (const auto bytes = client.link.channel().takeMessage()) {
            const Message message = decodeMessage(*bytes, client.link.channel().allowed());
            require(std::holds_alternative<DesyncReply>(message));
            handleDesyncReply(client, std::get<DesyncReply>(message));
        }
    } catch (const Error& error) {
        if (error.code() != ErrorCode::BadData && error.code() != ErrorCode::Incompatible) throw;
        disconnectReason = DisconnectReason::BadMessage;
    }

    if (isTooSlow(client, now)) disconnectReason = DisconnectReason::TooSlow;
    if (client.link.silence(now) > rules_.timeout) disconnectReason = DisconnectReason::Silent;
    if (disconnectReason && client.pendingQuery) resolveDesync(client, {.tick = client.pendingQuery->first});
    if (disconnectReason) return disconnectReason;

    // Keep every link open until all players' last hashes are compared, so that all hear of a late desync.
    const auto settled = [&](const Client& other) { return !other.seatedFrom || hasFinished(other); };
    if (client.disconnecting
            ? client.link.channel().idle()
            : endedAt_ && hasFinished(client) && std::all_of(clients_.begin(), clients_.end(), settled))
        return DisconnectReason::Finished;
    return std::nullopt;
}

void Host::sendUpdates(Client& client, Time now) {
    Status status{.tick = timeline_->tick(),
                  .wanted = endsOf(client.seats),
                  .checked = client.checked,
                  .started = started_,
                  .pausedAt = pausedAt_};
    // Repeat the tick that it is seated from until its first input arrives, which acknowledges that.
    if (client.seatedFrom && status.wanted.front() == *client.seatedFrom) status.seatedFrom = client.seatedFrom;
    std::vector<Tick> ends = endsOf(client.statesLoaded > 0 ? allStreams() : 0);
    for (std::uint32_t seat = 0; seat < ends.size(); ++seat)
        if (client.seatedFrom && has(client.seats, seat)) ends[seat] = *client.seatedFrom;
    sendStatusIfDue(client, std::move(status), std::move(ends), now);
    client.link.sendFragments(now);
}

void Host::discardAcknowledged() {
    Tick hashes = timeline_->confirmed(), inputs = hashes;
    for (const Client& client : clients_) {
        hashes = std::min(hashes, client.checked);
        inputs = std::min(inputs, *std::min_element(client.wanted.begin(), client.wanted.end()));
    }
    timeline_->forgetBefore(hashes, inputs);
}

/// Ends the match at the first tick for which the host lacks an input. No guest can have confirmed a later one.
void Host::endEarly() {
    pausedAt_.reset();
    if (timeline_->knownEnd() >= rules_.lastTick) return;
    rules_.lastTick = timeline_->knownEnd();
    for (Client& client : clients_)
        if (client.statesSent > 0) client.link.channel().send(encode(EarlyEnd{rules_.lastTick}));
}

std::vector<LinkStats> Host::linkStats() const {
    std::vector<LinkStats> links;
    for (const Client& client : clients_) {
        links.push_back(client.link.stats());
        links.back().seats = seatsIn(client.seats);
    }
    return links;
}

std::unique_ptr<Peer> makeHost(Game& game, PeerOptions peer, HostOptions options) {
    return std::make_unique<Host>(game, std::move(peer), std::move(options));
}

}  // namespace samestep::netsync
