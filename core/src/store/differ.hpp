// Compares two portable states by the names of their tables and fields.
#pragma once

#include "core/src/store/portable.hpp"

namespace samestep::core {

struct FieldDifference {
    /// One of the two states that has the record.
    const PortableState* owner;
    std::string table;
    std::uint32_t row;
    /// "count" where one table is longer.
    std::string field;
    FieldType type;
    std::uint64_t first, second;
};

/// In the order of the first state's tables. Fields that only one of them has are passed over.
std::vector<FieldDifference> findDifferences(const PortableState& first, const PortableState& second, std::size_t most);

std::string toText(FieldType type, std::uint64_t bits);

}  // namespace samestep::core
