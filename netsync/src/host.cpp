#include "netsync/src/host.hpp"

#include <algorithm>
#include <utility>

namespace samestep::netsync {

using namespace std::chrono_literals;

Host::Host(Session& session, HostOptions options)
    : Peer(session), host_(std::move(options)), ownRelay_(relayLimiterFor(host_)) {
    if (host_.transferRate < 16 << 10 || host_.transferRate > 2 << 20)
        throw Error(ErrorCode::InvalidArgument, "transferRate", "is not from 16 KB to 2 MB");
    MatchRules rules = timeline_ ? rules_ : host_.rules;
    if (rules.window == 0) rules.window = std::max(ticksIn(601ms), 8);
    rules.maxWait = rules.maxWait.value_or(rules.mode == SyncMode::Rollback ? 500ms : rules.timeout);
    rules.lastTick = std::min(rules.lastTick, latestTick - 1);
    validate(rules);
    const SeatMask existing = (SeatMask{1} << rules.players) - 1, open = checkedMaskOf(host_.openSeats, "openSeats");
    const Error tooFew(ErrorCode::InvalidArgument, "seats", "the match has only " + std::to_string(rules.players));
    if (((session.seats | open) & ~existing) != 0) throw Error(tooFew);
    rules_ = rules;
    awaited_ = existing & ~open;
    seatKeys_.resize(rules_.players);
    if (timeline_) {
        beginTakeover();
        return;
    }

    const std::optional<SeatMask> seats = withFreeSeats(session.seats, options_.anySeats, 0);
    if (!seats) throw Error(tooFew);
    if (rules_.lastTick < (host_.resume ? inspectState(host_.resume->world).tick : game_.tick()))
        throw Error(ErrorCode::InvalidArgument, "lastTick", "is before the match's first tick");
    if (host_.resume) game_.importState(*host_.resume);
    session.seats = *seats;
    session.self = ++lastMember_;
    session.members = {{session.self, seatsIn(session.seats), options_.description, true}};
}

void Host::setPaused(bool paused) {
    if (!paused) return pausedAt_.reset();
    // Pause far enough ahead that every player hears of it before reaching that tick.
    Time slowest{};
    for (const Client& client : clients_)
        if (client.seatedFrom) slowest = std::max(slowest, client.link.ping());
    if (!pausedAt_) pausedAt_ = std::min(game_.tick() + (started_ ? ticksIn(slowest + 100ms) : 0), rules_.lastTick);
}

void Host::setInputDelay(Tick ticks) {
    MatchRules changed = rules_;
    changed.inputDelay = ticks;
    validate(changed);
    rules_ = changed;
    broadcast(NewInputDelay{ticks});
}

void Host::handOver() {
    if (!rules_.hostMigration)
        throw Error(ErrorCode::InvalidArgument, "handing over needs a match whose rules say `hostMigration`");
    handingOver_ = true;
}

void Host::setCeilings(Bytes ceilings) {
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
        handleStatus(*client, *received, now);
    }
}

void Host::handleStatus(Client& client, const Link::ReceivedStatus& received, Time now) {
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
    for (const Segment& segment : status.segments) {
        InputStream& stream = inputs().stream(segment.seat);
        const Tick before = stream.end();
        stream.append(segment, std::min(limit, rules_.lastTick));
        client.punctuality.hasSentInput = true;
        if (stream.end() > before) client.punctuality.lastInputAt = now;
    }

    if (status.brief) return;
    if (received.newest) client.stepTime = Time(status.stepTime);
    client.statesLoaded = std::max(client.statesLoaded, status.statesLoaded);
    if (status.statesLoaded < client.statesSent) return;
    client.reached = std::max(client.reached, status.checked);
    if (!client.reportedSum && status.checked > client.checked) client.reportedSum = {status.checked, status.sum};
}

void Host::update(Time now) {
    if (!timeline_) timeline_.emplace(game_, TickInputs(rules_.players, game_.tick(), options_.predict), 0, stats_);
    if (handingOver_) {
        for (Client& client : clients_) client.link.sendDisconnect(DisconnectReason::HandOver, now);
        return end(MatchStatus::Left, "this host handed the match over");
    }
    if (takeover_) continueTakeover(now);
    if (leaving_) endEarly();
    for (Client& client : clients_) {
        if (!client.welcomed) welcome(client);
        if (!takeover_) seat(client, now);
    }
    const bool seatsAreTaken = !host_.manualStart && (awaited_ & ~seatsInPlay()) == 0;
    const auto isReady = [](const Client& client) {
        return client.seats == 0 || client.seatedFrom || client.dismissedAt;
    };
    const bool isCalledFor = startCalled_ && std::all_of(clients_.begin(), clients_.end(), isReady);
    started_ = started_ || (!takeover_ && (seatsAreTaken || isCalledFor || session_.hasStarted));

    relayOwn(now);
    if (!takeover_) acceptOrders(now);
    for (Client& client : clients_) coverFor(client, now);
    if (started_) play(now, {}, true);
    if (!endedAt_ && (started_ || leaving_) && timeline_->confirmed() >= rules_.lastTick) endedAt_ = now;
    serveClients(now);
    discardAcknowledged();

    if (!endedAt_ || !clients_.empty()) return;
    if (desyncedAt_) return end(MatchStatus::Desynced, "the states differ from tick " + std::to_string(*desyncedAt_));
    end(MatchStatus::Finished, leaving_ ? "the host ended the match" : "the last tick is played");
}

