// Pairs of colliders as state. Their manifolds and impulses are records of the solver.
#pragma once

#include "core/src/bodies/records.hpp"

namespace samestep::core {

/// Two colliders that may meet and whose bounds overlap. `a` is on a dynamic body: the earlier one, if both are.
/// It has a table of its own because it seldom changes, and each change costs a restore some work.
struct PairRecord {
    std::uint32_t a = none, b = none;

    friend bool operator==(const PairRecord&, const PairRecord&) = default;
    constexpr void describe(auto& field) const { field("a", a)("b", b); }
};

/// What the narrow phase last found for a pair, and in which poses.
template <Number R>
struct ContactRecord {
    /// From A's centre of mass to B's.
    Vec3<R> offset;
    /// How far the pair may move from there before it is collided again. Negative asks for that at once.
    R allowance = -1;
    solver::PairRotations<R> rotations;
    std::uint32_t firstManifold = none;
    /// See `solver::Collision`.
    std::uint32_t hint = 0;

    constexpr void describe(auto& field) const {
        field("offset", offset)("allowance", allowance)("rotations", rotations)("firstManifold", firstManifold);
        field("hint", hint);
    }
};

/// Two colliders whose meeting has been reported, and its end not yet. The first is a trigger that the other is in, or
/// else the earlier of two that touch.
struct Encounter {
    std::uint32_t body = none, collider = none, otherBody = none, otherCollider = none;

    friend bool operator==(const Encounter&, const Encounter&) = default;
    constexpr void describe(auto& field) const {
        field("body", body)("collider", collider)("otherBody", otherBody)("otherCollider", otherCollider);
    }
};

/// An encounter that has ended with the removal of a collider, and that the next step will report.
struct Parting {
    /// Slots, and places in those bodies' lists.
    std::uint32_t body = none, collider = 0, otherBody = none, otherCollider = 0;
    std::uint32_t ofTrigger = 0;

    constexpr void describe(auto& field) const {
        field("body", body)("collider", collider)("otherBody", otherBody)("otherCollider", otherCollider);
        field("ofTrigger", ofTrigger);
    }
};

}  // namespace samestep::core
