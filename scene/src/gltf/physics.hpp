// The parts of KHR_physics_rigid_bodies and KHR_implicit_shapes that are lists of the whole file.
#pragma once

#include "scene/src/gltf/asset.hpp"
#include "scene/src/graph/solid.hpp"
#include "scene/src/json_writer.hpp"

namespace samestep::scene {

inline Value physicsOf(Value owner) { return owner.member("extensions").member("KHR_physics_rigid_bodies"); }

/// Nothing, and a warning for `node`, if it is of an unknown type.
std::optional<Solid> readImplicitShape(Asset& asset, std::uint32_t node, Value index);
/// Adds the key "material".
void writeMaterial(Asset& asset, Value index, JsonWriter& json);
/// Adds the keys "axisLimits" and "axisMotors".
void writeJointAxes(Asset& asset, Value index, JsonWriter& json);

/// Each distinct filter becomes a layer, and the matrix holds what the specification says of each pair.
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
