#pragma once

#include "scene/src/bodies.hpp"
#include "scene/src/capabilities.hpp"
#include "scene/src/text.hpp"

#include <samestep/character.hpp>

namespace samestep::scene {

/// An entry of `characters`, or what a `spawnCharacter` adds.
template <Number R>
Action<R> readCharacter(Value value, const Names<R>& names) {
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
    keys.read("up", def.up);
    keys.read("followsGravity", def.followsGravity);
    keys.read("acceleration", def.acceleration);
    keys.read("braking", def.braking);
    keys.read("airAcceleration", def.airAcceleration);
    keys.read("pushesCharacters", def.pushesCharacters);
    keys.read("lockTranslation", def.lockTranslation);
    const Value values = keys.find("values");
    keys.finish();
    if (names.bodies.group(def.name)) value.member("name").fail("another body is already called " + inQuotes(def.name));
    return [=](World<R>& world, LevelId level) {
        setValues(world, values, value.blame([&] { return world.addCharacter(inLevel(def, level)); }));
    };
}

}  // namespace samestep::scene
