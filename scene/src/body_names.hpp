// The names that a scene gives to bodies, at the start or by spawning, and how they are found in a world.
#pragma once

#include "scene/src/value.hpp"

#include <samestep/world.hpp>

#include <map>

namespace samestep::scene {

/// A body, one instance, or all the instances of a definition. It holds a name, since a rollback can invalidate a
/// handle.
struct BodySelector {
    std::string name;
    /// The most instances that go by the name.
    std::uint32_t instances = 0;
    /// The tick of the first spawn, or zero.
    Tick since = 0;

    /// Those that exist now.
    template <Number R>
    std::vector<BodyId> in(const World<R>& world) const {
        std::vector<BodyId> found;
        if (const BodyId body = world.find(name)) found.push_back(body);
        for (std::uint32_t i = 0; i < instances; ++i)
            if (const BodyId body = world.find(name + "[" + std::to_string(i) + "]")) found.push_back(body);
        return found;
    }
};

class BodyNames {
public:
    /// `body` is a definition that enters the world at `tick`.
    void add(Value body, Tick tick);
    bool contains(std::string_view name) const { return entries_.contains(name); }
    /// Refuses a name that no body ever has.
    BodySelector target(Value name, const char* noun = "body") const;
    /// The same, but it also refuses a name that stands for all the instances of a definition.
    BodySelector one(Value name) const;
    /// Nothing unless the name is that of a definition with instances.
    std::optional<BodySelector> group(std::string_view name) const;

    /// For an entry that goes straight into a running world, which may have bodies and other things of any name.
    bool isOpen = false;

private:
    struct Entry {
        std::uint32_t instances;
        Tick since;
    };
    std::map<std::string_view, Entry> entries_;
};

/// The names in a map, for a message.
template <class Map>
std::vector<std::string_view> namesIn(const Map& map) {
    std::vector<std::string_view> names;
    names.reserve(map.size());
    for (const auto& entry : map) names.push_back(entry.first);
    return names;
}

}  // namespace samestep::scene
