#include "netsync/src/peer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace samestep::netsync {

using namespace std::chrono_literals;

namespace {

double seconds(Time time) { return std::chrono::duration<double>(time).count(); }

}  // namespace

SeatMask maskOf(const std::vector<std::uint32_t>& seats, const char* place) {
    SeatMask mask = 0;
    for (const std::uint32_t seat : seats) {
        if (seat >= limits::players || has(mask, seat))
            throw Error(ErrorCode::InvalidArgument, place,
                        "seat " + std::to_string(seat) + " is repeated, or is not from 0 to 15");
        mask |= SeatMask{1} << seat;
    }
    return mask;
}

Peer::Peer(Game& game, PeerOptions options)
    : game_(game),
      options_(std::move(options)),
      localSeats_(maskOf(options_.seats, "seats")),
      outbox_{Sealer(options_.secret), {}} {
    if (localSeats_ != 0 && !options_.input)
        throw Error(ErrorCode::InvalidArgument, "input", "is needed by a peer with seats");
}

void Peer::receive(const Packet& packet, Time now) {
    if (ending_) return;
    stats_.bytesReceived += packet.bytes.size();
    if (packet.bytes.size() > largestPacket) {
        ++stats_.dropped.oversized;
        return;
    }
    try {
        const auto envelope = outbox_.sealer.open(packet.bytes);
        if (envelope) return handle(packet, *envelope, now);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::BadData) throw;
    }
    ++stats_.dropped.malformed;
}

std::vector<Packet> Peer::advance(Time now) {
    if (!ending_) update(now);
    if (timeline_) seatChanges_ = timeline_->takeSeatChanges();
    reportedDesyncs_ = std::exchange(desyncs_, {});
    for (const Packet& packet : outbox_.packets) stats_.bytesSent += packet.bytes.size();
    return std::exchange(outbox_.packets, {});
}

MatchStatus Peer::status() const {
    if (ending_) return *ending_;
    if (!timeline_) return MatchStatus::Connecting;
    if (!started_) return MatchStatus::Waiting;
    return pausedAt_ && timeline_->tick() >= *pausedAt_ ? MatchStatus::Paused : MatchStatus::Playing;
}

MatchStats Peer::stats() const {
    MatchStats stats = stats_;
    stats.links = linkStats();
    return stats;
}

void Peer::end(MatchStatus status, std::string reason) {
    ending_ = status;
    reason_ = std::move(reason);
    if (!timeline_) return;
    timeline_->dropUnconfirmed();
    game_.end();
}

SeatInput Peer::localInput(std::uint32_t seat, Tick tick) const {
    SeatInput input{true, options_.input(seat, tick)};
    if (input.input.size() > limits::inputBytes)
        throw Error(ErrorCode::InvalidArgument, "input", "is longer than 512 bytes");
    return input;
}

Tick Peer::ticksIn(Time time) const {
    return static_cast<Tick>(std::min<double>(seconds(time) * game_.tickRate(), deepestWindow));
}

double Peer::speedFor(double lead) {
    // A lead is only accurate to about a tick, so ignore that much. Each further tick slows the clock by 3%.
    const double excess = lead - std::clamp(lead, -1.0, 1.0);
    return 1 - std::clamp(0.03 * excess, -0.15, 0.5);
}

bool Peer::canStep(bool mayPredict) const {
    const Tick depth = timeline_->tick() - timeline_->confirmed();
    if (timeline_->knownEnd() > timeline_->tick()) return depth < deepestWindow;
    return mayPredict && rules_.mode == SyncMode::Rollback && depth < rules_.window;
}

void Peer::play(Time now, const Pace& pace, bool mayPredict) {
    const Time elapsed = now - std::exchange(playedAt_, now).value_or(now);
    const int rate = game_.tickRate();
    // After a hitch or a stall, make up for a tenth of a second at most. More would look like fast-forward.
    due_ = std::min(due_ + seconds(elapsed) * rate * pace.speed, std::max(2.0, rate / 10.0));
    if (stalled_) stats_.stalledFor += elapsed;
    const bool wasStalled = std::exchange(stalled_, false);

    Timeline& timeline = *timeline_;
    supplyInputs(std::min(timeline.tick(), rules_.lastTick));
    timeline.reconcile(finalEnd());
    // Catching up is spread over several calls, so that the game stays responsive.
    const int mostTicks = std::max(16, rate / 4);
    for (int played = 0; played < mostTicks && timeline.tick() < stopTick(); ++played) {
        if (due_ < 1 && timeline.tick() >= pace.catchUpTo) break;
        supplyInputs(std::min(timeline.tick() + rules_.inputDelay + 1, rules_.lastTick));
        if (!canStep(mayPredict)) {
            stats_.stalls += wasStalled && played == 0 ? 0 : 1;
            stalled_ = true;
            break;
        }
        timeline.step();
        timeline.reconcile(finalEnd());
        if (due_ >= 1) due_ -= 1;
    }
    if (timeline.tick() >= stopTick()) due_ = 0;
}

