// Values and their scopes as state. Levels and zones are ordered tables.
#pragma once

#include <samestep/capability.hpp>

#include "core/src/store/text.hpp"
#include "solver/src/shapes/geometry.hpp"

namespace samestep::core {

/// A link of one scope's chain.
template <Number R>
struct ValueRecord {
    std::uint32_t next = none, isVector = 0;
    /// See `keyOfValue`.
    std::uint64_t key = 0;
    /// A number is in `x`.
    Vec3<R> value;

    constexpr void describe(auto& field) const {
        field("next", next)("isVector", isVector)("key", key)("value", value);
    }
};

struct LevelRecord {
    std::uint32_t serial = 0, name = none, firstValue = none;
    Tick addedAt = 0;

    constexpr void describe(auto& field) const {
        field("serial", serial)("name", name)("firstValue", firstValue)("addedAt", addedAt);
    }
};

template <Number R>
struct ZoneRecord {
    /// Wherever a record has a level, it is that level's serial or `none`.
    std::uint32_t serial = 0, name = none, firstValue = none, level = none;
    /// As in `ColliderRecord`.
    solver::ShapeKind kind = solver::ShapeKind::Sphere;
    std::array<std::uint8_t, 7> unused{};
    Vec3<R> extent;
    std::uint64_t shapeKey = 0;
    Vec3<R> position;
    Quat<R> rotation;

    constexpr void describe(auto& field) const {
        field("serial", serial)("name", name)("firstValue", firstValue)("level", level)("kind", kind)("unused", unused);
        field("extent", extent)("shapeKey", shapeKey)("position", position)("rotation", rotation);
    }
};

}  // namespace samestep::core
