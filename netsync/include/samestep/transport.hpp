// How the packets of a match travel.
#pragma once

#include <samestep/types.hpp>

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

/// UDP over IPv4 and IPv6. It is there if `SAMESTEP_UDP` is defined.
///
/// The `Address` of an IPv6 endpoint means nothing outside this process. To tell another machine, use `nameOf`.
class UdpTransport final : public Transport {
public:
    /// Listens on `bind`: addresses or names, with commas between them. The default is for this machine only.
    /// "0.0.0.0" stands for all its IPv4 addresses, and "::" for all of both kinds. Port 0 takes any that is free.
    /// Where a machine has several addresses, name each: an answer then leaves from the one that was asked.
    explicit UdpTransport(std::uint16_t port = 0, const std::string& bind = "127.0.0.1");
    ~UdpTransport() override;
    UdpTransport(const UdpTransport&) = delete;
    UdpTransport& operator=(const UdpTransport&) = delete;

    /// Looks up "HOST:PORT" or "[IPV6]:PORT", which may block. IPv4 addresses come first.
    static std::vector<Address> resolveAll(const std::string& hostAndPort);
    /// The first of `resolveAll`.
    static Address resolve(const std::string& hostAndPort);
    /// The `bind` for a guest that is to reach these addresses. It is loopback if they all are.
    static std::string bindToReach(std::span<const Address> addresses);
    /// Such as "127.0.0.1:7000" or "[::1]:7000".
    static std::string nameOf(Address address);
    /// Whether the address is in 127.0.0.0/8, or is ::1.
    static bool isLoopback(Address address);

    /// Where it listens, with the port that it was given.
    std::span<const Address> addresses() const;
    /// The first of `addresses`.
    Address address() const { return addresses().front(); }
    /// Sends a datagram. One that cannot be sent counts as lost.
    void send(const Packet& packet) override;
    /// The next datagram that has arrived, if there is one.
    std::optional<Packet> receive() override;
    /// Sleeps until a packet arrives, or for `longest`.
    void wait(Time longest);

private:
    struct State;
    std::unique_ptr<State> state_;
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
