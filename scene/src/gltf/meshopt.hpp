// EXT_meshopt_compression and KHR_meshopt_compression.
#pragma once

#include "scene/src/value.hpp"

namespace samestep::scene {

/// Either extension's object on a buffer or a buffer view, or null.
Value meshoptOf(Value owner);
/// The `length` bytes of the view that has the extension object `compression`.
std::string decodeMeshopt(Value compression, std::string_view encoded, std::uint32_t length);

}  // namespace samestep::scene
