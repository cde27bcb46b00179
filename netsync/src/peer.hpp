// What the host and a guest have in common: the clock, the local players, and sending inputs.
#pragma once

#include "netsync/src/session.hpp"
#include "netsync/src/state_sender.hpp"

namespace samestep::netsync {

/// What is known of the peer at the other end of a link.
struct Remote {
    Link link;
    /// For each stream, the first tick that it lacks.
    std::vector<Tick> wanted;
    Tick tick = 0;
    /// Where each stream ended in the last few statuses that it was sent, the oldest first.
    std::deque<std::vector<Tick>> sentEnds;
    /// How many statuses it was sent, and whether the last left input out for lack of room.
    std::uint32_t statuses = 0;
    bool backlog = false;
};

/// What one update has brought.
struct News {
    std::vector<SeatChange> seatChanges;
    std::vector<Desync> desyncs;
    std::vector<MatchMessage> messages;
};

class Host;

class Peer {
public:
    explicit Peer(Session& session);
    virtual ~Peer() = default;
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    void receive(const Packet& packet, Time now);
    std::vector<Packet> advance(Time now);
    void reportStepTime(Time time) { stepTime_ = std::clamp<Time>(time, {}, std::chrono::seconds(10)); }
    virtual Time slowestStepTime() const { return stepTime_; }
    void leave() { leaving_ = true; }
    /// Null for a guest.
    virtual Host* asHost() { return nullptr; }

    MatchStatus status() const;
    const std::string& reason() const { return reason_; }
    virtual Tick inputDelay() const { return rules_.inputDelay; }
    const News& news() const { return reported_; }
    virtual std::vector<LinkStats> linkStats() const = 0;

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
    /// What this peer sends of a seat, or of the host's own stream.
    virtual const InputStream& outgoing(std::uint32_t index) = 0;

    /// Corrects the past and plays the ticks that are due.
    void play(Time now, const Pace& pace, bool mayPredict);
    /// The last tick to play for now.
    Tick stopTick() const { return std::min(rules_.lastTick, pausedAt_.value_or(latestTick)); }
    SeatInput checkedInput(Input input) const;
    double exactTicksIn(Time time) const;
    /// Rounded down, and at most `deepestWindow`.
    Tick ticksIn(Time time) const;
    TickInputs& inputs() { return timeline_->inputs(); }
    const TickInputs& inputs() const { return timeline_->inputs(); }
    /// Keeps what a new host may need, whatever `streams` says.
    void forgetBefore(Tick hashes, Tick streams);

    /// Notes the remote's tick and how much it has of `streams`.
    void noteStatus(Remote& remote, const Link::ReceivedStatus& received, SeatMask streams);
    /// The ends of `streams`, as a status gives them.
    std::vector<Tick> endsOf(SeatMask streams) const;
    /// If it is time to, sends `status` with each stream from what the remote wants up to `ends`.
    void sendStatusIfDue(Remote& remote, Status status, std::vector<Tick> ends, Time now);
    void end(MatchStatus status, std::string reason);
    std::uint32_t streamCount() const { return rules_.players + 1; }
    SeatMask allStreams() const { return (SeatMask{1} << streamCount()) - 1; }

    Session& session_;
    Game& game_;
    const PeerOptions& options_;
    MatchRules& rules_;
    MatchStats& stats_;
    std::optional<Timeline>& timeline_;

    Outbox outbox_;
    bool started_ = false, leaving_ = false;
    std::optional<Tick> pausedAt_;
    Time stepTime_{};
    News news_;

private:
    void playDueTicks(const Pace& pace, bool mayPredict, bool wasStalled);
    bool canStep(bool mayPredict) const;
    /// Returns false if there was no room for all the input from `firsts` to `ends`.
    bool sendStatus(Remote& remote, const Status& status, std::span<const Tick> firsts, std::span<const Tick> ends,
                    Time now);

    std::optional<MatchStatus> ending_;
    std::string reason_;
    /// Ticks that the clock has made due.
    double due_ = 0;
    std::optional<Time> playedAt_;
    bool stalled_ = false, gameHasThrown_ = false;
    News reported_;
};

}  // namespace samestep::netsync
