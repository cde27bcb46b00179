// Plays a replay that this build may not be able to simulate, and knows when the world is the recorded one.
#pragma once

#include "replay/src/entry.hpp"

namespace samestep::replay {

/// Takes any simulation version and any fault. Where the world strays from the recorded hashes it goes on as an
/// estimate, skipping the commands that are refused, until a stored state puts it right.
template <Number R>
class LenientPlayback {
public:
    /// Is given each command or replacement just before it is applied.
    using OnChange = std::function<void(const ReplayEntry& entry)>;

    /// Goes to the end of the step to `tick`, which the replay has.
    LenientPlayback(const Replay& replay, World<R>& world, Tick tick);

    /// Applies the changes that were recorded in this tick. `step` does so too, if this was not called.
    void applyChanges(const OnChange& onChange = {});
    /// Returns false at the end.
    bool step();

    Tick tick() const { return tick_; }
    /// As recorded, at the end of the step.
    Hash hash() const { return hash_; }
    Hash gameHash() const { return gameHash_; }
    /// Those of the step that led here.
    const std::vector<Input>& inputs() const { return inputs_; }
    /// The game's state, if one is among what has been read of this tick.
    const Bytes& gameState() const { return gameState_; }

    /// Whether the world is the recorded one, at the end of the step.
    bool isExact() const { return isExact_; }
    /// Whether it came here by a step that gave the recorded hash, so that its events are the recorded ones too.
    bool wasReproduced() const { return wasReproduced_; }

private:
    void takeStoredStates();
    /// Returns whether it had to be imported.
    bool adopt(const ReplayEntry& state);

    Replay replay_;
    ReplayReader reader_;
    const ReplayEntry* next_;
    World<R>& world_;
    bool sameVersion_;

    Tick tick_;
    Hash hash_ = 0, gameHash_ = 0;
    std::vector<Input> inputs_;
    Bytes gameState_;
    bool isExact_ = false, wasReproduced_ = false;
};

/// Applies a command or a replacement. Returns false if the world refuses it.
template <Number R>
bool tryToApply(World<R>& world, const ReplayEntry& change, const ShapeLibrary& shapes) {
    try {
        change.kind == Kind::Command ? world.applyEncoded(change.data, &shapes)
                                     : world.importState(change.data, &shapes);
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace samestep::replay
