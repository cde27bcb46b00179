#pragma once

#include "core/src/caches/links.hpp"

#include <optional>

namespace samestep::core {

/// Finds slots by the hash of their names. Once it has grown it allocates nothing, so neither does a restore.
class NameIndex {
public:
    /// No key takes the slot out.
    void set(std::uint32_t slot, std::optional<std::uint32_t> key) {
        if (slot >= keys_.size() && !key) return;
        if (slot >= keys_.size()) keys_.resize(slot + 1);
        count_ += (key ? 1 : 0) - (keys_[slot] ? 1 : 0);
        keys_[slot] = key;
        link(slot);
        if (count_ <= static_cast<std::int64_t>(buckets_)) return;
        buckets_ *= 4;
        for (std::uint32_t other = 0; other < keys_.size(); ++other) link(other);
    }

    /// The lowest slot under `key` that `matches`, or `none`.
    template <class Matches>
    std::uint32_t find(std::uint32_t key, const Matches& matches) const {
        std::uint32_t found = none;
        chains_.forEach(key % buckets_, [&](std::uint32_t slot) {
            if (slot < found && keys_[slot] == key && matches(slot)) found = slot;
        });
        return found;
    }

private:
    void link(std::uint32_t slot) {
        const std::optional<std::uint32_t> key = keys_[slot];
        chains_.set(slot, {key ? *key % buckets_ : none, none});
    }

    std::vector<std::optional<std::uint32_t>> keys_;
    Links chains_;
    std::uint32_t buckets_ = 61;
    std::int64_t count_ = 0;
};

}  // namespace samestep::core
