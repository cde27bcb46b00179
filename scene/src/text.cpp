#include "scene/src/text.hpp"

#include "support/files.hpp"

#include <samestep/error.hpp>

#include <rapidjson/encodedstream.h>
#include <rapidjson/ostreamwrapper.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <sstream>
#include <system_error>

namespace samestep::scene {
namespace {

[[noreturn]] void refuseText(const std::string& name, std::string_view before, const std::string& cause) {
    throw Error(ErrorCode::BadData, name + ":" + std::to_string(std::count(before.begin(), before.end(), '\n') + 1),
                cause);
}

/// RapidJSON's stream detects the encoding and skips a byte-order mark.
std::string toUtf8(std::string bytes, const std::string& name) {
    rapidjson::MemoryStream memory(bytes.data(), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
    if (input.GetType() == rapidjson::kUTF8) return std::move(bytes.erase(0, input.HasBOM() ? 3 : 0));

    // The stream reads one unit ahead, and gives zeros past the end.
    std::ostringstream text;
    rapidjson::OStreamWrapper output(text);
    while (input.Peek() != 0 || input.Tell() < bytes.size()) {
        if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output))
            refuseText(name, text.str(), "the UTF-16 or UTF-32 text is damaged or cut short");
    }
    if (bytes.size() % 2 != 0) refuseText(name, text.str(), "the UTF-16 or UTF-32 text is cut short");
    return text.str();
}

void unifyLineEnds(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) return;
    for (std::size_t i = kept; i < text.size(); ++i) {
        if (text[i] != '\r')
            text[kept++] = text[i];
        else if (text[i + 1] != '\n')
            text[kept++] = '\n';
    }
    text.resize(kept);
}

std::string hexDigits(char32_t code, int digits) {
    std::string text;
    for (int i = digits - 1; i >= 0; --i) text += "0123456789abcdef"[code >> 4 * i & 0xf];
    return text;
}

}  // namespace

void failToRead(const std::string& path) {
    throw Error(ErrorCode::Io, path, "cannot be read: " + std::generic_category().message(errno));
}

void readRest(std::FILE* file, const std::string& path, std::string& bytes, std::size_t mostBytes) {
    const auto checkSize = [&](std::uintmax_t size) {
        if (size > mostBytes)
            throw Error(ErrorCode::BadData, path, "is larger than " + std::to_string(mostBytes >> 20) + " MB");
    };
    std::error_code noSize;
    if (const std::uintmax_t size = std::filesystem::file_size(nativePath(path), noSize); !noSize) {
        checkSize(size);
        bytes.reserve(static_cast<std::size_t>(size));
    }
    std::array<char, 1 << 14> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
        checkSize(bytes.size() + count);
        bytes.append(block.data(), count);
    }
    if (std::ferror(file) != 0) failToRead(path);
}

std::string readFile(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(openForReading(path), &std::fclose);
    if (!file) failToRead(path);
    std::string bytes;
    readRest(file.get(), path, bytes);
    return bytes;
}

std::string decodeText(std::string bytes, const std::string& name) {
    std::string text = toUtf8(std::move(bytes), name);
    unifyLineEnds(text);
    const auto binary = std::find_if(text.begin(), text.end(),
                                     [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; });
    if (binary != text.end()) {
        refuseText(name, {text.data(), static_cast<std::size_t>(binary - text.begin())},
                   "this is not a text file: it holds the byte " + printable({&*binary, 1}));
    }
    return text;
}

char32_t takeCharacter(std::string_view& text) {
    rapidjson::MemoryStream input(text.data(), text.size());
    unsigned character = 0;
    const bool isValid = rapidjson::UTF8<>::Decode(input, &character);
    text.remove_prefix(isValid ? input.Tell() : 1);
    return isValid ? character : notACharacter;
}

bool isControl(char32_t character) {
    const auto within = [&](char32_t first, char32_t last) { return first <= character && character <= last; };
    // The last two ranges break lines and reverse the direction of writing.
    return character < ' ' || within(0x7f, 0x9f) || within(0x2028, 0x202e) || within(0x2066, 0x2069);
}

std::string escaped(char32_t character) { return "\\u" + hexDigits(character, 4); }

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const std::string_view before = text;
        const char32_t character = takeCharacter(text);
        if (character == notACharacter || character < ' ')
            shown += "\\x" + hexDigits(static_cast<unsigned char>(before.front()), 2);
        else if (isControl(character))
            shown += escaped(character);
        else
            shown += before.substr(0, before.size() - text.size());
    }
    return shown;
}

std::string shortened(std::string_view text) {
    constexpr int mostCharacters = 60;
    std::string_view rest = text;
    for (int i = 0; i < mostCharacters && !rest.empty(); ++i) takeCharacter(rest);
    return printable(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "...");
}

std::string inQuotes(std::string_view text) { return '"' + shortened(text) + '"'; }

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a == b || lowerCase(a) == lowerCase(b));
}

}  // namespace samestep::scene
