#include "solver/src/broad_phase/tree.hpp"
#include "solver/src/kernels/kernels.hpp"

#include <gtest/gtest.h>
#include <samestep/random.hpp>

#include <map>

namespace samestep::solver {
namespace {

std::vector<const Kernels<Fixed>*> everyTarget() {
    std::vector<const Kernels<Fixed>*> targets = simdKernels<Fixed>();
    targets.push_back(&plainKernels<Fixed>());
    return targets;
}

/// Mostly small and close together, so that many just touch; now and then as wide as the world.
IntBox randomBox(Random& random) {
    IntBox box;
    for (int axis = 0; axis < 3; ++axis) {
        box.lower[axis] = random.below(40) == 0 ? -IntBox::edge : random.between(-30, 30);
        box.upper[axis] = random.below(40) == 0 ? IntBox::edge : box.lower[axis] + random.between(0, 12);
    }
    return box;
}

bool meet(const IntBox& a, const IntBox& b) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::max(a.lower[axis], b.lower[axis]) > std::min(a.upper[axis], b.upper[axis])) return false;
    }
    return true;
}

int depthOf(const Tree& tree) {
    int depth = 1;
    for (std::uint32_t at = tree.root(); !tree.node(at).isLeaf; at = tree.node(at).children[0]) ++depth;
    return depth;
}

TEST(Tree, FindsWhatLookingAtEveryBoxFindsAsItFillsAndEmpties) {
    for (const Kernels<Fixed>* target : everyTarget()) {
        Tree tree;
        std::map<std::uint32_t, IntBox> boxes;
        Random random{1};
        for (int round = 0; round < 6000; ++round) {
            const bool emptying = round / 1500 % 2 == 1;
            const auto item = static_cast<std::uint32_t>(emptying ? round % 500 : random.below(500));
            const auto known = boxes.find(item);
            if (known == boxes.end()) {
                if (!emptying) tree.insert(item, boxes[item] = randomBox(random), target->tree);
            } else if (emptying || random.below(4) == 0) {
                tree.remove(item);
                boxes.erase(known);
            } else {
                known->second = random.below(2) == 0 ? randomBox(random) : grown(known->second, 1);
                tree.move(item, known->second, target->tree);
            }
            if (round % 5 != 0) continue;

            const IntBox probe = randomBox(random);
            std::vector<std::uint32_t> found, expected;
            tree.collect(probe, found, target->tree);
            std::sort(found.begin(), found.end());
            for (const auto& [other, box] : boxes) {
                if (meet(box, probe)) expected.push_back(other);
            }
            ASSERT_EQ(found, expected) << target->name << ", round " << round;
        }
        EXPECT_EQ(depthOf(tree), 1);
    }
}

TEST(Tree, StaysShallowWhenBoxesComeInARowOrAreAllTheSame) {
    for (const std::int32_t stride : {0, 10}) {
        Tree tree;
        for (std::int32_t i = 0; i < 6561; ++i)
            tree.insert(static_cast<std::uint32_t>(i), {{i * stride, 0, 0}, {i * stride + 8, 8, 8}},
                        everyTarget()[0]->tree);
        // 3 to the 8th items, and three children to a node at least.
        EXPECT_LE(depthOf(tree), 8);
    }
}

int visitsFor(const Tree& tree, std::uint32_t index, const IntBox& box) {
    const TreeNode& node = tree.node(index);
    int visits = 1;
    for (int child = 0; child < node.count && !node.isLeaf; ++child) {
        if (meet(node.box(child), box)) visits += visitsFor(tree, node.children[child], box);
    }
    return visits;
}

/// In a perfect tree, a box that meets no other is found by one node on each level.
double visitsPerLevel(const Tree& tree, const std::vector<IntBox>& boxes) {
    double visits = 0;
    for (const IntBox& box : boxes) visits += visitsFor(tree, tree.root(), box);
    return visits / static_cast<double>(boxes.size()) / depthOf(tree);
}

IntBox cubeAt(std::int32_t x, std::int32_t y, std::int32_t z) { return {{x, y, z}, {x + 1000, y + 1000, z + 1000}}; }

TEST(Tree, NodesKeepApartWhenAWideBlockIsFilledInRandomOrder) {
    Tree tree;
    std::vector<IntBox> boxes;
    Random random{2};
    const auto near = [&](std::int32_t cell) { return cell * 1800 + random.between(-100, 100); };
    for (std::int32_t i = 0; i < 50 * 50 * 8; ++i) {
        const std::int32_t x = near(i % 50), y = near(i / 2500), z = near(i / 50 % 50);
        boxes.push_back(cubeAt(x, y, z));
        std::swap(boxes.back(), boxes[random.below(boxes.size())]);
    }
    const TreeKernels& kernels = everyTarget()[0]->tree;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) tree.insert(i, boxes[i], kernels);
    EXPECT_LT(visitsPerLevel(tree, boxes), 2);
}

TEST(Tree, NodesKeepApartWhenClumpsFlyThroughEachOther) {
    constexpr std::uint32_t clumps = 300, size = 3;
    const TreeKernels& kernels = everyTarget()[0]->tree;
    Tree tree;
    std::vector<IntBox> boxes(std::size_t{clumps} * size);
    for (std::int32_t tick = 0; tick < 200; ++tick) {
        Random random{3};
        const auto along = [&] {
            const std::int32_t start = random.between(-50'000, 50'000);
            return start + tick * random.between(-400, 400);
        };
        for (std::uint32_t item = 0; item < boxes.size(); item += size) {
            const std::int32_t x = along(), y = along(), z = along();
            for (std::uint32_t i = item; i < item + size; ++i) {
                boxes[i] = cubeAt(x + static_cast<std::int32_t>(i - item) * 800, y, z);
                tick == 0 ? tree.insert(i, boxes[i], kernels) : tree.move(i, boxes[i], kernels);
            }
        }
    }
    EXPECT_LT(visitsPerLevel(tree, boxes), 2);
}

}  // namespace
}  // namespace samestep::solver
