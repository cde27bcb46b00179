// One seat's inputs, tick by tick, and how a stretch of them is sent.
#pragma once

#include "netsync/src/wire.hpp"

#include <samestep/input.hpp>

#include <deque>

namespace samestep::netsync {

/// How many ticks of input a peer takes ahead of the tick that it has played, and so the most in one segment.
inline constexpr Tick longestLead = 1024;

struct SeatInput {
    /// False while the seat is empty.
    bool taken = false;
    Input input;

    friend bool operator==(const SeatInput&, const SeatInput&) = default;
};

/// A stretch of a stream as it arrived.
struct Segment {
    struct Run {
        Tick length = 0;
        SeatInput value;
    };

    std::uint32_t seat = 0;
    Tick first = 0;
    std::vector<Run> runs;

    /// `near` is the tick of the status that it comes with.
    static Segment read(ByteReader& in, Tick near);
};

/// It grows at its end.
class InputStream {
public:
    explicit InputStream(Tick first) : first_(first) {}

    Tick first() const { return first_; }
    /// The first tick that has no input yet.
    Tick end() const { return first_ + static_cast<Tick>(inputs_.size()); }
    const SeatInput& at(Tick tick) const { return inputs_[static_cast<std::size_t>(tick - first_)]; }
    /// The one before `end`.
    const SeatInput& last() const { return inputs_.empty() ? forgotten_ : inputs_.back(); }

    void append(SeatInput input) { inputs_.push_back(std::move(input)); }
    /// Appends what is new and before `limit`, unless that would leave a gap.
    void append(const Segment& segment, Tick limit);
    void forgetBefore(Tick tick);
    /// Only a change of host takes inputs back.
    void cutAt(Tick tick);

    /// Appends a segment of the ticks from `first` up to `last`, as far as `out` stays within `mostBytes`. Returns the
    /// first tick that it left out.
    Tick write(Bytes& out, std::size_t mostBytes, std::uint32_t seat, Tick first, Tick last, Tick near) const;

private:
    Tick first_;
    std::deque<SeatInput> inputs_;
    SeatInput forgotten_;
};

}  // namespace samestep::netsync
