#pragma once

#include "scene/src/roster.hpp"

namespace samestep::scene {

template <Number R>
void addPlayers(World<R>& world, Value list, const Roster& roster) {
    for (const Value value : list.list()) {
        Object keys(value);
        const Value name = keys.require("body");
        const R force = keys.get<R>("force");
        keys.finish();
        const std::vector<BodyId> bodies = roster.target(name).in(world);
        if (bodies.empty()) name.fail("a player's body has to be there from the start");
        if (bodies.size() > 1) name.fail("a player has one body, so name one instance");
        value.blame([&] { world.addPlayer({bodies.front(), force}); });
    }
}

}  // namespace samestep::scene
