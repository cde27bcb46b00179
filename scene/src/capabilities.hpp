// Capabilities, values, zones and springs in a scene, and their commands.
#pragma once

#include "scene/src/names.hpp"

namespace samestep::scene {

/// `values` is as {"drag": {"density": 1.2}}, or null.
template <Number R>
void setValues(World<R>& world, Value values, const Scope& scope);
/// The same form, where a capability may also be true or false.
template <Number R>
void switchCapabilities(World<R>& world, Value capabilities, LevelId level);
bool hasValues(Value capabilities);

template <Number R>
Action<R> readZone(Value value, const Names<R>& names);
template <Number R>
Action<R> readForceSpring(Value value, const Names<R>& names);

/// Each reads the keys of the command of its name.
template <Number R>
struct CapabilityCommands {
    static Action<R> setCapability(Object& keys, const Names<R>& names);
    static Action<R> setValues(Object& keys, const Names<R>& names);
    static Action<R> clearValue(Object& keys, const Names<R>& names);
    static Action<R> setCeilings(Object& keys, const Names<R>& names);
    static Action<R> loadLevel(Object& keys, const Names<R>& names);
    static Action<R> unloadLevel(Object& keys, const Names<R>& names);
    static Action<R> addZone(Object& keys, const Names<R>& names);
    static Action<R> removeZone(Object& keys, const Names<R>& names);
    static Action<R> explode(Object& keys, const Names<R>& names);
    static Action<R> addSpring(Object& keys, const Names<R>& names);
    static Action<R> removeSpring(Object& keys, const Names<R>& names);
};

template <Number R, class Id>
Action<R> removal(std::string name, Id (World<R>::*find)(std::string_view) const, void (World<R>::*remove)(Id)) {
    return [=](World<R>& world, LevelId) {
        if (const Id id = (world.*find)(name)) (world.*remove)(id);
    };
}

}  // namespace samestep::scene
