#include "scene/src/text.hpp"

#include "support/files.hpp"

#include <samestep/error.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace samestep::scene {
namespace {

using namespace std::string_view_literals;

constexpr char32_t firstHighSurrogate = 0xd800, firstLowSurrogate = 0xdc00, lastSurrogate = 0xdfff;

bool isCharacter(char32_t code) { return code <= 0x10ffff && (code < firstHighSurrogate || code > lastSurrogate); }

void appendUtf8(std::string& text, char32_t code) {
    const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const char32_t lead = following == 0 ? 0 : 0xff80 >> following & 0xff;
    text += static_cast<char>(lead | code >> 6 * following);
    for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

struct Encoding {
    std::string_view mark;
    std::size_t unitBytes;
    bool bigEndian;

    char32_t takeUnit(std::string_view& bytes) const {
        if (bytes.size() < unitBytes) return notACharacter;
        char32_t unit = 0;
        for (std::size_t i = 0; i < unitBytes; ++i)
            unit = unit << 8 | static_cast<unsigned char>(bytes[bigEndian ? i : unitBytes - 1 - i]);
        bytes.remove_prefix(unitBytes);
        return unit;
    }

    /// Without a mark, the zeros around the first character tell: every format here starts with ASCII.
    bool fits(std::string_view bytes) const {
        if (bytes.starts_with(mark)) return true;
        const char32_t first = takeUnit(bytes);
        return first != 0 && first < 0x80;
    }
};

// UTF-32 comes first, because its little-endian mark starts with UTF-16's.
constexpr std::array<Encoding, 4> wideEncodings{
    {{"\xff\xfe\0\0"sv, 4, false}, {"\0\0\xfe\xff"sv, 4, true}, {"\xff\xfe"sv, 2, false}, {"\xfe\xff"sv, 2, true}}};

std::string toUtf8(std::string_view bytes, const Encoding& encoding, const std::string& name) {
    std::string text;
    text.reserve(bytes.size() / encoding.unitBytes);
    while (!bytes.empty()) {
        char32_t code = encoding.takeUnit(bytes);
        if (code >= firstHighSurrogate && code < firstLowSurrogate) {
            const char32_t low = encoding.takeUnit(bytes);
            if (low >= firstLowSurrogate && low <= lastSurrogate)
                code = 0x10000 + ((code - firstHighSurrogate) << 10 | (low - firstLowSurrogate));
        }
        if (!isCharacter(code)) {
            throw Error(ErrorCode::BadData, name + ":" + std::to_string(std::count(text.begin(), text.end(), '\n') + 1),
                        "the UTF-" + std::to_string(8 * encoding.unitBytes) + " text is damaged or cut short");
        }
        appendUtf8(text, code);
    }
    return text;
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

std::string readFile(const std::string& path) {
    const auto unreadable = [&] {
        return Error(ErrorCode::Io, path, "cannot be read: " + std::generic_category().message(errno));
    };
    const auto checkSize = [&](std::uintmax_t size) {
        if (size > mostFileBytes)
            throw Error(ErrorCode::BadData, path, "is larger than " + std::to_string(mostFileBytes >> 20) + " MB");
    };
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(openForReading(path), &std::fclose);
    if (!file) throw unreadable();

    std::string bytes;
    std::error_code noSize;
    if (const std::uintmax_t size = std::filesystem::file_size(nativePath(path), noSize); !noSize) {
        checkSize(size);
        bytes.reserve(static_cast<std::size_t>(size));
    }
    std::array<char, 1 << 14> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        checkSize(bytes.size() + count);
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get()) != 0) throw unreadable();
    return bytes;
}

std::string decodeText(std::string bytes, const std::string& name) {
    const auto wide = std::find_if(wideEncodings.begin(), wideEncodings.end(),
                                   [&](const Encoding& encoding) { return encoding.fits(bytes); });
    std::string text = wide == wideEncodings.end() ? std::move(bytes) : toUtf8(bytes, *wide, name);

    // Tools that add a mark do not always look for one.
    constexpr std::string_view mark = "\xef\xbb\xbf";
    std::size_t start = 0;
    while (text.compare(start, mark.size(), mark) == 0) start += mark.size();
    text.erase(0, start);

    unifyLineEnds(text);
    const auto binary = std::find_if(text.begin(), text.end(),
                                     [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; });
    if (binary != text.end()) {
        throw Error(ErrorCode::BadData, name + ":" + std::to_string(std::count(text.begin(), binary, '\n') + 1),
                    "this is not a text file: it holds the byte " + printable({&*binary, 1}));
    }
    return text;
}

char32_t takeCharacter(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80) return lead;

    const std::size_t following = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc0 || lead >= 0xf8 || text.size() < following) return notACharacter;
    char32_t code = lead & 0x3fU >> following;
    for (const char byte : text.substr(0, following)) {
        if ((byte & 0xc0) != 0x80) return notACharacter;
        code = code << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    constexpr std::array<char32_t, 3> leastForLength{0x80, 0x800, 0x10000};
    if (code < leastForLength[following - 1] || !isCharacter(code)) return notACharacter;
    text.remove_prefix(following);
    return code;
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
        const auto lead = static_cast<unsigned char>(text.front());
        const char32_t character = takeCharacter(text);
        if (character == notACharacter || character < ' ')
            shown += "\\x" + hexDigits(lead, 2);
        else if (isControl(character))
            shown += escaped(character);
        else
            appendUtf8(shown, character);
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
