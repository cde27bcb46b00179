#include "core/src/commands/commands.hpp"

#include "core/src/character/characters.hpp"
#include "core/src/character/ground.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/commands/lifetime.hpp"

namespace samestep::core {
namespace {

using solver::limited;

/// Metres. A character that is put this near to the ground is on it.
constexpr double placingGap = 0.02;
/// Taken from the cosine of `maxSlope`, so that a slope of just that angle is walkable in spite of rounding.
constexpr double slopeSlack = 0.0005;

template <Number R>
CharacterRecord<R> recordOf(const CharacterDef<R>& def) {
    checkRange("radius", def.radius, R(limits::smallestSize), characterLimits::height / 2, " m");
    const R diameter = 2 * def.radius - R(0x1p-30);
    checkRange("height", def.height, 0, characterLimits::height, " m");
    if (def.height < diameter)
        refuse("height", "is overall, so must be at least twice the radius, but is " + toString(def.height));
    const R crouchHeight = def.crouchHeight.value_or(max(def.height * 2 / 3, diameter));
    checkRange("crouchHeight", crouchHeight, 0, def.height, " m");
    if (crouchHeight < diameter)
        refuse("crouchHeight", "must be at least twice the radius, but is " + toString(crouchHeight));
    checkRange("maxSlope", def.maxSlope, 0, R(1.571), " radians");
    checkRange("stepHeight", def.stepHeight, 0, characterLimits::height, " m");
    checkRange("mass", def.mass, R(limits::smallestMass), characterLimits::mass, " kg");
    checkRange("maxPushForce", def.maxPushForce, 0, limits::force, " N");
    return {.height = def.height,
            .crouchHeight = crouchHeight,
            .stepHeight = def.stepHeight,
            .maxPushForce = def.maxPushForce,
            .leastNormalY = max(cos(def.maxSlope) - R(slopeSlack), R(characterLimits::leastNormalY))};
}

/// Wakes it, too.
template <Number R>
CharacterRecord<R>& edit(Simulation<R>& sim, std::uint32_t body) {
    wakeBody(sim, body);
    return sim.state.characters.write(characterOf(sim.state, body));
}

}  // namespace

template <Number R>
std::uint32_t checkCharacter(const State<R>& state, BodyId id) {
    const std::uint32_t body = checkBody(state, id);
    if (!isCharacter(state, body)) refuse("character", "this body is not a character");
    return characterOf(state, body);
}

template <Number R>
void refuseCharacter(const State<R>& state, BodyId id, const char* remedy) {
    if (isCharacter(state, checkBody(state, id))) refuse("body", std::string("is a character, which ") + remedy);
}

template <Number R>
BodyId addCharacter(Simulation<R>& sim, const CharacterDef<R>& def) {
    CharacterRecord<R> record = recordOf(def);
    const BodyId id = addBody<R>(sim, {.name = def.name,
                                       .tag = def.tag,
                                       .motion = Motion::Kinematic,
                                       .position = def.position,
                                       .colliders = {{.shape = Sphere<R>{def.radius}, .filter = def.filter}},
                                       .mass = def.mass,
                                       .centerOfMass = Vec3<R>{},
                                       .gravityFactor = def.gravityFactor,
                                       .contactEvents = def.contactEvents,
                                       .userValue = def.userValue,
                                       .level = def.level});
    State<R>& state = sim.state;
    record.body = id.index;
    state.characters.push(record);
    state.bodies.write(id.index).set(BodyRecord<R>::Character, true);
    ColliderRecord<R>& capsule = state.colliders.write(state.bodies[id.index].firstCollider);
    capsule.kind = solver::ShapeKind::Capsule;
    sizeCapsule(capsule, def.height);
    sim.caches.bodyChanged(id.index);
    placeCharacter(sim, id.index);
    return id;
}

template <Number R>
void walk(Simulation<R>& sim, BodyId id, const Vec3<R>& velocity) {
    const CharacterRecord<R>& character = sim.state.characters[checkCharacter(sim.state, id)];
    checkVelocity("velocity", velocity);
    if (character.walk != level(velocity)) edit(sim, id.index).walk = level(velocity);
}

template <Number R>
void displace(Simulation<R>& sim, BodyId id, const Vec3<R>& displacement) {
    checkCharacter(sim.state, id);
    constexpr int farthest = limits::speed / limits::slowestTickRate;
    checkLength("displacement", displacement, farthest, " m");
    if (displacement == Vec3<R>{}) return;
    Vec3<R>& sum = edit(sim, id.index).displacement;
    sum = limited(sum + displacement, farthest);
}

template <Number R>
bool jump(Simulation<R>& sim, BodyId id, R speed) {
    const CharacterRecord<R>& character = sim.state.characters[checkCharacter(sim.state, id)];
    checkRange("speed", speed, 0, limits::speed, " m/s");
    if (!standsOnBody(sim.state, character)) return false;
    edit(sim, id.index).coasting.y = speed;
    return true;
}

template <Number R>
void crouch(Simulation<R>& sim, BodyId id, bool crouching) {
    constexpr auto flag = CharacterRecord<R>::WantsToCrouch;
    if (sim.state.characters[checkCharacter(sim.state, id)].has(flag) != crouching)
        edit(sim, id.index).set(flag, crouching);
}

template <Number R>
void shoveCharacter(Simulation<R>& sim, std::uint32_t body, const Vec3<R>& velocityChange) {
    if (!sim.caches.bodies[body].present) return;
    Vec3<R>& coasting = edit(sim, body).coasting;
    coasting = limited(coasting + velocityChange, limits::speed);
}

template <Number R>
void launchCharacter(Simulation<R>& sim, std::uint32_t body, const Vec3<R>& velocity) {
    CharacterRecord<R>& character = edit(sim, body);
    character.coasting = limited(velocity - character.groundVelocity, limits::speed);
    sim.state.kinetics.write(body).velocity = velocity;
}

template <Number R>
void placeCharacter(Simulation<R>& sim, std::uint32_t body) {
    CharacterRecord<R>& character = edit(sim, body);
    character.coasting = character.displacement = {};
    character.load = 0;
    sim.caches.placeBodies();
    Surroundings<R> around(sim, body, sim.characterScratch);
    Walker<R> walker(around, character);
    walker.footing = walker.groundWithin(R(placingGap));
    setGround(sim.state, character, walker);
    sim.state.kinetics.write(body).velocity = character.groundVelocity;
}

template <Number R>
void forgetCharacter(Simulation<R>& sim, std::uint32_t body) {
    Table<CharacterRecord<R>>& characters = sim.state.characters;
    for (std::uint32_t i = characterOf(sim.state, body); i + 1 < characters.size(); ++i)
        characters.write(i) = characters[i + 1];
    characters.pop();
}

#define SAMESTEP_INSTANTIATE(R)                                                   \
    template std::uint32_t checkCharacter(const State<R>&, BodyId);               \
    template void refuseCharacter(const State<R>&, BodyId, const char*);          \
    template BodyId addCharacter(Simulation<R>&, const CharacterDef<R>&);         \
    template void walk(Simulation<R>&, BodyId, const Vec3<R>&);                   \
    template void displace(Simulation<R>&, BodyId, const Vec3<R>&);               \
    template bool jump(Simulation<R>&, BodyId, R);                                \
    template void crouch(Simulation<R>&, BodyId, bool);                           \
    template void shoveCharacter(Simulation<R>&, std::uint32_t, const Vec3<R>&);  \
    template void launchCharacter(Simulation<R>&, std::uint32_t, const Vec3<R>&); \
    template void placeCharacter(Simulation<R>&, std::uint32_t);                  \
    template void forgetCharacter(Simulation<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
