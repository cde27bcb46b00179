// Saved versions of a table: persistent tries of pages, which share every branch that did not change.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace samestep::core {

inline constexpr std::size_t pageBytes = 1024;

struct alignas(64) PageCopy {
    std::array<std::byte, pageBytes> bytes;
};

struct TrieNode {
    std::uint32_t references;
};

/// One version of one page.
struct TrieLeaf : TrieNode {
    /// Null while the table itself still holds this version, so a page that never changes is never copied.
    PageCopy* copy;
};

struct TrieBranch : TrieNode {
    static constexpr int bits = 5, fanOut = 1 << bits;
    /// Of the root. Every leaf is this far down, so no cost depends on the size of the table.
    static constexpr int height = 5;

    std::array<TrieNode*, fanOut> children;
};

/// Hands out objects that keep their addresses, and allocates only when none has been given back.
template <class T>
class Recycler {
public:
    T* take() {
        if (free_.empty()) {
            if (free_.capacity() <= all_.size()) free_.reserve(2 * all_.size() + 1);
            return &all_.emplace_back();
        }
        T* item = free_.back();
        free_.pop_back();
        return item;
    }
    void giveBack(T* item) { free_.push_back(item); }
    /// What `take` will return, if that is a used one.
    const T* next() const { return free_.empty() ? nullptr : free_.back(); }

private:
    std::deque<T> all_;
    std::vector<T*> free_;
};

/// The memory of one world's tries. Its snapshots share it and may outlive the world.
class PageStore {
public:
    static void retain(TrieNode* node) {
        if (node != nullptr) ++node->references;
    }
    void release(TrieNode* node, int height = TrieBranch::height);

    /// Gives `page` a new leaf under `root`, copying the branches on the way that others share.
    TrieLeaf* replaceLeaf(TrieNode*& root, std::uint32_t page);
    PageCopy* takeCopy();

    /// Calls `visit(page, leaf)` for each page whose leaf in `to` is not its leaf in `from`. The leaf may be null.
    template <class Visit>
    static void forEachChange(TrieNode* from, TrieNode* to, const Visit& visit, int height = TrieBranch::height,
                              std::uint32_t prefix = 0) {
        if (height == 0) return visit(prefix, static_cast<TrieLeaf*>(to));
        for (std::uint32_t i = 0; i < TrieBranch::fanOut; ++i) {
            TrieNode* before = from != nullptr ? static_cast<TrieBranch*>(from)->children[i] : nullptr;
            TrieNode* after = to != nullptr ? static_cast<TrieBranch*>(to)->children[i] : nullptr;
            if (before != after) forEachChange(before, after, visit, height - 1, prefix << TrieBranch::bits | i);
        }
    }

private:
    Recycler<TrieBranch> branches_;
    Recycler<TrieLeaf> leaves_;
    Recycler<PageCopy> copies_;
};

}  // namespace samestep::core
