// The state as bytes for any machine and any later version. It names its tables and fields; see docs/state-format.md.
#pragma once

#include <samestep/history.hpp>

#include "core/src/store/store.hpp"
#include "core/src/store/text.hpp"
#include "support/hash.hpp"

#include <deque>
#include <functional>
#include <string_view>

namespace samestep::core {

/// A portable state, checked and indexed but not interpreted. It points into the bytes.
class PortableState {
public:
    struct Column {
        std::string name;
        FieldType type;
        ByteSpan bytes;

        /// The value's bits.
        std::uint64_t operator[](std::uint32_t row) const;
    };
    struct StoredTable {
        std::string name;
        std::uint32_t rows = 0;
        std::vector<Column> columns;

        const Column* find(std::string_view column) const;
    };

    /// Throws `BadData` or `Incompatible`.
    explicit PortableState(ByteSpan bytes);
    PortableState(const PortableState&) = delete;
    PortableState& operator=(const PortableState&) = delete;

    const StoredTable* find(std::string_view table) const;
    /// Fills a store of the same number path, which may then hold anything: validate it. A table that is missing here
    /// is left empty, and a field that is missing takes its record's default.
    void copyTo(Store& store) const;

    // For migrations. Each does nothing if what it names is missing, as it is from a table without rows.

    void dropTable(std::string_view table);
    void dropColumn(std::string_view table, std::string_view column);
    /// Gives a column a new name and type, and `convert(bits)` in place of each value.
    void changeColumn(std::string_view table, std::string_view column, std::string newName, FieldType newType,
                      const std::function<std::uint64_t(std::uint64_t)>& convert);

    StateInfo info;
    std::vector<StoredTable> tables;
    std::vector<std::pair<std::uint64_t, ByteSpan>> shapes;

private:
    std::deque<Bytes> convertedColumns_;
};

/// Writes a portable state a column at a time.
class StateEncoder {
public:
    /// With `versions` it writes those, however the tables change meanwhile, and adds their hash to `info.hash`.
    StateEncoder(const Store& store, const StateInfo& info, std::span<const TableBase::Version> versions = {});

    /// Appends a part, which may be empty. Returns false when only `finish` is left.
    bool writeNext(Bytes& out);
    void finish(const ShapeLibrary& shapes, Bytes& out);

private:
    void writeHeader(Bytes& out) const;
    void writeColumn(Bytes& out);

    const Store& store_;
    StateInfo info_;
    std::span<const TableBase::Version> versions_;
    std::size_t hashed_ = 0, table_ = 0, field_ = 0;
    RunningHash checksum_;
};

Bytes encodeState(const Store& store, const StateInfo& info, const ShapeLibrary& shapes);

}  // namespace samestep::core
