#include "scene/src/gltf/physics.hpp"

#include "scene/src/text.hpp"

#include <algorithm>

namespace samestep::scene {

Float sizeIn(Value owner, std::string_view key, Float otherwise) {
    const Float size = memberOr(owner, key, otherwise);
    if (size < 0 || size > 1e9) owner.member(key).fail("must be from 0 to 1,000,000,000");
    return size;
}

void writeMaterial(Asset& asset, Value index, JsonWriter& json) {
    static constexpr auto rules = std::to_array<Choice<const char*>>(
        {{"average", "mean"}, {"minimum", "min"}, {"maximum", "max"}, {"multiply", "multiply"}});
    const Value material = asset.item(physicsOf(asset.root()).member("physicsMaterials"), index, "physics material");
    json.key("material").beginObject().field("friction", min(sizeIn(material, "dynamicFriction", 0.6), 100));
    json.field("staticFriction", min(sizeIn(material, "staticFriction", 0.6), 100));
    json.field("restitution", min(sizeIn(material, "restitution", 0), 1));
    for (const char* key : {"frictionCombine", "restitutionCombine"})
        if (const Value rule = material.member(key)) json.field(key, rule.oneOf(rules));
    json.endObject();
}

// One system in common is enough, as with the bit masks of the Blender exporter and its author's loaders. The draft's
// formula asks for all of them, and the draft's own samples fall through their floors by it.
bool FilterLayers::Rule::accepts(const Rule& other) const {
    const auto isAccepted = [&](const std::string& system) {
        return (!allowed || std::binary_search(allowed->begin(), allowed->end(), system)) &&
               (!refused || !std::binary_search(refused->begin(), refused->end(), system));
    };
    return other.own.empty() || std::any_of(other.own.begin(), other.own.end(), isAccepted);
}

std::string FilterLayers::layerOf(Asset& asset, Value index) {
    const Value filter = asset.item(physicsOf(asset.root()).member("collisionFilters"), index, "collision filter");
    const auto systemsIn = [&](std::string_view key) {
        auto systems = memberOr<std::optional<Systems>>(filter, key, {});
        if (!systems) return systems;
        asset.charge(systems->size(), index);
        std::sort(systems->begin(), systems->end());
        systems->erase(std::unique(systems->begin(), systems->end()), systems->end());
        return systems;
    };
    const Rule rule{systemsIn("collisionSystems").value_or(Systems{}), systemsIn("collideWithSystems"),
                    systemsIn("notCollideWithSystems")};
    const auto place = static_cast<std::size_t>(std::find(rules_.begin(), rules_.end(), rule) - rules_.begin());
    if (place < rules_.size()) return names_[place];
    if (place == limits::layers) filter.fail("a scene can have 32 different collision filters at most");
    std::string name = rule.own.size() == 1 && rule.own[0].size() < 64 ? rule.own[0] : "filter";
    while (name == "filter" || std::count(names_.begin(), names_.end(), name) > 0)
        name += '#' + std::to_string(index.as<std::uint32_t>());
    rules_.push_back(rule);
    return names_.emplace_back(name);
}

std::string FilterLayers::text() const {
    if (rules_.empty()) return {};
    JsonWriter json;
    json.beginObject().key("layers").beginList();
    for (const std::string& name : names_) json.value(name);
    json.endList().key("matrix").beginList();
    for (const Rule& a : rules_) {
        json.beginList();
        for (const Rule& b : rules_) json.value(a.accepts(b) && b.accepts(a));
        json.endList();
    }
    return json.endList().endObject().text();
}

}  // namespace samestep::scene
