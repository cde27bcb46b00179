// The geometry of colliders: KHR_implicit_shapes, and what is too odd to collide.
#pragma once

#include "scene/src/gltf/asset.hpp"
#include "scene/src/graph/solid.hpp"

namespace samestep::scene {

/// Geometry, and the transform from it to its body's frame.
struct NodeGeometry {
    Solid solid;
    Affine toBody;
};

/// `toBody` is that of `node`. Nothing, and a warning for the node, if the shape is of an unknown type.
std::optional<NodeGeometry> readImplicitShape(Asset& asset, std::uint32_t node, Value index, const Affine& toBody);

/// Why a world would refuse a solid that has been placed in its body, or nothing. Triggers do not count as `moving`.
std::optional<std::string> whyUnusable(const Solid& solid, bool moving);

/// As a shape of the scene format.
std::string shapeText(const Solid& solid);

}  // namespace samestep::scene
