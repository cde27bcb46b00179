#include "scene/src/value.hpp"

#include "scene/src/text.hpp"

#include <algorithm>
#include <charconv>

namespace samestep::scene {
namespace {

template <class T>
std::optional<T> parseDigits(std::string_view digits) {
    T value{};
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) return std::nullopt;
    return value;
}

/// The exact value of a JSON number, if that is whole and fits.
std::optional<std::uint64_t> parseWhole(std::string_view number) {
    const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
    std::string_view exponentText = mark < number.size() ? number.substr(mark + 1) : "0";
    if (exponentText.front() == '+') exponentText.remove_prefix(1);

    std::string digits(number.substr(0, mark));
    std::int64_t zeros = 0;
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        zeros -= static_cast<std::int64_t>(digits.size() - point);
    }
    if (digits.find_first_not_of("-0") == std::string::npos) return 0;
    for (; digits.back() == '0'; digits.pop_back()) ++zeros;

    const std::optional<std::int32_t> exponent = parseDigits<std::int32_t>(exponentText);
    if (!exponent) return std::nullopt;
    zeros += *exponent;
    if (zeros < 0 || zeros > std::numeric_limits<std::uint64_t>::digits10) return std::nullopt;
    return parseDigits<std::uint64_t>(digits.append(static_cast<std::size_t>(zeros), '0'));
}

/// Adds a key, or a path that starts with one or with an index.
std::string joined(const std::string& path, std::string_view more) {
    return path + (path.empty() || more.empty() || more.front() == '[' ? "" : ".") + std::string(more);
}

}  // namespace

Value Value::member(std::string_view name) const {
    if (document_ == nullptr || kind() != Kind::Object) return {};
    for (const Value child : Children(*this))
        if (child.key() == name) return child;
    return {};
}

Children Value::list() const {
    if (*this) expect(Kind::List, "a list");
    return Children(*this);
}

Children Value::members() const {
    if (*this) expect(Kind::Object, "an object");
    return Children(*this);
}

Children Value::tuple(std::uint32_t size, std::string_view expected) const {
    if (kind() != Kind::List || Children(*this).size() != size)
        fail("must be " + std::string(expected) + ", not " + described());
    return Children(*this);
}

bool Value::truth() const {
    if (kind() != Kind::True) expect(Kind::False, "true or false");
    return kind() == Kind::True;
}

std::string_view Value::text() const {
    expect(Kind::Text, "text in quotes");
    return document_->characters(index_);
}

std::uint64_t Value::whole(std::uint64_t most) const {
    expect(Kind::Number, "a whole number");
    const std::optional<std::uint64_t> parsed = parseWhole(document_->characters(index_));
    if (!parsed || *parsed > most)
        fail("must be a whole number from 0 to " + std::to_string(most) + ", not " + described());
    return *parsed;
}

void Value::expect(Kind expected, std::string_view description) const {
    if (kind() != expected) fail("must be " + std::string(description) + ", not " + described());
}

std::size_t Value::placeAmong(Words names) const {
    const std::string_view word = text();
    for (std::size_t i = 0; i < names.size(); ++i)
        if (equalIgnoringCase(word, names[i])) return i;
    fail(unknownWord("value", word, names));
}

std::string Value::described() const {
    switch (kind()) {
        case Kind::Null: return "null";
        case Kind::False: return "false";
        case Kind::True: return "true";
        case Kind::Number: return shortened(document_->characters(index_));
        case Kind::Text: return "the text " + inQuotes(document_->characters(index_));
        case Kind::List: return "a list of " + std::to_string(Children(*this).size());
        case Kind::Object: break;
    }
    return "an object";
}

// Nodes do not know their parents: only a message needs a path, so it is found from the root.
std::string Value::path() const {
    std::string result;
    for (std::uint32_t parent = 0; parent != index_;) {
        const auto [child, count] = document_->childToward(parent, index_);
        result = joined(result, document_->kind(parent) == Kind::List ? "[" + std::to_string(count) + "]"
                                                                      : shortened(document_->key(child)));
        parent = child;
    }
    return result;
}

std::string Value::place() const {
    const std::vector<std::string>& origins = document_->origins;
    if (const std::uint32_t line = document_->line(index_); line <= origins.size())
        return document_->name() + ": " + (origins[line - 1].empty() ? path() : origins[line - 1] + ", as " + path());
    return document_->name() + ":" + std::to_string(document_->line(index_)) + (index_ == 0 ? "" : ": " + path());
}

void Value::fail(const std::string& cause) const { throw Error(ErrorCode::BadData, place(), cause); }

/// `segment` is a key or "[3]".
Value Value::step(std::string_view segment) const {
    if (kind() != Kind::List) return member(segment);
    std::optional<std::uint32_t> skip = parseDigits<std::uint32_t>(segment.substr(1));
    for (const Value item : list())
        if (skip && (*skip)-- == 0) return item;
    return {};
}

void Value::fail(const Error& error) const {
    if (error.place().starts_with(document_->name() + ':')) throw error;
    Value at = *this;
    std::string cause = error.cause();
    std::string_view rest = error.place();
    while (!rest.empty()) {
        // If a shape or material is used by name, the path continues at its definition.
        if (at.kind() == Kind::Text) {
            const Value named = Value(*document_).member(std::string(at.key()) + "s").member(at.text());
            if (!named) break;
            cause += " (as used by " + std::exchange(at, named).path() + ")";
        }
        const std::string_view segment = rest.substr(0, rest.find_first_of(".[", 1));
        const Value next = at.step(segment);
        if (!next) break;
        at = next;
        rest.remove_prefix(segment.size());
        if (rest.starts_with('.')) rest.remove_prefix(1);
    }
    throw Error(error.code(), joined(at.place(), rest), cause);
}

Object::Object(Value value) : value_(value) {
    constexpr std::size_t mostKeysOfAnyObject = 32;
    static_cast<void>(value.members());
    asked_.reserve(mostKeysOfAnyObject);
}

Value Object::find(std::string_view key) {
    asked_.push_back(key);
    if (found_ == Children(value_).size()) return {};
    const Value found = value_.member(key);
    found_ += found ? 1 : 0;
    return found;
}

Value Object::require(std::string_view key) {
    if (const Value found = find(key)) return found;
    for (const Value member : value_.members())
        if (!wasAskedFor(member.key()) && resembles(member.key(), key))
            member.fail(unknownWord("key", member.key(), {&key, 1}));
    value_.fail("the key " + inQuotes(key) + " is missing");
}

void Object::finish() const {
    if (found_ == Children(value_).size()) return;
    for (const Value member : value_.members())
        if (!wasAskedFor(member.key())) member.fail(unknownWord("key", member.key(), asked_));
}

bool Object::wasAskedFor(std::string_view key) const {
    return std::find(asked_.begin(), asked_.end(), key) != asked_.end();
}

}  // namespace samestep::scene
