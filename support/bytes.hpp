// Little-endian writing and bounds-checked reading, for every stored format.
#pragma once

#include <samestep/error.hpp>

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

class ByteWriter {
public:
    explicit ByteWriter(std::vector<std::uint8_t>& out) : out_(out) {}

    template <std::integral T>
    void integer(T value) {
        for (std::size_t i = 0; i < sizeof(T); ++i)
            out_.push_back(static_cast<std::uint8_t>(static_cast<std::uint64_t>(value) >> 8 * i));
    }
    /// Seven bits a byte, lowest first (LEB128).
    void varint(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) out_.push_back(static_cast<std::uint8_t>(value | 0x80));
        out_.push_back(static_cast<std::uint8_t>(value));
    }
    void raw(std::span<const std::uint8_t> bytes) { out_.insert(out_.end(), bytes.begin(), bytes.end()); }
    /// Bytes after their length.
    void block(std::span<const std::uint8_t> bytes) {
        varint(bytes.size());
        raw(bytes);
    }
    void text(std::string_view text) { block({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}); }

private:
    std::vector<std::uint8_t>& out_;
};

/// Throws `BadData` rather than read past the end.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

    std::size_t remaining() const { return rest_.size(); }

    template <std::integral T>
    T integer() {
        const auto bytes = raw(sizeof(T));
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < sizeof(T); ++i) value |= std::uint64_t{bytes[i]} << 8 * i;
        return static_cast<T>(value);
    }
    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = integer<std::uint8_t>();
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return value;
        }
        throw Error(ErrorCode::BadData, "a number does not end");
    }
    /// A count of items that take `leastBytesEach` or more, so it is safe to allocate by.
    std::size_t count(std::size_t leastBytesEach = 1) {
        const std::uint64_t value = varint();
        if (value > rest_.size() / leastBytesEach) throw Error(ErrorCode::BadData, "the data ends too early");
        return static_cast<std::size_t>(value);
    }
    std::span<const std::uint8_t> raw(std::size_t size) {
        if (size > rest_.size()) throw Error(ErrorCode::BadData, "the data ends too early");
        const auto bytes = rest_.first(size);
        rest_ = rest_.subspan(size);
        return bytes;
    }
    std::span<const std::uint8_t> block() { return raw(count()); }
    std::string text() {
        const auto bytes = block();
        return {bytes.begin(), bytes.end()};
    }

private:
    std::span<const std::uint8_t> rest_;
};

}  // namespace samestep
