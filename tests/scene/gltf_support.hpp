// Loading glTF files that a test writes.
#pragma once

#include "tests/core/support.hpp"
#include "tests/scene/refusal.hpp"

#include <samestep/scene.hpp>
#include <samestep/scene_graph.hpp>

namespace samestep::test {

inline std::string changed(std::string text, const std::string& from, const std::string& to) {
    const std::size_t at = text.find(from);
    EXPECT_NE(at, std::string::npos) << from;
    return text.replace(at, from.size(), to);
}

struct Loaded {
    explicit Loaded(const SceneFile& file)
        : world(Scene<Float>(file).makeWorld(
              {.warn = [this](const std::string& warning) { warnings += warning + '\n'; }})) {}
    explicit Loaded(const std::string& text) : Loaded(SceneFile::parse(text, "yard.gltf")) {}
    V at(const char* name) const { return world.position(world.find(name)); }
    BodyDef<Float> def(const char* name) const { return world.definition(world.find(name)); }
    void run(int ticks) {
        for (; ticks > 0; --ticks) world.step();
    }

    std::string warnings;
    World<Float> world;
};

inline std::string refusal(const std::string& text) {
    return refusalOf([&] { Loaded{text}; });
}

inline std::string asBinary(std::string json, const std::string& buffer) {
    const auto word = [](std::size_t value) {
        return std::string{char(value), char(value >> 8), char(value >> 16), char(value >> 24)};
    };
    json.resize((json.size() + 3) / 4 * 4, ' ');
    return "glTF" + word(2) + word(28 + json.size() + buffer.size()) + word(json.size()) + "JSON" + json +
           word(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

}  // namespace samestep::test
