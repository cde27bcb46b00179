// Handles, limits and the small types that the whole interface uses.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace samestep {

/// Rises whenever a release changes any hash. Equal versions give equal bits.
inline constexpr std::uint32_t simulationVersion = 1;

using Tick = std::int32_t;
using Hash = std::uint64_t;
using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

/// A slot and how often it has been used, so a handle notices that its object is gone. Equal on all peers.
template <class Tag>
struct Handle {
    std::uint32_t index = 0;
    /// Zero in a handle to nothing.
    std::uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    friend auto operator<=>(const Handle&, const Handle&) = default;
};

using BodyId = Handle<struct BodyTag>;
using LevelId = Handle<struct LevelTag>;

/// Input beyond these is refused, and a running simulation is clamped to them. SI units.
namespace limits {
inline constexpr int position = 2'000'000;
inline constexpr double smallestSize = 0.01;
inline constexpr int movingSize = 100;
inline constexpr int staticSize = 10'000;
inline constexpr double smallestMass = 0.001;
inline constexpr int mass = 1'000'000'000;
inline constexpr int speed = 500;
inline constexpr int spin = 200;
inline constexpr int force = 1'000'000'000;
inline constexpr int gravity = 1'000;
inline constexpr std::uint32_t bodies = 2'000'000;
inline constexpr std::uint32_t joints = 4'000'000;
/// From a moving body's origin to a joint's anchor on it.
inline constexpr int jointArm = 500;
inline constexpr std::uint32_t layers = 32;
inline constexpr std::uint32_t levels = 1'000, zones = 10'000, springs = 100'000, softBodies = 10'000;
/// Of a game's own.
inline constexpr std::uint32_t capabilities = 256;
/// In one soft body.
inline constexpr std::uint32_t softParticles = 65'536, ties = 256;
inline constexpr std::uint32_t particles = 1'048'576;
inline constexpr std::uint32_t players = 16;
inline constexpr std::uint32_t inputBytes = 512;
inline constexpr std::uint32_t nameBytes = 256;
inline constexpr int slowestTickRate = 10;
inline constexpr int fastestTickRate = 1'000;
}  // namespace limits

}  // namespace samestep
