#include "bindings/c/src/adapters/network.hpp"

#include <samestep/error.hpp>

namespace samestep::c {
namespace {

struct CallbackTransport final : Transport {
    void send(const Packet& packet) override { sender(packet); }
    std::optional<Packet> receive() override { return receiver(); }

    std::function<void(const Packet&)> sender;
    std::function<std::optional<Packet>()> receiver;
};

}  // namespace

Endpoint endpoint(SimulatedNetwork& network, Address address) {
    return Endpoint({&network.endpoint(address), [](Transport* /*theNetworks*/) {}});
}

Endpoint customEndpoint(const std::function<void(const Packet&)>& send,
                        const std::function<std::optional<Packet>()>& receive) {
    if (!send || !receive) throw Error(ErrorCode::InvalidArgument, "it needs both send and receive");
    const auto transport = std::make_shared<CallbackTransport>();
    transport->sender = send;
    transport->receiver = receive;
    return Endpoint(transport);
}

#ifdef SAMESTEP_UDP

namespace {
UdpTransport& asUdp(Transport& transport) {
    auto* udp = dynamic_cast<UdpTransport*>(&transport);
    if (udp == nullptr) throw Error(ErrorCode::InvalidArgument, "the endpoint is not one for UDP");
    return *udp;
}
}  // namespace

Endpoint Endpoint::udp(std::uint16_t port, const std::string& bind) {
    return Endpoint(std::make_shared<UdpTransport>(port, bind));
}
std::vector<Address> Endpoint::resolve(const std::string& hostAndPort) { return UdpTransport::resolveAll(hostAndPort); }
std::string Endpoint::bindToReach(std::span<const Address> addresses) { return UdpTransport::bindToReach(addresses); }
std::string Endpoint::nameOf(Address address) { return UdpTransport::nameOf(address); }
std::vector<Address> Endpoint::addresses() const {
    const std::span<const Address> own = asUdp(*inner_).addresses();
    return {own.begin(), own.end()};
}
void Endpoint::wait(Time longest) { asUdp(*inner_).wait(longest); }

#else

namespace {
[[noreturn]] void refuseUdp() { throw Error(ErrorCode::InvalidArgument, "this build has no UDP"); }
}  // namespace

Endpoint Endpoint::udp(std::uint16_t /*port*/, const std::string& /*bind*/) { refuseUdp(); }
std::vector<Address> Endpoint::resolve(const std::string& /*hostAndPort*/) { refuseUdp(); }
std::string Endpoint::bindToReach(std::span<const Address> /*addresses*/) { refuseUdp(); }
std::string Endpoint::nameOf(Address /*address*/) { refuseUdp(); }
std::vector<Address> Endpoint::addresses() const { refuseUdp(); }
void Endpoint::wait(Time /*longest*/) { refuseUdp(); }

#endif

}  // namespace samestep::c
