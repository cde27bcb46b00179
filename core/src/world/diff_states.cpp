// Names the body to which each difference between two states belongs.
#include <samestep/error.hpp>

#include "core/src/store/differ.hpp"
#include "core/src/world/migrations.hpp"

#include <algorithm>

namespace samestep {
namespace {

using core::none;
using core::PortableState;

/// `none` where there is no such cell.
std::uint32_t cell(const PortableState& state, std::string_view table, std::uint32_t row, std::string_view field) {
    const PortableState::StoredTable* stored = state.find(table);
    const PortableState::Column* column = stored != nullptr && row < stored->rows ? stored->find(field) : nullptr;
    return column != nullptr ? static_cast<std::uint32_t>((*column)[row]) : none;
}

/// The first row whose `field` is `value`, or `none`.
std::uint32_t rowWith(const PortableState& state, std::string_view table, std::string_view field, std::uint32_t value) {
    const PortableState::StoredTable* stored = state.find(table);
    const PortableState::Column* column = stored != nullptr ? stored->find(field) : nullptr;
    for (std::uint32_t row = 0; column != nullptr && row < stored->rows; ++row) {
        if ((*column)[row] == value) return row;
    }
    return none;
}

std::uint32_t bodyOf(const PortableState& state, std::string_view table, std::uint32_t row) {
    for (const char* bySlot : {"kinetics", "bodies", "dynamics", "loads", "targets", "conveyors"}) {
        if (table == bySlot) return row;
    }
    if (table == "jointImpulses") return cell(state, "joints", row, "body");
    if (table == "pairs" || table == "contacts")
        return cell(state, "colliders", cell(state, "pairs", row, "a"), "body");
    if (table != "manifolds" && table != "impulses") return cell(state, table, row, "body");
    constexpr int longestChain = 16;
    for (int step = 0; step < longestChain && row != none; ++step, row = rowWith(state, "manifolds", "next", row)) {
        const std::uint32_t contact = rowWith(state, "contacts", "firstManifold", row);
        if (contact != none) return bodyOf(state, "contacts", contact);
    }
    return none;
}

std::string nameOf(const PortableState& state, std::uint32_t body) {
    if (body == none) return {};
    std::string name;
    std::uint32_t piece = cell(state, "bodies", body, "name");
    for (std::uint32_t step = 0; piece != none && step < limits::nameBytes;
         ++step, piece = cell(state, "texts", piece, "next")) {
        for (std::uint32_t i = 0; i < cell(state, "texts", piece, "length"); ++i) {
            const std::uint32_t byte = cell(state, "texts", piece, "bytes[" + std::to_string(i) + ']');
            if (byte == none) break;
            name += static_cast<char>(byte);
        }
    }
    return name.empty() ? '#' + std::to_string(body) : name;
}

}  // namespace

std::vector<Difference> diffStates(ByteSpan first, ByteSpan second, std::size_t maxDifferences) {
    const StrictFloatScope strict;
    PortableState a(first), b(second);
    if (a.info.path != b.info.path) throw Error(ErrorCode::Incompatible, "the states are on different number paths");
    const std::uint32_t later = std::max(a.info.simulationVersion, b.info.simulationVersion);
    migrate(a, core::migrations(), later);
    migrate(b, core::migrations(), later);

    std::vector<Difference> result;
    for (const core::FieldDifference& each : findDifferences(a, b, maxDifferences)) {
        result.push_back({nameOf(*each.owner, bodyOf(*each.owner, each.table, each.row)),
                          each.table + '[' + std::to_string(each.row) + ']', each.field, toText(each.type, each.first),
                          toText(each.type, each.second), each.first, each.second});
    }
    return result;
}

}  // namespace samestep
