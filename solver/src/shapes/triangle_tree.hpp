// A bounding volume hierarchy over the triangles of a mesh.
#pragma once

#include "solver/src/shapes/geometry.hpp"
#include "solver/src/shapes/grid.hpp"

#include <algorithm>
#include <vector>

namespace samestep::solver {

struct GridBox {
    /// Steps of 15 micrometres, which span 32 km each way.
    static constexpr int bits = 16;

    GridPoint lower, upper;

    /// Contains as much of `bounds` as a mesh can reach.
    template <Number R>
    static GridBox around(const Bounds<R>& bounds) {
        const auto steps = [](R value) {
            return static_cast<std::int32_t>(toSteps(clamp(value, -16000, 16000), bits));
        };
        return {{steps(bounds.lower.x), steps(bounds.lower.y), steps(bounds.lower.z)},
                {steps(bounds.upper.x) + 1, steps(bounds.upper.y) + 1, steps(bounds.upper.z) + 1}};
    }

    /// One branch: a difference is negative wherever the two are apart.
    bool meets(const GridBox& other) const {
        return ((upper[0] - other.lower[0]) | (upper[1] - other.lower[1]) | (upper[2] - other.lower[2]) |
                (other.upper[0] - lower[0]) | (other.upper[1] - lower[1]) | (other.upper[2] - lower[2])) >= 0;
    }
};

class TriangleTree {
public:
    struct Node {
        GridBox box;
        /// A leaf holds `count` triangles from `first`. With a count of zero, `first` and the next node are children.
        std::uint32_t first, count;
    };
    /// A split halves one of three sides of 31 bits, or else a count of 22 bits.
    static constexpr int maxDepth = 128;

    /// Builds the tree over at least one box, and returns the order into which their triangles must be put.
    std::vector<std::uint32_t> build(std::span<const GridBox> boxes);

    const Node& operator[](std::uint32_t index) const { return nodes_[index]; }

    /// The deepest node that has below it every triangle that may meet `box`.
    std::uint32_t deepestFor(const GridBox& box) const {
        std::uint32_t index = 0;
        while (nodes_[index].count == 0) {
            const std::uint32_t first = nodes_[index].first;
            const bool meetsSecond = nodes_[first + 1].box.meets(box);
            if (nodes_[first].box.meets(box) == meetsSecond) break;
            index = first + (meetsSecond ? 1 : 0);
        }
        return index;
    }

    /// Calls `visit(triangle)` for all that may meet `box`, in rising order, until it returns true. Says if it did.
    template <class Visit>
    bool any(const GridBox& box, Visit visit) const {
        if (!nodes_[0].box.meets(box)) return false;
        std::array<std::uint32_t, maxDepth> pending;
        std::size_t size = 0;
        for (pending[size++] = 0; size > 0;) {
            const Node& node = nodes_[pending[--size]];
            for (std::uint32_t i = 0; i < node.count; ++i) {
                if (visit(node.first + i)) return true;
            }
            if (node.count != 0) continue;
            for (const std::uint32_t child : {node.first + 1, node.first}) {
                pending[size] = child;
                size += nodes_[child].box.meets(box) ? 1 : 0;
            }
        }
        return false;
    }

private:
    std::vector<Node> nodes_;
};

}  // namespace samestep::solver
