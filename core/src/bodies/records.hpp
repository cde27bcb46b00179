// The records of the state, beside the solver's. They refer to each other by slot, with `none` for no record.
#pragma once

#include <samestep/body.hpp>

#include "core/src/bodies/stock.hpp"
#include "core/src/store/text.hpp"
#include "solver/src/dynamics/records.hpp"
#include "solver/src/shapes/geometry.hpp"

namespace samestep::core {

template <Number R>
struct Globals {
    Vec3<R> gravity;
    Tick tick = 0;
    std::int32_t tickRate = 60;
    std::uint32_t sleep = 1, capacity = 0, bodyCount = 0;
    /// Bodies and colliders are numbered as they are made. Slots get reused, so it is this that orders them.
    std::uint32_t nextSerial = 0;
    /// A bit for each `Stock` one that is on.
    std::uint32_t capabilities = onByDefault;
    /// Chains of `State::values`.
    std::uint32_t firstValue = none, firstCeiling = none;
    /// Of the live bodies that breakage has made.
    std::uint32_t pieceCount = 0;
    /// Whether it is a 2D world.
    std::uint32_t planar = 0, unused = 0;

    constexpr void describe(auto& field) const {
        field("gravity", gravity)("tick", tick)("tickRate", tickRate)("sleep", sleep)("capacity", capacity);
        field("bodyCount", bodyCount)("nextSerial", nextSerial)("capabilities", capabilities);
        field("firstValue", firstValue)("firstCeiling", firstCeiling)("pieceCount", pieceCount);
        field("planar", planar)("unused", unused);
    }
};

struct LayerRecord {
    std::uint32_t name = none;
    /// One bit for each layer that this one meets.
    std::uint32_t meets = 0xffffffff;

    constexpr void describe(auto& field) const { field("name", name)("meets", meets); }
};

enum class BodyStatus : std::uint8_t {
    Free,
    Alive,
    /// Kept for one more step, so that events can name it.
    Removed,
};

/// The flags of a body's `BodyState`.
enum BodyStateFlag : std::uint32_t {
    Awake = 1,
    /// Its `Load` is not zero.
    Loaded = 2,
    /// A kinematic body is on its way to its `Target`, or got there in the last step.
    Targeted = 4,
    Arrived = 8,
    /// It was set moving and has been slow ever since, so being slow is no reason to put it to sleep.
    Deliberate = 16,
    AtEdge = 32,
    /// A soft body holds it at rest. The solver knows nothing of that, and takes it to be falling.
    Cradled = 64,
};

/// What only commands change of a body.
template <Number R>
struct BodyRecord {
    enum Flag : std::uint32_t {
        Enabled = 1,
        Ccd = 2,
        ContactEvents = 4,
        MassGiven = 8,
        CenterGiven = 16,
        InertiaGiven = 32,
        /// It has a `CharacterRecord`.
        Character = 64,
        /// Breakage made it.
        Piece = 128,
        DecidesContacts = 256,
    };

    std::uint32_t generation = 0, serial = 0, firstCollider = none, name = none, tag = none, instance = noInstance;
    /// The serial of the first body that the same call made.
    std::uint32_t batch = 0;
    std::uint32_t flags = 0;
    Tick removedAt = 0;
    BodyStatus status = BodyStatus::Free;
    Motion motion = Motion::Static;
    /// One bit for each axis.
    std::uint8_t lockRotation = 0, lockTranslation = 0;
    std::uint32_t firstValue = none, level = none;
    std::uint64_t userValue = 0;
    /// See births.hpp. The instances of one call share it. Zero for a body from a state of version 1.
    std::uint64_t origin = 0;
    R damage;
    /// As given, if the flags say so.
    R mass;
    Vec3<R> centerOfMass, inertia;

    constexpr Hash identity() const { return origin != 0 ? origin + instance : Hash{serial} + 1; }
    constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
    constexpr void set(Flag flag, bool on) { flags = on ? flags | flag : flags & ~std::uint32_t{flag}; }

    constexpr void describe(auto& field) const {
        field("generation", generation)("serial", serial)("firstCollider", firstCollider)("name", name)("tag", tag);
        field("instance", instance)("batch", batch)("flags", flags)("removedAt", removedAt)("status", status);
        field("motion", motion)("firstValue", firstValue)("level", level)("damage", damage);
        field("lockRotation", lockRotation)("lockTranslation", lockTranslation)("userValue", userValue);
        field("mass", mass)("centerOfMass", centerOfMass)("inertia", inertia)("origin", origin);
    }
};

/// How a body's surface drags what touches it.
template <Number R>
struct Conveyor {
    Vec3<R> velocity, angularVelocity;

