#include "netsync/src/timeline.hpp"

#include <algorithm>
#include <utility>

namespace samestep::netsync {
namespace {

/// How long a confirmed state is kept for a desync report, if its hash has not been compared by then.
constexpr int snapshotSeconds = 4;

}  // namespace

Timeline::Timeline(Game& game, const MatchRules& rules, Predictor predict, Hash sumBefore, MatchStats& stats)
    : game_(game),
      predict_(std::move(predict)),
      stats_(stats),
      streams_(streamsOf(rules), InputStream(game.tick())),
      seats_(rules.players),
      first_(game.tick()),
      confirmed_(first_),
      firstSnapshot_(first_),
      inputs_(streams_.size()),
      seatsNoted_(first_) {
    game_.begin();
    game_.confirm(confirmed_);
    pushFrame(sumBefore);
}

Tick Timeline::knownEnd() const {
    Tick end = latestTick;
    for (const InputStream& stream : streams_) end = std::min(end, stream.end());
    return end;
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

const std::vector<Input>& Timeline::inputsFor(Tick tick) {
    for (std::uint32_t seat = 0; seat < streams_.size(); ++seat) {
        const InputStream& stream = streams_[seat];
        if (tick < stream.end()) {
            inputs_[seat] = stream.at(tick).input;
        } else if (seat == seats_) {
            inputs_[seat].clear();
        } else if (predict_ && stream.last().taken) {
            inputs_[seat] = predict_(seat, stream.last().input, tick - stream.end() + 1);
        } else {
            inputs_[seat] = stream.last().input;
        }
    }
    return inputs_;
}

void Timeline::step() {
    frames_.back().inputs = inputsFor(tick());
    const std::span<const Input> inputs = frames_.back().inputs;
    game_.play(inputs.first(seats_), inputs.size() > seats_ ? inputs.back() : ByteSpan{});
    pushFrame(frames_.back().sum);
}

void Timeline::rollBackTo(Tick target) {
    if (target == tick()) return;
    for (; tick() > target; frames_.pop_back()) release(frames_.back().snapshot);
    game_.rollBack(frames_.back().snapshot);
}

void Timeline::dropUnconfirmed() { rollBackTo(confirmed_); }

void Timeline::correct() {
    std::int64_t ends = 0;
    for (const InputStream& stream : streams_) ends += stream.end();
    if (std::exchange(corrected_, ends) == ends) return;

    const Tick present = tick();
    Tick wrong = confirmed_;
    while (wrong < present && frame(wrong).inputs == inputsFor(wrong)) ++wrong;
    if (wrong == present) return;
    rollBackTo(wrong);
    while (tick() < present) step();

    ++stats_.rollbacks;
    stats_.lastRollbackDepth = present - wrong;
    stats_.deepestRollback = std::max(stats_.deepestRollback, stats_.lastRollbackDepth);
    stats_.resimulatedTicks += static_cast<std::uint64_t>(stats_.lastRollbackDepth);
}

void Timeline::reconcile(Tick finalEnd) {
    correct();
    const Tick target = std::min({tick(), knownEnd(), finalEnd});
    if (target <= confirmed_) return;
    confirmed_ = target;
    for (seatsNoted_ = std::max(seatsNoted_, first_); seatsNoted_ < confirmed_; ++seatsNoted_) noteSeats(seatsNoted_);
    game_.confirm(confirmed_);
    for (const Tick keep = confirmed_ - snapshotSeconds * game_.tickRate(); firstSnapshot_ < keep; ++firstSnapshot_)
        release(frames_[static_cast<std::size_t>(firstSnapshot_ - first_)].snapshot);
}

void Timeline::noteSeats(Tick tick) {
    for (std::uint32_t seat = 0; seat < seats_; ++seat) {
        if (streams_[seat].at(tick).taken == has(taken_, seat)) continue;
        taken_ ^= SeatMask{1} << seat;
        seatChanges_.push_back({seat, tick, has(taken_, seat)});
    }
}

StateTransfer Timeline::exportConfirmed() {
    // Return to the present by stepping, not by a restore: observers such as a recorder cannot follow a jump forward.
    const Tick present = tick();
    dropUnconfirmed();
    StateTransfer transfer{confirmed_, frames_.back().sum - frames_.back().hash};
    transfer.state = game_.exportState(transfer.shapes);
    while (tick() < present) step();
    return transfer;
}

void Timeline::importConfirmed(const StateTransfer& transfer) {
    constexpr Tick longestJump = 1 << 18;
    require(transfer.state && transfer.tick >= first_ && transfer.tick - first_ <= longestJump);
    dropUnconfirmed();
    game_.importState(*transfer.state, transfer.shapes);
    frames_.clear();
    first_ = confirmed_ = firstSnapshot_ = transfer.tick;
    pushFrame(transfer.sum);
    require(game_.tick() == transfer.tick);
}

void Timeline::forgetBefore(Tick hashes, Tick inputs) {
    for (; first_ < std::min(hashes, confirmed_); ++first_, frames_.pop_front()) release(frames_.front().snapshot);
    firstSnapshot_ = std::max(firstSnapshot_, first_);
    for (InputStream& stream : streams_) stream.forgetBefore(std::min(inputs, first_));
}

std::vector<SeatChange> Timeline::takeSeatChanges() { return std::exchange(seatChanges_, {}); }

}  // namespace samestep::netsync
