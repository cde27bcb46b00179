#include "scene/src/layers.hpp"

#include "scene/src/text.hpp"

#include <algorithm>

namespace samestep::scene {
namespace {

std::uint32_t bitOf(Value name, const Layers& layers) {
    const auto found = std::find(layers.names.begin(), layers.names.end(), name.text());
    if (found == layers.names.end())
        name.fail(
            unknownWord("layer", name.text(), std::vector<std::string_view>(layers.names.begin(), layers.names.end())));
    return std::uint32_t{1} << (found - layers.names.begin());
}

}  // namespace

Layers readLayers(Value collisionLayers) {
    Layers layers;
    if (!collisionLayers) return layers;
    Object keys(collisionLayers);
    for (const Value name : keys.require("layers").list()) {
        if (layers.names.size() == limits::layers)
            name.fail("there can be at most " + std::to_string(limits::layers) + " layers");
        if (std::find(layers.names.begin(), layers.names.end(), name.text()) != layers.names.end())
            name.fail("the layer " + inQuotes(name.text()) + " is repeated");
        layers.names.emplace_back(name.text());
    }
    keys.read("matrix", layers.matrix);
    keys.finish();
    return layers;
}

std::uint32_t readLayerSet(Value names, const Layers& layers) {
    if (names.kind() != Kind::List) return bitOf(names, layers);
    std::uint32_t bits = 0;
    for (const Value name : names.list()) bits |= bitOf(name, layers);
    return bits;
}

Filter readFilter(Object& keys, const Layers& layers, Filter filter) {
    if (const Value names = keys.find("layer")) filter.layers = readLayerSet(names, layers);
    if (const Value names = keys.find("mask")) filter.mask = readLayerSet(names, layers);
    keys.read("group", filter.group);
    keys.read("collides", filter.collides);
    return filter;
}

}  // namespace samestep::scene
