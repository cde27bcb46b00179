// All that one part of a scene can name in another.
#pragma once

#include "scene/src/layers.hpp"
#include "scene/src/materials.hpp"
#include "scene/src/roster.hpp"
#include "scene/src/shapes.hpp"

#include <set>

namespace samestep::scene {

template <Number R>
struct Names {
    Shapes<R> shapes;
    Materials<R> materials;
    Layers layers;
    Roster bodies;
    std::set<std::string_view> joints;
};

}  // namespace samestep::scene
