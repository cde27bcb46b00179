#include <samestep/game_state.hpp>

#include "support/bytes.hpp"
#include "support/hash.hpp"

#include <algorithm>

namespace samestep {
namespace {

using Type = Fields::Type;

constexpr std::uint32_t magic = 0x53475353;  // "SSGS"
constexpr std::uint32_t formatVersion = 1;
constexpr int deepestNesting = 64;

[[noreturn]] void damaged() { throw Error(ErrorCode::BadData, "the game state is damaged"); }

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

std::string textOf(Type type, std::uint64_t bits) {
    const auto raw = static_cast<std::int64_t>(bits);
    switch (type) {
        case Type::Signed: return std::to_string(raw);
        case Type::Fixed: return toString(Fixed::fromRaw(raw));
        case Type::Double: return toString(Float::fromRaw(raw));
        case Type::Single: return toString(Float(std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
        default: return std::to_string(bits);
    }
}

/// A parsed description of a value. Every value takes a byte or more, which bounds each loop over a list.
struct Layout {
    Type type = Type::End;
    std::string name;
    std::uint64_t size = 0;
    std::vector<Layout> members;
};

Layout readLayout(ByteReader& in, int depth = 0) {
    Layout layout{.type = static_cast<Type>(in.integer<std::uint8_t>())};
    if (depth > deepestNesting || layout.type == Type::End || layout.type > Type::Record) damaged();
    if (layout.type == Type::Array && (layout.size = in.varint()) == 0) damaged();
    if (layout.type == Type::Array || layout.type == Type::List) layout.members.push_back(readLayout(in, depth + 1));
    if (layout.type != Type::Record) return layout;
    for (std::string name = in.text(); !name.empty(); name = in.text()) {
        layout.members.push_back(readLayout(in, depth + 1));
        layout.members.back().name = std::move(name);
    }
    if (layout.members.empty()) damaged();
    return layout;
}

std::uint64_t lengthOf(const Layout& list, ByteReader& in) { return list.type == Type::List ? in.count() : list.size; }

void skipValue(const Layout& layout, ByteReader& in) {
    if (layout.type == Type::Record) {
        for (const Layout& member : layout.members) skipValue(member, in);
    } else if (!layout.members.empty()) {
        for (std::uint64_t left = lengthOf(layout, in); left > 0; --left) skipValue(layout.members[0], in);
    } else if (layout.type == Type::Text || layout.type == Type::Opaque) {
        in.raw(layout.type == Type::Text ? in.count() : in.remaining());
    } else {
        readScalar(in, layout.type);
    }
}

struct StoredPart {
    std::string name;
    ByteSpan description, values;
    Hash hash = 0;
    Layout layout;
};

/// The values of each part that this returns are known to fit its layout.
std::vector<StoredPart> readParts(ByteSpan state) {
    std::vector<StoredPart> parts;
    if (state.empty()) return parts;
    if (state.size() < sizeof(Hash)) damaged();
    const ByteSpan body = state.first(state.size() - sizeof(Hash));
    if (ByteReader(state.last(sizeof(Hash))).integer<Hash>() != hashBytes(body.data(), body.size())) damaged();
    ByteReader in(body);
    if (in.integer<std::uint32_t>() != magic) throw Error(ErrorCode::BadData, "this is not a game state");
    if (in.varint() != formatVersion) throw Error(ErrorCode::Incompatible, "the game state is in a newer format");
    while (in.remaining() > 0) {
        StoredPart part{in.text(), in.block(), in.block(), in.integer<Hash>()};
        ByteReader description(part.description), values(part.values);
        part.layout = readLayout(description);
        skipValue(part.layout, values);
        if (values.remaining() > 0) damaged();
        parts.push_back(std::move(part));
    }
    return parts;
}

template <class Parts>
auto* named(Parts& parts, const std::string& name) {
    const auto found = std::find_if(parts.begin(), parts.end(), [&](const auto& part) { return part.name == name; });
    return found == parts.end() ? nullptr : &*found;
}

bool equal(ByteSpan a, ByteSpan b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

struct FieldDiffer {
    std::size_t most;
    std::vector<Difference> found;

    void report(const std::string& field, std::string first, std::string second, std::uint64_t firstBits = 0,
                std::uint64_t secondBits = 0) {
        if (found.size() < most)
            found.push_back({"", "game", field, std::move(first), std::move(second), firstBits, secondBits});
    }
    void scalars(const std::string& path, Type type, std::uint64_t a, std::uint64_t b) {
        if (a != b) report(path, textOf(type, a), textOf(type, b), a, b);
    }

    void lists(const std::string& path, const Layout& layout, ByteReader& a, ByteReader& b) {
        const std::uint64_t sizeA = lengthOf(layout, a), sizeB = lengthOf(layout, b), both = std::min(sizeA, sizeB);
        scalars(path + ".size", Type::Unsigned, sizeA, sizeB);
        for (std::uint64_t i = 0; i < both; ++i) values(path + "[" + std::to_string(i) + "]", layout.members[0], a, b);
        for (std::uint64_t i = both; i < std::max(sizeA, sizeB); ++i) skipValue(layout.members[0], i < sizeA ? a : b);
    }

    void values(const std::string& path, const Layout& layout, ByteReader& a, ByteReader& b) {
        if (layout.type == Type::Record) {
            for (const Layout& member : layout.members) values(path + "." + member.name, member, a, b);
        } else if (!layout.members.empty()) {
            lists(path, layout, a, b);
        } else if (layout.type == Type::Text) {
            const std::string first = a.text(), second = b.text();
            if (first != second) report(path, first, second);
        } else if (layout.type == Type::Opaque) {
            const ByteSpan first = a.raw(a.remaining()), second = b.raw(b.remaining());
            const auto at = std::mismatch(first.begin(), first.end(), second.begin(), second.end());
            if (at.first != first.end() && at.second != second.end())
                scalars(path + "[" + std::to_string(at.first - first.begin()) + "]", Type::Unsigned, *at.first,
                        *at.second);
            scalars(path + ".size", Type::Unsigned, first.size(), second.size());
        } else {
            scalars(path, layout.type, readScalar(a, layout.type), readScalar(b, layout.type));
        }
    }

    void parts(const StoredPart& a, const StoredPart& b) {
        if (!equal(a.description, b.description)) return report(a.name, "one layout", "another layout");
        // A hash callback may cover state that the save callback forgets.
        if (equal(a.values, b.values)) return scalars(a.name + ".hash", Type::Unsigned, a.hash, b.hash);
        ByteReader first(a.values), second(b.values);
        values(a.name, a.layout, first, second);
    }
};

}  // namespace

void Fields::member(std::string_view name) {
    if (mode_ != Mode::Describe) return;
    if (name.empty()) throw Error(ErrorCode::InvalidArgument, "a field of the game state has no name");
    ByteWriter(*out_).text(name);
}

std::uint64_t Fields::scalar(Type type, std::uint64_t bits) {
    if (mode_ == Mode::Describe) {
        out_->push_back(static_cast<std::uint8_t>(type));
    } else if (mode_ == Mode::Save) {
        writeScalar(ByteWriter(*out_), type, bits);
    } else {
        ByteReader in(in_);
        bits = readScalar(in, type);
        in_ = in_.last(in.remaining());
    }
    return bits;
}

std::size_t Fields::open(Type type, std::size_t size) {
    if (mode_ == Mode::Describe) {
        if (++depth_ > deepestNesting)
            throw Error(ErrorCode::InvalidArgument, "the game state nests more than 64 deep");
        out_->push_back(static_cast<std::uint8_t>(type));
        if (type == Type::Array) ByteWriter(*out_).varint(size);
        return 1;
    }
    if (type != Type::List) return size;
    const std::uint64_t length = scalar(Type::Unsigned, size);
    if (mode_ == Mode::Load && length > in_.size()) damaged();
    return static_cast<std::size_t>(length);
}

void Fields::close(Type type) {
    if (mode_ != Mode::Describe) return;
    --depth_;
    if (type == Type::Record) ByteWriter(*out_).text("");
}

void Fields::visit(std::string& text) {
    if (mode_ == Mode::Describe) {
        out_->push_back(static_cast<std::uint8_t>(Type::Text));
    } else if (mode_ == Mode::Save) {
        ByteWriter(*out_).text(text);
    } else {
        ByteReader in(in_);
        const ByteSpan bytes = in.block();
        text.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        in_ = in_.last(in.remaining());
    }
}

void GameState::Part::save(Bytes& out) const {
    if (!walk) return callbacks.save(out);
    Fields saver(Fields::Mode::Save, &out);
    walk(saver);
}

void GameState::Part::load(ByteSpan values) const {
    if (!walk) return callbacks.load(values);
    Fields loader(Fields::Mode::Load, nullptr, values);
    walk(loader);
}

Hash GameState::Part::hash(Bytes& scratch) const {
    if (callbacks.hash) return callbacks.hash();
    scratch.clear();
    save(scratch);
    return hashBytes(scratch.data(), scratch.size());
}

void GameState::addCallbacks(std::string name, Callbacks callbacks) {
    if (!callbacks.save || !callbacks.load) throw Error(ErrorCode::InvalidArgument, name, "needs both save and load");
    addPart({std::move(name), {}, std::move(callbacks), {static_cast<std::uint8_t>(Type::Opaque)}});
}

void GameState::addPart(Part part) {
    if (part.name.empty()) throw Error(ErrorCode::InvalidArgument, "a part of the game state has no name");
    if (named(parts_, part.name) != nullptr)
        throw Error(ErrorCode::InvalidArgument, part.name, "is already registered");
    if (part.walk) {
        Fields describer(Fields::Mode::Describe, &part.layout);
        part.walk(describer);
        try {
            ByteReader description(part.layout);
            readLayout(description);
        } catch (const Error&) {
            throw Error(ErrorCode::InvalidArgument, part.name, "holds a struct that lists no fields");
        }
    }
    parts_.push_back(std::move(part));
}

Hash GameState::hash() const {
    Hash sum = 0;
    for (const Part& part : parts_) sum += hashBytes(part.name.data(), part.name.size(), part.hash(scratch_));
    return sum;
}

void GameState::save(Bytes& out) const {
    out.clear();
    for (const Part& part : parts_) {
        scratch_.clear();
        part.save(scratch_);
        ByteWriter(out).block(scratch_);
    }
}

void GameState::load(ByteSpan saved) {
    ByteReader in(saved);
    for (const Part& part : parts_)
        if (in.remaining() > 0) part.load(in.block());
}

Bytes GameState::exportState() const {
    Bytes state;
    if (empty()) return state;
    ByteWriter out(state);
    out.integer(magic);
    out.varint(formatVersion);
    for (const Part& part : parts_) {
        out.text(part.name);
        out.block(part.layout);
        scratch_.clear();
        part.save(scratch_);
        out.block(scratch_);
        out.integer(part.hash(scratch_));
    }
    out.integer(hashBytes(state.data(), state.size()));
    return state;
}

void GameState::importState(ByteSpan state) {
    const std::vector<StoredPart> stored = readParts(state);
    const auto refuse = [](const std::string& name, const char* cause) {
        throw Error(ErrorCode::Incompatible, "the game state \"" + name + "\" " + cause);
    };
    for (const StoredPart& part : stored)
        if (named(parts_, part.name) == nullptr) refuse(part.name, "is stored but not registered");
    for (const Part& part : parts_) {
        const StoredPart* source = named(stored, part.name);
        if (source == nullptr)
            refuse(part.name, "is registered but not stored");
        else if (!equal(source->description, part.layout))
            refuse(part.name, "was stored with other fields or types");
    }
    for (const Part& part : parts_) part.load(named(stored, part.name)->values);
}

std::vector<Difference> diffGameStates(ByteSpan first, ByteSpan second, std::size_t maxDifferences) {
    const std::vector<StoredPart> a = readParts(first), b = readParts(second);
    FieldDiffer differ{maxDifferences, {}};
    for (const StoredPart& part : a) {
        if (const StoredPart* other = named(b, part.name)) {
            differ.parts(part, *other);
        } else {
            differ.report(part.name, "present", "missing");
        }
    }
    for (const StoredPart& part : b)
        if (named(a, part.name) == nullptr) differ.report(part.name, "missing", "present");
    return differ.found;
}

}  // namespace samestep
