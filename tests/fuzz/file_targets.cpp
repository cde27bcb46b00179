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
const Target gltfTarget{"gltf", [](ByteSpan input) { return runFile(input, "fuzz.gltf"); },
                        [] { return corpusFiles(".gl"); }, mutateJson};
const Target replayTarget{"replay", runReplay, replaySeeds};

}  // namespace samestep::fuzz
