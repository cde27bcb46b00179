#include <samestep/scene.hpp>

#include "scene/src/bodies.hpp"
#include "scene/src/capabilities.hpp"
#include "scene/src/characters.hpp"
#include "scene/src/commands.hpp"
#include "scene/src/dry_run.hpp"
#include "scene/src/gltf/asset.hpp"
#include "scene/src/gltf/convert.hpp"
#include "scene/src/mismatch.hpp"
#include "scene/src/players.hpp"
#include "scene/src/queries.hpp"
#include "scene/src/text.hpp"
#include "scene/src/top_level.hpp"

#include <algorithm>
#include <set>

namespace samestep {
namespace scene {

/// The name of the level that holds the values in a scene's `capabilities`, if it has any.
constexpr std::string_view ownLevel = "scene";

/// Bodies are not here: they go from the document straight into each world.
template <Number R>
struct Contents {
    Contents(std::shared_ptr<const Document> parsed, const Conversion* conversion);
    void readScript();

    std::shared_ptr<const Document> document;
    TopLevel top;
    Names<R> names;
    Script<R> commands;
    std::multimap<Tick, Query<R>> queries;
    std::vector<std::string> warnings;
};

template <Number R>
Contents<R>::Contents(std::shared_ptr<const Document> parsed, const Conversion* conversion)
    : document(std::move(parsed)), top(*document) {
    if (conversion != nullptr) warnings = conversion->warnings;
    if (top.bodies.list().size() > limits::bodies)
        top.bodies.fail("a world holds at most " + std::to_string(limits::bodies) + " bodies");
    names.shapes.define(top.shapes);
    names.materials.define(top.materials);
    names.layers = readLayers(top.collisionLayers);
    declareNames(top, 0, names.bodies, names.joints, names.others);
    if (hasValues(top.capabilities)) names.others.insert(ownLevel);
    try {
        readScript();
    } catch (const Error&) {
        // A command's body may be unknown because of a mistake in the body, such as a misspelt "name". Report that.
        for (const Value body : top.bodies.list()) static_cast<void>(BodyEntry<R>(body, names));
        for (const Value character : top.characters.list()) readCharacter(character, names);
        throw;
    }
}

template <Number R>
void Contents<R>::readScript() {
    declareCommandNames(top.commands, names.bodies, names.joints, names.others);
    for (const Value value : top.commands.list()) {
        Command<R> command = readCommand(value, names, warnings);
        commands.emplace(command.tick, std::move(command));
    }
    std::set<std::pair<Tick, std::string>> taken;
    for (const Value value : top.queries.list()) {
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
    keys.find("math");  // `TopLevel` reads it.
    keys.read("tickRate", def.tickRate);
    keys.read("gravity", def.gravity);
    keys.read("sleep", def.sleep);
    keys.read("capacity", def.capacity);
    keys.read("planar", def.planar);
    const Value values = keys.find("values");
    keys.finish();
    World<R> world = settings.blame([&] { return World<R>(def); });
    setValues(world, values, {});
    return world;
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

}  // namespace
}  // namespace scene

SceneFile::SceneFile(std::string bytes, const std::string& name, bool onDisk, const GltfOptions& options) {
    std::shared_ptr<scene::Document> document;
    // glTF is parsed twice, so its bytes are kept. Those of a scene are moved, which saves a large copy.
    const bool mayBeGltf = bytes.find("asset") != std::string::npos || bytes.find('\0') != std::string::npos;
    if (!scene::isBinaryGltf(bytes))
        document = std::make_shared<scene::Document>(mayBeGltf ? bytes : std::exchange(bytes, {}), name);
    if (document == nullptr || scene::isGltf(*document)) {
        conversion_ = std::make_shared<scene::Conversion>(scene::convertGltf(std::move(bytes), name, onDisk, options));
        document = std::make_shared<scene::Document>(conversion_->json, name);
        document->origins = conversion_->origins;
    } else if (!options.dynamic.empty()) {
        throw Error(ErrorCode::InvalidArgument, name, "is not glTF, so it has no nodes to make dynamic");
    }
    document_ = std::move(document);
    const scene::TopLevel top(*document_);
    path_ = top.path;
    ticks_ = top.ticks;
}

SceneFile SceneFile::load(const std::string& path, const GltfOptions& options) {
    return {scene::readFile(path), path, true, options};
}

SceneFile SceneFile::parse(std::string bytes, const std::string& name, const GltfOptions& options) {
    return {std::move(bytes), name, false, options};
}

const std::string& SceneFile::convertedText() const {
    static const std::string none;
    return conversion_ != nullptr ? conversion_->json : none;
}

std::vector<std::string> SceneFile::referencedFiles() const {
    return conversion_ != nullptr ? conversion_->referencedFiles : std::vector<std::string>{};
}

template <Number R>
Scene<R>::Scene(const SceneFile& file)
    : contents_(std::make_shared<const scene::Contents<R>>(file.document_, file.conversion_.get())) {}

template <Number R>
World<R> Scene<R>::makeWorld(const RunOptions& options) const {
    const scene::TopLevel& top = contents_->top;
    const scene::Names<R>& names = contents_->names;
    World<R> world = scene::emptyWorld<R>(top.world);
    world.setRunOptions(options);
    if (top.collisionLayers) top.collisionLayers.blame([&] { world.setLayers(names.layers); });
    scene::addMaterialPairs(world, top.materialPairs, names.materials);
    const LevelId level = scene::hasValues(top.capabilities) ? world.addLevel(scene::ownLevel) : LevelId{};
    scene::fillLevel(world, top, names, level);
    scene::addPlayers(world, top.players, names.bodies);
    for (const auto& entry : contents_->queries) entry.second.source.blame([&] { entry.second.ask(world); });
    // Warnings are off for the dry run, or each command would give its own twice.
    world.setRunOptions({.simd = options.simd});
    scene::dryRun(world, contents_->commands, names.bodies, level);
    world.setRunOptions(options);
    if (options.warn) std::for_each(contents_->warnings.begin(), contents_->warnings.end(), options.warn);
    return world;
}

template <Number R>
LevelId Scene<R>::loadInto(World<R>& world, std::string_view name) const {
    const scene::TopLevel& top = contents_->top;
    const scene::Names<R>& names = contents_->names;
    const std::vector<std::string> layers = world.layers().names;
    if (top.collisionLayers && !layers.empty() && layers != names.layers.names)
        top.collisionLayers.fail("a level has to have the same layers as the world that it is loaded into");
    const Snapshot before = world.save();
    try {
        if (top.collisionLayers && layers.empty()) top.collisionLayers.blame([&] { world.setLayers(names.layers); });
        scene::addMaterialPairs(world, top.materialPairs, names.materials);
        const LevelId level = world.addLevel(name);
        scene::fillLevel(world, top, names, level);
        return level;
    } catch (const Error&) {
        world.restore(before);
        throw;
    }
}

template <Number R>
void Scene<R>::applyCommands(World<R>& world, LevelId level) const {
    const auto due = contents_->commands.equal_range(level ? world.levelAge(level) : world.tick());
    // These commands will be applied again after a reset, so it has to go back to before them.
    if (due.first != due.second) world.markStart();
    for (auto at = due.first; at != due.second; ++at) {
        const scene::Command<R>& command = at->second;
        try {
            command.source.blame([&] { command.apply(world, level ? level : world.findLevel(scene::ownLevel)); });
        } catch (const Error& error) {
            if (error.code() == ErrorCode::WrongMoment) throw;
            world.warn(error.place() + ": the command is skipped at tick " + std::to_string(world.tick()) + ": " +
                       error.cause());
        }
    }
}

template <Number R>
std::optional<std::string> Scene<R>::findMismatch(const World<R>& start, const World<R>& loaded) const {
    return scene::findMismatch(start, loaded, contents_->commands, contents_->names.bodies);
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
