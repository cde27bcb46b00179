#include "scene/src/spelling.hpp"

#include "scene/src/text.hpp"

#include <samestep/types.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

namespace samestep::scene {
namespace {

constexpr std::size_t unlike = std::numeric_limits<std::size_t>::max();

/// The fewest insertions, deletions, substitutions and swaps of neighbours (optimal string alignment).
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> beforeLast(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        beforeLast.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], beforeLast[j - 2] + 1);
        }
    }
    return row.back();
}

std::size_t slips(std::string_view word, std::string_view meant) {
    if (std::max(word.size(), meant.size()) > limits::nameBytes) return unlike;
    const std::string typed = lowerCase(word), right = lowerCase(meant);
    const std::size_t distance = editDistance(typed, right);
    const bool abbreviates = typed.size() >= 3 && right.starts_with(typed);
    return abbreviates || distance <= right.size() / 3 ? distance : unlike;
}

}  // namespace

bool resembles(std::string_view word, std::string_view meant) { return slips(word, meant) != unlike; }

std::string unknownWord(std::string_view kind, std::string_view word, Words known) {
    std::string message = "unknown " + std::string(kind) + " " + inQuotes(word);
    std::string_view likely;
    std::size_t fewest = unlike;
    for (const std::string_view candidate : known) {
        if (const std::size_t count = slips(word, candidate); count < fewest) {
            fewest = count;
            likely = candidate;
        }
    }
    if (fewest != unlike) return message + "; did you mean " + inQuotes(likely) + "?";

    constexpr std::size_t mostListed = 80;
    if (known.empty()) return message + "; none is defined";
    if (known.size() > mostListed) return message;
    for (std::size_t i = 0; i < known.size(); ++i)
        message += (i == 0 ? "; expected one of " : ", ") + inQuotes(known[i]);
    return message;
}

}  // namespace samestep::scene
