// Ropes, cloth and liquids as state. Every table is in the order in which the soft bodies were made.
#pragma once

#include <samestep/soft.hpp>

#include "core/src/state/text.hpp"
#include "solver/src/soft/records.hpp"

#include <memory>

namespace samestep::core {

template <Number R>
struct SoftRecord {
    /// Also the index of its handle. Serials are never used again.
    std::uint32_t serial = 0, name = none, level = none;
    /// A range of `SoftTables::particles`.
    std::uint32_t first = 0, count = 0;
    std::uint32_t columns = 0, rows = 0, tears = 0;
    std::uint32_t layers = 0, mask = 0, group = 0;
    /// How long it has been slow.
    std::uint32_t restTicks = 0;
    SoftKind kind = SoftKind::Rope;
    std::uint8_t asleep = 0;
    std::array<std::uint8_t, 6> unused{};

    R radius, particleMass;
    /// The lengths of its links at rest.
    R across, down;
    /// See `SoftSettings`. A negative stiffness or force is one that was not given.
    R friction, damping, gravityFactor, stiffness, shearStiffness, bendStiffness, tearForce, viscosity;
    Vec3<R> wind;

    /// While it sleeps: the box in which it lies, and a checksum of all that could disturb it.
    Vec3<R> lower, upper;
    std::uint64_t surroundings = 0;

    constexpr void describe(auto& field) const {
        field("serial", serial)("name", name)("first", first)("count", count)("columns", columns)("rows", rows);
        field("tears", tears)("layers", layers)("mask", mask)("group", group)("restTicks", restTicks)("kind", kind);
        field("asleep", asleep)("unused", unused)("radius", radius)("particleMass", particleMass)("across", across);
        field("down", down)("friction", friction)("damping", damping)("gravityFactor", gravityFactor);
        field("stiffness", stiffness)("shearStiffness", shearStiffness)("bendStiffness", bendStiffness);
        field("tearForce", tearForce)("viscosity", viscosity)("wind", wind)("lower", lower)("upper", upper);
        field("surroundings", surroundings)("level", level);
    }
};

/// Those of one soft body are in the order of their particles.
template <Number R>
struct TieRecord {
    /// The soft body's serial.
    std::uint32_t soft = 0, particle = 0;
    /// A handle, since the body may have gone. It is empty for a pin.
    std::uint32_t body = 0, generation = 0;
    std::uint32_t collide = 0, unused = 0;
    /// In the body's frame, or else the world's.
    Vec3<R> anchor;

    constexpr BodyId bodyId() const { return {body, generation}; }
    constexpr void describe(auto& field) const {
        field("soft", soft)("particle", particle)("body", body)("generation", generation)("collide", collide);
        field("unused", unused)("anchor", anchor);
    }
};

/// The steady part of what a soft body does to a dynamic body, divided by that body's mass.
template <Number R>
struct PullRecord {
    std::uint32_t soft = 0, unused = 0, body = 0, generation = 0;
    Vec3<R> acceleration, angularAcceleration;

    constexpr BodyId bodyId() const { return {body, generation}; }
    constexpr void describe(auto& field) const {
        field("soft", soft)("unused", unused)("body", body)("generation", generation);
        field("acceleration", acceleration)("angularAcceleration", angularAcceleration);
    }
};

template <Number R>
struct SoftTables {
    explicit SoftTables(PageStore& store)
        : bodies("softBodies", store), particles("particles", store), ties("ties", store), pulls("softPulls", store) {}

    Table<SoftRecord<R>> bodies;
    Table<solver::Particle<R>> particles;
    Table<TieRecord<R>> ties;
    Table<PullRecord<R>> pulls;
};

/// The memory of a step. A world has none until it steps a soft body.
template <Number R>
struct SoftScratch;

}  // namespace samestep::core
