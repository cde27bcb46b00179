#include "netsync/src/crypto.hpp"

#include <samestep/error.hpp>

#include <sodium.h>

namespace samestep::netsync {
namespace {

void initialise() {
    static const bool started = sodium_init() >= 0;
    if (!started) throw Error(ErrorCode::Io, "libsodium cannot start");
}

}  // namespace

Key randomKey() {
    initialise();
    Key key;
    randombytes_buf(key.data(), key.size());
    return key;
}

Key keyFromSecret(std::string_view secret) {
    initialise();
    Key key;
    crypto_generichash(key.data(), key.size(), reinterpret_cast<const unsigned char*>(secret.data()), secret.size(),
                       nullptr, 0);
    return key;
}

Tag authenticate(ByteSpan bytes, const Key& key) {
    Tag tag;
    crypto_generichash(tag.data(), tag.size(), bytes.data(), bytes.size(), key.data(), key.size());
    return tag;
}

bool matches(const Tag& tag, ByteSpan given) {
    return given.size() == tag.size() && crypto_verify_16(tag.data(), given.data()) == 0;
}

}  // namespace samestep::netsync
