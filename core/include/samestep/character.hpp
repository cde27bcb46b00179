// Characters: capsules that walk by casting and sliding. Each is a kinematic body, and goes by its `BodyId`.
#pragma once

#include <samestep/body.hpp>

#include <optional>
#include <string>

namespace samestep {

/// What `World::addCharacter` takes.
template <Number R>
struct CharacterDef {
    /// As for a body.
    std::string name, tag;
    /// Of the feet.
    Vec3<R> position;
    /// Of its capsule.
    R radius = R(0.3);
    /// Overall.
    R height = R(1.8);
    /// The default is two thirds of `height`.
    std::optional<R> crouchHeight;
    /// Radians from the level.
    R maxSlope = R(0.785);
    /// How far it steps up, and down.
    R stepHeight = R(0.35);
    /// kg: what it weighs on its ground, and how hard it is to shove.
    R mass = 80;
    /// N.
    R maxPushForce = 500;
    /// Multiplies the world's gravity.
    R gravityFactor = 1;
    /// Which colliders it meets.
    Filter filter;
    /// Whether its contacts give events.
    bool contactEvents = false;
    /// Any number of the game's own.
    std::uint64_t userValue = 0;
    /// If not empty, it goes when that level does.
    LevelId level;
    /// From its feet to its head. Any length but zero.
    Vec3<R> up{0, 1, 0};
    /// Whether its up turns against the gravity at its place, in every tick.
    bool followsGravity = false;
    /// m/s² with which it takes up the velocity of `walk`. Without one, it does at once.
    std::optional<R> acceleration;
    /// The same for slowing down, and for any change in the air. Each is `acceleration` if not given.
    std::optional<R> braking, airAcceleration;
    /// Whether it shoves the characters in its way, by its share of their two masses.
    bool pushesCharacters = false;
    /// Along the world's axes. It keeps to a plane with one.
    Axes lockTranslation;
};

/// What a character stands on.
template <Number R>
struct Ground {
    /// The body under its feet.
    BodyId body;
    /// Its place in the body's list.
    std::uint32_t collider = 0;
    /// Where it touches, and the direction out of the ground there.
    Vec3<R> point, normal;
    /// Of the surface under the feet, conveyors included.
    Vec3<R> velocity, angularVelocity;
};

/// A character as it is now.
template <Number R>
struct CharacterState {
    /// Of the feet.
    Vec3<R> position;
    /// As it really moves, with its ground.
    Vec3<R> velocity;
    /// Nothing in the air, and on a slope that is too steep.
    std::optional<Ground<R>> ground;
    /// Stays true until there is room to stand.
    bool crouching = false;
    /// A unit vector.
    Vec3<R> up{0, 1, 0};
};

}  // namespace samestep
