#include "core/src/features/characters/characters.hpp"

namespace samestep::core {

template <Number R>
void validateCharacters(const Characters<R>& characters, Validation<R>& validation) {
    const State<R>& state = validation.state;
    std::uint32_t row = 0;
    const auto check = [&](bool holds, const char* what) { require(holds, characters.records, row, what); };
    const auto hasOne = [](const BodyRecord<R>& body) {
        return body.status == BodyStatus::Alive && body.has(BodyRecord<R>::Character);
    };
    const auto bodies = state.bodies.all();
    const auto count = static_cast<std::uint32_t>(std::count_if(bodies.begin(), bodies.end(), hasOne));
    check(count == characters.records.size(), "count");
    for (; row < count; ++row) {
        const CharacterRecord<R>& character = characters.records[row];
        check(character.body < bodies.size() && hasOne(bodies[character.body]), "body");
        const BodyRecord<R>& body = bodies[character.body];
        check(row == 0 || bodies[characters.records[row - 1].body].serial < body.serial, "order");
        check(body.motion == Motion::Kinematic && body.firstCollider != none, "body");
        const ColliderRecord<R>& capsule = state.colliders[body.firstCollider];
        check(capsule.kind == solver::ShapeKind::Capsule && capsule.isSolid() &&
                  capsule.extent.x >= R(leastCharacterRadius),
              "capsule");
        for (std::uint32_t at = capsule.next; at != none; at = state.colliders[at].next)
            check(!state.colliders[at].isSolid(), "collider");
        check(isUnit(character.frame) &&
                  isWithin<R>({character.acceleration, character.braking, character.airAcceleration},
                              characterLimits::acceleration),
              "frame or acceleration");
        check(between(character.height, 0, characterLimits::height) &&
                  between(character.crouchHeight, 0, character.height) &&
                  between(character.stepHeight, 0, characterLimits::height),
              "height");
        check(between(character.leastNormalY, R(characterLimits::leastNormalY), 1), "slope");
        check(between(character.maxPushForce, 0, limits::force) && between(character.load, 0, characterLimits::load),
              "force");
        for (const Vec3<R>& v :
             {character.walk, character.displacement, character.coasting, character.groundVelocity, character.pace})
            check(isWithin(v, limits::speed + 1), "velocity");
        check(!character.has(CharacterRecord<R>::Grounded) ||
                  (character.ground != character.body && isWithin(character.groundNormal, 2) &&
                   character.groundNormal.y >= character.leastNormalY &&
                   isWithin(character.groundPoint, limits::position + limits::staticSize)),
              "ground");
    }
}

template void validateCharacters(const Characters<Fixed>&, Validation<Fixed>&);
template void validateCharacters(const Characters<Float>&, Validation<Float>&);

}  // namespace samestep::core
