#include "netsync/src/peer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace samestep::netsync {

using namespace std::chrono_literals;

namespace {

double seconds(Time time) { return std::chrono::duration<double>(time).count(); }

}  // namespace

Peer::Peer(Session& session)
    : session_(session),
      game_(session.game),
      options_(session.options),
      rules_(session.rules),
      stats_(session.stats),
      timeline_(session.timeline),
      outbox_{Sealer(options_.secret), {}} {}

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
    reported_ = {};
    if (ending_ == MatchStatus::Migrating && leaving_) end(MatchStatus::Left, "this peer left");
    if (!ending_) update(now);
    if (timeline_) {
        news_.seatChanges = timeline_->takeSeatChanges();
        const std::uint32_t played = timeline_->confirmedSerialOf(session_.self);
        while (!session_.orders.empty() && session_.orders.front().serial <= played) session_.orders.pop_front();
    }
    session_.hasStarted = session_.hasStarted || started_;
    reported_ = std::exchange(news_, {});
    for (const Packet& packet : outbox_.packets) stats_.bytesSent += packet.bytes.size();
    return std::exchange(outbox_.packets, {});
}

MatchStatus Peer::status() const {
    if (ending_) return *ending_;
    if (!timeline_) return MatchStatus::Connecting;
    if (!started_) return MatchStatus::Waiting;
    return pausedAt_ && timeline_->tick() >= *pausedAt_ ? MatchStatus::Paused : MatchStatus::Playing;
}

void Peer::end(MatchStatus status, std::string reason) {
    ending_ = status;
    reason_ = std::move(reason);
    if (!timeline_) return;
    timeline_->dropUnconfirmed();
    if (status != MatchStatus::Migrating) game_.end();
}

SeatInput Peer::checkedInput(Input input) const {
    if (input.size() > limits::inputBytes) throw Error(ErrorCode::InvalidArgument, "input", "is longer than 512 bytes");
    return {true, std::move(input)};
}

double Peer::exactTicksIn(Time time) const { return seconds(time) * game_.tickRate(); }
Tick Peer::ticksIn(Time time) const { return static_cast<Tick>(std::min<double>(exactTicksIn(time), deepestWindow)); }

void Peer::forgetBefore(Tick hashes, Tick streams) {
    if (rules_.hostMigration) streams = std::min(streams, timeline_->confirmed() - longestLead);
    timeline_->forgetBefore(hashes, streams);
}

bool Peer::canStep(bool mayPredict) const {
    const Tick depth = timeline_->tick() - timeline_->confirmed();
    if (inputs().playableEnd() > timeline_->tick()) return depth < deepestWindow;
    return mayPredict && rules_.mode == SyncMode::Rollback && depth < rules_.window;
}

void Peer::play(Time now, const Pace& pace, bool mayPredict) {
    // An update that throws sends nothing. So the next one only keeps in touch, in case the game throws every time.
    if (std::exchange(gameHasThrown_, false)) return;
    const Time elapsed = now - std::exchange(playedAt_, now).value_or(now);
    // After a hitch or a stall, make up for a tenth of a second at most. More would look like fast-forward.
    due_ = std::min(due_ + exactTicksIn(elapsed) * pace.speed, std::max(2.0, exactTicksIn(100ms)));
    if (stalled_) stats_.stalledFor += elapsed;
    gameHasThrown_ = true;
    playDueTicks(pace, mayPredict, std::exchange(stalled_, false));
    gameHasThrown_ = false;
}

void Peer::playDueTicks(const Pace& pace, bool mayPredict, bool wasStalled) {
    Timeline& timeline = *timeline_;
    supplyInputs(std::min(timeline.tick(), rules_.lastTick));
    timeline.reconcile(rules_.lastTick);
    // Catching up is spread over several calls, so that the game stays responsive.
    const Budget budget(options_);
    const int mostTicks = std::max(16, game_.tickRate() / 4);
    for (int played = 0; played < mostTicks && timeline.tick() < stopTick(); ++played) {
        if (due_ < 1 && timeline.tick() >= pace.catchUpTo) break;
        // Two ticks always go, or a slow machine would never catch up.
        if (played > 1 && budget.isSpent()) break;
        supplyInputs(std::min(timeline.tick() + inputDelay() + 1, rules_.lastTick));
        if (!canStep(mayPredict)) {
            stats_.stalls += wasStalled && played == 0 ? 0 : 1;
            stalled_ = true;
            break;
        }
        timeline.step();
        timeline.reconcile(rules_.lastTick);
        if (due_ >= 1) due_ -= 1;
    }
    if (timeline.tick() >= stopTick()) due_ = 0;
}

void Peer::noteStatus(Remote& remote, const Link::ReceivedStatus& received, SeatMask streams) {
    const Status& status = received.status;
    if (status.brief) streams = 0;
    require(status.wanted.size() == static_cast<std::size_t>(std::popcount(streams)));
    auto wanted = status.wanted.begin();
    for (std::uint32_t index = 0; index < streamCount(); ++index)
        if (has(streams, index))
            remote.wanted[index] = std::max(remote.wanted[index], std::min(*wanted++, outgoing(index).end()));
    if (received.newest) remote.tick = status.tick;
}

std::vector<Tick> Peer::endsOf(SeatMask streams) const {
    std::vector<Tick> ends;
    for (std::uint32_t index = 0; index < streamCount(); ++index)
        if (has(streams, index)) ends.push_back(inputs().stream(index).end());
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
        Tick first = std::max(firsts[seat], outgoing(seat).first());
        const Tick from = first;
        while (first < ends[seat]) {
            first = outgoing(seat).write(packet, Link::statusBytes, seat, first, ends[seat], status.tick);
            if (first == ends[seat] || packets == mostPackets || first - from >= longestLead) break;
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
