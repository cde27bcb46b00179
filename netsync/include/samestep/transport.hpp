// How the packets of a match travel.
#pragma once

#include <samestep/types.hpp>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace samestep {

/// A reading of any clock that never goes back.
using Time = std::chrono::microseconds;

/// A transport's own number for a machine.
using Address = std::uint64_t;

/// A match sends nothing larger, so no path has to fragment it.
inline constexpr std::size_t largestPacket = 1200;

/// One datagram.
struct Packet {
    /// Where it is to go, or where it came from.
    Address address = 0;
    /// Its payload.
    Bytes bytes;
};

/// Implement this to play over Steam or WebRTC. Packets may be lost, repeated and reordered. Neither call blocks.
class Transport {
public:
    virtual ~Transport() = default;

    /// Sends a packet to its address, or loses it.
    virtual void send(const Packet& packet) = 0;
    /// The next packet that has arrived, if there is one.
    virtual std::optional<Packet> receive() = 0;
};

/// UDP over IPv4, through ENet's sockets. It is there if `SAMESTEP_UDP` is defined.
class UdpTransport final : public Transport {
public:
    /// Port 0 takes any that is free. Only this machine can reach it unless `bind` is another address than loopback,
    /// such as "0.0.0.0" for all of the machine's.
    explicit UdpTransport(std::uint16_t port = 0, const std::string& bind = "127.0.0.1");
    ~UdpTransport() override;
    UdpTransport(const UdpTransport&) = delete;
    UdpTransport& operator=(const UdpTransport&) = delete;

    /// Looks up "HOST:PORT", which may block.
    static Address resolve(const std::string& hostAndPort);
    /// Such as "127.0.0.1:7000".
    static std::string nameOf(Address address);
    /// Whether the address is in 127.0.0.0/8.
    static bool isLoopback(Address address);

    /// Where it listens, with the port that it was given.
    Address address() const { return address_; }
    /// Sends a datagram. One that cannot be sent counts as lost.
    void send(const Packet& packet) override;
    /// The next datagram that has arrived, if there is one.
    std::optional<Packet> receive() override;
    /// Sleeps until a packet arrives, or for `longest`.
    void wait(Time longest);

private:
    std::intptr_t socket_ = -1;
    Address address_ = 0;
};

/// What happens to each packet on its way.
struct Conditions {
    /// One way. Each packet takes up to `jitter` more or less, which also reorders them.
    Time delay{}, jitter{};
    /// Chances from 0 to 1. A reordered packet takes up to 50 ms longer.
    double loss = 0, duplication = 0, reordering = 0;
};

/// A network in memory, for tests. The same seed and calls give the same deliveries.
class SimulatedNetwork {
public:
    /// `conditions` hold between all machines until they are changed.
    explicit SimulatedNetwork(std::uint64_t seed, const Conditions& conditions = {});
    ~SimulatedNetwork();
    /// Takes over the other's machines and packets.
    SimulatedNetwork(SimulatedNetwork&&) noexcept;
    /// Takes over the other's machines and packets.
    SimulatedNetwork& operator=(SimulatedNetwork&&) noexcept;

    /// The transport of the machine at `address`, which lives as long as the network.
    Transport& endpoint(Address address);
    /// For all packets that have no conditions of their own.
    void setConditions(const Conditions& conditions);
    /// For the packets from one machine to another.
    void setConditions(Address from, Address to, const Conditions& conditions);
    /// Machines reach each other only on the same side. All start on side 0.
    void partition(Address address, int side);

    /// The network's own clock, which starts at zero.
    Time now() const;
    /// Moves that clock on, so that packets arrive.
    void advance(Time duration);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace samestep
