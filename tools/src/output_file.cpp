#include "tools/src/output_file.hpp"

#include "tools/src/console.hpp"
#include "tools/src/descriptors.hpp"
#include "tools/src/interrupt.hpp"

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

bool hasContent(const std::string& path) {
    std::error_code noSize;
    return fs::file_size(path, noSize) > 0 && !noSize;
}

}  // namespace

void requireDistinct(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs) {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        for (const std::string& input : inputs)
            if (sameFile(*output, input))
                throw Error(ErrorCode::InvalidArgument, *output, "is an input, so it is not overwritten");
        for (auto earlier = outputs.begin(); earlier != output; ++earlier)
            if (sameFile(*output, *earlier) || isSameStream(*output, *earlier))
                throw Error(ErrorCode::InvalidArgument, *output, "is given for two outputs");
    }
}

OutputFile::OutputFile(std::string path, FileKind kind, OldFile oldFile) : path_(std::move(path)), oldFile_(oldFile) {
    constexpr int stdoutDescriptor = 1;
    std::optional<int> descriptor = descriptorOf(path_);
    if (descriptor == stdoutDescriptor || isSameStream(path_, "/dev/stdout")) {
        descriptor = stdoutDescriptor;
        reserveStdoutForData();
    }
    isStream_ = descriptor || !isStored(path_);
    if (descriptor) {
        adopt(openDescriptor(*descriptor, "wb"));
        return;
    }
    const bool wasThere = isThere(path_);
    open("ab");
    if (isStream_) return;
    close();
    std::error_code ignored;
    if (!wasThere) fs::remove(resolved(path_), ignored);
    requireKind(kind);
}

OutputFile::~OutputFile() {
    if (file_ == nullptr) return;
    static_cast<void>(std::fwrite(buffer_.data(), 1, buffer_.size(), file_));
    static_cast<void>(std::fclose(file_));
}

void OutputFile::requireKind(FileKind kind) const {
    const FileKind found = hasContent(path_) ? kindOfFile(path_, kind) : kind;
    if (found == kind) return;
    throw Error(ErrorCode::InvalidArgument, path_,
                std::string("is ") + describe(found) + ", so it is not overwritten with " + describe(kind) +
                    "; give another name, or remove it first");
}

void OutputFile::moveOldFileAside() const {
    const fs::path old = resolved(path_);
    fs::path aside = old;
    std::error_code failure;
    for (int number = 1; fs::exists(fs::symlink_status(aside, failure)); ++number)
        aside.replace_filename(old.stem().string() + '.' + std::to_string(number) + old.extension().string());
    fs::rename(old, aside, failure);
    if (failure) throw Error(ErrorCode::Io, path_, "cannot be moved aside: " + failure.message());
    printNote("the earlier " + path_ + " is kept as " + aside.filename().string());
}

void OutputFile::open(const char* mode) { adopt(std::fopen(path_.c_str(), mode)); }

void OutputFile::adopt(std::FILE* file) {
    if (file == nullptr) fail();
    file_ = file;
    // The C library's buffer would be written out when it is full, in the middle of a line.
    static_cast<void>(std::setvbuf(file_, nullptr, _IONBF, 0));
}

void OutputFile::send(std::string_view text) {
    if (text.empty()) return;
    if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void OutputFile::write(std::string_view text) {
    constexpr std::size_t bufferBytes = 4096;
    if (file_ == nullptr) {
        if (oldFile_ == OldFile::MoveAside && hasContent(path_)) moveOldFileAside();
        open("wb");
    }
    if (buffer_.size() + text.size() > bufferBytes) flush();
    if (text.size() > bufferBytes)
        send(text);
    else
        buffer_ += text;
}

void OutputFile::write(ByteSpan bytes) {
    write(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

void OutputFile::flush() { send(std::exchange(buffer_, {})); }

void OutputFile::close() {
    flush();
    if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void OutputFile::replaceWith(ByteSpan bytes) {
    if (isStream_) {
        write(bytes);
        close();
        return;
    }
    deferInterrupts();
    const fs::path target = resolved(path_);
    std::string draftPath = target.string() + ".part";
    while (isThere(draftPath)) draftPath += "~";

    std::error_code failure;
    try {
        OutputFile draft(draftPath, FileKind::Other);
        draft.write(bytes);
        draft.close();
        if (isThere(path_)) fs::permissions(draftPath, fs::status(target, failure).permissions(), failure);
        fs::rename(draftPath, target, failure);
        if (failure) throw Error(ErrorCode::Io, "cannot be replaced: " + failure.message());
    } catch (const Error& error) {
        fs::remove(draftPath, failure);
        throw Error(ErrorCode::Io, path_, error.cause());
    }
    exitIfInterrupted();
}

void OutputFile::fail() const {
    throw Error(ErrorCode::Io, path_, "cannot be written: " + std::generic_category().message(errno));
}

}  // namespace samestep::tools
