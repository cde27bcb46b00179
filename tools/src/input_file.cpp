#include "tools/src/input_file.hpp"

#include "scene/src/text.hpp"
#include "support/files.hpp"
#include "tools/src/descriptors.hpp"
#include "tools/src/file_kind.hpp"

#include <utility>

namespace samestep::tools {

InputFile::InputFile(std::string path) : path_(std::move(path)), file_(nullptr, &std::fclose) {
    constexpr std::size_t signatureBytes = 8;
    const std::optional<int> descriptor = descriptorOf(path_);
    file_.reset(descriptor ? openDescriptor(*descriptor, "rb") : openForReading(path_));
    if (!file_) scene::failToRead(path_);
    start_.resize(signatureBytes);
    start_.resize(std::fread(start_.data(), 1, start_.size(), file_.get()));
    if (std::ferror(file_.get()) != 0) scene::failToRead(path_);
}

bool InputFile::isReplay() const {
    return kindOfStart(start_) == FileKind::Replay || scene::lowerCase(path_).ends_with(".ssr");
}

bool InputFile::isRegular() const {
    std::error_code unknown;
    return !descriptorOf(path_) && std::filesystem::is_regular_file(nativePath(path_), unknown);
}

std::string InputFile::readBytes() {
    const FileKind kind = kindOfStart(start_);
    std::string bytes = start_;
    scene::readRest(file_.get(), path_, bytes,
                    kind == FileKind::Replay || kind == FileKind::State ? bytes.max_size() : scene::mostFileBytes);
    return bytes;
}

Replay InputFile::readReplay(Replay::Damage damage) {
    if (isRegular()) return Replay::open(path_, damage);
    const std::string bytes = readBytes();
    try {
        return Replay::fromBytes({bytes.begin(), bytes.end()}, damage);
    } catch (const Error& error) {
        throw Error(error.code(), path_, error.cause());
    }
}

SceneFile InputFile::readScene(const GltfOptions& options) {
    return isRegular() ? SceneFile::load(path_, options) : SceneFile::parse(readBytes(), path_, options);
}

}  // namespace samestep::tools
