// Ropes, cloth and liquids in a scene, and their commands.
#pragma once

#include "scene/src/names.hpp"

namespace samestep::scene {

template <Number R>
Action<R> readRope(Value value, const Names<R>& names);
template <Number R>
Action<R> readCloth(Value value, const Names<R>& names);
template <Number R>
Action<R> readLiquid(Value value, const Names<R>& names);

/// Each reads the keys of the command of its name.
template <Number R>
struct SoftCommands {
    static Action<R> addRope(Object& keys, const Names<R>& names) { return readRope(keys.require("rope"), names); }
    static Action<R> addCloth(Object& keys, const Names<R>& names) { return readCloth(keys.require("cloth"), names); }
    static Action<R> addLiquid(Object& keys, const Names<R>& names) {
        return readLiquid(keys.require("liquid"), names);
    }
    static Action<R> removeSoft(Object& keys, const Names<R>& names);
    static Action<R> setSoftSettings(Object& keys, const Names<R>& names);
    static Action<R> tie(Object& keys, const Names<R>& names);
    static Action<R> untie(Object& keys, const Names<R>& names);
    static Action<R> cut(Object& keys, const Names<R>& names);
    static Action<R> pour(Object& keys, const Names<R>& names);
    static Action<R> drain(Object& keys, const Names<R>& names);
};

}  // namespace samestep::scene
