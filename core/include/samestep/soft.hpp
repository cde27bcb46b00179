// Soft bodies: ropes, cloth and liquids, all made of particles.
#pragma once

#include <samestep/body.hpp>

#include <array>

namespace samestep {

/// A rope, a cloth or a liquid.
using SoftId = Handle<struct SoftTag>;

/// Each is stepped by a capability: "ropes", "cloth" and "liquids".
enum class SoftKind : std::uint8_t {
    /// A chain of particles.
    Rope,
    /// A grid of particles.
    Cloth,
    /// Particles without links.
    Liquid,
};

/// What can be changed at any time. Each kind ignores what is not for it.
template <Number R>
struct SoftSettings {
    /// The geometric mean of this and a collider's counts. If not given it is 0.5, or 0.01 for a liquid.
    std::optional<R> friction;
    /// How quickly a particle takes on the velocity `wind`, per second.
    R damping = R(0.1);
    /// The velocity of the air, in m/s.
    Vec3<R> wind;
    /// Multiplies the world's gravity.
    R gravityFactor = 1;
    /// Which colliders it meets.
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
    /// The particle's number.
    std::uint32_t particle = 0;
    /// What it moves with and pulls on. Without one, it is pinned to the world.
    BodyId body;
    /// Whether the rope or cloth still collides with that body.
    bool collide = false;
};

/// A rope, as it starts. Its particles are numbered from 0, at the first point, to `segments`.
template <Number R>
struct RopeDef {
    /// Unique among soft bodies, or empty.
    std::string name;
    /// The line along which it starts: two points or more.
    std::vector<Vec3<R>> points;
    /// That of the line, if not given.
    std::optional<R> length;
    /// How many links it has.
    std::uint32_t segments = 20;
    /// Half its thickness.
    R radius = R(0.02);
    /// kg, in all.
    R mass = 1;
    /// The particles that are held.
    std::vector<Tie> ties;
    /// Its stiffness, friction and the like.
    SoftSettings<R> settings;
    /// If not empty, it goes when that level does.
    LevelId level;
};

/// A rectangle in its own XZ plane. Columns go along X and rows along Z, and a particle is `row * columns + column`.
template <Number R>
struct ClothDef {
    /// Unique among soft bodies, or empty.
    std::string name;
    /// Of its centre.
    Vec3<R> position;
    /// From its own frame to the world's.
    Quat<R> rotation;
    /// Along its own X and Z.
    R width = 1, depth = 1;
    /// How many particles it has each way.
    std::uint32_t columns = 16, rows = 16;
    /// Half its thickness.
    R radius = R(0.01);
    /// kg, in all.
    R mass = R(0.2);
    /// The particles that are held.
    std::vector<Tie> ties;
    /// Its stiffness, friction and the like.
    SoftSettings<R> settings;
    /// If not empty, it goes when that level does.
    LevelId level;
};

/// A box along the world's axes.
template <Number R>
struct LiquidBlock {
    /// Of its centre.
    Vec3<R> position;
    /// Full extents.
    Vec3<R> size{1, 1, 1};
    /// Of all its particles, at first.
    Vec3<R> velocity;
};

/// A liquid, as it starts.
template <Number R>
struct LiquidDef {
    /// Unique among soft bodies, or empty.
    std::string name;
    /// Each is filled with particles.
    std::vector<LiquidBlock<R>> blocks;
    /// A particle stands for a cube of liquid whose side is twice this.
    R radius = R(0.05);
    /// kg/m³.
    R density = 1000;
    /// Its viscosity, friction and the like.
    SoftSettings<R> settings;
    /// If not empty, it goes when that level does.
    LevelId level;
};

/// A soft body as it is now.
template <Number R>
struct SoftState {
    /// Which of the three it is.
    SoftKind kind = SoftKind::Rope;
    /// As it was defined.
    std::string name;
    /// Of each particle.
    R radius;
    /// How many it has.
    std::uint32_t particles = 0;
    /// A rope has one row, and a liquid none.
    std::uint32_t columns = 0, rows = 0;
    /// How many links have been torn or cut. `softLinks` and `softTriangles` change only when this does.
    std::uint32_t tears = 0;
    /// Whether it is at rest and not being stepped.
    bool asleep = false;
    /// Those in force.
    SoftSettings<R> settings;
    /// The particles that are held.
    std::vector<Tie> ties;
};

/// Two particles, by their numbers.
using SoftLink = std::array<std::uint32_t, 2>;
/// Three particles, counter-clockwise as seen from the cloth's own +Y.
using SoftTriangle = std::array<std::uint32_t, 3>;

}  // namespace samestep
