// Checked reading of what packets and messages share.
#pragma once

#include "support/bytes.hpp"

#include <samestep/tick.hpp>
#include <samestep/transport.hpp>

#include <limits>

namespace samestep::netsync {

inline bool has(SeatMask mask, std::size_t seat) { return (mask >> seat & 1) != 0; }

inline std::vector<std::uint32_t> seatsIn(SeatMask mask) {
    std::vector<std::uint32_t> seats;
    for (std::uint32_t seat = 0; seat < limits::players; ++seat)
        if (has(mask, seat)) seats.push_back(seat);
    return seats;
}

inline SeatMask maskOf(const std::vector<std::uint32_t>& seats) {
    SeatMask mask = 0;
    for (const std::uint32_t seat : seats) mask |= SeatMask{1} << seat;
    return mask;
}

/// The bound on each span of time in a packet.
inline constexpr Time longestTime = std::chrono::hours(1);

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

inline Bytes readBytes(ByteReader& in, std::size_t most) {
    Bytes bytes = readBytes(in);
    require(bytes.size() <= most);
    return bytes;
}

inline void writeBool(ByteWriter& out, bool value) { out.varint(value ? 1 : 0); }
inline bool readBool(ByteReader& in) { return readUpTo(in, 1) == 1; }
inline void writeTime(ByteWriter& out, Time time) { out.varint(static_cast<std::uint64_t>(time.count())); }
inline Time readTime(ByteReader& in) { return Time(readUpTo(in, longestTime.count())); }
inline SeatMask readSeats(ByteReader& in) { return readUpTo(in, allSeats); }
inline std::uint32_t readNumber(ByteReader& in) { return readUpTo(in, std::numeric_limits<std::uint32_t>::max()); }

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
