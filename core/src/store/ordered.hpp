// Short tables that are kept in order of creation. The index of a handle into one is the record's serial.
#pragma once

#include "core/src/store/text.hpp"

#include <algorithm>

namespace samestep::core {

/// The row of the record, or `none`.
template <class Record>
std::uint32_t rowOf(const Table<Record>& table, std::uint32_t serial) {
    const auto rows = table.all();
    const auto found =
        std::partition_point(rows.begin(), rows.end(), [&](const Record& record) { return record.serial < serial; });
    return found != rows.end() && found->serial == serial ? static_cast<std::uint32_t>(found - rows.begin()) : none;
}

template <class Id, class Record>
Id findByName(const Table<Record>& table, const TextPool& texts, std::string_view name) {
    for (const Record& record : table.all())
        if (record.name != none && texts.equals(record.name, name)) return {record.serial, 1};
    return {};
}

template <class Id, class Record>
std::vector<Id> handlesOf(const Table<Record>& table) {
    std::vector<Id> handles;
    for (const Record& record : table.all()) handles.push_back({record.serial, 1});
    return handles;
}

template <class Record>
void insertRows(Table<Record>& table, std::uint32_t at, std::span<const Record> records) {
    if (records.empty()) return;
    const auto count = static_cast<std::uint32_t>(records.size());
    table.writeOrGrow(table.size() + count - 1);
    for (std::uint32_t row = table.size(); row-- > at;)
        table.write(row) = row >= at + count ? table[row - count] : records[row - at];
}

template <class Record>
void eraseRows(Table<Record>& table, std::uint32_t first, std::uint32_t count = 1) {
    if (count == 0) return;
    for (std::uint32_t row = first; row + count < table.size(); ++row) table.write(row) = table[row + count];
    for (; count > 0; --count) table.pop();
}

}  // namespace samestep::core
