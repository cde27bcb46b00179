// One socket for each local address, all on one port.
#include "netsync/src/udp_address.hpp"

#include <samestep/error.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/v6_only.hpp>

#include <algorithm>
#include <deque>
#include <sstream>

namespace samestep {

namespace asio = boost::asio;
using boost::system::error_code;
using netsync::Udp;

struct UdpTransport::State {
    struct Socket {
        Udp::socket udp;
        Udp::endpoint local;
        /// Whether an `async_wait` is pending.
        bool watched = false;
    };

    /// Returns the first failure.
    error_code listen(const std::string& bind, std::uint16_t port, std::string& failedName);
    error_code open(const Udp::endpoint& local);
    Socket* socketFor(Address address, const Udp::endpoint& remote);

    asio::io_context context;
    std::deque<Socket> sockets;
    std::vector<Address> addresses;
    /// The socket on which each sender was last heard.
    netsync::RecentByAddress<std::size_t> heardOn;
    std::size_t turn = 0;
    /// Room for the largest datagram, so that the match sees an oversized one and counts it.
    Bytes buffer = Bytes(1 << 16);
};

error_code UdpTransport::State::open(const Udp::endpoint& local) {
    constexpr int bufferBytes = 1 << 20;
    Udp::socket udp(context);
    try {
        udp.open(local.protocol());
        if (local.address().is_v6()) udp.set_option(asio::ip::v6_only(true));
        udp.bind(local);
        udp.non_blocking(true);
    } catch (const boost::system::system_error& error) {
        return error.code();
    }
    error_code ignored;
    udp.set_option(Udp::socket::receive_buffer_size(bufferBytes), ignored);
    const Udp::endpoint bound = udp.local_endpoint();
    addresses.push_back(netsync::lastingAddressOf(bound));
    sockets.push_back({std::move(udp), bound});
    return {};
}

error_code UdpTransport::State::listen(const std::string& bind, std::uint16_t port, std::string& failedName) {
    sockets.clear();
    addresses.clear();
    std::istringstream names(bind + ',');
    while (std::getline(names >> std::ws, failedName, ',')) {
        auto locals = netsync::lookUp(failedName);
        if (locals.front() == asio::ip::address_v6::any()) locals.insert(locals.begin(), asio::ip::address_v4::any());
        // A name may have addresses that this machine lacks, as "localhost" does without IPv6. One has to work.
        error_code error;
        bool listening = false;
        for (const auto& address : locals) {
            const Udp::endpoint local(address, sockets.empty() ? port : sockets.front().local.port());
            const bool isOpen =
                std::any_of(sockets.begin(), sockets.end(), [&](const Socket& each) { return each.local == local; });
            error = isOpen ? error_code{} : open(local);
            if (error == asio::error::address_in_use) return error;
            listening = listening || !error;
        }
        if (!listening) return error;
    }
    return {};
}

UdpTransport::State::Socket* UdpTransport::State::socketFor(Address address, const Udp::endpoint& remote) {
    if (const auto index = heardOn.find(address)) return &sockets[*index];
    // A socket on loopback cannot reach other machines, so it is the last choice for them.
    Socket* chosen = nullptr;
    for (Socket& socket : sockets) {
        if (socket.local.protocol() != remote.protocol()) continue;
        if (socket.local.address().is_loopback() == remote.address().is_loopback()) return &socket;
        chosen = &socket;
    }
    return chosen;
}

UdpTransport::UdpTransport(std::uint16_t port, const std::string& bind) : state_(std::make_unique<State>()) {
    // The free port that the first socket is given may be taken on another address.
    constexpr int mostTries = 8;
    std::string name;
    error_code error = state_->listen(bind, port, name);
    for (int tries = 1; port == 0 && error == asio::error::address_in_use && tries < mostTries; ++tries)
        error = state_->listen(bind, port, name);
    if (!error) return;
    if (name.find(':') != std::string::npos && !name.starts_with('[')) name = '[' + name + ']';
    throw Error(ErrorCode::Io, "cannot listen on " + name + ":" + std::to_string(port) + ": " + error.message());
}

UdpTransport::~UdpTransport() = default;

std::span<const Address> UdpTransport::addresses() const { return state_->addresses; }

void UdpTransport::send(const Packet& packet) {
    const auto remote = netsync::endpointOf(packet.address);
    State::Socket* socket = remote ? state_->socketFor(packet.address, *remote) : nullptr;
    // A packet that cannot be sent is one more that is lost.
    error_code ignored;
    if (socket != nullptr) socket->udp.send_to(asio::buffer(packet.bytes), *remote, 0, ignored);
}

std::optional<Packet> UdpTransport::receive() {
    State& state = *state_;
    // Empty datagrams and the errors of earlier sends are passed over, but a flood of them must not hold up the game.
    constexpr int mostLooks = 256;
    std::size_t drained = 0;
    for (int look = 0; look < mostLooks && drained < state.sockets.size(); ++look) {
        const std::size_t index = state.turn++ % state.sockets.size();
        Udp::endpoint sender;
        error_code error;
        const std::size_t size = state.sockets[index].udp.receive_from(asio::buffer(state.buffer), sender, 0, error);
        drained = error == asio::error::would_block ? drained + 1 : 0;
        if (error || size == 0) continue;
        const Address address = netsync::addressOfSender(sender);
        if (state.sockets.size() > 1) state.heardOn.set(address, index);
        return Packet{address, Bytes(state.buffer.data(), state.buffer.data() + size)};
    }
    return std::nullopt;
}

void UdpTransport::wait(Time longest) {
    for (State::Socket& socket : state_->sockets)
        if (!std::exchange(socket.watched, true))
            socket.udp.async_wait(Udp::socket::wait_read, [&socket](error_code /*error*/) { socket.watched = false; });
    state_->context.restart();
    state_->context.run_one_for(longest);
}

}  // namespace samestep
