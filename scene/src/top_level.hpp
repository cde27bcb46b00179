// The top level of a scene file.
#pragma once

#include "scene/src/level.hpp"

#include <samestep/types.hpp>

namespace samestep::scene {

/// What does not depend on the number path, and where the other parts are. One that is left out is null.
struct TopLevel : LevelParts {
    explicit TopLevel(const Document& document);

    Tick ticks = 600;
    NumberPath path = NumberPath::Fixed;
    Value world, shapes, materials, materialPairs, collisionLayers, players, commands, queries;
};

}  // namespace samestep::scene
