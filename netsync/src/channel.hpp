// Messages of any size, delivered once and in order over a link that loses packets.
#pragma once

#include "netsync/src/wire.hpp"

#include <samestep/transport.hpp>

#include <algorithm>
#include <deque>
#include <map>

namespace samestep::netsync {

/// Messages are cut into numbered fragments, and each fragment is sent again until it is acknowledged.
class Channel {
public:
    static constexpr std::size_t fragmentBytes = 1024, window = 128;

    struct Ack {
        /// Every fragment before `next` has arrived. `later` has a bit for each one after it.
        std::uint64_t next = 0;
        ByteSpan later;

        static Ack read(ByteReader& in);
    };

    struct Fragment {
        std::uint64_t number = 0;
        bool endsMessage = false;
        Bytes bytes;

        static Fragment read(ByteReader& in);
        void write(ByteWriter& out) const;
    };

    void send(ByteSpan message);
    /// The oldest fragment that was never sent, or not within `retryAfter`. It then counts as sent.
    const Fragment* nextDue(Time now, Time retryAfter);
    /// Returns false if it names a fragment that was never sent.
    bool acknowledge(const Ack& ack);
    /// Whether all that was sent has arrived.
    bool idle() const { return outgoing_.empty(); }

    /// How many fragments there have been, and how many of them have yet to arrive.
    std::uint64_t fragments() const { return numbered_; }
    std::size_t backlog() const { return outgoing_.size(); }
    /// Whether the first `count` fragments have all been sent once.
    bool hasSent(std::uint64_t count) const { return sent_ >= count; }

    /// Raises the bound on the bytes that have arrived and are not yet taken.
    void allow(std::size_t bytes) { mostBytes_ = std::max(mostBytes_, bytes); }
    std::size_t allowed() const { return mostBytes_; }
    /// Returns false for a fragment beyond the window or that bound.
    bool accept(Fragment fragment);
    void writeAck(ByteWriter& out) const;
    std::optional<Bytes> takeMessage();

private:
    struct Outgoing {
        Fragment fragment;
        std::optional<Time> sentAt;
        bool arrived = false;
    };

    std::deque<Outgoing> outgoing_;
    std::uint64_t numbered_ = 0, sent_ = 0;

    std::map<std::uint64_t, Fragment> early_;
    std::uint64_t expected_ = 0;
    Bytes partial_;
    std::deque<Bytes> messages_;
    std::size_t heldBytes_ = 0, mostBytes_ = 0;
};

}  // namespace samestep::netsync
