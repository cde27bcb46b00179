// Ropes, cloth and liquids as state. Every table is in the order in which the soft bodies were made.
#pragma once

#include <samestep/soft.hpp>
#include "solver/src/dynamics/joint_records.hpp"

#include "core/src/store/text.hpp"
#include "solver/src/soft/records.hpp"

namespace samestep::core {

template <Number R>
struct SoftRecord {
    std::uint32_t serial = 0, name = none, level = none;
    /// A range of `SoftBodies::particles`.
    std::uint32_t first = 0, count = 0;
    std::uint32_t columns = 0, rows = 0, tears = 0;
    std::uint32_t layers = 0, mask = 0, group = 0;
    /// How long it has been slow.
    std::uint32_t restTicks = 0;
    SoftKind kind = SoftKind::Rope;
    std::uint8_t asleep = 0, meetsNothing = 0;
    std::array<std::uint8_t, 5> unused{};

    R radius, particleMass;
    /// The lengths of its links at rest.
    R across, down;
    /// See `SoftSettings`. A negative stiffness or force is one that was not given.
    R friction, damping, gravityFactor, stiffness, shearStiffness, bendStiffness, tearForce, viscosity;
    Vec3<R> wind;

    /// The box in which it lies and, while it sleeps, a checksum of all that could disturb it.
    Vec3<R> lower, upper;
    std::uint64_t surroundings = 0;

    constexpr void describe(auto& field) const {
        field("serial", serial)("name", name)("level", level)("first", first)("count", count)("columns", columns);
        field("rows", rows)("tears", tears)("layers", layers)("mask", mask)("group", group)("restTicks", restTicks);
        field("kind", kind)("asleep", asleep)("meetsNothing", meetsNothing)("unused", unused);
        field("radius", radius)("particleMass", particleMass);
        field("across", across)("down", down)("friction", friction)("damping", damping);
        field("gravityFactor", gravityFactor)("stiffness", stiffness)("shearStiffness", shearStiffness);
        field("bendStiffness", bendStiffness)("tearForce", tearForce)("viscosity", viscosity)("wind", wind);
        field("lower", lower)("upper", upper)("surroundings", surroundings);
    }
};

/// Those of one soft body are in the order of their particles.
template <Number R>
struct TieRecord {
    /// The soft body's.
    std::uint32_t serial = 0;
    std::uint32_t particle = 0;
    /// A slot, or `none` for a pin.
    std::uint32_t body = none;
    std::uint32_t collide = 0;
    /// In the body's frame, or else the world's.
    Vec3<R> anchor;
    /// Of the stretch of rope from the tie before this one, while the rigid solver has it.
    solver::JointImpulses<R> span;

    constexpr void describe(auto& field) const {
        field("serial", serial)("particle", particle)("body", body)("collide", collide)("anchor", anchor)("span", span);
    }
};

}  // namespace samestep::core
