#pragma once

#include "scene/src/names.hpp"

#include <functional>

namespace samestep::scene {

template <Number R>
struct Command {
    Tick tick = 0;
    Value source;
    Action<R> apply;
};

/// Enters the names of what the commands add, so that anything in the scene can use them.
void enrolCommands(Value list, Roster& roster, std::set<std::string_view>& joints, std::set<std::string_view>& others);

/// What is odd but harmless is added to `warnings`.
template <Number R>
Command<R> readCommand(Value value, const Names<R>& names, std::vector<std::string>& warnings);

}  // namespace samestep::scene
