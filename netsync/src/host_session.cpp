// How the host passes on messages, orders and the list of members.
#include "netsync/src/host.hpp"

#include <algorithm>

namespace samestep::netsync {

using namespace std::chrono_literals;

namespace {

/// An empty message or order is not free either.
double costOf(ByteSpan bytes) { return static_cast<double>(bytes.size() + 64); }

}  // namespace

void Host::broadcast(const Message& message) {
    const Bytes encoded = encode(message);
    for (Client& client : clients_)
        if (client.welcomed && !client.dismissedAt) client.link.channel().send(encoded);
}

void Host::removeMember(MemberId id) {
    rosterChanged_ |= std::erase_if(session_.members, [id](const Member& member) { return member.id == id; }) > 0;
}

void Host::kick(MemberId guest, const std::string& reason) {
    if (guest == session_.self) throw Error(ErrorCode::InvalidArgument, "guest", "is the host itself");
    for (Client& client : clients_) {
        if (client.id != guest || client.dismissedAt) continue;
        client.link.sendMessage(Kick{reason});
        client.dismissedAt = client.link.heardAt();
        client.welcomed = true;
        client.seatedFrom.reset();
        client.stateSender.reset();
        client.pendingQuery.reset();
    }
    removeMember(guest);
}

void Host::takeMessages(Client& client, Time now) {
    while (client.relay.ready(now)) {
        const std::optional<Bytes> bytes = client.link.channel().takeMessage();
        if (!bytes) return;
        Message message = decodeMessage(*bytes, client.link.channel().allowed());
        if (client.dismissedAt) continue;
        if (auto* note = std::get_if<MatchMessage>(&message)) {
            client.relay.spend(costOf(note->bytes));
            relay({client.id, note->to, std::move(note->bytes)});
        } else if (auto* order = std::get_if<Order>(&message)) {
            require(has(client.seats, order->content.player));
            client.relay.spend(costOf(order->content.data));
            arrivedOrders_.push_back({0, client.id, order->serial, std::move(order->content)});
        } else if (const auto* history = std::get_if<History>(&message)) {
            handleHistory(client, *history);
        } else {
            require(std::holds_alternative<DesyncReply>(message));
            handleDesyncReply(client, std::get<DesyncReply>(message), now);
        }
    }
}

void Host::relay(MatchMessage message) {
    if (message.to == everyone) broadcast(message);
    for (Client& client : clients_)
        if (client.id == message.to && client.welcomed) client.link.sendMessage(message);
    if (message.to == everyone || message.to == session_.self) news_.messages.push_back(std::move(message));
}

void Host::relayOwn(Time now) {
    for (auto& queue = session_.unsentMessages; !queue.empty() && ownRelay_.ready(now); queue.pop_front()) {
        ownRelay_.spend(costOf(queue.front().bytes));
        relay({session_.self, queue.front().to, std::move(queue.front().bytes)});
    }
    for (const Order& order : session_.orders) {
        if (order.serial <= ownSerialsTaken_ || !ownRelay_.ready(now)) continue;
        ownRelay_.spend(costOf(order.content.data));
        arrivedOrders_.push_back({0, session_.self, ownSerialsTaken_ = order.serial, order.content});
    }
}

// An order gets its tick once it has gone out to every player that keeps up, so that they need not stall for it.
void Host::acceptOrders(Time now) {
    for (Order& order : std::exchange(arrivedOrders_, {})) {
        if (order.serial <= timeline_->confirmedSerialOf(order.member)) continue;
        order.number = nextOrder_++;
        inputs().addOrder(std::move(order));
        orderTimes_.push_back(now);
    }
    for (Client& client : clients_) {
        sendOrders(client);
        client.link.sendFragments(now);
    }
    const auto hasIt = [&](const Client& client) {
        const auto after = client.fragmentsAfterOrder.find(readyOrders_);
        return !client.seatedFrom || hasUsedUpPatience(client) || after == client.fragmentsAfterOrder.end() ||
               client.link.channel().hasSent(after->second);
    };
    while (!orderTimes_.empty() &&
           (now - orderTimes_.front() > 1s || std::all_of(clients_.begin(), clients_.end(), hasIt))) {
        orderTimes_.pop_front();
        ++readyOrders_;
    }
}

void Host::sendOrders(Client& client) {
    if (client.statesSent == 0 || client.dismissedAt) return;
    for (auto order = inputs().orders().lower_bound(client.nextOrder); order != inputs().orders().end(); ++order) {
        client.link.sendMessage(order->second);
        client.nextOrder = order->first + 1;
        client.fragmentsAfterOrder[order->first] = client.link.channel().fragments();
    }
    client.fragmentsAfterOrder.erase(client.fragmentsAfterOrder.begin(),
                                     client.fragmentsAfterOrder.lower_bound(readyOrders_));
}

Control Host::nextControl() {
    const auto count =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(readyOrders_ - firstWaitingOrder_, limits::orders));
    return {std::exchange(firstWaitingOrder_, firstWaitingOrder_ + count), count, std::exchange(pendingCeilings_, {})};
}

}  // namespace samestep::netsync