    friend bool operator==(const Conveyor&, const Conveyor&) = default;
    constexpr void describe(auto& field) const {
        field("surfaceVelocity", velocity)("surfaceAngularVelocity", angularVelocity);
    }
};

/// Where a kinematic body's centre of mass is going.
template <Number R>
struct Target {
    Vec3<R> position;
    Quat<R> rotation;

    constexpr void describe(auto& field) const { field("position", position)("rotation", rotation); }
};

template <Number R>
struct ColliderRecord {
    enum Flag : std::uint32_t { MeetsNothing = 1, QueryOnly = 2 };

    std::uint32_t body = none, next = none, serial = 0;
    /// Its place in the body's list.
    std::uint32_t ordinal = 0;
    std::uint32_t layers = 0, mask = 0, group = 0;
    solver::ShapeKind kind = solver::ShapeKind::Sphere;
    std::uint8_t trigger = 0;
    Combine frictionCombine = Combine::Default, restitutionCombine = Combine::Default;

    R friction, staticFriction, restitution, rollingResistance;
    /// The hash of the material's name, or zero.
    std::uint64_t materialKey = 0;
    R density;
    /// Negative if it has none.
    R strength = -1;
    /// Texts. The messages are encoded.
    std::uint32_t materialName = none, messages = none;

    /// See `solver::Geometry`.
    Vec3<R> extent;
    /// Of a cooked shape, or zero.
    std::uint64_t shapeKey = 0;
    Vec3<R> position;
    Quat<R> rotation;
    /// A unit vector, or zero.
    Vec3<R> oneWay;
    std::uint32_t flags = 0;
    /// A chain of `State::palettes`.
    std::uint32_t firstMaterial = none;

    /// Whether it has mass and a volume.
    constexpr bool isSolid() const { return trigger == 0 && (flags & QueryOnly) == 0; }
    /// As it acts, which is not as it was given if only queries see it.
    constexpr Filter filter() const { return {layers, mask, group, flags == 0}; }
    constexpr void setFilter(const Filter& given) {
        layers = given.layers;
        mask = given.mask;
        group = given.group;
        flags = (flags & QueryOnly) | (given.collides ? 0U : std::uint32_t{MeetsNothing});
    }

    constexpr void describe(auto& field) const {
        field("body", body)("next", next)("serial", serial)("ordinal", ordinal)("layers", layers)("mask", mask);
        field("group", group)("strength", strength);
        field("kind", kind)("trigger", trigger)("frictionCombine", frictionCombine);
        field("restitutionCombine", restitutionCombine);
        field("friction", friction)("staticFriction", staticFriction)("restitution", restitution);
        field("rollingResistance", rollingResistance)("materialKey", materialKey)("density", density);
        field("materialName", materialName)("messages", messages)("extent", extent)("shapeKey", shapeKey);
        field("position", position)("rotation", rotation)("oneWay", oneWay)("flags", flags);
        field("firstMaterial", firstMaterial);
    }
};

/// One of the materials that a collider's triangles choose from. The fields are as in `ColliderRecord`.
template <Number R>
struct PaletteEntry {
    std::uint32_t next = none, materialName = none;
    Combine frictionCombine = Combine::Default, restitutionCombine = Combine::Default;
    std::array<std::uint8_t, 6> unused{};
    R friction, staticFriction, restitution, rollingResistance;
    std::uint64_t materialKey = 0;
    R density, strength;

    constexpr void describe(auto& field) const {
        field("next", next)("materialName", materialName)("frictionCombine", frictionCombine);
        field("restitutionCombine", restitutionCombine)("unused", unused)("friction", friction);
        field("staticFriction", staticFriction)("restitution", restitution)("rollingResistance", rollingResistance);
        field("materialKey", materialKey)("density", density)("strength", strength);
    }
};

/// Sorted by the keys, of which the first is not the greater. A negative value is one that was not given.
template <Number R>
struct MaterialRule {
    std::uint64_t firstKey = 0, secondKey = 0;
    R friction, staticFriction, restitution, rollingResistance;

    constexpr void describe(auto& field) const {
        field("firstKey", firstKey)("secondKey", secondKey)("friction", friction)("staticFriction", staticFriction);
        field("restitution", restitution)("rollingResistance", rollingResistance);
    }
};

template <Number R>
struct PlayerRecord {
    std::uint32_t body = 0, generation = 0;
    R force, speed, jumpSpeed;

    constexpr void describe(auto& field) const {
        field("body", body)("generation", generation)("force", force)("speed", speed)("jumpSpeed", jumpSpeed);
    }
};

}  // namespace samestep::core
