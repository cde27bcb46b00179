// The definition of a body. Every member has a default that works.
#pragma once

#include <samestep/material.hpp>
#include <samestep/shape.hpp>
#include <samestep/types.hpp>

#include <optional>
#include <string>
#include <vector>

namespace samestep {

/// What moves a body.
enum class Motion : std::uint8_t {
    /// Forces and contacts move it.
    Dynamic,
    /// Moves at the velocity it is given, and nothing stops it.
    Kinematic,
    /// Stays where it is put.
    Static,
};

/// A choice of axes.
struct Axes {
    /// Whether each is chosen.
    bool x = false, y = false, z = false;

    /// Compares every member.
    friend bool operator==(const Axes&, const Axes&) = default;
};

/// Two colliders meet if each one's mask has a layer of the other, the world's matrix allows a pair of their layers,
/// and they are not in one group. A collider on no layer passes every mask and the matrix.
struct Filter {
    /// One bit for each layer that the collider is on.
    std::uint32_t layers = 0;
    /// The layers that it meets.
    std::uint32_t mask = 0xffffffff;
    /// Zero is no group.
    std::uint32_t group = 0;
    /// If not, it meets nothing, whatever its layers. Queries still see it.
    bool collides = true;

    /// Compares every member.
    friend bool operator==(const Filter&, const Filter&) = default;
};

/// A layer's index is its bit in a `Filter`.
struct Layers {
    /// At most `limits::layers`.
    std::vector<std::string> names;
    /// Square and symmetric, or empty to let all layers meet.
    std::vector<std::vector<bool>> matrix;
};

/// What an `Event` reports. See docs/events.md.
enum class EventType : std::uint8_t {
    /// Two bodies have begun to touch.
    ContactEnter,
    /// They still touch, and are awake.
    ContactStay,
    /// They no longer touch.
    ContactExit,
    /// `b` has come into the trigger `a`.
    TriggerEnter,
    /// `b` has left it.
    TriggerExit,
    /// A collider's `Message` is due.
    Message,
    /// A body has reached the edge of the world and stopped there.
    LeftWorld,
    /// A joint's load has passed what it can bear.
    JointBreak,
    /// `a` has taken more than its strength from `b`, by `impulse`.
    Damage,
    /// `a` has been replaced by its pieces.
    Break,
};

/// Text that a collider sends, as an event, when something happens to it.
struct Message {
    /// One of the contact and trigger events.
    EventType when = EventType::TriggerEnter;
    /// What the event carries. Their meaning is up to the game.
    std::string target, text;
    /// If not empty, the other body must have this tag.
    std::string onlyTag;
};

/// One shape on a body, with its material and filter.
template <Number R>
struct Collider {
    /// Centred on `position`.
    Shape<R> shape;
    /// In the body's frame.
    Vec3<R> position;
    /// In the body's frame.
    Quat<R> rotation;
    /// Its friction, bounce and density.
    Material<R> material;
    /// Which other colliders it meets.
    Filter filter;
    /// A trigger reports what overlaps it. It has no mass and pushes nothing.
    bool trigger = false;
    /// If not zero, the collider is solid only from the side that this points to, in the collider's frame.
    Vec3<R> oneWay;
    /// What it sends when it is touched or entered.
    std::vector<Message> messages;
    /// Only queries see it, as a hit box needs. It has no mass, meets nothing and trips no trigger.
    bool queryOnly = false;
    /// For a mesh or heightfield that has materials, by their numbers. A triangle with none here has `material`.
    std::vector<Material<R>> materials;
};

/// What is not given comes from the colliders and their densities.
template <Number R>
struct MassDef {
    /// kg. The inertia scales with it.
    std::optional<R> mass;
    /// In the body's frame.
    std::optional<Vec3<R>> centerOfMass;
    /// kg·m², about the body's own axes.
    std::optional<Vec3<R>> inertia;
};

/// What `World::add` takes.
template <Number R>
struct BodyDef {
    /// Unique in the world, or empty.
    std::string name;
    /// Any text, which bodies may share. `Message::onlyTag` looks at it.
    std::string tag;
    /// What moves it.
    Motion motion = Motion::Dynamic;
    /// Of its origin, in the world.
    Vec3<R> position;
    /// From its own frame to the world's.
    Quat<R> rotation;
    /// Acts on the colliders and the centre of mass. It may be unequal or mirror.
    Vec3<R> scale{1, 1, 1};
    /// Of the centre of mass.
    Vec3<R> velocity;
    /// rad/s, along the world's axes.
    Vec3<R> angularVelocity;
    /// Several make one rigid compound.
    std::vector<Collider<R>> colliders;
    /// As in `MassDef`.
    std::optional<R> mass;
    /// As in `MassDef`.
    std::optional<Vec3<R>> centerOfMass, inertia;
    /// Multiplies the world's gravity.
    R gravityFactor = 1;
    /// Per second.
    R linearDamping = 0, angularDamping = 0;
    /// About the body's own axes.
    Axes lockRotation;
    /// Along the world's axes.
    Axes lockTranslation;
    /// How the surface drags what touches it, like a conveyor or a turntable, along the world's axes.
    Vec3<R> surfaceVelocity, surfaceAngularVelocity;
    /// Whether it sleeps until something wakes it.
    bool startAsleep = false;
    /// A disabled body keeps its state but takes no part.
    bool enabled = true;
    /// No body tunnels through static or kinematic ones. With this, it does not tunnel through dynamic ones either.
    bool ccd = false;
    /// Whether its contacts give events.
    bool contactEvents = false;
    /// Any number of the game's own. Events and query hits carry it.
    std::uint64_t userValue = 0;
    /// If not empty, the body goes when that level does, and has its values.
    LevelId level;
    /// Whether the world's contact rule is asked about its contacts.
    bool decidesContacts = false;
};

/// Where one copy of a definition goes, in that definition's frame.
template <Number R>
struct Instance {
    /// Of the copy's origin.
    Vec3<R> position;
    /// Of the copy.
    Quat<R> rotation;
    /// Multiplies the definition's.
    Vec3<R> scale{1, 1, 1};
};

/// The instance index of a body that `World::addInstances` did not make.
inline constexpr std::uint32_t noInstance = 0xffffffff;

}  // namespace samestep
