#include "scene/src/value.hpp"
#include "tests/scene/refusal.hpp"

namespace samestep::scene {
namespace {

std::string parseRefusal(const std::string& text) {
    return refusalOf([&] { Document(text, "f"); });
}

template <class T>
T read(const std::string& text) {
    const Document document(text, "f");
    return Value(document).as<T>();
}

TEST(Document, CommentsAndTrailingCommasAreSkippedButNotInsideText) {
    EXPECT_EQ(read<std::vector<std::string>>(R"( // [ "
        ["a,]", /* , ] " */ "\"// b\\", "/*,}", // last
        /**/ ] // end)"),
              (std::vector<std::string>{"a,]", "\"// b\\", "/*,}"}));
    EXPECT_EQ(read<std::vector<int>>("[1,\xc2\xa0 2] // gr\xf6\xdf"
                                     "er, in Windows-1252"),
              (std::vector{1, 2}));
}

TEST(Document, BadSyntaxIsRefusedWithItsLineAndCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"", "f: the file is empty"},
        {" // nothing\n", "f: the file is empty"},
        {"\n\n{\"a\" []}", "f:3: not valid JSON: unexpected '['; expected ':', near: {\"a\" []}"},
        {"{\"a\": 1\n \"b\": 2}", "f:2: not valid JSON: unexpected string literal; expected ',' or '}'"},
        {"[1,\n", "unexpected end of input"},
        {"[,]", "f:1: not valid JSON"},
        {"[1,,]", "f:1: not valid JSON"},
        {"{\"a\":,}", "f:1: not valid JSON"},
        {"[NaN]", "NaN"},
        {"[-Infinity]", "-Infinity"},
        {"[1e999]", "out of range"},
        {"[] []", "expected end of input"},
        {"[] /* open", "missing closing '*/'"},
        {"[\"open\\", "f:1: not valid JSON"},
        {"[\"gr\xf6\xdf\"]", "saved as UTF-8"},
        {"{\"a\": {\"a\": 1, \"b\": 1},\n\"b\": 2,\n\"\\u0061\": 3}", "f:3: the key \"a\" is repeated"},
    };
    for (const auto& test : cases) EXPECT_TRUE(says(parseRefusal(test.first), test.second));
}

TEST(Document, NestingEndsAt64) {
    EXPECT_EQ(parseRefusal(std::string(64, '[') + std::string(64, ']')), "accepted");
    EXPECT_TRUE(says(parseRefusal(std::string(100'000, '[')), "nested more than 64 deep"));
}

TEST(Document, AMessageStaysShortWhateverTheFileHolds) {
    const std::string endless(100'000, '7');
    EXPECT_LT(parseRefusal("[\"" + endless).size(), 200U);
    EXPECT_LT(parseRefusal("[" + endless + "]").size(), 200U);
    EXPECT_LT(refusalOf([&] { read<int>("\"" + endless + "\""); }).size(), 200U);
}

TEST(Document, WholeNumbersAreExactInAnySpelling) {
    for (const char* text : {"30", "30.0", "3e1", "0.3E+2", "3000e-2"}) EXPECT_EQ(read<int>(text), 30) << text;
    for (const char* text : {"0", "-0", "-0.0", "0e99"}) EXPECT_EQ(read<int>(text), 0) << text;
    EXPECT_EQ(read<std::uint64_t>("18446744073709551615"), 0xffffffffffffffff);
    EXPECT_EQ(read<std::uint64_t>("9007199254740993.0"), (std::uint64_t{1} << 53) + 1);
    for (const char* text :
         {"-1", "-1.0", "0.5", "30.000000000000000001", "18446744073709551616", "1e20", "1e-99999999999"})
        EXPECT_TRUE(says(refusalOf([&] { read<std::uint64_t>(text); }), "must be a whole number")) << text;
    EXPECT_TRUE(says(refusalOf([] { read<int>("2147483648"); }), "from 0 to 2147483647"));
}

TEST(Document, FixedNumbersDoNotPassThroughDouble) {
    // 2^30 + 2^-32 takes 63 bits.
    EXPECT_EQ(read<Fixed>("1073741824.00000000023283064365386962890625").raw(), (std::int64_t{1} << 62) + 1);
    EXPECT_EQ(read<Float>("0.1").raw(), Float(0.1).raw());
}

TEST(Document, ANumberAtTheEndOfALineIsOnThatLine) {
    EXPECT_TRUE(says(refusalOf([] { read<std::vector<std::vector<int>>>("[[],\n[1,\n-2\n]]"); }), "f:3: [1][1]: "));
}

TEST(Document, ALibraryErrorIsFollowedAsFarAsTheFileGoes) {
    const Document document(R"({"parts": [{},
        {"shape": "ball",
         "size": [1,
                  2]}],
        "shapes": {"ball": {
            "radius": -1}}})",
                            "f");
    const auto passedOn = [&](const char* place) {
        return refusalOf(
            [&] { Value(document).member("parts").fail(Error(ErrorCode::InvalidArgument, place, "bad")); });
    };
    EXPECT_EQ(passedOn(""), "f:1: parts: bad");
    EXPECT_EQ(passedOn("[1].size[1]"), "f:4: parts[1].size[1]: bad");
    EXPECT_EQ(passedOn("[1].size.y"), "f:3: parts[1].size.y: bad");
    EXPECT_EQ(passedOn("[1].mass"), "f:2: parts[1].mass: bad");
    EXPECT_EQ(passedOn("[1].shape.radius"), "f:6: shapes.ball.radius: bad (as used by parts[1].shape)");
}

}  // namespace
}  // namespace samestep::scene
