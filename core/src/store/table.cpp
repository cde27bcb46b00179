#include "core/src/store/table.hpp"

#include "core/src/store/store.hpp"
#include "support/hash.hpp"
#include "support/prefetch.hpp"

#include <algorithm>
#include <cstring>

namespace samestep::core {

TableBase::TableBase(const char* name, const Layout& layout, Store& store, Rank rank)
    : name_(name),
      rank_(rank),
      layout_(layout),
      pages_(*store.pages()),
      pageShift_(pageShiftFor(layout.recordSize)),
      pageSize_(layout.recordSize << pageShift_),
      seed_(hashBytes(name, std::strlen(name))) {
    store.add(*this);
}

void TableBase::reserve(std::uint32_t records) {
    const std::size_t pages = (std::size_t{records} + (std::size_t{1} << pageShift_) - 1) >> pageShift_;
    if (pages <= marks_.size()) return;
    storage_.resize(pages * pageSize_ / sizeof(Line) + 1);
    marks_.resize(pages);
    hashes_.resize(pages);
    leaves_.resize(pages);
}

void TableBase::markUnhashed(std::uint32_t page) {
    if ((marks_[page] & Unhashed) == 0) unhashed_.push_back(page);
    marks_[page] |= Unhashed;
}

void TableBase::keepSavedVersion(std::uint32_t page) {
    TrieLeaf* leaf = leaves_[page];
    if (leaf == nullptr || leaf->copy != nullptr) return;
    leaf->copy = pages_.takeCopy();
    std::memcpy(leaf->copy, data() + page * pageSize_, pageSize_);
}

void TableBase::mark(std::uint32_t page) {
    markUnhashed(page);
    if ((marks_[page] & Unsaved) != 0) return;
    keepSavedVersion(page);
    unsaved_.push_back(page);
    marks_[page] |= Unsaved;
}

std::byte* TableBase::overwrite(std::uint32_t size) {
    reserve(size);
    replaced_.clear();
    for (std::uint32_t page = 0; page << pageShift_ < std::max(size, size_); ++page) {
        barrier(page);
        replaced_.push_back(page);
    }
    size_ = size;
    return data();
}

std::span<const std::uint32_t> TableBase::beginHash() {
    for (const std::uint32_t page : unhashed_) hash_ -= hashes_[page];
    return unhashed_;
}

void TableBase::hashPage(std::uint32_t page) {
    const std::uint32_t first = page << pageShift_;
    const std::size_t bytes = first < size_ ? std::min(pageSize_, (size_ - first) * layout_.recordSize) : 0;
    hashes_[page] = bytes == 0 ? 0 : hashOfPage(page, record(first), bytes);
}

std::uint64_t TableBase::hashOf(const Version& version) const {
    std::uint64_t sum = 0;
    std::uint32_t page = 0;
    forEachPage(&version, [&](const std::byte* records, std::uint32_t count) {
        sum += hashOfPage(page++, records, count * layout_.recordSize);
    });
    return sum;
}

std::uint64_t TableBase::hashOfPage(std::uint32_t page, const std::byte* records, std::size_t bytes) const {
    [[maybe_unused]] PageCopy swapped;
    if constexpr (std::endian::native != std::endian::little) {
        for (std::size_t at = 0; at < bytes; at += layout_.recordSize) {
            for (const Field& field : layout_.fields) {
                const std::byte* value = records + at + field.offset;
                std::reverse_copy(value, value + sizeOf(field.type), swapped.bytes.data() + at + field.offset);
            }
        }
        records = swapped.bytes.data();
    }
    return hashBytes(records, bytes, seed_ + page);
}

std::uint64_t TableBase::endHash() {
    for (const std::uint32_t page : unhashed_) {
        hash_ += hashes_[page];
        marks_[page] &= Unsaved;
    }
    unhashed_.clear();
    return hash_;
}

TableBase::Version TableBase::save() {
    for (const std::uint32_t page : unsaved_) {
        leaves_[page] = pages_.replaceLeaf(root_, page);
        marks_[page] &= Unhashed;
    }
    unsaved_.clear();
    PageStore::retain(root_);
    return {root_, size_};
}

void TableBase::adopt(std::uint32_t page, TrieLeaf* leaf) {
    keepSavedVersion(page);
    leaves_[page] = leaf;
    marks_[page] &= Unhashed;
    markUnhashed(page);
    replaced_.push_back(page);
}

// The copies are scattered and have left the nearer caches, so each is asked for a few pages early.
void TableBase::copyReplacedBack() {
    constexpr std::size_t ahead = 3;
    for (std::size_t i = 0; i < replaced_.size() + ahead; ++i) {
        if (i < replaced_.size() && leaves_[replaced_[i]] != nullptr)
            prefetch(leaves_[replaced_[i]]->copy, 0, pageSize_);
        if (i < ahead) continue;
        const std::uint32_t page = replaced_[i - ahead];
        SAMESTEP_ASSERT(leaves_[page] == nullptr || leaves_[page]->copy != nullptr);
        if (leaves_[page] != nullptr) std::memcpy(data() + page * pageSize_, leaves_[page]->copy, pageSize_);
    }
}

void TableBase::restore(const Version& version) {
    replaced_.clear();
    if (version.root != root_)
        PageStore::forEachChange(root_, version.root,
                                 [this](std::uint32_t page, TrieLeaf* leaf) { adopt(page, leaf); });
    for (const std::uint32_t page : unsaved_) {
        if ((marks_[page] & Unsaved) != 0) adopt(page, leaves_[page]);
    }
    unsaved_.clear();
    copyReplacedBack();
    PageStore::retain(version.root);
    pages_.release(root_);
    root_ = version.root;
    size_ = version.size;
}

}  // namespace samestep::core
