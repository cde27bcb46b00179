// Random numbers that are the same on every machine.
#pragma once

#include <samestep/number.hpp>

namespace samestep {

/// SplitMix64, by Steele, Lea and Flood: the same numbers from the same seed everywhere, which the standard library's
/// distributions do not promise. It is not for secrets.
struct Random {
    /// The seed, at first. Saving and restoring it saves and restores the generator.
    std::uint64_t state = 0;

    /// 64 random bits.
    constexpr std::uint64_t next() {
        std::uint64_t bits = state += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    /// Each of 0 to `count - 1` equally often. A `count` of zero stands for 2^64.
    constexpr std::uint64_t below(std::uint64_t count) {
        if (count == 1) return 0;
        const int unused = std::countl_zero(count - 1);
        std::uint64_t value = next() >> unused;
        while (value > count - 1) value = next() >> unused;
        return value;
    }

    /// Each of `low` to `high`, both included, equally often. `low` is at most `high`.
    template <std::integral Whole>
    constexpr Whole between(Whole low, std::type_identity_t<Whole> high) {
        const auto first = static_cast<std::uint64_t>(low);
        return static_cast<Whole>(first + below(static_cast<std::uint64_t>(high) - first + 1));
    }

    /// In [0, 1), to 32 bits on Fixed and 53 on Float. One seed gives both paths the same values to 32 bits.
    template <Number R>
    constexpr R uniform() {
        if constexpr (pathOf<R> == NumberPath::Fixed) {
            return Fixed::fromRaw(static_cast<std::int64_t>(next() >> 32));
        } else {
            return timesPowerOfTwo(Float(next() >> 11), -53);
        }
    }

    /// In [low, high]. Their difference has to be within the range of `R`.
    template <Number R>
    constexpr R uniform(R low, Same<R> high) {
        return min(low + (high - low) * uniform<R>(), high);
    }

    /// Equal generators give the same numbers from here on.
    friend constexpr bool operator==(const Random&, const Random&) = default;
};

}  // namespace samestep
