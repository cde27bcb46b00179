// One tick of a game: what goes into its logic, and the events that come out.
#pragma once

#include <samestep/input.hpp>

#include <functional>
#include <span>
#include <vector>

namespace samestep {

template <Number R>
class World;

/// One tick of a game. It calls `world.step(inputs)` exactly once, with these inputs, and may change the world and
/// the registered state before and after that. It reads nothing else that changes, since it runs again after a
/// rollback and in a replay.
template <Number R>
using TickFunction = std::function<void(World<R>& world, std::span<const Input> inputs)>;

/// One bit for each seat, the lowest for seat 0.
using SeatMask = std::uint32_t;
/// Every seat that there can be.
inline constexpr SeatMask allSeats = (SeatMask{1} << limits::players) - 1;

/// Bytes that reach the tick function once, at the same tick on all peers. Unlike an input, an order is never guessed.
struct TickOrder {
    /// Stands for a host that has no seat.
    static constexpr std::uint32_t noPlayer = limits::players;

    /// The seat that gave it, or `noPlayer`.
    std::uint32_t player = 0;
    /// The game's own, `limits::orderBytes` at most.
    Bytes data;

    /// Compares every member.
    friend bool operator==(const TickOrder&, const TickOrder&) = default;
};

/// All that a tick is played with. A replay keeps all of it but `predicted`.
struct TickInput {
    /// By seat.
    std::vector<Input> inputs;
    /// The seats that have a player.
    SeatMask taken = allSeats;
    /// The seats whose input is a guess.
    SeatMask predicted = 0;
    /// `limits::orders` at most.
    std::vector<TickOrder> orders;
};

/// Something that the game's logic reports, such as a shot, a hit or a death.
struct RaisedEvent {
    /// The game's own number for this sort of event.
    std::uint32_t kind = 0;
    /// The bodies that it concerns, if any.
    BodyId a, b;
    /// The game's bytes that say which event it is. If a rollback changes them, it is another event.
    Bytes data;
    /// Further bytes, which a rollback may correct while the event stays the same: the exact point of a hit, say.
    Bytes detail;
    /// Is set by `World::raise`, to a hash of `kind`, `data` and the identities of the bodies.
    Hash identity = 0;

    /// Compares every member.
    friend bool operator==(const RaisedEvent&, const RaisedEvent&) = default;
};

}  // namespace samestep
