// Files that the program writes. Every failure is an `Error` that names the file.
#pragma once

#include "tools/src/file_kind.hpp"

#include <samestep/types.hpp>

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace samestep::tools {

/// Throws if an output is also an input or another output, by whatever path. Empty paths are skipped.
void requireDistinct(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

/// What becomes of an earlier file of the same kind.
enum class OldFile : std::uint8_t {
    Overwrite,
    /// Renames "match.ssr" to "match.1.ssr", or to the next number that is free, and says so.
    MoveAside
};

/// The constructor checks that the file can be written, and that it is empty or of the same kind, but changes nothing
/// until the first write. A command makes all its outputs before it writes to any, so one that cannot start leaves
/// every file as it was. If the file is stdout, the command's own result goes to stderr from then on.
class OutputFile {
public:
    OutputFile(std::string path, FileKind kind, OldFile oldFile = OldFile::Overwrite);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// For a stream, which is of use even if it is cut short. The first write empties the file. Each `text` goes out
    /// in one piece, so a program that is killed leaves whole lines.
    void write(std::string_view text);
    void write(ByteSpan bytes);
    void flush();
    /// Reports the failures that a destructor cannot.
    void close();

    /// In place of writing and closing: the file then holds all of `bytes` or, after a failure, what it held before.
    void replaceWith(ByteSpan bytes);

private:
    void requireKind(FileKind kind) const;
    void moveOldFileAside() const;
    void open(const char* mode);
    void adopt(std::FILE* file);
    void send(std::string_view text);
    [[noreturn]] void fail() const;

    std::string path_;
    OldFile oldFile_;
    /// A pipe, a device or a descriptor. It is open from the start, and is neither emptied nor replaced.
    bool isStream_ = false;
    std::FILE* file_ = nullptr;
    std::string buffer_;
};

}  // namespace samestep::tools
