// Reading text files, and escaping text for messages.
#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

namespace samestep::scene {

inline constexpr std::size_t mostFileBytes = std::size_t{512} << 20;

/// The bytes of a file or pipe of up to `mostFileBytes`. An `Error` has the path as its place.
std::string readFile(const std::string& path);
/// Adds the rest of an open file to `bytes`, and refuses more than `mostBytes` in all.
void readRest(std::FILE* file, const std::string& path, std::string& bytes, std::size_t mostBytes = mostFileBytes);
/// Throws an `Error` that has the cause from `errno`.
[[noreturn]] void failToRead(const std::string& path);

/// Turns UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, into UTF-8 whose lines end in "\n". Bytes above
/// ASCII pass unchecked, so a comment may be in any code page. Binary data is an `Error` at `name`.
std::string decodeText(std::string bytes, const std::string& name);

/// Takes the first character off `text`, which is not empty. A byte that starts no UTF-8 gives `notACharacter`.
char32_t takeCharacter(std::string_view& text);
inline constexpr char32_t notACharacter = 0xffffffff;

/// Whether a terminal would obey the character rather than show it.
bool isControl(char32_t character);
/// JSON's escape for a character below U+10000.
std::string escaped(char32_t character);

/// `text` with control characters and broken UTF-8 written as escapes.
std::string printable(std::string_view text);

/// For a message: printable, and cut short if it is long.
std::string shortened(std::string_view text);
std::string inQuotes(std::string_view text);

/// These know only ASCII's letters, whatever the locale.
std::string lowerCase(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);

}  // namespace samestep::scene
