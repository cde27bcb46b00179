// An array of records that is read directly and written through a barrier. The barrier notes the page, so hashing,
// saving and restoring cost what has changed and no more.
#pragma once

#include "core/src/store/layout.hpp"
#include "core/src/store/page_store.hpp"
#include "support/assert.hpp"

#include <bit>
#include <span>

namespace samestep::core {

class Store;

/// The order in which the differ looks at tables: what a user can see comes before what follows from it.
enum class Rank : std::uint8_t { Motion, Definition, Solver, Bookkeeping };

class TableBase {
public:
    struct Version {
        TrieNode* root = nullptr;
        std::uint32_t size = 0;
    };

    /// The name seeds the hash and is stored, so only a migration may change it.
    TableBase(const char* name, const Layout& layout, Store& store, Rank rank);
    TableBase(const TableBase&) = delete;
    TableBase& operator=(const TableBase&) = delete;

    const char* name() const { return name_; }
    Rank rank() const { return rank_; }
    const Layout& layout() const { return layout_; }
    std::uint32_t size() const { return size_; }
    const std::byte* record(std::uint32_t index) const { return data() + index * layout_.recordSize; }
    /// Makes the table `size` records of unknown content, all to be written through the result.
    std::byte* overwrite(std::uint32_t size);

    /// Sets memory aside, and touches none of it.
    void expect(std::uint32_t records) {
        storage_.reserve((std::size_t{records} * layout_.recordSize + pageSize_) / sizeof(Line) + 1);
    }

    /// Hashing goes in three steps so that threads can share the second, which changes only that page's entry.
    std::span<const std::uint32_t> beginHash();
    void hashPage(std::uint32_t page);
    std::uint64_t endHash();
    /// As of the last hash. Comparing them shows what has changed, however it did.
    std::span<const std::uint64_t> pageHashes() const { return hashes_; }
    std::uint32_t recordsPerPage() const { return std::uint32_t{1} << pageShift_; }

    /// The caller owns a reference to the root.
    Version save();
    void restore(const Version& version);
    /// Calls `visit(records, count)` for each page of a saved version in turn, or of the table itself without one.
    template <class Visit>
    void forEachPage(const Version* version, const Visit& visit) const {
        const std::uint32_t rows = version != nullptr ? version->size : size_;
        const auto visitPage = [&](std::uint32_t page, const TrieLeaf* leaf) {
            const std::uint32_t first = page << pageShift_;
            if (first >= rows) return;
            visit(leaf != nullptr && leaf->copy != nullptr ? leaf->copy->bytes.data() : record(first),
                  std::min(rows - first, recordsPerPage()));
        };
        if (version != nullptr) return PageStore::forEachChange(nullptr, version->root, visitPage);
        for (std::uint32_t page = 0; page << pageShift_ < rows; ++page) visitPage(page, nullptr);
    }
    /// What `endHash` would give after a restore.
    std::uint64_t hashOf(const Version& version) const;

    bool anyReplaced() const { return !replaced_.empty(); }
    /// Calls `visit(index)` for each record that the last `restore` or `overwrite` may have changed, added or cut off.
    template <class Visit>
    void forEachReplaced(const Visit& visit) const {
        for (const std::uint32_t page : replaced_) {
            for (std::uint32_t index = page << pageShift_; index < (page + 1) << pageShift_; ++index) visit(index);
        }
    }

protected:
    static constexpr int pageShiftFor(std::size_t recordSize) {
        return static_cast<int>(std::bit_width(pageBytes / recordSize)) - 1;
    }

    const std::byte* data() const { return reinterpret_cast<const std::byte*>(storage_.data()); }
    std::byte* data() { return reinterpret_cast<std::byte*>(storage_.data()); }
    void barrier(std::uint32_t page) {
        if (marks_[page] != (Unhashed | Unsaved)) mark(page);
    }
    bool isUnsaved(std::uint32_t page) const { return (marks_[page] & Unsaved) != 0; }
    void reserve(std::uint32_t records);

    std::uint32_t size_ = 0;

private:
    enum Mark : std::uint8_t { Unhashed = 1, Unsaved = 2 };
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };

    void mark(std::uint32_t page);
    std::uint64_t hashOfPage(std::uint32_t page, const std::byte* records, std::size_t bytes) const;
    void markUnhashed(std::uint32_t page);
    void keepSavedVersion(std::uint32_t page);
    void adopt(std::uint32_t page, TrieLeaf* leaf);
    void copyReplacedBack();

    const char* name_;
    Rank rank_;
    const Layout& layout_;
    PageStore& pages_;
    int pageShift_;
    std::size_t pageSize_;
    std::uint64_t seed_;

    std::vector<Line> storage_;
    /// By page.
    std::vector<std::uint8_t> marks_;
    std::vector<std::uint64_t> hashes_;
    std::vector<TrieLeaf*> leaves_;

    std::vector<std::uint32_t> unhashed_, unsaved_, replaced_;
    std::uint64_t hash_ = 0;
    /// The version last saved or restored.
    TrieNode* root_ = nullptr;
};

template <class Record>
class Table : public TableBase {
public:
    Table(const char* name, Store& store, Rank rank = Rank::Definition)
        : TableBase(name, layoutOf<Record>(), store, rank) {}

    const Record& operator[](std::uint32_t index) const {
        SAMESTEP_ASSERT(index < size_);
        return reinterpret_cast<const Record*>(data())[index];
    }
    std::span<const Record> all() const { return {reinterpret_cast<const Record*>(data()), size_}; }

    /// The reference is good for writing until the next hash or save, or until the table grows.
    Record& write(std::uint32_t index) {
        SAMESTEP_ASSERT(index < size_);
        barrier(index >> pageShift);
        return reinterpret_cast<Record*>(data())[index];
    }
    /// For threads, which may not note pages: null if a snapshot still needs the page as it is. Otherwise the record
    /// may be changed at once, and one thread calls `write` for it later, before the next hash or save.
    Record* writeAhead(std::uint32_t index) {
        SAMESTEP_ASSERT(index < size_);
        return isUnsaved(index >> pageShift) ? reinterpret_cast<Record*>(data()) + index : nullptr;
    }
    /// Grows the table with default records until it has `index`.
    Record& writeOrGrow(std::uint32_t index) {
        if (index >= size_) reserve(index + 1);
        while (size_ <= index) write(size_++) = Record{};
        return write(index);
    }
    void push(const Record& record) { writeOrGrow(size_) = record; }
    Record pop() {
        const Record last = write(size_ - 1);
        --size_;
        return last;
    }

private:
    static_assert(sizeof(Record) <= pageBytes);
    static constexpr int pageShift = pageShiftFor(sizeof(Record));
};

struct Slot {
    std::uint32_t index = 0;

    constexpr void describe(auto& field) const { field("index", index); }
};

/// A table whose slots are reused, last freed first. Which are free is state too: it decides later handles.
template <class Record>
class Pool : public Table<Record> {
public:
    Pool(const char* name, const char* freeName, Store& store, Rank rank = Rank::Definition)
        : Table<Record>(name, store, rank), free(freeName, store, Rank::Bookkeeping) {}

    bool isEmpty() const { return free.size() == this->size(); }
    /// The record keeps what `release` left in it.
    std::uint32_t allocate() {
        if (free.size() > 0) return free.pop().index;
        this->push({});
        return this->size() - 1;
    }
    void release(std::uint32_t index, const Record& remains = {}) {
        SAMESTEP_ASSERT(free.size() < this->size());
        this->write(index) = remains;
        free.push({index});
    }

    Table<Slot> free;
};

}  // namespace samestep::core
