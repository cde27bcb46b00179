// Scene files: a world to start from, and a script of commands and queries by tick.
//
// Whatever is wrong with a scene is thrown as an `Error` whose place is the file, the line and the path to the key.
#pragma once

#include <samestep/world.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

namespace scene {
class Document;
struct Conversion;
template <Number R>
struct Contents;
}  // namespace scene

/// How a glTF file becomes a scene.
struct GltfOptions {
    /// The paths of nodes that become dynamic bodies, with colliders inferred from the meshes at and below them.
    std::vector<std::string> dynamic;
};

/// A scene that is parsed but not yet read into either number type. Copies share it.
class SceneFile {
public:
    /// JSON, `.gltf` or `.glb`, told apart by their content.
    static SceneFile load(const std::string& path, const GltfOptions& options = {});
    /// `bytes` are those of a file, and messages call it `name`. It cannot refer to other files.
    static SceneFile parse(std::string bytes, const std::string& name = "scene", const GltfOptions& options = {});

    /// The number path that the scene asks for. It runs on either.
    NumberPath path() const { return path_; }
    /// How long it is meant to run.
    Tick ticks() const { return ticks_; }
    /// Covers the commands, which the starting world does not show. Peers compare it before a match.
    Hash scriptHash() const;
    /// For glTF, the same scene as JSON. Otherwise it is empty.
    const std::string& convertedText() const;
    /// For glTF, the paths of the buffers and images that it names. They need not exist.
    std::vector<std::string> referencedFiles() const;

private:
    template <Number R>
    friend class Scene;
    SceneFile(std::string bytes, const std::string& name, bool onDisk, const GltfOptions& options);

    std::shared_ptr<const scene::Document> document_;
    std::shared_ptr<const scene::Conversion> conversion_;
    NumberPath path_ = NumberPath::Fixed;
    Tick ticks_ = 0;
};

/// What one of a scene's queries found.
template <Number R>
struct QueryAnswer {
    /// The query's name in the scene.
    std::string name;
    /// False for overlaps and points, whose hits have no distance, point or normal.
    bool measured = true;
    /// Empty if it found nothing.
    std::vector<Hit<R>> hits;
};

/// A scene on one number path. It is immutable and finds bodies by name, so it serves any number of worlds, and stays
/// right when they roll back or import a state.
template <Number R>
class Scene {
public:
    /// Reads the file's numbers into `R`, and cooks its shapes.
    explicit Scene(const SceneFile& file);

    /// The world at tick 0. Every command and query is tried on it first, and one that is surely wrong is an error.
    World<R> makeWorld(const RunOptions& options = {}) const;
    /// Adds all of it, or nothing, to a running world as a level. Its `world`, `players` and `queries` are left out.
    LevelId loadInto(World<R>& world, std::string_view name = {}) const;
    /// Applies the commands of `world.tick()`, or of a level's age. Call it just before each step. A command that the
    /// world refuses is skipped, with a warning to `RunOptions::warn`.
    void applyCommands(World<R>& world, LevelId level = {}) const;
    /// Answers the queries of `world.tick()`. Call it before `applyCommands`.
    std::vector<QueryAnswer<R>> answerQueries(const World<R>& world) const;
    /// Describes something in `loaded` that shows that its state did not come from this scene, whose world at tick 0
    /// is `start`. It compares what steps do not change, so it misses a scene that only starts a moving body elsewhere.
    std::optional<std::string> findMismatch(const World<R>& start, const World<R>& loaded) const;

private:
    std::shared_ptr<const scene::Contents<R>> contents_;
};

}  // namespace samestep
