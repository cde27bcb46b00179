#include "netsync/src/timeline.hpp"

#include <algorithm>
#include <utility>

namespace samestep::netsync {
namespace {

/// How long a confirmed state is kept for a desync report, if its hash has not been compared by then.
constexpr int snapshotSeconds = 4;

}  // namespace

Timeline::Timeline(Game& game, TickInputs inputs, Hash sumBefore, MatchStats& stats)
    : game_(game),
      inputs_(std::move(inputs)),
      stats_(stats),
      first_(game.tick()),
      confirmed_(first_),
      firstSnapshot_(first_),
      noted_(first_) {
    game_.begin();
    game_.confirm(confirmed_);
    pushFrame(sumBefore);
}

void Timeline::pushFrame(Hash sumBefore) {
    Frame& frame = frames_.emplace_back();
    if (!spare_.empty()) {
        frame.snapshot = std::move(spare_.back());
        spare_.pop_back();
    }
    game_.save(frame.snapshot);
    frame.hash = game_.hash();
    frame.sum = sumBefore + frame.hash;
}

void Timeline::release(Snapshot& snapshot) {
    // Spares keep old states alive, so there are only as many as a rollback is likely to need.
    constexpr std::size_t mostSpares = 16;
    if (snapshot && spare_.size() < mostSpares) spare_.push_back(std::move(snapshot));
    snapshot = {};
}

void Timeline::step() {
    Frame& present = frames_.back();
    inputs_.fill(tick(), present.input, present.ceilings);
    present.guessesSeen = game_.play(present.input, present.ceilings, present.snapshot);
    pushFrame(present.sum);
}

void Timeline::rollBackTo(Tick target) {
    if (target == tick()) return;
    for (; tick() > target; frames_.pop_back()) release(frames_.back().snapshot);
    game_.rollBack(frames_.back().snapshot);
}

void Timeline::dropUnconfirmed() {
    rollBackTo(confirmed_);
    inputs_.cutAt(confirmed_, confirmedOrders_);
    corrected_ = -1;
}

bool Timeline::stillHolds(Tick tick) {
    inputs_.fill(tick, scratch_.input, scratch_.ceilings);
    const Frame& played = frame(tick);
    const TickInput& now = scratch_.input;
    // Logic that has asked whether an input is a guess may act otherwise once it is none, even if the guess was right.
    return played.input.inputs == now.inputs && played.input.taken == now.taken && played.input.orders == now.orders &&
           played.ceilings == scratch_.ceilings && (played.guessesSeen & ~now.predicted) == 0;
}

void Timeline::correct() {
    if (std::exchange(corrected_, inputs_.progress()) == inputs_.progress()) return;
    const Tick present = tick();
    Tick wrong = confirmed_;
    while (wrong < present && stillHolds(wrong)) ++wrong;
    if (wrong == present) return;
    rollBackTo(wrong);
    while (tick() < present) step();

    ++stats_.rollbacks;
    stats_.lastRollbackDepth = present - wrong;
    stats_.deepestRollback = std::max(stats_.deepestRollback, stats_.lastRollbackDepth);
    stats_.resimulatedTicks += static_cast<std::uint64_t>(stats_.lastRollbackDepth);
}

void Timeline::reconcile(Tick lastTick) {
    correct();
    const Tick target = std::min({tick(), inputs_.knownEnd(), lastTick});
    if (target <= confirmed_) return;
    confirmed_ = target;
    for (noted_ = std::max(noted_, first_); noted_ < confirmed_; ++noted_) noteConfirmed(noted_);
    game_.confirm(confirmed_);
    for (const Tick keep = confirmed_ - snapshotSeconds * game_.tickRate(); firstSnapshot_ < keep; ++firstSnapshot_)
        release(frames_[static_cast<std::size_t>(firstSnapshot_ - first_)].snapshot);
}

void Timeline::noteConfirmed(Tick tick) {
    for (std::uint32_t seat = 0; seat < inputs_.seats(); ++seat) {
        if (inputs_.stream(seat).at(tick).taken == has(taken_, seat)) continue;
        taken_ ^= SeatMask{1} << seat;
        seatChanges_.push_back({seat, tick, has(taken_, seat)});
    }
    const Control control = inputs_.controlAt(tick);
    for (std::uint32_t i = 0; i < control.orders; ++i) {
        const Order& order = inputs_.orders().at(control.firstOrder + i);
        confirmedSerials_[order.member] = order.serial;
        confirmedOrders_ = order.number + 1;
    }
}

std::uint32_t Timeline::confirmedSerialOf(MemberId member) const {
    const auto found = confirmedSerials_.find(member);
    return found == confirmedSerials_.end() ? 0 : found->second;
}

void Timeline::importConfirmed(const StateStart& start, const SavedState& state, std::optional<TickInputs> fresh) {
    constexpr Tick longestJump = 1 << 18;
    require(fresh || (start.tick >= inputs_.stream(0).first() && start.tick - first_ <= longestJump));
    require(inspectState(state.world).tick == start.tick);
    rollBackTo(confirmed_);
    game_.importState(state);
    if (fresh) inputs_ = std::move(*fresh);
    frames_.clear();
    first_ = confirmed_ = firstSnapshot_ = start.tick;
    corrected_ = -1;
    pushFrame(start.sum);
}

void Timeline::forgetBefore(Tick hashes, Tick inputs) {
    for (; first_ < std::min(hashes, confirmed_); ++first_, frames_.pop_front()) release(frames_.front().snapshot);
    firstSnapshot_ = std::max(firstSnapshot_, first_);
    inputs_.forgetBefore(std::min(inputs, first_));
}

std::vector<SeatChange> Timeline::takeSeatChanges() { return std::exchange(seatChanges_, {}); }

}  // namespace samestep::netsync
