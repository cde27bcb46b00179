// All that one part of a scene can name in another.
#pragma once

#include "scene/src/body_names.hpp"
#include "scene/src/layers.hpp"
#include "scene/src/materials.hpp"
#include "scene/src/shapes.hpp"

#include <functional>
#include <set>

namespace samestep::scene {

template <Number R>
struct Names {
    Shapes<R> shapes;
    Materials<R> materials;
    Layers layers;
    BodyNames bodies;
    std::set<std::string_view> joints;
    /// Of levels, zones, springs, vehicles and soft bodies.
    std::set<std::string_view> others;

    /// Refuses a name that nothing ever has.
    std::string other(Value name) const {
        if (!bodies.isOpen && !others.contains(name.text()))
            name.fail(unknownWord(name.key(), name.text(), std::vector(others.begin(), others.end())));
        return std::string(name.text());
    }
};

inline void declareName(Value thing, std::set<std::string_view>& names) {
    if (const Value name = thing.member("name")) names.insert(name.text());
}

/// What an entry of a scene does to a world. What it adds belongs to the level, which may be empty.
template <Number R>
using Action = std::function<void(World<R>&, LevelId)>;

template <class Def>
Def inLevel(Def def, LevelId level) {
    def.level = level;
    return def;
}

}  // namespace samestep::scene
