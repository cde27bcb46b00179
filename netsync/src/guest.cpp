// A guest: asks to be let in, and then follows the host.
#include "netsync/src/peer.hpp"
#include "replay/src/compression.hpp"
#include "support/hash.hpp"

#include <utility>

namespace samestep::netsync {
namespace {

using namespace std::chrono_literals;

Token randomToken() { return ByteReader(randomKey()).integer<Token>(); }

class Guest final : public Peer {
public:
    Guest(Game& game, PeerOptions options, Address host) : Peer(game, std::move(options)), address_(host) {
        const std::string& key = options_.seatKey;
        hello_ = {.identity = game.identity(),
                  .seats = localSeats_,
                  .seatKey = key.empty() ? 0 : hashBytes(key.data(), key.size()) | 1};
    }

    void setPaused(bool /*paused*/) override {
        throw Error(ErrorCode::InvalidArgument, "only the host can pause a match");
    }

private:
    void handle(const Packet& packet, const Envelope& envelope, Time now) override {
        if (packet.address != address_ ||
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
        } else if (envelope.kind == PacketKind::Challenge) {
            const auto cookie = ByteReader(envelope.body).integer<Token>();
            if (std::exchange(hello_.cookie, cookie) != cookie) helloSentAt_.reset();
            answeredAt_ = answeredAt_.value_or(now);
        } else {
            require(envelope.kind == PacketKind::Refusal);
            handleRefusal(Refusal::read(ByteReader(envelope.body)), now);
        }
    }

    void handleRefusal(Refusal refusal, Time now) {
        answeredAt_ = now;
        // The seat may be held by this player's own link from before a crash, which will time out. Give up only if
        // the holder was heard more than a second after our first request.
        seatTakenAt_ = seatTakenAt_.value_or(now);
        if (!refusal.holderSilence || now - *refusal.holderSilence > *seatTakenAt_ + 1s)
            refusal_ = std::move(refusal.reason);
    }

    void handleHostPacket(const Packet& packet, const Envelope& envelope, Time now) {
        if (!host_) {
            host_ = Remote{Link(outbox_, address_, hello_.cookie, PacketKind::FromGuest, now)};
            host_->link.channel().allow(replay::largestUnpacked);
        }
        const auto received = host_->link.receive(envelope.body, packet.bytes.size(), now, stats_.dropped);
        if (!received || !timeline_) return;
        const Status& status = received->status;
        require(!status.brief);
        for (const Segment& segment : status.segments) require(segment.seat < streamsOf(rules_));
        noteStatus(*host_, *received, localSeats_);
        for (const Segment& segment : status.segments)
            timeline_->stream(segment.seat).append(segment, std::min(timeline_->tick() + longestLead, rules_.lastTick));
        if (status.seatedFrom && !seatedFrom_) seatedFrom_ = status.seatedFrom;
        if (!received->newest) return;
        started_ = status.started;
        pausedAt_ = status.pausedAt;
        checked_ = status.checked;
    }

    void update(Time now) override {
        if (leaving_) {
            if (host_) host_->link.sendDisconnect(DisconnectReason::Left, now);
            return end(MatchStatus::Left, "this peer left");
        }
        if (!host_) return sendHello(now);
        try {
            while (const auto bytes = host_->link.channel().takeMessage())
                std::visit([this](const auto& message) { handleMessage(message); },
                           decodeMessage(*bytes, replay::largestUnpacked));
        } catch (const Error& error) {
            host_->link.sendDisconnect(DisconnectReason::BadMessage, now);
            return end(MatchStatus::Refused, std::string("what the host sent cannot be used: ") + error.what());
        }
        if (timeline_ && started_) play(now, pace(), localSeats_ != 0);
        if (host_->link.disconnectReason() || host_->link.silence(now) > rules_.timeout)
            return endAfterDisconnect(host_->link.disconnectReason());
        // A repair may go back to the last tick that the host found equal.
        if (timeline_) timeline_->forgetBefore(checked_ - 1, finalEnd());
        sendUpdates(now);
    }

    void sendHello(Time now) {
        constexpr Time interval = 100ms, hintTimeout = 2s, retryAfter = 10s;
        if (refusal_) return end(MatchStatus::Refused, *refusal_);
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
        outbox_.post(address_, PacketKind::Hello, nonce_, hello_.encode());
    }

    void handleMessage(const Rules& message) {
        require(!std::exchange(hasRules_, true) && localSeats_ >> message.rules.players == 0);
        rules_ = message.rules;
    }

    void handleMessage(const StateTransfer& transfer) {
        require(hasRules_);
        ++statesLoaded_;
        if (timeline_) return timeline_->importConfirmed(transfer);
        if (transfer.state) game_.importState(*transfer.state, transfer.shapes);
        require(game_.tick() == transfer.tick);
        timeline_.emplace(game_, rules_, options_.predict, transfer.sum, stats_);
        host_->wanted.assign(streamsOf(rules_), transfer.tick);
    }

