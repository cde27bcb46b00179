// Checked reading of what packets and messages share.
#pragma once

#include "support/bytes.hpp"

#include <samestep/types.hpp>

#include <limits>

namespace samestep::netsync {

/// A set of seats, one bit each.
using SeatMask = std::uint32_t;

inline bool has(SeatMask mask, std::size_t seat) { return (mask >> seat & 1) != 0; }

inline std::vector<std::uint32_t> seatsIn(SeatMask mask) {
    std::vector<std::uint32_t> seats;
    for (std::uint32_t seat = 0; seat < limits::players; ++seat)
        if (has(mask, seat)) seats.push_back(seat);
    return seats;
}

/// The last tick of any match. It leaves room to add a lead without overflow.
inline constexpr Tick latestTick = std::numeric_limits<Tick>::max() - (1 << 20);

inline void require(bool condition) {
    if (!condition) throw Error(ErrorCode::BadData, "a packet is malformed");
}

template <std::integral T>
T readUpTo(ByteReader& in, T most) {
    const std::uint64_t value = in.varint();
    require(value <= static_cast<std::uint64_t>(most));
    return static_cast<T>(value);
}

inline Bytes readBytes(ByteReader& in) {
    const ByteSpan block = in.block();
    return {block.begin(), block.end()};
}

inline void writeTick(ByteWriter& out, Tick tick) { out.varint(static_cast<std::uint64_t>(tick)); }
inline Tick readTick(ByteReader& in) { return readUpTo(in, latestTick); }

/// One byte if it is within 63 of `near`.
inline void writeTick(ByteWriter& out, Tick tick, Tick near) {
    out.varint(tick >= near ? 2 * static_cast<std::uint64_t>(tick - near)
                            : 2 * static_cast<std::uint64_t>(near - tick) - 1);
}
inline Tick readTick(ByteReader& in, Tick near) {
    const auto coded = readUpTo(in, 2 * std::int64_t{latestTick});
    const std::int64_t tick = near + (coded % 2 == 0 ? coded / 2 : -(coded + 1) / 2);
    require(tick >= 0 && tick <= latestTick);
    return static_cast<Tick>(tick);
}

}  // namespace samestep::netsync
