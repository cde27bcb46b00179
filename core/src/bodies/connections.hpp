// Which bodies are joined, for the layers that know nothing else of joints. It is a cache that the joints keep.
#pragma once

#include "core/src/store/links.hpp"

namespace samestep::core {

struct Connection {
    /// Slots, or `none` for the world.
    std::uint32_t a = none, b = none;
    bool broken = false, collide = false;

    std::uint32_t otherThan(std::uint32_t body) const { return a == body ? b : a; }
};

class Connections {
public:
    void set(std::uint32_t slot, const Connection& connection) {
        if (slot >= connections_.size()) connections_.resize(slot + 1);
        connections_[slot] = connection;
        links_.set(slot, {connection.a, connection.b});
        changed = true;
    }
    const Connection& operator[](std::uint32_t slot) const { return connections_[slot]; }

    /// To be called after a body has woken, fallen asleep or changed.
    void bodyChanged(std::uint32_t body) { changed = changed || links_.any(body); }

    bool anyOn(std::uint32_t body) const { return links_.any(body); }
    /// Calls `visit(slot)`, in no particular order.
    template <class Visit>
    void forEachOn(std::uint32_t body, const Visit& visit) const {
        links_.forEach(body, visit);
    }

    /// Whether a connection forbids the two to collide. It costs as many steps as `first` has connections.
    bool keepApart(std::uint32_t first, std::uint32_t second) const {
        if (!anyOn(first) || !anyOn(second)) return false;
        bool apart = false;
        forEachOn(first, [&](std::uint32_t slot) {
            const Connection& each = connections_[slot];
            apart |= each.otherThan(first) == second && !each.collide && !each.broken;
        });
        return apart;
    }

    /// Whether the connections that hold an awake body may be others than when this was last cleared.
    bool changed = false;

private:
    std::vector<Connection> connections_;
    Links links_;
};

}  // namespace samestep::core
