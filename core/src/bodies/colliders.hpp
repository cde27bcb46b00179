// Between a `Collider` and its record. Texts are left to the caller, so nothing here changes the state.
#pragma once

#include "core/src/bodies/body_simulation.hpp"

namespace samestep::core {

/// These check what they are given.
template <Number R>
void putShape(ColliderRecord<R>& record, const Shape<R>& shape, ShapeRegistry<R>& shapes);
template <Number R>
void putMaterial(ColliderRecord<R>& record, const Material<R>& material);
/// The messages as one text.
std::string encodeMessages(std::span<const Message> messages);

std::vector<Message> decodeMessages(const std::string& text);
std::uint64_t materialKeyOf(std::string_view name);

template <Number R>
Collider<R> readCollider(const BodySimulation<R>& sim, std::uint32_t slot);

/// Tells the caller if a collider is not going to collide as it was given.
template <Number R>
void warnOfHulls(const BodySimulation<R>& sim, std::uint32_t body);

}  // namespace samestep::core
