// What the simulation sees, as lines for any renderer.
#pragma once

#include <samestep/world.hpp>

#include <array>
#include <functional>

namespace samestep {

/// What a line is part of.
enum class DebugKind : std::uint8_t {
    /// A dynamic body that is awake.
    Dynamic,
    /// A body that is asleep.
    Sleeping,
    /// A kinematic body.
    Kinematic,
    /// A static body.
    Static,
    /// A body that takes no part.
    Disabled,
    /// A trigger's shape.
    Trigger,
    /// A contact point and its normal.
    Contact,
    /// A joint's frames, a spring or a wheel.
    Joint,
    /// Those of a joint that has broken.
    BrokenJoint,
    /// A body's centre of mass.
    CenterOfMass,
    /// A bounding box.
    Bounds,
    /// A zone's shape.
    Zone,
    /// A link of a rope.
    Rope,
    /// A link of a cloth.
    Cloth,
    /// A particle of a liquid.
    Liquid,
};

/// One line to draw.
struct DebugLine {
    /// From `DebugOptions::origin`.
    std::array<float, 3> from{}, to{};
    /// What it is part of.
    DebugKind kind = DebugKind::Dynamic;
    /// 0xRRGGBB: a colour for the kind, or for an axis.
    std::uint32_t color = 0;
    /// May be empty.
    BodyId body;
};

/// What `drawDebug` draws.
struct DebugOptions {
    /// Colliders, zones, ropes, cloth and liquids.
    bool wireframes = true;
    /// Whether to mark each of these.
    bool contacts = false, joints = false, centersOfMass = false, bounds = false;
    /// Is subtracted from every point. Keep it near the camera, so that floats lose nothing.
    Vec3<Float> origin;
    /// The length of normals and axes, in metres.
    double markerSize = 0.2;
};

/// Draws the world as it is at its last tick. `draw` must not change the world.
template <Number R>
void drawDebug(const World<R>& world, const DebugOptions& options, const std::function<void(const DebugLine&)>& draw);

}  // namespace samestep
