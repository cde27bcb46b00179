#include "core/src/store/page_store.hpp"

#include "support/assert.hpp"
#include "support/prefetch.hpp"

namespace samestep::core {

void PageStore::release(TrieNode* node, int height) {
    SAMESTEP_ASSERT(node == nullptr || node->references > 0);
    if (node == nullptr || --node->references > 0) return;
    if (height == 0) {
        auto* leaf = static_cast<TrieLeaf*>(node);
        if (leaf->copy != nullptr) copies_.giveBack(leaf->copy);
        leaves_.giveBack(leaf);
        return;
    }
    auto* branch = static_cast<TrieBranch*>(node);
    for (TrieNode* child : branch->children) {
        if (child != nullptr) release(child, height - 1);
    }
    branches_.giveBack(branch);
}

PageCopy* PageStore::takeCopy() {
    PageCopy* copy = copies_.take();
    // A step works for a while between two copies, which is time enough to fetch the next one's memory.
    if (copies_.next() != nullptr) prefetch(copies_.next());
    return copy;
}

TrieLeaf* PageStore::replaceLeaf(TrieNode*& root, std::uint32_t page) {
    TrieNode** link = &root;
    for (int height = TrieBranch::height; height > 0; --height) {
        auto* branch = static_cast<TrieBranch*>(*link);
        if (branch == nullptr || branch->references > 1) {
            TrieBranch* own = branches_.take();
            *own = branch != nullptr ? *branch : TrieBranch{};
            own->references = 1;
            for (TrieNode* child : own->children) retain(child);
            release(branch, height);
            *link = branch = own;
        }
        link = &branch->children[page >> (TrieBranch::bits * (height - 1)) & (TrieBranch::fanOut - 1)];
    }
    release(*link, 0);
    TrieLeaf* leaf = leaves_.take();
    *leaf = {{1}, nullptr};
    *link = leaf;
    return leaf;
}

}  // namespace samestep::core
