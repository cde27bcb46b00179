#pragma once

#include "scene/src/names.hpp"
#include "scene/src/text.hpp"

#include <samestep/character.hpp>

namespace samestep::scene {

/// An entry of `characters`, or what a `spawnCharacter` adds.
template <Number R>
CharacterDef<R> readCharacter(Value value, const Names<R>& names) {
    Object keys(value);
    CharacterDef<R> def;
    keys.read("name", def.name);
    keys.read("position", def.position);
    keys.read("radius", def.radius);
    keys.read("height", def.height);
    keys.read("crouchHeight", def.crouchHeight);
    keys.read("maxSlope", def.maxSlope);
    keys.read("stepHeight", def.stepHeight);
    keys.read("mass", def.mass);
    keys.read("maxPushForce", def.maxPushForce);
    keys.read("gravityFactor", def.gravityFactor);
    def.filter = readFilter(keys, names.layers);
    keys.read("tag", def.tag);
    keys.read("contactEvents", def.contactEvents);
    keys.read("userValue", def.userValue);
    keys.finish();
    if (names.bodies.group(def.name)) value.member("name").fail("another body is already called " + inQuotes(def.name));
    return def;
}

/// They come after the bodies, so that they find the ground that they are placed on.
template <Number R>
void addCharacters(World<R>& world, Value list, const Names<R>& names) {
    for (const Value value : list.list()) {
        const CharacterDef<R> def = readCharacter(value, names);
        value.blame([&] { world.addCharacter(def); });
    }
}

}  // namespace samestep::scene
