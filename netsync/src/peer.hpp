// What the host and a guest have in common: the clock, the local players, and sending inputs.
#pragma once

#include "netsync/src/link.hpp"
#include "netsync/src/timeline.hpp"

namespace samestep::netsync {

/// What is known of the peer at the other end of a link.
struct Remote {
    Link link;
    /// For each seat, the first tick of input that it lacks.
    std::vector<Tick> wanted;
    Tick tick = 0;
    /// How many ticks this peer is ahead of it, smoothed.
    double lead = 0;
    /// Where each seat's input ended in the last few statuses that it was sent, the oldest first.
    std::deque<std::vector<Tick>> sentEnds;
    /// How many statuses it was sent, and whether the last left input out for lack of room.
    std::uint32_t statuses = 0;
    bool backlog = false;
};

class Peer {
public:
    Peer(Game& game, PeerOptions options);
    virtual ~Peer() = default;
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    void receive(const Packet& packet, Time now);
    std::vector<Packet> advance(Time now);
    virtual void setPaused(bool paused) = 0;
    virtual void decree(Bytes /*ceilings*/) {
        throw Error(ErrorCode::InvalidArgument, "only the host can set a match's ceilings");
    }
    void reportStepTime(Time time) { stepTime_ = std::clamp<Time>(time, {}, std::chrono::seconds(10)); }
    virtual Time slowestStepTime() const { return stepTime_; }
    void leave() { leaving_ = true; }

    MatchStatus status() const;
    const std::string& reason() const { return reason_; }
    const MatchRules& rules() const { return rules_; }
    Tick confirmedTick() const { return timeline_ ? timeline_->confirmed() : game_.tick(); }
    std::span<const SeatChange> seatChanges() const { return seatChanges_; }
    std::span<const Desync> desyncs() const { return reportedDesyncs_; }
    MatchStats stats() const;

protected:
    /// How fast the clock runs, and up to which tick to play without waiting for it.
    struct Pace {
        double speed = 1;
        Tick catchUpTo = 0;
    };

    /// May throw `BadData`, before it has changed anything.
    virtual void handle(const Packet& packet, const Envelope& envelope, Time now) = 0;
    virtual void update(Time now) = 0;
    /// Adds this peer's own inputs for the ticks before `end`.
    virtual void supplyInputs(Tick end) = 0;
    /// The first tick for which the host may still play other inputs than this peer's. Confirmation stops there.
    virtual Tick finalEnd() const = 0;
    virtual std::vector<LinkStats> linkStats() const = 0;

    /// Corrects the past and plays the ticks that are due.
    void play(Time now, const Pace& pace, bool mayPredict);
    /// The last tick to play for now.
    Tick stopTick() const { return std::min(rules_.lastTick, pausedAt_.value_or(latestTick)); }
    SeatInput localInput(std::uint32_t seat, Tick tick) const;
    /// Rounded down, and at most `deepestWindow`.
    Tick ticksIn(Time time) const;
    /// The clock's speed when it is `lead` ticks ahead.
    static double speedFor(double lead);

    /// Notes the remote's tick and which inputs of `seats` it has.
    void noteStatus(Remote& remote, const Link::ReceivedStatus& received, SeatMask seats);
    /// The ends of the streams of `seats`, as a status gives them.
    std::vector<Tick> endsOf(SeatMask seats) const;
    /// If it is time to, sends `status` with each seat's inputs from what the remote wants up to `ends`.
    void sendStatusIfDue(Remote& remote, Status status, std::vector<Tick> ends, Time now);
    void end(MatchStatus status, std::string reason);
    SeatMask allSeats() const { return (SeatMask{1} << rules_.players) - 1; }
    SeatMask allStreams() const { return (SeatMask{1} << streamsOf(rules_)) - 1; }

    Game& game_;
    const PeerOptions options_;
    const SeatMask localSeats_;
    MatchRules rules_;
    Outbox outbox_;
    MatchStats stats_;
    std::optional<Timeline> timeline_;
    bool started_ = false, leaving_ = false;
    std::optional<Tick> pausedAt_;
    Time stepTime_{};
    std::vector<Desync> desyncs_;

private:
    bool canStep(bool mayPredict) const;
    /// Returns false if there was no room for all the input from `firsts` to `ends`.
    bool sendStatus(Remote& remote, const Status& status, std::span<const Tick> firsts, std::span<const Tick> ends,
                    Time now);

    std::optional<MatchStatus> ending_;
    std::string reason_;
    /// Ticks that the clock has made due.
    double due_ = 0;
    std::optional<Time> playedAt_;
    bool stalled_ = false;
    std::vector<SeatChange> seatChanges_;
    std::vector<Desync> reportedDesyncs_;
};

/// Throws `InvalidArgument`, naming `place`, for a seat that is repeated or that no match has.
SeatMask maskOf(const std::vector<std::uint32_t>& seats, const char* place);

std::unique_ptr<Peer> makeHost(Game& game, PeerOptions peer, HostOptions options);
std::unique_ptr<Peer> makeGuest(Game& game, PeerOptions peer, Address host);

}  // namespace samestep::netsync
