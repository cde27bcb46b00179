// Only ENet's portable sockets are used. Its connections would repeat the protocol's own handshake and retries, and
// would keep state for strangers.
#include <samestep/error.hpp>
#include <samestep/transport.hpp>

#include <enet/enet.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

namespace samestep {
namespace {

void startEnet() {
    static const bool started = enet_initialize() == 0;
    if (!started) throw Error(ErrorCode::Io, "the network cannot be started");
}

/// The IPv4 address above the port.
Address fromEnet(const ENetAddress& address) { return Address{ENET_NET_TO_HOST_32(address.host)} << 16 | address.port; }

ENetAddress toEnet(Address address) {
    return {ENET_HOST_TO_NET_32(static_cast<enet_uint32>(address >> 16)), static_cast<enet_uint16>(address)};
}

ENetAddress lookUp(const std::string& host, std::uint16_t port) {
    startEnet();
    ENetAddress address{0, port};
    if (host.empty() || enet_address_set_host(&address, host.c_str()) != 0)
        throw Error(ErrorCode::InvalidArgument, '"' + host + "\" is neither an IPv4 address nor the name of one");
    return address;
}

/// Why this thread's last socket call failed. Winsock does not set `errno`.
std::string lastSocketError() {
#ifdef _WIN32
    return std::system_category().message(WSAGetLastError());
#else
    return std::generic_category().message(errno);
#endif
}

ENetSocket native(std::intptr_t socket) { return static_cast<ENetSocket>(socket); }

}  // namespace

UdpTransport::UdpTransport(std::uint16_t port, const std::string& bind) {
    constexpr int bufferBytes = 1 << 20;
    ENetAddress address = lookUp(bind, port);
    const ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL || enet_socket_bind(socket, &address) != 0 ||
        enet_socket_get_address(socket, &address) != 0 ||
        enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1) != 0) {
        const std::string cause = lastSocketError();
        enet_socket_destroy(socket);
        throw Error(ErrorCode::Io, "cannot listen on " + bind + ":" + std::to_string(port) + ": " + cause);
    }
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, bufferBytes);
    socket_ = static_cast<std::intptr_t>(socket);
    address_ = fromEnet(address);
}

UdpTransport::~UdpTransport() { enet_socket_destroy(native(socket_)); }

Address UdpTransport::resolve(const std::string& hostAndPort) {
    const std::size_t colon = hostAndPort.rfind(':');
    const char* end = hostAndPort.data() + hostAndPort.size();
    std::uint16_t port = 0;
    if (colon == std::string::npos || std::from_chars(hostAndPort.data() + colon + 1, end, port).ptr != end ||
        port == 0)
        throw Error(ErrorCode::InvalidArgument, '"' + hostAndPort + "\" is not HOST:PORT with a port from 1 to 65535");
    return fromEnet(lookUp(hostAndPort.substr(0, colon), port));
}

std::string UdpTransport::nameOf(Address address) {
    std::string name;
    for (int shift = 40; shift >= 16; shift -= 8)
        name += std::to_string(address >> shift & 0xff) + (shift > 16 ? "." : ":");
    return name + std::to_string(address & 0xffff);
}

bool UdpTransport::isLoopback(Address address) { return address >> 40 == 127; }

void UdpTransport::send(const Packet& packet) {
    const ENetAddress to = toEnet(packet.address);
    ENetBuffer buffer;
    buffer.data = const_cast<std::uint8_t*>(packet.bytes.data());
    buffer.dataLength = packet.bytes.size();
    // A packet that cannot be sent is one more that is lost.
    enet_socket_send(native(socket_), &to, &buffer, 1);
}

std::optional<Packet> UdpTransport::receive() {
    // Room for the largest datagram, so that the match sees an oversized one and counts it.
    thread_local std::array<std::uint8_t, 65536> storage;
    ENetBuffer buffer;
    buffer.data = storage.data();
    buffer.dataLength = storage.size();
    // An empty datagram or a stale error reads like an empty queue, so it takes a second look to be sure.
    constexpr int mostLooks = 64;
    for (int look = 0; look < mostLooks; ++look) {
        ENetAddress from{};
        const int size = enet_socket_receive(native(socket_), &from, &buffer, 1);
        if (size > 0) return Packet{fromEnet(from), Bytes(storage.begin(), storage.begin() + size)};
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        if (enet_socket_wait(native(socket_), &condition, 0) != 0 || (condition & ENET_SOCKET_WAIT_RECEIVE) == 0) break;
    }
    return std::nullopt;
}

void UdpTransport::wait(Time longest) {
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(std::max(Time{}, longest)).count();
    enet_socket_wait(native(socket_), &condition, static_cast<enet_uint32>(milliseconds));
}

}  // namespace samestep
