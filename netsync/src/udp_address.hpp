// UDP endpoints as the 64 bits of an `Address`.
#pragma once

#include <samestep/transport.hpp>

#include <boost/asio/ip/udp.hpp>

#include <unordered_map>
#include <utility>

namespace samestep::netsync {

using Udp = boost::asio::ip::udp;

/// Keeps the entries that were set most lately, so that packets from ever new senders cannot fill the memory.
template <class Value>
class RecentByAddress {
public:
    void set(Address address, const Value& value) {
        constexpr std::size_t generation = 1 << 16;
        if (young_.size() == generation) old_ = std::exchange(young_, {});
        young_.insert_or_assign(address, value);
    }
    std::optional<Value> find(Address address) const {
        for (const auto* entries : {&young_, &old_})
            if (const auto found = entries->find(address); found != entries->end()) return found->second;
        return std::nullopt;
    }

private:
    std::unordered_map<Address, Value> young_, old_;
};

/// For the sender of a packet. An IPv6 one is forgotten once many others have been heard since.
Address addressOfSender(const Udp::endpoint& endpoint);
/// For an endpoint that the game has named, which is never forgotten.
Address lastingAddressOf(const Udp::endpoint& endpoint);
std::optional<Udp::endpoint> endpointOf(Address address);

/// The addresses of a name, those of IPv4 first. Throws `InvalidArgument` if it has none.
std::vector<boost::asio::ip::address> lookUp(const std::string& host);

}  // namespace samestep::netsync
