// Writes JSON on one line.
#pragma once

#include <samestep/types.hpp>
#include <samestep/vector.hpp>

#include <concepts>
#include <string>
#include <string_view>

namespace samestep::scene {

/// 16 lower-case hex digits.
std::string hex(Hash hash);

/// It puts in the commas: `json.beginObject().field("ticks", 60).key("files").beginList()`, and so on.
class JsonWriter {
public:
    JsonWriter& beginObject() { return literal("").punctuate('{', false); }
    JsonWriter& endObject() { return punctuate('}', true); }
    JsonWriter& beginList() { return literal("").punctuate('[', false); }
    JsonWriter& endList() { return punctuate(']', true); }
    JsonWriter& key(std::string_view name);

    /// Any bytes will do: what is not UTF-8 becomes U+FFFD.
    JsonWriter& value(std::string_view text);
    JsonWriter& value(const char* text) { return value(std::string_view(text)); }
    JsonWriter& value(bool truth) { return literal(truth ? "true" : "false"); }
    JsonWriter& value(std::nullptr_t) { return literal("null"); }
    /// For measurements, to six decimals.
    JsonWriter& value(double number) { return literal(std::to_string(number)); }
    template <std::integral T>
    JsonWriter& value(T number) {
        return literal(std::to_string(number));
    }
    /// Exact.
    template <Number R>
    JsonWriter& value(R number) {
        return literal(toString(number));
    }
    template <Number R>
    JsonWriter& value(const Vec3<R>& v) {
        return beginList().value(v.x).value(v.y).value(v.z).endList();
    }
    template <Number R>
    JsonWriter& value(const Quat<R>& q) {
        return beginList().value(q.x).value(q.y).value(q.z).value(q.w).endList();
    }

    template <class T>
    JsonWriter& field(std::string_view name, const T& content) {
        return key(name).value(content);
    }

    const std::string& text() const { return text_; }

    /// A value that is JSON already.
    JsonWriter& literal(std::string_view token);

private:
    JsonWriter& punctuate(char mark, bool endsValue);

    std::string text_;
    bool afterValue_ = false;
};

}  // namespace samestep::scene
