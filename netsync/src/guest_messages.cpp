// What a guest does with the host's reliable messages, and those that it sends itself.
#include "netsync/src/guest.hpp"
#include "replay/src/compression.hpp"

#include <utility>

namespace samestep::netsync {

void Guest::takeMessages() {
    while (const auto bytes = host_->link.channel().takeMessage()) {
        std::visit([this](auto&& message) { this->handleMessage(std::forward<decltype(message)>(message)); },
                   decodeMessage(*bytes, replay::largestUnpacked));
    }
}

void Guest::sendMessages() {
    Link& link = host_->link;
    const auto hasRoom = [&] { return link.channel().backlog() < Channel::window; };
    for (auto& queue = session_.unsentMessages; welcomed_ && !queue.empty() && hasRoom(); queue.pop_front())
        link.sendMessage(queue.front());
    for (const Order& order : session_.orders) {
        if (!seatedFrom_ || order.serial <= sentSerial_ || !hasRoom()) continue;
        link.sendMessage(order);
        sentSerial_ = order.serial;
    }
}

void Guest::handleMessage(const Welcome& welcome) {
    require(!std::exchange(welcomed_, true) && (welcome.seats & session_.seats) == session_.seats);
    require(timeline_ ? welcome.rules.players == rules_.players : !welcome.historyFrom);
    require(welcome.seats == 0 || options_.input);
    rules_ = welcome.rules;
    session_.seats = welcome.seats;
    // Under another id the host cannot tell which of its orders have been played.
    if (timeline_ && welcome.id != session_.self) session_.orders.clear();
    session_.self = welcome.id;
    if (welcome.historyFrom) host_->link.sendMessage(inputs().history(*welcome.historyFrom, timeline_->confirmed()));
}

void Guest::handleMessage(StateStart start) {
    require(welcomed_ && !arriving_);
    if (!start.game) return continueFrom(start, std::nullopt);
    arriving_ = std::move(start);
}

void Guest::handleMessage(const StatePiece& piece) {
    require(arriving_ && arrivedWorld_.size() + std::uint64_t{piece.bytes.size()} <= UINT32_MAX);
    arrivedWorld_.insert(arrivedWorld_.end(), piece.bytes.begin(), piece.bytes.end());
    if (!piece.last) return;
    const StateStart start{arriving_->tick, arriving_->sum};
    const SavedState state{std::exchange(arrivedWorld_, {}), std::move(*arriving_->game)};
    arriving_.reset();
    continueFrom(start, state);
}

void Guest::continueFrom(const StateStart& start, const std::optional<SavedState>& state) {
    const bool isFirst = statesLoaded_ == 0;
    require(state || isFirst);
    TickInputs fresh(rules_.players, start.tick, options_.predict);
    if (timeline_ && state) {
        timeline_->importConfirmed(start, *state, isFirst ? std::optional(std::move(fresh)) : std::nullopt);
    } else {
        if (state) game_.importState(*state);
        require(game_.tick() == start.tick);
        if (!timeline_) timeline_.emplace(game_, std::move(fresh), start.sum, stats_);
    }
    ++statesLoaded_;
    checked_ = start.tick;
    if (isFirst) host_->wanted.assign(streamCount(), start.tick);
    for (Order& order : std::exchange(earlyOrders_, {})) inputs().addOrder(std::move(order));
}

void Guest::handleMessage(Order order) {
    statesLoaded_ == 0 ? earlyOrders_.push_back(std::move(order)) : inputs().addOrder(std::move(order));
}

void Guest::handleMessage(const DesyncQuery& query) {
    require(statesLoaded_ > 0 && query.first >= timeline_->oldest() && query.first <= timeline_->confirmed());
    Tick tick = query.first;
    for (const Hash hash : query.hashes) {
        if (tick == timeline_->confirmed() || timeline_->hashAt(tick) != hash) break;
        ++tick;
    }
    const Snapshot snapshot = timeline_->snapshotAt(tick);
    desyncReply_ = {tick, snapshot ? game_.exportEarlier(snapshot) : SavedState{}};
    if (snapshot) game_.keepEvidence(desyncReply_.state);
    host_->link.sendMessage(desyncReply_);
}

void Guest::handleMessage(const DesyncReport& report) {
    news_.desyncs.push_back(report.desync);
    if (!report.desync.hostState.world.empty()) news_.desyncs.back().guestState = std::move(desyncReply_.state);
    if (report.fatal) desyncedAt_ = report.desync.tick;
}

}  // namespace samestep::netsync
