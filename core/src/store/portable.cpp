#include "core/src/store/portable.hpp"

#include "support/assert.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

#include <algorithm>
#include <utility>

namespace samestep {
namespace core {
namespace {

constexpr std::array<std::uint8_t, 8> magic{'S', 'S', 'S', 'T', 'A', 'T', 'E', 0x1a};
constexpr std::uint32_t formatVersion = 2;
constexpr std::size_t checksumBytes = 8;
/// Far more than there are, but it bounds the work of looking them up by name.
constexpr std::size_t mostNames = 1024;

[[noreturn]] void damaged(const std::string& cause) {
    throw Error(ErrorCode::BadData, "the state is damaged: " + cause);
}

template <class List>
auto* findNamed(List& items, std::string_view name) {
    const auto found = std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
    return found == items.end() ? nullptr : &*found;
}

template <class BitsOf>
void appendColumn(Bytes& out, FieldType type, std::uint32_t rows, const BitsOf& bitsOf) {
    const std::size_t size = sizeOf(type);
    out.resize(out.size() + size * rows);
    std::uint8_t* at = out.data() + out.size() - size * rows;
    for (std::uint32_t row = 0; row < rows; ++row) {
        std::uint64_t bits = bitsOf(row);
        for (std::size_t i = 0; i < size; ++i, bits >>= 8) *at++ = static_cast<std::uint8_t>(bits);
    }
}

/// A bit for each row that differs from the one before it, and then the values of those. Most fields seldom do.
void packColumn(const TableBase& table, const TableBase::Version* version, std::uint32_t rows, const Field& field,
                Bytes& out) {
    const std::size_t bitmap = out.size(), size = sizeOf(field.type), stride = table.layout().recordSize;
    out.resize(bitmap + (rows + 7) / 8);
    std::uint64_t last = 0;
    std::uint32_t row = 0;
    table.forEachPage(version, [&](const std::byte* record, std::uint32_t count) {
        for (const std::uint32_t end = row + count; row < end; ++row, record += stride) {
            const std::uint64_t bits = field.read(record);
            if (bits == std::exchange(last, bits)) continue;
            out[bitmap + row / 8] |= static_cast<std::uint8_t>(1 << row % 8);
            for (std::size_t i = 0; i < size; ++i) out.push_back(static_cast<std::uint8_t>(bits >> 8 * i));
        }
    });
    SAMESTEP_ASSERT(row == rows);
}

void unpackColumn(ByteReader& reader, std::size_t rows, std::size_t size, Bytes& out) {
    const ByteSpan bitmap = reader.raw((rows + 7) / 8);
    out.resize(rows * size);
    ByteSpan last;
    for (std::size_t row = 0; row < rows; ++row) {
        if ((bitmap[row / 8] >> row % 8 & 1) != 0) last = reader.raw(size);
        std::copy(last.begin(), last.end(), out.data() + row * size);
    }
}

std::size_t readNameCount(ByteReader& reader) {
    const std::size_t count = reader.count();
    if (count > mostNames) damaged("it has too many tables or fields");
    return count;
}

/// Format 1 has every value. Later ones are unpacked into `columns`.
PortableState::StoredTable readTable(ByteReader& reader, std::uint32_t format, std::size_t stateBytes,
                                     std::deque<Bytes>& columns) {
    PortableState::StoredTable stored{reader.text()};
    const std::uint64_t rows = reader.varint();
    // Each record comes with a byte at least, in its own table or in one that goes with it.
    if (rows >= none / 8 || rows > stateBytes) damaged("table '" + stored.name + "' is too long");
    stored.rows = static_cast<std::uint32_t>(rows);
    stored.columns.resize(readNameCount(reader));
    // Otherwise a few bytes could ask for any amount of memory.
    if (rows > 0 && stored.columns.empty()) damaged("table '" + stored.name + "' has no fields");
    for (PortableState::Column& column : stored.columns) {
        column.name = reader.text();
        column.type = static_cast<FieldType>(reader.integer<std::uint8_t>());
        if (column.type > FieldType::Single) damaged("field '" + column.name + "' has an unknown type");
        if (format == 1) {
            column.bytes = reader.raw(stored.rows * sizeOf(column.type));
        } else {
            unpackColumn(reader, stored.rows, sizeOf(column.type), columns.emplace_back());
            column.bytes = columns.back();
        }
    }
    return stored;
}

[[noreturn]] void unlike(const std::string& what) {
    throw Error(ErrorCode::Incompatible,
                "the state was not written by this version or an earlier one: " + what + " differs");
}

void copyTable(const PortableState::StoredTable& stored, TableBase& table) {
    const Layout& layout = table.layout();
    std::vector<const Field*> fields;
    for (const PortableState::Column& column : stored.columns) {
        fields.push_back(findNamed(layout.fields, column.name));
        if (fields.back() == nullptr || fields.back()->type != column.type || stored.find(column.name) != &column)
            unlike(stored.name + '.' + column.name);
    }
    std::byte* record = table.overwrite(stored.rows);
    for (std::uint32_t row = 0; row < stored.rows; ++row, record += layout.recordSize) {
        std::copy_n(layout.defaults, layout.recordSize, record);
        for (std::size_t i = 0; i < fields.size(); ++i) fields[i]->write(record, stored.columns[i][row]);
    }
}

}  // namespace

std::uint64_t PortableState::Column::operator[](std::uint32_t row) const {
    const std::size_t size = sizeOf(type);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < size; ++i) bits |= std::uint64_t{bytes[row * size + i]} << 8 * i;
    return bits;
}

const PortableState::Column* PortableState::StoredTable::find(std::string_view column) const {
    return findNamed(columns, column);
}
const PortableState::StoredTable* PortableState::find(std::string_view table) const { return findNamed(tables, table); }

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
    for (std::size_t left = readNameCount(reader); left > 0; --left)
        tables.push_back(readTable(reader, info.formatVersion, bytes.size(), convertedColumns_));
    for (std::size_t left = reader.count(9); left > 0; --left) {
        const auto key = reader.integer<std::uint64_t>();
        shapes.emplace_back(key, reader.block());
    }
    if (reader.remaining() != 0) damaged("it goes on past its end");
}

