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

/// The keys of an `editHeightfield`. Its heights and its materials may have rows of different lengths.
template <Number R>
std::vector<HeightfieldEdit<R>> readHeightfieldEdits(Object& keys);

}  // namespace samestep::scene
