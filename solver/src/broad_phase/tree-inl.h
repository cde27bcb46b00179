// The tree's inner loops, in lanes.
#if defined(SAMESTEP_TREE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SAMESTEP_TREE_INL_H
#undef SAMESTEP_TREE_INL_H
#else
#define SAMESTEP_TREE_INL_H
#endif

#include "solver/src/broad_phase/tree.hpp"

#include <hwy/highway.h>

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace samestep::solver::HWY_NAMESPACE {

template <class Ops>
void collectItems(const TreeNode* nodes, std::uint32_t root, const IntBox& box, std::vector<std::uint32_t>& items,
                  std::size_t enough) {
    typename Ops::Int lower[3], upper[3];
    for (int axis = 0; axis < 3; ++axis) {
        lower[axis] = Ops::set(box.lower[axis]);
        upper[axis] = Ops::set(box.upper[axis]);
    }
    std::uint32_t stack[Tree::maxDepth * TreeNode::capacity];
    stack[0] = root;
    for (int size = 1; size > 0 && items.size() <= enough;) {
        const TreeNode& node = nodes[stack[--size]];
        unsigned misses = 0;
        for (int first = 0; first < TreeNode::capacity; first += Ops::width) {
            auto apart = Ops::set(0);
            HWY_UNROLL(3)
            for (int axis = 0; axis < 3; ++axis) {
                apart = Ops::either(apart, Ops::less(upper[axis], Ops::load(&node.lower[axis][first])));
                apart = Ops::either(apart, Ops::less(Ops::load(&node.upper[axis][first]), lower[axis]));
            }
            misses |= Ops::bits(apart) << first;
        }
        for (unsigned hits = ~misses & 0xff; hits != 0; hits &= hits - 1) {
            const std::uint32_t child = node.children[std::countr_zero(hits)];
            if (node.isLeaf)
                items.push_back(child);
            else
                stack[size++] = child;
        }
    }
}

// Ties go to the smaller child, so that an item keeps out of the floor's box. Size must count for no more than that, or
// the upper nodes of a large tree grow into each other. Floats serve on both number paths, as the shape of the tree
// decides no result.
template <class Ops>
int chooseChild(const TreeNode& node, const IntBox& box) {
    float costs[TreeNode::capacity];
    for (int first = 0; first < TreeNode::capacity; first += Ops::width) {
        auto cost = Ops::set(0.0F);
        HWY_UNROLL(3)
        for (int axis = 0; axis < 3; ++axis) {
            const auto lower = Ops::load(&node.lower[axis][first]), upper = Ops::load(&node.upper[axis][first]);
            const auto size = Ops::toReal(upper) - Ops::toReal(lower);
            const auto newSize = Ops::toReal(Ops::max(upper, Ops::set(box.upper[axis]))) -
                                 Ops::toReal(Ops::min(lower, Ops::set(box.lower[axis])));
            cost = cost + (newSize - size * Ops::set(1 - 0x1p-8F));
        }
        Ops::store(cost, costs + first);
    }
    int best = 0;
    float least = costs[0];
    for (int child = 1; child < node.count; ++child) {
        best = costs[child] < least ? child : best;
        least = costs[child] < least ? costs[child] : least;
    }
    return best;
}

}  // namespace samestep::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
