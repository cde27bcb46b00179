#pragma once

#include "scene/src/body_names.hpp"

namespace samestep::scene {

template <Number R>
void addPlayers(World<R>& world, Value list, const BodyNames& bodyNames) {
    for (const Value value : list.list()) {
        Object keys(value);
        const Value body = keys.find("body"), force = keys.find("force"), character = keys.find("character");
        const Value speed = keys.find("speed"), jumpSpeed = keys.find("jumpSpeed");
        keys.finish();
        if (character ? body || force : !body || !force || speed || jumpSpeed)
            value.fail(R"(a player has a "body" and a "force", or else a "character" with "speed" and "jumpSpeed")");
        const Value name = character ? character : body;
        const std::vector<BodyId> bodies = bodyNames.target(name, character ? "character" : "body").in(world);
        if (bodies.empty()) name.fail("a player's body has to be there from the start");
        if (bodies.size() > 1) name.fail("a player has one body, so name one instance");
        if (world.isCharacter(bodies.front()) != static_cast<bool>(character))
            name.fail(character ? "this body is not a character"
                                : R"(this is a character, so name it under "character")");
        PlayerDef<R> player{bodies.front()};
        if (force) convert(force, player.force);
        if (speed) convert(speed, player.speed);
        if (jumpSpeed) convert(jumpSpeed, player.jumpSpeed);
        value.blame([&] { world.addPlayer(player); });
    }
}

}  // namespace samestep::scene
