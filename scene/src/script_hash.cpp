#include "scene/src/document.hpp"
#include "support/hash.hpp"

#include <samestep/scene.hpp>

namespace samestep {
namespace {

using scene::Document;
using scene::Kind;

Hash hashOf(std::string_view text, Hash seed) { return hashBytes(text.data(), text.size(), seed); }

/// Neither the order of keys nor the spelling of a number changes the hash.
Hash hashOf(const Document& document, std::uint32_t node) {
    const Kind kind = document.kind(node);
    auto hash = static_cast<Hash>(kind);
    if (kind == Kind::Text) return hashOf(document.characters(node), hash);
    if (kind == Kind::Number) return hashOf(toString(parseNumber<Float>(document.characters(node)).value_or(0)), hash);
    for (std::uint32_t child = node + 1; child < document.nextSibling(node); child = document.nextSibling(child)) {
        const Hash member = hashOf(document.key(child), hashOf(document, child));
        hash = kind == Kind::List ? hashOf("", hash) + member : hash + member;
    }
    return hash;
}

}  // namespace

Hash SceneFile::scriptHash() const {
    const Document& document = *document_;
    Hash hash = 0;
    for (std::uint32_t part = 1; part < document.nextSibling(0); part = document.nextSibling(part)) {
        // A command may name shapes and materials that no body uses at first.
        const std::string_view key = document.key(part);
        if ((key == "commands" || key == "shapes" || key == "materials") && document[part].size > 0)
            hash += hashOf(key, hashOf(document, part));
    }
    return hash;
}

}  // namespace samestep
