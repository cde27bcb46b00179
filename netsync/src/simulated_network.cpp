#include <samestep/random.hpp>
#include <samestep/transport.hpp>

#include <algorithm>
#include <map>

namespace samestep {

struct SimulatedNetwork::State {
    struct Endpoint final : Transport {
        Endpoint(State& owner, Address own) : network(owner), address(own) {}

        void send(const Packet& packet) override { network.carry(*this, packet); }

        std::optional<Packet> receive() override {
            if (inbox.empty() || inbox.begin()->first > network.now) return std::nullopt;
            return std::move(inbox.extract(inbox.begin()).mapped());
        }

        State& network;
        Address address;
        int side = 0;
        /// By the time of arrival, and then in the order of sending.
        std::multimap<Time, Packet> inbox;
    };

    Endpoint& at(Address address) { return endpoints.try_emplace(address, *this, address).first->second; }
    bool happens(double chance) { return random.uniform<Float>() < chance; }
    Time upTo(Time longest) {
        return Time(random.between<std::int64_t>(0, std::max<std::int64_t>(0, longest.count())));
    }

    void carry(const Endpoint& from, const Packet& packet) {
        // As a socket's buffer does, which bounds what piles up for a machine that has stopped.
        constexpr std::size_t mostWaiting = 8192;
        constexpr Time longestDetour = std::chrono::milliseconds(50);
        const auto to = endpoints.find(packet.address);
        const auto route = routes.find({from.address, packet.address});
        const Conditions& line = route == routes.end() ? conditions : route->second;
        if (to == endpoints.end() || to->second.side != from.side || happens(line.loss)) return;
        for (int copies = happens(line.duplication) ? 2 : 1; copies > 0 && to->second.inbox.size() < mostWaiting;
             --copies) {
            Time delay = line.delay - line.jitter + upTo(2 * line.jitter);
            if (happens(line.reordering)) delay += upTo(longestDetour);
            to->second.inbox.emplace(now + std::max(Time{}, delay), Packet{from.address, packet.bytes});
        }
    }

    Random random;
    Conditions conditions;
    std::map<std::pair<Address, Address>, Conditions> routes;
    std::map<Address, Endpoint> endpoints;
    Time now{};
};

SimulatedNetwork::SimulatedNetwork(std::uint64_t seed, const Conditions& conditions)
    : state_(std::make_unique<State>()) {
    state_->random = {seed};
    state_->conditions = conditions;
}

SimulatedNetwork::~SimulatedNetwork() = default;
SimulatedNetwork::SimulatedNetwork(SimulatedNetwork&&) noexcept = default;
SimulatedNetwork& SimulatedNetwork::operator=(SimulatedNetwork&&) noexcept = default;

Transport& SimulatedNetwork::endpoint(Address address) { return state_->at(address); }
void SimulatedNetwork::setConditions(const Conditions& conditions) { state_->conditions = conditions; }
void SimulatedNetwork::setConditions(Address from, Address to, const Conditions& conditions) {
    state_->routes[{from, to}] = conditions;
}
void SimulatedNetwork::partition(Address address, int side) { state_->at(address).side = side; }
Time SimulatedNetwork::now() const { return state_->now; }
void SimulatedNetwork::advance(Time duration) { state_->now += duration; }

}  // namespace samestep
