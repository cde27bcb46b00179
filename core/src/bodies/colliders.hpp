// Between a `Collider` and its record.
#pragma once

#include "core/src/bodies/body_simulation.hpp"

namespace samestep::core {

/// These check what they are given, and leave the state as it is.
template <Number R>
void putShape(ColliderRecord<R>& record, const Shape<R>& shape, ShapeRegistry<R>& shapes);
template <Number R>
void putMaterial(ColliderRecord<R>& record, const Material<R>& material);
/// All but its shape, its position and what `storeCollider` does.
template <Number R>
ColliderRecord<R> planCollider(const Collider<R>& collider);
/// The messages as one text.
std::string encodeMessages(std::span<const Message> messages);

/// Gives a planned collider its serial, texts and palette, and returns its slot. The caller links it to its body.
template <Number R>
std::uint32_t storeCollider(State<R>& state, ColliderRecord<R> record, const Collider<R>& collider);
template <Number R>
void releaseCollider(State<R>& state, std::uint32_t slot);

std::vector<Message> decodeMessages(const std::string& text);
std::uint64_t materialKeyOf(std::string_view name);

template <Number R>
Collider<R> readCollider(const BodySimulation<R>& sim, std::uint32_t slot);

/// Tells the caller if a collider is not going to collide as it was given.
template <Number R>
void warnOfHulls(const BodySimulation<R>& sim, std::uint32_t body);

}  // namespace samestep::core
