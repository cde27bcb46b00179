// Files and pipes that the program reads. Every failure is an `Error` that names the file.
#pragma once

#include <samestep/replay.hpp>
#include <samestep/scene.hpp>

#include <cstdio>
#include <memory>

namespace samestep::tools {

/// A pipe can be read only once, so call just one of `readBytes`, `readReplay` and `readScene`.
class InputFile {
public:
    explicit InputFile(std::string path);

    const std::string& path() const { return path_; }
    /// By its content, or else by its name, so that a damaged replay is reported as one.
    bool isReplay() const;

    /// A replay or a state may have any size. Anything else has the limit of a scene.
    std::string readBytes();
    Replay readReplay(Replay::Damage damage = Replay::Damage::Refuse);
    SceneFile readScene(const GltfOptions& options);

private:
    /// Whether the library can open it again by its path.
    bool isRegular() const;

    std::string path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    /// The bytes that were read to tell its kind.
    std::string start_;
};

}  // namespace samestep::tools
