#pragma once

#include "scene/src/names.hpp"

#include <samestep/scene.hpp>

#include <functional>

namespace samestep::scene {

template <Number R>
struct Query {
    Tick tick = 0;
    Value source;
    std::string name;
    std::function<QueryAnswer<R>(const World<R>&)> ask;
};

template <Number R>
Query<R> readQuery(Value value, const Names<R>& names);

}  // namespace samestep::scene
