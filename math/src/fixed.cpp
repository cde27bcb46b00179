#include <samestep/fixed.hpp>

#include <algorithm>
#include <cmath>

namespace samestep {
namespace {

using detail::Int128;
using detail::product128;

std::uint64_t highHalf(Int128 value) { return static_cast<std::uint64_t>(value >> 64); }

/// Divides a 128-bit number. `high` must be below `divisor`, which is at most 2^63.
std::uint64_t divide128(std::uint64_t high, std::uint64_t low, std::uint64_t divisor) {
#if defined(__GNUC__) && defined(__x86_64__) && !defined(SAMESTEP_PORTABLE_INT128)
    __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    return low;
#else
    // Long division with as many bits at a time as the divisor leaves room for.
    const int room = std::countl_zero(divisor - 1);
    std::uint64_t quotient = 0;
    for (int left = 64; left > 0;) {
        const int bits = std::min({left, room, 32});
        high = high << bits | low >> (64 - bits);
        low <<= bits;
        quotient = quotient << bits | high / divisor;
        high %= divisor;
        left -= bits;
    }
    return quotient;
#endif
}

}  // namespace

Fixed operator/(Fixed::Wide dividend, Fixed divisor) {
    const bool negative = (dividend.raw < 0) != (divisor.raw() < 0);
    const auto bits = static_cast<std::uint64_t>(divisor.raw());
    const std::uint64_t by = divisor.raw() < 0 ? 0 - bits : bits;
    const Int128 size = (dividend.raw < 0 ? -dividend.raw : dividend.raw) + static_cast<std::int64_t>(by / 2);
    std::int64_t quotient = size == 0 ? 0 : Fixed::max().raw();
    if (static_cast<std::uint64_t>(size >> 63) < by && highHalf(size) < by) {
        quotient = static_cast<std::int64_t>(divide128(highHalf(size), static_cast<std::uint64_t>(size), by));
    }
    return Fixed::fromRaw(negative ? -quotient : quotient);
}

// A double only supplies the first guess. Integers correct it, so the result does not depend on the FPU.
Fixed sqrt(Fixed::Wide value) {
    if (value.raw <= 0) return 0;
    const auto high = static_cast<std::int64_t>(highHalf(value.raw));
    if (value.raw >= product128(Fixed::max().raw(), Fixed::max().raw())) return Fixed::max();
    const auto low = static_cast<std::uint64_t>(value.raw);
    const double rough =
        static_cast<double>(high) * 0x1p64 + static_cast<double>(static_cast<std::int64_t>(low >> 1)) * 2;
    auto root = static_cast<std::int64_t>(std::min(std::sqrt(rough) + 0.5, 0x1.fffffffffffffp62));
    if (root >> 50 != 0) root += (Fixed::Wide{(value.raw - product128(root, root)) >> 1} / Fixed::fromRaw(root)).raw();
    // The nearest root r has r * r - r < value <= r * r + r.
    while (product128(root, root) + root < value.raw) ++root;
    while (product128(root, root) - root >= value.raw) --root;
    return Fixed::fromRaw(root);
}

}  // namespace samestep
