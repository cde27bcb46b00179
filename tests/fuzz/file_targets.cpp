// Scenes, glTF and replays.
#include "replay/src/chunk.hpp"
#include "support/bytes.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/replay/yard.hpp"

#include <samestep/scene.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace samestep::fuzz {

Bytes readFile(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

namespace {

bool runFile(ByteSpan input, const char* name) {
    return onItsPath(input, [&]<Number R>(R, ByteSpan text) {
        std::optional<Scene<R>> scene;
        World<R> world;
        if (!accepts([&] {
                scene.emplace(SceneFile::parse({text.begin(), text.end()}, name));
                world = scene->makeWorld();
            }))
            return false;
        for (int tick = 0; tick < 2; ++tick) {
            scene->answerQueries(world);
            scene->applyCommands(world);
            world.step();
        }
        requirePortable(world);
        exercise(world);
        return true;
    });
}

std::vector<Bytes> corpusFiles(const std::string& extension) {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(SAMESTEP_CORPUS))
        if (entry.path().extension().string().starts_with(extension)) paths.push_back(entry.path());
    std::sort(paths.begin(), paths.end());
    std::vector<Bytes> seeds;
    for (const std::filesystem::path& path : paths) {
        for (Bytes input : {startOfInput<Fixed>(), startOfInput<Float>()}) {
            ByteWriter(input).raw(readFile(path.string()));
            seeds.push_back(input);
        }
    }
    return seeds;
}

/// The corpus has no meshopt, skin, plane, mirror or second drive, so one more file has those.
std::vector<Bytes> gltfSeeds() {
    const std::string data =
        "/wAAAP8AAAD/AAAAoAAAATwAAAD//wE8AAAAgn4AAAAAAAABPAAAAP//ATwAAAD9/gAAAAAAAAAAAAAAAAAAAAAAAAAAAACAvwAA"
        "AAAAAIC/4fAAdodWZ3iphmWJaJgBaQAA";
    const std::string file = R"({"asset": {"version": "2.0"}, "extensionsRequired": ["EXT_meshopt_compression"],
    "nodes": [{"mesh": 0, "skin": 0, "extensions": {"KHR_physics_rigid_bodies": {"collider": {"geometry": {"node": 0}}}}},
        {"scale": [-1, 0, 2], "children": [2], "extensions": {"KHR_physics_rigid_bodies": {
            "collider": {"geometry": {"shape": 0}}, "joint": {"connectedNode": 2, "joint": 0}}}},
        {"translation": [0, 1, 0], "extensions": {"KHR_physics_rigid_bodies": {"motion": {"linearVelocity": [1, 0, 0]}}}}],
    "skins": [{"joints": [2]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"},
        {"componentType": 5121, "count": 3, "type": "VEC4"},
        {"bufferView": 2, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"}],
    "bufferViews": [{"buffer": 1, "byteLength": 36, "extensions": {"EXT_meshopt_compression":
            {"buffer": 0, "byteOffset": 12, "byteLength": 69, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}}},
        {"buffer": 1, "byteOffset": 36, "byteLength": 6, "extensions": {"EXT_meshopt_compression":
            {"buffer": 0, "byteOffset": 81, "byteLength": 18, "byteStride": 2, "count": 3, "mode": "TRIANGLES"}}},
        {"buffer": 0, "byteLength": 12}],
    "extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "plane", "plane": {"sizeX": 4}}]},
        "KHR_physics_rigid_bodies": {"physicsJoints": [{"limits": [{"linearAxes": [0], "min": 0, "max": 1}], "drives": [
            {"type": "linear", "axis": 0, "positionTarget": 1, "stiffness": 9},
            {"type": "linear", "axis": 0, "damping": 2}, {"type": "linear", "axis": 0, "damping": 2, "maxForce": 1}]}]}},
    "buffers": [{"byteLength": 99, "uri": "data:application/octet-stream;base64,)" +
                             data + R"("}, {"byteLength": 42}]})";
    std::vector<Bytes> seeds = corpusFiles(".gl");
    for (Bytes input : {startOfInput<Fixed>(), startOfInput<Float>()}) {
        input.insert(input.end(), file.begin(), file.end());
        seeds.push_back(input);
    }
    return seeds;
}

/// The input is a list of chunks, each a kind and a block.
Bytes sealReplay(ByteSpan chunks) {
    Bytes file;
    replay::appendPreamble(file);
    accepts([&] {
        for (ByteReader reader(chunks);;) {
            const auto kind = static_cast<replay::ChunkKind>(reader.integer<std::uint8_t>());
            replay::appendChunk(file, file.size(), kind, reader.block());
        }
    });
    return file;
}

template <Number R>
Bytes unsealedReplay(const test::Recipe& recipe) {
    const auto source = replay::memorySource(test::record<R>(recipe));
    Bytes input = startOfInput<R>(), content;
    for (std::uint64_t offset = replay::preambleSize; const auto kind = replay::readChunk(*source, offset, content);) {
        input.push_back(static_cast<std::uint8_t>(*kind));
        ByteWriter(input).block(content);
    }
    return input;
}

bool runReplay(ByteSpan input) {
    return onItsPath(input, []<Number R>(R, ByteSpan chunks) {
        constexpr Tick mostTicks = 100;
        std::optional<Replay> opened;
        const bool whole = accepts([&] { opened = Replay::fromBytes(sealReplay(chunks)); });
        if (!whole && !accepts([&] { opened = Replay::fromBytes(sealReplay(chunks), Replay::Damage::Salvage); }))
            return false;
        const ReplayInfo& info = opened->info();
        if (info.lastTick - info.firstTick > mostTicks) return whole;
        const Tick middle = info.firstTick + (info.lastTick - info.firstTick) / 2;
        test::Yard<R> yard;
        accepts([&] { Playback(*opened, yard.world, yard.logic()).seek(middle); });
        accepts([&] { trimReplay(*opened, {middle, info.lastTick}, [](ByteSpan) {}); });
        static const Replay other = Replay::fromBytes(test::record<R>({.ticks = 5}));
        accepts([&] { compareReplays(*opened, other); });
        World<R> world;
        return accepts([&] { Playback(*opened, world).verify(); }) && whole;
    });
}

std::vector<Bytes> replaySeeds() {
    return {unsealedReplay<Fixed>({.ticks = 5}), unsealedReplay<Float>({.ticks = 12, .registered = false}),
            unsealedReplay<Fixed>({.ticks = 25, .fault = 3})};
}

}  // namespace

const Target sceneTarget{"scene", [](ByteSpan input) { return runFile(input, "fuzz.json"); },
                         [] { return corpusFiles(".json"); }, mutateJson};
const Target gltfTarget{"gltf", [](ByteSpan input) { return runFile(input, "fuzz.gltf"); }, gltfSeeds, mutateJson};
const Target replayTarget{"replay", runReplay, replaySeeds};

}  // namespace samestep::fuzz
