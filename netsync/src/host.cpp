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
    check(host_.rules);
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
    // Far enough ahead for the word to arrive before any player gets there.
    Time slowest{};
    for (const Member& member : members_)
        if (member.seatedFrom) slowest = std::max(slowest, member.link.ping());
    if (!pausedAt_) pausedAt_ = std::min(game_.tick() + (started_ ? ticksIn(slowest + 100ms) : 0), rules_.lastTick);
}

void Host::decree(Bytes decree) {
    if (!rules_.governed) throw Error(ErrorCode::InvalidArgument, "ceilings need a match whose rules say `governed`");
    decree_ = std::move(decree);
}

Time Host::slowestStepTime() const {
    Time slowest = stepTime_;
    for (const Member& member : members_)
        if (member.seatedFrom) slowest = std::max(slowest, member.stepTime);
    return slowest;
}

void Host::handle(const Packet& packet, const Envelope& envelope, Time now) {
    if (envelope.kind == PacketKind::Hello) return hearHello(packet, envelope, now);
    const auto member = std::find_if(members_.begin(), members_.end(), [&](const Member& known) {
        return known.link.token() == envelope.token && known.link.address() == packet.address;
    });
    if (!envelope.authentic) {
        ++stats_.dropped.unauthentic;
    } else if (envelope.kind != PacketKind::FromGuest || member == members_.end()) {
        ++stats_.dropped.stale;
    } else if (const auto arrival = member->link.receive(envelope.body, packet.bytes.size(), now, stats_.dropped)) {
        hearMember(*member, *arrival);
    }
}

void Host::hearMember(Member& member, const Link::Arrival& arrival) {
    const Status& status = arrival.status;
    if (status.brief ? member.loads == 0 : status.loads == 0) return;
    require(status.loads <= member.loadsSent);
    const Tick limit = timeline_->tick() + longestLead;
    for (const Segment& segment : status.segments) {
        const bool own = member.seatedFrom && has(member.seats, segment.seat);
        if (own && segment.first <= limit) continue;
        ++(own ? stats_.dropped.farFuture : stats_.dropped.unauthentic);
        return;
    }
    hear(member, arrival, allStreams());
    for (const Segment& segment : status.segments)
        timeline_->stream(segment.seat).append(segment, std::min(limit, rules_.lastTick));

    if (status.brief) return;
    if (arrival.newest) member.stepTime = Time(status.stepTime);
    member.loads = std::max(member.loads, status.loads);
    if (status.loads < member.loadsSent) return;
    member.reached = std::max(member.reached, status.checked);
    if (!member.claim && status.checked > member.checked) member.claim = {status.checked, status.sum};
}

void Host::act(Time now) {
    if (!timeline_) timeline_.emplace(game_, rules_, options_.predict, 0, stats_);
    if (leaving_) endEarly();
    for (Member& member : members_) {
        if (member.loadsSent == 0) welcome(member);
        seat(member, now);
    }
    started_ = started_ || (awaited_ & ~seatsInPlay()) == 0;
    if (started_) play(now, pace(), true);
    if (!endedAt_ && (started_ || leaving_) && timeline_->confirmed() >= rules_.lastTick) endedAt_ = now;

    for (Member& member : members_) compareHashes(member, now);
    for (auto member = members_.begin(); member != members_.end();) {
        const auto farewell = reasonToClose(*member, now);
        if (!farewell) {
            report(*member++, now);
            continue;
        }
        member->link.sendFarewell(*farewell, now);
        retire(member->link.token());
        member = members_.erase(member);
    }
    forgetWhatAllHave();

    if (!endedAt_ || !members_.empty()) return;
    if (desyncedAt_) return end(MatchStatus::Desynced, "the states differ from tick " + std::to_string(*desyncedAt_));
    end(MatchStatus::Finished, leaving_ ? "the host ended the match" : "the last tick is played");
}

SeatMask Host::seatsInPlay() const {
    SeatMask seats = localSeats_;
    for (const Member& member : members_)
        if (member.seatedFrom) seats |= member.seats;
    return seats;
}

void Host::seat(Member& member, Time now) {
    if (member.seats == 0 || member.seatedFrom || member.loads == 0 || member.dismissed) return;
    Tick from = timeline_->tick();
    if (started_) {
        // It gets its seats once it has caught up, and from a tick for which its input will come in time.
        const Tick roundTrip = ticksIn(member.link.ping() + 150ms);
        if (member.tick + roundTrip + rules_.window < from) return;
        from += roundTrip + rules_.inputDelay;
    }
    for (const Tick end : endsOf(member.seats)) from = std::max(from, end);
    from = std::min(from, rules_.lastTick);
    for (const std::uint32_t seat : seatsIn(member.seats))
        for (InputStream& stream = timeline_->stream(seat); stream.end() < from;) stream.append(SeatInput{});
    member.seatedFrom = from;
    member.punctualAt = now;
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
        timeline_->stream(rules_.players).append({true, std::exchange(decree_, {})});
}

