// Looking into a world for the sake of drawing it.
#pragma once

#include "core/src/host.hpp"

namespace samestep::frames {

template <Number R>
Vec3<Float> toFloat(const Vec3<R>& v) {
    return {v.x.toDouble(), v.y.toDouble(), v.z.toDouble()};
}
template <Number R>
Quat<Float> toFloat(const Quat<R>& q) {
    return {q.x.toDouble(), q.y.toDouble(), q.z.toDouble(), q.w.toDouble()};
}
template <Number R>
Transform<Float> toFloat(const Transform<R>& pose) {
    return {toFloat(pose.position), toFloat(pose.rotation)};
}

/// Finds what has changed in a table, whether by a step, a command or a restore, by the hashes of its pages.
class PageWatch {
public:
    /// Calls `visit(row)` for at least the rows that have changed, come or gone. The world must have been hashed.
    template <class Visit>
    void forEachChange(const core::TableBase& table, const Visit& visit) {
        const std::span<const std::uint64_t> now = table.pageHashes();
        const std::uint32_t rows = table.recordsPerPage(), end = std::max(size_, table.size());
        seen_.resize(now.size());
        for (std::uint32_t page = 0; page < now.size(); ++page) {
            const std::uint32_t last = (page + 1) * rows;
            const bool resized = size_ != table.size() && last > std::min(size_, table.size());
            if (std::exchange(seen_[page], now[page]) == now[page] && !resized) continue;
            for (std::uint32_t row = page * rows; row < std::min(last, end); ++row) visit(row);
        }
        size_ = table.size();
    }

private:
    std::vector<std::uint64_t> seen_;
    std::uint32_t size_ = 0;
};

/// Calls `visit(body, point, normal)` for each contact point of the bodies that are awake. The body is the slot of a
/// dynamic one, and the normal points into it.
template <Number R, class Visit>
void forEachContactPoint(const core::Simulation<R>& sim, const Visit& visit) {
    const core::State<R>& state = sim.state;
    for (std::uint32_t pair = 0; pair < state.pairs.size(); ++pair) {
        if (state.pairs[pair].a == core::none) continue;
        const std::uint32_t body = state.colliders[state.pairs[pair].a].body;
        if ((state.kinetics[body].flags & core::Awake) == 0) continue;
        for (std::uint32_t slot = state.contacts[pair].firstManifold; slot != core::none;
             slot = state.manifolds[slot].next) {
            const solver::Manifold<R>& manifold = state.manifolds[slot];
            for (int i = 0; i < manifold.count; ++i) {
                const Vec3<R> arm =
                    timesPowerOfTwo(fromWords(manifold.points[i].armA, 24), state.dynamics[body].lengthExponent);
                visit(body, toFloat(state.kinetics[body].position + arm), -toFloat(fromWords(manifold.normal, 30)));
            }
        }
    }
}

}  // namespace samestep::frames
