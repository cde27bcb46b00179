#include "core/src/bodies/commands.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/ground.hpp"

#include <samestep/game_math.hpp>

namespace samestep::core {
namespace {

using solver::limited;

/// Metres. A character that is put this near to the ground is on it.
constexpr double placingGap = 0.02;
/// Taken from the cosine of `maxSlope`, so that a slope of just that angle is walkable in spite of rounding.
constexpr double slopeSlack = 0.0005;

template <Number R>
Vec3<R> checkUp(const Vec3<R>& up) {
    checkComponents("up", up, limits::position, "");
    if (normalized(up) == Vec3<R>{}) refuse("up", "must not be zero");
    return normalized(up);
}

template <Number R>
CharacterRecord<R> recordOf(const CharacterDef<R>& def) {
    checkRange("radius", def.radius, R(leastCharacterRadius), characterLimits::height / 2, " m");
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
    const auto rateOf = [](const char* place, const std::optional<R>& given, R otherwise) {
        if (given) checkRange(place, *given, 0, characterLimits::acceleration, " m/s²");
        return given.value_or(otherwise);
    };
    const R acceleration = rateOf("acceleration", def.acceleration, -1);
    const Vec3<R> up = checkUp(def.up);
    using Record = CharacterRecord<R>;
    return {.flags = (def.followsGravity ? Record::FollowsGravity : 0U) |
                     (def.pushesCharacters ? Record::PushesCharacters : 0U),
            .height = def.height,
            .crouchHeight = crouchHeight,
            .stepHeight = def.stepHeight,
            .maxPushForce = def.maxPushForce,
            .leastNormalY = max(cos(def.maxSlope) - R(slopeSlack), R(characterLimits::leastNormalY)),
            .frame = up == Vec3<R>{0, 1, 0} ? Quat<R>{} : rotationBetween(Vec3<R>{0, 1, 0}, up),
            .acceleration = acceleration,
            .braking = rateOf("braking", def.braking, acceleration),
            .airAcceleration = rateOf("airAcceleration", def.airAcceleration, acceleration)};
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
                                        .lockTranslation = def.lockTranslation,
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
    const Vec3<R> own = level(CharacterFrame<R>(character.frame).toOwn(velocity));
    if (character.walk != own) edit(characters, id.index).walk = own;
}

template <Number R>
void CharacterCommands<R>::displace(Characters<R>& characters, BodyId id, const Vec3<R>& displacement) {
    checkCharacter(characters, id);
    constexpr int farthest = limits::speed / limits::slowestTickRate;
    checkLength("displacement", displacement, farthest, " m");
    if (displacement == Vec3<R>{}) return;
    CharacterRecord<R>& character = edit(characters, id.index);
    character.displacement =
        limited(character.displacement + CharacterFrame<R>(character.frame).toOwn(displacement), farthest);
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
void CharacterCommands<R>::setUp(Characters<R>& characters, BodyId id, const Vec3<R>& up) {
    checkCharacter(characters, id);
    tiltCharacter(characters, id.index, checkUp(up));
}

template <Number R>
void tiltCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& up) {
    const CharacterFrame<R> before(characters.records[characterOf(characters, body)].frame);
    if (maxComponent(abs(before.axes().y - up)) < R(1e-6)) return;
    Simulation<R>& sim = characters.sim;
    if ((sim.state.bodyStates[body].flags & Awake) == 0) wakeNeighbours(sim, body);
    CharacterRecord<R>& character = edit(characters, body);
    const Quat<R> turn = rotationBetween(before.axes().y, up);
    character.frame = normalized(turn * character.frame);
    Quat<R>& rotation = sim.state.bodyStates.write(body).rotation;
    rotation = normalized(turn * rotation);

    // What it means to do turns along, but not what it has from the world.
    const CharacterFrame<R> after(character.frame);
    for (Vec3<R>* v :
         {&character.coasting, &character.displacement, &character.groundVelocity, &character.groundNormal})
        *v = after.toOwn(before.toWorld(*v));
    if (character.has(CharacterRecord<R>::Grounded) && character.groundNormal.y < character.leastNormalY) {
        character.set(CharacterRecord<R>::Grounded, false);
        character.coasting = limited(character.coasting + std::exchange(character.groundVelocity, {}), limits::speed);
    }
}

template <Number R>
void steerCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocity) {
    const CharacterRecord<R>& character = characters.records[characterOf(characters, body)];
    const State<R>& state = characters.sim.state;
    if (character.acceleration < 0 && character.braking < 0 && character.airAcceleration < 0) {
        const Vec3<R> travel = CharacterFrame<R>(character.frame).toWorld(velocity / R(state.globals().tickRate));
        CharacterCommands<R>::displace(characters, state.idOf(body),
                                       limited(travel, R(limits::speed - 1) / limits::slowestTickRate));
    } else if (character.walk != velocity) {
        edit(characters, body).walk = velocity;
    }
}

template <Number R>
void shoveCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocityChange) {
    if (!characters.sim.caches.bodies[body].present) return;
    CharacterRecord<R>& character = edit(characters, body);
    character.coasting =
        limited(character.coasting + CharacterFrame<R>(character.frame).toOwn(velocityChange), limits::speed);
}

template <Number R>
void launchCharacter(Characters<R>& characters, std::uint32_t body, const Vec3<R>& velocity) {
    CharacterRecord<R>& character = edit(characters, body);
    character.coasting =
        limited(CharacterFrame<R>(character.frame).toOwn(velocity) - character.groundVelocity, limits::speed);
    characters.sim.state.bodyStates.write(body).velocity = velocity;
}

template <Number R>
void placeCharacter(Characters<R>& characters, std::uint32_t body) {
    Simulation<R>& sim = characters.sim;
    CharacterRecord<R>& character = edit(characters, body);
    character.coasting = character.displacement = character.pace = {};
    character.load = 0;
    // A turn about Y is one about its own up. Any other rotation keeps that up nearly, and is made to exactly.
    Quat<R>& rotation = sim.state.bodyStates.write(body).rotation;
    const Quat<R> own = rotation.x == 0 && rotation.z == 0 ? rotation : inverse(character.frame) * rotation;
    if (own.x != 0 || own.z != 0 || character.frame != Quat<R>{})
        rotation = character.frame * normalized(Quat<R>{0, own.y, 0, own.w});
    sim.caches.placeBodies();
    Surroundings<R> around(sim, character, characters.scratch);
    Walker<R> walker(around, character);
    walker.footing = walker.groundWithin(R(placingGap));
    setGround(sim.state, character, walker);
    sim.state.bodyStates.write(body).velocity = around.frame().toWorld(character.groundVelocity);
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
    template void steerCharacter(Characters<R>&, std::uint32_t, const Vec3<R>&);  \
    template void tiltCharacter(Characters<R>&, std::uint32_t, const Vec3<R>&);   \
    template void placeCharacter(Characters<R>&, std::uint32_t);                  \
    template void forgetCharacter(Characters<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
