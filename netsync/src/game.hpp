// What the protocol asks of a game, whichever its number path.
#pragma once

#include "netsync/src/messages.hpp"

namespace samestep::netsync {

class Game {
public:
    virtual ~Game() = default;

    /// As the game was when the match was made.
    virtual const Identity& identity() const = 0;
    virtual Tick tick() const = 0;
    virtual int tickRate() const = 0;
    /// Of the world and the game's own state together.
    virtual Hash hash() const = 0;

    /// Plays on from `present`, with the host's ceilings for this tick, if it has set any. Returns the seats whose
    /// input the game has found to be a guess. If it throws, the tick is undone.
    virtual SeatMask play(const TickInput& input, ByteSpan ceilings, const Snapshot& present) = 0;
    virtual void save(Snapshot& snapshot) = 0;
    virtual void rollBack(const Snapshot& snapshot) = 0;
    virtual void confirm(Tick tick) = 0;

    /// The world's state in parts, without the shapes of the starting state. The game's own goes into `game`.
    virtual StateWriter exportInParts(const Snapshot& snapshot, Bytes& game) = 0;
    /// All at once, for a desync.
    virtual SavedState exportEarlier(const Snapshot& snapshot) = 0;
    virtual void importState(const SavedState& state) = 0;
    /// Adds the state of a desync to the replay.
    virtual void keepEvidence(const SavedState& state) = 0;

    /// Before the first tick, and after the last.
    virtual void begin() = 0;
    virtual void end() = 0;
};

}  // namespace samestep::netsync
