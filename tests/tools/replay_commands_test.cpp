#include "tests/replay/yard.hpp"
#include "tests/tools/program.hpp"

namespace samestep::tools {
namespace {

class ReplayCommands : public InFolder {
protected:
    void SetUp() override {
        InFolder::SetUp();
        write("scene.json", R"({"ticks": 90, "players": [{"body": "ball", "force": 40}], "bodies": [
            {"name": "floor", "motion": "static", "colliders": [{"shape": {"type": "plane"}}]},
            {"name": "ball", "position": [0, 2, 0], "mass": 5, "colliders": [{"shape": {"type": "sphere", "radius": 0.5}}]}],
            "commands": [{"tick": 30, "type": "impulse", "body": "ball", "impulse": [0, 9, 0]}]})");
    }

    static std::string record(const std::string& file, const std::string& flags = "--bots 1") {
        return samestep("run scene.json --json --record " + file + " " + flags).field("hash");
    }
};

TEST_F(ReplayCommands, VerifyRepeatsTheRunsHashesAndTraceWithoutTheScene) {
    for (const std::string math : {"fixed", "float"}) {
        const std::string hash =
            record("a.ssr", "--bots 1 --hashes run.txt --trace run.jsonl --trace-every 7 --math " + math);
        const Outcome verified = samestep("verify a.ssr --json --hashes again.txt --trace again.jsonl --trace-every 7");
        EXPECT_EQ(verified.status, 0);
        EXPECT_EQ(verified.field("hash"), hash);
        EXPECT_EQ(read("again.txt"), read("run.txt"));
        EXPECT_EQ(read("again.jsonl"), read("run.jsonl"));
        EXPECT_EQ(samestep("info a.ssr --json").field("math"), math);
    }
}

TEST_F(ReplayCommands, AnInjectedDesyncFailsAtItsTickAndDiffNamesIt) {
    record("good.ssr");
    for (const std::string tick : {"0", "41", "90"}) {
        record("bad.ssr", "--bots 1 --inject-desync " + tick);
        const Outcome verified = samestep("verify bad.ssr --json"), compared = samestep("diff good.ssr bad.ssr --json");
        EXPECT_EQ(verified.status, 1);
        EXPECT_TRUE(says(verified.out, "\"firstBadTick\":" + tick + ","));
        EXPECT_EQ(compared.status, 1);
        EXPECT_TRUE(says(compared.out, "{\"equal\":false,\"tick\":" + tick + ","));
        EXPECT_EQ(compared.field("body") + " " + compared.field("field"), "ball position.x");
    }
}

TEST_F(ReplayCommands, AFolderIsSplitIntoShardsAndReportedAsJunit) {
    std::filesystem::create_directories("all/deeper");
    record("all/a.ssr");
    record("all/b.SSR", "--inject-desync 5");
    record("all/deeper/c.ssr");
    write("all/d&d.ssr", "nonsense");
    write("all/notes.txt", "no replay");
    EXPECT_EQ(samestep("verify all --shard 1/3").status, 0);
    EXPECT_EQ(samestep("verify all --shard 2/3").status, 1);
    EXPECT_EQ(samestep("verify all --shard 3/3").status, 2);
    EXPECT_TRUE(says(samestep("verify all --jobs 3 --junit report.xml").out, "2 of 4 replays"));
    EXPECT_TRUE(says(read("report.xml"), "tests=\"4\" failures=\"1\" errors=\"1\""));
    EXPECT_TRUE(says(read("report.xml"), "all/d&amp;d.ssr"));
    EXPECT_TRUE(refused(samestep("verify all --shard 4/3"), "K/N"));
    EXPECT_TRUE(refused(samestep("verify all --hashes h.txt"), "one replay"));
    std::filesystem::create_directory("empty");
    EXPECT_TRUE(refused(samestep("verify empty"), "no .ssr"));
}

TEST_F(ReplayCommands, AReplayOfAnotherVersionOpensAndMigratesButDoesNotVerify) {
    const std::string hash = record("a.ssr");
    fileSink("later.ssr")(test::asLaterVersion(Replay::open("a.ssr")));
    EXPECT_TRUE(says(samestep("info later.ssr").out, "simulation version " + std::to_string(simulationVersion + 41)));
    EXPECT_TRUE(refused(samestep("verify later.ssr"), "version " + std::to_string(simulationVersion + 41)));
    EXPECT_TRUE(refused(samestep("migrate later.ssr -o later.ssr"), "is an input"));
    EXPECT_EQ(samestep("migrate later.ssr -o new.ssr").status, 0);
    EXPECT_EQ(samestep("verify new.ssr --json").field("hash"), hash);
}

TEST_F(ReplayCommands, AClipVerifiesAndARefusedOneLeavesNoFile) {
    record("a.ssr", "--bots 1 --hashes run.txt");
    EXPECT_EQ(samestep("trim a.ssr --from 25 --to 40 -o clip.ssr").status, 0);
    EXPECT_EQ(samestep("verify clip.ssr --hashes clip.txt").status, 0);
    const std::vector<std::string> all = lines("run.txt");
    EXPECT_EQ(lines("clip.txt"), std::vector(all.begin() + 25, all.begin() + 41));
    EXPECT_TRUE(refused(samestep("trim a.ssr --from 91 -o none.ssr"), "ticks 0 to 90"));
    EXPECT_EQ(files().count("none.ssr"), 0U);
}

TEST_F(ReplayCommands, SynctestEndsOnTheHashOfRun) {
    EXPECT_EQ(samestep("synctest scene.json --bots 1 --rollback 5 --json").field("hash"), record("a.ssr"));
}

TEST_F(ReplayCommands, HashFilesAreComparedByValue) {
    write("a.txt", "0 00000000000000aa\n1 00000000000000bb\n");
    write("typed.txt", "\xef\xbb\xbf# from Windows\r\n0\t00000000000000AA \r\n\r\n 1  00000000000000BB");
    write("other.txt", "1 00000000000000bc\n");
    write("short.txt", "0 00000000000000aa\n");
    write("cut.txt", "0 00000000000000aa\n1 0000");
    EXPECT_EQ(samestep("diff a.txt typed.txt").status, 0);
    EXPECT_TRUE(says(samestep("diff a.txt other.txt").out, "differ from tick 1"));
    EXPECT_TRUE(says(samestep("diff short.txt a.txt").out, "short.txt lacks tick 1"));
    EXPECT_EQ(samestep("diff a.txt short.txt").status, 1);
    EXPECT_TRUE(refused(samestep("diff a.txt cut.txt"), "cut.txt:2"));
    record("a.ssr");
    EXPECT_TRUE(refused(samestep("diff a.txt a.ssr"), "a.ssr is a replay and a.txt is not"));
}

}  // namespace
}  // namespace samestep::tools
