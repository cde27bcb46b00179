// A character's record and the bodies around it.
#pragma once

#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/walker.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

/// The place in `Characters::records` of a character's body.
template <Number R>
std::uint32_t characterOf(const Characters<R>& characters, std::uint32_t body) {
    const auto all = characters.records.all();
    const auto place = std::partition_point(all.begin(), all.end(), [&](const CharacterRecord<R>& character) {
        return characters.sim.state.bodies[character.body].serial < characters.sim.state.bodies[body].serial;
    });
    return static_cast<std::uint32_t>(place - all.begin());
}

template <Number R>
bool pushesOthers(const Characters<R>& characters, std::uint32_t body) {
    return isCharacter(characters.sim.state, body) &&
           characters.records[characterOf(characters, body)].has(CharacterRecord<R>::PushesCharacters);
}

/// The ground may have been removed or disabled since the last step.
template <Number R>
bool standsOnBody(const State<R>& state, const CharacterRecord<R>& character) {
    return character.has(CharacterRecord<R>::Grounded) && state.isAlive(character.groundId()) &&
           state.bodies[character.ground].has(BodyRecord<R>::Enabled);
}

template <Number R>
Vec3<R> pointVelocity(const State<R>& state, std::uint32_t body, const Vec3<R>& point) {
    const solver::BodyState<R>& now = state.bodyStates[body];
    return now.velocity + cross(now.angularVelocity, point - now.position);
}

/// Of a body's surface under `feet`, as a conveyor included.
template <Number R>
Vec3<R> surfaceVelocity(const State<R>& state, std::uint32_t body, const Vec3<R>& feet, const Vec3<R>& normal) {
    const Conveyor<R> conveyor = state.conveyorOf(body);
    const Vec3<R> belt = conveyor.velocity + cross(conveyor.angularVelocity, feet - state.bodyStates[body].position);
    return solver::limited(pointVelocity(state, body, feet) + belt - normal * dot(belt, normal), limits::speed);
}

/// The mass that a dynamic body seems to have when it is pushed along `direction`, at the end of `arm`.
template <Number R>
R effectiveMass(const State<R>& state, std::uint32_t body, const Vec3<R>& arm, const Vec3<R>& direction) {
    const solver::MassProperties<R>& massProperties = state.massProperties[body];
    const Vec3<R> lever = cross(solver::limited(arm, limits::movingSize), direction);
    return massProperties.mass /
           (1 + max(dot(spinFrom(massProperties, state.bodyStates[body].rotation, lever), lever), 0));
}

/// Of a change in the speed between a character and its dynamic ground, the part that is the character's.
template <Number R>
R shareOfGround(const State<R>& state, const CharacterRecord<R>& character) {
    const Vec3<R> arm = character.groundPoint - state.bodyStates[character.ground].position;
    const R mass = effectiveMass(state, character.ground, arm, CharacterFrame<R>(character.frame).toWorld({0, 1, 0}));
    return mass / (mass + state.massProperties[character.body].mass);
}

template <Number R>
void setGround(const State<R>& state, CharacterRecord<R>& character, const Walker<R>& walker) {
    character.set(CharacterRecord<R>::Grounded, walker.footing.has_value());
    if (!walker.footing) {
        character.groundVelocity = {};
        return;
    }
    const ColliderRecord<R>& collider = state.colliders[walker.footing->collider];
    character.ground = collider.body;
    character.groundGeneration = state.bodies[collider.body].generation;
    character.groundCollider = collider.ordinal;
    const CharacterFrame<R>& frame = walker.frame();
    character.groundPoint = frame.pointToWorld(walker.footing->point);
    character.groundNormal = walker.footing->normal;
    character.groundVelocity = frame.toOwn(
        surfaceVelocity(state, collider.body, frame.pointToWorld(walker.feet), frame.toWorld(character.groundNormal)));
}

/// Gives a character's collider the overall height `height`. It starts a skin above the feet, so that they come to
/// rest on the ground itself.
template <Number R>
void sizeCapsule(ColliderRecord<R>& capsule, R height) {
    capsule.extent.y = max(half(height - skin<R>) - capsule.extent.x, 0);
    capsule.position = {0, skin<R> + capsule.extent.x + capsule.extent.y, 0};
}

}  // namespace samestep::core
