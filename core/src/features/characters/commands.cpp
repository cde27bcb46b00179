#include "core/src/bodies/commands.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/ground.hpp"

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
CharacterRecord<R>& edit(Characters<R>& characters, std::uint32_t body) {
    wakeBody(characters.sim, body);
    return characters.records.write(characterOf(characters, body));
}

}  // namespace

template <Number R>
std::uint32_t checkCharacter(const Characters<R>& characters, BodyId id) {
    const std::uint32_t body = checkBody(characters.sim.state, id);
    if (!isCharacter(characters.sim.state, body)) refuse("character", "this body is not a character");
    return characterOf(characters, body);
}

template <Number R>
BodyId CharacterCommands<R>::addCharacter(Characters<R>& characters, const CharacterDef<R>& def) {
    Simulation<R>& sim = characters.sim;
    CharacterRecord<R> record = recordOf(def);
    const BodyId id =
        SpawnCommands<R>::addBody(sim, {.name = def.name,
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
    characters.records.push(record);
    state.bodies.write(id.index).set(BodyRecord<R>::Character, true);
    ColliderRecord<R>& capsule = state.colliders.write(state.bodies[id.index].firstCollider);
    capsule.kind = solver::ShapeKind::Capsule;
    sizeCapsule(capsule, def.height);
    sim.caches.bodyChanged(id.index);
    placeCharacter(characters, id.index);
    return id;
}

template <Number R>
void CharacterCommands<R>::walk(Characters<R>& characters, BodyId id, const Vec3<R>& velocity) {
    const CharacterRecord<R>& character = characters.records[checkCharacter(characters, id)];
    checkVelocity("velocity", velocity);
    if (character.walk != level(velocity)) edit(characters, id.index).walk = level(velocity);
}

template <Number R>
void CharacterCommands<R>::displace(Characters<R>& characters, BodyId id, const Vec3<R>& displacement) {
    checkCharacter(characters, id);
    constexpr int farthest = limits::speed / limits::slowestTickRate;
    checkLength("displacement", displacement, farthest, " m");
    if (displacement == Vec3<R>{}) return;
    Vec3<R>& sum = edit(characters, id.index).displacement;
    sum = limited(sum + displacement, farthest);
}

template <Number R>
bool CharacterCommands<R>::jump(Characters<R>& characters, BodyId id, R speed) {
    const CharacterRecord<R>& character = characters.records[checkCharacter(characters, id)];
    checkRange("speed", speed, 0, limits::speed, " m/s");
    if (!standsOnBody(characters.sim.state, character)) return false;
    edit(characters, id.index).coasting.y = speed;
    return true;
}

template <Number R>
void CharacterCommands<R>::crouch(Characters<R>& characters, BodyId id, bool crouching) {
    constexpr auto flag = CharacterRecord<R>::WantsToCrouch;
    if (characters.records[checkCharacter(characters, id)].has(flag) != crouching)
        edit(characters, id.index).set(flag, crouching);
}

template <Number R>
void shoveCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocityChange) {
    if (!characters.sim.caches.bodies[body].present) return;
    Vec3<R>& coasting = edit(characters, body).coasting;
    coasting = limited(coasting + velocityChange, limits::speed);
}

template <Number R>
void launchCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocity) {
    CharacterRecord<R>& character = edit(characters, body);
    character.coasting = limited(velocity - character.groundVelocity, limits::speed);
    characters.sim.state.bodyStates.write(body).velocity = velocity;
}

template <Number R>
void placeCharacter(Characters<R>& characters, std::uint32_t body) {
    Simulation<R>& sim = characters.sim;
    CharacterRecord<R>& character = edit(characters, body);
    character.coasting = character.displacement = {};
    character.load = 0;
    sim.caches.placeBodies();
    Surroundings<R> around(sim, body, characters.scratch);
    Walker<R> walker(around, character);
    walker.footing = walker.groundWithin(R(placingGap));
    setGround(sim.state, character, walker);
    sim.state.bodyStates.write(body).velocity = character.groundVelocity;
}

template <Number R>
void forgetCharacter(Characters<R>& characters, std::uint32_t body) {
    eraseRows(characters.records, characterOf(characters, body));
}

template struct CharacterCommands<Fixed>;
template struct CharacterCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                                   \
    template std::uint32_t checkCharacter(const Characters<R>&, BodyId);          \
    template void shoveCharacter(Characters<R>&, std::uint32_t, const Vec3<R>&);  \
    template void launchCharacter(Characters<R>&, std::uint32_t, const Vec3<R>&); \
    template void placeCharacter(Characters<R>&, std::uint32_t);                  \
    template void forgetCharacter(Characters<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
