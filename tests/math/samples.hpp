#pragma once

#include <samestep/math.hpp>

namespace samestep {

/// Of either sign and every size equally often, with powers of two and their neighbours among them.
inline Fixed anyFixed(Random& random) {
    const int shift = random.between(1, 63);
    std::uint64_t size = random.next() >> shift;
    if (random.below(4) == 0) size = std::bit_floor(size) + random.below(3) - (size == 0 ? 0 : 1);
    const auto raw = static_cast<std::int64_t>(size);
    return Fixed::fromRaw(random.below(2) == 0 ? raw : -raw);
}

/// Any finite double, with powers of two and their neighbours among them.
inline Float anyFloat(Random& random) {
    for (;;) {
        std::uint64_t bits = random.next();
        if (random.below(4) == 0) bits = (bits >> 52 << 52) + random.below(3) - 1;
        const Float value = std::bit_cast<double>(bits);
        if (isFinite(value)) return value;
    }
}

template <Number R>
R anyNumber(Random& random) {
    if constexpr (pathOf<R> == NumberPath::Fixed) {
        return anyFixed(random);
    } else {
        return anyFloat(random);
    }
}

}  // namespace samestep
