#include "tests/tools/program.hpp"

#include <samestep/world.hpp>

namespace samestep::tools {
namespace {

using scene::Document;
using scene::Value;

class RunCommand : public InFolder {
protected:
    void SetUp() override {
        InFolder::SetUp();
        write("scene.json", R"({"ticks": 50, "shapes": {"ball": {"type": "sphere", "radius": 0.5}},
            "bodies": [{"motion": "static", "colliders": [{"shape": {"type": "plane"}}]},
                       {"name": "ball", "position": [0, 2, 0], "contactEvents": true, "userValue": 7, "colliders": [{"shape": "ball"}]},
                       {"name": "hero", "position": [9, 0.5, 0], "mass": 5, "colliders": [{"shape": "ball"}]}],
            "players": [{"body": "hero", "force": 40}],
            "commands": [{"tick": 45, "type": "spawn", "body": {"name": "late", "position": [-9, 9, 0], "colliders": [{"shape": "ball"}]}}]})");
    }

    static std::string hashOf(const std::string& flags) {
        return samestep("run scene.json --json " + flags).field("hash");
    }
};

TEST_F(RunCommand, ReportsTheLastHashAndTheTimeOfEachPhase) {
    const Outcome json = samestep("run scene.json --json --hashes hashes");
    ASSERT_EQ(json.status, 0) << json.err;
    EXPECT_EQ(json.err, "");
    EXPECT_EQ(json.field<int>("ticks"), 50);
    ASSERT_EQ(lines("hashes").size(), 51U);
    EXPECT_EQ(lines("hashes").back(), "50 " + json.field("hash"));
    const Document report(json.out, "stdout");
    EXPECT_EQ(Value(report).member("msPerPhase").members().size(), std::uint32_t{phaseCount});

    const Outcome text = samestep("run scene.json");
    EXPECT_TRUE(says(text.out, "50 ticks of scene.json"));
    EXPECT_TRUE(says(text.out, json.field("hash")));
}

TEST_F(RunCommand, InputChangesTheHashAndTheMachineDoesNot) {
    const std::string hash = hashOf("--bots 1");
    EXPECT_EQ(hashOf("--bots 1 --threads 3 --simd scalar"), hash);
    for (const char* flags : {"", "--bots 2", "--bots 1 --math FLOAT", "--bots 1 --ticks 49"})
        EXPECT_NE(hashOf(flags), hash) << flags;
}

TEST_F(RunCommand, AnInjectedDesyncStartsAtItsTick) {
    samestep("run scene.json --hashes good");
    for (const std::size_t tick : {0U, 20U}) {
        samestep("run scene.json --hashes bad --inject-desync " + std::to_string(tick));
        const auto good = lines("good"), bad = lines("bad");
        EXPECT_EQ(std::mismatch(good.begin(), good.end(), bad.begin(), bad.end()).first, good.begin() + tick);
    }
}

TEST_F(RunCommand, GoesOnFromASavedStateOnItsNumberPath) {
    samestep("run scene.json --bots 1 --math float --ticks 20 --save-state state");
    samestep("run scene.json --bots 1 --ticks 45 --load-state state --save-state state");
    EXPECT_EQ(hashOf("--bots 1 --load-state state --hashes hashes"), hashOf("--bots 1 --math float"));
    EXPECT_TRUE(lines("hashes").at(0).starts_with("45 "));
    EXPECT_TRUE(refused(samestep("run scene.json --load-state state --ticks 5"), "state: is at tick 45"));
    EXPECT_TRUE(refused(samestep("run scene.json --load-state state --math fixed"), "state: "));
    EXPECT_TRUE(refused(samestep("run scene.json --load-state scene.json"), "scene.json: "));
}

TEST_F(RunCommand, TracesTheFirstTickEveryNthAndTheLast) {
    samestep("run scene.json --trace trace --trace-every 20");
    std::vector<int> ticks;
    for (const std::string& line : lines("trace")) ticks.push_back(Outcome{0, line}.field<int>("tick"));
    EXPECT_EQ(ticks, (std::vector{0, 20, 40, 50}));
}

TEST_F(RunCommand, TracesTheNamedBodiesBeforeTheTicksCommands) {
    samestep("run scene.json --trace trace");
    const std::vector<std::string> trace = lines("trace");
    ASSERT_EQ(trace.size(), 51U);
    EXPECT_TRUE(says(trace[0], R"("bodies":{"ball":{"position":[0,2,0],"rotation":[0,0,0,1],"velocity":[0,0,0],)"
                               R"("angularVelocity":[0,0,0],"asleep":false},"hero":)"));
    EXPECT_FALSE(says(trace[45], "\"late\""));
    EXPECT_TRUE(says(trace[46], "\"late\""));
}

TEST_F(RunCommand, TracesEvents) {
    samestep("run scene.json --trace trace");
    const std::vector<std::string> trace = lines("trace");
    // A fall of 1.5 m takes 33 ticks.
    EXPECT_TRUE(says(trace.at(33) + trace.at(34) + trace.at(35),
                     R"({"type":"contactEnter","a":"#0","b":"ball","userValueB":7,"point":)"));
}

TEST_F(RunCommand, TracesQueries) {
    write("queries.json", R"({"ticks": 1,
        "bodies": [{"name": "a", "userValue": 7, "colliders": [{"shape": {"type": "box", "size": [1, 1, 1]}}]}],
        "queries": [{"name": "down", "type": "ray", "origin": [0, 5, 0], "direction": [0, -1, 0]},
                    {"name": "in", "tick": 1, "type": "point", "position": [0, 0, 0]},
                    {"name": "out", "tick": 1, "type": "point", "position": [9, 0, 0]}]})");
    samestep("run queries.json --trace trace");
    const std::vector<std::string> trace = lines("trace");
    EXPECT_TRUE(
        says(trace.at(0), R"("down":[{"body":"a","userValue":7,"distance":4.5,"point":[0,0.5,0],"normal":[0,1,0]}])"));
    EXPECT_TRUE(says(trace.at(1), R"("queries":{"in":[{"body":"a","userValue":7}],"out":[]})"));
}

TEST_F(RunCommand, ASparseTraceKeepsEveryQuery) {
    write(
        "queries.json",
        R"({"ticks": 50, "bodies": [], "queries": [{"name": "q", "tick": 33, "type": "point", "position": [0, 0, 0]}]})");
    samestep("run queries.json --trace trace --trace-every 40");
    ASSERT_EQ(lines("trace").size(), 4U);
    EXPECT_EQ((Outcome{0, lines("trace")[1]}.field<int>("tick")), 33);
    EXPECT_TRUE(says(lines("trace")[1], R"("queries":{"q":[]})"));
}

TEST_F(RunCommand, SaysWhenAStateIsAnotherScenes) {
    samestep("run scene.json --save-state state");
    EXPECT_EQ(samestep("run scene.json --load-state state").err, "");
    write("other.json", R"({"bodies": [{"name": "crate"}]})");
    EXPECT_TRUE(says(samestep("run other.json --load-state state").err,
                     "state: is the state of another scene than other.json"));
}

TEST_F(RunCommand, NamesStayText) {
    const std::string body = R"({"name": "\"\u001b[2J\n", "colliders": [{"shape": {"type": "sphere", "radius": 1}}]})";
    write("one.json", R"({"ticks": 0, "bodies": [)" + body + "]}");
    samestep("run one.json --trace trace");
    const Document line(read("trace"), "trace");
    EXPECT_TRUE(Value(line).member("bodies").member("\"\x1b[2J\n"));
    write("two.json", R"({"bodies": [)" + body + "," + body + "]}");
    EXPECT_TRUE(refused(samestep("run two.json"), R"(\x1b[2J\x0a)"));
}

