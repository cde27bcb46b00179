// For targets without libsodium, whose transports (WebRTC, Steam) authenticate peers themselves.
#include "netsync/src/crypto.hpp"
#include "support/hash.hpp"

#include <samestep/error.hpp>

#include <algorithm>
#include <random>

namespace samestep::netsync {

Key randomKey() {
    std::random_device source;
    Key key;
    for (std::uint8_t& byte : key) byte = static_cast<std::uint8_t>(source());
    return key;
}

Key keyFromSecret(std::string_view /*secret*/) {
    throw Error(ErrorCode::InvalidArgument, "secret", "needs a build with libsodium");
}

Tag authenticate(ByteSpan bytes, const Key& key) {
    Hash hash = hashBytes(bytes.data(), bytes.size());
    Tag tag;
    for (std::uint8_t& byte : tag) byte = static_cast<std::uint8_t>(hash = hashBytes(key.data(), key.size(), hash));
    return tag;
}

bool matches(const Tag& tag, ByteSpan given) { return std::equal(tag.begin(), tag.end(), given.begin(), given.end()); }

}  // namespace samestep::netsync
