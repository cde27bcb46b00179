#include "scene/src/gltf/extensions.hpp"

#include "scene/src/text.hpp"

#include <algorithm>
#include <set>

namespace samestep::scene {
namespace {

/// Draco and instancing get a warning for each node that they affect.
constexpr std::array handledExtensions{
    "KHR_physics_rigid_bodies", "KHR_implicit_shapes",        "KHR_mesh_quantization",  "EXT_meshopt_compression",
    "KHR_meshopt_compression",  "KHR_draco_mesh_compression", "EXT_mesh_gpu_instancing"};
/// Names are a vendor's prefix and a topic, so these words also cover extensions that do not exist yet.
constexpr std::array appearanceWords{"_material", "_texture", "_light",      "_technique", "_packing", "_image",
                                     "_shader",   "_outline", "_visibility", "_xmp",       "_audio",   "_lod"};
constexpr std::array physicsWords{"physics", "rigid", "collider", "collision"};

bool mentions(std::string_view name, std::span<const char* const> words) {
    const std::string lower = lowerCase(name);
    return std::any_of(words.begin(), words.end(),
                       [&](const char* word) { return lower.find(word) != std::string::npos; });
}

}  // namespace

std::vector<std::string_view> missedExtensions(Value root) {
    std::set<std::string_view> missed;
    for (const bool isRequired : {true, false}) {
        const Value list = root.member(isRequired ? "extensionsRequired" : "extensionsUsed");
        if (!list || list.kind() != Kind::List) continue;
        for (const Value name : list.list()) {
            if (name.kind() != Kind::Text) continue;
            if (mentions(name.text(), physicsWords) || (isRequired && !mentions(name.text(), appearanceWords)))
                missed.insert(name.text());
        }
    }
    for (const char* name : handledExtensions) missed.erase(name);
    return {missed.begin(), missed.end()};
}

}  // namespace samestep::scene
