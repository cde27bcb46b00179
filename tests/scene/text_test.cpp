#include "scene/src/text.hpp"

#include "scene/src/spelling.hpp"
#include "tests/scene/refusal.hpp"

#include <array>

namespace samestep::scene {
namespace {

using namespace std::string_literals;

template <class Unit>
std::string saved(const std::basic_string<Unit>& text, bool bigEndian) {
    std::string bytes;
    for (const Unit unit : text)
        for (std::size_t i = 0; i < sizeof(Unit); ++i)
            bytes += static_cast<char>(unit >> 8 * (bigEndian ? sizeof(Unit) - 1 - i : i));
    return bytes;
}

TEST(Text, EveryUnicodeEncodingGivesTheSameText) {
    const std::string plain = "{ö箱😀}\n";
    EXPECT_EQ(decodeText(plain, "f"), plain);
    EXPECT_EQ(decodeText("\xef\xbb\xbf" + plain, "f"), plain);
    for (const bool bigEndian : {false, true}) {
        for (const auto& text : {u"{ö箱😀}\n"s, u"\ufeff{ö箱😀}\r\n"s})
            EXPECT_EQ(decodeText(saved(text, bigEndian), "f"), plain);
        for (const auto& text : {U"{ö箱😀}\n"s, U"\ufeff{ö箱😀}\r\n"s})
            EXPECT_EQ(decodeText(saved(text, bigEndian), "f"), plain);
    }
}

TEST(Text, AllLineEndsBecomeLineFeeds) { EXPECT_EQ(decodeText("a\r\nb\rc\n\r\nd\r", "f"), "a\nb\nc\n\nd\n"); }

TEST(Text, DamageIsRefusedWithItsLine) {
    const std::string whole = saved(u"\ufeffa\nb😀"s, false);
    for (const std::size_t missing : {1U, 2U, 3U})
        EXPECT_TRUE(
            says(refusalOf([&] { decodeText(whole.substr(0, whole.size() - missing), "f"); }), "f:2: the UTF-16"));
    EXPECT_TRUE(says(refusalOf([] { decodeText("{}\n\n\0 more"s, "f"); }), "f:3: this is not a text file"));
}

TEST(Text, AFileThatCannotBeReadIsNamed) {
    EXPECT_TRUE(says(refusalOf([] { readFile("no such file"); }), "no such file: cannot be read"));
    EXPECT_TRUE(says(refusalOf([] { readFile(SAMESTEP_SOURCE_DIR); }), "cannot be read"));
}

TEST(Text, NothingPrintableCanSteerATerminal) {
    EXPECT_EQ(printable("größer 箱 😀"), "größer 箱 😀");
    EXPECT_EQ(printable("\x1b[2J\n\xc2\x9b\xe2\x80\xae"), R"(\x1b[2J\x0a\u009b\u202e)");
    // A stray byte, an overlong form, a surrogate and a character that is cut short.
    EXPECT_EQ(printable("\xff\xc0\x9b\xed\xa0\x80\xe7\xae"), R"(\xff\xc0\x9b\xed\xa0\x80\xe7\xae)");
}

TEST(Text, LongTextIsCutBetweenCharacters) {
    std::string sixty;
    for (int i = 0; i < 60; ++i) sixty += "箱";
    EXPECT_EQ(shortened(sixty), sixty);
    EXPECT_EQ(shortened(sixty + "箱"), sixty + "...");
}

TEST(Spelling, TheLikelyWordIsSuggested) {
    constexpr std::array<std::string_view, 4> keys{"position", "rotation", "angularVelocity", "mass"};
    for (const char* word : {"positon", "postiion", "Position", "pos"})
        EXPECT_TRUE(says(unknownWord("key", word, keys), R"(did you mean "position"?)"));
    EXPECT_TRUE(says(unknownWord("key", "angular_velocity", keys), R"(did you mean "angularVelocity"?)"));
    EXPECT_EQ(unknownWord("key", "colour", keys),
              R"(unknown key "colour"; expected one of "position", "rotation", "angularVelocity", "mass")");
}

}  // namespace
}  // namespace samestep::scene
