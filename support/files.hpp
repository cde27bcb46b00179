// Paths are UTF-8 throughout the library. Windows reads a narrow path in the process's code page instead.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

namespace samestep {

inline std::filesystem::path nativePath(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

/// `std::fopen` for reading bytes. Returns null and sets `errno` on failure.
inline std::FILE* openForReading(const std::string& utf8) {
#ifdef _WIN32
    return _wfopen(nativePath(utf8).c_str(), L"rb");
#else
    return std::fopen(utf8.c_str(), "rb");
#endif
}

}  // namespace samestep
