// What the simulation sees, as lines for any renderer.
#pragma once

#include <samestep/world.hpp>

#include <array>
#include <functional>

namespace samestep {

/// What a line is part of.
enum class DebugKind : std::uint8_t {
    Dynamic,
    Sleeping,
    Kinematic,
    Static,
    Disabled,
    Trigger,
    Contact,
    Joint,
    BrokenJoint,
    CenterOfMass,
    Bounds,
    Zone,
    Rope,
    Cloth,
    Liquid,
};

struct DebugLine {
    /// From `DebugOptions::origin`.
    std::array<float, 3> from{}, to{};
    DebugKind kind = DebugKind::Dynamic;
    /// 0xRRGGBB: a colour for the kind, or for an axis.
    std::uint32_t color = 0;
    /// May be empty.
    BodyId body;
};

struct DebugOptions {
    /// Colliders, zones, ropes, cloth and liquids.
    bool wireframes = true;
    bool contacts = false, joints = false, centersOfMass = false, bounds = false;
    Vec3<Float> origin;
    /// The length of normals and axes, in metres.
    double markerSize = 0.2;
};

/// Draws the world as it is at its last tick. `draw` must not change the world.
template <Number R>
void drawDebug(const World<R>& world, const DebugOptions& options, const std::function<void(const DebugLine&)>& draw);

}  // namespace samestep
