// The cooked shapes that a world's colliders use, by the hash of their content.
#pragma once

#include "solver/src/shapes/geometry.hpp"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace samestep::core {

template <Number R>
class ShapeRegistry {
public:
    using List = std::shared_ptr<const std::vector<CookedShape<R>>>;

    /// Returns its key. It is forgotten at the next `prune` unless something has retained it.
    std::uint64_t add(const CookedShape<R>& shape) {
        const std::uint64_t key = solver::keyOf(*shape.data());
        if (entries_.try_emplace(key, Entry{shape}).second) changed(key);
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

    void retain(std::uint64_t key) { ++entries_.at(key).users; }
    void release(std::uint64_t key) {
        if (--entries_.at(key).users == 0) doubtful_.push_back(key);
    }
    void prune() {
        for (const std::uint64_t key : doubtful_) {
            const auto found = entries_.find(key);
            if (found == entries_.end() || found->second.users > 0) continue;
            entries_.erase(found);
            list_.reset();
        }
        doubtful_.clear();
    }

    /// All of them. Snapshots hold this to keep them alive, and share it for as long as the set stays the same.
    const List& list() {
        if (list_ != nullptr) return list_;
        std::vector<CookedShape<R>> shapes;
        for (const auto& [key, entry] : entries_) shapes.push_back(entry.shape);
        return list_ = std::make_shared<const std::vector<CookedShape<R>>>(std::move(shapes));
    }
    void addAll(const List& shapes) {
        if (shapes == list_) return;
        for (const CookedShape<R>& shape : *shapes) add(shape);
    }

private:
    struct Entry {
        CookedShape<R> shape;
        std::optional<CookedShape<R>> hull;
        std::uint32_t users = 0;
    };

    void changed(std::uint64_t key) {
        doubtful_.push_back(key);
        list_.reset();
    }

    std::map<std::uint64_t, Entry> entries_;
    std::vector<std::uint64_t> doubtful_;
    List list_;
};

}  // namespace samestep::core
