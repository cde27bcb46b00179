#include "core/src/store/validation.hpp"

namespace samestep::core {

namespace {

void checkFloatsOf(const TableBase& table) {
    for (const Field& field : table.layout().fields) {
        if (field.type != FieldType::Double && field.type != FieldType::Single) continue;
        for (std::uint32_t row = 0; row < table.size(); ++row) {
            const std::uint64_t bits = field.read(table.record(row));
            const bool small =
                field.type == FieldType::Double ? (bits >> 52 & 0x7ff) <= 1023 + 40 : (bits >> 23 & 0xff) <= 127 + 40;
            require(small, table, row, field.name.c_str());
        }
    }
}

}  // namespace

void require(bool holds, const TableBase& table, std::uint32_t row, const char* what) {
    if (holds) return;
    throw Error(ErrorCode::BadData, "the state is damaged: " + std::string(table.name()) + '[' + std::to_string(row) +
                                        "] has a bad " + what);
}

void checkFloats(const Store& store) {
    for (const TableBase* table : store.tables()) checkFloatsOf(*table);
}

}  // namespace samestep::core
