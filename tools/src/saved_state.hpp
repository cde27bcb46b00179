// What `run` and `peer` do with `--load-state`.
#pragma once

#include "tools/src/console.hpp"
#include "tools/src/input_file.hpp"

namespace samestep::tools {

class StateFile {
public:
    explicit StateFile(const std::string& path) : path_(path), bytes_(InputFile(path).readBytes()) {}

    ByteSpan bytes() const { return {reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size()}; }
    NumberPath numberPath() const {
        return naming([&] { return inspectState(bytes()).path; });
    }

    /// A world in this state. It warns if the state cannot have come from `start`, the scene's world at tick 0.
    template <Number R>
    World<R> load(const Scene<R>& scene, const World<R>& start, const std::string& scenePath) const {
        World<R> world;
        naming([&] { world.importState(bytes()); });
        if (const std::optional<std::string> mismatch = scene.findMismatch(start, world)) {
            printWarning(path_ + ": is the state of another scene than " + scenePath + ": " + *mismatch +
                         ". The world is the state's, and only the script comes from the scene");
        }
        return world;
    }

private:
    template <class Call>
    std::invoke_result_t<Call> naming(const Call& call) const {
        try {
            return call();
        } catch (const Error& error) {
            throw Error(error.code(), path_, error.what());
        }
    }

    std::string path_, bytes_;
};

}  // namespace samestep::tools
