#include "tests/tools/program.hpp"
#include "tools/src/console.hpp"
#include "tools/src/json.hpp"
#include "tools/src/output_file.hpp"

namespace samestep::tools {
namespace {

TEST(JsonWriter, PutsCommasWhereTheyBelong) {
    JsonWriter json;
    json.beginObject().field("a", 1).key("b").beginList().beginObject().endObject().value(true).value(nullptr);
    json.value(Vec3<Fixed>{1, Fixed(-0.5), 0}).endList().field("c", hex(0xabc)).endObject();
    EXPECT_EQ(json.text(), R"({"a":1,"b":[{},true,null,[1,-0.5,0]],"c":"0000000000000abc"})");
}

TEST(JsonWriter, AnyBytesBecomeOneValidString) {
    EXPECT_EQ(JsonWriter().value("\"\\\n\x1b\x7f箱\xff").text(), R"("\"\\\u000a\u001b\u007f箱\ufffd")");
}

TEST(Console, CountsReadAsEnglish) {
    EXPECT_EQ(counted(1, "body", "bodies"), "1 body");
    EXPECT_EQ(counted(100, "body", "bodies"), "100 bodies");
    EXPECT_EQ(counted(1234567, "tick"), "1,234,567 ticks");
}

using Outputs = InFolder;

TEST_F(Outputs, ChangeNothingUntilTheyAreWritten) {
    write("old", "SSSTATE precious");
    { const OutputFile old("old", FileKind::State), fresh("fresh", FileKind::State); }
    EXPECT_EQ(files(), std::set<std::string>{"old"});
    EXPECT_EQ(read("old"), "SSSTATE precious");

    OutputFile old("old", FileKind::State);
    old.write("a");
    old.write("b");
    old.close();
    EXPECT_EQ(read("old"), "ab");
}

TEST_F(Outputs, AreReplacedWithoutTouchingOtherFiles) {
    write("state", "SSSTATE, and longer");
    write("state.part", "the user's");
    OutputFile("state", FileKind::State).replaceWith(Bytes{'n', 'e', 'w'});
    OutputFile("fresh", FileKind::State).replaceWith(Bytes{'x'});
    EXPECT_EQ(read("state") + read("fresh") + read("state.part"), "newxthe user's");
    EXPECT_EQ(files().size(), 3U);
}

TEST_F(Outputs, CanMoveEarlierOnesAsideButOnlyWhenTheyAreWritten) {
    for (const std::string hash : {"a", "b", "c"}) {
        OutputFile("log.txt", FileKind::Hashes, OldFile::MoveAside).close();
        OutputFile("log.txt", FileKind::Hashes, OldFile::MoveAside).write("0 000000000000000" + hash + "\n");
    }
    EXPECT_EQ(files().size(), 3U);
    EXPECT_EQ(read("log.1.txt") + read("log.2.txt") + read("log.txt"),
              "0 000000000000000a\n0 000000000000000b\n0 000000000000000c\n");
}

TEST_F(Outputs, AreToldApartFromInputsByAnyPath) {
    write("input", "");
    std::filesystem::create_hard_link("input", "link");
    EXPECT_TRUE(says(refusalOf([] { requireDistinct({"input"}, {"link"}); }), "link: is an input"));
    EXPECT_TRUE(says(refusalOf([] { requireDistinct({}, {"new", "./new"}); }), "./new: is given for two outputs"));
    EXPECT_EQ(refusalOf([] { requireDistinct({"input", ""}, {"", "new", ""}); }), "accepted");
}

}  // namespace
}  // namespace samestep::tools
