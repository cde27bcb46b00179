// Telling the kinds of file that the program reads and writes by their content.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace samestep::tools {

enum class FileKind : std::uint8_t { Replay, State, Hashes, Trace, Junit, Page, Scene, Other };

/// By the first bytes of a file. A scene cannot be told from those, and is `Other`.
FileKind kindOfStart(std::string_view start);
/// Of a regular file. It looks for a scene only if that is `expected`, since it has to read the whole file then.
FileKind kindOfFile(const std::string& path, FileKind expected);
/// Such as "a replay".
const char* describe(FileKind kind);

}  // namespace samestep::tools
