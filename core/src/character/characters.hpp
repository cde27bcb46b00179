// Characters: their commands, their two parts of a step, and what the commands for bodies tell them.
#pragma once

#include <samestep/character.hpp>

#include "core/src/simulation.hpp"

namespace samestep::core {

// commands.cpp
template <Number R>
BodyId addCharacter(Simulation<R>& sim, const CharacterDef<R>& def);
template <Number R>
void walk(Simulation<R>& sim, BodyId id, const Vec3<R>& velocity);
template <Number R>
void displace(Simulation<R>& sim, BodyId id, const Vec3<R>& displacement);
template <Number R>
bool jump(Simulation<R>& sim, BodyId id, R speed);
template <Number R>
void crouch(Simulation<R>& sim, BodyId id, bool crouching);

/// Returns its place in `state.characters`.
template <Number R>
std::uint32_t checkCharacter(const State<R>& state, BodyId id);
/// For a command that a character does not take. `remedy` ends the message.
template <Number R>
void refuseCharacter(const State<R>& state, BodyId id, const char* remedy);

// These take the slot of a character's body.

template <Number R>
void shoveCharacter(Simulation<R>& sim, std::uint32_t body, const Vec3<R>& velocityChange);
/// Its walking comes on top.
template <Number R>
void launchCharacter(Simulation<R>& sim, std::uint32_t body, const Vec3<R>& velocity);
/// After it has been put somewhere: stops it, and looks for ground under its feet.
template <Number R>
void placeCharacter(Simulation<R>& sim, std::uint32_t body);
template <Number R>
void forgetCharacter(Simulation<R>& sim, std::uint32_t body);

/// Before the solver: lets characters and the dynamic bodies that they touch act on each other.
template <Number R>
void braceCharacters(Simulation<R>& sim);
/// After everything else has moved.
template <Number R>
void moveCharacters(Simulation<R>& sim);

template <Number R>
bool isCharacter(const State<R>& state, std::uint32_t body) {
    return state.bodies[body].has(BodyRecord<R>::Character);
}

}  // namespace samestep::core
