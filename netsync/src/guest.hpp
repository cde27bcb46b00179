// A guest: asks to be let in, and then follows the host.
#pragma once

#include "netsync/src/peer.hpp"

namespace samestep::netsync {

class Guest final : public Peer {
public:
    /// It rejoins the session's match if that has a timeline.
    Guest(Session& session, std::vector<Address> host);

    Tick inputDelay() const override { return std::min(rules_.inputDelay + addedDelay_, deepestWindow); }
    std::vector<LinkStats> linkStats() const override;

private:
    // guest.cpp
    void handle(const Packet& packet, const Envelope& envelope, Time now) override;
    void update(Time now) override;
    void supplyInputs(Tick end) override;
    const InputStream& outgoing(std::uint32_t index) override { return inputs().proposals(index); }
    void handleHostPacket(const Packet& packet, const Envelope& envelope, Time now);
    void adaptToPing();
    Pace pace() const;
    void settleProposals();
    void sendUpdates(Time now);
    void endAfterDisconnect(const std::optional<DisconnectReason>& disconnectReason);

    // guest_admission.cpp
    void handleAnswer(const Packet& packet, const Envelope& envelope, Time now);
    void handleRefusal(Refusal refusal, Time now);
    void sendHello(Time now);

    // guest_messages.cpp
    void takeMessages();
    void sendMessages();
    void handleMessage(const Welcome& welcome);
    void handleMessage(StateStart start);
    void handleMessage(const StatePiece& piece);
    void handleMessage(const DesyncQuery& query);
    void handleMessage(const DesyncReport& report);
    void handleMessage(const EarlyEnd& message) { rules_.lastTick = std::min(rules_.lastTick, message.lastTick); }
    void handleMessage(const NewInputDelay& delay) { rules_.inputDelay = delay.ticks; }
    void handleMessage(Roster roster) { session_.members = std::move(roster.members); }
    void handleMessage(Kick kick) { kickedFor_ = std::move(kick.reason); }
    void handleMessage(MatchMessage message) { news_.messages.push_back(std::move(message)); }
    void handleMessage(Order order);
    void handleMessage(const DesyncReply& /*reply*/) { require(false); }
    void handleMessage(const History& /*history*/) { require(false); }
    void continueFrom(const StateStart& start, const std::optional<SavedState>& state);

    /// Where the host may be. Only the first that answers stays.
    std::vector<Address> addresses_;
    Hello hello_;
    Token nonce_;
    std::optional<Time> firstHelloAt_, helloSentAt_, answeredAt_, secretHintAt_, seatTakenAt_;
    std::optional<std::string> refusal_, kickedFor_;

    std::optional<Remote> host_;
    bool welcomed_ = false;
    /// The state that is arriving, and the orders that have come before the first.
    std::optional<StateStart> arriving_;
    Bytes arrivedWorld_;
    std::vector<Order> earlyOrders_;
    std::uint32_t statesLoaded_ = 0;
    /// Of the last order that this host has been sent.
    std::uint32_t sentSerial_ = 0;

    /// How many ticks this peer should run behind the host, and how many it is ahead of that, smoothed.
    double lag_ = 0, lead_ = 0;
    Tick addedDelay_ = 0;
    std::optional<Tick> seatedFrom_, desyncedAt_;
    Tick checked_ = 0;
    DesyncReply desyncReply_;
};

}  // namespace samestep::netsync
