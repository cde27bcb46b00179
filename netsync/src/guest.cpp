#include "netsync/src/guest.hpp"

#include "replay/src/compression.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samestep::netsync {

using namespace std::chrono_literals;

void Guest::handle(const Packet& packet, const Envelope& envelope, Time now) {
    if (std::count(addresses_.begin(), addresses_.end(), packet.address) == 0 ||
        envelope.token != (envelope.kind == PacketKind::FromHost ? hello_.cookie : nonce_)) {
        ++stats_.dropped.stale;
    } else if (envelope.kind == PacketKind::SecretDiffers && !host_) {
        secretHintAt_ = secretHintAt_.value_or(now);
    } else if (!envelope.authentic) {
        ++stats_.dropped.unauthentic;
    } else if (envelope.kind == PacketKind::FromHost) {
        handleHostPacket(packet, envelope, now);
    } else if (host_) {
        ++stats_.dropped.stale;
    } else {
        handleAnswer(packet, envelope, now);
    }
}

void Guest::handleHostPacket(const Packet& packet, const Envelope& envelope, Time now) {
    if (!host_) {
        host_ = Remote{
            Link(outbox_, packet.address, hello_.cookie, PacketKind::FromGuest, HostOptions{}.transferRate, now)};
        host_->link.channel().allow(replay::largestUnpacked);
    }
    const auto received = host_->link.receive(envelope.body, packet.bytes.size(), now, stats_.dropped);
    if (!received || statesLoaded_ == 0) return;
    const Status& status = received->status;
    require(!status.brief);
    for (const Segment& segment : status.segments) require(segment.seat < streamCount());
    noteStatus(*host_, *received, session_.seats);
    for (const Segment& segment : status.segments)
        inputs().stream(segment.seat).append(segment, std::min(timeline_->tick() + longestLead, rules_.lastTick));
    if (status.seatedFrom && !seatedFrom_) seatedFrom_ = status.seatedFrom;
    if (!received->newest) return;
    started_ = status.started;
    pausedAt_ = status.pausedAt;
    checked_ = status.checked;

    adaptToPing();
    constexpr double farthest = 30, smoothing = 0.1;
    const double lead = timeline_->tick() + lag_ - (status.tick + exactTicksIn(host_->link.ping()) / 2);
    lead_ += smoothing * (std::clamp(lead, -farthest, farthest) - lead_);
}

// A long ping is its own player's trouble. Its clock runs behind the host's, so that the others' inputs reach it in
// time, and its input is delayed, so that this reaches the host in time all the same.
void Guest::adaptToPing() {
    const bool predicts = rules_.mode == SyncMode::Rollback;
    const double trip = exactTicksIn(host_->link.ping() * 5 / 8 + (predicts ? 50ms : 0ms));
    // By how many ticks inputs may be late on the way to this peer, and on the way to the host.
    const double slackDown = (predicts ? rules_.window : rules_.inputDelay) / 2.0;
    const double slackUp = predicts ? slackDown : -slackDown;
    const double needed = std::max(0.0, trip - slackDown) + trip - slackUp - rules_.inputDelay;
    const double added = std::clamp<double>(needed, 0, ticksIn(rules_.maxAddedDelay));
    // Every change is felt, so one of less than a tick is not made.
    if (std::abs(added - addedDelay_) >= 1 || added == 0) addedDelay_ = static_cast<Tick>(std::ceil(added));
    lag_ = std::max(0.0, std::min(trip - slackDown, inputDelay() + slackUp - trip));
}

Peer::Pace Guest::pace() const {
    if (session_.seats == 0) {
        // A spectator never predicts. It buffers a tenth of a second of input, to play smoothly through jitter.
        const Tick known = inputs().knownEnd();
        return {1, known >= stopTick() ? known : known - ticksIn(100ms)};
    }
    // A lead is only accurate to about a tick, so ignore that much. Each further tick slows the clock by 3%.
    const double excess = lead_ - std::clamp(lead_, -1.0, 1.0);
    // The clock makes up a few ticks unnoticed. The rest is played at once.
    constexpr int unnoticed = 4;
    const Tick hostNow = host_->tick + std::max(0, ticksIn(host_->link.ping() / 2) - unnoticed);
    return {1 - std::clamp(0.03 * excess, -0.15, 0.5), hostNow - static_cast<Tick>(std::ceil(lag_))};
}

