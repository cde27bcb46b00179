#include "scene/src/capabilities.hpp"

#include "scene/src/level.hpp"
#include "scene/src/text.hpp"

namespace samestep::scene {
namespace {

/// The item of `items` whose name is the key of `member`.
template <class Item, class NameOf>
const Item& itemCalled(const std::vector<Item>& items, Value member, const char* noun, const NameOf& nameOf) {
    std::vector<std::string_view> known;
    for (const Item& item : items) {
        if (nameOf(item) == member.key()) return item;
        known.push_back(nameOf(item));
    }
    member.fail(unknownWord(noun, member.key(), known));
}

template <Number R>
const CapabilityDef<R>& capabilityOf(const std::vector<CapabilityState<R>>& all, Value member) {
    return itemCalled(all, member, "capability",
                      [](const auto& each) { return std::string_view(each.definition.name); })
        .definition;
}

/// Sets the values in the order of their names, so that their order in the file does not change the hash.
template <Number R>
void assignValues(World<R>& world, Value values, const Scope& scope, bool mayBeSwitches) {
    if (!values) return;
    const std::vector<CapabilityState<R>> all = world.capabilities();
    std::map<std::string, std::pair<Value, bool>> byName;
    for (const Value group : values.members()) {
        const CapabilityDef<R>& def = capabilityOf(all, group);
        if (mayBeSwitches && (group.kind() == Kind::True || group.kind() == Kind::False)) continue;
        for (const Value value : group.members()) {
            const ValueDef<R>& own =
                itemCalled(def.values, value, "value", [](const auto& each) { return std::string_view(each.name); });
            byName[def.name + '.' + own.name] = {value, own.vector.has_value()};
        }
    }
    for (const auto& [name, given] : byName) {
        const Value value = given.first;
        const Vec3<R> numbers = given.second ? value.as<Vec3<R>>() : Vec3<R>{value.number<R>(), 0, 0};
        try {
            given.second ? world.setVector(name, numbers, scope) : world.setValue(name, numbers.x, scope);
        } catch (const Error& error) {
            value.fail(error.cause());
        }
    }
}

/// Calls `act(world, scope)` for the scopes that the keys name and that exist at the time.
template <Number R, class Act>
Action<R> inScopes(Object& keys, const Names<R>& names, Act act) {
    const Value body = keys.find("body"), zone = keys.find("zone"), level = keys.find("level");
    if ((body ? 1 : 0) + (zone ? 1 : 0) + (level ? 1 : 0) > 1)
        keys.value().fail(R"(give one of "body", "zone" and "level", or none for the world)");
    if (body) {
        return [act, target = names.bodies.target(body)](World<R>& world, LevelId) {
            for (const BodyId each : target.in(world)) act(world, each);
        };
    }
    if (!zone && !level) return [act](World<R>& world, LevelId) { act(world, Scope{}); };
    return [act, name = names.other(zone ? zone : level), isZone = static_cast<bool>(zone)](World<R>& world, LevelId) {
        const Scope scope = isZone ? Scope(world.findZone(name)) : Scope(world.findLevel(name));
        if (scope.generation != 0) act(world, scope);
    };
}

}  // namespace

template <Number R>
void setValues(World<R>& world, Value values, const Scope& scope) {
    assignValues(world, values, scope, false);
}

bool hasValues(Value capabilities) {
    for (const Value group : capabilities.members())
        if (group.kind() == Kind::Object && group.members().size() > 0) return true;
    return false;
}

template <Number R>
void switchCapabilities(World<R>& world, Value capabilities, LevelId level) {
    if (!capabilities) return;
    const std::vector<CapabilityState<R>> all = world.capabilities();
    for (const Value member : capabilities.members()) capabilityOf(all, member);
    // A capability may come before one that it requires, so refused ones are retried. The last round reports them.
    for (std::uint32_t roundsLeft = capabilities.members().size(); roundsLeft > 0; --roundsLeft) {
        bool refused = false;
        for (const Value member : capabilities.members()) {
            try {
                world.setCapability(member.key(), member.kind() != Kind::False);
            } catch (const Error& error) {
                if (roundsLeft == 1) member.fail(error);
                refused = true;
            }
        }
        if (!refused) break;
    }
    assignValues(world, capabilities, level, true);
}

template <Number R>
Action<R> readZone(Value value, const Names<R>& names) {
    Object keys(value);
    ZoneDef<R> def{.shape = names.shapes.read(keys.require("shape"))};
    keys.read("name", def.name);
    keys.read("position", def.position);
    keys.read("rotation", def.rotation);
    const Value values = keys.find("values");
    keys.finish();
    return [=](World<R>& world, LevelId level) {
        setValues(world, values, value.blame([&] { return world.addZone(inLevel(def, level)); }));
    };
}

template <Number R>
Action<R> readForceSpring(Value value, const Names<R>& names) {
    Object keys(value);
    SpringDef<R> def;
    const std::string body = names.bodies.one(keys.require("body")).name;
    const Value other = keys.find("connectedBody");
    const std::string connected = other ? names.bodies.one(other).name : "";
    keys.read("name", def.name);
    keys.read("anchor", def.anchor);
    keys.read("connectedAnchor", def.connectedAnchor);
    keys.read("restLength", def.restLength);
    keys.read("stiffness", def.stiffness);
    keys.read("damping", def.damping);
    keys.finish();
    return [=](World<R>& world, LevelId) {
        SpringDef<R> own = def;
        own.body = world.find(body);
        if (other) own.connectedBody = world.find(connected);
        if (own.body && (!other || own.connectedBody)) value.blame([&] { world.addSpring(own); });
    };
}

template <Number R>
Action<R> CapabilityCommands<R>::setCapability(Object& keys, const Names<R>& /*names*/) {
    const auto name = keys.get<std::string>("capability");
    return
        [name, enabled = keys.get("enabled", true)](World<R>& world, LevelId) { world.setCapability(name, enabled); };
}

template <Number R>
Action<R> CapabilityCommands<R>::setValues(Object& keys, const Names<R>& names) {
    const Value values = keys.require("values");
    return inScopes(keys, names,
                    [values](World<R>& world, const Scope& scope) { scene::setValues(world, values, scope); });
}

template <Number R>
Action<R> CapabilityCommands<R>::clearValue(Object& keys, const Names<R>& names) {
    const auto name = keys.get<std::string>("value");
    return inScopes(keys, names, [name](World<R>& world, const Scope& scope) { world.clearValue(name, scope); });
}

template <Number R>
Action<R> CapabilityCommands<R>::setCeilings(Object& keys, const Names<R>& /*names*/) {
    std::map<std::string_view, std::uint32_t> byName;
    for (const Value most : keys.require("ceilings").members()) byName[most.key()] = most.as<std::uint32_t>();
    std::vector<Ceiling> ceilings;
    for (const auto& [name, most] : byName) ceilings.push_back({std::string(name), most});
    return [ceilings](World<R>& world, LevelId) { world.setCeilings(ceilings); };
}

template <Number R>
Action<R> CapabilityCommands<R>::loadLevel(Object& keys, const Names<R>& names) {
    const auto name = keys.get<std::string>("name");
    Object level(keys.require("level"));
    const LevelParts parts(level);
    level.finish();
    return [name, parts, &names](World<R>& world, LevelId) { fillLevel(world, parts, names, world.addLevel(name)); };
}

template <Number R>
Action<R> CapabilityCommands<R>::unloadLevel(Object& keys, const Names<R>& names) {
    return removal(names.other(keys.require("level")), &World<R>::findLevel, &World<R>::removeLevel);
}

template <Number R>
Action<R> CapabilityCommands<R>::addZone(Object& keys, const Names<R>& names) {
    return readZone(keys.require("zone"), names);
}

template <Number R>
Action<R> CapabilityCommands<R>::removeZone(Object& keys, const Names<R>& names) {
    return removal(names.other(keys.require("zone")), &World<R>::findZone, &World<R>::removeZone);
}

template <Number R>
Action<R> CapabilityCommands<R>::explode(Object& keys, const Names<R>& /*names*/) {
    const Explosion<R> explosion{keys.get<Vec3<R>>("position"), keys.get<R>("radius"), keys.get<R>("impulse"),
                                 keys.get("shielded", false)};
    return [explosion](World<R>& world, LevelId) { world.explode(explosion); };
}

template <Number R>
Action<R> CapabilityCommands<R>::addSpring(Object& keys, const Names<R>& names) {
    return readForceSpring(keys.require("spring"), names);
}

template <Number R>
Action<R> CapabilityCommands<R>::removeSpring(Object& keys, const Names<R>& names) {
    return removal(names.other(keys.require("spring")), &World<R>::findSpring, &World<R>::removeSpring);
}

#define SAMESTEP_INSTANTIATE(R)                                  \
    template void setValues(World<R>&, Value, const Scope&);     \
    template void switchCapabilities(World<R>&, Value, LevelId); \
    template Action<R> readZone(Value, const Names<R>&);         \
    template Action<R> readForceSpring(Value, const Names<R>&);  \
    template struct CapabilityCommands<R>;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::scene
