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
    void decree(Bytes ceilings) override;
    Time slowestStepTime() const override;

private:
    /// A `DesyncQuery` that the guest has not yet answered.
    struct PendingQuery {
        Time opened;
        Tick first = 0;
        /// The host's snapshots from `first` on, kept until the guest answers.
        std::vector<Snapshot> snapshots;
    };

    /// The host's record of one guest.
    struct Client : Remote {
        SeatMask seats = 0;
        /// Nothing for a spectator, and for a player that is still catching up.
        std::optional<Tick> seatedFrom;
        /// When its input was last on time, and the tick at which that input ended.
        Time lastOnTimeAt{};
        Tick lastInputEnd = 0;
        /// How many states it was sent, and how many it says that it has loaded.
        std::uint32_t statesSent = 0, statesLoaded = 0;
        /// The hashes of all ticks before this one agree.
        Tick checked = 0;
        /// One past its confirmed tick.
        Tick reached = 0;
        /// A `checked` and a sum that it has reported and that are not yet compared.
        std::optional<std::pair<Tick, Hash>> reportedSum;
        std::optional<PendingQuery> pendingQuery;
        /// The host will close the link once the guest has acknowledged every message.
        bool disconnecting = false;
        Time stepTime{};
    };

    // host.cpp
    void handle(const Packet& packet, const Envelope& envelope, Time now) override;
    void update(Time now) override;
    void supplyInputs(Tick end) override;
    Tick finalEnd() const override { return rules_.lastTick; }
    std::vector<LinkStats> linkStats() const override;
    void handleStatus(Client& client, const Link::ReceivedStatus& received);
    SeatMask seatsInPlay() const;
    void seat(Client& client, Time now);
    Pace pace() const;
    std::optional<DisconnectReason> reasonToClose(Client& client, Time now);
    bool isTooSlow(Client& client, Time now) const;
    bool hasFinished(const Client& client) const;
    void sendUpdates(Client& client, Time now);
    void discardAcknowledged();
    void endEarly();

    // host_admission.cpp
    void handleHello(const Packet& packet, const Envelope& envelope, Time now);
    Token cookieFor(Address address, Token nonce) const;
    std::optional<Refusal> refusalOf(const Hello& hello, Time now) const;
    void sendInitialState(Client& client);
    void sendState(Client& client, const StateTransfer& transfer);
    void retire(Token token);

    // host_desync.cpp
    void compareHashes(Client& client, Time now);
    void handleDesyncReply(Client& client, const DesyncReply& reply);
    void resolveDesync(Client& client, Desync desync);

    HostOptions host_;
    SeatMask awaited_;
    /// New ceilings, which go into the next tick of the host's stream.
    Bytes pendingCeilings_;
    std::list<Client> clients_;
    /// By seat: the key of its last holder, or zero.
    std::vector<Hash> seatKeys_;
    Key cookieKey_ = randomKey();
    std::set<Token> retired_;
    /// Limits on answers to hellos, on answers to hellos with a wrong secret, and on state transfers.
    RateLimiter answers_{500, 100}, hints_{50, 20}, transfers_{4, 1};
    std::optional<Tick> desyncedAt_;
    std::optional<Time> endedAt_;
};

}  // namespace samestep::netsync
