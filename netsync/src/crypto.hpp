// What the protocol needs of libsodium. A build without it has tokens that are weaker, and no shared secret.
#pragma once

#include <samestep/types.hpp>

#include <array>
#include <string_view>

namespace samestep::netsync {

using Key = std::array<std::uint8_t, 32>;
using Tag = std::array<std::uint8_t, 16>;

Key randomKey();
/// Throws in a build without libsodium.
Key keyFromSecret(std::string_view secret);
Tag authenticate(ByteSpan bytes, const Key& key);
/// Takes the same time wherever they differ.
bool matches(const Tag& tag, ByteSpan given);

}  // namespace samestep::netsync
