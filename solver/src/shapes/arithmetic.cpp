#include "solver/src/shapes/arithmetic.hpp"

#include <array>

namespace samestep::solver {
namespace {

/// 1 / sqrt(x) with 15 fraction bits, at the middle of each 32nd up to 12.
constexpr auto inverseRoots = [] {
    std::array<std::uint16_t, 12 * 32 + 1> table{};
    std::uint64_t root = 1 << 15;
    for (std::size_t i = 32; i < table.size(); ++i) {
        while (root * root * (2 * i + 1) > std::uint64_t{64} << 30) --root;
        table[i] = static_cast<std::uint16_t>(root);
    }
    return table;
}();

std::int64_t highProduct(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(detail::product128(a, b) >> 64);
}

}  // namespace

// The names end in their numbers' fraction bits.
Vec3<Fixed> unit(const Vec3<Fixed>& v, const Vec3<Fixed>& fallback) {
    const auto bits = static_cast<std::uint64_t>(abs(v.x).raw() | abs(v.y).raw() | abs(v.z).raw());
    if (bits == 0) return fallback;
    if (bits >> 62 != 0) return normalized(v);
    // The largest component is brought into [1, 2).
    const int shift = std::countl_zero(bits) - 2;
    const std::int64_t x61 = v.x.raw() << shift, y61 = v.y.raw() << shift, z61 = v.z.raw() << shift;
    const std::int64_t square58 = highProduct(x61, x61) + highProduct(y61, y61) + highProduct(z61, z61);

    // A step of Newton's method doubles the 7 good bits of the table, and one of second order triples those.
    const std::int64_t rough15 = inverseRoots[static_cast<std::size_t>(square58 >> 53)];
    const std::int64_t fair30 = rough15 * ((std::int64_t{3} << 46) - (square58 >> 42) * (rough15 * rough15)) >> 32;
    std::int64_t inverse61 = fair30 << 31;
    const std::int64_t error52 = (std::int64_t{1} << 52) - highProduct(square58, highProduct(inverse61, inverse61));
    const std::int64_t error30 = error52 >> 22;
    inverse61 += highProduct(inverse61, error52 * 2048 + error30 * error30 * 6);
    const auto part = [&](std::int64_t value61) {
        return Fixed::fromRaw((highProduct(value61, inverse61) + (1 << 25)) >> 26);
    };
    return {part(x61), part(y61), part(z61)};
}

}  // namespace samestep::solver
