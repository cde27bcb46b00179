// Telling whether a saved state came from a scene. A state does not name its scene, so its content has to show it.
#pragma once

#include "scene/src/commands.hpp"

namespace samestep::scene {

/// Something in `loaded` that neither steps nor the script could have made of `start`.
template <Number R>
std::optional<std::string> findMismatch(const World<R>& start, const World<R>& loaded, const Script<R>& script,
                                        const BodyNames& bodies);

}  // namespace samestep::scene
