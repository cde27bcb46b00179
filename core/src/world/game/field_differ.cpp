// Puts stored game states into words: their fields, and where two differ.
#include "core/src/world/game/field_differ.hpp"

#include "support/checks.hpp"
#include "support/hash.hpp"

#include <algorithm>

namespace samestep {
namespace core {
namespace {

std::string textOfScalar(Fields::Type type, std::uint64_t bits) {
    const auto raw = static_cast<std::int64_t>(bits);
    switch (type) {
        case Fields::Type::Signed: return std::to_string(raw);
        case Fields::Type::Fixed: return toString(Fixed::fromRaw(raw));
        case Fields::Type::Double: return toString(Float::fromRaw(raw));
        case Fields::Type::Single: return toString(Float(std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
        default: return std::to_string(bits);
    }
}

/// A shape stands for itself by a hash.
std::uint64_t readBits(ByteReader& in, Fields::Type type) {
    if (type != Fields::Type::Shape) return readScalar(in, type);
    const ByteSpan shape = in.block();
    return hashBytes(shape.data(), shape.size());
}

/// The number that comes before a container's items, and its path.
std::pair<std::string, std::uint64_t> headOf(const std::string& path, const FieldLayout& container,
                                             const Items& items) {
    if (container.type == Fields::Type::Variant) return {path + ".index", items.index};
    return {path + (container.type == Fields::Type::Optional ? ".hasValue" : ".size"), items.count};
}

std::string itemPath(const std::string& path, const FieldLayout& container, std::uint64_t index) {
    const bool isSequence = container.type == Fields::Type::List || container.type == Fields::Type::Array;
    return isSequence ? path + '[' + std::to_string(index) + ']' : path;
}

struct StoredFieldLister {
    std::vector<StoredField>& found;
    std::size_t end;

    void add(std::string path, std::string value) {
        if (found.size() < end) found.push_back({std::move(path), std::move(value)});
    }
    void list(const std::string& path, const FieldLayout& layout, ByteReader& in) {
        if (layout.isContainer()) {
            const Items items = readItems(layout, in);
            const auto [name, head] = headOf(path, layout, items);
            if (layout.type != Fields::Type::Array) add(name, std::to_string(head));
            for (std::uint64_t i = 0; i < items.count && found.size() < end; ++i)
                list(itemPath(path, layout, i), items.layout, in);
        } else if (layout.type == Fields::Type::Record) {
            if (layout.members.empty()) add(path, "{}"), readValue(layout, in);
            for (const FieldLayout& member : layout.members)
                if (found.size() < end) list(path + '.' + member.name, member, in);
        } else {
            add(path,
                layout.type == Fields::Type::Text ? in.text() : textOfScalar(layout.type, readBits(in, layout.type)));
        }
    }
};

}  // namespace

void FieldDiffer::report(const std::string& path, std::string first, std::string second, std::uint64_t firstBits,
                         std::uint64_t secondBits) {
    if (found.size() < most_)
        found.push_back({"", "game", path, std::move(first), std::move(second), firstBits, secondBits});
}

void FieldDiffer::scalars(const std::string& path, Fields::Type type, std::uint64_t a, std::uint64_t b) {
    if (a != b) report(path, textOfScalar(type, a), textOfScalar(type, b), a, b);
}

void FieldDiffer::items(const std::string& path, const FieldLayout& layout, ByteReader a, ByteReader b,
                        const FieldPatch* patch) {
    const Items first = readItems(layout, a), second = readItems(layout, b);
    const auto [name, head] = headOf(path, layout, first);
    scalars(name, Fields::Type::Unsigned, head, headOf(path, layout, second).second);
    if (first.index != second.index) return;
    std::uint64_t both = std::min(first.count, second.count);
    if (patch != nullptr && layout.type == Fields::Type::Array) both = std::min(both, patch->storedSize());
    const FieldPatch* inner = patch != nullptr ? patch->sources[first.index].patch.get() : nullptr;
    for (std::uint64_t i = 0; i < both; ++i)
        values(itemPath(path, layout, i), first.layout, readValue(first.layout, a), readValue(first.layout, b), inner);
}

void FieldDiffer::bytes(const std::string& path, ByteSpan a, ByteSpan b) {
    const auto at = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
    if (at.first != a.end() && at.second != b.end())
        scalars(support::indexed(path, static_cast<std::size_t>(at.first - a.begin())), Fields::Type::Unsigned,
                *at.first, *at.second);
    scalars(path + ".size", Fields::Type::Unsigned, a.size(), b.size());
}

void FieldDiffer::values(const std::string& path, const FieldLayout& layout, ByteSpan a, ByteSpan b,
                         const FieldPatch* patch) {
    if (found.size() >= most_ || std::equal(a.begin(), a.end(), b.begin(), b.end())) return;
    ByteReader first(a), second(b);
    if (layout.isContainer()) return items(path, layout, first, second, patch);
    if (layout.type == Fields::Type::Opaque) return bytes(path, a, b);
    if (layout.type == Fields::Type::Text) return report(path, first.text(), second.text());
    if (layout.type != Fields::Type::Record)
        return scalars(path, layout.type, readBits(first, layout.type), readBits(second, layout.type));
    for (std::size_t i = 0; i < layout.members.size(); ++i) {
        const FieldLayout& member = layout.members[i];
        const ByteSpan inFirst = readValue(member, first), inSecond = readValue(member, second);
        if (patch != nullptr && patch->sources[i].patch == nullptr) continue;
        values(path + '.' + member.name, member, inFirst, inSecond,
               patch != nullptr ? patch->sources[i].direct() : nullptr);
    }
}

}  // namespace core

std::vector<Difference> diffGameStates(ByteSpan first, ByteSpan second, std::size_t maxDifferences) {
    const core::StoredGameState a(first), b(second);
    core::FieldDiffer differ(maxDifferences);
    for (std::size_t i = 0; i < a.values.size(); ++i) {
        const core::FieldLayout& part = a.layout.members[i];
        const std::optional<std::size_t> other = findMember(b.layout, part.name);
        if (!other)
            differ.report(part.name, "present", "missing");
        else if (!sameLayout(part, b.layout.members[*other]))
            differ.report(part.name, "one layout", "another layout");
        else if (std::equal(a.values[i].begin(), a.values[i].end(), b.values[*other].begin(), b.values[*other].end()))
            // A hash callback may cover state that the save callback forgets.
            differ.scalars(part.name + ".hash", Fields::Type::Unsigned, a.hashes[i], b.hashes[*other]);
        else
            differ.values(part.name, part, a.values[i], b.values[*other]);
    }
    for (const core::FieldLayout& part : b.layout.members)
        if (!findMember(a.layout, part.name)) differ.report(part.name, "missing", "present");
    return std::move(differ.found);
}

std::vector<StoredField> listGameState(ByteSpan state, std::size_t maxFields) {
    const core::StoredGameState stored(state);
    std::vector<StoredField> found;
    for (std::size_t i = 0; i < stored.values.size(); ++i) {
        const core::FieldLayout& part = stored.layout.members[i];
        core::StoredFieldLister lister{found, found.size() + std::min(maxFields, SIZE_MAX - found.size())};
        ByteReader in(stored.values[i]);
        if (part.type != Fields::Type::Opaque) {
            lister.list(part.name, part, in);
            continue;
        }
        lister.add(part.name + ".size", std::to_string(in.remaining()));
        lister.add(part.name + ".hash", std::to_string(stored.hashes[i]));
    }
    return found;
}

}  // namespace samestep
