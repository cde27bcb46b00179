// `0.1_fx`: the nearest Fixed to the digits as written, found at compile time.
#pragma once

#include <samestep/fixed.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace samestep {
namespace detail {

/// A decimal taken apart. Its value is 0.DIGITS times ten to the power of `point`, and its first digit is not zero.
class Decimal {
public:
    /// Nothing unless the whole text has the form of "-12.5e3", "+.5" or "7.".
    static constexpr std::optional<Decimal> scan(std::string_view text) {
        Decimal result;
        result.negative_ = takeSign(text);
        result.whole_ = takeDigits(text);
        if (take(text, '.')) result.fraction_ = takeDigits(text);
        if (result.size() == 0) return std::nullopt;
        if (take(text, 'e') || take(text, 'E')) {
            const bool down = takeSign(text);
            const std::string_view digits = takeDigits(text);
            if (digits.empty()) return std::nullopt;
            constexpr std::int64_t beyondAnyText = std::int64_t{1} << 56;
            for (const char digit : digits) result.point_ = std::min(result.point_ * 10 + (digit - '0'), beyondAnyText);
            if (down) result.point_ = -result.point_;
        }
        if (!text.empty()) return std::nullopt;

        while (take(result.whole_, '0')) continue;
        while (result.whole_.empty() && take(result.fraction_, '0')) --result.point_;
        result.point_ = result.size() == 0 ? 0 : result.point_ + static_cast<std::int64_t>(result.whole_.size());
        return result;
    }

    constexpr bool negative() const { return negative_; }
    constexpr std::int64_t point() const { return point_; }
    constexpr std::int64_t size() const { return static_cast<std::int64_t>(whole_.size() + fraction_.size()); }
    /// Zero before the first digit and after the last.
    constexpr std::uint32_t digit(std::int64_t index) const {
        if (index < 0 || index >= size()) return 0;
        const auto i = static_cast<std::size_t>(index);
        return static_cast<std::uint32_t>((i < whole_.size() ? whole_[i] : fraction_[i - whole_.size()]) - '0');
    }

    /// Nothing if it is out of range.
    constexpr std::optional<Fixed> toFixed() const {
        // Every tie between two Fixed has 33 decimal places, so later ones cannot change the result.
        constexpr int places = Fixed::fractionBits + 1;
        std::uint64_t whole = 0, halfSteps = 0;
        if (point_ > 10) return std::nullopt;
        for (std::int64_t i = 0; i < point_; ++i) whole = whole * 10 + digit(i);
        if (whole > std::uint64_t{1} << 31) return std::nullopt;
        for (std::int64_t i = std::min(size(), point_ + places); i-- > point_;)
            halfSteps = ((std::uint64_t{digit(i)} << places) + halfSteps) / 10;
        const std::uint64_t steps = (whole << Fixed::fractionBits) + (halfSteps + 1) / 2;
        if (steps > static_cast<std::uint64_t>(Fixed::max().raw()) + (negative_ ? 1 : 0)) return std::nullopt;
        return Fixed::fromRaw(static_cast<std::int64_t>(negative_ ? 0 - steps : steps));
    }

private:
    static constexpr bool take(std::string_view& text, char wanted) {
        if (!text.starts_with(wanted)) return false;
        text.remove_prefix(1);
        return true;
    }
    static constexpr bool takeSign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }
    static constexpr std::string_view takeDigits(std::string_view& text) {
        std::size_t count = 0;
        while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
        const std::string_view digits = text.substr(0, count);
        text.remove_prefix(count);
        return digits;
    }

    std::string_view whole_, fraction_;
    std::int64_t point_ = 0;
    bool negative_ = false;
};

template <std::size_t Size>
constexpr std::optional<Fixed> fixedLiteral(std::array<char, Size> text) {
    const auto size = static_cast<std::size_t>(std::remove(text.begin(), text.end(), '\'') - text.begin());
    const auto decimal = Decimal::scan({text.data(), size});
    return decimal ? decimal->toFixed() : std::nullopt;
}

}  // namespace detail

namespace literals {

/// The nearest Fixed to a decimal, as in `0.1_fx`. One that is out of range does not compile.
template <char... Text>
constexpr Fixed operator""_fx() {
    constexpr auto value = detail::fixedLiteral<sizeof...(Text)>({Text...});
    static_assert(value.has_value(), "_fx takes a decimal number below 2,147,483,648");
    return *value;
}

}  // namespace literals
}  // namespace samestep
