// What a scene puts into a world, at its start or as a level.
#pragma once

#include "scene/src/names.hpp"

namespace samestep::scene {

/// The keys that the top of a scene and a `level` have in common. One that is left out is null.
struct LevelParts {
    LevelParts() = default;
    explicit LevelParts(Object& keys);

    Value capabilities, bodies, characters, joints, zones, springs, ropes, cloth, liquids, vehicles;
};

/// Enters the names of what the parts add at `tick`, so that anything in the scene can use them.
void declareNames(const LevelParts& parts, Tick tick, BodyNames& bodyNames, std::set<std::string_view>& joints,
                  std::set<std::string_view>& others);

/// `level` may be empty only if the capabilities have no values.
template <Number R>
void fillLevel(World<R>& world, const LevelParts& parts, const Names<R>& names, LevelId level);

}  // namespace samestep::scene
