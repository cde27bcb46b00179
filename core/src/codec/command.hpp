// A command is a function whose name and arguments are logged. Its signature gives the encoder and the decoder.
#pragma once

#include <string_view>

namespace samestep::core {

/// `Function` takes what it acts on, which is the simulation or a feature, and then the caller's arguments. It checks
/// all before it changes anything. Released names, and the order of the arguments, never change.
template <auto Function>
struct Command {
    std::string_view name;

    template <class Visit>
    bool any(const Visit& visit) const {
        return visit(*this);
    }
};

/// Of commands, and of further lists.
template <class... Entries>
struct CommandList : Entries... {
    constexpr explicit CommandList(Entries... entries) : Entries(entries)... {}

    /// Does not compile for a function that is not listed, so none can be run without being replayable.
    template <auto Function>
    constexpr std::string_view nameOf() const {
        return static_cast<const Command<Function>&>(*this).name;
    }
    /// Calls `visit(command)` until it returns true, and returns whether it did.
    template <class Visit>
    bool any([[maybe_unused]] const Visit& visit) const {
        return (static_cast<const Entries&>(*this).any(visit) || ...);
    }
};

template <class... Entries>
constexpr CommandList<Entries...> listOf(Entries... entries) {
    return CommandList<Entries...>(entries...);
}

}  // namespace samestep::core
