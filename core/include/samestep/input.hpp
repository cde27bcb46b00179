// What a player does in one tick.
#pragma once

#include <samestep/number.hpp>
#include <samestep/types.hpp>

#include <array>
#include <cstdint>

namespace samestep {

/// The game's own bytes, `limits::inputBytes` at most. Empty means that the player does nothing.
using Input = Bytes;

/// The stock encoding, which the world's own players understand.
struct Gamepad {
    /// Q16.16, as libfixmath's `fix16_t`: 65536 is full tilt.
    std::array<std::int32_t, 4> axes{};
    /// One bit for each.
    std::uint32_t buttons = 0;

    /// Buttons and then axes, little-endian, without trailing zeros.
    Input encode() const;
    /// Accepts any bytes: missing ones are zero and further ones are ignored.
    static Gamepad decode(ByteSpan input);
    /// Made-up play that depends on nothing but the arguments. Each choice is held for 5 to 30 ticks.
    static Gamepad bot(std::uint64_t seed, std::uint32_t player, Tick tick);

    /// Compares every axis and button.
    friend bool operator==(const Gamepad&, const Gamepad&) = default;
};

/// A seat whose gamepad pushes a body or walks a character: axis 0 along X and axis 1 along Z.
template <Number R>
struct PlayerDef {
    /// What the gamepad moves.
    BodyId body;
    /// Newtons at full tilt, for a body that is no character.
    R force;
    /// For a character, in m/s: at full tilt, and when button 0 makes it jump.
    R speed = 4, jumpSpeed = 5;
};

}  // namespace samestep
