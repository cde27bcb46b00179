#include <gtest/gtest.h>

#include <charconv>
#include <cstdio>
#include <sstream>

#include "tests/math/samples.hpp"

namespace samestep {
namespace {

using namespace literals;

/// The significant digits of a decimal.
std::string digitsOf(std::string text) {
    text = text.substr(0, text.find('e'));
    std::erase_if(text, [](char c) { return c == '.' || c == '-'; });
    text.erase(text.find_last_not_of('0') + 1);
    return text.erase(0, text.find_first_not_of('0'));
}

std::string printed(const char* format, int precision, long double value) {
    std::array<char, 1200> text{};
    std::snprintf(text.data(), text.size(), format, precision, value);
    return text.data();
}

void expectAsStrtod(const std::string& text) {
    const Float expected = std::strtod(text.c_str(), nullptr);
    const auto parsed = parseNumber<Float>(text);
    ASSERT_EQ(parsed.has_value(), isFinite(expected)) << text;
    ASSERT_EQ(parsed.value_or(expected).raw(), expected.raw()) << text;
}

TEST(Literals, AreExactFromTheirDigits) {
    static_assert(0.1_fx == Fixed::fromRaw(429496730) && -2.5e-1_fx == Fixed(-0.25) && 1'000_fx == 1000);
    // No double is within a step of this one.
    EXPECT_EQ((2000000000.1_fx).raw(), (std::int64_t{2000000000} << 32) + 429496730);
}

TEST(Text, ThatIsNoNumberIsRefused) {
    for (const char* text :
         {"", "-", ".", "e3", "1e", "1e+", " 1", "1 ", "1,5", "1.2.3", "0x10", "+-1", "nan", "inf"}) {
        EXPECT_FALSE(parseNumber<Fixed>(text)) << text;
        EXPECT_FALSE(parseNumber<Float>(text)) << text;
    }
}

TEST(Text, OfAnyLengthAndExponentIsRead) {
    const std::string zeros(5000, '0');
    for (const std::string& text : {std::string("+.15E1"), "15" + zeros + "e-5001", "0." + zeros + "15e5001",
                                    zeros + "1.5" + zeros + "1", std::string("15.e-00000000000000000000001")}) {
        EXPECT_EQ(parseNumber<Fixed>(text), 1.5_fx);
        EXPECT_EQ(parseNumber<Float>(text), 1.5);
    }
    EXPECT_EQ(parseNumber<Fixed>("1e-99999999999999999999999"), 0);
    EXPECT_EQ(parseNumber<Fixed>("0e99999999999999999999999"), 0);
    EXPECT_FALSE(parseNumber<Fixed>("1e99999999999999999999999"));
}

TEST(FixedText, EndsWhereTheRangeDoes) {
    EXPECT_EQ(parseNumber<Fixed>("2147483647.9999999998"), Fixed::max());
    EXPECT_EQ(toString(parseNumber<Fixed>("-2147483648").value()), "-2147483648");
    for (const char* text : {"2147483647.9999999999", "2147483648", "-2147483648.0000000002", "4294967296", "1e10"})
        EXPECT_FALSE(parseNumber<Fixed>(text)) << text;
}

TEST(FixedText, RoundsRightOnBothSidesOfATie) {
    Random random{1};
    for (int i = 0; i < 5000; ++i) {
        const auto raw = random.between<std::int64_t>(0, std::int64_t{1} << 50);
        std::string text = printed("%.*Lf", 33, (static_cast<long double>(raw) + 0.5L) * 0x1p-32L);
        ASSERT_EQ(parseNumber<Fixed>(text), Fixed::fromRaw(raw + 1)) << text;
        ASSERT_EQ(parseNumber<Fixed>('-' + text), Fixed::fromRaw(-raw - 1)) << text;
        --text.back();
        ASSERT_EQ(parseNumber<Fixed>(text + std::string(40, '9')), Fixed::fromRaw(raw)) << text;
    }
}

TEST(FixedText, IsTheShortestThatReadsBack) {
    Random random{2};
    for (int i = 0; i < 20'000; ++i) {
        const Fixed value = anyFixed(random), fraction = value - floorToInt(value);
        ASSERT_EQ(parseNumber<Fixed>(toString(value)), value);
        int places = 0;
        while (parseNumber<Fixed>(printed("%.*Lf", places, fraction.toDouble())) != fraction) ++places;
        ASSERT_EQ(toString(fraction), printed("%.*Lf", places, fraction.toDouble()));
    }
}

TEST(FloatText, IsReadAsStrtodReadsIt) {
    for (const char* text : {"-0", "2.4703282292062327e-324", "2.4703282292062328e-324", "2.2250738585072011e-308",
                             "1.7976931348623158e308", "1.7976931348623159e308", "9e308", "1e-400", "9007199254740993"})
        expectAsStrtod(text);
    Random random{3};
    for (int i = 0; i < 3000; ++i) {
        const double value = anyFloat(random).toDouble();
        expectAsStrtod(printed("%.*Le", random.between(0, 25), value));
        std::string tie = printed("%.*Le", 900, value / 2.0L + std::nextafter(value, 0.0) / 2.0L);
        expectAsStrtod(tie);
        expectAsStrtod(tie.insert(tie.find('e'), "1"));
    }
}

TEST(FloatText, HasTheDigitsOfToCharsAndReadsBack) {
    Random random{4};
    for (int i = 0; i < 20'000; ++i) {
        const Float value = i % 2 == 0 ? anyFloat(random) : Float(anyFixed(random).toDouble());
        std::array<char, 32> text{};
        std::to_chars(text.data(), text.data() + text.size(), value.toDouble(), std::chars_format::scientific);
        ASSERT_EQ(digitsOf(toString(value)), digitsOf(text.data()));
        ASSERT_EQ(parseNumber<Float>(toString(value)).value().raw(), value.raw());
    }
}

TEST(FloatText, HasAnExponentOnlyWhenItIsLong) {
    for (const char* text : {"0", "-0", "100", "-9.81", "0.000025", "1e-11", "1.5e300", "5e-324"})
        EXPECT_EQ(toString(parseNumber<Float>(text).value()), text);
    EXPECT_EQ(toString(Float::max() * -2), "-inf");
}

TEST(Streams, PrintAsSceneFilesDoInAnyLocale) {
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        std::string do_grouping() const override { return "\3"; }
    };
    std::ostringstream out;
    out.imbue(std::locale(out.getloc(), new Comma));
    out << 1234.5_fx << ' ' << Vec3<Float>{0.1, -2, 3} << ' ' << Quat<Fixed>{};
    EXPECT_EQ(out.str(), "1234.5 [0.1, -2, 3] [0, 0, 0, 1]");
}

}  // namespace
}  // namespace samestep