void PortableState::copyTo(Store& store) const {
    std::size_t used = 0;
    for (TableBase* table : store.tables()) {
        const StoredTable* stored = find(table->name());
        used += stored != nullptr ? 1 : 0;
        if (stored != nullptr)
            copyTable(*stored, *table);
        else
            table->overwrite(0);
    }
    if (used != tables.size()) unlike("the list of tables");
}

void PortableState::dropTable(std::string_view table) {
    std::erase_if(tables, [&](const StoredTable& stored) { return stored.name == table; });
}

void PortableState::dropColumn(std::string_view table, std::string_view column) {
    if (StoredTable* stored = findNamed(tables, table))
        std::erase_if(stored->columns, [&](const Column& each) { return each.name == column; });
}

void PortableState::changeColumn(std::string_view table, std::string_view column, std::string newName,
                                 FieldType newType, const std::function<std::uint64_t(std::uint64_t)>& convert) {
    StoredTable* stored = findNamed(tables, table);
    Column* old = stored != nullptr ? findNamed(stored->columns, column) : nullptr;
    if (old == nullptr) return;
    Bytes& bytes = convertedColumns_.emplace_back();
    appendColumn(bytes, newType, stored->rows, [&](std::uint32_t row) { return convert((*old)[row]); });
    *old = {std::move(newName), newType, bytes};
}

StateEncoder::StateEncoder(const Store& store, const StateInfo& info, std::span<const TableBase::Version> versions)
    : store_(store), info_(info), versions_(versions) {}

bool StateEncoder::writeNext(Bytes& out) {
    const std::size_t start = out.size(), tables = store_.tables().size();
    if (hashed_ < versions_.size()) {
        info_.hash += store_.tables()[hashed_]->hashOf(versions_[hashed_]);
        ++hashed_;
        return true;
    }
    if (table_ == tables) return false;
    if (table_ == 0 && field_ == 0) writeHeader(out);
    writeColumn(out);
    checksum_.add(out.data() + start, out.size() - start);
    return true;
}

void StateEncoder::writeHeader(Bytes& out) const {
    ByteWriter writer(out);
    writer.raw(magic);
    writer.integer(formatVersion);
    writer.integer(info_.simulationVersion);
    writer.integer(static_cast<std::uint8_t>(info_.path));
    writer.integer(info_.tick);
    writer.integer(info_.hash);
    writer.varint(store_.tables().size());
}

// Field by field rather than record by record, which compresses far better.
void StateEncoder::writeColumn(Bytes& out) {
    ByteWriter writer(out);
    const TableBase& table = *store_.tables()[table_];
    const TableBase::Version* version = versions_.empty() ? nullptr : &versions_[table_];
    const std::uint32_t rows = version != nullptr ? version->size : table.size();
    const std::size_t fields = rows == 0 ? 0 : table.layout().fields.size();
    if (field_ == 0) {
        writer.text(table.name());
        writer.varint(rows);
        writer.varint(fields);
    }
    if (field_ < fields) {
        const Field& field = table.layout().fields[field_++];
        writer.text(field.name);
        writer.integer(static_cast<std::uint8_t>(field.type));
        packColumn(table, version, rows, field, out);
    }
    if (field_ < fields) return;
    ++table_;
    field_ = 0;
}

void StateEncoder::finish(const ShapeLibrary& shapes, Bytes& out) {
    const std::size_t start = out.size();
    ByteWriter writer(out);
    writer.varint(shapes.size());
    for (const auto& [key, encoding] : shapes) {
        writer.integer(key);
        writer.block(encoding);
    }
    checksum_.add(out.data() + start, out.size() - start);
    writer.integer(checksum_.value());
}

Bytes encodeState(const Store& store, const StateInfo& info, const ShapeLibrary& shapes) {
    Bytes out;
    StateEncoder encoder(store, info);
    while (encoder.writeNext(out)) {
    }
    encoder.finish(shapes, out);
    return out;
}

}  // namespace core

StateInfo inspectState(ByteSpan state) { return core::PortableState(state).info; }

}  // namespace samestep
