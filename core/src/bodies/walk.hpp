// Finding the colliders in a box or along a line. The order of the visits depends on the trees' history, so no result
// may follow from it: break ties by `Proxy::serial`.
#pragma once

#include "core/src/bodies/broad_phase.hpp"

#include <cmath>

namespace samestep::core {

/// Calls `visit(item)` for the items whose boxes in the tree overlap `box`.
template <class Visit>
void forEachItemIn(const solver::Tree& tree, const IntBox& box, const Visit& visit) {
    std::array<std::uint32_t, std::size_t{solver::Tree::maxDepth} * solver::TreeNode::capacity> pending;
    std::size_t size = 0;
    for (pending[size++] = tree.root(); size > 0;) {
        const solver::TreeNode& node = tree.node(pending[--size]);
        for (int child = 0; child < node.count; ++child) {
            if (!overlap(node.box(child), box)) continue;
            if (node.isLeaf)
                visit(node.children[child]);
            else
                pending[size++] = node.children[child];
        }
    }
}

/// Calls `visit(collider)` for exactly those of one of the broad phase's trees whose tight boxes overlap `box`.
template <class Visit>
void forEachColliderIn(const BroadPhase& proxies, const solver::Tree& tree, const IntBox& box, const Visit& visit) {
    forEachItemIn(tree, box, [&](std::uint32_t collider) {
        if (overlap(proxies[collider].tight, box)) visit(collider);
    });
}

template <class Visit>
void forEachColliderIn(const BroadPhase& proxies, const IntBox& box, const Visit& visit) {
    forEachColliderIn(proxies, proxies.staticTree(), box, visit);
    forEachColliderIn(proxies, proxies.movableTree(), box, visit);
}

/// A box that moves along a line. It only picks what is worth an exact test, and the trees' boxes are a centimetre too
/// large, so it may use `double` on both number paths.
class BoxSweep {
public:
    template <Number R>
    BoxSweep(const solver::Bounds<R>& start, const Vec3<R>& direction) {
        constexpr double stepsPerMetre = 1 << solver::gridBits, slowest = 1e-12;
        for (int axis = 0; axis < 3; ++axis) {
            const double speed = direction[axis].toDouble();
            lower_[axis] = start.lower[axis].toDouble() * stepsPerMetre;
            upper_[axis] = start.upper[axis].toDouble() * stepsPerMetre;
            pace_[axis] = 1 / (stepsPerMetre * (std::fabs(speed) < slowest ? slowest : speed));
        }
    }

    /// Calls `visit(collider)`, roughly from near to far, for those that may be met within `reach` metres, which
    /// `visit` may shorten.
    template <class Visit>
    void walk(const BroadPhase& proxies, const double& reach, const Visit& visit) const {
        walk(proxies.staticTree(), reach, visit);
        walk(proxies.movableTree(), reach, visit);
    }

private:
    struct Pending {
        double entry;
        std::uint32_t index;
        bool isItem;
    };
    using Row = std::array<double, solver::TreeNode::capacity>;

    void clip(const solver::TreeNode& node, Row& enter, Row& leave) const {
        for (int axis = 0; axis < 3; ++axis) {
            const bool forward = pace_[axis] > 0;
            const solver::TreeNode::Row& first = forward ? node.lower[axis] : node.upper[axis];
            const solver::TreeNode::Row& last = forward ? node.upper[axis] : node.lower[axis];
            const double front = forward ? upper_[axis] : lower_[axis], back = forward ? lower_[axis] : upper_[axis];
            for (std::size_t child = 0; child < enter.size(); ++child) {
                enter[child] = std::max(enter[child], (first[child] - front) * pace_[axis]);
                leave[child] = std::min(leave[child], (last[child] - back) * pace_[axis]);
            }
        }
    }

    template <class Visit>
    void walk(const solver::Tree& tree, const double& reach, const Visit& visit) const {
        std::array<Pending, std::size_t{solver::Tree::maxDepth} * solver::TreeNode::capacity> pending;
        std::size_t size = 0;
        for (pending[size++] = {0, tree.root(), false}; size > 0;) {
            const Pending next = pending[--size];
            if (next.entry > reach) continue;
            if (next.isItem) {
                visit(next.index);
                continue;
            }
            const solver::TreeNode& node = tree.node(next.index);
            Row enter{}, leave;
            leave.fill(reach);
            clip(node, enter, leave);
            const std::size_t base = size;
            for (int child = 0; child < node.count; ++child) {
                if (enter[child] > leave[child]) continue;
                std::size_t place = size++;
                for (; place > base && pending[place - 1].entry < enter[child]; --place)
                    pending[place] = pending[place - 1];
                pending[place] = {enter[child], node.children[child], node.isLeaf};
            }
        }
    }

    /// In steps of the grid, and in metres of travel for each step.
    std::array<double, 3> lower_{}, upper_{}, pace_{};
};

}  // namespace samestep::core
