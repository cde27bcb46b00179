#include "core/src/world/game/field_layout.hpp"

#include "support/hash.hpp"

#include <algorithm>

namespace samestep::core {
namespace {

using Type = FieldLayout::Type;

FieldLayout readNestedLayout(ByteReader& in, std::size_t depth) {
    FieldLayout layout{.type = static_cast<Type>(in.integer<std::uint8_t>())};
    if (depth > deepestNesting || layout.type == Type::End || layout.type > Type::Shape) damagedGameState();
    if (layout.type == Type::Opaque && depth > 0) damagedGameState();
    if (layout.type == Type::Array && (layout.size = in.varint()) == 0) damagedGameState();

    std::size_t items = layout.type == Type::Array || layout.type == Type::List || layout.type == Type::Optional;
    if (layout.type == Type::Variant && (items = in.count()) == 0) damagedGameState();
    for (; items > 0; --items) layout.members.push_back(readNestedLayout(in, depth + 1));
    if (layout.type != Type::Record) return layout;
    for (std::string name = in.text(); !name.empty(); name = in.text()) {
        layout.members.push_back(readNestedLayout(in, depth + 1));
        layout.members.back().name = std::move(name);
    }
    return layout;
}

void skipValue(const FieldLayout& layout, ByteReader& in) {
    if (layout.isContainer()) {
        for (Items items = readItems(layout, in); items.count > 0; --items.count) skipValue(items.layout, in);
    } else if (layout.type == Type::Record) {
        for (const FieldLayout& member : layout.members) skipValue(member, in);
        if (layout.members.empty()) in.varint();
    } else if (layout.type == Type::Text || layout.type == Type::Shape) {
        in.block();
    } else if (layout.type == Type::Opaque) {
        in.raw(in.remaining());
    } else {
        readScalar(in, layout.type);
    }
}

}  // namespace

void damagedGameState() { throw Error(ErrorCode::BadData, "the game state is damaged"); }

void writeLayout(ByteWriter out, const FieldLayout& layout) {
    out.integer(static_cast<std::uint8_t>(layout.type));
    if (layout.type == Type::Array) out.varint(layout.size);
    if (layout.type == Type::Variant) out.varint(layout.members.size());
    for (const FieldLayout& member : layout.members) {
        if (layout.type == Type::Record) out.text(member.name);
        writeLayout(out, member);
    }
    if (layout.type == Type::Record) out.text("");
}

FieldLayout readLayout(ByteSpan bytes) {
    ByteReader in(bytes);
    FieldLayout layout = readNestedLayout(in, 0);
    if (in.remaining() > 0) damagedGameState();
    return layout;
}

bool sameLayout(const FieldLayout& a, const FieldLayout& b) {
    return a.type == b.type && a.size == b.size &&
           std::equal(a.members.begin(), a.members.end(), b.members.begin(), b.members.end(),
                      [](const FieldLayout& x, const FieldLayout& y) { return x.name == y.name && sameLayout(x, y); });
}

void writeScalar(ByteWriter out, Type type, std::uint64_t bits) {
    switch (type) {
        case Type::Unsigned: return out.varint(bits);
        case Type::Signed: return out.varint(bits << 1 ^ (0 - (bits >> 63)));
        case Type::Single: return out.integer(static_cast<std::uint32_t>(bits));
        default: return out.integer(bits);
    }
}

std::uint64_t readScalar(ByteReader& in, Type type) {
    if (type == Type::Single) return in.integer<std::uint32_t>();
    if (type != Type::Unsigned && type != Type::Signed) return in.integer<std::uint64_t>();
    const std::uint64_t coded = in.varint();
    return type == Type::Signed ? coded >> 1 ^ (0 - (coded & 1)) : coded;
}

Items readItems(const FieldLayout& container, ByteReader& in) {
    if (container.type == Type::Array) return {container.members[0], container.size};
    if (container.type == Type::List) return {container.members[0], in.count()};
    const std::uint64_t choice = in.varint();
    if (choice >= (container.type == Type::Optional ? 2 : container.members.size())) damagedGameState();
    if (container.type == Type::Optional) return {container.members[0], choice};
    const auto index = static_cast<std::size_t>(choice);
    return {container.members[index], 1, index};
}

ByteSpan readValue(const FieldLayout& layout, ByteReader& in) {
    ByteReader start = in;
    skipValue(layout, in);
    return start.raw(start.remaining() - in.remaining());
}

void writeZero(ByteWriter out, const FieldLayout& layout) {
    switch (layout.type) {
        case Type::Fixed:
        case Type::Double:
        case Type::Single: return writeScalar(out, layout.type, 0);
        case Type::Array:
            for (std::uint64_t i = 0; i < layout.size; ++i) writeZero(out, layout.members[0]);
            return;
        case Type::Record:
            for (const FieldLayout& member : layout.members) writeZero(out, member);
            if (!layout.members.empty()) return;
            [[fallthrough]];
        default: out.varint(0);
    }
    if (layout.type == Type::Variant) writeZero(out, layout.members[0]);
}

StoredGameState::StoredGameState(ByteSpan state) {
    if (state.empty()) return;
    if (state.size() < sizeof(Hash)) damagedGameState();
    const ByteSpan body = state.first(state.size() - sizeof(Hash));
    if (ByteReader(state.last(sizeof(Hash))).integer<Hash>() != hashBytes(body.data(), body.size())) damagedGameState();
    ByteReader in(body);
    if (in.integer<std::uint32_t>() != magic) throw Error(ErrorCode::BadData, "this is not a game state");
    if (in.varint() != formatVersion) throw Error(ErrorCode::Incompatible, "the game state is in a newer format");
    while (in.remaining() > 0) {
        std::string name = in.text();
        layout.members.push_back(readLayout(in.block()));
        layout.members.back().name = std::move(name);
        ByteReader part(in.block());
        values.push_back(readValue(layout.members.back(), part));
        if (part.remaining() > 0) damagedGameState();
        hashes.push_back(in.integer<Hash>());
    }
}

std::optional<std::size_t> findMember(const FieldLayout& record, std::string_view name) {
    for (std::size_t i = 0; i < record.members.size(); ++i)
        if (record.members[i].name == name) return i;
    return std::nullopt;
}

}  // namespace samestep::core
