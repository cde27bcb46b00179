// The one file that includes nlohmann-json, which is slow to compile.
#include "scene/src/document.hpp"

#include "scene/src/text.hpp"

#include <samestep/error.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>
#include <unordered_map>

namespace samestep::scene {
namespace {

constexpr std::size_t mostNesting = 64;
/// Enough for the most bodies or the largest mesh. The nodes then take under a gigabyte.
constexpr std::size_t mostValues = std::size_t{1} << 26;
/// Far more than the names of any scene's shapes and materials.
constexpr std::size_t mostDistinctKeys = std::size_t{1} << 21;
constexpr std::uint32_t skipDistance = 256;

/// Where the string or comment that starts at `at` has its last character; `at` if none starts there.
std::size_t lastOfStringOrComment(const std::string& text, std::size_t at) {
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
        return at;
    }
    if (text[at] == '/' && text[at + 1] == '/') return std::min(text.find('\n', at), text.size());
    if (text[at] == '/' && text[at + 1] == '*') return std::min(text.find("*/", at + 2), text.size()) + 1;
    return at;
}

/// Replaces trailing commas and no-break spaces with spaces, since the parser refuses them.
/// Returns a bound on the number of values, which is zero if there is none.
std::size_t blankExtrasAndCount(std::string& text) {
    std::size_t separators = 0, lastComma = std::string::npos;
    char previous = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\xc2' && text[at + 1] == '\xa0') text[at] = text[at + 1] = ' ';
        const char current = text[at];
        if (current == ' ' || current == '\n' || current == '\t') continue;
        const std::size_t start = std::exchange(at, lastOfStringOrComment(text, at));
        if (current == '/' && at != start) continue;

        if ((current == ']' || current == '}') && lastComma != std::string::npos) text[lastComma] = ' ';
        lastComma = current == ',' && previous != '[' && previous != '{' ? at : std::string::npos;
        if (current == ',' || current == '[' || current == '{') ++separators;
        previous = current;
    }
    return previous == 0 ? 0 : separators + 1;
}

/// Feeds the parser and counts lines, which its events do not carry.
struct LineCounter {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    const char* at;
    /// Of the last character read. The parser reads one past a number, so a line feed counts only when it is left.
    std::uint32_t* line;
    bool afterLineFeed = false;

    char operator*() const { return *at; }
    LineCounter& operator++() {
        *line += afterLineFeed ? 1 : 0;
        afterLineFeed = *at++ == '\n';
        return *this;
    }
    bool operator==(const LineCounter& other) const { return at == other.at; }
};

/// The parser's message without its error code, and without the token that it quotes, which may be huge.
std::string plainCause(std::string_view what) {
    if (what.find("number overflow") != std::string_view::npos) return "a number is out of range";
    if (what.find("ill-formed UTF-8") != std::string_view::npos) return "the file has to be saved as UTF-8 or UTF-16";
    what = what.substr(0, what.find("; last read"));
    std::string cause(what.substr(what.find(" - ") + 3));
    if (cause.ends_with("expected '}'") || cause.ends_with("expected ']'")) cause.insert(cause.size() - 3, "',' or ");
    return cause;
}

/// The part of a line around `at`.
std::string excerpt(std::string_view text, std::size_t at) {
    constexpr std::size_t before = 30, after = 20;
    const auto inLine = [&](std::size_t i, bool near) { return text[i] != '\n' && (near || (text[i] & 0xc0) == 0x80); };
    std::size_t first = at, last = at;
    while (first > 0 && text[first - 1] != '\n' && inLine(first, at - first < before)) --first;
    while (last < text.size() && inLine(last, last - at < after)) ++last;
    while (first < last && (text[first] == ' ' || text[first] == '\t')) ++first;
    return shortened(text.substr(first, last - first));
}

}  // namespace

class Document::Builder final : public nlohmann::json::json_sax_t {
public:
    Builder(Document& document, std::string_view text) : document_(document), text_(text) {}

    void build() {
        nlohmann::json::sax_parse(LineCounter{text_.data(), &line_}, LineCounter{text_.data() + text_.size(), &line_},
                                  this, nlohmann::json::input_format_t::json, /*strict=*/true,
                                  /*ignore_comments=*/true);
    }

