// Paths such as /dev/stdout, which name a file that the shell has opened already.
//
// Opening such a path again would start at the beginning of the file, ignore `>>`, and fail for a socket. So the
// program uses the descriptor itself. Windows and WebAssembly have no such paths.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

namespace samestep::tools {

/// 1 for /dev/stdout, 3 for /dev/fd/3, and so on. Nothing for an ordinary path.
std::optional<int> descriptorOf(const std::string& path);
/// A stream on a copy of the descriptor. It truncates nothing. Returns null and sets `errno` on failure.
std::FILE* openDescriptor(int descriptor, const char* mode);

/// Whether the paths lead to one file, pipe or socket. Terminals and devices such as /dev/null do not count.
bool isSameStream(const std::string& a, const std::string& b);

}  // namespace samestep::tools
