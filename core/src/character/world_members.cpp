// The members of `World` that are about characters.
#include "core/src/character/ground.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/world/run_command.hpp"

namespace samestep {

template <Number R>
BodyId World<R>::addCharacter(const CharacterDef<R>& def) {
    return core::run<&core::addCharacter<R>>(*host_, def);
}
template <Number R>
void World<R>::walk(BodyId character, const Vec3<R>& velocity) {
    core::run<&core::walk<R>>(*host_, character, velocity);
}
template <Number R>
void World<R>::displace(BodyId character, const Vec3<R>& displacement) {
    core::run<&core::displace<R>>(*host_, character, displacement);
}
template <Number R>
bool World<R>::jump(BodyId character, R speed) {
    return core::run<&core::jump<R>>(*host_, character, speed);
}
template <Number R>
void World<R>::crouch(BodyId character, bool crouching) {
    core::run<&core::crouch<R>>(*host_, character, crouching);
}

template <Number R>
bool World<R>::isCharacter(BodyId body) const {
    const core::State<R>& state = host_->reading().state;
    return core::isCharacter(state, core::checkBody(state, body));
}

template <Number R>
std::vector<BodyId> World<R>::characters() const {
    const core::State<R>& state = host_->reading().state;
    std::vector<BodyId> ids;
    for (const core::CharacterRecord<R>& character : state.characters.all()) ids.push_back(state.idOf(character.body));
    return ids;
}

template <Number R>
CharacterState<R> World<R>::characterState(BodyId character) const {
    const StrictFloatScope strict;
    const core::State<R>& state = host_->reading().state;
    const core::CharacterRecord<R>& record = state.characters[core::checkCharacter(state, character)];
    CharacterState<R> result{state.transformOf(record.body).position, state.kinetics[record.body].velocity,
                             std::nullopt, record.has(core::CharacterRecord<R>::Crouching)};
    if (!core::standsOnBody(state, record)) return result;
    const Vec3<R> spin =
        state.kinetics[record.ground].angularVelocity + state.conveyorOf(record.ground).angularVelocity;
    result.ground = {record.groundId(),   record.groundCollider, record.groundPoint,
                     record.groundNormal, record.groundVelocity, spin};
    return result;
}

template <Number R>
std::vector<Hit<R>> World<R>::characterContacts(BodyId character) const {
    const StrictFloatScope strict;
    const core::Simulation<R>& sim = host_->placed();
    core::checkCharacter(sim.state, character);
    std::vector<Hit<R>> contacts;
    if (!sim.caches.bodies[character.index].present) return contacts;
    core::CharacterScratch<R> scratch;
    core::Surroundings<R> around(sim, character.index, scratch);
    for (const core::Nearby<R>& other : around.touching(sim.state.transformOf(character.index).position))
        contacts.push_back({partyOf(sim.state, other.collider), other.separation, other.point, other.normal});
    return contacts;
}

#define SAMESTEP_INSTANTIATE(R)                                        \
    template BodyId World<R>::addCharacter(const CharacterDef<R>&);    \
    template void World<R>::walk(BodyId, const Vec3<R>&);              \
    template void World<R>::displace(BodyId, const Vec3<R>&);          \
    template bool World<R>::jump(BodyId, R);                           \
    template void World<R>::crouch(BodyId, bool);                      \
    template bool World<R>::isCharacter(BodyId) const;                 \
    template std::vector<BodyId> World<R>::characters() const;         \
    template CharacterState<R> World<R>::characterState(BodyId) const; \
    template std::vector<Hit<R>> World<R>::characterContacts(BodyId) const;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
