// The cooked shapes that a world's colliders use, by the hash of their content.
#pragma once

#include "solver/src/shapes/geometry.hpp"
#include "support/assert.hpp"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace samestep::core {

template <Number R>
class ShapeRegistry {
public:
    /// Returns its key. It is forgotten at the next `prune` unless something has retained it.
    std::uint64_t add(const CookedShape<R>& shape) {
        const std::uint64_t key = solver::keyOf(*shape.data());
        if (entries_.try_emplace(key, Entry{shape}).second) toPrune_.push_back(key);
        return key;
    }
    const CookedShape<R>* find(std::uint64_t key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? nullptr : &found->second.shape;
    }
    /// A mesh or heightfield collides as its hull on a dynamic body. Throws `Error` if it has none.
    solver::Geometry<R> geometry(std::uint64_t key, bool dynamic) {
        Entry& entry = entries_.at(key);
        const solver::Geometry<R> own = solver::toGeometry<R>(entry.shape);
        if (!dynamic || own.kind == solver::ShapeKind::Hull) return own;
        if (!entry.hull) entry.hull = solver::hullOf(*own.cooked);
        return solver::toGeometry<R>(*entry.hull);
    }

    void retain(std::uint64_t key) {
        if (entries_.at(key).users++ == 0) toPrune_.push_back(key);
    }
    void release(std::uint64_t key) {
        SAMESTEP_ASSERT(entries_.at(key).users > 0);
        if (--entries_.at(key).users == 0) toPrune_.push_back(key);
    }
    void prune() {
        for (const std::uint64_t key : toPrune_) {
            const auto found = entries_.find(key);
            if (found == entries_.end()) continue;
            const Entry& entry = found->second;
            if (entry.inLastPin != (entry.users > 0)) lastPin_.reset();
            if (entry.users == 0 && entry.pins == 0) entries_.erase(found);
        }
        toPrune_.clear();
    }

    /// The shapes now in use stay here while the result lives, so a restore finds them ready. Snapshots share one
    /// for as long as the set stays the same.
    std::shared_ptr<const std::vector<std::uint64_t>> pin() {
        prune();
        if (lastPin_ != nullptr) return lastPin_;
        for (const std::shared_ptr<Pin>& pin : pins_) {
            if (pin.use_count() > 1) continue;
            for (const std::uint64_t key : *pin) {
                if (--entries_.at(key).pins == 0) toPrune_.push_back(key);
            }
            pin->clear();
            if (lastPin_ == nullptr) lastPin_ = pin;
        }
        if (lastPin_ == nullptr) lastPin_ = pins_.emplace_back(std::make_shared<Pin>());
        for (auto& [key, entry] : entries_) {
            entry.inLastPin = entry.users > 0;
            if (!entry.inLastPin) continue;
            ++entry.pins;
            lastPin_->push_back(key);
        }
        return lastPin_;
    }

private:
    struct Entry {
        CookedShape<R> shape;
        std::optional<CookedShape<R>> hull;
        std::uint32_t users = 0, pins = 0;
        bool inLastPin = false;
    };
    using Pin = std::vector<std::uint64_t>;

    std::map<std::uint64_t, Entry> entries_;
    std::vector<std::uint64_t> toPrune_;
    /// One that nobody else holds is used again.
    std::vector<std::shared_ptr<Pin>> pins_;
    /// Null once the set in use has changed.
    std::shared_ptr<Pin> lastPin_;
};

}  // namespace samestep::core
