#pragma once

#include "scene/src/names.hpp"
#include "scene/src/text.hpp"

#include <functional>
#include <map>

namespace samestep::scene {

template <Number R>
struct Command {
    Tick tick = 0;
    Value source;
    Action<R> apply;
    /// What the dry run does instead, if it is set. It is refused for the same reasons, but leaves bodies disabled:
    /// without steps they would pile up on one spot, and each change to one would visit all the others.
    Action<R> dryRun;

    bool hasType(std::string_view type) const { return equalIgnoringCase(source.member("type").text(), type); }
};

/// By tick, and within a tick in the order of the file.
template <Number R>
using Script = std::multimap<Tick, Command<R>>;

/// Enters the names of what the commands add, so that anything in the scene can use them.
void declareCommandNames(Value list, BodyNames& bodyNames, std::set<std::string_view>& joints,
                         std::set<std::string_view>& others);

/// What is odd but harmless is added to `warnings`.
template <Number R>
Command<R> readCommand(Value value, const Names<R>& names, std::vector<std::string>& warnings);

}  // namespace samestep::scene
