// Finding the colliders in a box or along a line. The order of the visits depends on the trees' history, so no result
// may follow from it: break ties by `Proxy::serial`.
#pragma once

#include "core/src/bodies/broad_phase.hpp"

#include <cmath>
#include <optional>

namespace samestep::core {

/// Calls `visit(item)` for the items whose boxes in the tree overlap `box`.
template <class Visit>
void forEachItemIn(const solver::Tree& tree, const IntBox& box, const Visit& visit) {
    tree.visitWhile(box, [&](std::uint32_t item) {
        visit(item);
        return true;
    });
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
        const IntBox bounds = boundsWithin(reach);
        walk(proxies.staticTree(), bounds, reach, visit);
        walk(proxies.movableTree(), bounds, reach, visit);
    }

private:
    struct Pending {
        double entry;
        std::uint32_t index;
        bool isItem;
    };

    IntBox boundsWithin(double reach) const {
        const auto toStep = [](double steps) {
            return static_cast<std::int32_t>(std::clamp<double>(steps, -IntBox::edge, IntBox::edge));
        };
        IntBox bounds;
        for (int axis = 0; axis < 3; ++axis) {
            const double travel = reach / pace_[axis];
            bounds.lower[axis] = toStep(lower_[axis] + std::min(travel, 0.0)) - 1;
            bounds.upper[axis] = toStep(upper_[axis] + std::max(travel, 0.0)) + 1;
        }
        return bounds;
    }

    /// Nothing if `box` is not met within `reach`.
    std::optional<double> entryInto(const IntBox& box, double reach) const {
        double enter = 0, leave = reach;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = (box.lower[axis] - upper_[axis]) * pace_[axis];
            const double high = (box.upper[axis] - lower_[axis]) * pace_[axis];
            enter = std::max(enter, std::min(low, high));
            leave = std::min(leave, std::max(low, high));
        }
        return enter <= leave ? std::optional(enter) : std::nullopt;
    }

    template <class Visit>
    void walk(const solver::Tree& tree, const IntBox& bounds, const double& reach, const Visit& visit) const {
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
            const std::size_t base = size;
            for (int child = 0; child < node.count; ++child) {
                if (!overlap(node.box(child), bounds)) continue;
                const std::optional<double> entry = entryInto(node.box(child), reach);
                if (!entry) continue;
                std::size_t place = size++;
                for (; place > base && pending[place - 1].entry < *entry; --place) pending[place] = pending[place - 1];
                pending[place] = {*entry, node.children[child], node.isLeaf};
            }
        }
    }

    /// In steps of the grid, and in metres of travel for each step.
    std::array<double, 3> lower_{}, upper_{}, pace_{};
};

}  // namespace samestep::core
