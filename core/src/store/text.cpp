#include "core/src/store/text.hpp"

#include <algorithm>

namespace samestep::core {

std::string_view TextPool::piece(std::uint32_t index) const {
    return {reinterpret_cast<const char*>((*this)[index].bytes.data()), (*this)[index].length};
}

std::uint32_t TextPool::add(std::string_view text) {
    std::uint32_t first = none;
    for (std::uint32_t last = none; !text.empty();) {
        const std::uint32_t index = allocate();
        TextPiece& record = write(index);
        record.length = static_cast<std::uint32_t>(std::min(text.size(), record.bytes.size()));
        std::copy_n(text.begin(), record.length, record.bytes.begin());
        text.remove_prefix(record.length);
        (last == none ? first : write(last).next) = index;
        last = index;
    }
    return first;
}

void TextPool::remove(std::uint32_t text) {
    while (text != none) {
        const std::uint32_t next = (*this)[text].next;
        release(text);
        text = next;
    }
}

std::string TextPool::read(std::uint32_t text) const {
    std::string result;
    for (; text != none; text = (*this)[text].next) result += piece(text);
    return result;
}

bool TextPool::equals(std::uint32_t text, std::string_view other) const {
    for (; text != none; text = (*this)[text].next) {
        if (!other.starts_with(piece(text))) return false;
        other.remove_prefix(piece(text).size());
    }
    return other.empty();
}

std::uint32_t TextPool::bucketKey(std::uint32_t text) const {
    std::uint32_t key = bucketKey(std::string_view{});
    for (; text != none; text = (*this)[text].next) key = bucketKey(piece(text), key);
    return key;
}

// FNV-1a, which can be continued piece by piece.
std::uint32_t TextPool::bucketKey(std::string_view text, std::uint32_t key) {
    for (const char c : text) key = (key ^ static_cast<std::uint8_t>(c)) * 16777619U;
    return key;
}

}  // namespace samestep::core
