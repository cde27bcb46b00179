// Handles, limits and the small types that the whole interface uses.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace samestep {

/// Rises whenever a release changes any hash. Equal versions give equal bits.
inline constexpr std::uint32_t simulationVersion = 2;

/// A count of steps. A new world is at tick 0.
using Tick = std::int32_t;
/// 64 bits that sum up a state.
using Hash = std::uint64_t;
/// Bytes that are owned.
using Bytes = std::vector<std::uint8_t>;
/// Bytes that are borrowed.
using ByteSpan = std::span<const std::uint8_t>;

/// A slot and how often it has been used, so a handle notices that its object is gone. Equal on all peers.
template <class Tag>
struct Handle {
    /// The slot, which a later object may take over.
    std::uint32_t index = 0;
    /// Zero in a handle to nothing.
    std::uint32_t generation = 0;

    /// False for a handle to nothing. It does not tell whether the object still exists.
    explicit operator bool() const { return generation != 0; }
    /// Orders by slot, and then by generation.
    friend auto operator<=>(const Handle&, const Handle&) = default;
};

/// A body or a character.
using BodyId = Handle<struct BodyTag>;
/// A set of things that are loaded and unloaded together.
using LevelId = Handle<struct LevelTag>;

/// Input beyond these is refused, and a running simulation is clamped to them. SI units.
namespace limits {
/// From the origin along each axis, in metres.
inline constexpr int position = 2'000'000;
/// The least size of a shape, in metres.
inline constexpr double smallestSize = 0.001;
/// The size of a body that moves, in metres.
inline constexpr int movingSize = 100;
/// The size of a static body, in metres.
inline constexpr int staticSize = 10'000;
/// The least mass, in kg.
inline constexpr double smallestMass = 0.001;
/// The greatest mass, in kg.
inline constexpr int mass = 1'000'000'000;
/// m/s.
inline constexpr int speed = 500;
/// rad/s.
inline constexpr int spin = 1'000;
/// For forces, impulses and torques alike.
inline constexpr int force = 1'000'000'000;
/// m/s² along each axis.
inline constexpr int gravity = 1'000;
/// Bodies in a world.
inline constexpr std::uint32_t bodies = 2'000'000;
/// Colliders in a world.
inline constexpr std::uint32_t colliders = 4'000'000;
/// Joints in a world.
inline constexpr std::uint32_t joints = 4'000'000;
/// From a moving body's origin to a joint's anchor on it.
inline constexpr int jointArm = 500;
/// Collision layers.
inline constexpr std::uint32_t layers = 32;
/// Of each in a world.
inline constexpr std::uint32_t levels = 1'000, zones = 10'000, springs = 100'000, softBodies = 10'000;
/// The most vehicles in a world, and the most wheels on one.
inline constexpr std::uint32_t vehicles = 100'000, wheels = 64;
/// Of a game's own.
inline constexpr std::uint32_t capabilities = 256;
/// In one soft body.
inline constexpr std::uint32_t softParticles = 65'536, ties = 256;
/// Particles in a world.
inline constexpr std::uint32_t particles = 1'048'576;
/// Players in a world or a match.
inline constexpr std::uint32_t players = 16;
/// One player's input in one tick.
inline constexpr std::uint32_t inputBytes = 512;
/// The length of an order.
inline constexpr std::uint32_t orderBytes = 65'536;
/// Orders in one tick.
inline constexpr std::uint32_t orders = 256;
/// The length of a name.
inline constexpr std::uint32_t nameBytes = 256;
/// The fewest ticks in a second.
inline constexpr int slowestTickRate = 10;
/// The most ticks in a second.
inline constexpr int fastestTickRate = 1'000;
}  // namespace limits

}  // namespace samestep
