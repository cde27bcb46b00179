#pragma once

#include "core/src/store/text.hpp"

#include <optional>
#include <utility>
#include <vector>

namespace samestep::core {

/// Finds slots by the hash of their names. Once it has grown it allocates nothing, so neither does a restore.
class NameIndex {
public:
    /// No key takes the slot out.
    void set(std::uint32_t slot, std::optional<std::uint32_t> key) {
        if (slot < entries_.size() && entries_[slot].next != absent) unlink(slot);
        if (!key) return;
        if (slot >= entries_.size()) entries_.resize(slot + 1);
        entries_[slot].key = *key;
        link(slot);
        if (++count_ <= firsts_.size()) return;
        firsts_.assign(4 * firsts_.size(), none);
        for (std::uint32_t other = 0; other < entries_.size(); ++other)
            if (entries_[other].next != absent) link(other);
    }

    /// The lowest slot under `key` that `matches`, or `none`.
    template <class Matches>
    std::uint32_t find(std::uint32_t key, const Matches& matches) const {
        std::uint32_t found = none;
        for (std::uint32_t slot = firsts_[key % firsts_.size()]; slot != none; slot = entries_[slot].next)
            if (slot < found && entries_[slot].key == key && matches(slot)) found = slot;
        return found;
    }

private:
    static constexpr std::uint32_t absent = none - 1;
    struct Entry {
        std::uint32_t key = 0, next = absent;
    };

    std::uint32_t& firstFor(std::uint32_t slot) { return firsts_[entries_[slot].key % firsts_.size()]; }
    void link(std::uint32_t slot) { entries_[slot].next = std::exchange(firstFor(slot), slot); }
    void unlink(std::uint32_t slot) {
        std::uint32_t* at = &firstFor(slot);
        while (*at != slot) at = &entries_[*at].next;
        *at = std::exchange(entries_[slot].next, absent);
        --count_;
    }

    std::vector<Entry> entries_;
    std::vector<std::uint32_t> firsts_ = std::vector<std::uint32_t>(61, none);
    std::size_t count_ = 0;
};

}  // namespace samestep::core
