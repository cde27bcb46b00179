// A made-up game for property tests: a random scene, and random commands and inputs at every tick.
//
// To cover a new feature, give it a place in `populate` or `Dice::body`, and a case in `command`. Tests fail while a
// command is never given or a table of the state stays empty.
#pragma once

#include <samestep/samestep.hpp>

namespace samestep::test {

enum class Variety : std::uint8_t {
    /// Things that a person could lift, in a yard, where they meet, come to rest and sleep.
    Everyday,
    /// Every size, mass, speed, force and tick rate that a world accepts, and most of all the ends of each range.
    Limits,
};

/// What it does to a world depends on the seed and on that world's state alone, so it can go on with any copy.
template <Number R>
struct RandomGame {
    std::uint64_t seed = 0;
    Variety variety = Variety::Everyday;
    /// Whether colliders send messages.
    bool messages = true;

    World<R> start() const;
    /// Gives this tick's commands, and returns its inputs. Throws if a refused command has changed the hash.
    std::vector<Input> play(World<R>& world) const;
    void advance(World<R>& world, int ticks = 1) const;
};

extern template struct RandomGame<Fixed>;
extern template struct RandomGame<Float>;

}  // namespace samestep::test