void Guest::update(Time now) {
    if (leaving_) {
        if (host_) host_->link.sendDisconnect(DisconnectReason::Left, now);
        return end(MatchStatus::Left, "this peer left");
    }
    if (!host_) return sendHello(now);
    try {
        takeMessages();
    } catch (const Error& error) {
        host_->link.sendDisconnect(DisconnectReason::BadMessage, now);
        return end(MatchStatus::Refused, std::string("what the host sent cannot be used: ") + error.what());
    }
    if (kickedFor_) {
        host_->link.sendDisconnect(DisconnectReason::Left, now);
        return end(MatchStatus::Dropped,
                   "the host has kicked this peer" + (kickedFor_->empty() ? "" : ": " + *kickedFor_));
    }
    if (statesLoaded_ > 0) settleProposals();
    if (started_) play(now, pace(), session_.seats != 0);
    if (host_->link.disconnectReason() || host_->link.silence(now) > rules_.timeout)
        return endAfterDisconnect(host_->link.disconnectReason());
    // A repair may go back to the last tick that the host found equal.
    if (statesLoaded_ > 0) forgetBefore(checked_ - 1, rules_.lastTick);
    sendUpdates(now);
}

/// Drops those that the host's streams have overtaken.
void Guest::settleProposals() {
    if (!seatedFrom_) return;
    for (const std::uint32_t seat : seatsIn(session_.seats)) {
        const InputStream& stream = inputs().stream(seat);
        InputStream& proposals = inputs().proposals(seat);
        const Tick first = std::max(stream.end(), *seatedFrom_);
        for (Tick tick = std::max({proposals.first(), stream.first(), *seatedFrom_}); tick < first; ++tick)
            stats_.substitutedInputs += tick >= proposals.end() || proposals.at(tick) != stream.at(tick) ? 1 : 0;
        proposals.forgetBefore(first);
        if (proposals.end() < first) proposals = InputStream(first);
    }
}

void Guest::supplyInputs(Tick end) {
    for (const std::uint32_t seat : seatsIn(seatedFrom_ ? session_.seats : 0))
        for (InputStream& proposals = inputs().proposals(seat); proposals.end() < end;)
            proposals.append(checkedInput(options_.input(seat, proposals.end())));
}

void Guest::sendUpdates(Time now) {
    Status status;
    std::vector<Tick> ends;
    if (statesLoaded_ > 0) {
        const Tick confirmed = timeline_->confirmed();
        status = {.tick = timeline_->tick(),
                  .wanted = endsOf(allStreams()),
                  .checked = confirmed + 1,
                  .statesLoaded = statesLoaded_,
                  .sum = timeline_->sumThrough(confirmed),
                  .stepTime = rules_.governed ? static_cast<std::uint32_t>(stepTime_.count()) : 0};
        ends.resize(rules_.players);
        for (const std::uint32_t seat : seatsIn(seatedFrom_ ? session_.seats : 0))
            ends[seat] = inputs().proposals(seat).end();
    }
    sendMessages();
    sendStatusIfDue(*host_, std::move(status), std::move(ends), now);
    host_->link.sendFragments(now);
}

void Guest::endAfterDisconnect(const std::optional<DisconnectReason>& disconnectReason) {
    if (desyncedAt_) return end(MatchStatus::Desynced, "the states differ from tick " + std::to_string(*desyncedAt_));
    if (timeline_ && timeline_->confirmed() >= rules_.lastTick)
        return end(MatchStatus::Finished, "the last tick is played");
    const MatchStatus orphaned = timeline_ && rules_.hostMigration ? MatchStatus::Migrating : MatchStatus::HostLost;
    if (!disconnectReason) return end(orphaned, "the host has gone silent");
    switch (*disconnectReason) {
        case DisconnectReason::Silent: return end(MatchStatus::Dropped, "the host stopped hearing from this peer");
        case DisconnectReason::TooSlow: return end(MatchStatus::Dropped, "this peer fell too far behind");
        case DisconnectReason::BadMessage:
            return end(MatchStatus::Dropped, "the host could not use what this peer sent");
        case DisconnectReason::HandOver: return end(orphaned, "the host has handed the match over");
        default: return end(MatchStatus::HostLost, "the host has left");
    }
}

std::vector<LinkStats> Guest::linkStats() const {
    if (!host_) return {};
    LinkStats stats = host_->link.stats();
    stats.seats = seatsIn(session_.seats);
    return {stats};
}

}  // namespace samestep::netsync
