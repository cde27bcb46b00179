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

    /// `ceilings` are those that the host has set for this tick, encoded. They are usually empty.
    virtual void play(std::span<const Input> inputs, ByteSpan ceilings) = 0;
    virtual void save(Snapshot& snapshot) = 0;
    virtual void rollBack(const Snapshot& snapshot) = 0;
    virtual void confirm(Tick tick) = 0;

    /// `newShapes` gets those that the starting state lacks.
    virtual SavedState exportState(ShapeLibrary& newShapes) = 0;
    /// An earlier state, without shapes. The game is then as it was.
    virtual SavedState exportEarlier(const Snapshot& snapshot) = 0;
    virtual void importState(const SavedState& state, const ShapeLibrary& newShapes) = 0;

    /// Before the first tick, and after the last.
    virtual void begin() = 0;
    virtual void end() = 0;
};

}  // namespace samestep::netsync
