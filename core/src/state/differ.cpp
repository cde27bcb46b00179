// Compares portable states by the names in them, so it also works on those of other simulation versions.
#include <samestep/error.hpp>

#include "core/src/state/portable.hpp"

#include <algorithm>

namespace samestep {
namespace {

using core::FieldType;
using core::none;
using core::PortableState;

/// `none` where there is no such cell.
std::uint32_t cell(const PortableState& state, std::string_view table, std::uint32_t row, std::string_view field) {
    const PortableState::Sheet* sheet = state.find(table);
    const PortableState::Column* column = sheet != nullptr && row < sheet->rows ? sheet->find(field) : nullptr;
    return column != nullptr ? static_cast<std::uint32_t>((*column)[row]) : none;
}

/// The first row whose `field` is `value`, or `none`.
std::uint32_t rowWith(const PortableState& state, std::string_view table, std::string_view field, std::uint32_t value) {
    const PortableState::Sheet* sheet = state.find(table);
    const PortableState::Column* column = sheet != nullptr ? sheet->find(field) : nullptr;
    for (std::uint32_t row = 0; column != nullptr && row < sheet->rows; ++row) {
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

std::string toText(FieldType type, std::uint64_t bits) {
    switch (type) {
        case FieldType::Signed: return std::to_string(static_cast<std::int32_t>(bits));
        case FieldType::Fixed: return toString(Fixed::fromRaw(static_cast<std::int64_t>(bits)));
        case FieldType::Double: return toString(Float::fromRaw(static_cast<std::int64_t>(bits)));
        case FieldType::Single: return toString(Float(std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
        default: return std::to_string(bits);
    }
}

class Differ {
public:
    Differ(ByteSpan first, ByteSpan second, std::size_t most) : first_(first), second_(second), most_(most) {}

    std::vector<Difference> run() {
        if (first_.info.path != second_.info.path)
            throw Error(ErrorCode::Incompatible, "the states are on different number paths");
        const PortableState::Sheet empty;
        for (const PortableState::Sheet& sheet : first_.sheets) {
            const PortableState::Sheet* other = second_.find(sheet.name);
            compare(sheet.name, sheet, other != nullptr ? *other : empty);
        }
        for (const PortableState::Sheet& sheet : second_.sheets) {
            if (first_.find(sheet.name) == nullptr) compare(sheet.name, empty, sheet);
        }
        return std::move(found_);
    }

private:
    void compare(const std::string& table, const PortableState::Sheet& a, const PortableState::Sheet& b) {
        std::vector<std::pair<const PortableState::Column*, const PortableState::Column*>> unequal;
        for (const PortableState::Column& column : a.columns) {
            const PortableState::Column* other = b.find(column.name);
            if (other == nullptr || other->type != column.type) continue;
            if (!std::equal(column.bytes.begin(), column.bytes.end(), other->bytes.begin(), other->bytes.end()))
                unequal.emplace_back(&column, other);
        }
        const std::uint32_t common = std::min(a.rows, b.rows);
        for (std::uint32_t row = 0; row < common && !unequal.empty(); ++row) {
            for (const auto& [x, y] : unequal) {
                if ((*x)[row] != (*y)[row]) report(first_, table, row, x->name, x->type, (*x)[row], (*y)[row]);
            }
        }
        if (a.rows != b.rows)
            report(a.rows > b.rows ? first_ : second_, table, common, "count", FieldType::Unsigned, a.rows, b.rows);
    }

    void report(const PortableState& owner, const std::string& table, std::uint32_t row, const std::string& field,
                FieldType type, std::uint64_t x, std::uint64_t y) {
        if (found_.size() >= most_) return;
        found_.push_back({nameOf(owner, bodyOf(owner, table, row)), table + '[' + std::to_string(row) + ']', field,
                          toText(type, x), toText(type, y), x, y});
    }

    PortableState first_, second_;
    std::size_t most_;
    std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> diffStates(ByteSpan first, ByteSpan second, std::size_t maxDifferences) {
    const StrictFloatScope strict;
    return Differ(first, second, maxDifferences).run();
}

}  // namespace samestep
