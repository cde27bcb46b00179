#include "tests/tools/program.hpp"

namespace samestep::tools {
namespace {

class Evidence : public InFolder {
protected:
    static void record(const std::string& file, const std::string& flags = "", const std::string& push = "9") {
        write("scene.json", R"({"ticks": 90, "bodies": [
            {"name": "ball", "position": [0.5, 2, 0], "colliders": [{"shape": {"type": "sphere", "radius": 0.5}}]}],
            "commands": [{"tick": 30, "type": "impulse", "body": "ball", "impulse": [0, )" +
                                push + ", 0]}]}");
        ASSERT_EQ(samestep("run scene.json --record " + file + " " + flags).status, 0);
    }
};

TEST_F(Evidence, NamesTheFieldAtTheFirstBadTick) {
    for (const std::string math : {"fixed", "float"}) {
        record("match.ssr", "--math " + math);
        for (const std::string tick : {"0", "30", "31", "90"}) {
            const Outcome verified = samestep("verify match.ssr --json --evidence out/here --inject-desync " + tick);
            EXPECT_EQ(verified.status, 1);
            EXPECT_TRUE(says(verified.out, "\"firstBadTick\":" + tick + ","));
            EXPECT_TRUE(says(verified.out, R"("evidence":"out/here/match.ssr")"));
            EXPECT_TRUE(says(samestep("info out/here/match.ssr --json").out, "\"lastTick\":" + tick + ","));
            const Outcome compared = samestep("diff match.ssr out/here/match.ssr --json");
            EXPECT_TRUE(says(compared.out, "\"stateTick\":" + tick + ",\"cause\":null"));
            EXPECT_EQ(compared.field("body") + " " + compared.field("field"), "ball position.x");
        }
    }
}

TEST_F(Evidence, OfAStoredStateEndsAtThatState) {
    record("match.ssr", "--inject-desync 0");
    EXPECT_EQ(samestep("verify match.ssr --evidence out").status, 1);
    const Outcome compared = samestep("diff match.ssr out/match.ssr --json");
    EXPECT_TRUE(says(compared.out, "\"stateTick\":0,"));
    EXPECT_EQ(compared.field("field"), "position.x");
}

TEST_F(Evidence, IsKeptForEachFailureAloneAndNamedInTheReport) {
    for (const char* folder : {"all/a", "all/b"}) std::filesystem::create_directories(folder);
    record("all/good.ssr");
    for (const char* file : {"all/a/same.ssr", "all/b/same.ssr", "all/b/own.ssr"}) record(file, "--inject-desync 5");
    for (int run = 0; run < 2; ++run)
        EXPECT_TRUE(says(samestep("verify all --jobs 2 --evidence all/out --junit report.xml").out, "1 of 4 replays"));
    for (const std::string file : {"all/out/a/same.ssr", "all/out/b/same.ssr", "all/out/own.ssr"}) {
        EXPECT_EQ(samestep("verify " + file).status, 0);
        EXPECT_TRUE(
            says(read("report.xml"), "the evidence is " + file + "\"/><system-out>[[ATTACHMENT|" + file + "]]"));
    }
    EXPECT_FALSE(std::filesystem::exists("all/out/good.ssr"));
    EXPECT_EQ(samestep("verify all/good.ssr --evidence unused").status, 0);
    EXPECT_FALSE(std::filesystem::exists("unused"));
}

TEST_F(Evidence, NeverReplacesAReplayThatIsVerifiedOrAnotherKindOfFile) {
    record("match.ssr", "--inject-desync 5");
    const std::string before = read("match.ssr");
    EXPECT_TRUE(refused(samestep("verify match.ssr --evidence ."), "is an input"));
    EXPECT_TRUE(refused(samestep("verify match.ssr --evidence scene.json"), "is not a folder"));
    EXPECT_EQ(read("match.ssr"), before);
    std::filesystem::create_directory("out");
    write("out/match.ssr", "notes");
    const Outcome outcome = samestep("verify match.ssr --evidence out");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(says(outcome.out, "DESYNC"));
    EXPECT_EQ(read("out/match.ssr"), "notes");
}

TEST_F(Evidence, DiffGivesTheBodyAndBothValuesOfACommand) {
    record("a.ssr");
    record("b.ssr", "", "9.25");
    EXPECT_TRUE(says(samestep("diff a.ssr b.ssr").out,
                     "At tick 30 a command differs: impulse on ball (0, 9, 0) against impulse on ball (0, 9.25, 0)"));
    EXPECT_TRUE(
        says(samestep("diff a.ssr b.ssr --json").out, R"("tick":30,"type":"command","player":null,"body":"ball")"));
}

}  // namespace
}  // namespace samestep::tools
