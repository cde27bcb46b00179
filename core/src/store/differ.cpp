#include "core/src/store/differ.hpp"

#include <algorithm>

namespace samestep::core {

namespace {

using Column = PortableState::Column;
using StoredTable = PortableState::StoredTable;

struct Differ {
    const PortableState& first;
    const PortableState& second;
    std::size_t most;
    std::vector<FieldDifference> found;

    void compare(const std::string& table, const StoredTable& a, const StoredTable& b) {
        std::vector<std::pair<const Column*, const Column*>> unequal;
        for (const Column& column : a.columns) {
            const Column* other = b.find(column.name);
            if (other == nullptr || other->type != column.type) continue;
            if (!std::equal(column.bytes.begin(), column.bytes.end(), other->bytes.begin(), other->bytes.end()))
                unequal.emplace_back(&column, other);
        }
        const std::uint32_t common = std::min(a.rows, b.rows);
        for (std::uint32_t row = 0; row < common && !unequal.empty() && found.size() < most; ++row) {
            for (const auto& [x, y] : unequal) {
                if ((*x)[row] != (*y)[row] && found.size() < most)
                    found.push_back({&first, table, row, x->name, x->type, (*x)[row], (*y)[row]});
            }
        }
        if (a.rows != b.rows && found.size() < most)
            found.push_back(
                {a.rows > b.rows ? &first : &second, table, common, "count", FieldType::Unsigned, a.rows, b.rows});
    }
};

}  // namespace

std::vector<FieldDifference> findDifferences(const PortableState& first, const PortableState& second,
                                             std::size_t most) {
    Differ differ{first, second, most};
    const StoredTable empty;
    for (const StoredTable& table : first.tables) {
        const StoredTable* other = second.find(table.name);
        differ.compare(table.name, table, other != nullptr ? *other : empty);
    }
    for (const StoredTable& table : second.tables) {
        if (first.find(table.name) == nullptr) differ.compare(table.name, empty, table);
    }
    return std::move(differ.found);
}

std::string toText(FieldType type, std::uint64_t bits) {
    switch (type) {
        case FieldType::Signed: return std::to_string(static_cast<std::int32_t>(bits));
        case FieldType::Fixed: return toString(Fixed::fromRaw(static_cast<std::int64_t>(bits)));
        case FieldType::Double: return toString(Float::fromRaw(static_cast<std::int64_t>(bits)));
        case FieldType::Single: return toString(Float(std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
        default: return std::to_string(bits);
    }
}

}  // namespace samestep::core
