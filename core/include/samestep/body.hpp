// The definition of a body. Every member has a default that works.
#pragma once

#include <samestep/material.hpp>
#include <samestep/shape.hpp>
#include <samestep/types.hpp>

#include <optional>
#include <string>
#include <vector>

namespace samestep {

enum class Motion : std::uint8_t {
    Dynamic,
    /// Moves at the velocity it is given, and nothing stops it.
    Kinematic,
    Static,
};

struct Axes {
    bool x = false, y = false, z = false;

    friend bool operator==(const Axes&, const Axes&) = default;
};

/// Two colliders meet if each one's mask has a layer of the other, the world's matrix allows a pair of their layers,
/// and they are not in one group. A collider on no layer passes every mask and the matrix.
struct Filter {
    /// One bit for each layer that the collider is on.
    std::uint32_t layers = 0;
    std::uint32_t mask = 0xffffffff;
    /// Zero is no group.
    std::uint32_t group = 0;

    friend bool operator==(const Filter&, const Filter&) = default;
};

/// A layer's index is its bit in a `Filter`.
struct Layers {
    std::vector<std::string> names;
    /// Square and symmetric, or empty to let all layers meet.
    std::vector<std::vector<bool>> matrix;
};

enum class EventType : std::uint8_t {
    ContactEnter,
    ContactStay,
    ContactExit,
    TriggerEnter,
    TriggerExit,
    /// A collider's `Message` is due.
    Message,
    /// A body has reached the edge of the world and stopped there.
    LeftWorld,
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
    std::string target, text;
    /// If not empty, the other body must have this tag.
    std::string onlyTag;
};

template <Number R>
struct Collider {
    Shape<R> shape;
    /// In the body's frame.
    Vec3<R> position;
    Quat<R> rotation;
    Material<R> material;
    Filter filter;
    /// A trigger reports what overlaps it. It has no mass and pushes nothing.
    bool trigger = false;
    /// If not zero, the collider is solid only from the side that this points to, in the collider's frame.
    Vec3<R> oneWay;
    std::vector<Message> messages;
};

/// What is not given comes from the colliders and their densities.
template <Number R>
struct MassDef {
    /// kg. The inertia scales with it.
    std::optional<R> mass;
    std::optional<Vec3<R>> centerOfMass;
    /// kg·m², about the body's own axes.
    std::optional<Vec3<R>> inertia;
};

template <Number R>
struct BodyDef {
    /// Unique in the world, or empty.
    std::string name;
    std::string tag;
    Motion motion = Motion::Dynamic;
    Vec3<R> position;
    Quat<R> rotation;
    /// Acts on the colliders and the centre of mass. It may be unequal or mirror.
    Vec3<R> scale{1, 1, 1};
    /// Of the centre of mass.
    Vec3<R> velocity;
    Vec3<R> angularVelocity;
    std::vector<Collider<R>> colliders;
    /// As in `MassDef`.
    std::optional<R> mass;
    std::optional<Vec3<R>> centerOfMass, inertia;
    R gravityFactor = 1;
    /// Per second.
    R linearDamping = 0, angularDamping = 0;
    /// About the body's own axes.
    Axes lockRotation;
    /// Along the world's axes.
    Axes lockTranslation;
    /// How the surface drags what touches it, like a conveyor or a turntable, along the world's axes.
    Vec3<R> surfaceVelocity, surfaceAngularVelocity;
    bool startAsleep = false;
    /// A disabled body keeps its state but takes no part.
    bool enabled = true;
    /// No body tunnels through static ones. With this, it does not tunnel through moving ones either.
    bool ccd = false;
    bool contactEvents = false;
    std::uint64_t userValue = 0;
    /// If not empty, the body goes when that level does, and has its values.
    LevelId level;
};

/// Where one copy of a definition goes, in that definition's frame.
template <Number R>
struct Instance {
    Vec3<R> position;
    Quat<R> rotation;
    Vec3<R> scale{1, 1, 1};
};

inline constexpr std::uint32_t noInstance = 0xffffffff;

}  // namespace samestep
