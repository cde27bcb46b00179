#include "solver/src/shapes/triangle_tree.hpp"

#include <numeric>

namespace samestep::solver {
namespace {

constexpr std::uint32_t leafSize = 2;

void include(GridBox& box, const GridBox& other) {
    for (std::size_t i = 0; i < 3; ++i) {
        box.lower[i] = std::min(box.lower[i], other.lower[i]);
        box.upper[i] = std::max(box.upper[i], other.upper[i]);
    }
}

GridBox centerOf(const GridBox& box) {
    GridPoint center{};
    for (std::size_t i = 0; i < 3; ++i) center[i] = (box.lower[i] + box.upper[i]) / 2;
    return {center, center};
}

/// Splits across the middle of the longest side of the centres' bounds, and returns the size of the first part.
std::uint32_t split(std::span<std::uint32_t> items, std::span<const GridBox> boxes) {
    GridBox centers = centerOf(boxes[items[0]]);
    for (const std::uint32_t item : items) include(centers, centerOf(boxes[item]));
    const auto side = [&](std::size_t i) { return centers.upper[i] - centers.lower[i]; };
    const std::size_t axis = side(0) >= side(1) && side(0) >= side(2) ? 0 : side(1) >= side(2) ? 1 : 2;
    if (side(axis) == 0) {
        std::sort(items.begin(), items.end());
        return static_cast<std::uint32_t>(items.size() / 2);
    }
    const std::int32_t middle = centers.lower[axis] + side(axis) / 2;
    const auto isLow = [&](std::uint32_t item) { return centerOf(boxes[item]).lower[axis] <= middle; };
    return static_cast<std::uint32_t>(std::partition(items.begin(), items.end(), isLow) - items.begin());
}

}  // namespace

// Standard libraries order a partition's parts differently, but agree on their members, so only leaves need sorting.
std::vector<std::uint32_t> TriangleTree::build(std::span<const GridBox> boxes) {
    std::vector<std::uint32_t> order(boxes.size());
    std::iota(order.begin(), order.end(), 0);
    nodes_ = {{{}, 0, static_cast<std::uint32_t>(boxes.size())}};
    for (std::vector<std::uint32_t> pending{0}; !pending.empty();) {
        Node& node = nodes_[pending.back()];
        pending.pop_back();
        const std::uint32_t first = node.first, count = node.count,
                            children = static_cast<std::uint32_t>(nodes_.size());
        const std::span<std::uint32_t> items = std::span(order).subspan(first, count);
        if (count <= leafSize) {
            std::sort(items.begin(), items.end());
            node.box = boxes[items[0]];
            for (const std::uint32_t item : items) include(node.box, boxes[item]);
            continue;
        }
        const std::uint32_t low = split(items, boxes);
        node = {{}, children, 0};
        nodes_.insert(nodes_.end(), {{{}, first, low}, {{}, first + low, count - low}});
        pending.insert(pending.end(), {children + 1, children});
    }
    nodes_.shrink_to_fit();
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
        if (node->count != 0) continue;
        node->box = nodes_[node->first].box;
        include(node->box, nodes_[node->first + 1].box);
    }
    return order;
}

}  // namespace samestep::solver
