// An `Address` has the port in its low 16 bits. Above them is the IPv4 address, or else a keyed hash of the IPv6 one
// with the top bit set. A table for the whole process leads back from such a hash.
#include "netsync/src/udp_address.hpp"

#include "netsync/src/crypto.hpp"
#include "support/bytes.hpp"

#include <boost/asio/io_context.hpp>

#include <algorithm>
#include <charconv>
#include <mutex>

namespace samestep {
namespace netsync {
namespace {

namespace ip = boost::asio::ip;

constexpr Address ipv6Bit = Address{1} << 63;
constexpr int portBits = 16;

struct Ipv6Table {
    static Ipv6Table& shared() {
        static Ipv6Table table;
        return table;
    }

    /// Secret, so that nobody can pick an address with another's hash.
    const Key key = randomKey();
    std::mutex mutex;
    std::unordered_map<Address, Udp::endpoint> lasting;
    RecentByAddress<Udp::endpoint> senders;
};

Address packed(const Udp::endpoint& endpoint) {
    if (endpoint.address().is_v4()) return Address{endpoint.address().to_v4().to_uint()} << portBits | endpoint.port();
    const ip::address_v6 address = endpoint.address().to_v6();
    const auto plain = address.to_bytes();
    Bytes bytes(plain.begin(), plain.end());
    ByteWriter(bytes).varint(address.scope_id());
    const Tag hash = authenticate(bytes, Ipv6Table::shared().key);
    return ipv6Bit | ByteReader(hash).integer<Address>() << portBits | endpoint.port();
}

Udp::endpoint knownEndpointOf(Address address) {
    if (const auto endpoint = endpointOf(address)) return *endpoint;
    throw Error(ErrorCode::InvalidArgument, "address", "is not one that a UdpTransport has given lately");
}

}  // namespace

Address addressOfSender(const Udp::endpoint& endpoint) {
    const Address address = packed(endpoint);
    if (endpoint.address().is_v4()) return address;
    const std::lock_guard lock(Ipv6Table::shared().mutex);
    Ipv6Table::shared().senders.set(address, endpoint);
    return address;
}

Address lastingAddressOf(const Udp::endpoint& endpoint) {
    const Address address = packed(endpoint);
    if (endpoint.address().is_v4()) return address;
    const std::lock_guard lock(Ipv6Table::shared().mutex);
    Ipv6Table::shared().lasting[address] = endpoint;
    return address;
}

std::optional<Udp::endpoint> endpointOf(Address address) {
    if ((address & ipv6Bit) == 0) {
        return Udp::endpoint(ip::address_v4(static_cast<std::uint32_t>(address >> portBits)),
                             static_cast<std::uint16_t>(address));
    }
    Ipv6Table& table = Ipv6Table::shared();
    const std::lock_guard lock(table.mutex);
    const auto found = table.lasting.find(address);
    return found != table.lasting.end() ? found->second : table.senders.find(address);
}

std::vector<ip::address> lookUp(const std::string& host) {
    const std::string bare = host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
    boost::asio::io_context context;
    boost::system::error_code error;
    std::vector<ip::address> addresses;
    // Without flags: by default, a machine that has only loopback would find nothing.
    for (const auto& entry : Udp::resolver(context).resolve(bare, "0", Udp::resolver::flags{}, error))
        if (std::count(addresses.begin(), addresses.end(), entry.endpoint().address()) == 0)
            addresses.push_back(entry.endpoint().address());
    if (bare.empty() || addresses.empty())
        throw Error(ErrorCode::InvalidArgument, '"' + host + "\" is neither an IP address nor the name of one");
    std::stable_partition(addresses.begin(), addresses.end(), [](const ip::address& each) { return each.is_v4(); });
    return addresses;
}

}  // namespace netsync

std::vector<Address> UdpTransport::resolveAll(const std::string& hostAndPort) {
    const std::size_t colon = hostAndPort.rfind(':');
    const std::string host = hostAndPort.substr(0, colon);
    const char* end = hostAndPort.data() + hostAndPort.size();
    std::uint16_t port = 0;
    if (colon == std::string::npos || std::from_chars(hostAndPort.data() + colon + 1, end, port).ptr != end ||
        port == 0 || (host.find(':') != std::string::npos && !host.ends_with(']'))) {
        throw Error(ErrorCode::InvalidArgument,
                    '"' + hostAndPort + "\" is not HOST:PORT or [IPV6]:PORT with a port from 1 to 65535");
    }
    std::vector<Address> addresses;
    for (const auto& address : netsync::lookUp(host)) addresses.push_back(netsync::lastingAddressOf({address, port}));
    return addresses;
}

Address UdpTransport::resolve(const std::string& hostAndPort) { return resolveAll(hostAndPort).front(); }

std::string UdpTransport::bindToReach(std::span<const Address> addresses) {
    const bool ipv6 =
        std::any_of(addresses.begin(), addresses.end(), [](Address each) { return (each & netsync::ipv6Bit) != 0; });
    if (std::all_of(addresses.begin(), addresses.end(), isLoopback)) return ipv6 ? "127.0.0.1,::1" : "127.0.0.1";
    return ipv6 ? "::" : "0.0.0.0";
}

std::string UdpTransport::nameOf(Address address) {
    const auto endpoint = netsync::knownEndpointOf(address);
    const std::string host = endpoint.address().to_string();
    return (endpoint.address().is_v6() ? '[' + host + ']' : host) + ':' + std::to_string(endpoint.port());
}

bool UdpTransport::isLoopback(Address address) { return netsync::knownEndpointOf(address).address().is_loopback(); }

}  // namespace samestep
