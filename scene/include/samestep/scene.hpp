// Scene files: a world to start from, and a script of commands and queries by tick.
//
// Whatever is wrong with a scene is thrown as an `Error` whose place is the file, the line and the path to the key.
#pragma once

#include <samestep/world.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

namespace scene {
class Document;
template <Number R>
struct Contents;
}  // namespace scene

/// A scene that is parsed but not yet read into either number type. Copies share it.
class SceneFile {
public:
    static SceneFile load(const std::string& path);
    /// `bytes` are those of a file, and messages call it `name`.
    static SceneFile parse(std::string bytes, std::string name = "scene");

    /// The number path that the scene asks for. It runs on either.
    NumberPath path() const { return path_; }
    /// How long it is meant to run.
    Tick ticks() const { return ticks_; }
    /// Covers the commands, which the starting world does not show. Peers compare it before a match.
    Hash scriptHash() const;

private:
    template <Number R>
    friend class Scene;
    explicit SceneFile(std::shared_ptr<const scene::Document> document);

    std::shared_ptr<const scene::Document> document_;
    NumberPath path_ = NumberPath::Fixed;
    Tick ticks_ = 0;
};

template <Number R>
struct QueryAnswer {
    std::string name;
    /// False for overlaps and points, whose hits have no distance, point or normal.
    bool measured = true;
    std::vector<Hit<R>> hits;
};

/// A scene on one number path. It is immutable and finds bodies by name, so it serves any number of worlds, and stays
/// right when they roll back or import a state.
template <Number R>
class Scene {
public:
    explicit Scene(const SceneFile& file);

    /// The world at tick 0. Every command and query is tried on it first, so a scene that gets this far runs through.
    World<R> makeWorld(const RunOptions& options = {}) const;
    /// Applies the commands of `world.tick()`. Call it just before each step.
    void applyCommands(World<R>& world) const;
    /// Answers the queries of `world.tick()`. Call it before `applyCommands`.
    std::vector<QueryAnswer<R>> answerQueries(const World<R>& world) const;

private:
    std::shared_ptr<const scene::Contents<R>> contents_;
};

}  // namespace samestep