Peer::Pace Host::pace() const {
    double lead = 0;
    for (const Member& member : members_)
        if (member.seatedFrom) lead = std::max(lead, member.lead);
    // Guests make up a small lag themselves.
    return {speedFor(std::max(0.0, lead - 1)), 0};
}

bool Host::hasFinished(const Member& member) const {
    return !member.inquiry && member.link.channel().idle() &&
           (desyncedAt_ ? member.reached : member.checked) > rules_.lastTick;
}

bool Host::isTooSlow(Member& member, Time now) const {
    const Tick confirmed = timeline_->confirmed();
    Tick end = latestTick;
    for (const Tick seatEnd : endsOf(member.seatedFrom ? member.seats : 0)) end = std::min(end, seatEnd);
    const bool progressed = std::exchange(member.punctualTo, end) != end;
    if (progressed || !started_ || end > confirmed || confirmed >= stopTick()) member.punctualAt = now;
    if (now - member.punctualAt > 2 * rules_.timeout) return true;

    const Tick oldestNeeded = std::min(member.checked, *std::min_element(member.wanted.begin(), member.wanted.end()));
    if (confirmed - oldestNeeded > longestLagSeconds * game_.tickRate()) return true;
    // Its answer to an inquiry is a whole state, which may take a while.
    if (member.inquiry) return now - member.inquiry->opened > 10 * rules_.timeout;
    return endedAt_ && !hasFinished(member) && now - *endedAt_ > 2 * rules_.timeout;
}

std::optional<Farewell> Host::reasonToClose(Member& member, Time now) {
    std::optional<Farewell> farewell = member.link.farewell();
    try {
        while (const auto bytes = member.link.channel().takeMessage()) {
            const Message message = decodeMessage(*bytes, member.link.channel().allowed());
            require(std::holds_alternative<Evidence>(message));
            takeEvidence(member, std::get<Evidence>(message));
        }
    } catch (const Error& error) {
        if (error.code() != ErrorCode::BadData && error.code() != ErrorCode::Incompatible) throw;
        farewell = Farewell::BadMessage;
    }

    if (isTooSlow(member, now)) farewell = Farewell::TooSlow;
    if (member.link.silence(now) > rules_.timeout) farewell = Farewell::Silent;
    if (farewell && member.inquiry) judge(member, {.tick = member.inquiry->first});
    if (farewell) return farewell;

    // Nobody is let go while a player's last hashes may still turn out to differ.
    const auto settled = [&](const Member& other) { return !other.seatedFrom || hasFinished(other); };
    if (member.dismissed ? member.link.channel().idle()
                         : endedAt_ && hasFinished(member) && std::all_of(members_.begin(), members_.end(), settled))
        return Farewell::Finished;
    return std::nullopt;
}

void Host::report(Member& member, Time now) {
    Status status{.tick = timeline_->tick(),
                  .wanted = endsOf(member.seats),
                  .checked = member.checked,
                  .started = started_,
                  .pausedAt = pausedAt_};
    // Its first input shows that it knows of its seats.
    if (member.seatedFrom && status.wanted.front() == *member.seatedFrom) status.seatedFrom = member.seatedFrom;
    std::vector<Tick> ends = endsOf(member.loads > 0 ? allStreams() : 0);
    for (std::uint32_t seat = 0; seat < ends.size(); ++seat)
        if (member.seatedFrom && has(member.seats, seat)) ends[seat] = *member.seatedFrom;
    tell(member, std::move(status), std::move(ends), now);
    member.link.sendFragments(now);
}

void Host::forgetWhatAllHave() {
    Tick hashes = timeline_->confirmed(), inputs = hashes;
    for (const Member& member : members_) {
        hashes = std::min(hashes, member.checked);
        inputs = std::min(inputs, *std::min_element(member.wanted.begin(), member.wanted.end()));
    }
    timeline_->forgetBefore(hashes, inputs);
}

/// No guest can have confirmed a tick for which the host lacks an input.
void Host::endEarly() {
    pausedAt_.reset();
    if (timeline_->knownEnd() >= rules_.lastTick) return;
    rules_.lastTick = timeline_->knownEnd();
    for (Member& member : members_)
        if (member.loadsSent > 0) member.link.channel().send(encode(EarlyEnd{rules_.lastTick}));
}

std::vector<LinkStats> Host::linkStats() const {
    std::vector<LinkStats> links;
    for (const Member& member : members_) {
        links.push_back(member.link.stats());
        links.back().seats = seatsIn(member.seats);
    }
    return links;
}

std::unique_ptr<Peer> makeHost(Game& game, PeerOptions peer, HostOptions options) {
    return std::make_unique<Host>(game, std::move(peer), std::move(options));
}

}  // namespace samestep::netsync
