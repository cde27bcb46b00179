// What version 0.1 stored has to open in every command that takes it.
#include "tests/tools/program.hpp"

namespace samestep::tools {
namespace {

class OldFiles : public InFolder, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        InFolder::SetUp();
        const std::string folder = SAMESTEP_FIXTURES "/0.1/";
        write("old.ssr", read(folder + GetParam() + ".ssr"));
        write("old.state", read(folder + GetParam() + ".state"));
        write("scene.json", read(folder + "scene.json"));
    }

    /// Views a file, and expects a thing of each kind that the scene has.
    static void expectPage([[maybe_unused]] const std::string& files) {
#ifdef SAMESTEP_VIEWER
        ASSERT_EQ(samestep("view " + files + " -o page.html").status, 0);
        const std::string page = read("page.html");
        for (const char* thing : {R"("body","name":"flotsam")", R"("character","name":"astronaut")",
                                  R"("spring","name":"leash")", R"("zone","name":"pond")", R"({"kind":"cloth")"})
            EXPECT_NE(page.find(thing), std::string::npos) << thing;
#endif
    }
};
INSTANTIATE_TEST_SUITE_P(Version01, OldFiles, testing::Values("fixed", "float"));

TEST_P(OldFiles, AReplayMigratesWholeToOneThatVerifies) {
    const Outcome migrated = samestep("migrate old.ssr -o new.ssr --json");
    EXPECT_TRUE(says(migrated.out, "\"ticks\":25,"));
    EXPECT_TRUE(says(migrated.out, "\"skippedCommands\":0,\"fromVersion\":1,"));
    EXPECT_EQ(samestep("verify new.ssr --json").field("hash"), migrated.field("hash"));
    EXPECT_TRUE(refused(samestep("diff old.ssr new.ssr"), "simulation versions 1 and"));
}

TEST_P(OldFiles, AClipKeepsTheOldHashesAndIsComparedWithItsSource) {
    EXPECT_EQ(samestep("trim old.ssr --from 5 --to 15 -o clip.ssr").status, 0);
    EXPECT_EQ(samestep("info clip.ssr --json").field("hash"), samestep("info old.ssr --json").field("hash"));
    EXPECT_TRUE(says(samestep("diff old.ssr clip.ssr").out, "Equal: ticks 0 to 25"));
    expectPage("old.ssr clip.ssr");
}

TEST_P(OldFiles, AStateGoesOnIntoAReplayThatEveryCommandTakes) {
    const std::string resume = "run scene.json --load-state old.state --ticks 40 --record ";
    ASSERT_EQ(samestep(resume + "a.ssr").status, 0);
    ASSERT_EQ(samestep(resume + "b.ssr --inject-desync 40").status, 0);
    EXPECT_TRUE(says(samestep("diff a.ssr b.ssr").out, "differ from tick 40"));
    EXPECT_EQ(samestep("migrate a.ssr -o again.ssr").status, 0);
    EXPECT_TRUE(says(samestep("diff a.ssr again.ssr").out, "Equal: ticks 25 to 40"));
    EXPECT_EQ(samestep("trim a.ssr --to 30 -o clip.ssr").status, 0);
    EXPECT_EQ(samestep("verify clip.ssr").status, 0);
    expectPage("a.ssr");
}

}  // namespace
}  // namespace samestep::tools
