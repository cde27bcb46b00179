#pragma once

#include "scene/src/value.hpp"

#include <samestep/shape.hpp>

#include <map>

namespace samestep::scene {

/// The scene's `shapes`, each cooked once.
template <Number R>
class Shapes {
public:
    void define(Value table);
    /// A shape written in place, or a name.
    Shape<R> read(Value shape) const;

private:
    std::map<std::string_view, Shape<R>> named_;
};

}  // namespace samestep::scene