    bool null() override { return add(Kind::Null); }
    bool boolean(bool value) override { return add(value ? Kind::True : Kind::False); }
    bool number_integer(std::int64_t value) override { return add(Kind::Number, std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(Kind::Number, std::to_string(value)); }
    bool number_float(double /*value*/, const std::string& digits) override {
        // The parser has put in the decimal point of the host's locale.
        std::string number = digits;
        if (const auto point = number.find_first_not_of("0123456789+-eE"); point != std::string::npos)
            number[point] = '.';
        return add(Kind::Number, number);
    }
    bool string(std::string& value) override { return add(Kind::Text, value); }
    bool binary(nlohmann::json::binary_t& /*value*/) override { return false; }
    bool start_array(std::size_t /*size*/) override { return open(Kind::List); }
    bool start_object(std::size_t /*size*/) override { return open(Kind::Object); }
    bool end_array() override { return close(); }
    bool end_object() override {
        refuseRepeatedKeys();
        return close();
    }

    bool key(std::string& name) override {
        const auto [entry, isNew] = keyIndices_.try_emplace(name, static_cast<std::uint32_t>(document_.keys_.size()));
        if (isNew) {
            if (keyIndices_.size() > mostDistinctKeys) fail(line_, "there are too many different keys");
            document_.keys_.push_back(name);
            lastOwner_.push_back(noOwner);
        }
        key_ = entry->second;
        return true;
    }

    bool parse_error(std::size_t bytesRead, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::string near = bytesRead > text_.size() ? "" : ", near: " + excerpt(text_, bytesRead - 1);
        fail(line_, "not valid JSON: " + plainCause(error.what()) + near);
    }

private:
    static constexpr std::uint32_t noOwner = 0xffffffff;

    std::uint32_t nodeCount() const { return static_cast<std::uint32_t>(document_.nodes_.size()); }

    bool add(Kind kind, std::string_view characters = {}) {
        if (!open_.empty()) {
            const std::uint32_t place = document_.nodes_[open_.back()].size++;
            if (place > 0 && place % skipDistance == 0) document_.skipIndex_.emplace_back(open_.back(), nodeCount());
        }
        if (document_.lines_.empty() || document_.lines_.back().second != line_)
            document_.lines_.emplace_back(nodeCount(), line_);
        document_.nodes_.push_back({static_cast<std::uint32_t>(kind), std::exchange(key_, 0),
                                    static_cast<std::uint32_t>(document_.characters_.size()),
                                    static_cast<std::uint32_t>(characters.size())});
        document_.characters_ += characters;
        return true;
    }

    bool open(Kind kind) {
        if (open_.size() == mostNesting)
            fail(line_, "lists and objects are nested more than " + std::to_string(mostNesting) + " deep");
        add(kind);
        open_.push_back(nodeCount() - 1);
        return true;
    }

    bool close() {
        document_.nodes_[open_.back()].at = nodeCount();
        open_.pop_back();
        return true;
    }

    void refuseRepeatedKeys() {
        const std::uint32_t object = open_.back();
        for (std::uint32_t member = object + 1; member < nodeCount(); member = document_.nextSibling(member)) {
            if (std::exchange(lastOwner_[document_[member].key], object) == object)
                fail(document_.line(member), "the key " + inQuotes(document_.key(member)) + " is repeated");
        }
    }

    [[noreturn]] void fail(std::uint32_t line, const std::string& cause) const {
        throw Error(ErrorCode::BadData, document_.name_ + ":" + std::to_string(line), cause);
    }

    Document& document_;
    std::string_view text_;
    std::uint32_t line_ = 1, key_ = 0;
    /// The lists and objects that have not ended yet.
    std::vector<std::uint32_t> open_;
    std::unordered_map<std::string, std::uint32_t> keyIndices_;
    /// For each key, the last object that was seen to have it.
    std::vector<std::uint32_t> lastOwner_{noOwner};
};

Document::Document(std::string bytes, std::string name) : name_(std::move(name)) {
    const auto refuse = [&](const std::string& cause) { throw Error(ErrorCode::BadData, name_, cause); };
    std::string text = decodeText(std::move(bytes), name_);
    if (text.size() > mostFileBytes) refuse("is larger than " + std::to_string(mostFileBytes >> 20) + " MB");
    const std::size_t values = blankExtrasAndCount(text);
    if (values == 0) refuse("the file is empty");
    if (values > mostValues) refuse("holds more than " + std::to_string(mostValues) + " values");
    nodes_.reserve(values);
    Builder(*this, text).build();
    std::sort(skipIndex_.begin(), skipIndex_.end());
}

std::pair<std::uint32_t, std::uint32_t> Document::childToward(std::uint32_t parent, std::uint32_t descendant) const {
    const auto first = std::lower_bound(skipIndex_.begin(), skipIndex_.end(), std::pair(parent, std::uint32_t{0}));
    const auto last = std::upper_bound(first, skipIndex_.end(), std::pair(parent, descendant));
    std::uint32_t child = first == last ? parent + 1 : last[-1].second;
    std::uint32_t place = static_cast<std::uint32_t>(last - first) * skipDistance;
    for (; nextSibling(child) <= descendant; ++place) child = nextSibling(child);
    return {child, place};
}

std::uint32_t Document::line(std::uint32_t index) const {
    return std::partition_point(lines_.begin(), lines_.end(),
                                [&](const auto& start) { return start.first <= index; })[-1]
        .second;
}

}  // namespace samestep::scene