void Host::serveClients(Time now) {
    for (Client& client : clients_) compareHashes(client, now);
    for (auto client = clients_.begin(); client != clients_.end();) {
        const auto disconnectReason = reasonToClose(*client, now);
        if (disconnectReason) {
            client->link.sendDisconnect(*disconnectReason, now);
            retire(client->link.token());
            removeMember(client->id);
        }
        client = disconnectReason ? clients_.erase(client) : std::next(client);
    }
    if (std::exchange(rosterChanged_, false)) broadcast(Roster{session_.members});

    const Budget budget(options_);
    bool isFirst = true;
    for (Client& client : clients_) {
        // One state always gets on a little.
        const bool mayWork = client.stateSender && (std::exchange(isFirst, false) || !budget.isSpent());
        if (mayWork && client.stateSender->send(client.link, budget)) client.stateSender.reset();
        sendUpdates(client, now);
    }
}

SeatMask Host::seatsInPlay() const {
    SeatMask seats = session_.seats;
    for (const Client& client : clients_)
        if (client.seatedFrom) seats |= client.seats;
    return seats;
}

void Host::seat(Client& client, Time now) {
    if (client.seats == 0 || client.seatedFrom || client.statesLoaded == 0 || client.dismissedAt) return;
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
        for (InputStream& stream = inputs().stream(seat); stream.end() < from;) stream.append(SeatInput{});
    client.seatedFrom = from;
    client.punctuality.lastInputAt = now;
}

void Host::supplyInputs(Tick end) {
    const SeatMask inPlay = seatsInPlay();
    for (std::uint32_t seat = 0; seat < rules_.players; ++seat) {
        const bool local = has(session_.seats, seat);
        if (has(inPlay, seat) && !local) continue;
        for (InputStream& stream = inputs().stream(seat); stream.end() < end;)
            stream.append(local ? checkedInput(options_.input(seat, stream.end())) : SeatInput{});
    }
    while (inputs().control().end() < end) inputs().control().append({true, nextControl().encode()});
}

bool Host::hasFinished(const Client& client) const {
    return !client.pendingQuery && client.link.channel().idle() &&
           (desyncedAt_ ? client.reached : client.checked) > rules_.lastTick;
}

std::optional<DisconnectReason> Host::reasonToClose(Client& client, Time now) {
    std::optional<DisconnectReason> disconnectReason = client.link.disconnectReason();
    try {
        takeMessages(client, now);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::BadData && error.code() != ErrorCode::Incompatible) throw;
        disconnectReason = DisconnectReason::BadMessage;
    }

    if (isTooSlow(client, now)) disconnectReason = DisconnectReason::TooSlow;
    if (client.link.silence(now) > rules_.timeout) disconnectReason = DisconnectReason::Silent;
    if (disconnectReason && client.pendingQuery) resolveDesync(client, {.tick = client.pendingQuery->first}, now);
    if (disconnectReason) return disconnectReason;
    if (client.dismissedAt)
        return client.link.channel().idle() ? std::optional(DisconnectReason::Finished) : std::nullopt;
    if (!endedAt_ || !hasFinished(client)) return std::nullopt;

    // Keep every link open until all players' last hashes are compared, so that all hear of a late desync.
    const auto isSettled = [&](const Client& other) {
        return !other.seatedFrom || hasFinished(other) || (hasUsedUpPatience(other) && now - *endedAt_ > 500ms);
    };
    if (std::all_of(clients_.begin(), clients_.end(), isSettled)) return DisconnectReason::Finished;
    return std::nullopt;
}

void Host::sendUpdates(Client& client, Time now) {
    sendOrders(client);
    Status status{.tick = timeline_->tick(),
                  .wanted = endsOf(client.seats),
                  .checked = client.checked,
                  .started = started_,
                  .pausedAt = pausedAt_};
    // Its first input acknowledges the tick that it is seated from.
    if (!client.punctuality.hasSentInput) status.seatedFrom = client.seatedFrom;
    sendStatusIfDue(client, std::move(status), endsOf(client.statesLoaded > 0 ? allStreams() : 0), now);
    client.link.sendFragments(now);
}

void Host::discardAcknowledged() {
    Tick hashes = timeline_->confirmed(), streams = hashes;
    for (const Client& client : clients_) {
        if (client.statesSent == 0) continue;
        hashes = std::min(hashes, client.checked);
        streams = std::min(streams, *std::min_element(client.wanted.begin(), client.wanted.end()));
    }
    forgetBefore(hashes, streams);
}

/// Ends the match at the first tick for which the host lacks an input. No guest can have confirmed a later one.
void Host::endEarly() {
    pausedAt_.reset();
    if (inputs().knownEnd() >= rules_.lastTick) return;
    rules_.lastTick = inputs().knownEnd();
    broadcast(EarlyEnd{rules_.lastTick});
}

std::vector<LinkStats> Host::linkStats() const {
    std::vector<LinkStats> links;
    for (const Client& client : clients_) {
        links.push_back(client.link.stats());
        links.back().seats = seatsIn(client.seats);
    }
    return links;
}

}  // namespace samestep::netsync
