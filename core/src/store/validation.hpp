// What the checks of an imported state share. Each throws `BadData`.
#pragma once

#include <samestep/error.hpp>

#include "core/src/store/store.hpp"
#include "core/src/store/text.hpp"

#include <cstring>

namespace samestep::core {

void require(bool holds, const TableBase& table, std::uint32_t row, const char* what);

/// Floats must be finite, and no larger than Fixed could be.
void checkFloats(const Store& store);

/// Whether it is as `Pool::release` leaves it. Loops over a whole table rely on that.
template <class Record>
bool isBlank(const Record& record) {
    Record blank{};
    if constexpr (requires { blank.generation; }) blank.generation = record.generation;
    return std::memcmp(&blank, &record, sizeof(Record)) == 0;
}

/// Sees that each slot of a pool has exactly one owner, or is free and blank. That also rules out cycles.
class Ownership {
public:
    template <class Record>
    explicit Ownership(const Pool<Record>& pool) : table_(pool), owned_(pool.size()) {
        for (const Slot& slot : pool.free.all()) {
            claim(slot.index);
            require(isBlank(pool[slot.index]), pool, slot.index, "value for a free slot");
        }
        free_ = owned_;
    }
    void claim(std::uint32_t slot) {
        require(slot < owned_.size() && !owned_[slot], table_, slot, "link to it");
        owned_[slot] = true;
    }
    template <class Record>
    void claimChain(const Pool<Record>& pool, std::uint32_t first) {
        for (; first != none; first = pool[first].next) claim(first);
    }
    bool isFree(std::uint32_t slot) const { return free_[slot]; }
    bool inUse(std::uint32_t slot) const { return slot < free_.size() && !free_[slot]; }
    void finish() const {
        for (std::uint32_t slot = 0; slot < owned_.size(); ++slot) require(owned_[slot], table_, slot, "owner");
    }

private:
    const TableBase& table_;
    std::vector<bool> owned_, free_;
};

template <class T>
bool between(T value, Same<T> least, Same<T> most) {
    return least <= value && value <= most;
}
template <Number R>
bool isWithin(const Vec3<R>& v, Same<R> limit) {
    return minComponent(v) >= -limit && maxComponent(v) <= limit;
}
template <Number R>
bool isUnit(const Quat<R>& q) {
    return isWithin(q.vector(), 2) && between(q.w, -2, 2) &&
           abs(dot(q.vector(), q.vector()) + q.w * q.w - 1) < R(0.001);
}

/// Whether a check that is meant for a caller's values passes.
template <class Check>
bool passes(const Check& check) {
    try {
        check();
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace samestep::core
