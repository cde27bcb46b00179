// What the program does to the files and pipes around it.
#include "tests/tools/program.hpp"

#include <map>

namespace samestep::tools {
namespace {

class Files : public InFolder {
protected:
    void SetUp() override {
        InFolder::SetUp();
        write("scene.json", R"({"ticks": 30, "players": [{"body": "ball", "force": 1}],
            "bodies": [{"name": "ball", "colliders": [{"shape": {"type": "sphere", "radius": 1}}]}]})");
        write("level.gltf",
              R"({"asset": {"version": "2.0"}, "nodes": [{}], "buffers": [{"uri": "level.bin", "byteLength": 4}],
            "images": [{"uri": "not%20shipped.png"}]})");
        write("level.bin", "data");
        ASSERT_EQ(samestep("run scene.json --record a.ssr --hashes a.txt --trace a.jsonl --save-state a.state").status,
                  0);
    }

    /// Each ends where the name of its output goes. The key is a file of that kind.
    const std::multimap<std::string, std::string> writers{
        {"a.txt", "run scene.json --hashes "},       {"a.txt", "verify b.ssr --hashes "},
        {"a.jsonl", "run scene.json --trace "},      {"a.jsonl", "verify b.ssr --trace "},
        {"a.state", "run scene.json --save-state "}, {"a.ssr", "run scene.json --record "},
        {"a.ssr", "trim b.ssr --from 5 -o "},        {"a.ssr", "migrate b.ssr -o "},
        {"a.xml", "verify b.ssr --junit "},          {"a.json", "convert level.gltf -o "}};
};

TEST_F(Files, AnOutputReplacesOnlyAFileOfItsOwnKind) {
    write("b.ssr", read("a.ssr"));
    samestep("verify b.ssr --junit a.xml");
    samestep("convert level.gltf -o a.json");
    write("notes.txt", "precious\n");
    write("other.gltf", read("level.gltf"));
    for (const auto& writer : writers) {
        for (const std::string file :
             {"a.txt", "a.jsonl", "a.state", "a.ssr", "a.xml", "a.json", "notes.txt", "other.gltf"}) {
            const std::string before = read(file);
            const Outcome outcome = samestep(writer.second + file);
            if (file == writer.first) {
                EXPECT_EQ(outcome.status, 0) << writer.second << file << outcome.err;
                continue;
            }
            EXPECT_TRUE(refused(outcome, file + ": is ")) << writer.second;
            EXPECT_EQ(read(file), before) << writer.second << file;
        }
        write("empty", "");
        EXPECT_EQ(samestep(writer.second + "empty").status, 0);
    }
    const std::string replay = read("a.ssr");
    EXPECT_EQ(samestep("view -o a.ssr b.ssr").status, 2);
    EXPECT_EQ(read("a.ssr"), replay);
}

TEST_F(Files, AFileThatAnInputRefersToIsNotWritten) {
    EXPECT_TRUE(refused(samestep("convert level.gltf -o level.bin"), "level.bin: is an input"));
    EXPECT_TRUE(refused(samestep("run level.gltf --trace \"not shipped.png\""), "is an input"));
    EXPECT_EQ(read("level.bin"), "data");
}

#ifdef __linux__
const std::string program = "\"" SAMESTEP_PROGRAM "\" ";

TEST_F(Files, StdoutCarriesOnlyTheDataAndAppendsWhereTheShellDoes) {
    write("b.ssr", read("a.ssr"));
    for (const auto& writer : writers) {
        if (writer.first == "a.xml") continue;  // It holds times, which differ from run to run.
        std::filesystem::remove("plain");
        samestep(writer.second + "plain");
        write("log", "earlier\n");
        const Outcome appended = samestep(writer.second + "/dev/stdout >>log");
        EXPECT_EQ(read("log"), "earlier\n" + read("plain")) << writer.second;
        EXPECT_NE(appended.err, "") << "the summary goes to stderr";
        samestep(writer.second + "/dev/fd/3 3>>log");
        EXPECT_EQ(read("log"), "earlier\n" + read("plain") + read("plain")) << writer.second;
        samestep("--version", program + writer.second + "/dev/stdout 2>/dev/null | cat >log; ");
        EXPECT_EQ(read("log"), read("plain")) << writer.second;
    }
    samestep("--version", program + "run scene.json --hashes /dev/stdout --trace /dev/fd/1 2>log | cat; ");
    EXPECT_TRUE(says(read("log"), "two outputs"));
    EXPECT_TRUE(says(samestep("run scene.json --hashes /dev/null --trace /dev/null").out, "30 ticks"));
}

