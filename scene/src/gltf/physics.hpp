// The materials and collision filters of KHR_physics_rigid_bodies.
#pragma once

#include "scene/src/gltf/asset.hpp"
#include "scene/src/json_writer.hpp"

namespace samestep::scene {

inline Value physicsOf(Value owner) { return owner.member("extensions").member("KHR_physics_rigid_bodies"); }

/// A member that may be left out, and is not negative.
Float sizeIn(Value owner, std::string_view key, Float otherwise);
/// Adds the key "material".
void writeMaterial(Asset& asset, Value index, JsonWriter& json);

/// Each distinct filter becomes a layer, and the matrix says which pairs collide.
class FilterLayers {
public:
    std::string layerOf(Asset& asset, Value index);
    /// The value of "collisionLayers"; empty if no filter was used.
    std::string text() const;

private:
    using Systems = std::vector<std::string>;
    struct Rule {
        Systems own;
        std::optional<Systems> allowed, refused;

        bool accepts(const Rule& other) const;
        friend bool operator==(const Rule&, const Rule&) = default;
    };

    std::vector<Rule> rules_;
    std::vector<std::string> names_;
};

}  // namespace samestep::scene
