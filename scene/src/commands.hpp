#pragma once

#include "scene/src/names.hpp"

#include <functional>

namespace samestep::scene {

template <Number R>
struct Command {
    Tick tick = 0;
    Value source;
    std::function<void(World<R>&)> apply;
};

/// Enters the bodies that `list` spawns, so that anything in the scene can name them.
void enrolSpawns(Value list, Roster& roster);
/// Likewise the names of the joints, at the start or added later.
void enrolJoints(Value joints, Value commands, std::set<std::string_view>& names);

/// What is odd but harmless is added to `warnings`.
template <Number R>
Command<R> readCommand(Value value, const Names<R>& names, std::vector<std::string>& warnings);

}  // namespace samestep::scene
