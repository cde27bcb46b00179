// What the ticks of a match are played with, as far as this peer knows or can guess it.
//
// The host decides every stream. There is one for each seat, and a last one of its own for ceilings and orders. The
// orders themselves are too long for a stream, so they travel as reliable messages, and the stream has their numbers.
#pragma once

#include "netsync/src/input_stream.hpp"

#include <samestep/match_options.hpp>

#include <map>

namespace samestep::netsync {

struct Order {
    /// From the host, in the order in which they are played.
    std::uint64_t number = 0;
    /// The sender counts its own from 1, so that one which is sent again to a new host is played only once.
    MemberId member = 0;
    std::uint32_t serial = 0;
    TickOrder content;
};

/// One tick of the host's own stream.
struct Control {
    std::uint64_t firstOrder = 0;
    std::uint32_t orders = 0;
    Bytes ceilings;

    /// What leaves room for the rest in an input.
    static constexpr std::size_t longestCeilings = limits::inputBytes - 12;
    /// Malformed bytes give an empty one. Every peer has the same bytes, so they agree on that.
    static Control decode(ByteSpan bytes);
    Input encode() const;
};

/// The confirmed ticks that a guest has and its new host lacks.
struct History {
    /// They end here.
    Tick confirmed = 0;
    /// Tick by tick, and within that stream by stream.
    std::vector<SeatInput> inputs;
    std::vector<Order> orders;
};

class TickInputs {
public:
    using Predictor = decltype(PeerOptions::predict);

    TickInputs(std::uint32_t seats, Tick first, Predictor predict);

    std::uint32_t seats() const { return static_cast<std::uint32_t>(proposals_.size()); }
    InputStream& stream(std::size_t index) { return streams_[index]; }
    const InputStream& stream(std::size_t index) const { return streams_[index]; }
    InputStream& control() { return streams_.back(); }
    /// A guest's own inputs. It plays with them until the host's stream says what counts.
    InputStream& proposals(std::size_t seat) { return proposals_[seat]; }

    void addOrder(Order order);
    const std::map<std::uint64_t, Order>& orders() const { return orders_; }
    /// The number of the first order that is played from `tick` on, if the stream has one.
    std::optional<std::uint64_t> firstOrderFrom(Tick tick) const;
    Control controlAt(Tick tick) const { return Control::decode(streams_.back().at(tick).input); }

    /// The first tick that the host's word has not come for in full.
    Tick knownEnd() const;
    /// The first tick that needs a guess, if this peer's proposals count as known.
    Tick playableEnd() const;
    /// Changes whenever a tick may have another input than before.
    std::int64_t progress() const;
    void fill(Tick tick, TickInput& input, Bytes& ceilings) const;

    /// Those from `first` up to `confirmed`, unless some are forgotten.
    History history(Tick first, Tick confirmed) const;
    /// Appends what goes beyond `knownEnd`, at which all streams must end.
    void extend(const History& history);
    /// Drops the ticks from `tick` on, the orders from `order` on, and all proposals.
    void cutAt(Tick tick, std::uint64_t order);
    void forgetBefore(Tick tick);

private:
    Tick controlEnd() const;
    bool isProposed(std::size_t seat, Tick tick) const;

    Predictor predict_;
    std::vector<InputStream> streams_, proposals_;
    std::map<std::uint64_t, Order> orders_;
    /// The orders of all earlier ticks are here.
    mutable Tick controlEnd_;
};

}  // namespace samestep::netsync
