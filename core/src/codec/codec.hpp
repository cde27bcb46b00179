// The arguments of commands as bytes.
//
// A struct is the count of its members and then each of them. A later version may add members at the end: those that
// the bytes lack keep their defaults.
#pragma once

#include <samestep/history.hpp>
#include <samestep/members.hpp>

#include "core/src/codec/encoded.hpp"
#include "core/src/store/shape_registry.hpp"
#include "support/bytes.hpp"

namespace samestep::core {

template <Number R>
class Encoder {
public:
    explicit Encoder(Encoded<R>& out) : writer_(out.bytes), shapes_(out.shapes) {}

    template <class... T>
    void writeAll(const T&... values) {
        writer_.varint(sizeof...(T));
        (write(values), ...);
    }

    void write(const std::string& text) { writer_.text(text); }
    void write(R value) { writer_.integer(value.raw()); }
    void write(const Vec3<R>& v) { write(v.x), write(v.y), write(v.z); }
    void write(const Quat<R>& q) { write(q.vector()), write(q.w); }
    template <class T>
    requires std::integral<T> || std::is_enum_v<T>
    void write(T value) { writer_.varint(static_cast<std::uint64_t>(value)); }
    template <class T>
    void write(const std::optional<T>& value) {
        write(value.has_value());
        if (value) write(*value);
    }
    template <class T>
    void write(std::span<const T> items) {
        writeList(items);
    }
    template <class T>
    void write(const std::vector<T>& items) {
        writeList(items);
    }
    template <class T, std::size_t Size>
    void write(const std::array<T, Size>& items) {
        for (const T& item : items) write(item);
    }
    template <Listed T>
    void write(const T& value) {
        // `members` serves the decoder too, and nothing is written through it here.
        members(const_cast<T&>(value), [this](const auto&... each) {
            static_assert(!std::is_aggregate_v<T> || hasMembers<T, sizeof...(each)>,
                          "`members` leaves one out, which replays would lose");
            this->writeAll(each...);
        });
    }
    void write(const Shape<R>& shape) {
        write(shape.index());
        std::visit([this](const auto& kind) { this->write(kind); }, shape);
    }
    void write(const CookedShape<R>& shape) {
        shapes_.push_back(shape);
        writer_.integer(solver::keyOf(*shape.data()));
    }

private:
    template <class List>
    void writeList(const List& items) {
        write(items.size());
        for (const typename List::value_type& item : items) write(item);
    }

    ByteWriter writer_;
    std::vector<CookedShape<R>>& shapes_;
};

/// Puts the shape with `key` into `registry`, cooking it from `encoding` if it is not there. Throws `BadData`.
template <Number R>
CookedShape<R> requireShape(std::uint64_t key, ShapeRegistry<R>& registry, std::optional<ByteSpan> encoding) {
    if (const CookedShape<R>* known = registry.find(key)) return *known;
    if (!encoding)
        throw Error(ErrorCode::BadData, "a shape is missing: it was stored apart, and is not in the library given");
    CookedShape<R> shape = solver::decodeShape<R>(*encoding);
    if (registry.add(shape) != key)
        throw Error(ErrorCode::BadData, "a stored shape is damaged: its content does not match its key");
    return shape;
}

inline std::optional<ByteSpan> findShape(const ShapeLibrary* library, std::uint64_t key) {
    if (library == nullptr || !library->contains(key)) return {};
    return library->at(key);
}

/// What holds a decoded argument of type T.
template <class T>
struct Held {
    using Type = T;
};
template <class T>
struct Held<std::span<const T>> {
    using Type = std::vector<T>;
};

/// It checks only the form. The command checks the values, as it would a caller's.
template <Number R>
class Decoder {
public:
    Decoder(ByteReader& reader, ShapeRegistry<R>& registry, const ShapeLibrary* library)
        : reader_(reader), registry_(registry), library_(library) {}

    template <class... T>
    void readAll(T&... values) {
        [[maybe_unused]] std::uint64_t left = reader_.varint();
        if (left > sizeof...(T))
            throw Error(ErrorCode::Incompatible, "a command has more parts than this version knows");
        ((left > 0 ? (--left, read(values)) : void()), ...);
    }

    void read(std::string& text) { text = reader_.text(); }
    void read(R& value) { value = R::fromRaw(reader_.integer<std::int64_t>()); }
    void read(Vec3<R>& v) { read(v.x), read(v.y), read(v.z); }
    void read(Quat<R>& q) { read(q.x), read(q.y), read(q.z), read(q.w); }
    template <class T>
    requires std::integral<T> || std::is_enum_v<T>
    void read(T& value) { value = static_cast<T>(reader_.varint()); }
    template <class T>
    void read(std::optional<T>& value) {
        if (next<bool>()) value = next<T>();
    }
    template <class T>
    void read(std::vector<T>& items) {
        items.clear();
        for (std::size_t left = reader_.count(); left > 0; --left) items.push_back(next<T>());
    }
    template <class T, std::size_t Size>
    void read(std::array<T, Size>& items) {
        for (T& item : items) read(item);
    }
    template <Listed T>
    void read(T& value) {
        members(value, [this](auto&... each) { this->readAll(each...); });
    }
    void read(Shape<R>& shape) {
        switch (reader_.varint()) {
            case 0: shape = next<Sphere<R>>(); return;
            case 1: shape = next<Box<R>>(); return;
            case 2: shape = next<Capsule<R>>(); return;
            case 3: shape = next<Cylinder<R>>(); return;
            case 4: shape = next<Plane>(); return;
            case 5: break;
            default:
                throw Error(ErrorCode::Incompatible, "a command has a kind of shape that this version does not know");
        }
        const auto key = reader_.integer<std::uint64_t>();
        shape = requireShape(key, registry_, findShape(library_, key));
    }

private:
    template <class T>
    T next() {
        T value{};
        read(value);
        return value;
    }

    ByteReader& reader_;
    ShapeRegistry<R>& registry_;
    const ShapeLibrary* library_;
};

}  // namespace samestep::core
