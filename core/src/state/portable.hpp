// The state as bytes for any machine and any later version. It names its tables and fields; see docs/state-format.md.
#pragma once

#include <samestep/history.hpp>

#include "core/src/state/state.hpp"

#include <string_view>

namespace samestep::core {

/// A portable state, checked and indexed but not interpreted. It points into the bytes.
struct PortableState {
    struct Column {
        std::string name;
        FieldType type;
        ByteSpan bytes;

        std::uint64_t operator[](std::uint32_t row) const;
    };
    struct Sheet {
        std::string name;
        std::uint32_t rows = 0;
        std::vector<Column> columns;

        const Column* find(std::string_view column) const;
    };

    /// Throws `BadData` or `Incompatible`.
    explicit PortableState(ByteSpan bytes);
    const Sheet* find(std::string_view table) const;
    /// Fills `state`, whose tables must be of the same number path. It may then hold anything: validate it.
    void copyTo(const StateBase& state) const;

    StateInfo info;
    std::vector<Sheet> sheets;
    std::vector<std::pair<std::uint64_t, ByteSpan>> shapes;
};

Bytes encodeState(const StateBase& state, const StateInfo& info, const ShapeLibrary& shapes);

}  // namespace samestep::core
