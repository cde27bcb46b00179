#include "core/src/state/portable.hpp"

#include "math/src/bytes.hpp"
#include "math/src/hash.hpp"

#include <algorithm>

namespace samestep {
namespace core {
namespace {

constexpr std::array<std::uint8_t, 8> magic{'S', 'S', 'S', 'T', 'A', 'T', 'E', 0x1a};
constexpr std::uint32_t formatVersion = 1;
constexpr std::size_t checksumBytes = 8;
/// Far more than there are, but it bounds the work of looking them up by name.
constexpr std::size_t mostNames = 1024;

[[noreturn]] void damaged(const std::string& cause) {
    throw Error(ErrorCode::BadData, "the state is damaged: " + cause);
}

template <class Named>
const Named* findNamed(const std::vector<Named>& items, std::string_view name) {
    const auto found = std::find_if(items.begin(), items.end(), [&](const Named& item) { return item.name == name; });
    return found == items.end() ? nullptr : &*found;
}

std::size_t readNameCount(ByteReader& reader) {
    const std::size_t count = reader.count();
    if (count > mostNames) damaged("it has too many tables or fields");
    return count;
}

// Field by field rather than record by record, which compresses far better.
void writeTable(const TableBase& table, Bytes& out) {
    ByteWriter writer(out);
    writer.text(table.name());
    writer.varint(table.size());
    writer.varint(table.size() == 0 ? 0 : table.layout().fields.size());
    if (table.size() == 0) return;
    for (const Field& field : table.layout().fields) {
        writer.text(field.name);
        writer.integer(static_cast<std::uint8_t>(field.type));
        const std::size_t size = sizeOf(field.type);
        out.resize(out.size() + size * table.size());
        std::uint8_t* at = out.data() + out.size() - size * table.size();
        for (std::uint32_t row = 0; row < table.size(); ++row) {
            std::uint64_t bits = field.read(table.record(row));
            for (std::size_t i = 0; i < size; ++i, bits >>= 8) *at++ = static_cast<std::uint8_t>(bits);
        }
    }
}

PortableState::Sheet readSheet(ByteReader& reader) {
    PortableState::Sheet sheet{reader.text()};
    const std::size_t rows = reader.count();
    if (rows >= none / 8) damaged("table '" + sheet.name + "' is too long");
    sheet.rows = static_cast<std::uint32_t>(rows);
    sheet.columns.resize(readNameCount(reader));
    for (PortableState::Column& column : sheet.columns) {
        column.name = reader.text();
        column.type = static_cast<FieldType>(reader.integer<std::uint8_t>());
        if (column.type > FieldType::Single) damaged("field '" + column.name + "' has an unknown type");
        column.bytes = reader.raw(rows * sizeOf(column.type));
    }
    return sheet;
}

[[noreturn]] void unlike(const std::string& what) {
    throw Error(ErrorCode::Incompatible,
                "the state was not written by this version or an earlier one: " + what + " differs");
}

}  // namespace

std::uint64_t PortableState::Column::operator[](std::uint32_t row) const {
    const std::size_t size = sizeOf(type);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < size; ++i) bits |= std::uint64_t{bytes[row * size + i]} << 8 * i;
    return bits;
}

const PortableState::Column* PortableState::Sheet::find(std::string_view column) const {
    return findNamed(columns, column);
}
const PortableState::Sheet* PortableState::find(std::string_view table) const { return findNamed(sheets, table); }

PortableState::PortableState(ByteSpan bytes) {
    if (bytes.size() < magic.size() + checksumBytes || !std::equal(magic.begin(), magic.end(), bytes.begin())) {
        throw Error(ErrorCode::BadData, "this is not a samestep state");
    }
    const ByteSpan content = bytes.first(bytes.size() - checksumBytes);
    if (ByteReader(bytes.last(checksumBytes)).integer<std::uint64_t>() != hashBytes(content.data(), content.size()))
        damaged("its checksum is wrong");

    ByteReader reader(content.subspan(magic.size()));
    info.formatVersion = reader.integer<std::uint32_t>();
    if (info.formatVersion > formatVersion) {
        throw Error(ErrorCode::Incompatible, "the state has format version " + std::to_string(info.formatVersion) +
                                                 ", and this build reads up to " + std::to_string(formatVersion));
    }
    info.simulationVersion = reader.integer<std::uint32_t>();
    info.path = static_cast<NumberPath>(reader.integer<std::uint8_t>());
    if (info.path > NumberPath::Float) damaged("its number path is unknown");
    info.tick = reader.integer<Tick>();
    info.hash = reader.integer<Hash>();
    for (std::size_t left = readNameCount(reader); left > 0; --left) sheets.push_back(readSheet(reader));
    for (std::size_t left = reader.count(9); left > 0; --left) {
        const auto key = reader.integer<std::uint64_t>();
        shapes.emplace_back(key, reader.block());
    }
    if (reader.remaining() != 0) damaged("it goes on past its end");
}

// A table that a state lacks is empty, so a version can add tables freely. One that adds a field must supply it here.
void PortableState::copyTo(const StateBase& state) const {
    std::size_t used = 0;
    for (TableBase* table : state.tables()) {
        const Sheet* sheet = find(table->name());
        used += sheet != nullptr ? 1 : 0;
        if (sheet == nullptr || sheet->rows == 0) {
            table->overwrite(0);
            continue;
        }
        const Layout& layout = table->layout();
        std::vector<const Column*> columns;
        for (const Field& field : layout.fields) {
            columns.push_back(sheet->find(field.name));
            if (columns.back() == nullptr || columns.back()->type != field.type) unlike(sheet->name + '.' + field.name);
        }
        if (columns.size() != sheet->columns.size()) unlike("table '" + sheet->name + "'");
        std::byte* record = table->overwrite(sheet->rows);
        for (std::uint32_t row = 0; row < sheet->rows; ++row, record += layout.recordSize) {
            for (std::size_t i = 0; i < columns.size(); ++i) layout.fields[i].write(record, (*columns[i])[row]);
        }
    }
    if (used != sheets.size()) unlike("the list of tables");
}

Bytes encodeState(const StateBase& state, const StateInfo& info, const ShapeLibrary& shapes) {
    Bytes out;
    ByteWriter writer(out);
    writer.raw(magic);
    writer.integer(formatVersion);
    writer.integer(info.simulationVersion);
    writer.integer(static_cast<std::uint8_t>(info.path));
    writer.integer(info.tick);
    writer.integer(info.hash);
    writer.varint(state.tables().size());
    for (const TableBase* table : state.tables()) writeTable(*table, out);
    writer.varint(shapes.size());
    for (const auto& [key, encoding] : shapes) {
        writer.integer(key);
        writer.block(encoding);
    }
    writer.integer(hashBytes(out.data(), out.size()));
    return out;
}

}  // namespace core

StateInfo inspectState(ByteSpan state) { return core::PortableState(state).info; }

}  // namespace samestep
