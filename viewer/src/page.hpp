#pragma once

#include "viewer/src/film.hpp"

namespace samestep::viewer {

/// The whole page, for one film or two. `notes` is a JSON object; see `Notes` in viewer/web/film.ts.
std::string pageOf(std::span<const Film> films, const std::string& notes);

}  // namespace samestep::viewer
