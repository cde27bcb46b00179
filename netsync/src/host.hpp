// The host: relays inputs, and decides who is in the match from which tick.
#pragma once

#include "netsync/src/peer.hpp"

#include <list>
#include <set>

namespace samestep::netsync {

class Host final : public Peer {
public:
    Host(Game& game, PeerOptions peer, HostOptions options);

    void setPaused(bool paused) override;
    void decree(Bytes decree) override;
    Time slowestStepTime() const override;

private:
    /// The search for the field in which a guest differs.
    struct Inquiry {
        Time opened;
        Tick first = 0;
        /// Of the ticks in question, kept for as long as the guest takes to answer.
        std::vector<Snapshot> snapshots;
    };

    struct Member : Remote {
        SeatMask seats = 0;
        /// Nothing for a spectator, and for a player that is still catching up.
        std::optional<Tick> seatedFrom;
        /// When it last gave new input or none was due, and where its input ended then.
        Time punctualAt{};
        Tick punctualTo = 0;
        /// How many states it was sent, and how many it says that it has loaded.
        std::uint32_t loadsSent = 0, loads = 0;
        /// The hashes of all ticks before this one agree.
        Tick checked = 0;
        /// One past its confirmed tick.
        Tick reached = 0;
        /// A `checked` and a sum that it has reported and that are not yet compared.
        std::optional<std::pair<Tick, Hash>> claim;
        std::optional<Inquiry> inquiry;
        /// It is let go once it has all its messages.
        bool dismissed = false;
        Time stepTime{};
    };

    // host.cpp
    void handle(const Packet& packet, const Envelope& envelope, Time now) override;
    void act(Time now) override;
    void supplyInputs(Tick end) override;
    Tick finalEnd() const override { return rules_.lastTick; }
    std::vector<LinkStats> linkStats() const override;
    void hearMember(Member& member, const Link::Arrival& arrival);
    SeatMask seatsInPlay() const;
    void seat(Member& member, Time now);
    Pace pace() const;
    std::optional<Farewell> reasonToClose(Member& member, Time now);
    bool isTooSlow(Member& member, Time now) const;
    bool hasFinished(const Member& member) const;
    void report(Member& member, Time now);
    void forgetWhatAllHave();
    void endEarly();

    // host_admission.cpp
    void hearHello(const Packet& packet, const Envelope& envelope, Time now);
    Token cookieFor(Address address, Token nonce) const;
    std::optional<Refusal> refusalOf(const Hello& hello, Time now) const;
    void welcome(Member& member);
    void sendState(Member& member, const Load& load);
    void retire(Token token);

    // host_desync.cpp
    void compareHashes(Member& member, Time now);
    void takeEvidence(Member& member, const Evidence& evidence);
    void judge(Member& member, Desync desync);

    HostOptions host_;
    SeatMask awaited_;
    /// For the next tick that has none yet.
    Bytes decree_;
    std::list<Member> members_;
    /// By seat: the key of its last holder, or zero.
    std::vector<Hash> seatKeys_;
    Key cookieKey_ = randomKey();
    std::set<Token> retired_;
    /// Strangers get only so many answers, and a state is exported only so often.
    Throttle answers_{500, 100}, hints_{50, 20}, transfers_{4, 1};
    std::optional<Tick> desyncedAt_;
    std::optional<Time> endedAt_;
};

}  // namespace samestep::netsync
