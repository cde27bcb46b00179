// The functions that a game has set on bodies. They go by identity, so they stay with their bodies through rollbacks.
#pragma once

#include "core/src/bodies/body_simulation.hpp"

#include <algorithm>
#include <unordered_map>

namespace samestep::core {

template <Number R>
class Listeners {
public:
    using Function = std::function<void(const Event<R>&)>;

    /// A listener with the body that it has now.
    struct Attachment {
        BodyId body;
        std::string name;
        Function function;
    };

    bool empty() const { return entries_.empty(); }
    const Function* find(Hash identity) const {
        const auto found = entries_.find(identity);
        return found == entries_.end() ? nullptr : &found->second.function;
    }

    void set(const State<R>& state, std::uint32_t body, Function function) {
        entries_[state.bodies[body].identity()] = {std::move(function), state.idOf(body), ++sets_};
        if (entries_.size() > sweepAt_) sweep(state);
    }
    void remove(const State<R>& state, BodyId body) {
        const bool recorded = body.index < state.bodies.size() && state.idOf(body.index) == body &&
                              state.bodies[body.index].status != BodyStatus::Free;
        if (recorded)
            entries_.erase(state.bodies[body.index].identity());
        else
            std::erase_if(entries_, [&](const auto& entry) { return entry.second.body == body; });
    }

    std::vector<Attachment> attachments(const State<R>& state) const {
        std::vector<Attachment> found;
        for (std::uint32_t slot = 0; slot < state.bodies.size() && !empty(); ++slot) {
            const BodyRecord<R>& body = state.bodies[slot];
            if (const Function* function = body.status == BodyStatus::Alive ? find(body.identity()) : nullptr)
                found.push_back({state.idOf(slot), state.texts.read(body.name), *function});
        }
        return found;
    }
    /// After an import. A saved game may be older than a change to a body's definition, so its name counts too. In one
    /// that is older than origins, so does its handle.
    void reattach(const BodySimulation<R>& sim, const std::vector<Attachment>& before) {
        const State<R>& state = sim.state;
        for (const auto& [body, name, function] : before) {
            std::uint32_t heir = name.empty() ? none : sim.caches.findBody(name);
            if (heir == none && state.isAlive(body) && state.bodies[body.index].origin == 0) heir = body.index;
            if (heir != none) set(state, heir, function);
        }
    }

private:
    struct Entry {
        Function function;
        /// When it was set.
        BodyId body;
        std::uint64_t order = 0;
    };

    /// A restore may bring a body back, so the listeners of those that are gone are kept, but only the newest.
    static constexpr std::size_t leastKept = 4096, keptPerLiveOne = 16;

    void sweep(const State<R>& state) {
        std::size_t live = 0;
        for (const BodyRecord<R>& body : state.bodies.all()) {
            const auto found = body.status == BodyStatus::Free ? entries_.end() : entries_.find(body.identity());
            if (found == entries_.end()) continue;
            found->second.order = ++sets_;
            ++live;
        }
        kept_ = std::max(kept_, keptPerLiveOne * live);
        std::erase_if(entries_, [&](const auto& entry) { return entry.second.order + live + kept_ <= sets_; });
        sweepAt_ = 2 * entries_.size() + leastKept;
    }

    std::unordered_map<Hash, Entry> entries_;
    std::uint64_t sets_ = 0;
    std::size_t kept_ = leastKept, sweepAt_ = leastKept;
};

}  // namespace samestep::core
