#pragma once

#include "core/src/features/characters/record.hpp"
#include "solver/src/collision/collide.hpp"

namespace samestep::core {

/// A collider that a character touches or overlaps.
template <Number R>
struct Nearby {
    /// A slot.
    std::uint32_t collider;
    /// On the collider, and out of it.
    Vec3<R> point, normal;
    R separation;
};

/// A dynamic body's manifold with a character.
template <Number R>
struct BodyContact {
    /// Places in `Characters::records` and `Simulation::activeManifolds`, and a slot.
    std::uint32_t character, active, body;
    /// From the body to the character along the character's axes, and from the body's centre of mass to the contact
    /// along the world's.
    Vec3<R> normal, arm;
    R gap;
    /// N, at the end of the last step.
    R force;
};

/// Memory that is kept from one character to the next.
template <Number R>
struct CharacterScratch {
    std::vector<std::uint32_t> colliders;
    std::vector<Nearby<R>> nearby, crowd;
    std::vector<BodyContact<R>> contacts;
    solver::Collision<R> collision;
    /// Places in `Moves::plans` of those that may meet.
    std::vector<std::array<std::uint32_t, 2>> neighbours;
};

/// One character's move, worked out before the world changes.
template <Number R>
struct PlannedMove {
    /// Its place in `Characters::records`, and its record as it will be.
    std::uint32_t index = 0;
    CharacterRecord<R> character;
    /// The first plan of those that may meet each other, directly or by way of others.
    std::uint32_t group = 0;
    /// Along the world's axes: how far its ground has taken it, how far it then goes, and its velocity.
    Vec3<R> carried, shift, velocity;
    /// Along its own: how far it has tried to walk.
    Vec3<R> wish;
    bool isBlocked = false, isActive = false;
};

/// The moves of one step. Groups are planned side by side, and the members of each in their order.
template <Number R>
struct Moves {
    /// How far a body of the group has gone, so far.
    Vec3<R> shiftOf(std::uint32_t body, std::uint32_t group) const {
        const std::uint32_t plan = body < planOfBody.size() ? planOfBody[body] : none;
        return plan != none && plans[plan].group == group ? plans[plan].shift : Vec3<R>{};
    }

    std::vector<PlannedMove<R>> plans;
    /// By a body's slot, or `none`.
    std::vector<std::uint32_t> planOfBody;
    /// The plans by group, and where each group starts in that.
    std::vector<std::uint32_t> order, starts;
    /// In steps of the grid: as far as any is expected to go.
    std::int32_t farthest = 0;
    /// By worker.
    std::vector<CharacterScratch<R>> scratches;
};

}  // namespace samestep::core
