#pragma once

#include <samestep/types.hpp>
#include <samestep/vector.hpp>

namespace samestep::core {

/// What a character has beyond its body, which holds its place, mass, capsule and velocity.
/// The table is in order of creation.
template <Number R>
struct CharacterRecord {
    enum Flag : std::uint32_t { Grounded = 1, WantsToCrouch = 2, Crouching = 4 };

    std::uint32_t body = 0, flags = 0;
    R height, crouchHeight, stepHeight, maxPushForce;
    /// The cosine of the steepest slope that it can stand on.
    R leastNormalY = 1;

    /// What it has been asked to do: from now on, and in the next step alone.
    Vec3<R> walk, displacement;
    /// The velocity that it has from falling, jumping and being shoved. On the ground it is relative to the ground.
    Vec3<R> coasting;

    /// While `Grounded`. The body may have gone since, so it is a handle, and the collider is a place in its list.
    std::uint32_t ground = 0, groundGeneration = 0, groundCollider = 0;
    /// While it rests: a checksum of the colliders around it.
    std::uint32_t neighbours = 0;
    Vec3<R> groundPoint, groundNormal, groundVelocity;
    /// Where the feet were in the ground's frame when the step began.
    Vec3<R> anchor;
    /// The force with which it presses on a dynamic ground, divided by its own mass.
    R load;

    constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
    constexpr void set(Flag flag, bool on) { flags = on ? flags | flag : flags & ~std::uint32_t{flag}; }
    constexpr BodyId groundId() const { return {ground, groundGeneration}; }

    constexpr void describe(auto& field) const {
        field("body", body)("flags", flags)("height", height)("crouchHeight", crouchHeight)("stepHeight", stepHeight);
        field("maxPushForce", maxPushForce)("leastNormalY", leastNormalY)("walk", walk)("displacement", displacement);
        field("coasting", coasting)("ground", ground)("groundGeneration", groundGeneration);
        field("groundCollider", groundCollider)("neighbours", neighbours)("groundPoint", groundPoint);
        field("groundNormal", groundNormal)("groundVelocity", groundVelocity)("anchor", anchor)("load", load);
    }
};

/// SI units.
namespace characterLimits {
inline constexpr int height = 100, mass = 100'000, load = 1'000;
/// Nothing steeper is ground, whatever `maxSlope` says: keeping its pace there would fling a character upward.
inline constexpr double leastNormalY = 0.05;
}  // namespace characterLimits

}  // namespace samestep::core
