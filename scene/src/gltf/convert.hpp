// A glTF file as a scene of our own. Loading goes through this text too, so the two give the same bits.
#pragma once

#include <samestep/scene.hpp>

namespace samestep::scene {

struct Conversion {
    std::string json;
    /// By line, from the first: the node that it came from, for messages.
    std::vector<std::string> origins;
    std::vector<std::string> warnings, referencedFiles;
};

Conversion convertGltf(std::string bytes, const std::string& name, bool onDisk, const GltfOptions& options);

}  // namespace samestep::scene
