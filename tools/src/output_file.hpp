// Files that the program writes. Every failure is an `Error` that names the file.
#pragma once

#include <samestep/types.hpp>

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace samestep::tools {

/// Throws if an output is also an input or another output, by whatever path. Empty paths are skipped.
void requireDistinct(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

/// Making one proves that the file can be written, but leaves it as it is until the first write. So a command opens
/// all of its outputs before it writes to any, and one that cannot start destroys nothing and leaves nothing behind.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// For a stream, which is of use even if it is cut short. The first write empties the file.
    void write(std::string_view text);
    void write(ByteSpan bytes);
    void flush();
    /// Reports the failures that a destructor cannot.
    void close();

    /// In place of writing and closing: the file then holds all of `bytes` or, after a failure, what it held before.
    void replaceWith(ByteSpan bytes);

private:
    void open(const char* mode);
    [[noreturn]] void fail() const;

    std::string path_;
    std::FILE* file_ = nullptr;
};

}  // namespace samestep::tools
