// What each release stored. These files are never rewritten.
#include "tests/replay/yard.hpp"

#include <filesystem>
#include <fstream>

namespace samestep::test {
namespace {

template <class R>
using Fixtures = testing::Test;
TYPED_TEST_SUITE(Fixtures, Paths);

/// One from each release's folder.
template <Number R>
std::vector<std::string> filesEnding(const std::string& extension) {
    std::vector<std::string> files;
    for (const auto& folder : std::filesystem::directory_iterator(SAMESTEP_FIXTURES))
        files.push_back((folder.path() / ((pathOf<R> == NumberPath::Fixed ? "fixed" : "float") + extension)).string());
    EXPECT_FALSE(files.empty());
    return files;
}

template <Number R>
void expectWhole(const World<R>& world, std::uint32_t version) {
    EXPECT_EQ(world.tick(), 25);
    EXPECT_TRUE(world.find("flotsam") && world.findLevel("attic") && world.findZone("pond") &&
                world.findSpring("leash"));
    EXPECT_EQ(world.characters().size(), 2U);
    EXPECT_EQ(world.joints().size(), 1U);
    EXPECT_EQ(world.softBodies().size(), 3U);
    EXPECT_EQ(world.value("drag.density", world.find("bob")), 20);
    EXPECT_EQ(world.vehicles().size(), version == 1 ? 0U : 1U);
}

TYPED_TEST(Fixtures, ReplaysMigrateAndVerifyInTheirOwnVersion) {
    for (const std::string& file : filesEnding<TypeParam>(".ssr")) {
        const Replay replay = Replay::open(file);
        World<TypeParam> migrated, played;
        EXPECT_EQ(migrateReplay(replay, migrated, [](ByteSpan /*bytes*/) {}).skippedCommands, 0U);
        expectWhole(migrated, replay.info().simulationVersion);
        if (replay.info().simulationVersion != simulationVersion) continue;
        EXPECT_TRUE(Playback<TypeParam>(replay, played).verify()) << file;
    }
}

TYPED_TEST(Fixtures, StatesOpenWholeAndGoOn) {
    for (const std::string& file : filesEnding<TypeParam>(".state")) {
        std::ifstream stream(file, std::ios::binary);
        const Bytes bytes(std::istreambuf_iterator<char>(stream), {});
        World<TypeParam> world;
        world.importState(bytes);
        const StateInfo info = inspectState(bytes);
        expectWhole(world, info.simulationVersion);
        EXPECT_TRUE(info.simulationVersion != simulationVersion || info.hash == world.hash()) << file;
        const TypeParam height = world.position(world.find("pot")).y;
        world.step();
        EXPECT_LT(world.position(world.find("pot")).y, height);
    }
}

}  // namespace
}  // namespace samestep::test
