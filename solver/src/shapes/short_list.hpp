#pragma once

#include <cassert>
#include <memory>
#include <type_traits>

namespace samestep::solver {

/// A list on the stack. Unlike an array of numbers, which start at zero, it costs nothing to create.
template <class T, int Capacity>
class ShortList {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    // Not defaulted: the union would delete it.
    ShortList() {}
    ShortList(const ShortList&) = delete;
    ShortList& operator=(const ShortList&) = delete;
    ~ShortList() = default;

    int size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool full() const { return size_ == Capacity; }
    void truncate(int size) { size_ = size; }
    /// Does nothing when the list is full.
    void push(const T& item) {
        if (!full()) std::construct_at(items + size_++, item);
    }
    T& grow() {
        assert(!full());
        return *std::construct_at(items + size_++);
    }

    T& operator[](int index) { return items[index]; }
    const T& operator[](int index) const { return items[index]; }
    const T& back() const { return items[size_ - 1]; }
    T* data() { return items; }
    const T* data() const { return items; }
    T* begin() { return items; }
    T* end() { return items + size_; }
    const T* begin() const { return items; }
    const T* end() const { return items + size_; }

private:
    union {
        T items[Capacity];
    };
    int size_ = 0;
};

}  // namespace samestep::solver
