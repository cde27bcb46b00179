#include "scene/src/level.hpp"

#include "scene/src/bodies.hpp"
#include "scene/src/capabilities.hpp"
#include "scene/src/characters.hpp"
#include "scene/src/joints.hpp"
#include "scene/src/soft_bodies.hpp"
#include "scene/src/vehicles.hpp"

namespace samestep::scene {

LevelParts::LevelParts(Object& keys)
    : capabilities(keys.find("capabilities")),
      bodies(keys.require("bodies")),
      characters(keys.find("characters")),
      joints(keys.find("joints")),
      zones(keys.find("zones")),
      springs(keys.find("springs")),
      ropes(keys.find("ropes")),
      cloth(keys.find("cloth")),
      liquids(keys.find("liquids")),
      vehicles(keys.find("vehicles")) {}

void declareNames(const LevelParts& parts, Tick tick, BodyNames& bodyNames, std::set<std::string_view>& joints,
                  std::set<std::string_view>& others) {
    for (const Value list : {parts.bodies, parts.characters})
        for (const Value body : list.list()) bodyNames.add(body, tick);
    for (const Value joint : parts.joints.list()) declareName(joint, joints);
    for (const Value list : {parts.zones, parts.springs, parts.ropes, parts.cloth, parts.liquids, parts.vehicles})
        for (const Value thing : list.list()) declareName(thing, others);
}

template <Number R>
void fillLevel(World<R>& world, const LevelParts& parts, const Names<R>& names, LevelId level) {
    switchCapabilities(world, parts.capabilities, level);
    for (const Value zone : parts.zones.list()) readZone(zone, names)(world, level);
    addBodies(world, parts.bodies, names, level);
    // They come after the bodies, so that they find the ground that they are placed on.
    for (const Value character : parts.characters.list()) readCharacter(character, names)(world, level);
    for (const Value joint : parts.joints.list()) JointEntry<R>(joint, names.bodies).addTo(world, true);
    for (const Value spring : parts.springs.list()) readForceSpring(spring, names)(world, level);
    for (const Value vehicle : parts.vehicles.list()) readVehicle(vehicle, names)(world, level);
    for (const Value rope : parts.ropes.list()) readRope(rope, names)(world, level);
    for (const Value cloth : parts.cloth.list()) readCloth(cloth, names)(world, level);
    for (const Value liquid : parts.liquids.list()) readLiquid(liquid, names)(world, level);
}

template void fillLevel(World<Fixed>&, const LevelParts&, const Names<Fixed>&, LevelId);
template void fillLevel(World<Float>&, const LevelParts&, const Names<Float>&, LevelId);

}  // namespace samestep::scene
