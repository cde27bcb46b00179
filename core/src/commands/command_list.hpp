// Gives each command the name under which it is stored. Released names, and the order of arguments, never change.
#pragma once

#include "core/src/capabilities/capabilities.hpp"
#include "core/src/character/characters.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/joints/joints.hpp"
#include "core/src/soft/soft.hpp"

#include <string_view>

namespace samestep::core {

template <auto Function>
struct Command {
    std::string_view name;
};

template <class... Commands>
struct CommandList : Commands... {
    constexpr explicit CommandList(Commands... commands) : Commands(commands)... {}

    template <auto Function>
    constexpr std::string_view nameOf() const {
        return Command<Function>::name;
    }
    /// Until `visit` returns true, and whether it did.
    template <class Visit>
    bool any(const Visit& visit) const {
        return (visit(static_cast<const Commands&>(*this)) || ...);
    }
};

template <Number R>
inline constexpr CommandList commandList{
    Command<&setGravity<R>>{"setGravity"},
    Command<&setTickRate<R>>{"setTickRate"},
    Command<&setLayers<R>>{"setLayers"},
    Command<&setMaterialPair<R>>{"setMaterialPair"},
    Command<&addPlayer<R>>{"addPlayer"},
    Command<&addBody<R>>{"spawn"},
    Command<&addBodies<R>>{"spawnAll"},
    Command<&addInstances<R>>{"spawnInstances"},
    Command<&removeBody<R>>{"remove"},
    Command<&setEnabled<R>>{"setEnabled"},
    Command<&wake<R>>{"wake"},
    Command<&sleep<R>>{"sleep"},
    Command<&applyForce<R>>{"force"},
    Command<&applyTorque<R>>{"torque"},
    Command<&applyImpulse<R>>{"impulse"},
    Command<&applyAngularImpulse<R>>{"angularImpulse"},
    Command<&setVelocity<R>>{"setVelocity"},
    Command<&setAngularVelocity<R>>{"setAngularVelocity"},
    Command<&teleport<R>>{"teleport"},
    Command<&moveTo<R>>{"moveTo"},
    Command<&setMotion<R>>{"setMotion"},
    Command<&setMass<R>>{"setMass"},
    Command<&setLocks<R>>{"setLocks"},
    Command<&setGravityFactor<R>>{"setGravityFactor"},
    Command<&setDamping<R>>{"setDamping"},
    Command<&setSurfaceVelocity<R>>{"setSurfaceVelocity"},
    Command<&setCcd<R>>{"setCcd"},
    Command<&setContactEvents<R>>{"setContactEvents"},
    Command<&setUserValue<R>>{"setUserValue"},
    Command<&setShape<R>>{"setShape"},
    Command<&setMaterial<R>>{"setMaterial"},
    Command<&setFilter<R>>{"setFilter"},
    Command<&addCharacter<R>>{"spawnCharacter"},
    Command<&walk<R>>{"walk"},
    Command<&displace<R>>{"displace"},
    Command<&jump<R>>{"jump"},
    Command<&crouch<R>>{"crouch"},
    Command<&addJoint<R>>{"addJoint"},
    Command<&changeJoint<R>>{"changeJoint"},
    Command<&removeJoint<R>>{"removeJoint"},
    Command<&setMotor<R>>{"setMotor"},
    Command<&setAxisMotor<R>>{"setAxisMotor"},
    Command<&setPoseMotor<R>>{"setPoseMotor"},
    Command<&declareCapability<R>>{"declareCapability"},
    Command<&setCapability<R>>{"setCapability"},
    Command<&setValue<R>>{"setValue"},
    Command<&setVector<R>>{"setVector"},
    Command<&clearValue<R>>{"clearValue"},
    Command<&setCeilings<R>>{"setCeilings"},
    Command<&addLevel<R>>{"addLevel"},
    Command<&removeLevel<R>>{"removeLevel"},
    Command<&addZone<R>>{"addZone"},
    Command<&removeZone<R>>{"removeZone"},
    Command<&explode<R>>{"explode"},
    Command<&addSpring<R>>{"addSpring"},
    Command<&removeSpring<R>>{"removeSpring"},
    Command<&addRope<R>>{"addRope"},
    Command<&addCloth<R>>{"addCloth"},
    Command<&addLiquid<R>>{"addLiquid"},
    Command<&removeSoft<R>>{"removeSoft"},
    Command<&setSoftSettings<R>>{"setSoftSettings"},
    Command<&tie<R>>{"tie"},
    Command<&untie<R>>{"untie"},
    Command<&cut<R>>{"cut"},
    Command<&pour<R>>{"pour"},
    Command<&drain<R>>{"drain"},
};

}  // namespace samestep::core
