// Definitions and commands in the scene format, by which the C interface reaches all that a scene can say.
#include "bindings/c/src/engine.hpp"
#include "scene/src/bodies.hpp"
#include "scene/src/characters.hpp"
#include "scene/src/commands.hpp"
#include "scene/src/joints.hpp"

using namespace samestep;
using namespace samestep::c;

namespace {

scene::Document documentOf(const char* json) {
    scene::Document document(&at(json), "json");
    document.holdsDoubles = true;
    return document;
}

template <Number R>
bool hasInstances(const World<R>& world, const std::string& name) {
    const std::vector<BodyId> bodies = world.bodies();
    return std::any_of(bodies.begin(), bodies.end(),
                       [&](BodyId body) { return world.name(body).starts_with(name + '['); });
}

/// A scene skips a command for what is not there. Here the name is more likely mistyped.
template <Number R>
void requireNamed(const World<R>& world, scene::Value entry) {
    const auto require = [&](const char* key, const auto& exists) {
        const scene::Value name = entry.member(key);
        if (name && name.kind() == scene::Kind::Text && !exists(std::string(name.text())))
            name.fail("nothing is called " + scene::inQuotes(name.text()));
    };
    const auto isBody = [&](const std::string& name) { return world.find(name) || hasInstances(world, name); };
    for (const char* key : {"body", "connectedBody", "character"}) require(key, isBody);
    require("joint", [&](const std::string& name) { return world.findJoint(name); });
    require("vehicle", [&](const std::string& name) { return world.findVehicle(name); });
    require("soft", [&](const std::string& name) { return world.findSoft(name); });
    require("spring", [&](const std::string& name) { return world.findSpring(name); });
    require("zone", [&](const std::string& name) { return world.findZone(name); });
    require("level", [&](const std::string& name) { return world.findLevel(name); });
    for (const char* key : {"joint", "spring", "vehicle"})
        if (const scene::Value whole = entry.member(key)) requireNamed(world, whole);
}

/// Whether it makes several calls, of which a later one can be refused.
template <Number R>
bool hasSeveralParts(const World<R>& world, scene::Value entry) {
    const scene::Value body = entry.member("body");
    const bool isForInstances = body && body.kind() == scene::Kind::Text && !world.find(body.text());
    const auto hasValues = [&](const char* key) { return entry.member(key) && entry.member(key).member("values"); };
    return isForInstances || entry.member("values") || hasValues("body") || hasValues("character") ||
           hasValues("zone") || (entry.member("type") && entry.member("velocity") && entry.member("angularVelocity")) ||
           (entry.member("heights") && entry.member("materials"));
}

/// Calls `apply(value, names)`, and takes back what that did if it fails.
template <Number R, class Apply>
void applyEntry(World<R>& world, const char* json, const Apply& apply) {
    const scene::Document document = documentOf(json);
    const scene::Value entry(document);
    scene::Names<R> names{.layers = world.layers()};
    names.bodies.isOpen = true;
    const Snapshot before = hasSeveralParts(world, entry) ? world.save() : Snapshot{};
    const std::uint64_t revision = world.revision();
    try {
        apply(entry, names);
    } catch (const Error&) {
        if (before && world.revision() != revision) world.restore(before);
        throw;
    }
}

}  // namespace

SsStatus ss_world_command(SsWorld* world, const char* json) {
    return onPath(world, [&](auto& e) {
        applyEntry(e.world, json, [&](scene::Value value, const auto& names) {
            std::vector<std::string> warnings;
            const auto command = scene::readCommand(value, names, warnings);
            requireNamed(e.world, value);
            value.blame([&] { command.apply(e.world, {}); });
        });
    });
}

SsStatus ss_body_add_json(SsWorld* world, const char* json, SsBody* body) {
    return onPath(world, [&]<Number R>(Engine<R>& e) {
        SsBody& result = at(body);
        applyEntry(e.world, json, [&](scene::Value value, const auto& names) {
            result = out(scene::BodyEntry<R>(value, names).addTo(e.world, {}));
        });
    });
}

SsStatus ss_character_add_json(SsWorld* world, const char* json, SsBody* character) {
    return onPath(world, [&](auto& e) {
        SsBody& result = at(character);
        applyEntry(e.world, json,
                   [&](scene::Value value, const auto& names) { scene::readCharacter(value, names)(e.world, {}); });
        result = out(e.world.characters().back());
    });
}

SsStatus ss_joint_add_json(SsWorld* world, SsBody body, SsBody connected_body, const char* json, SsJoint* joint) {
    return onPath(world, [&]<Number R>(Engine<R>& e) {
        SsJoint& result = at(joint);
        const scene::Document document = documentOf(json);
        scene::Object keys{scene::Value(document)};
        JointDef<R> def = scene::readJointSettings<R>(keys);
        keys.read("name", def.name);
        keys.finish();
        def.body = idOf(body);
        def.connectedBody = idOf(connected_body);
        result = out(keys.value().blame([&] { return e.world.addJoint(def); }));
    });
}