TEST_F(RunCommand, ThatCannotStartOverwritesNothing) {
    const std::string precious = "0 00000000000000aa\n";
    write("old", precious);
    write("late.json", R"({"bodies": [], "commands": [{"tick": 500, "type": "setTickRate", "tickRate": 1}]})");
    const auto before = files();
    EXPECT_TRUE(refused(samestep("run late.json --hashes old --trace new"), "late.json:1: commands[0].tickRate: "));
    EXPECT_TRUE(refused(samestep("run missing.json --hashes old"), "missing.json: cannot be read"));
    EXPECT_TRUE(refused(samestep("run scene.json --hashes old --trace new --save-state nowhere/state"),
                        "nowhere/state: cannot be written"));
    EXPECT_TRUE(refused(samestep("run scene.json --hashes old --trace old"), "two outputs"));
    EXPECT_TRUE(refused(samestep("run scene.json --trace scene.json"), "is an input"));
    EXPECT_EQ(read("old"), precious);
    EXPECT_EQ(files(), before);
}

#ifdef __linux__
TEST_F(RunCommand, NamesTheFileOfAFailedWrite) {
    EXPECT_TRUE(refused(samestep("run scene.json --trace trace", "ulimit -f 1; "), "trace: cannot be written"));
    EXPECT_TRUE(refused(samestep("run scene.json --hashes /dev/full"), "/dev/full: cannot be written"));
    EXPECT_TRUE(refused(samestep("run scene.json >/dev/full"), "stdout: cannot be written"));

    std::string crowd;
    for (int i = 0; i < 50; ++i) crowd += R"({"position": [)" + std::to_string(3 * i) + ", 0, 0]},";
    write("crowd.json",
          R"({"bodies": [{"colliders": [{"shape": {"type": "sphere", "radius": 1}}], "instances": [)" + crowd + "]}]}");
    write("state", "SSSTATE precious");
    const auto before = files();
    EXPECT_TRUE(
        refused(samestep("run crowd.json --ticks 1 --save-state state", "ulimit -f 1; "), "state: cannot be written"));
    EXPECT_EQ(read("state"), "SSSTATE precious");
    EXPECT_EQ(files(), before);
}
#endif

using Usage = InFolder;

TEST_F(Usage, MistakesAreExplained) {
    const std::pair<const char*, const char*> cases[] = {
        {"", "a command is needed"},
        {"runn a.json", R"(did you mean "run"?)"},
        {"run", "SCENE is required"},
        {"run a.json b.json", R"(one argument too many: "b.json")"},
        {"run a.json --tikcs 5", R"(did you mean "--ticks"?)"},
        {"run a.json --ticks", "--ticks needs a value"},
        {"--json run a.json", "has to come after the command"},
        {"run a.json --ticks -1", R"(--ticks takes a whole number from 0 to 2147483647, not "-1")"},
        {"run a.json --threads 0", "--threads takes a whole number from 1"},
        {"run a.json --trace-every 1x", "--trace-every takes"},
        {"run a.json --math double", "--math takes fixed or float"},
    };
    for (const auto& test : cases) EXPECT_TRUE(refused(samestep(test.first), test.second)) << test.first;
}

TEST_F(Usage, HelpHasExamplesAndVersionHasTheSimulations) {
    for (const char* arguments : {"--help", "run --help"}) {
        const Outcome help = samestep(arguments);
        EXPECT_EQ(help.status, 0);
        EXPECT_TRUE(says(help.out, "  samestep run scene.json"));
    }
    EXPECT_TRUE(says(samestep("--version").out, "simulation version "));
}

}  // namespace
}  // namespace samestep::tools
