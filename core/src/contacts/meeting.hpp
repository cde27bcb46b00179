#pragma once

#include "core/src/contacts/records.hpp"

namespace samestep::core {

/// What a step knows of two colliders: that they met before it, or how they meet now.
template <Number R>
struct Meeting {
    enum class Kind : std::uint8_t {
        /// An encounter of the state that ends unless the step finds it again.
        Earlier,
        Present,
        /// Enough to keep an encounter going, but not to begin one.
        Lingering,
        /// They met on the way.
        Passing,
    };

    Encounter encounter;
    Kind kind = Kind::Present;
    /// In `Simulation::encounters`, for an earlier one.
    std::uint32_t slot = none;
    /// Of a contact, as in `Event`.
    Vec3<R> point, normal;
    R impulse, distance;
    /// Sorts contacts before triggers, and then by the serials of the bodies, of the colliders and of the finding.
    std::array<std::uint32_t, 6> order{};
};

}  // namespace samestep::core
