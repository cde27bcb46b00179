#include "scene/src/json_writer.hpp"

#include "scene/src/text.hpp"

namespace samestep::scene {

std::string hex(Hash hash) {
    std::string digits(16, '0');
    for (auto digit = digits.rbegin(); hash != 0; ++digit, hash >>= 4) *digit = "0123456789abcdef"[hash & 0xf];
    return digits;
}

JsonWriter& JsonWriter::key(std::string_view name) { return value(name).punctuate(':', false); }

JsonWriter& JsonWriter::value(std::string_view text) {
    literal("\"");
    while (!text.empty()) {
        const std::string_view before = text;
        const char32_t character = scene::takeCharacter(text);
        if (character == '"' || character == '\\') text_ += '\\';
        if (character == scene::notACharacter)
            text_ += "\\ufffd";
        else if (scene::isControl(character))
            text_ += scene::escaped(character);
        else
            text_ += before.substr(0, before.size() - text.size());
    }
    return punctuate('"', true);
}

JsonWriter& JsonWriter::literal(std::string_view token) {
    if (afterValue_) text_ += ',';
    text_ += token;
    afterValue_ = true;
    return *this;
}

JsonWriter& JsonWriter::punctuate(char mark, bool endsValue) {
    text_ += mark;
    afterValue_ = endsValue;
    return *this;
}

}  // namespace samestep::scene
