// The description of a value of the game's state, and reading such values without their C++ types.
#pragma once

#include <samestep/fields.hpp>

#include "support/bytes.hpp"

namespace samestep::core {

/// Every value but an opaque one takes a byte or more, which bounds each loop over a list.
struct FieldLayout {
    using Type = Fields::Type;

    /// What an earlier build stored in this field's place.
    struct Former {
        std::string name;
        /// Both are null if only the name has changed.
        std::shared_ptr<const FieldLayout> layout;
        FieldConversion convert;
    };

    Type type = Type::End;
    /// Of a record's member.
    std::string name;
    /// Of an array.
    std::uint64_t size = 0;
    /// A record's fields, a variant's alternatives, or the item of another container.
    std::vector<FieldLayout> members;

    // Only a registered layout has these.

    /// A saved value, for a part and for what a list, an optional or a variant holds. It covers the fields inside.
    Bytes defaults;
    std::vector<Former> formers;

    bool isContainer() const { return type != Type::Record && !members.empty(); }
};

inline constexpr std::size_t deepestNesting = 64;

[[noreturn]] void damagedGameState();

void writeLayout(ByteWriter out, const FieldLayout& layout);
/// Takes all of `bytes`. Throws `BadData`.
FieldLayout readLayout(ByteSpan bytes);
/// Whether values of the two are stored alike, with the same names inside.
bool sameLayout(const FieldLayout& a, const FieldLayout& b);

void writeScalar(ByteWriter out, Fields::Type type, std::uint64_t bits);
std::uint64_t readScalar(ByteReader& in, Fields::Type type);

/// What a container holds.
struct Items {
    const FieldLayout& layout;
    std::uint64_t count = 0;
    /// Of a variant's alternative.
    std::size_t index = 0;
};
/// Reads what comes before the items.
Items readItems(const FieldLayout& container, ByteReader& in);

/// Moves past one value, and returns its bytes. Throws `BadData` unless they fit the layout.
ByteSpan readValue(const FieldLayout& layout, ByteReader& in);
/// All numbers zero and all containers as small as they can be.
void writeZero(ByteWriter out, const FieldLayout& layout);

/// A result of `GameState::exportState`, checked. It points into the bytes.
struct StoredGameState {
    static constexpr std::uint32_t magic = 0x53475353;  // "SSGS"
    static constexpr std::uint32_t formatVersion = 1;

    explicit StoredGameState(ByteSpan state);

    /// A record with a member for each part.
    FieldLayout layout{.type = Fields::Type::Record};
    /// By part.
    std::vector<ByteSpan> values;
    std::vector<Hash> hashes;
};

/// The place of a record's member, or nothing.
std::optional<std::size_t> findMember(const FieldLayout& record, std::string_view name);

}  // namespace samestep::core
