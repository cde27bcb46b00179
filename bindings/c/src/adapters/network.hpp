// Transports, as one class.
#pragma once

#include <samestep/transport.hpp>

#include <functional>

namespace samestep::c {

/// One machine's way onto a network: UDP, a `SimulatedNetwork` or the game's own.
class Endpoint final : public Transport {
public:
    explicit Endpoint(std::shared_ptr<Transport> inner) : inner_(std::move(inner)) {}

    /// Sends a packet to its address, or loses it.
    void send(const Packet& packet) override { inner_->send(packet); }
    /// The next packet that has arrived, if there is one.
    std::optional<Packet> receive() override { return inner_->receive(); }

    /// Listens on `bind`: addresses or names with commas between them, by default for this machine only. Port 0 takes
    /// any that is free. This and the rest below are not there in WebAssembly.
    static Endpoint udp(std::uint16_t port = 0, const std::string& bind = "127.0.0.1");
    /// Looks up "HOST:PORT" or "[IPV6]:PORT", which may block.
    static std::vector<Address> resolve(const std::string& hostAndPort);
    /// The `bind` for a guest that is to reach these addresses.
    static std::string bindToReach(std::span<const Address> addresses);
    /// Such as "127.0.0.1:7000".
    static std::string nameOf(Address address);
    /// Where one for UDP listens.
    std::vector<Address> addresses() const;
    /// For UDP: sleeps until a packet arrives, or for `longest`.
    void wait(Time longest);

private:
    std::shared_ptr<Transport> inner_;
};

/// The machine at `address`.
Endpoint endpoint(SimulatedNetwork& network, Address address);

/// For Steam or WebRTC. Packets may be lost, repeated and reordered, and neither call blocks.
Endpoint customEndpoint(const std::function<void(const Packet& packet)>& send,
                        const std::function<std::optional<Packet>()>& receive);

}  // namespace samestep::c
