#pragma once

#include "netsync/src/input_stream.hpp"

#include <optional>

namespace samestep::netsync {

/// The unreliable message that goes out about once a tick. A lost one is not resent: later ones repeat what matters.
struct Status {
    /// The tick that the sender has played to.
    Tick tick = 0;
    /// A brief status carries only `tick` and `segments`. Most of a guest's are brief.
    bool brief = false;
    /// For each seat whose input the receiver sends, the first tick that the sender lacks.
    std::vector<Tick> wanted;
    /// From a guest: one past its confirmed tick. From the host: one past the last tick whose hashes it found equal.
    Tick checked = 0;

    // From a guest
    /// How many states it has loaded, counting its start.
    std::uint32_t statesLoaded = 0;
    /// The sum of the hashes of all ticks before `checked`.
    Hash sum = 0;
    /// How long its last step took, in microseconds. Only a governed match sends it.
    std::uint32_t stepTime = 0;

    // From the host
    bool started = false;
    std::optional<Tick> seatedFrom, pausedAt;

    /// The inputs. `write` leaves them out, since the sender appends as many as fit the packet.
    std::vector<Segment> segments;

    static Status read(ByteReader& in);
    void write(ByteWriter& out) const;
};

}  // namespace samestep::netsync
