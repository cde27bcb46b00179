#include "tools/src/hash_file.hpp"

#include "scene/src/text.hpp"

#include <samestep/error.hpp>

#include <algorithm>
#include <charconv>

namespace samestep::tools {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

template <class T>
bool parseWhole(std::string_view text, T& value, int base) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc{} && end == text.data() + text.size();
}

std::optional<HashLine> parseLine(std::string_view line) {
    constexpr std::size_t hashDigits = 16;
    const std::size_t gap = std::min(line.find_first_of(blanks), line.size());
    const std::string_view hash = trimmed(line.substr(gap));
    HashLine parsed;
    if (!parseWhole(line.substr(0, gap), parsed.tick, 10) || parsed.tick < 0) return std::nullopt;
    if (hash.size() != hashDigits || !parseWhole(hash, parsed.hash, 16)) return std::nullopt;
    return parsed;
}

}  // namespace

std::vector<HashLine> parseHashFile(std::string bytes, const std::string& name) {
    const std::string text = scene::decodeText(std::move(bytes), name);
    std::vector<HashLine> lines;
    std::size_t number = 0;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        ++number;
        const std::string_view line = trimmed(std::string_view(text).substr(start, end - start));
        if (line.empty() || line.front() == '#') continue;
        const auto parsed = parseLine(line);
        if (!parsed) {
            throw Error(ErrorCode::BadData, name + ":" + std::to_string(number),
                        scene::inQuotes(line) + " is not a tick and a hash of 16 hex digits");
        }
        lines.push_back(*parsed);
    }
    if (lines.empty()) throw Error(ErrorCode::BadData, name, "holds no hashes");
    return lines;
}

HashComparison compareHashes(const std::vector<HashLine>& first, const std::vector<HashLine>& second) {
    HashComparison missing;
    auto a = first.begin(), b = second.begin();
    while (a != first.end() || b != second.end()) {
        if (a != first.end() && b != second.end() && a->tick == b->tick) {
            if (a->hash != b->hash) return {a->tick, a->hash, b->hash};
            ++a;
            ++b;
        } else if (b == second.end() || (a != first.end() && a->tick < b->tick)) {
            if (!missing.tick) missing = {a->tick, a->hash, std::nullopt};
            ++a;
        } else {
            if (!missing.tick) missing = {b->tick, std::nullopt, b->hash};
            ++b;
        }
    }
    return missing;
}

}  // namespace samestep::tools
