// Carries values from the layout that an earlier build stored to the one that is registered now.
#pragma once

#include <samestep/game_state.hpp>

#include "core/src/world/game/field_layout.hpp"

namespace samestep::core {

class FieldPatch {
public:
    /// Where the value of a record's member, or of a container's item, comes from.
    struct Source {
        /// The place among the stored members.
        std::size_t index = 0;
        /// Null for a member that was not stored.
        std::unique_ptr<FieldPatch> patch;
        /// Null unless the type has changed. `patch` then leads to the former type.
        const FieldConversion* convert = nullptr;

        /// The patch, if it leads to the registered type.
        const FieldPatch* direct() const { return convert == nullptr ? patch.get() : nullptr; }
        /// `defaults` is a value of the registered layout.
        void apply(ByteSpan stored, ByteSpan defaults, Bytes& out) const;
    };

    /// Both layouts have to outlive it. `path` is the value's, for the reports.
    FieldPatch(const FieldLayout& stored, const FieldLayout& registered, const std::string& path);

    /// Of an array.
    std::uint64_t storedSize() const { return from_.size; }

    /// The path of a field whose type has changed without a conversion. With one, the patch cannot be applied.
    std::optional<std::string> misfit;
    FieldChanges changes;
    /// For each registered member.
    std::vector<Source> sources;

private:
    void matchMembers(const std::string& path);
    void matchItems(const std::string& path);
    Source findSource(const FieldLayout& member, const std::string& path) const;
    void adopt(Source source);

    void apply(ByteSpan stored, ByteSpan defaults, Bytes& out) const;
    void applyToMembers(ByteReader stored, ByteReader defaults, Bytes& out) const;
    void applyToItems(ByteReader stored, ByteReader defaults, Bytes& out) const;

    const FieldLayout &from_, &to_;
};

}  // namespace samestep::core
