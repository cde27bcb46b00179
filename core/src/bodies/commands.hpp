// The changes that a caller can make to bodies.
#pragma once

#include "core/src/bodies/body_simulation.hpp"
#include "core/src/codec/command.hpp"

#include <optional>

namespace samestep::core {

template <Number R>
using Point = std::optional<Vec3<R>>;

// add_bodies.cpp
template <Number R>
struct SpawnCommands {
    static BodyId addBody(BodySimulation<R>& sim, const BodyDef<R>& def);
    static std::vector<BodyId> addBodies(BodySimulation<R>& sim, std::span<const BodyDef<R>> defs);
    static std::vector<BodyId> addInstances(BodySimulation<R>& sim, const BodyDef<R>& def,
                                            std::span<const Instance<R>> instances);

    static constexpr auto all =
        listOf(Command<&addBody>{"spawn"}, Command<&addBodies>{"spawnAll"}, Command<&addInstances>{"spawnInstances"});
};

// lifetime.cpp
template <Number R>
struct LifetimeCommands {
    static void removeBody(BodySimulation<R>& sim, BodyId id);
    static void setEnabled(BodySimulation<R>& sim, BodyId id, bool enabled);
    static void wake(BodySimulation<R>& sim, BodyId id);
    static void sleep(BodySimulation<R>& sim, BodyId id);

    static constexpr auto all = listOf(Command<&removeBody>{"remove"}, Command<&setEnabled>{"setEnabled"},
                                       Command<&wake>{"wake"}, Command<&sleep>{"sleep"});
};

// move_body.cpp
template <Number R>
struct MotionCommands {
    static void applyForce(BodySimulation<R>& sim, BodyId id, const Vec3<R>& force, const Point<R>& point);
    static void applyTorque(BodySimulation<R>& sim, BodyId id, const Vec3<R>& torque);
    static void applyImpulse(BodySimulation<R>& sim, BodyId id, const Vec3<R>& impulse, const Point<R>& point);
    static void applyAngularImpulse(BodySimulation<R>& sim, BodyId id, const Vec3<R>& impulse);
    static void setVelocity(BodySimulation<R>& sim, BodyId id, const Vec3<R>& velocity);
    static void setAngularVelocity(BodySimulation<R>& sim, BodyId id, const Vec3<R>& angularVelocity);
    static void teleport(BodySimulation<R>& sim, BodyId id, const Vec3<R>& position, const Quat<R>& rotation);
    static void moveTo(BodySimulation<R>& sim, BodyId id, const Vec3<R>& position, const Quat<R>& rotation);

    static constexpr auto all = listOf(
        Command<&applyForce>{"force"}, Command<&applyTorque>{"torque"}, Command<&applyImpulse>{"impulse"},
        Command<&applyAngularImpulse>{"angularImpulse"}, Command<&setVelocity>{"setVelocity"},
        Command<&setAngularVelocity>{"setAngularVelocity"}, Command<&teleport>{"teleport"}, Command<&moveTo>{"moveTo"});
};

// edit_body.cpp
template <Number R>
struct EditCommands {
    static void setMotion(BodySimulation<R>& sim, BodyId id, Motion motion);
    static void setMass(BodySimulation<R>& sim, BodyId id, const MassDef<R>& mass);
    static void setLocks(BodySimulation<R>& sim, BodyId id, Axes rotation, Axes translation);
    static void setGravityFactor(BodySimulation<R>& sim, BodyId id, R factor);
    static void setDamping(BodySimulation<R>& sim, BodyId id, R linear, R angular);
    static void setSurfaceVelocity(BodySimulation<R>& sim, BodyId id, const Vec3<R>& linear, const Vec3<R>& angular);
    static void setCcd(BodySimulation<R>& sim, BodyId id, bool ccd);
    static void setContactEvents(BodySimulation<R>& sim, BodyId id, bool report);
    static void setDecidesContacts(BodySimulation<R>& sim, BodyId id, bool decides);
    static void setUserValue(BodySimulation<R>& sim, BodyId id, std::uint64_t value);

    static constexpr auto all =
        listOf(Command<&setMotion>{"setMotion"}, Command<&setMass>{"setMass"}, Command<&setLocks>{"setLocks"},
               Command<&setGravityFactor>{"setGravityFactor"}, Command<&setDamping>{"setDamping"},
               Command<&setSurfaceVelocity>{"setSurfaceVelocity"}, Command<&setCcd>{"setCcd"},
               Command<&setContactEvents>{"setContactEvents"}, Command<&setUserValue>{"setUserValue"},
               Command<&setDecidesContacts>{"setDecidesContacts"});
};

// edit_colliders.cpp
template <Number R>
struct ColliderCommands {
    static void setShape(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Shape<R>& shape);
    static void setMaterial(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Material<R>& material);
    static void setFilter(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Filter& filter);
    static std::uint32_t addCollider(BodySimulation<R>& sim, BodyId id, const Collider<R>& collider);
    static void removeCollider(BodySimulation<R>& sim, BodyId id, std::uint32_t collider);
    static void setColliderPose(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Vec3<R>& position,
                                const Quat<R>& rotation);
    static void editHeightfield(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                const HeightfieldEdit<R>& edit);

    static constexpr auto all =
        listOf(Command<&setShape>{"setShape"}, Command<&setMaterial>{"setMaterial"}, Command<&setFilter>{"setFilter"},
               Command<&addCollider>{"addCollider"}, Command<&removeCollider>{"removeCollider"},
               Command<&setColliderPose>{"setColliderPose"}, Command<&editHeightfield>{"editHeightfield"});
};

}  // namespace samestep::core
