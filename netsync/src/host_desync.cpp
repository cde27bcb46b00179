// How the host finds that a guest differs, in which field, and what it does then.
#include "netsync/src/host.hpp"

namespace samestep::netsync {

void Host::compareHashes(Client& client, Time now) {
    if (!client.reportedSum || client.pendingQuery || client.dismissedAt || desyncedAt_) return;
    const auto [end, sum] = *client.reportedSum;
    if (end > timeline_->confirmed() + 1) return;
    client.reportedSum.reset();
    if (timeline_->sumThrough(end - 1) == sum) {
        client.checked = end;
        return;
    }

    client.pendingQuery = PendingQuery{now, client.checked, {}};
    DesyncQuery query{client.checked, {}};
    for (Tick tick = client.checked; tick < end; ++tick) {
        query.hashes.push_back(timeline_->hashAt(tick));
        client.pendingQuery->snapshots.push_back(timeline_->snapshotAt(tick));
    }
    // The reply is a whole state. Allow it about twice the size of ours.
    const SavedState ours = game_.exportEarlier(timeline_->snapshotAt(timeline_->confirmed()));
    client.link.channel().allow(2 * (ours.world.size() + ours.game.size()) + (2 << 20));
    client.link.sendMessage(query);
}

void Host::handleDesyncReply(Client& client, const DesyncReply& reply, Time now) {
    constexpr std::size_t maxDifferences = 8;
    // Another guest's desync may have cancelled the query.
    if (!client.pendingQuery) return;
    const PendingQuery& pendingQuery = *client.pendingQuery;
    const auto index = static_cast<std::size_t>(reply.tick - pendingQuery.first);
    require(index < pendingQuery.snapshots.size());

    Desync desync{.tick = reply.tick, .guestState = reply.state};
    if (pendingQuery.snapshots[index] && !reply.state.world.empty()) {
        desync.hostState = game_.exportEarlier(pendingQuery.snapshots[index]);
        game_.keepEvidence(desync.hostState);
        desync.differences = diffStates(desync.hostState.world, reply.state.world, maxDifferences);
        for (Difference& difference : diffGameStates(desync.hostState.game, reply.state.game, maxDifferences))
            desync.differences.push_back(std::move(difference));
    }
    resolveDesync(client, std::move(desync), now);
}

void Host::resolveDesync(Client& client, Desync desync, Time now) {
    client.pendingQuery.reset();
    desync.seats = seatsIn(client.seats);
    news_.desyncs.push_back(desync);
    const bool repaired = host_.repair && host_.repair(desync);
    client.link.sendMessage(DesyncReport{desync, !repaired});
    if (repaired) return sendState(client);

    // A guest without a seat affects nobody else, so only its own link is closed.
    if (!client.seatedFrom) {
        client.dismissedAt = now;
        return;
    }
    desyncedAt_ = desync.tick;
    desync.hostState = {};
    for (Client& other : clients_) {
        other.pendingQuery.reset();
        if (&other != &client && other.welcomed) other.link.sendMessage(DesyncReport{desync, true});
    }
    endEarly();
}

}  // namespace samestep::netsync
