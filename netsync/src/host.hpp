// The host: decides each tick's inputs, and who is in the match from which tick.
#pragma once

#include "netsync/src/peer.hpp"

#include <list>
#include <set>

namespace samestep::netsync {

class Host final : public Peer {
public:
    /// It takes over the session's match if that has a timeline, and else opens one.
    Host(Session& session, HostOptions options);

    Host* asHost() override { return this; }
    void start() { startCalled_ = true; }
    void kick(MemberId guest, const std::string& reason);
    void setInputDelay(Tick ticks);
    void setPaused(bool paused);
    void setCeilings(Bytes ceilings);
    void handOver();
    Time slowestStepTime() const override;
    std::vector<LinkStats> linkStats() const override;

private:
    /// A `DesyncQuery` that the guest has not yet answered.
    struct PendingQuery {
        Time opened;
        Tick first = 0;
        /// The host's snapshots from `first` on, kept until the guest answers.
        std::vector<Snapshot> snapshots;
    };

    /// How a player keeps up.
    struct Punctuality {
        /// When the last input of its own was taken, or when none could be expected yet.
        Time lastInputAt{}, excusedUntil{};
        /// Since when the others have been waiting for it, and how long they have so far.
        std::optional<Time> lateAt;
        Time waited{}, checkedAt{};
        bool hasSentInput = false;
    };

    /// The host's record of one guest.
    struct Client : Remote {
        MemberId id = 0;
        SeatMask seats = 0;
        /// It bounds what one guest can have the host send to the others.
        RateLimiter relay;
        /// Nothing for a spectator, and for a player that is still catching up.
        std::optional<Tick> seatedFrom;
        Punctuality punctuality;
        bool welcomed = false, awaitsHistory = false;

        /// How many states it was sent, and how many it says that it has loaded.
        std::uint32_t statesSent = 0, statesLoaded = 0;
        std::optional<StateSender> stateSender;
        /// The first order that it lacks, and the fragments that there were after each of the last ones.
        std::uint64_t nextOrder = 0;
        std::map<std::uint64_t, std::uint64_t> fragmentsAfterOrder;

        /// The hashes of all ticks before this one agree.
        Tick checked = 0;
        /// One past its confirmed tick.
        Tick reached = 0;
        /// A `checked` and a sum that it has reported and that are not yet compared.
        std::optional<std::pair<Tick, Hash>> reportedSum;
        std::optional<PendingQuery> pendingQuery;
        /// The host will close the link once the guest has acknowledged every message.
        std::optional<Time> dismissedAt;
        Time stepTime{};
    };

    /// Until the guests of the former host are back.
    struct Takeover {
        std::set<MemberId> awaited;
        std::optional<Time> began;
    };

    // host.cpp
    void handle(const Packet& packet, const Envelope& envelope, Time now) override;
    void update(Time now) override;
    void supplyInputs(Tick end) override;
    const InputStream& outgoing(std::uint32_t index) override { return inputs().stream(index); }
    void handleStatus(Client& client, const Link::ReceivedStatus& received, Time now);
    SeatMask seatsInPlay() const;
    void seat(Client& client, Time now);
    void serveClients(Time now);
    std::optional<DisconnectReason> reasonToClose(Client& client, Time now);
    bool hasFinished(const Client& client) const;
    void sendUpdates(Client& client, Time now);
    void discardAcknowledged();
    void endEarly();

    // host_admission.cpp
    void handleHello(const Packet& packet, const Envelope& envelope, Time now);
    Token cookieFor(Address address, Token nonce) const;
    std::optional<Refusal> refusalOf(const Hello& hello, Time now) const;
    /// `count` more that are free for a guest with that key. Nothing if there are too few.
    std::optional<SeatMask> withFreeSeats(SeatMask seats, std::uint32_t count, Hash seatKey) const;
    void welcome(Client& client);
    /// Without `withState`, the guest has the state of `tick` already.
    void startClientAt(Client& client, Tick tick, bool withState);
    void sendState(Client& client);
    void retire(Token token);

    // host_lateness.cpp
    void coverFor(Client& client, Time now);
    /// The first tick whose input the player may still be without.
    Tick deadlineFor(const Client& client, Time now) const;
    bool hasUsedUpPatience(const Client& client) const;
    bool isTooSlow(const Client& client, Time now) const;

    // host_session.cpp
    void takeMessages(Client& client, Time now);
    void relay(MatchMessage message);
    void relayOwn(Time now);
    void acceptOrders(Time now);
    void sendOrders(Client& client);
    Control nextControl();
    void removeMember(MemberId id);
    void broadcast(const Message& message);

    // host_takeover.cpp
    void beginTakeover();
    void handleHistory(Client& client, const History& history);
    void continueTakeover(Time now);

    // host_desync.cpp
    void compareHashes(Client& client, Time now);
    void handleDesyncReply(Client& client, const DesyncReply& reply, Time now);
    void resolveDesync(Client& client, Desync desync, Time now);

    HostOptions host_;
    SeatMask awaited_ = 0;
    bool startCalled_ = false, handingOver_ = false;
    std::list<Client> clients_;
    MemberId lastMember_ = 0;
    bool rosterChanged_ = true;
    /// By seat: the key of its last holder, or zero.
    std::vector<Hash> seatKeys_;
    Key cookieKey_ = randomKey();
    std::set<Token> retired_;
    /// Limits on answers to hellos, on answers to hellos with a wrong secret, and on state transfers.
    RateLimiter answers_{500, 100}, hints_{50, 20}, transfers_{4, 1};
    RateLimiter ownRelay_;

    /// New ceilings, which go into the next tick of the host's stream.
    Bytes pendingCeilings_;
    /// Orders that have arrived and have no number yet.
    std::deque<Order> arrivedOrders_;
    std::uint32_t ownSerialsTaken_ = 0;
    /// Orders from the first of these up to the second have no tick yet. The third says since when.
    std::uint64_t firstWaitingOrder_ = 0, nextOrder_ = 0;
    std::deque<Time> orderTimes_;
    /// Those of them that the players have been sent, or have had enough time to be.
    std::uint64_t readyOrders_ = 0;

    std::optional<Takeover> takeover_;
    /// The members of the former host that have not come back, and the first tick that this host has decided.
    std::set<MemberId> formerMembers_;
    std::optional<Tick> tookOverAt_;
    std::optional<Tick> desyncedAt_;
    std::optional<Time> endedAt_;
};

/// The bucket for one sender's orders and messages. A quarter of the rate leaves room for several that send at once.
inline RateLimiter relayLimiterFor(const HostOptions& options) {
    return {options.transferRate / 4.0, 4.0 * limits::orderBytes};
}

}  // namespace samestep::netsync
