// How the host finds that a guest differs, in which field, and what it does then.
#include "netsync/src/host.hpp"

namespace samestep::netsync {

void Host::compareHashes(Member& member, Time now) {
    if (!member.claim || member.inquiry || member.dismissed || desyncedAt_) return;
    const auto [end, sum] = *member.claim;
    if (end > timeline_->confirmed() + 1) return;
    member.claim.reset();
    if (timeline_->sumThrough(end - 1) == sum) {
        member.checked = end;
        return;
    }

    member.inquiry = Inquiry{now, member.checked, {}};
    Suspicion suspicion{member.checked, {}};
    for (Tick tick = member.checked; tick < end; ++tick) {
        suspicion.hashes.push_back(timeline_->hashAt(tick));
        member.inquiry->snapshots.push_back(timeline_->snapshotAt(tick));
    }
    // Only now may the guest send anything, and no more than a state of about the size of ours.
    ShapeLibrary shapes;
    const SavedState ours = game_.exportState(shapes);
    member.link.channel().allow(2 * (ours.world.size() + ours.game.size()) + (1 << 20));
    member.link.channel().send(encode(suspicion));
}

void Host::takeEvidence(Member& member, const Evidence& evidence) {
    constexpr std::size_t maxDifferences = 8;
    // Another guest's desync may have ended the inquiry.
    if (!member.inquiry) return;
    const Inquiry& inquiry = *member.inquiry;
    const auto index = static_cast<std::size_t>(evidence.tick - inquiry.first);
    require(index < inquiry.snapshots.size());

    Desync desync{.tick = evidence.tick, .guestState = evidence.state};
    if (inquiry.snapshots[index] && !evidence.state.world.empty()) {
        desync.hostState = game_.exportEarlier(inquiry.snapshots[index]);
        desync.differences = diffStates(desync.hostState.world, evidence.state.world, maxDifferences);
        for (Difference& difference : diffGameStates(desync.hostState.game, evidence.state.game, maxDifferences))
            desync.differences.push_back(std::move(difference));
    }
    judge(member, std::move(desync));
}

void Host::judge(Member& member, Desync desync) {
    member.inquiry.reset();
    desync.seats = seatsIn(member.seats);
    desyncs_.push_back(desync);
    const bool repaired = host_.repair && host_.repair(desync);
    member.link.channel().send(encode(Verdict{desync, !repaired}));
    if (repaired) return sendState(member, timeline_->share());

    // One that has no part in the game cannot spoil it for the others.
    member.dismissed = !member.seatedFrom;
    if (member.dismissed) return;
    desyncedAt_ = desync.tick;
    desync.hostState = {};
    for (Member& other : members_) {
        other.inquiry.reset();
        if (&other != &member) other.link.channel().send(encode(Verdict{desync, true}));
    }
    endEarly();
}

}  // namespace samestep::netsync
