// One end of the connection between a guest and the host: numbers packets, drops repeats and measures the ping.
#pragma once

#include "netsync/src/channel.hpp"
#include "netsync/src/messages.hpp"
#include "netsync/src/status.hpp"

#include <bitset>

namespace samestep::netsync {

/// A token bucket. It lets through `perSecond` on average, and `burst` at once.
class RateLimiter {
public:
    RateLimiter(double perSecond, double burst) : perSecond_(perSecond), burst_(burst), tokens_(burst) {}

    bool ready(Time now) {
        if (refilled_)
            tokens_ = std::min(burst_, tokens_ + perSecond_ * std::chrono::duration<double>(now - *refilled_).count());
        refilled_ = now;
        return tokens_ >= 1;
    }
    /// It may go into debt.
    void spend(double tokens = 1) { tokens_ -= tokens; }
    bool admit(Time now) {
        if (!ready(now)) return false;
        spend();
        return true;
    }

private:
    double perSecond_, burst_, tokens_;
    std::optional<Time> refilled_;
};

/// Seals packets and keeps them until the game takes them.
struct Outbox {
    Sealer sealer;
    std::vector<Packet> packets;

    std::size_t post(Address to, PacketKind kind, Token token, ByteSpan body) {
        packets.push_back({to, sealer.seal(kind, token, body)});
        return packets.back().bytes.size();
    }
};

/// Why a link is closed.
enum class DisconnectReason : std::uint8_t { Finished, Left, Silent, TooSlow, HandOver, BadMessage };

class Link {
public:
    /// The room for a status with its segments.
    static constexpr std::size_t statusBytes = largestPacket - Sealer::mostOverhead - 48;

    struct ReceivedStatus {
        Status status;
        /// False if a later status has overtaken it.
        bool newest = false;
    };

    /// `transferRate` bounds the bytes of reliable messages in a second.
    Link(Outbox& outbox, Address address, Token token, PacketKind sends, std::uint32_t transferRate, Time now);

    Address address() const { return address_; }
    Token token() const { return token_; }
    Time ping() const { return ping_.value_or(Time{}); }
    Time leastPing() const { return leastPing_.value_or(Time{}); }
    Time silence(Time now) const { return now - heardAt_; }
    Time heardAt() const { return heardAt_; }
    const std::optional<DisconnectReason>& disconnectReason() const { return disconnectReason_; }
    Channel& channel() { return channel_; }
    const Channel& channel() const { return channel_; }
    LinkStats stats() const;

    /// Takes an authentic packet, and returns the status in it if there is one.
    std::optional<ReceivedStatus> receive(ByteSpan body, std::size_t packetSize, Time now, DroppedPackets& dropped);

    Time sinceStatus(Time now) const { return statusAt_ ? now - *statusAt_ : Time::max(); }
    void sendStatus(ByteSpan status, Time now);
    void sendMessage(const Message& message) { channel_.send(encode(message)); }
    void sendFragments(Time now);
    /// It is not acknowledged, so it goes out several times. If all are lost, the other side times out.
    void sendDisconnect(DisconnectReason disconnectReason, Time now);

private:
    enum class Content : std::uint8_t { Status, Fragment, Disconnect };
    /// How many packet numbers are remembered, to detect duplicates and to time round trips.
    static constexpr std::size_t historySize = 1024;

    void send(Content content, ByteSpan payload, Time now);
    bool isRepeat(std::uint64_t number) const;
    void noteArrival(std::uint64_t number, Time now);
    void noteEcho(std::uint64_t number, Time held, Time now);
    void countSecond(Time now);

    Outbox* outbox_;
    Address address_;
    Token token_;
    PacketKind sends_;
    Channel channel_;
    std::optional<DisconnectReason> disconnectReason_;

    /// Packets are numbered from 1.
    std::uint64_t sent_ = 0, highest_ = 0, newestStatus_ = 0, echoed_ = 0;
    std::vector<Time> sentAt_ = std::vector<Time>(historySize);
    /// Bit i is for the packet i before the highest.
    std::bitset<historySize> arrived_;
    Time heardAt_, highestAt_;
    std::optional<Time> ping_, leastPing_, statusAt_;

    /// An honest peer sends some 100 packets a second, and 2,000 with the largest inputs or the fastest ticks.
    RateLimiter flood_{4000, 1000};
    RateLimiter transfer_;

    Time secondStart_;
    std::uint64_t sentThisSecond_ = 0, receivedThisSecond_ = 0, sentPerSecond_ = 0, receivedPerSecond_ = 0;
};

}  // namespace samestep::netsync
