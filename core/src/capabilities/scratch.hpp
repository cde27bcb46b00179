#pragma once

#include <samestep/events.hpp>

#include <vector>

namespace samestep::core {

/// What one body's contacts with another did to the colliders that have a strength.
template <Number R>
struct Blow {
    /// Of the struck body and of the other.
    std::uint64_t serials;
    /// Slots, of the part of the blow that was hardest.
    std::uint32_t collider, otherCollider;
    R impulse, strength;
    Vec3<R> point, normal;
    /// Keeps the order of the contacts through sorting.
    std::uint32_t place;
};

template <Number R>
struct CapabilityScratch {
    enum Stage : std::uint8_t { Waiting, InField, Done };

    /// The bodies that the stock fields act on now, in no particular order, and each slot's `Stage`.
    std::vector<std::uint32_t> batch;
    std::vector<std::uint8_t> stages;
    /// Whether those bodies were woken by the narrow phase, after which nothing else may be.
    bool late = false;
    std::vector<Blow<R>> blows;
};

}  // namespace samestep::core