void Peer::noteStatus(Remote& remote, const Link::ReceivedStatus& received, SeatMask seats) {
    const Status& status = received.status;
    if (status.brief) seats = 0;
    require(status.wanted.size() == static_cast<std::size_t>(std::popcount(seats)));
    auto wanted = status.wanted.begin();
    for (std::uint32_t seat = 0; seat < streamsOf(rules_); ++seat)
        if (has(seats, seat))
            remote.wanted[seat] = std::max(remote.wanted[seat], std::min(*wanted++, timeline_->stream(seat).end()));
    if (!received.newest) return;

    remote.tick = status.tick;
    constexpr double farthest = 30, smoothing = 0.1;
    const double lead = timeline_->tick() - (status.tick + seconds(remote.link.ping()) / 2 * game_.tickRate());
    remote.lead += smoothing * (std::clamp(lead, -farthest, farthest) - remote.lead);
}

std::vector<Tick> Peer::endsOf(SeatMask seats) const {
    std::vector<Tick> ends;
    for (std::uint32_t seat = 0; seat < streamsOf(rules_); ++seat)
        if (has(seats, seat)) ends.push_back(timeline_->stream(seat).end());
    return ends;
}

void Peer::sendStatusIfDue(Remote& remote, Status status, std::vector<Tick> ends, Time now) {
    // New input goes out at once, but under rollback no more than about once a tick. Lockstep waits for it, so there
    // it may go more often. Without new input, a status still repeats what has not been acknowledged.
    const bool news = remote.sentEnds.empty() || remote.sentEnds.back() != ends;
    const Time period = std::clamp<Time>(Time(1s) / game_.tickRate(), 8ms, 33ms);
    const Time gap = rules_.mode == SyncMode::Lockstep ? period / 16 : period * 3 / 4;
    if (remote.link.sinceStatus(now) < (news ? gap : period * 3 / 2)) return;

    // Repeating all that is unacknowledged would cost in proportion to the ping. Instead each input goes in five
    // statuses in a row, and then in every eighth. Even at 25% loss, all five are lost only once in a thousand.
    constexpr std::uint32_t copies = 5, fullEvery = 8;
    const bool full = ++remote.statuses % fullEvery == 0 || !news || remote.backlog || remote.sentEnds.size() < copies;
    std::vector<Tick> firsts = remote.wanted;
    if (!full)
        for (std::size_t seat = 0; seat < remote.sentEnds.front().size(); ++seat)
            firsts[seat] = std::max(firsts[seat], remote.sentEnds.front()[seat]);
    status.brief = !full && status.statesLoaded > 0;
    remote.backlog = !sendStatus(remote, status, firsts, ends, now);
    remote.sentEnds.push_back(std::move(ends));
    if (remote.sentEnds.size() > copies) remote.sentEnds.pop_front();
}

bool Peer::sendStatus(Remote& remote, const Status& status, std::span<const Tick> firsts, std::span<const Tick> ends,
                      Time now) {
    Bytes packet;
    packet.reserve(largestPacket);
    ByteWriter out(packet);
    status.write(out);
    const std::size_t headSize = packet.size();
    constexpr int mostPackets = 8;
    int packets = 1;
    bool complete = true;
    for (std::size_t i = 0; i < ends.size(); ++i) {
        // The seats take turns at going first, so that none is starved when the packets are full.
        const auto seat = static_cast<std::uint32_t>((remote.statuses + i) % ends.size());
        Tick first = firsts[seat];
        while (first < ends[seat]) {
            first = timeline_->stream(seat).write(packet, Link::statusBytes, seat, first, ends[seat], status.tick);
            if (first == ends[seat] || packets == mostPackets || first - firsts[seat] >= longestLead) break;
            remote.link.sendStatus(packet, now);
            packet.resize(headSize);
            ++packets;
        }
        complete = complete && first >= ends[seat];
    }
    remote.link.sendStatus(packet, now);
    return complete;
}

}  // namespace samestep::netsync
