#pragma once

#include "scene/src/value.hpp"

namespace samestep::scene {

/// The unknown extensions of a glTF file that may change how it collides or moves: those that it requires, unless they
/// are about appearance, and those that are about physics.
std::vector<std::string_view> missedExtensions(Value root);

}  // namespace samestep::scene
