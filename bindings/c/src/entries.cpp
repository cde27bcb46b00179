// Definitions and commands in the scene format, by which the C interface reaches all that a scene can say.
#include "bindings/c/src/boundary.hpp"
#include "scene/src/bodies.hpp"
#include "scene/src/characters.hpp"
#include "scene/src/commands.hpp"
#include "scene/src/joints.hpp"

using namespace samestep;
using namespace samestep::c;

namespace {

/// Calls `apply(value, names)`, and takes back what that did if it fails.
template <Number R, class Apply>
void applyEntry(World<R>& world, const char* json, const Apply& apply) {
    const scene::Document document(&at(json), "json");
    scene::Names<R> names{.layers = world.layers()};
    names.bodies.isOpen = true;
    const Snapshot before = world.save();
    const std::uint64_t revision = world.revision();
    try {
        apply(scene::Value(document), names);
    } catch (const Error&) {
        if (world.revision() != revision) world.restore(before);
        throw;
    }
}

}  // namespace

SsStatus ss_world_command(SsWorld* world, const char* json) {
    return onPath(world, [&](auto& e) {
        applyEntry(e.world, json, [&](scene::Value value, const auto& names) {
            std::vector<std::string> warnings;
            const auto command = scene::readCommand(value, names, warnings);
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
        const scene::Document document(&at(json), "json");
        scene::Object keys{scene::Value(document)};
        JointDef<R> def = scene::readJointSettings<R>(keys);
        keys.read("name", def.name);
        keys.finish();
        def.body = idOf(body);
        def.connectedBody = idOf(connected_body);
        result = out(keys.value().blame([&] { return e.world.addJoint(def); }));
    });
}
