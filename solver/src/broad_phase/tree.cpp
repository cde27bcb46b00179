#include "solver/src/broad_phase/tree.hpp"

namespace samestep::solver {
namespace {

/// Fewer children than this would make for a deep tree.
constexpr int leastAfterSplit = 3;
/// What moves along with its neighbours may stay in their leaf, which is quicker than finding one. But not for ever:
/// two clumps that share a leaf may part.
constexpr int mostStays = 3;

std::int64_t girth(const IntBox& box) {
    std::int64_t sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum += std::int64_t{box.upper[axis]} - box.lower[axis];
    return sum;
}

}  // namespace

Tree::Tree() : root_(makeNode(true)) {}

std::uint32_t Tree::makeNode(bool isLeaf) {
    if (freeNodes_.empty()) {
        freeNodes_.push_back(static_cast<std::uint32_t>(nodes_.size()));
        nodes_.emplace_back();
        nodePlaces_.emplace_back();
    }
    const std::uint32_t index = freeNodes_.back();
    freeNodes_.pop_back();
    nodes_[index].count = 0;
    nodes_[index].isLeaf = isLeaf;
    nodePlaces_[index] = {};
    for (int child = 0; child < TreeNode::capacity; ++child) setBox({index, child}, {});
    return index;
}

IntBox Tree::boxOf(std::uint32_t node) const {
    IntBox box;
    for (int child = 0; child < TreeNode::capacity; ++child) box = merged(box, nodes_[node].box(child));
    return box;
}

void Tree::setBox(Place place, const IntBox& box) {
    for (int axis = 0; axis < 3; ++axis) {
        nodes_[place.node].lower[axis][place.child] = box.lower[axis];
        nodes_[place.node].upper[axis][place.child] = box.upper[axis];
    }
}

void Tree::put(Place place, const Entry& entry) {
    setBox(place, entry.box);
    nodes_[place.node].children[place.child] = entry.child;
    (nodes_[place.node].isLeaf ? itemPlaces_ : nodePlaces_)[entry.child] = place;
}

void Tree::append(std::uint32_t node, const Entry& entry) {
    if (nodes_[node].count == TreeNode::capacity) return split(node, entry);
    put({node, nodes_[node].count++}, entry);
}

// Cuts along the axis, and at the place, that leave the two halves smallest.
void Tree::split(std::uint32_t node, const Entry& extra) {
    constexpr int size = TreeNode::capacity + 1;
    std::array<Entry, size> entries, best;
    for (int child = 0; child < TreeNode::capacity; ++child) {
        entries[child] = {nodes_[node].box(child), nodes_[node].children[child]};
        setBox({node, child}, {});
    }
    entries.back() = extra;
    std::int64_t leastCost = INT64_MAX;
    int cut = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const auto middle = [axis](const Entry& e) { return std::int64_t{e.box.lower[axis]} + e.box.upper[axis]; };
        std::sort(entries.begin(), entries.end(),
                  [&](const Entry& a, const Entry& b) { return middle(a) < middle(b); });
        std::array<IntBox, size + 1> from;
        for (int i = size - 1; i >= 0; --i) from[i] = merged(from[i + 1], entries[i].box);
        IntBox before;
        for (int i = 1; i <= size - leastAfterSplit; ++i) {
            before = merged(before, entries[i - 1].box);
            const std::int64_t cost = girth(before) * i + girth(from[i]) * (size - i);
            if (i < leastAfterSplit || cost >= leastCost) continue;
            leastCost = cost;
            cut = i;
            best = entries;
        }
    }

    const std::uint32_t sibling = makeNode(nodes_[node].isLeaf);
    nodes_[node].count = 0;
    for (int i = 0; i < size; ++i) append(i < cut ? node : sibling, best[i]);
    if (node == root_) {
        root_ = makeNode(false);
        append(root_, {{}, node});
    }
    setBox(nodePlaces_[node], boxOf(node));
    append(nodePlaces_[node].node, {boxOf(sibling), sibling});
}

void Tree::insert(std::uint32_t item, const IntBox& box, const TreeKernels& kernels) {
    if (item >= itemPlaces_.size()) itemPlaces_.resize(item + 1);
    std::uint32_t node = root_;
    while (!nodes_[node].isLeaf) {
        const int child = kernels.chooseChild(nodes_[node], box);
        setBox({node, child}, merged(nodes_[node].box(child), box));
        node = nodes_[node].children[child];
    }
    append(node, {box, item});
}

void Tree::erase(Place place) {
    TreeNode& node = nodes_[place.node];
    const int last = --node.count;
    if (place.child != last) put(place, {node.box(last), node.children[last]});
    setBox({place.node, last}, {});
    if (node.count == 0 && place.node != root_) {
        freeNodes_.push_back(place.node);
        return erase(nodePlaces_[place.node]);
    }
    refit(place.node);
}

void Tree::refit(std::uint32_t node) {
    for (std::uint32_t at = node; at != root_; at = nodePlaces_[at].node) {
        const IntBox box = boxOf(at);
        if (box == nodes_[nodePlaces_[at].node].box(nodePlaces_[at].child)) break;
        setBox(nodePlaces_[at], box);
    }
}

void Tree::remove(std::uint32_t item) {
    erase(itemPlaces_[item]);
    while (!nodes_[root_].isLeaf && nodes_[root_].count == 1) {
        freeNodes_.push_back(root_);
        root_ = nodes_[root_].children[0];
        nodePlaces_[root_] = {};
    }
}

std::uint32_t Tree::districtOf(std::uint32_t item) const {
    std::uint32_t node = itemPlaces_[item].node;
    for (int level = 0; level < 2 && node != root_; ++level) node = nodePlaces_[node].node;
    return node;
}

void Tree::move(std::uint32_t item, const IntBox& box, const TreeKernels& kernels) {
    const Place place = itemPlaces_[item], leaf = nodePlaces_[place.node];
    if (place.node == root_ || contains(nodes_[leaf.node].box(leaf.child), box)) return setBox(place, box);
    setBox(place, {});
    if (itemPlaces_[item].stays++ < mostStays && overlap(boxOf(place.node), box)) {
        setBox(place, box);
        return refit(place.node);
    }
    remove(item);
    insert(item, box, kernels);
}

}  // namespace samestep::solver
