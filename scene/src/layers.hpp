// The scene's `collisionLayers`, and the keys that name them.
#pragma once

#include "scene/src/value.hpp"

#include <samestep/body.hpp>

namespace samestep::scene {

Layers readLayers(Value collisionLayers);
/// One layer's name or a list of them, as bits.
std::uint32_t readLayerSet(Value names, const Layers& layers);
/// `filter` with whichever of `layer`, `mask` and `group` are given.
Filter readFilter(Object& keys, const Layers& layers, Filter filter = {});

}  // namespace samestep::scene
