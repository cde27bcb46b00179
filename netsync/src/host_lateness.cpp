// What the host does about a player whose input does not come.
#include "netsync/src/host.hpp"

#include <algorithm>

namespace samestep::netsync {

using namespace std::chrono_literals;

namespace {

/// How long an answer may take. A machine that hardly runs seems to have a long ping, which must not buy it time.
Time answerTimeOf(const Link& link) {
    return std::min<Time>({link.ping(), link.leastPing() * 2 + 100ms, 1s}) * 5 / 4 + 100ms;
}

}  // namespace

// Under rollback, half of the window is for an input's way to the host, and half for its way on to the others.
Tick Host::deadlineFor(const Client& client, Time now) const {
    const Tick tick = timeline_->tick();
    const bool isOverdue = now - client.punctuality.lastInputAt > answerTimeOf(client.link);
    if (rules_.mode == SyncMode::Lockstep) return isOverdue ? std::min(tick + 1, stopTick()) : 0;
    return tick >= rules_.lastTick && isOverdue ? rules_.lastTick : tick - rules_.window / 2;
}

bool Host::hasUsedUpPatience(const Client& client) const { return client.punctuality.waited > *rules_.maxWait; }

void Host::coverFor(Client& client, Time now) {
    if (!client.seatedFrom) return;
    Punctuality& punctuality = client.punctuality;
    const std::optional<Time> wasLateAt = std::exchange(punctuality.lateAt, std::nullopt);
    const Time elapsed = now - std::exchange(punctuality.checkedAt, now);
    if (!started_ || (pausedAt_ && timeline_->tick() >= *pausedAt_)) {
        // It hears of the start a little later, and its answer takes as long again.
        punctuality.excusedUntil = now + answerTimeOf(client.link);
        punctuality.lastInputAt = now;
    }
    const Tick deadline = std::min(deadlineFor(client, now), rules_.lastTick);
    const std::vector<Tick> ends = endsOf(client.seats);
    if (now <= punctuality.excusedUntil || *std::min_element(ends.begin(), ends.end()) >= deadline) {
        // Lockstep has to wait for every hitch, so it forgives a share of the time in which there is none.
        if (rules_.mode == SyncMode::Lockstep) punctuality.waited -= std::min(punctuality.waited, elapsed / 16);
        return;
    }
    punctuality.lateAt = now;
    punctuality.waited += now - wasLateAt.value_or(now);
    if (rules_.mode == SyncMode::Lockstep || !hasUsedUpPatience(client)) return;
    for (const std::uint32_t seat : seatsIn(client.seats)) {
        for (InputStream& stream = inputs().stream(seat); stream.end() < deadline; ++stats_.substitutedInputs)
            stream.append(checkedInput(host_.substitute ? host_.substitute(seat, stream.end()) : Input{}));
    }
}

bool Host::isTooSlow(const Client& client, Time now) const {
    // Inputs and hashes are kept for a guest that lags up to this far, and messages up to this many fragments.
    constexpr int longestLagSeconds = 120;
    constexpr std::size_t longestBacklog = 16 << 10;
    const Punctuality& punctuality = client.punctuality;
    if (rules_.mode == SyncMode::Lockstep && hasUsedUpPatience(client)) return true;
    if (punctuality.lateAt && now - punctuality.lastInputAt > 2 * rules_.timeout) return true;
    if (client.dismissedAt && now - *client.dismissedAt > 10 * rules_.timeout) return true;
    if (client.statesSent == 0) return client.awaitsHistory && now - punctuality.lastInputAt > 2 * rules_.timeout;

    const Tick oldestNeeded = std::min(client.checked, *std::min_element(client.wanted.begin(), client.wanted.end()));
    if (timeline_->confirmed() - oldestNeeded > longestLagSeconds * game_.tickRate()) return true;
    // A desync's messages hold whole states, which may take a while.
    if (client.pendingQuery) return now - client.pendingQuery->opened > 10 * rules_.timeout;
    if (client.link.channel().backlog() > longestBacklog && !desyncedAt_ && client.statesLoaded == client.statesSent)
        return true;
    if (!endedAt_ || hasFinished(client)) return false;
    return now - *endedAt_ > 2 * rules_.timeout || (hasUsedUpPatience(client) && client.link.silence(now) > 1s);
}

}  // namespace samestep::netsync
