// Mutations that keep an input well formed and make its values awkward. libFuzzer's own mostly break the syntax.
#include "support/bytes.hpp"
#include "tests/fuzz/targets.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace samestep::fuzz {
namespace {

using Json = nlohmann::json;

template <class Items>
auto& anyOf(Items& items, Random& random) {
    return items[random.below(static_cast<std::uint32_t>(items.size()))];
}

/// Zero, and either side of the limits on sizes, speeds, positions, masses and counts.
double awkwardNumber(Random& random) {
    static constexpr std::array magnitudes{0.0, 1e-40,     1e-9, 1e-6,         0.001,        0.005, 0.01, 0.5,
                                           1.0, 2.0,       31.0, 50.0,         99.0,         500.0, 1e3,  65536.0,
                                           1e6, 1999999.0, 1e9,  2147483647.0, 4294967295.0, 1e38};
    return anyOf(magnitudes, random) * (random.below(4) == 0 ? -1 : 1);
}

void listValues(Json& value, int depth, std::vector<Json*>& values) {
    constexpr int deepest = 16;
    values.push_back(&value);
    if (!value.is_structured() || depth == deepest) return;
    for (Json& inner : value) listValues(inner, depth + 1, values);
}

void mutate(Json& value, const Json& other, Random& random) {
    if (value.is_number()) {
        const double number = awkwardNumber(random);
        const bool whole = std::abs(number) >= 1 && std::abs(number) < 1e18;
        value = whole || number == 0 ? Json(static_cast<std::int64_t>(number)) : Json(number);
    } else if (value.is_boolean()) {
        value = !value.get<bool>();
    } else if (value.is_structured() && !value.empty() && random.below(3) != 0) {
        const auto item = std::next(value.begin(), random.below(static_cast<std::uint32_t>(value.size())));
        if (random.below(2) == 0) {
            value.erase(item);
        } else if (value.is_array()) {
            value.push_back(Json(*item));
        } else if (other.is_object()) {
            value.update(other);
        }
    } else {
        value = other;
    }
}

}  // namespace

void mutateJson(Bytes& input, Random& random) {
    if (input.empty()) return;
    Json document = Json::parse(input.begin() + 1, input.end(), nullptr, false);
    if (!document.is_object()) return;
    std::vector<Json*> values;
    listValues(document, 0, values);
    Json& value = *anyOf(values, random);
    // A value of the same type is the likeliest to be accepted in its place.
    if (random.below(8) != 0) std::erase_if(values, [&](const Json* each) { return each->type() != value.type(); });
    mutate(value, Json(*anyOf(values, random)), random);
    const std::string text = document.dump();
    input.resize(1);
    input.insert(input.end(), text.begin(), text.end());
}

void mutateWord(Bytes& input, Random& random) {
    constexpr double mostFixed = 2147483647.0;
    const double number = awkwardNumber(random);
    Bytes word;
    ByteWriter writer(word);
    switch (random.below(5)) {
        case 0: writer.integer(std::bit_cast<std::uint32_t>(static_cast<float>(number))); break;
        case 1: writer.integer(std::bit_cast<std::uint64_t>(number)); break;
        case 2: writer.integer(static_cast<std::int64_t>(std::clamp(number, -mostFixed, mostFixed) * 0x1p32)); break;
        case 3: writer.integer(random.below(8) - 2); break;
        default: writer.integer(std::bit_cast<std::uint32_t>(std::numeric_limits<float>::quiet_NaN())); break;
    }
    if (input.size() <= word.size()) return;
    std::copy(word.begin(), word.end(),
              input.begin() + 1 + random.below(static_cast<std::uint32_t>(input.size() - word.size())));
}

}  // namespace samestep::fuzz
