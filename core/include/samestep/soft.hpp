// Soft bodies: ropes, cloth and liquids, all made of particles.
#pragma once

#include <samestep/body.hpp>

#include <array>

namespace samestep {

using SoftId = Handle<struct SoftTag>;

/// Each is stepped by a capability: "ropes", "cloth" and "liquids".
enum class SoftKind : std::uint8_t { Rope, Cloth, Liquid };

/// What can be changed at any time. Each kind ignores what is not for it.
template <Number R>
struct SoftSettings {
    /// The geometric mean of this and a collider's counts. If not given it is 0.5, or 0.01 for a liquid.
    std::optional<R> friction;
    /// How quickly a particle takes on the velocity `wind`, per second.
    R damping = R(0.1);
    Vec3<R> wind;
    R gravityFactor = 1;
    Filter filter;

    /// N/m, of a whole rope or of each link of a cloth. If not given, it does not stretch.
    std::optional<R> stiffness;
    /// N/m, of the springs across a cloth's cells, and of those that skip a particle.
    R shearStiffness = 10, bendStiffness = R(0.1);
    /// The tension, in N, above which a link tears. If not given, none does.
    std::optional<R> tearForce;

    /// From 0, for water, to 1.
    R viscosity = R(0.05);
};

/// Holds a particle of a rope or cloth where it is now.
struct Tie {
    std::uint32_t particle = 0;
    /// What it moves with and pulls on. Without one, it is pinned to the world.
    BodyId body;
    /// Whether the rope or cloth still collides with that body.
    bool collide = false;
};

/// Its particles are numbered from 0, at the first point, to `segments`.
template <Number R>
struct RopeDef {
    /// Unique among soft bodies, or empty.
    std::string name;
    /// The line along which it starts: two points or more.
    std::vector<Vec3<R>> points;
    /// That of the line, if not given.
    std::optional<R> length;
    std::uint32_t segments = 20;
    R radius = R(0.02);
    /// kg, in all.
    R mass = 1;
    std::vector<Tie> ties;
    SoftSettings<R> settings;
    LevelId level;
};

/// A rectangle in its own XZ plane. Columns go along X and rows along Z, and a particle is `row * columns + column`.
template <Number R>
struct ClothDef {
    std::string name;
    /// Of its centre.
    Vec3<R> position;
    Quat<R> rotation;
    R width = 1, depth = 1;
    std::uint32_t columns = 16, rows = 16;
    /// Half its thickness.
    R radius = R(0.01);
    /// kg, in all.
    R mass = R(0.2);
    std::vector<Tie> ties;
    SoftSettings<R> settings;
    LevelId level;
};

/// A box along the world's axes.
template <Number R>
struct LiquidBlock {
    /// Of its centre.
    Vec3<R> position;
    Vec3<R> size{1, 1, 1};
    Vec3<R> velocity;
};

template <Number R>
struct LiquidDef {
    std::string name;
    /// Each is filled with particles.
    std::vector<LiquidBlock<R>> blocks;
    /// A particle stands for a cube of liquid whose side is twice this.
    R radius = R(0.05);
    /// kg/m³.
    R density = 1000;
    SoftSettings<R> settings;
    LevelId level;
};

template <Number R>
struct SoftState {
    SoftKind kind = SoftKind::Rope;
    std::string name;
    R radius;
    std::uint32_t particles = 0;
    /// A rope has one row, and a liquid none.
    std::uint32_t columns = 0, rows = 0;
    /// How many links have been torn or cut. `softLinks` and `softTriangles` change only when this does.
    std::uint32_t tears = 0;
    bool asleep = false;
    SoftSettings<R> settings;
    std::vector<Tie> ties;
};

/// Particles, by their numbers. A triangle is counter-clockwise as seen from the cloth's own +Y.
using SoftLink = std::array<std::uint32_t, 2>;
using SoftTriangle = std::array<std::uint32_t, 3>;

}  // namespace samestep