    void handleMessage(const DesyncQuery& query) {
        require(timeline_ && query.first >= timeline_->oldest() && query.first <= timeline_->confirmed());
        Tick tick = query.first;
        for (const Hash hash : query.hashes) {
            if (tick == timeline_->confirmed() || timeline_->hashAt(tick) != hash) break;
            ++tick;
        }
        const Snapshot snapshot = timeline_->snapshotAt(tick);
        desyncReply_ = {tick, snapshot ? game_.exportEarlier(snapshot) : SavedState{}};
        host_->link.channel().send(encode(desyncReply_));
    }

    void handleMessage(const DesyncReport& report) {
        desyncs_.push_back(report.desync);
        if (!report.desync.hostState.world.empty()) desyncs_.back().guestState = std::move(desyncReply_.state);
        if (report.fatal) desyncedAt_ = report.desync.tick;
    }

    void handleMessage(const EarlyEnd& message) { rules_.lastTick = std::min(rules_.lastTick, message.lastTick); }
    void handleMessage(const DesyncReply& /*message*/) { require(false); }

    Pace pace() const {
        if (localSeats_ != 0) return {speedFor(host_->lead), host_->tick};
        // A spectator never predicts. It buffers a tenth of a second of input, to play smoothly through jitter.
        const Tick known = timeline_->knownEnd();
        return {1, known >= stopTick() ? known : known - ticksIn(100ms)};
    }

    void supplyInputs(Tick end) override {
        for (const std::uint32_t seat : options_.seats) {
            InputStream& stream = timeline_->stream(seat);
            while (seatedFrom_ && *seatedFrom_ <= stream.end() && stream.end() < end)
                stream.append(localInput(seat, stream.end()));
        }
    }

    /// Until the host has our inputs, it may still drop us and play those ticks without them.
    Tick finalEnd() const override {
        Tick end = rules_.lastTick;
        for (const std::uint32_t seat : options_.seats) end = std::min(end, host_->wanted[seat]);
        return end;
    }

    void sendUpdates(Time now) {
        Status status;
        std::vector<Tick> ends;
        if (timeline_) {
            const Tick confirmed = timeline_->confirmed();
            status = {.tick = timeline_->tick(),
                      .wanted = endsOf(allStreams()),
                      .checked = confirmed + 1,
                      .statesLoaded = statesLoaded_,
                      .sum = timeline_->sumThrough(confirmed),
                      .stepTime = rules_.governed ? static_cast<std::uint32_t>(stepTime_.count()) : 0};
            ends.resize(rules_.players);
            for (const std::uint32_t seat : options_.seats)
                if (seatedFrom_ && host_->wanted[seat] >= *seatedFrom_) ends[seat] = timeline_->stream(seat).end();
        }
        sendStatusIfDue(*host_, std::move(status), std::move(ends), now);
        host_->link.sendFragments(now);
    }

    void endAfterDisconnect(const std::optional<DisconnectReason>& disconnectReason) {
        if (desyncedAt_)
            return end(MatchStatus::Desynced, "the states differ from tick " + std::to_string(*desyncedAt_));
        if (timeline_ && timeline_->confirmed() >= rules_.lastTick)
            return end(MatchStatus::Finished, "the last tick is played");
        if (!disconnectReason) return end(MatchStatus::HostLost, "the host has gone silent");
        switch (*disconnectReason) {
            case DisconnectReason::Silent: return end(MatchStatus::Dropped, "the host stopped hearing from this peer");
            case DisconnectReason::TooSlow: return end(MatchStatus::Dropped, "this peer fell too far behind");
            case DisconnectReason::BadMessage:
                return end(MatchStatus::Dropped, "the host could not use what this peer sent");
            default: return end(MatchStatus::HostLost, "the host has left");
        }
    }

    std::vector<LinkStats> linkStats() const override {
        if (!host_) return {};
        LinkStats stats = host_->link.stats();
        stats.seats = options_.seats;
        return {stats};
    }

    Address address_;
    Hello hello_;
    Token nonce_ = randomToken();
    std::optional<Time> helloSentAt_, answeredAt_, secretHintAt_, seatTakenAt_;
    std::optional<std::string> refusal_;

    std::optional<Remote> host_;
    bool hasRules_ = false;
    std::uint32_t statesLoaded_ = 0;
    std::optional<Tick> seatedFrom_, desyncedAt_;
    Tick checked_ = 0;
    DesyncReply desyncReply_;
};

}  // namespace

std::unique_ptr<Peer> makeGuest(Game& game, PeerOptions peer, Address host) {
    return std::make_unique<Guest>(game, std::move(peer), host);
}

}  // namespace samestep::netsync
