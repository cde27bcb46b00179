#include <samestep/input.hpp>

#include "support/bytes.hpp"
#include "support/hash.hpp"

#include <algorithm>

namespace samestep {
namespace {

constexpr std::size_t gamepadBytes = 20;

std::uint64_t noise(std::uint64_t seed, std::uint32_t player, std::int32_t index, std::uint8_t purpose) {
    std::array<std::uint8_t, 6> key{static_cast<std::uint8_t>(player), purpose};
    for (int i = 0; i < 4; ++i) key[2 + i] = static_cast<std::uint8_t>(index >> 8 * i);
    return hashBytes(key.data(), key.size(), seed);
}

}  // namespace

Input Gamepad::encode() const {
    Input bytes;
    bytes.reserve(gamepadBytes);
    ByteWriter writer(bytes);
    writer.integer(buttons);
    for (const std::int32_t axis : axes) writer.integer(axis);
    while (!bytes.empty() && bytes.back() == 0) bytes.pop_back();
    return bytes;
}

Gamepad Gamepad::decode(ByteSpan input) {
    std::array<std::uint8_t, gamepadBytes> bytes{};
    std::copy_n(input.begin(), std::min(input.size(), bytes.size()), bytes.begin());
    ByteReader reader(bytes);
    Gamepad pad;
    pad.buttons = reader.integer<std::uint32_t>();
    for (std::int32_t& axis : pad.axes) axis = reader.integer<std::int32_t>();
    return pad;
}

// Every 35 ticks are cut in two at a random place, so the choice for any tick is found without walking up to it.
Gamepad Gamepad::bot(std::uint64_t seed, std::uint32_t player, Tick tick) {
    constexpr int shortest = 5, longest = 30, period = shortest + longest;
    const std::int64_t shifted = std::int64_t{tick} + static_cast<std::int64_t>(noise(seed, player, 0, 0) % period);
    const auto round = static_cast<std::int32_t>(shifted / period);
    const auto cut = static_cast<int>(shortest + noise(seed, player, round, 1) % (longest - shortest + 1));
    const std::uint64_t bits = noise(seed, player, round, shifted % period < cut ? 2 : 3);
    // A stick with 257 positions, as on a real pad.
    const auto tilt = [](std::uint64_t random) {
        return (static_cast<std::int32_t>((random & 0xffff) % 257) - 128) * 512;
    };
    return {{tilt(bits), tilt(bits >> 16)}, (bits >> 32) % 4 == 0 ? 1U : 0U};
}

}  // namespace samestep
