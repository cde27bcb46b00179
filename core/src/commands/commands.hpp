// Every change that a caller can make to a world. Each checks all before it changes anything.
// A command is logged as its name and its arguments; see command_list.hpp.
#pragma once

#include <samestep/input.hpp>

#include "core/src/simulation.hpp"

#include <optional>

namespace samestep::core {

template <Number R>
using Point = std::optional<Vec3<R>>;

// settings.cpp
template <Number R>
void setGravity(Simulation<R>& sim, const Vec3<R>& gravity);
template <Number R>
void setTickRate(Simulation<R>& sim, std::int32_t tickRate);
template <Number R>
void setLayers(Simulation<R>& sim, const Layers& layers);
template <Number R>
void setMaterialPair(Simulation<R>& sim, const MaterialPair<R>& pair);
template <Number R>
std::uint32_t addPlayer(Simulation<R>& sim, const PlayerDef<R>& player);

// add_bodies.cpp
template <Number R>
BodyId addBody(Simulation<R>& sim, const BodyDef<R>& def);
template <Number R>
std::vector<BodyId> addBodies(Simulation<R>& sim, std::span<const BodyDef<R>> defs);
template <Number R>
std::vector<BodyId> addInstances(Simulation<R>& sim, const BodyDef<R>& def, std::span<const Instance<R>> instances);

// lifetime.cpp
template <Number R>
void removeBody(Simulation<R>& sim, BodyId id);
template <Number R>
void setEnabled(Simulation<R>& sim, BodyId id, bool enabled);
template <Number R>
void wake(Simulation<R>& sim, BodyId id);
template <Number R>
void sleep(Simulation<R>& sim, BodyId id);

// move_body.cpp
template <Number R>
void applyForce(Simulation<R>& sim, BodyId id, const Vec3<R>& force, const Point<R>& point);
template <Number R>
void applyTorque(Simulation<R>& sim, BodyId id, const Vec3<R>& torque);
template <Number R>
void applyImpulse(Simulation<R>& sim, BodyId id, const Vec3<R>& impulse, const Point<R>& point);
template <Number R>
void applyAngularImpulse(Simulation<R>& sim, BodyId id, const Vec3<R>& impulse);
template <Number R>
void setVelocity(Simulation<R>& sim, BodyId id, const Vec3<R>& velocity);
template <Number R>
void setAngularVelocity(Simulation<R>& sim, BodyId id, const Vec3<R>& angularVelocity);
template <Number R>
void teleport(Simulation<R>& sim, BodyId id, const Vec3<R>& position, const Quat<R>& rotation);
template <Number R>
void moveTo(Simulation<R>& sim, BodyId id, const Vec3<R>& position, const Quat<R>& rotation);

/// For the step's own use: unchecked, and by slot. `arm` runs from the centre of mass.
template <Number R>
void addForce(Simulation<R>& sim, std::uint32_t body, const Vec3<R>& force, const Vec3<R>& arm = {});
template <Number R>
void addImpulse(Simulation<R>& sim, std::uint32_t body, const Vec3<R>& impulse, const Vec3<R>& arm = {});

/// What a force and a torque do to a body in a second, or an impulse and an angular one at once.
template <Number R>
solver::Load<R> effectOf(const State<R>& state, std::uint32_t body, const Vec3<R>& linear, const Vec3<R>& arm,
                         const Vec3<R>& angular = {});
/// For a dynamic body, in the coming solve. It does not wake the body or keep it awake.
template <Number R>
void addAcceleration(Simulation<R>& sim, std::uint32_t body, const solver::Load<R>& more);

// edit_body.cpp

/// Works out a body's inertia again after its joints have changed. See `solver::setInertia`.
template <Number R>
void refreshInertia(Simulation<R>& sim, std::uint32_t body);
template <Number R>
void setMotion(Simulation<R>& sim, BodyId id, Motion motion);
template <Number R>
void setMass(Simulation<R>& sim, BodyId id, const MassDef<R>& mass);
template <Number R>
void setLocks(Simulation<R>& sim, BodyId id, Axes rotation, Axes translation);
template <Number R>
void setGravityFactor(Simulation<R>& sim, BodyId id, R factor);
template <Number R>
void setDamping(Simulation<R>& sim, BodyId id, R linear, R angular);
template <Number R>
void setSurfaceVelocity(Simulation<R>& sim, BodyId id, const Vec3<R>& linear, const Vec3<R>& angular);
template <Number R>
void setCcd(Simulation<R>& sim, BodyId id, bool ccd);
template <Number R>
void setContactEvents(Simulation<R>& sim, BodyId id, bool report);
template <Number R>
void setUserValue(Simulation<R>& sim, BodyId id, std::uint64_t value);
template <Number R>
void setShape(Simulation<R>& sim, BodyId id, std::uint32_t collider, const Shape<R>& shape);
template <Number R>
void setMaterial(Simulation<R>& sim, BodyId id, std::uint32_t collider, const Material<R>& material);
template <Number R>
void setFilter(Simulation<R>& sim, BodyId id, std::uint32_t collider, const Filter& filter);

}  // namespace samestep::core
