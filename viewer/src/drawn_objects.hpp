// The bodies, joints, springs and zones that the page draws, each with the ticks during which it looks the same.
#pragma once

#include "viewer/src/things.hpp"

#include <set>

namespace samestep::viewer {

/// Objects described by JSON text. When an object's text changes, its entry ends at that tick and another begins.
class Lifetimes {
public:
    /// `text` is the members of a JSON object, without the braces. An empty one means that the object is gone.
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
class DrawnObjects {
public:
    DrawnObjects(const World<R>& world, Things<R>& things) : world_(world), things_(things) {}

    void update(Tick tick, const WorldChanges& changes);
    void write(JsonWriter& json) const;

private:
    std::size_t shapeOf(const Shape<R>& shape);
    std::string appearanceOf(BodyId body);
    std::string jointOf(JointId joint);
    void updateZones(Tick tick);
    void updateSprings(Tick tick);
    void updateWheels(Tick tick);

    const World<R>& world_;
    Things<R>& things_;
    std::vector<std::string> shapes_;
    std::map<std::string, std::size_t> shapeNumbers_;
    Lifetimes appearances_, joints_, zones_, springs_;
    std::set<int> drawnVehicles_;
};

}  // namespace samestep::viewer
