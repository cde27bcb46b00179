// The "motion" of KHR_physics_rigid_bodies, as the keys of a body.
#pragma once

#include "scene/src/gltf/physics.hpp"

namespace samestep::scene {

/// `motion` may be null, for a node that was asked to be dynamic.
bool isKinematic(Value motion);
/// Adds the keys to the open object.
void writeMotion(Asset& asset, std::uint32_t node, Value motion, JsonWriter& json);

}  // namespace samestep::scene
