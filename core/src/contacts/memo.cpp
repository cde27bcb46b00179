#include "core/src/contacts/memo.hpp"

#include <algorithm>

namespace samestep::core {

void Memo::clear() {
    entries_.clear();
    slots_.clear();
    used_ = indexed_ = 0;
}

void Memo::take(Memo& other) {
    for (const Entry& entry : other.entries_) entries_.push_back({entry.key, used_ + entry.offset});
    std::copy_n(other.bytes_.data(), other.used_, extend(other.used_));
    other.clear();
}

void Memo::index() {
    if (slots_.size() < 2 * count()) {
        slots_.assign(std::bit_ceil(3 * count()), vacant);
        indexed_ = 0;
    }
    for (; indexed_ < count(); ++indexed_) slots_[slotOf(entries_[indexed_].key)] = indexed_;
}

}  // namespace samestep::core
