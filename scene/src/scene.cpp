#include <samestep/scene.hpp>

#include "scene/src/bodies.hpp"
#include "scene/src/characters.hpp"
#include "scene/src/commands.hpp"
#include "scene/src/joints.hpp"
#include "scene/src/outline.hpp"
#include "scene/src/players.hpp"
#include "scene/src/queries.hpp"
#include "scene/src/text.hpp"

#include <algorithm>
#include <set>

namespace samestep {
namespace scene {

/// Bodies are not here: they go from the document straight into each world.
template <Number R>
struct Contents {
    explicit Contents(std::shared_ptr<const Document> parsed);
    void readScript();

    std::shared_ptr<const Document> document;
    Outline outline;
    Names<R> names;
    /// By tick, and within a tick in the order of the file.
    std::multimap<Tick, Command<R>> commands;
    std::multimap<Tick, Query<R>> queries;
    std::vector<std::string> warnings;
};

template <Number R>
Contents<R>::Contents(std::shared_ptr<const Document> parsed) : document(std::move(parsed)), outline(*document) {
    if (outline.bodies.list().size() > limits::bodies)
        outline.bodies.fail("a world holds at most " + std::to_string(limits::bodies) + " bodies");
    names.shapes.define(outline.shapes);
    names.materials.define(outline.materials);
    names.layers = readLayers(outline.collisionLayers);
    for (const Value body : outline.bodies.list()) names.bodies.add(body, 0);
    for (const Value character : outline.characters.list()) names.bodies.add(character, 0);
    try {
        readScript();
    } catch (const Error&) {
        // A command's unknown body may be only the echo of a mistake in that body, such as a misspelt "name".
        for (const Value body : outline.bodies.list()) static_cast<void>(BodyEntry<R>(body, names));
        for (const Value character : outline.characters.list()) readCharacter(character, names);
        throw;
    }
}

template <Number R>
void Contents<R>::readScript() {
    enrolSpawns(outline.commands, names.bodies);
    enrolJoints(outline.joints, outline.commands, names.joints);
    for (const Value value : outline.commands.list()) {
        Command<R> command = readCommand(value, names, warnings);
        commands.emplace(command.tick, std::move(command));
    }
    std::set<std::pair<Tick, std::string>> taken;
    for (const Value value : outline.queries.list()) {
        Query<R> query = readQuery(value, names);
        if (!taken.emplace(query.tick, query.name).second)
            value.member("name").fail("another query of this tick is already called " + inQuotes(query.name));
        queries.emplace(query.tick, std::move(query));
    }
}

namespace {

template <Number R>
World<R> emptyWorld(Value settings) {
    if (!settings) return World<R>();
    Object keys(settings);
    WorldDef<R> def;
    keys.find("math");  // The outline has it.
    keys.read("tickRate", def.tickRate);
    keys.read("gravity", def.gravity);
    keys.read("sleep", def.sleep);
    keys.read("capacity", def.capacity);
    keys.finish();
    return settings.blame([&] { return World<R>(def); });
}

template <Number R>
void addMaterialPairs(World<R>& world, Value list, const Materials<R>& materials) {
    for (const Value value : list.list()) {
        Object keys(value);
        const MaterialPair<R> pair = materials.readPair(keys);
        keys.finish();
        value.blame([&] { world.setMaterialPair(pair); });
    }
}

/// Whether the world accepts a command depends on the commands before it, but not on the steps between them. So
/// applying them all at once, and taking them back, finds every refusal with the world's own checks.
template <Number R>
void rehearse(World<R>& world, const Contents<R>& contents) {
    for (const auto& entry : contents.queries) entry.second.source.blame([&] { entry.second.ask(world); });
    if (contents.commands.empty()) return;
    const Snapshot start = world.save();
    for (const auto& entry : contents.commands) entry.second.source.blame([&] { entry.second.apply(world); });
    world.restore(start);
}

}  // namespace
}  // namespace scene

SceneFile::SceneFile(std::shared_ptr<const scene::Document> document) : document_(std::move(document)) {
    const scene::Outline outline(*document_);
    path_ = outline.path;
    ticks_ = outline.ticks;
}

SceneFile SceneFile::load(const std::string& path) { return parse(scene::readFile(path), path); }

SceneFile SceneFile::parse(std::string bytes, std::string name) {
    return SceneFile(std::make_shared<const scene::Document>(std::move(bytes), std::move(name)));
}

template <Number R>
Scene<R>::Scene(const SceneFile& file) : contents_(std::make_shared<const scene::Contents<R>>(file.document_)) {}

template <Number R>
World<R> Scene<R>::makeWorld(const RunOptions& options) const {
    const scene::Outline& outline = contents_->outline;
    const scene::Names<R>& names = contents_->names;
    World<R> world = scene::emptyWorld<R>(outline.world);
    world.setRunOptions(options);
    if (outline.collisionLayers) outline.collisionLayers.blame([&] { world.setLayers(names.layers); });
    scene::addMaterialPairs(world, outline.materialPairs, names.materials);
    scene::addBodies(world, outline.bodies, names);
    scene::addCharacters(world, outline.characters, names);
    for (const scene::Value joint : outline.joints.list()) scene::JointEntry<R>(joint, names.bodies).addTo(world, true);
    scene::addPlayers(world, outline.players, names.bodies);
    // A command warns when its tick comes, not in rehearsal as well.
    world.setRunOptions({.simd = options.simd});
    scene::rehearse(world, *contents_);
    world.setRunOptions(options);
    if (options.warn) std::for_each(contents_->warnings.begin(), contents_->warnings.end(), options.warn);
    return world;
}

template <Number R>
void Scene<R>::applyCommands(World<R>& world) const {
    const auto due = contents_->commands.equal_range(world.tick());
    for (auto at = due.first; at != due.second; ++at) at->second.source.blame([&] { at->second.apply(world); });
}

template <Number R>
std::vector<QueryAnswer<R>> Scene<R>::answerQueries(const World<R>& world) const {
    std::vector<QueryAnswer<R>> answers;
    const auto due = contents_->queries.equal_range(world.tick());
    for (auto at = due.first; at != due.second; ++at) answers.push_back(at->second.ask(world));
    return answers;
}

template class Scene<Fixed>;
template class Scene<Float>;

}  // namespace samestep
