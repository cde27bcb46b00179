#pragma once

#include "scene/src/value.hpp"

#include <samestep/material.hpp>

#include <map>

namespace samestep::scene {

/// The scene's `materials`, with the stock ones as a fallback.
template <Number R>
class Materials {
public:
    void define(Value table);
    /// A material written in place, or a name.
    Material<R> read(Value material) const;
    /// The keys of a rule for two named materials.
    MaterialPair<R> readPair(Object& keys) const;

private:
    Material<R> named(Value name) const;

    std::map<std::string_view, Material<R>> named_;
    /// From a name in lower case to the first name of the scene that matches it.
    std::map<std::string, std::string_view> byLowerCase_;
};

}  // namespace samestep::scene
