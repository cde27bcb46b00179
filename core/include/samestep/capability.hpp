// Capabilities: behaviour that a world opts into, and the scoped values that tune it. See docs/capabilities.md.
#pragma once

#include <samestep/body.hpp>

#include <optional>
#include <string>
#include <vector>

namespace samestep {

template <Number R>
class World;
class GameState;

/// A region with values of its own.
using ZoneId = Handle<struct ZoneTag>;
/// A spring that `World::addSpring` made.
using SpringId = Handle<struct SpringTag>;

/// When in a step a capability runs.
enum class CapabilityPhase : std::uint8_t {
    /// Before the solver: adds forces.
    Field,
    /// After it, with the tick's events at hand: acts on what contacts did.
    Strength,
    /// Last: soft things.
    Stretch,
};

/// A number or vector that tunes a capability, and that each scope may set.
template <Number R>
struct ValueDef {
    /// Calls know it as "capability.name".
    std::string name;
    /// Its default, and the bounds on what it may be set to.
    R initial, lower = -limits::force, upper = limits::force;
    /// If given, the value is a vector and starts as this. The bounds hold for each component.
    std::optional<Vec3<R>> vector;
};

/// What a world has to know of a capability.
template <Number R>
struct CapabilityDef {
    /// Not empty, and without a dot.
    std::string name;
    /// When it runs.
    CapabilityPhase phase = CapabilityPhase::Field;
    /// Within a phase they run by this, and then by name. The stock ones have 0 to 10.
    std::int32_t order = 0;
    /// What can be tuned.
    std::vector<ValueDef<R>> values;
    /// Those that have to be on for it to be.
    std::vector<std::string> requirements;
    /// Roughly the nanoseconds in a tick for each item. For a game's own, an item is a body that is awake.
    std::uint32_t cost = 0;
};

/// A capability as it is in one world.
template <Number R>
struct CapabilityState {
    /// As it was registered.
    CapabilityDef<R> definition;
    /// Whether it runs.
    bool enabled = false;
    /// How many bodies, contacts, springs or particles it has to work on now.
    std::uint32_t items = 0;
};

/// A game's own. What its hooks do to the world is recorded, so a replay verifies without its code.
template <Number R>
class Capability {
public:
    virtual ~Capability() = default;

    /// Its name, phase and values.
    virtual CapabilityDef<R> definition() const = 0;
    /// Is called once, to register all that the hooks change besides the world.
    virtual void registerState(GameState& /*state*/) {}
    /// Is called when it is switched on.
    virtual void enable(World<R>& /*world*/) {}
    /// Is called when it is switched off.
    virtual void disable(World<R>& /*world*/) {}
    /// Runs inside the step, on its thread. It may read and change the world, but not step, save or restore it.
    virtual void step(World<R>& world) = 0;
};

/// Where a value holds. For a body its own counts, or else its zone's, its level's, the world's or the default.
struct Scope {
    /// From the widest to the narrowest.
    enum class Kind : std::uint8_t {
        /// Everywhere.
        World,
        /// For the bodies of one level.
        Level,
        /// For the bodies in one zone.
        Zone,
        /// For one body.
        Body,
    };

    Scope() = default;
    /// A level's scope.
    Scope(LevelId level) : kind(Kind::Level), index(level.index), generation(level.generation) {}
    /// A zone's scope.
    Scope(ZoneId zone) : kind(Kind::Zone), index(zone.index), generation(zone.generation) {}
    /// A body's scope.
    Scope(BodyId body) : kind(Kind::Body), index(body.index), generation(body.generation) {}

    /// What the handle below names.
    Kind kind = Kind::World;
    /// The handle of the level, zone or body.
    std::uint32_t index = 0, generation = 0;
};

/// A body is in a zone when its centre of mass is. Where zones overlap, the later one's values count.
template <Number R>
struct ZoneDef {
    /// Unique among zones, or empty.
    std::string name;
    /// A mesh has to be closed, and a heightfield has no inside.
    Shape<R> shape;
    /// Of the shape, in the world.
    Vec3<R> position;
    /// Of the shape.
    Quat<R> rotation;
    /// If not empty, the zone goes when that level does.
    LevelId level;
};

/// Holds a number down in every scope. Tiers and the governor work through these.
struct Ceiling {
    /// Such as "breakage.maxPieces".
    std::string value;
    /// The most that it may be.
    std::uint32_t upper = 0;

    /// Compares every member.
    friend bool operator==(const Ceiling&, const Ceiling&) = default;
};

/// A push away from a point, on every dynamic body in reach.
template <Number R>
struct Explosion {
    /// Its centre.
    Vec3<R> position;
    /// Its reach, in metres.
    R radius = 1;
    /// N·s. It falls linearly to nothing for a centre of mass that is `radius` away.
    R impulse;
    /// Whether static geometry shields what is behind it.
    bool shielded = false;
};

/// A force between two bodies, outside the solver. Unlike a joint it leaves them in islands of their own.
template <Number R>
struct SpringDef {
    /// Unique among springs, or empty.
    std::string name;
    /// An empty `connectedBody` is the world.
    BodyId body, connectedBody;
    /// Each in its own body's frame, or in the world's.
    Vec3<R> anchor, connectedAnchor;
    /// The default is the length as placed.
    std::optional<R> restLength;
    /// N/m and N·s/m.
    R stiffness = 100, damping;
};

}  // namespace samestep
