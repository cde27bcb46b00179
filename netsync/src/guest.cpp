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
            doubtedAt_ = doubtedAt_.value_or(now);
        } else if (!envelope.authentic) {
            ++stats_.dropped.unauthentic;
        } else if (envelope.kind == PacketKind::FromHost) {
            hearHost(packet, envelope, now);
        } else if (host_) {
            ++stats_.dropped.stale;
        } else if (envelope.kind == PacketKind::Challenge) {
            const auto cookie = ByteReader(envelope.body).integer<Token>();
            if (std::exchange(hello_.cookie, cookie) != cookie) greetedAt_.reset();
            answeredAt_ = answeredAt_.value_or(now);
        } else {
            require(envelope.kind == PacketKind::Refusal);
            hearRefusal(Refusal::read(ByteReader(envelope.body)), now);
        }
    }

    void hearRefusal(Refusal refusal, Time now) {
        answeredAt_ = now;
        // The holder of the seat may be this player before a crash. It is another if it speaks well after we first
        // asked.
        seatTakenAt_ = seatTakenAt_.value_or(now);
        if (!refusal.holderSilence || now - *refusal.holderSilence > *seatTakenAt_ + 1s)
            refusal_ = std::move(refusal.reason);
    }

    void hearHost(const Packet& packet, const Envelope& envelope, Time now) {
        if (!host_) {
            host_ = Remote{Link(outbox_, address_, hello_.cookie, PacketKind::FromGuest, now)};
            host_->link.channel().allow(replay::largestUnpacked);
        }
        const auto arrival = host_->link.receive(envelope.body, packet.bytes.size(), now, stats_.dropped);
        if (!arrival || !timeline_) return;
        const Status& status = arrival->status;
        require(!status.brief);
        for (const Segment& segment : status.segments) require(segment.seat < streamsOf(rules_));
        hear(*host_, *arrival, localSeats_);
        for (const Segment& segment : status.segments)
            timeline_->stream(segment.seat).append(segment, std::min(timeline_->tick() + longestLead, rules_.lastTick));
        if (status.seatedFrom && !seatedFrom_) seatedFrom_ = status.seatedFrom;
        if (!arrival->newest) return;
        started_ = status.started;
        pausedAt_ = status.pausedAt;
        checked_ = status.checked;
    }

    void act(Time now) override {
        if (leaving_) {
            if (host_) host_->link.sendFarewell(Farewell::Left, now);
            return end(MatchStatus::Left, "this peer left");
        }
        if (!host_) return greet(now);
        try {
            while (const auto bytes = host_->link.channel().takeMessage())
                std::visit([this](const auto& message) { obey(message); },
                           decodeMessage(*bytes, replay::largestUnpacked));
        } catch (const Error& error) {
            host_->link.sendFarewell(Farewell::BadMessage, now);
            return end(MatchStatus::Refused, std::string("what the host sent cannot be used: ") + error.what());
        }
        if (timeline_ && started_) play(now, pace(), localSeats_ != 0);
        if (host_->link.farewell() || host_->link.silence(now) > rules_.timeout)
            return conclude(host_->link.farewell());
        // A repair may go back to the last tick that the host found equal.
        if (timeline_) timeline_->forgetBefore(checked_ - 1, finalEnd());
        report(now);
    }

    void greet(Time now) {
        constexpr Time interval = 100ms, doubt = 2s, patience = 10s;
        if (refusal_) return end(MatchStatus::Refused, *refusal_);
        // That hint cannot be authentic, so it counts only if no real answer comes.
        if (doubtedAt_ && !answeredAt_ && now - *doubtedAt_ > doubt)
            return end(MatchStatus::Refused, "the shared secret differs, or only one side has one");
        if (answeredAt_ && now - *answeredAt_ > patience) {
            // The host may have let us in and given up on us, and it never takes a cookie twice.
            nonce_ = randomToken();
            hello_.cookie = 0;
            answeredAt_.reset();
            doubtedAt_.reset();
        }
        if (greetedAt_ && now - *greetedAt_ < interval) return;
        greetedAt_ = now;
        outbox_.post(address_, PacketKind::Hello, nonce_, hello_.encode());
    }

    void obey(const Rules& message) {
        require(!std::exchange(hasRules_, true) && localSeats_ >> message.rules.players == 0);
        rules_ = message.rules;
    }

    void obey(const Load& load) {
        require(hasRules_);
        ++loads_;
        if (timeline_) return timeline_->adopt(load);
        if (load.state) game_.importState(*load.state, load.shapes);
        require(game_.tick() == load.tick);
        timeline_.emplace(game_, rules_, options_.predict, load.sum, stats_);
        host_->wanted.assign(streamsOf(rules_), load.tick);
    }

    void obey(const Suspicion& suspicion) {
        require(timeline_ && suspicion.first >= timeline_->oldest() && suspicion.first <= timeline_->confirmed());
        Tick tick = suspicion.first;
        for (const Hash hash : suspicion.hashes) {
            if (tick == timeline_->confirmed() || timeline_->hashAt(tick) != hash) break;
            ++tick;
        }
        const Snapshot snapshot = timeline_->snapshotAt(tick);
        evidence_ = {tick, snapshot ? game_.exportEarlier(snapshot) : SavedState{}};
        host_->link.channel().send(encode(evidence_));
    }

    void obey(const Verdict& verdict) {
        desyncs_.push_back(verdict.desync);
        if (!verdict.desync.hostState.world.empty()) desyncs_.back().guestState = std::move(evidence_.state);
        if (verdict.fatal) desyncedAt_ = verdict.desync.tick;
    }

    void obey(const EarlyEnd& message) { rules_.lastTick = std::min(rules_.lastTick, message.lastTick); }
    void obey(const Evidence& /*message*/) { require(false); }

    Pace pace() const {
        if (localSeats_ != 0) return {speedFor(host_->lead), host_->tick};
        // A spectator never predicts. It keeps a tenth of a second in hand, to play smoothly through jitter.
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

    void report(Time now) {
        Status status;
        std::vector<Tick> ends;
        if (timeline_) {
            const Tick confirmed = timeline_->confirmed();
            status = {.tick = timeline_->tick(),
                      .wanted = endsOf(allStreams()),
                      .checked = confirmed + 1,
                      .loads = loads_,
                      .sum = timeline_->sumThrough(confirmed),
                      .stepTime = rules_.governed ? static_cast<std::uint32_t>(stepTime_.count()) : 0};
            ends.resize(rules_.players);
            for (const std::uint32_t seat : options_.seats)
                if (seatedFrom_ && host_->wanted[seat] >= *seatedFrom_) ends[seat] = timeline_->stream(seat).end();
        }
        tell(*host_, std::move(status), std::move(ends), now);
        host_->link.sendFragments(now);
    }

    void conclude(const std::optional<Farewell>& farewell) {
        if (desyncedAt_)
            return end(MatchStatus::Desynced, "the states differ from tick " + std::to_string(*desyncedAt_));
        if (timeline_ && timeline_->confirmed() >= rules_.lastTick)
            return end(MatchStatus::Finished, "the last tick is played");
        if (!farewell) return end(MatchStatus::HostLost, "the host has gone silent");
        switch (*farewell) {
            case Farewell::Silent: return end(MatchStatus::Dropped, "the host stopped hearing from this peer");
            case Farewell::TooSlow: return end(MatchStatus::Dropped, "this peer fell too far behind");
            case Farewell::BadMessage: return end(MatchStatus::Dropped, "the host could not use what this peer sent");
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
    std::optional<Time> greetedAt_, answeredAt_, doubtedAt_, seatTakenAt_;
    std::optional<std::string> refusal_;

    std::optional<Remote> host_;
    bool hasRules_ = false;
    std::uint32_t loads_ = 0;
    std::optional<Tick> seatedFrom_, desyncedAt_;
    Tick checked_ = 0;
    Evidence evidence_;
};

}  // namespace

std::unique_ptr<Peer> makeGuest(Game& game, PeerOptions peer, Address host) {
    return std::make_unique<Guest>(game, std::move(peer), host);
}

}  // namespace samestep::netsync
