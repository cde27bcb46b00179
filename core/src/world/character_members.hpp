// The members of `World` that are about characters.
#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/features/characters/ground.hpp"
#include "core/src/world/members.hpp"

namespace samestep {

template <Number R>
BodyId World<R>::addCharacter(const CharacterDef<R>& def) {
    return run<&CharacterCommands<R>::addCharacter>(*host_, def);
}
template <Number R>
void World<R>::walk(BodyId character, const Vec3<R>& velocity) {
    run<&CharacterCommands<R>::walk>(*host_, character, velocity);
}
template <Number R>
void World<R>::displace(BodyId character, const Vec3<R>& displacement) {
    run<&CharacterCommands<R>::displace>(*host_, character, displacement);
}
template <Number R>
bool World<R>::jump(BodyId character, R speed) {
    return run<&CharacterCommands<R>::jump>(*host_, character, speed);
}
template <Number R>
void World<R>::crouch(BodyId character, bool crouching) {
    run<&CharacterCommands<R>::crouch>(*host_, character, crouching);
}

template <Number R>
void World<R>::setUp(BodyId character, const Vec3<R>& up) {
    run<&CharacterCommands<R>::setUp>(*host_, character, up);
}

template <Number R>
bool World<R>::isCharacter(BodyId body) const {
    const State<R>& state = host_->reading().state;
    return core::isCharacter(state, checkBody(state, body));
}

template <Number R>
std::vector<BodyId> World<R>::characters() const {
    std::vector<BodyId> ids;
    for (const CharacterRecord<R>& character : readFeature<Characters<R>>(*host_).records.all())
        ids.push_back(host_->sim.state.idOf(character.body));
    return ids;
}

template <Number R>
CharacterState<R> World<R>::characterState(BodyId character) const {
    const StrictFloatScope strict;
    const auto& feature = readFeature<Characters<R>>(*host_);
    const State<R>& state = feature.sim.state;
    const CharacterRecord<R>& record = feature.records[checkCharacter(feature, character)];
    const CharacterFrame<R> frame(record.frame);
    CharacterState<R> result{state.transformOf(record.body).position, state.bodyStates[record.body].velocity,
                             std::nullopt, record.has(CharacterRecord<R>::Crouching), frame.axes().y};
    if (!standsOnBody(state, record)) return result;
    const Vec3<R> spin =
        state.bodyStates[record.ground].angularVelocity + state.conveyorOf(record.ground).angularVelocity;
    result.ground = {record.groundId(),
                     record.groundCollider,
                     record.groundPoint,
                     frame.toWorld(record.groundNormal),
                     frame.toWorld(record.groundVelocity),
                     spin};
    return result;
}

template <Number R>
std::vector<Hit<R>> World<R>::characterContacts(BodyId character) const {
    const StrictFloatScope strict;
    const Simulation<R>& sim = host_->placed();
    const auto& feature = readFeature<Characters<R>>(*host_);
    const CharacterRecord<R>& record = feature.records[checkCharacter(feature, character)];
    std::vector<Hit<R>> contacts;
    if (!sim.caches.bodies[character.index].present) return contacts;
    CharacterScratch<R> scratch;
    Surroundings<R> around(sim, record, scratch);
    const CharacterFrame<R>& frame = around.frame();
    for (const Nearby<R>& other : around.touching(frame.pointToOwn(sim.state.transformOf(character.index).position))) {
        const Vec3<R> point = frame.pointToWorld(other.point);
        contacts.push_back({partyAt(sim, other.collider, point), other.separation, point, frame.toWorld(other.normal)});
    }
    return contacts;
}

}  // namespace samestep
