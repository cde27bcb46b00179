#pragma once

#include <samestep/scene.hpp>

namespace samestep::tools {

/// The world's named bodies, its events and the answers as one JSON object.
template <Number R>
std::string traceLine(const World<R>& world, const std::vector<QueryAnswer<R>>& answers);

}  // namespace samestep::tools
