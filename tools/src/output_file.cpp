#include "tools/src/output_file.hpp"

#include <samestep/error.hpp>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace samestep::tools {
namespace {

namespace fs = std::filesystem;

/// Not a pipe or a device such as /dev/null, which can be neither emptied nor replaced.
bool isStored(const std::string& path) {
    std::error_code unknown;
    return !fs::is_other(path, unknown);
}

/// With links followed, whether or not the file exists.
fs::path resolved(const std::string& path) {
    std::error_code failure;
    const fs::path result = fs::weakly_canonical(fs::absolute(path, failure), failure);
    return failure ? fs::path(path) : result;
}

bool sameFile(const std::string& a, const std::string& b) {
    std::error_code unknown;
    return !a.empty() && !b.empty() && isStored(a) && (fs::equivalent(a, b, unknown) || resolved(a) == resolved(b));
}

bool isThere(const std::string& path) {
    std::error_code unknown;
    return fs::exists(path, unknown);
}

}  // namespace

void requireDistinct(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs) {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        for (const std::string& input : inputs)
            if (sameFile(*output, input))
                throw Error(ErrorCode::InvalidArgument, *output, "is an input, so it is not overwritten");
        for (auto earlier = outputs.begin(); earlier != output; ++earlier)
            if (sameFile(*output, *earlier))
                throw Error(ErrorCode::InvalidArgument, *output, "is given for two outputs");
    }
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    const bool wasThere = isThere(path_);
    open("ab");
    if (!isStored(path_)) return;
    close();
    std::error_code ignored;
    if (!wasThere) fs::remove(resolved(path_), ignored);
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) static_cast<void>(std::fclose(file_));
}

void OutputFile::open(const char* mode) {
    file_ = std::fopen(path_.c_str(), mode);
    if (file_ == nullptr) fail();
}

void OutputFile::write(std::string_view text) {
    if (file_ == nullptr) open("wb");
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void OutputFile::write(ByteSpan bytes) {
    write(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

void OutputFile::flush() {
    if (file_ != nullptr && std::fflush(file_) != 0) fail();
}

void OutputFile::close() {
    if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void OutputFile::replaceWith(ByteSpan bytes) {
    if (!isStored(path_)) {
        write(bytes);
        close();
        return;
    }
    const fs::path target = resolved(path_);
    std::string draftPath = target.string() + ".part";
    while (isThere(draftPath)) draftPath += "~";

    std::error_code failure;
    try {
        OutputFile draft(draftPath);
        draft.write(bytes);
        draft.close();
        if (isThere(path_)) fs::permissions(draftPath, fs::status(target, failure).permissions(), failure);
        fs::rename(draftPath, target, failure);
        if (failure) throw Error(ErrorCode::Io, "cannot be replaced: " + failure.message());
    } catch (const Error& error) {
        fs::remove(draftPath, failure);
        throw Error(ErrorCode::Io, path_, error.cause());
    }
}

void OutputFile::fail() const {
    throw Error(ErrorCode::Io, path_, "cannot be written: " + std::generic_category().message(errno));
}

}  // namespace samestep::tools
