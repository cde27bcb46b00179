// Typed access to a document. A value of the wrong type or range is an `Error` that gives the file, the line and the
// path.
#pragma once

#include "scene/src/document.hpp"
#include "scene/src/spelling.hpp"

#include <samestep/error.hpp>
#include <samestep/vector.hpp>

#include <array>
#include <concepts>
#include <limits>
#include <optional>
#include <utility>

namespace samestep::scene {

class Children;

/// An entry of a table of enumerated values.
template <class T>
using Choice = std::pair<std::string_view, T>;

/// Points at a value of a document, which has to outlive it. It is null for a key that is left out.
class Value {
public:
    Value() = default;
    explicit Value(const Document& document, std::uint32_t index = 0) : document_(&document), index_(index) {}

    explicit operator bool() const { return document_ != nullptr; }
    Kind kind() const { return document_->kind(index_); }
    /// Of a member of an object.
    std::string_view key() const { return document_->key(index_); }
    /// Null, unless this is an object with that key.
    Value member(std::string_view name) const;

    /// These two are empty for null, so a list that is left out needs no test.
    Children list() const;
    Children members() const;
    /// A list of exactly `size`, which a message describes as `expected`.
    Children tuple(std::uint32_t size, std::string_view expected) const;

    bool truth() const;
    std::string_view text() const;
    /// "30.0" and "3e1" are whole.
    std::uint64_t whole(std::uint64_t most) const;
    template <Number R>
    R number() const {
        expect(Kind::Number, "a number");
        const std::optional<R> parsed = parseNumber<R>(document_->characters(index_));
        if (!parsed) fail(described() + " is out of range");
        if (!document_->holdsDoubles) return *parsed;
        return R(parseNumber<Float>(document_->characters(index_))->toDouble());
    }
    /// Text that is in the table, in any letter case.
    template <class T, std::size_t Size>
    T oneOf(const std::array<Choice<T>, Size>& table) const {
        std::array<std::string_view, Size> names;
        for (std::size_t i = 0; i < Size; ++i) names[i] = table[i].first;
        return table[placeAmong(names)].second;
    }
    /// By the overloads of `convert`.
    template <class T>
    T as() const {
        T result{};
        convert(*this, result);
        return result;
    }

    /// Such as "scene.json:12: bodies[3].mass".
    std::string place() const;
    [[noreturn]] void fail(const std::string& cause) const;
    /// Rethrows a world's error. Its place is taken as a path that starts at this value.
    [[noreturn]] void fail(const Error& error) const;
    /// Runs `call`, and gives any `Error` that it throws the file, line and path of this value.
    template <class Call>
    auto blame(const Call& call) const {
        try {
            return call();
        } catch (const Error& error) {
            fail(error);
        }
    }

private:
    friend class Children;

    void expect(Kind expected, std::string_view description) const;
    std::size_t placeAmong(Words names) const;
    std::string described() const;
    std::string path() const;
    Value step(std::string_view segment) const;

    const Document* document_ = nullptr;
    std::uint32_t index_ = 0;
};

/// The items of a list or the members of an object.
class Children {
public:
    struct Iterator {
        Value value;

        Value operator*() const { return value; }
        void operator++() { value.index_ = value.document_->nextSibling(value.index_); }
        bool operator==(const Iterator& other) const { return value.index_ == other.value.index_; }
    };

    explicit Children(Value parent) : parent_(parent) {}

    std::uint32_t size() const { return parent_ ? (*parent_.document_)[parent_.index_].size : 0; }
    Iterator begin() const { return {parent_ ? Value(*parent_.document_, parent_.index_ + 1) : Value()}; }
    Iterator end() const {
        return {parent_ ? Value(*parent_.document_, parent_.document_->nextSibling(parent_.index_)) : Value()};
    }

private:
    Value parent_;
};

/// An object that remembers the keys it is asked for, so the code that reads it is the only list of them.
class Object {
public:
    explicit Object(Value value);

    Value value() const { return value_; }
    /// Null if the key is not there. `key` has to outlive this.
    Value find(std::string_view key);
    Value require(std::string_view key);
    template <class T>
    T get(std::string_view key) {
        return require(key).as<T>();
    }
    template <class T>
    T get(std::string_view key, T otherwise) {
        read(key, otherwise);
        return otherwise;
    }
    /// Leaves `target` alone if the key is not there.
    template <class T>
    void read(std::string_view key, T& target) {
        if (const Value found = find(key)) convert(found, target);
    }
    /// Refuses a key that nobody has asked for. Ask for each at most once.
    void finish() const;

private:
    bool wasAskedFor(std::string_view key) const;

    Value value_;
    std::vector<std::string_view> asked_;
    std::uint32_t found_ = 0;
};

inline void convert(Value value, bool& target) { target = value.truth(); }
inline void convert(Value value, std::string& target) { target = value.text(); }

/// No whole number of the format is negative.
template <std::integral T>
void convert(Value value, T& target) {
    target = static_cast<T>(value.whole(static_cast<std::uint64_t>(std::numeric_limits<T>::max())));
}

template <Number R>
void convert(Value value, R& target) {
    target = value.number<R>();
}

template <Number R>
void convert(Value value, Vec3<R>& target) {
    int axis = 0;
    for (const Value item : value.tuple(3, "[x, y, z]")) target[axis++] = item.number<R>();
}

template <Number R>
void convert(Value value, Quat<R>& target) {
    std::array<R, 4> parts;
    std::size_t count = 0;
    for (const Value item : value.tuple(4, "a quaternion [x, y, z, w]")) parts[count++] = item.number<R>();
    target = {parts[0], parts[1], parts[2], parts[3]};
}

template <class T>
void convert(Value value, std::optional<T>& target) {
    target = value.as<T>();
}

template <class T>
void convert(Value value, std::vector<T>& target) {
    target.clear();
    for (const Value item : value.list()) target.push_back(item.as<T>());
}

}  // namespace samestep::scene
