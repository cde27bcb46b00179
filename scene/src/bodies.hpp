#pragma once

#include "scene/src/names.hpp"

namespace samestep::scene {

void convert(Value value, Motion& target);
void convert(Value value, Axes& target);

/// An entry of `bodies`, or what a `spawn` adds.
template <Number R>
struct BodyEntry {
    BodyEntry(Value value, const Names<R>& names);
    /// Returns the first, if it has instances.
    BodyId addTo(World<R>& world, LevelId level) const;

    Value source, values;
    BodyDef<R> def;
    std::optional<std::vector<Instance<R>>> instances;
    /// Set if the name is that of a group of instances somewhere in the scene.
    std::optional<BodySelector> group;
};

/// Reads and adds in batches: all the definitions of a large level would take more memory than its world.
template <Number R>
void addBodies(World<R>& world, Value list, const Names<R>& names, LevelId level);

/// It starts from the filter of its body.
template <Number R>
Collider<R> readCollider(Value value, const Names<R>& names, const Filter& bodyFilter);

}  // namespace samestep::scene