TEST_F(Files, EveryInputMayBeAPipe) {
    const std::pair<const char*, const char*> cases[] = {{"a.ssr", "verify /dev/stdin"},
                                                         {"a.ssr", "info /dev/stdin"},
                                                         {"a.ssr", "diff /dev/stdin a.ssr"},
                                                         {"a.txt", "diff a.txt /dev/stdin"},
                                                         {"a.ssr", "trim /dev/stdin --from 3 -o clip.ssr"},
                                                         {"a.ssr", "migrate /dev/stdin -o new.ssr"},
                                                         {"a.state", "run scene.json --load-state /dev/stdin"},
                                                         {"scene.json", "run /dev/stdin"},
                                                         {"level.gltf", "convert /dev/stdin -o level.json"}};
    for (const auto& test : cases) {
        const Outcome outcome = samestep(test.second, std::string("cat ") + test.first + " | ");
        EXPECT_EQ(outcome.status, 0) << test.second << outcome.err;
    }
    EXPECT_TRUE(refused(samestep("info /dev/stdin", "cat a.txt | "), "/dev/stdin: is not a replay"));
}

TEST_F(Files, ARunThatIsStoppedLeavesWholeLines) {
    const std::string state = read("a.state");
    for (const std::string signal : {"INT", "TERM", "KILL"}) {
        for (const char* file : {"a.txt", "a.jsonl"}) std::filesystem::remove(file);
        // The signal comes once both files have content.
        const Outcome outcome = samestep(
            "run scene.json --ticks 2000000000 --hashes a.txt --trace a.jsonl --record a.ssr --save-state a.state & "
            "until [ -s a.txt ] && [ -s a.jsonl ] || ! kill -0 $!; do sleep 0.01; done; kill -STOP $!; sleep 0.05; "
            "kill -" +
            signal + " $!; kill -CONT $! 2>/dev/null; wait $! 2>/dev/null");
        EXPECT_GT(outcome.status, 128) << signal;
        EXPECT_TRUE(read("a.txt").ends_with('\n')) << signal;
        EXPECT_TRUE(read("a.jsonl").ends_with("}\n")) << signal;
        EXPECT_EQ(read("a.state"), state);
        if (signal == "KILL") continue;
        const Outcome verified = samestep("verify a.ssr --json");
        EXPECT_FALSE(verified.field<bool>("truncated"));
        EXPECT_TRUE(lines("a.txt").back().ends_with(verified.field("hash")));
    }
}
#endif

#ifdef SAMESTEP_UDP
TEST_F(Files, APeerThatIsStartedAgainKeepsItsEarlierRecording) {
    const std::string crashed = read("a.ssr").substr(0, read("a.ssr").size() - 9), hashes = read("a.txt");
    write("a.ssr", crashed);
    const Outcome again = samestep("peer scene.json --host 0 --ticks 5 --record a.ssr --hashes a.txt");
    EXPECT_TRUE(says(again.err, "the earlier a.ssr is kept as a.1.ssr"));
    EXPECT_EQ(read("a.1.ssr"), crashed);
    EXPECT_EQ(read("a.1.txt"), hashes);
    EXPECT_EQ(samestep("verify a.ssr --json").field<int>("ticks"), 5);
}
#endif

}  // namespace
}  // namespace samestep::tools
