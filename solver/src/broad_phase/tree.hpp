// A balanced tree of boxes with eight children to a node, tested at once in lanes: Guttman's R-tree.
// A change costs one walk from leaf to root, and nothing is ever rebuilt.
#pragma once

#include "solver/src/broad_phase/int_box.hpp"

#include <vector>

namespace samestep::solver {

inline constexpr std::uint32_t none = 0xffffffff;

struct alignas(32) TreeNode {
    static constexpr int capacity = 8;
    using Row = std::array<std::int32_t, capacity>;

    /// By axis, then child. Unused children have empty boxes.
    std::array<Row, 3> lower, upper;
    /// Items in a leaf, nodes elsewhere.
    std::array<std::uint32_t, capacity> children;
    int count = 0;
    bool isLeaf = true;

    IntBox box(int child) const {
        return {{lower[0][child], lower[1][child], lower[2][child]},
                {upper[0][child], upper[1][child], upper[2][child]}};
    }
};

/// The routines that have a version for each instruction set.
struct TreeKernels {
    /// Appends the items whose boxes overlap `box`. It may stop once there are more than `enough`.
    void (*collect)(const TreeNode* nodes, std::uint32_t root, const IntBox& box, std::vector<std::uint32_t>& items,
                    std::size_t enough);
    /// The child whose box would grow least by taking in `box`.
    int (*chooseChild)(const TreeNode& node, const IntBox& box);
};

class Tree {
public:
    /// No path from the root is longer: each further level takes three times the insertions.
    static constexpr int maxDepth = 40;

    Tree();

    /// Nodes are about half full.
    void reserve(std::uint32_t items) { nodes_.reserve(items / 3); }
    /// Items are small numbers, such as slots.
    void insert(std::uint32_t item, const IntBox& box, const TreeKernels& kernels);
    void move(std::uint32_t item, const IntBox& box, const TreeKernels& kernels);
    void remove(std::uint32_t item);

    /// Appends to `items`, in no particular order. It may stop once there are more than `enough`.
    void collect(const IntBox& box, std::vector<std::uint32_t>& items, const TreeKernels& kernels,
                 std::size_t enough = SIZE_MAX) const {
        kernels.collect(nodes_.data(), root_, box, items, enough);
    }
    /// Calls `visit(item)` for the items whose boxes overlap `box`, for as long as it returns true.
    template <class Visit>
    void visitWhile(const IntBox& box, const Visit& visit) const {
        std::array<std::uint32_t, std::size_t{maxDepth} * TreeNode::capacity> pending;
        std::size_t size = 0;
        for (pending[size++] = root_; size > 0;) {
            const TreeNode& node = nodes_[pending[--size]];
            for (int child = 0; child < node.count; ++child) {
                if (!overlap(node.box(child), box)) continue;
                if (!node.isLeaf)
                    pending[size++] = node.children[child];
                else if (!visit(node.children[child]))
                    return;
            }
        }
    }
    /// A number that an item shares with about a hundred that are near it.
    std::uint32_t districtOf(std::uint32_t item) const;
    std::uint32_t root() const { return root_; }
    const TreeNode& node(std::uint32_t index) const { return nodes_[index]; }

private:
    struct Place {
        std::uint32_t node = none;
        std::uint16_t child = 0;
        /// How often an item has outgrown this leaf and kept its place.
        std::uint16_t stays = 0;

        Place() = default;
        Place(std::uint32_t parent, int index) : node(parent), child(static_cast<std::uint16_t>(index)) {}
    };
    struct Entry {
        IntBox box;
        std::uint32_t child;
    };

    std::uint32_t makeNode(bool isLeaf);
    IntBox boxOf(std::uint32_t node) const;
    void setBox(Place place, const IntBox& box);
    void put(Place place, const Entry& entry);
    void append(std::uint32_t node, const Entry& entry);
    void split(std::uint32_t node, const Entry& extra);
    void erase(Place place);
    /// Brings the boxes above a node up to date.
    void refit(std::uint32_t node);

    std::vector<TreeNode> nodes_;
    std::vector<Place> nodePlaces_, itemPlaces_;
    std::vector<std::uint32_t> freeNodes_;
    std::uint32_t root_;
};

}  // namespace samestep::solver
