// Results that are found again by a fingerprint of what they were computed from.
#pragma once

#include "support/inline_hash.hpp"
#include "support/prefetch.hpp"

#include <bit>
#include <cstring>
#include <span>
#include <vector>

namespace samestep::core {

/// 64 bits that stand for a sequence of values, as a world's hash stands for its state.
class Fingerprint {
public:
    /// For counts, slots and other hashes.
    void add(std::uint64_t word) { value_ = (std::rotl(value_, 29) ^ word) * 0x9e3779b97f4a7c15; }
    /// The record must have no padding.
    template <class Record>
    void addRecord(const Record& record) {
        addBytes<sizeof record>(&record);
    }
    template <std::size_t Size>
    void addBytes(const void* bytes) {
        add(hashFixedSize<Size>(bytes));
    }

    std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 1;
};

/// Copies records out of a result, in the order in which they were put in.
struct ResultReader {
    template <class Record>
    void operator()(Record& record) {
        std::memcpy(static_cast<void*>(&record), at, sizeof record);
        at += sizeof record;
    }

    const std::byte* at = nullptr;
};

struct ResultWriter {
    template <class Record>
    void operator()(const Record& record) {
        std::memcpy(at, &record, sizeof record);
        at += sizeof record;
    }

    std::byte* at = nullptr;
};

class Memo {
public:
    std::size_t count() const { return entries_.size(); }
    void clear();

    /// Makes room for a result. It can be written until the next one is added, and found after the next `index`.
    ResultWriter add(std::uint64_t key, std::size_t size) {
        entries_.push_back({key, used_});
        return {extend(size)};
    }
    /// Moves the other's results here.
    void take(Memo& other);
    /// Sets memory aside, so that results of this many bytes in all can be added before any is written.
    void expect(std::size_t size) {
        if (used_ + size > bytes_.size()) bytes_.resize(used_ + size + used_ / 4);
    }

    void index();
    /// Gives the latest result with this key, or a null reader. Threads may call it.
    ResultReader find(std::uint64_t key) const {
        if (slots_.empty()) return {};
        const std::uint32_t entry = slots_[slotOf(key)];
        return {entry != vacant ? bytes_.data() + entries_[entry].offset : nullptr};
    }
    /// The same, but tries the entry `next` first and moves it on. A tick asks for its results much as it added them.
    ResultReader find(std::uint64_t key, std::uint32_t& next) const {
        if (slots_.empty()) return {};
        const std::uint32_t entry = next < indexed_ && entries_[next].key == key ? next : slots_[slotOf(key)];
        if (entry == vacant) return {};
        next = entry + 1;
        const std::byte* result = bytes_.data() + entries_[entry].offset;
        prefetch(result, 512, 384);
        return {result};
    }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    struct Entry {
        std::uint64_t key;
        std::size_t offset;
    };

    std::byte* extend(std::size_t size) {
        expect(size);
        used_ += size;
        return bytes_.data() + used_ - size;
    }
    /// The slot that has this key, or else the one where it would go.
    std::size_t slotOf(std::uint64_t key) const {
        const std::size_t mask = slots_.size() - 1;
        std::size_t slot = static_cast<std::size_t>(key >> 32) & mask;
        while (slots_[slot] != vacant && entries_[slots_[slot]].key != key) slot = (slot + 1) & mask;
        return slot;
    }

    std::vector<Entry> entries_;
    std::vector<std::byte> bytes_;
    std::size_t used_ = 0;
    /// A hash table of the first `indexed_` entries, at most half full.
    std::vector<std::uint32_t> slots_;
    std::uint32_t indexed_ = 0;
};

}  // namespace samestep::core
