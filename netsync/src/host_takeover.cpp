// How a guest becomes the host. The survivors have confirmed the same ticks, some more than others, and a confirmed
// tick is never undone. So the new host collects the longest history before it decides any tick of its own.
#include "netsync/src/host.hpp"

#include <algorithm>

namespace samestep::netsync {
namespace {

constexpr int timeoutsForHistory = 5;

}  // namespace

void Host::beginTakeover() {
    for (const Member& member : session_.members) {
        lastMember_ = std::max(lastMember_, member.id);
        if (!member.isHost && member.id != session_.self) formerMembers_.insert(member.id);
    }
    // The former host may have let in some more that this peer never heard of.
    constexpr MemberId unheardOf = 64;
    lastMember_ = std::max(lastMember_, session_.self) + unheardOf;
    takeover_ = Takeover{formerMembers_};
    session_.members = {{session_.self, seatsIn(session_.seats), options_.description, true}};
    host_.resume.reset();
}

void Host::handleHistory(Client& client, const History& history) {
    require(std::exchange(client.awaitsHistory, false));
    if (takeover_) inputs().extend(history);
    const bool fits = history.confirmed >= inputs().stream(0).first() &&
                      history.confirmed <= tookOverAt_.value_or(inputs().knownEnd());
    startClientAt(client, fits ? history.confirmed : timeline_->confirmed(), !fits);
}

void Host::continueTakeover(Time now) {
    takeover_->began = takeover_->began.value_or(now);
    while (timeline_->tick() < inputs().knownEnd()) timeline_->step();
    timeline_->reconcile(rules_.lastTick);
    for (const Client& client : clients_)
        if (client.statesLoaded > 0) takeover_->awaited.erase(client.id);
    // A history with large orders is slow to cross a bad line, and may have ticks that no other has.
    const bool isArriving =
        std::any_of(clients_.begin(), clients_.end(), [](const Client& client) { return client.awaitsHistory; });
    const Time waited = now - *takeover_->began;
    const bool waits = isArriving ? waited < timeoutsForHistory * rules_.timeout
                                  : !takeover_->awaited.empty() && waited < rules_.timeout;
    if (waits && !leaving_) return;
    takeover_.reset();
    tookOverAt_ = timeline_->tick();
    // Past any number that the ticks so far can have used.
    firstWaitingOrder_ = readyOrders_ = nextOrder_ = static_cast<std::uint64_t>(*tookOverAt_) * limits::orders;
}

}  // namespace samestep::netsync
