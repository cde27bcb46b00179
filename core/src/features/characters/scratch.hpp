#pragma once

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
    /// By character: how far its ground has taken it in this step.
    std::vector<Vec3<R>> carried;
    solver::Collision<R> collision;
};

}  // namespace samestep::core
