// Names and other text as state: chains of small records, so that they roll back like everything else.
#pragma once

#include "core/src/store/table.hpp"
#include "solver/src/broad_phase/tree.hpp"

#include <string>
#include <string_view>

namespace samestep::core {

using solver::none;

struct TextPiece {
    std::uint32_t next = none, length = 0;
    std::array<std::uint8_t, 24> bytes{};

    constexpr void describe(auto& field) const { field("next", next)("length", length)("bytes", bytes); }
};

/// A text is known by its first piece. The empty text is `none`.
class TextPool : public Pool<TextPiece> {
public:
    using Pool::Pool;

    std::uint32_t add(std::string_view text);
    void remove(std::uint32_t text);
    std::string read(std::uint32_t text) const;
    bool equals(std::uint32_t text, std::string_view other) const;
    /// Cheap and weak: for hash tables.
    std::uint32_t bucketKey(std::uint32_t text) const;
    static std::uint32_t bucketKey(std::string_view text, std::uint32_t key = 2166136261U);

private:
    std::string_view piece(std::uint32_t index) const;
};

}  // namespace samestep::core
