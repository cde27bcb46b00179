#include "scene/src/materials.hpp"

#include "scene/src/body_names.hpp"
#include "scene/src/text.hpp"

namespace samestep::scene {
namespace {

constexpr auto combineRules = std::to_array<Choice<Combine>>({
    {"mean", Combine::Mean},
    {"min", Combine::Min},
    {"max", Combine::Max},
    {"multiply", Combine::Multiply},
    {"geometric", Combine::Geometric},
});

/// The keys that a material and a pair have in common.
template <class Surface>
void readSurface(Object& keys, Surface& surface) {
    keys.read("friction", surface.friction);
    keys.read("staticFriction", surface.staticFriction);
    keys.read("restitution", surface.restitution);
    keys.read("rollingResistance", surface.rollingResistance);
}

template <Number R>
Material<R> readInPlace(Value value, std::string_view name) {
    Object keys(value);
    Material<R> material{.name = std::string(name)};
    readSurface(keys, material);
    keys.read("density", material.density);
    keys.read("strength", material.strength);
    if (const Value rule = keys.find("frictionCombine")) material.frictionCombine = rule.oneOf(combineRules);
    if (const Value rule = keys.find("restitutionCombine")) material.restitutionCombine = rule.oneOf(combineRules);
    keys.finish();
    value.blame([&] { validate(material); });
    return material;
}

}  // namespace

template <Number R>
void Materials<R>::define(Value table) {
    for (const Value material : table.members())
        named_.emplace(material.key(), readInPlace<R>(material, material.key()));
    for (const auto& entry : named_) byLowerCase_.emplace(lowerCase(entry.first), entry.first);
}

template <Number R>
Material<R> Materials<R>::read(Value material) const {
    return material.kind() == Kind::Text ? named(material) : readInPlace<R>(material, "");
}

template <Number R>
MaterialPair<R> Materials<R>::readPair(Object& keys) const {
    MaterialPair<R> pair{named(keys.require("first")).name, named(keys.require("second")).name};
    readSurface(keys, pair);
    return pair;
}

template <Number R>
Material<R> Materials<R>::named(Value name) const {
    if (const auto found = named_.find(name.text()); found != named_.end()) return found->second;
    // The scene's own "ice" comes before the stock one, in any letter case.
    if (const auto found = byLowerCase_.find(lowerCase(name.text())); found != byLowerCase_.end())
        return named_.at(found->second);
    if (std::optional<Material<R>> stock = stockMaterial<R>(lowerCase(name.text()))) return *std::move(stock);

    std::vector<std::string_view> known = namesIn(named_);
    known.insert(known.end(), {"concrete", "glass", "ice", "plastic", "rubber", "steel", "stone", "wood"});
    name.fail(unknownWord("material", name.text(), known));
}

template class Materials<Fixed>;
template class Materials<Float>;

}  // namespace samestep::scene
