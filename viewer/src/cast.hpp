// What there is to see in a world, and from which tick to which: bodies' looks, joints and zones.
#pragma once

#include <samestep/world.hpp>

#include "scene/src/json_writer.hpp"

namespace samestep::viewer {

using scene::JsonWriter;

/// Things that are described by a text. When a thing's text changes, one entry ends and another begins.
class Lifetimes {
public:
    /// An empty text ends the thing. It holds the members of an object, without the braces.
    void set(std::uint32_t key, Tick tick, std::string text);
    /// Ends all things but those in `texts`, and sets those.
    void setAll(Tick tick, const std::map<std::uint32_t, std::string>& texts);
    void write(JsonWriter& json) const;

private:
    struct Entry {
        std::string text;
        Tick from, until = INT32_MAX;
    };
    std::vector<Entry> entries_;
    std::map<std::uint32_t, std::size_t> open_;
};

template <Number R>
class Cast {
public:
    explicit Cast(World<R>& world) : world_(world) {}

    void update(Tick tick, const WorldChanges& changes);
    void write(JsonWriter& json) const;

    /// Bodies are numbered as they are first seen. The empty handle is -1.
    int numberOf(BodyId body);
    std::size_t size() const { return names_.size(); }

private:
    std::size_t shapeOf(const Shape<R>& shape);
    std::string lookOf(BodyId body);
    std::string jointOf(JointId joint);
    void updateZones(Tick tick);
    void updateSprings(Tick tick);

    World<R>& world_;

    std::map<BodyId, int> numbers_;
    std::vector<std::string> names_, shapes_;
    std::map<std::string, std::size_t> shapeNumbers_;
    Lifetimes looks_, joints_, zones_, springs_;
};

}  // namespace samestep::viewer
