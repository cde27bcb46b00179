// Lets a game change contacts before the solver sees them. What it decides is a command, so replays need no code.
#pragma once

#include <samestep/members.hpp>

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"

namespace samestep::core {

template <Number R>
struct ContactRules;

template <Number R>
struct RuleCommands {
    static void decideContacts(ContactRules<R>& rules, std::span<const ContactDecision<R>> decisions);

    static constexpr std::string_view name = "decideContacts";
    static constexpr auto all = listOf(Command<&decideContacts>{name});
};

template <Number R>
struct ContactRules final : Feature<R> {
    explicit ContactRules(Simulation<R>& owner) : Feature<R>(owner) {}
    static constexpr auto commands() { return RuleCommands<R>::all; }

    void afterContacts() override;

    /// Finds the contacts to decide on. `consult` calls it first, unless it has nothing to say in this step.
    void listContacts();
    /// Asks `rule` about each, and returns what it has changed. Throws if that is out of range.
    std::span<const ContactDecision<R>> ask(const std::function<void(PendingContact<R>&)>& rule);

    /// Has the game's rule, or a replay, give `decideContacts`.
    std::function<void()> consult;
    /// Places in `Simulation::activeManifolds`. It is empty outside `consult`.
    std::vector<std::uint32_t> listed;
    /// What `ask` has returned.
    std::vector<ContactDecision<R>> decisions;
};

}  // namespace samestep::core
