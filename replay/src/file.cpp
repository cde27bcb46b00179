#include "replay/src/file.hpp"

#include "support/files.hpp"

#include <samestep/recorder.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace samestep {
namespace {

[[noreturn]] void fail(const std::string& path, const std::string& what) {
    throw Error(ErrorCode::Io, path, errno == 0 ? what : what + ": " + std::generic_category().message(errno));
}

class FileSource final : public replay::Source {
public:
    explicit FileSource(std::string path) : path_(std::move(path)) {
        std::error_code error;
        size_ = std::filesystem::file_size(nativePath(path_), error);
        if (error) throw Error(ErrorCode::Io, path_, "cannot be read: " + error.message());
        errno = 0;
        file_.open(nativePath(path_), std::ios::binary);
        if (!file_) fail(path_, "cannot be read");
    }

    std::uint64_t size() const override { return size_; }

    ByteSpan read(std::uint64_t offset, std::size_t size) override {
        buffer_.resize(size);
        errno = 0;
        // A seek would throw away what the stream has read ahead.
        if (offset != position_) file_.seekg(static_cast<std::streamoff>(offset));
        file_.read(reinterpret_cast<char*>(buffer_.data()), static_cast<std::streamsize>(size));
        if (!file_) fail(path_, "cannot be read to its end");
        position_ = offset + size;
        return buffer_;
    }

private:
    std::string path_;
    std::ifstream file_;
    std::uint64_t size_ = 0, position_ = 0;
    Bytes buffer_;
};

class MemorySource final : public replay::Source {
public:
    explicit MemorySource(Bytes bytes) : bytes_(std::move(bytes)) {}

    std::uint64_t size() const override { return bytes_.size(); }
    ByteSpan read(std::uint64_t offset, std::size_t size) override {
        return ByteSpan(bytes_).subspan(static_cast<std::size_t>(offset), size);
    }

private:
    Bytes bytes_;
};

}  // namespace

std::unique_ptr<replay::Source> replay::fileSource(const std::string& path) {
    return std::make_unique<FileSource>(path);
}

std::unique_ptr<replay::Source> replay::memorySource(Bytes bytes) {
    return std::make_unique<MemorySource>(std::move(bytes));
}

ByteSink fileSink(const std::string& path) {
    errno = 0;
    const auto file = std::make_shared<std::ofstream>(nativePath(path), std::ios::binary);
    if (!*file) fail(path, "cannot be written");
    return [file, path](ByteSpan bytes) {
        errno = 0;
        file->write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).flush();
        if (!*file) fail(path, "cannot be written");
    };
}

}  // namespace samestep
